"""All that could be done in one situation, in the words of the messages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.messages.decisions import Agenda, LeftRunning, Option, Situation
from ros_value_planner.planning.bits import ALWAYS, NEVER, Check
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.reasoner.lookahead.legs import Leg, Legs
from ros_value_planner.reasoner.lookahead.tasks import NO_WAY, Task, select_tasks
from ros_value_planner.reasoner.lookahead.walk import Account, Terms, Walker
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, requiring, settled
from ros_value_planner.world.values.house_rules import Ban
from ros_value_planner.world.values.persona import Persona, weigh
from ros_value_planner.world.values.rules import Values

NO_TIME_LEFT = "not enough time left"
NOT_WORTH_IT = "not worth the time"
NOT_BACK_IN_TIME = "the robot would not be back in time"
WOULD_RUN_OUT = "a status would fall below its floor first"
# Things happen, so a gain is a little less sure for each second that it is put off.
_DISCOUNT_PER_SECOND = 0.005 / 60

Order = Sequence[Task]


@dataclass(frozen=True)
class Foresight:
    lookahead_minutes: float
    thinking_seconds: float


class FirstLeg(NamedTuple):
    option: Option
    # The task, and then its errands.
    tasks: tuple[Task, ...]
    changes: set[Fact]


class Outlook:
    def __init__(
        self,
        book: SearchCache,
        values: Values,
        persona: Persona,
        state: State,
        situation: Situation,
        bans: Sequence[Ban],
        foresight: Foresight,
    ) -> None:
        self._book, self._values, self._persona = book, values, persona
        self._selection = select_tasks(book, values, persona, state, situation)
        self._legs = Legs(
            book, values, persona.weights, state, self._selection, bans, situation.waits
        )
        horizon = min(situation.seconds_left, foresight.lookahead_minutes * 60)
        discount = min(_DISCOUNT_PER_SECOND, 0.5 / max(horizon, 1.0))
        terms = Terms(horizon, persona.min_rate / 60, discount, foresight.thinking_seconds)
        self.walker = Walker(self._legs, situation.tallies, terms)
        self.performed = self.walker.performed
        self.tasks = list(self._selection.tasks)
        self.walker.too_long = {
            task
            for left in situation.left_running
            for task in self.tasks
            if self._seconds_away(task, left, situation.waits) > left.seconds
        }
        # Those that are called for now, each as if it were done next.
        self.options = {
            task: self._option(task) for task in self.tasks if task.is_open.holds(self._legs.start)
        }

        for left in situation.left_running:
            for task in self._hindering(left, state):
                self.rule_out(task, f"the robot is already to {left.subgoal.description}")

    def all_options(self) -> list[Option]:
        options = (*self.options.values(), *self._selection.others)
        shown = (option for option in options if option.weighted_gain > 0 or not option.objection)
        return sorted(shown, key=lambda option: (bool(option.objection), -option.rate))

    def viable(self) -> list[Task]:
        """Those that would be worth doing by themselves, the best rate first."""
        sound = (task for task, option in self.options.items() if not option.objection)
        return sorted(sound, key=lambda task: -self.options[task].rate)

    def rule_out(self, task: Task, objection: str, *, unreachable: bool = False) -> None:
        self.tasks = [other for other in self.tasks if other is not task]
        if task in self.options:
            option = self.options[task]
            self.options[task] = replace(option, objection=objection, unreachable=unreachable)

    def order_of(self, subgoals: Sequence[Subgoal]) -> list[Task]:
        """The tasks that these stand for, errands included."""
        found: dict[Task, None] = {}
        for subgoal in subgoals:
            parts = [task for task in self.tasks if set(task.want.goal) <= set(subgoal.goal)]
            parts.sort(key=lambda task: task.want.rule.name != subgoal.rule)
            found.update(dict.fromkeys(parts))
        return list(found)

    def score(self, order: Order) -> float:
        return self.walker.walk(order)[-1].score

    def project(self, source: str, order: Order) -> Agenda:
        account = Account()
        end = self.walker.walk(order, account=account)[-1]
        subgoals = tuple(map(self._subgoal, account.legs))
        gains, averted = _significant(account.gains), _significant(account.averted)
        return Agenda(source, subgoals, gains, averted, end.time, end.score)

    def first_of(self, order: Order) -> FirstLeg:
        """The first subgoal, as it is done in this order: with its errands."""
        account = Account(limit=1)
        self.walker.walk(order, account=account)
        leg = account.legs[0]
        option = self._as_option(self._subgoal(leg), account, leg.seconds)
        return FirstLeg(option, leg.tasks, set(self._book.bits.facts(leg.flips)))

    def legs_of(self, order: Order) -> list[tuple[Subgoal, list[Fact]]]:
        account = Account()
        self.walker.walk(order, account=account)
        return [(self._subgoal(leg), [o.action for o in leg.operators]) for leg in account.legs]

    def aftermath(self, task: Task) -> tuple[list[Literal], list[Task]]:
        """What it would change, but for the robot's place and the doors; and what it opens up."""
        start, layout = self._legs.start, self._book.layout
        leg = self._legs.leg(task, start, 0)
        flips = leg.flips if leg else 0
        after, bits = start ^ flips, self._book.bits
        changed = sorted(bits.facts(flips & ~layout.position & ~layout.doors))
        opened = [t for t in self.tasks if t not in self.options and t.is_open.holds(after)]
        return [Literal(fact, bool(after & bits.of(fact))) for fact in changed], opened

    def needing(self, action: Fact) -> list[Task]:
        """The tasks whose quickest plan from here has this step."""
        legs = ((task, self._legs.leg(task, self._legs.start, 0)) for task in self.options)
        return [t for t, leg in legs if leg and any(o.action == action for o in leg.operators)]

    def _seconds_away(self, task: Task, left: LeftRunning, waits: Sequence[str]) -> float:
        """Until the robot could be back, if it did this until it could leave it running too."""
        bits, seconds, book = self._legs.start, self.walker.terms.thinking_seconds, self._book
        leg = self._legs.leg(task, bits, 0)
        for operator in leg.operators if leg else ():
            if operator.action.name in waits:
                break
            bits, seconds = operator.applied_to(bits), seconds + operator.seconds
        back = Check(book.bits.mask(literal.fact for literal in left.back))
        way_back = book.puzzle(back, frozenset(), ALWAYS).sketch(bits, 0, NEVER, 0)
        return seconds + (way_back.seconds if way_back else 0.0)

    def _hindering(self, left: LeftRunning, state: State) -> list[Task]:
        """The tasks that serve the same end, or that use what it needs."""
        named = {name for literal in left.subgoal.goal for name in literal.fact.arguments}
        reserved = named.intersection(state.universe.members[self._book.item_type])
        reserved.update(left.step.arguments)

        def uses(task: Task) -> list[Fact]:
            leg = self._legs.leg(task, self._legs.start, 0)
            steps = [operator.action for operator in leg.operators] if leg else []
            return [*(literal.fact for literal in task.want.goal), *steps]

        return [
            task
            for task in self.tasks
            if task.subgoal.purpose == left.subgoal.purpose
            or any(reserved.intersection(fact.arguments) for fact in uses(task))
        ]

    def _option(self, task: Task) -> Option:
        leg = self._legs.leg(task, self._legs.start, 0)
        if leg is None:
            ban = self._legs.ban_against(task)
            objection = f"against {ban}" if ban else NO_WAY
            gain = weigh(task.want.rule.gains, self._persona.weights)
            return Option(task.subgoal, task.want.rule.gains, gain, math.inf, objection=objection)
        account = Account()
        self.walker.walk([task], account=account)
        if not account.legs:
            terms = self.walker.terms
            is_late = terms.thinking_seconds + leg.seconds + leg.waits > terms.horizon
            gain = sum(payment.sign * payment.weighted for payment in leg.payments)
            objection = NO_TIME_LEFT if is_late else WOULD_RUN_OUT
            objection = NOT_BACK_IN_TIME if task in self.walker.too_long else objection
            return Option(
                task.subgoal, task.want.rule.gains, gain, leg.seconds, objection=objection
            )
        option = self._as_option(self._subgoal(leg), account, leg.seconds)
        is_worth_it = option.rate > self._persona.min_rate
        return option if is_worth_it else replace(option, objection=NOT_WORTH_IT)

    def _as_option(self, subgoal: Subgoal, account: Account, seconds: float) -> Option:
        gains, averted = _significant(account.gains), _significant(account.averted)
        weights = self._persona.weights
        return Option(
            subgoal, gains, weigh(gains, weights), seconds, averted, weigh(averted, weights)
        )

    def _subgoal(self, leg: Leg) -> Subgoal:
        subgoal, *errands = (task.subgoal for task in leg.tasks)
        if errands:
            also = " and ".join(errand.description for errand in errands)
            subgoal = replace(
                subgoal,
                goal=sum((errand.goal for errand in errands), subgoal.goal),
                description=f"{subgoal.description}, and on the way {also}",
            )
        bits, should = self._book.bits, self._selection.tidy.true
        tidy = sorted(Literal(f, bool(bits.of(f) & should)) for f in bits.facts(leg.tidied))
        return requiring(subgoal, [*settled(self._values), *tidy])


def _significant(amounts: dict[str, float]) -> dict[str, float]:
    return {name: amount for name, amount in amounts.items() if abs(amount) > 1e-9}
