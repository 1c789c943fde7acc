"""The lookahead of one decision: everything that could be done, as options and agendas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.messages.decisions import Agenda, LeftRunning, Option, Situation
from ros_value_planner.planning.bits import ALWAYS, NEVER, Check
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.reasoner.lookahead.legs import Leg, LegPlanner
from ros_value_planner.reasoner.lookahead.projector import Breakdown, Projector, Scoring
from ros_value_planner.reasoner.lookahead.tasks import NO_WAY, NOT_WORTH_IT, Task, select_tasks
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, settle_conditions, with_conditions
from ros_value_planner.world.values.house_rules import Ban
from ros_value_planner.world.values.persona import Persona, weigh
from ros_value_planner.world.values.rules import Values, Welcomer, welcome_all
from ros_value_planner.world.waits import Waits

NO_TIME_LEFT = "not enough time left"
NOT_BACK_IN_TIME = "the robot would not be back in time"
WOULD_RUN_OUT = "a status would fall below its floor first"
# Unexpected things happen, so a gain is a little less certain for each second that it is delayed.
_DISCOUNT_PER_SECOND = 0.005 / 60
# However long the horizon is, a gain at its end loses no more than this share.
_MAX_DISCOUNT = 0.5

Order = Sequence[Task]


@dataclass(frozen=True)
class LookaheadSettings:
    """How far the reasoner looks ahead, and how long it expects each decision to take."""

    lookahead_minutes: float
    thinking_seconds: float


class FirstLeg(NamedTuple):
    """The first subgoal of an order, as it is done in that order."""

    option: Option
    # The task, and then its errands.
    tasks: tuple[Task, ...]
    changes: set[Fact]


class Lookahead:
    """Holds the tasks of one situation, and scores and describes any order of them."""

    def __init__(
        self,
        search_cache: SearchCache,
        values: Values,
        persona: Persona,
        state: State,
        situation: Situation,
        bans: Sequence[Ban],
        settings: LookaheadSettings,
        welcome: Welcomer = welcome_all,
    ) -> None:
        self._cache = search_cache
        self._values = values
        self._persona = persona
        self._waits = Waits(situation.waits, state.domain)
        horizon = min(situation.seconds_left, settings.lookahead_minutes * 60)
        self._selection = select_tasks(
            search_cache, values, persona, state, situation, horizon, welcome
        )
        self._legs = LegPlanner(
            search_cache,
            values,
            persona.weights,
            state,
            self._selection,
            bans,
            self._waits,
            welcome,
        )
        self.scoring = Scoring(
            horizon=horizon,
            cost_per_second=persona.min_rate / 60,
            discount=min(_DISCOUNT_PER_SECOND, _MAX_DISCOUNT / max(horizon, 1.0)),
            thinking_seconds=settings.thinking_seconds,
        )
        self.projector = Projector(self._legs, situation.tallies, self.scoring)
        # The tasks that have not been ruled out.
        self.tasks = list(self._selection.tasks)
        self.projector.too_long = {
            task
            for running in situation.left_running
            for task in self.tasks
            if self._seconds_until_back(task, running) > running.seconds
        }
        # The tasks that are open now, each priced as if it were done next.
        self.options = {
            task: self._option(task) for task in self.tasks if task.is_open.holds(self._legs.start)
        }
        for running in situation.left_running:
            for task in self._tasks_in_conflict(running, state):
                self.rule_out(task, f"the robot is already to {running.subgoal.description}")

    def all_options(self) -> list[Option]:
        """Return the options to show in the decision. Those without an objection come first."""
        options = (*self.options.values(), *self._selection.left_out)
        shown = (option for option in options if option.weighted_gain > 0 or not option.objection)
        return sorted(shown, key=lambda option: (bool(option.objection), -option.rate))

    def viable(self) -> list[Task]:
        """Return the tasks that would be worth doing by themselves, the best rate first."""
        tasks = (task for task, option in self.options.items() if not option.objection)
        return sorted(tasks, key=lambda task: -self.options[task].rate)

    def rule_out(self, task: Task, objection: str, *, unreachable: bool = False) -> None:
        """Keep a task out of every later order, and record the reason in its option."""
        self.tasks = [other for other in self.tasks if other is not task]
        if task in self.options:
            option = self.options[task]
            self.options[task] = replace(option, objection=objection, unreachable=unreachable)

    def order_of(self, subgoals: Sequence[Subgoal]) -> list[Task]:
        """Return the tasks that these subgoals stand for, including their errands."""
        found: dict[Task, None] = {}
        for subgoal in subgoals:
            parts = [task for task in self.tasks if set(task.want.goal) <= set(subgoal.goal)]
            parts.sort(key=lambda task: task.want.rule.name != subgoal.rule)
            found.update(dict.fromkeys(parts))
        return list(found)

    def score(self, order: Order) -> float:
        return self.projector.score(order)

    def performed(self, order: Order) -> list[Task]:
        """Return `order` without the tasks that would be skipped or come too late."""
        return self.projector.performed(order)

    def agenda(self, source: str, order: Order) -> Agenda:
        """Project an order, and return it as an agenda. `source` says who proposed it."""
        breakdown = Breakdown()
        end = self.projector.project(order, breakdown=breakdown)[-1]
        subgoals = tuple(map(self._subgoal, breakdown.legs))
        gains = _without_zeros(breakdown.gains)
        averted = _without_zeros(breakdown.averted)
        return Agenda(source, subgoals, gains, averted, end.time, end.score)

    def first_leg(self, order: Order) -> FirstLeg:
        breakdown = self.projector.breakdown(order, max_legs=1)
        leg = breakdown.legs[0]
        changes = set(self._cache.bits.facts(leg.flips))
        return FirstLeg(self._leg_option(leg, breakdown), leg.tasks, changes)

    def plans(self, order: Order) -> list[tuple[Subgoal, list[Fact]]]:
        """Return each subgoal of an order, with the actions of its quick plan."""
        legs = self.projector.breakdown(order).legs
        return [(self._subgoal(leg), [o.action for o in leg.operators]) for leg in legs]

    def effects(self, task: Task) -> tuple[list[Literal], list[Task]]:
        """Return what the task would change if it were done next, and the tasks it would open.

        Changes to the robot's place and to doors are left out.
        """
        bits = self._cache.bits
        layout = self._cache.layout
        leg = self._legs.leg(task, self._legs.start)
        flips = leg.flips if leg else 0
        after = self._legs.start ^ flips
        changed = sorted(bits.facts(flips & ~layout.position & ~layout.doors))
        opened = [t for t in self.tasks if t not in self.options and t.is_open.holds(after)]
        return [Literal(fact, bool(after & bits.of(fact))) for fact in changed], opened

    def tasks_needing(self, action: Fact) -> list[Task]:
        """Return the open tasks whose quickest plan from here has this action."""
        return [
            task
            for task in self.options
            if any(operator.action == action for operator in self._operators(task))
        ]

    def _operators(self, task: Task) -> tuple[Operator, ...]:
        """Return the task's quickest plan from here. It is empty if there is none."""
        leg = self._legs.leg(task, self._legs.start)
        return leg.operators if leg else ()

    def _seconds_until_back(self, task: Task, running: LeftRunning) -> float:
        """Return how soon the robot could be back at an appliance if it did this task first.

        The robot can leave the task as soon as the task reaches a wait of its own.
        """
        bits = self._legs.start
        seconds = self.scoring.thinking_seconds
        for operator in self._operators(task):
            if self._waits.is_wait(operator.action):
                break
            bits = operator.applied_to(bits)
            seconds += operator.seconds
        back = Check(self._cache.bits.mask(literal.fact for literal in running.back))
        way_back = self._cache.problem(back, frozenset(), ALWAYS).solve(bits, 0, NEVER, 0)
        return seconds + (way_back.seconds if way_back else 0.0)

    def _tasks_in_conflict(self, running: LeftRunning, state: State) -> list[Task]:
        """Return the tasks that have the waiting subgoal's purpose, or use what it needs."""
        named = {name for literal in running.subgoal.goal for name in literal.fact.arguments}
        reserved = named.intersection(state.universe.members[self._cache.item_type])
        reserved.update(running.step.arguments)

        def uses_reserved(task: Task) -> bool:
            facts = [literal.fact for literal in task.want.goal]
            facts += [operator.action for operator in self._operators(task)]
            return any(reserved.intersection(fact.arguments) for fact in facts)

        purpose = running.subgoal.purpose
        return [t for t in self.tasks if t.subgoal.purpose == purpose or uses_reserved(t)]

    def _option(self, task: Task) -> Option:
        """Price a task as if it were done next, with an objection if it should not be."""
        gains = task.want.rule.gains
        leg = self._legs.leg(task, self._legs.start)
        if leg is None:
            ban = self._legs.ban_against(task)
            objection = f"against {ban}" if ban else NO_WAY
            gain = weigh(gains, self._persona.weights)
            return Option(task.subgoal, gains, gain, math.inf, objection=objection)
        breakdown = self.projector.breakdown([task])
        if not breakdown.legs:
            gain = sum(payment.sign * payment.weighted for payment in leg.payments)
            objection = self._why_not_performed(task, leg)
            return Option(task.subgoal, gains, gain, leg.seconds, objection=objection)
        option = self._leg_option(leg, breakdown)
        if option.rate > self._persona.min_rate:
            return option
        return replace(option, objection=NOT_WORTH_IT)

    def _why_not_performed(self, task: Task, leg: Leg) -> str:
        if task in self.projector.too_long:
            return NOT_BACK_IN_TIME
        if self.scoring.thinking_seconds + leg.seconds + leg.wait_seconds > self.scoring.horizon:
            return NO_TIME_LEFT
        return WOULD_RUN_OUT

    def _leg_option(self, leg: Leg, breakdown: Breakdown) -> Option:
        gains = _without_zeros(breakdown.gains)
        averted = _without_zeros(breakdown.averted)
        weights = self._persona.weights
        subgoal = self._subgoal(leg)
        return Option(
            subgoal, gains, weigh(gains, weights), leg.seconds, averted, weigh(averted, weights)
        )

    def _subgoal(self, leg: Leg) -> Subgoal:
        """Return one subgoal for the leg's task, its errands and everything that it restores."""
        subgoal, *errands = (task.subgoal for task in leg.tasks)
        if errands:
            also = " and ".join(errand.description for errand in errands)
            errand_goals = (literal for errand in errands for literal in errand.goal)
            subgoal = replace(
                subgoal,
                goal=(*subgoal.goal, *errand_goals),
                description=f"{subgoal.description}, and on the way {also}",
            )
        bits = self._cache.bits
        must_be_true = self._selection.tidy.true
        restored = (Literal(f, bool(bits.of(f) & must_be_true)) for f in bits.facts(leg.restored))
        return with_conditions(subgoal, [*settle_conditions(self._values), *sorted(restored)])


def _without_zeros(amounts: dict[str, float]) -> dict[str, float]:
    return {name: amount for name, amount in amounts.items() if abs(amount) > 1e-9}
