"""Choosing the hazard to deal with next. Hazards come before requests and values, worst first."""

import asyncio
import contextlib
import math
from collections.abc import Callable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import with_robot_timeout
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.messages.observations import Observation, apply_observation, find_error
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, FailedGoal
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.monitor.safety.hazard_finder import HazardFinder
from ros_value_planner.monitor.safety.hazard_retries import HazardRetries
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.safety.rules import Exemption, Hazard
from ros_value_planner.world.safety.violations import is_safe_goal
from ros_value_planner.world.subgoals import Subgoal

_CHECK_SECONDS = 2.0
_IDLE_CHECK_SECONDS = 30.0
_REMEDIES_TRIED = 4
# Even at the battery's reserve, the robot first ends a hazard that takes no longer than this.
_QUICK_SECONDS = 15.0
# A tap that a person turns on again is left to that person for this long.
_LEFT_TO_PERSON_SECONDS = 900.0
_LEFT_TO_PERSON = "It was set so again by a person who is there, so the robot leaves it"


class HazardTracker:
    """Keeps the list of open hazards and needs, and interrupts the executive when one is due."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._rules = context.config.safety_rules
        self.finder = HazardFinder(context)
        self.retries = HazardRetries(context)
        # The open hazards and needs, worst first.
        self.open: list[Hazard] = []
        # Those of them that the robot has turned on, and has failed to turn off.
        self.stuck: list[Hazard] = []
        self._has_run_ended = False
        # The executive is already choosing a hazard, or has been interrupted to do so.
        self._is_executive_alerted = False
        self._known_needs: set[str] = set()
        # For each hazard, the goals of the remedies that have failed in this round.
        self._tried: dict[str, set[tuple[Literal, ...]]] = {}
        self._known_reversals: set[tuple[Literal, float]] = set()
        # A literal from an observation that opens a hazard, and is not yet in the belief.
        self._awaited_literal: Literal | None = None
        self._listeners: list[Callable[[], None]] = []
        self._needs_checking = asyncio.Event()
        # Observations are read directly, so that the robot stops before scene_graph has caught up.
        context.bus.subscribe(ports.OBSERVATIONS, self._on_observation)
        context.belief.scenes.listen(lambda _: self.update())

    def listen(self, listener: Callable[[], None]) -> None:
        """Call `listener` after each update."""
        self._listeners.append(listener)

    def only_end_own_hazards(self) -> None:
        """From now on, the robot only turns off what it has turned on. The run's time is over."""
        self._has_run_ended = True

    def update(self) -> None:
        """Bring the open hazards up to date with the belief."""
        context = self._context
        self.retries.count_outside_changes()
        self._hand_over_requested_hobs()
        self.open = self.finder.open_in(context.belief.state)
        open_ids = {hazard.id for hazard in self.open}
        self._tried = {id_: goals for id_, goals in self._tried.items() if id_ in open_ids}
        self.retries.keep_only(open_ids)
        self._leave_reversed_switches()

        postponed = [hazard for hazard in self.open if self.retries.of(hazard)]
        self.stuck = [hazard for hazard in postponed if self.finder.turned_on_for(hazard)]
        context.switches.set_stuck(
            frozenset().union(*map(self.finder.turned_on_for, self.stuck)),
            severity=max((hazard.severity for hazard in self.stuck), default=0.0),
        )
        context.set_aside.set_hazard_remedies(r for hazard in postponed for r in hazard.remedies)

        if self.open or context.belief.state.unknown:
            self._needs_checking.set()
        for listener in self._listeners:
            listener()
        if any(map(self._is_due, self.open)):
            self._alert_executive()
        needs = {hazard.id for hazard in self.open if hazard.is_need}
        if needs - self._known_needs:
            context.controls.wake()
        self._known_needs = needs

    async def keep_checking(self) -> None:
        """Notice what changes with time alone, such as the moment for another try."""
        bus = self._context.bus
        while True:
            with contextlib.suppress(TimeoutError):
                await with_robot_timeout(bus, _IDLE_CHECK_SECONDS, self._needs_checking.wait())
            self._needs_checking.clear()
            await bus.sleep(_CHECK_SECONDS)
            for hazard in [each for each in self.open if self.retries.of(each)]:
                has_become_due = await self.retries.check(hazard, self._untried_remedies(hazard))
                if has_become_due and hazard.is_need:
                    self._context.controls.wake()
            self.update()

    async def next_hazard_goal(self) -> ActiveGoal | None:
        """Return a goal for the most urgent hazard that should interrupt the current goal."""
        self._is_executive_alerted = True
        try:
            await self._wait_for_observed_hazard()
            self.update()
        finally:
            self._is_executive_alerted = False
        due = list(filter(self._is_due, self.open))
        if not due:
            return None
        top_priority = max(map(self._priority, due))
        worst = [hazard for hazard in due if self._priority(hazard) == top_priority]
        nearest = min(worst, key=self._seconds_to_end) if len(worst) > 1 else worst[0]
        return self._goal_for(nearest, GoalOrigin.HAZARD)

    def urgent_subgoals(self, new: AcceptedRequest | None = None) -> list[Subgoal]:
        """Return what the robot will do about the open hazards before it turns to any request.

        `new` is a request that is about to be accepted, and may excuse a hazard.
        """
        context = self._context
        belief = context.belief.state
        hazards = [
            hazard
            for hazard in self.open
            if not (hazard.is_need or (new and self.finder.is_excused_by(hazard, belief, new)))
        ]
        under_way = [
            goal.subgoal
            for goal in reversed(context.state.goals)
            if goal.origin is GoalOrigin.HAZARD and any(_is_remedy(goal, each) for each in hazards)
        ]
        takes_any = context.config.parameters.hazards_interrupt
        waiting = [
            hazard
            for hazard in hazards
            if self._can_be_tried(hazard)
            and not self.is_attended(hazard)
            and (takes_any or self.finder.turned_on_for(hazard))
        ]
        waiting.sort(key=self._seconds_to_end)
        waiting.sort(key=self._priority, reverse=True)
        return under_way + [self._untried_remedies(hazard)[0] for hazard in waiting]

    def next_need_goal(self) -> ActiveGoal | None:
        """Return a goal for a person's need, unless a goal that waits for an appliance meets it."""
        for hazard in self.open:
            if not (hazard.is_need and self._can_be_tried(hazard)):
                continue
            if not any(_is_remedy(goal, hazard) for goal in self._context.state.waiting):
                return self._goal_for(hazard, GoalOrigin.NEED)
        return None

    def note_failure(self, failure: FailedGoal) -> None:
        """Let another of the hazard's remedies be tried at once. With none left, postpone it."""
        for hazard in self.open:
            if not _is_remedy(failure.goal, hazard):
                continue
            tried = self._tried.setdefault(hazard.id, set())
            tried.add(failure.goal.subgoal.goal)
            remedy_count = min(len(self._safe_remedies(hazard)), _REMEDIES_TRIED)
            if len(tried) >= remedy_count or failure.was_refused:
                tried.clear()
                is_own = bool(self.finder.turned_on_for(hazard))
                self.retries.note_failure(hazard, failure, is_own=is_own)
        self.update()

    def reason_to_drop(self, goal: ActiveGoal) -> str | None:
        """Say why this goal for a hazard is no longer wanted, if it is not."""
        context = self._context
        belief = context.belief.state
        literals = goal.subgoal.goal
        if any(_is_remedy(goal, each) for each in self.open) or all(map(belief.holds, literals)):
            return None
        if not context.switches.in_use(belief).isdisjoint(fact for fact, _ in literals):
            return "a person is now using it"
        # A knife is no hazard while it is in the robot's hand, but it must still be put somewhere.
        is_carrying = context.config.errands.subgoal(Errand.PUT_DOWN, belief) is not None
        return None if is_carrying else "it is no longer a hazard"

    def is_attended(self, hazard: Hazard) -> bool:
        """Whether the current goal has caused the hazard and will end it, as in using a hob."""
        goal = self._context.state.current
        if self._has_run_ended or goal is None or Exemption.IN_USE not in hazard.exemptions:
            return False
        if goal.origin is GoalOrigin.HAZARD and _is_remedy(goal, hazard):
            return False
        caused_by_goal = {fact for fact, _ in hazard.causes & goal.plan.changes_made}
        return any(map(goal.plan.will_change, self.finder.turned_on_for(hazard) | caused_by_goal))

    def is_hopeless(self, hazard: Hazard) -> bool:
        """Whether requests should stop waiting for the robot to end this hazard."""
        retry = self.retries.of(hazard)
        return not hazard.remedies or bool(retry and retry.is_hopeless(self._context.bus.now()))

    def waits_for_battery(self, hazard: Hazard) -> bool:
        context = self._context
        if not (context.state.has_goal_from(GoalOrigin.RESERVE) or context.belief.is_battery_low):
            return False
        return self._seconds_to_end(hazard) > _QUICK_SECONDS

    def comes_before_battery(self, goal: ActiveGoal) -> bool:
        """Whether this goal ends a hazard so quickly that recharging can wait for it."""
        if goal.origin is not GoalOrigin.HAZARD:
            return False
        return not any(self.waits_for_battery(h) for h in self.open if _is_remedy(goal, h))

    def _alert_executive(self) -> None:
        controls = self._context.controls
        if not (self._is_executive_alerted or controls.is_paused):
            self._is_executive_alerted = True
            controls.interrupt()

    async def _wait_for_observed_hazard(self) -> None:
        belief = self._context.belief
        literal = self._awaited_literal
        if literal is not None:
            timeout = self._context.config.parameters.effect_timeout
            await belief.scenes.arrives(lambda _: belief.state.holds(literal), timeout)
            self._awaited_literal = None

    def _can_be_tried(self, hazard: Hazard) -> bool:
        retry = self.retries.of(hazard)
        if not hazard.remedies or (retry and not retry.is_due):
            return False
        goals = self._context.state.goals
        return not any(g.origin.is_from_safety_rule and _is_remedy(g, hazard) for g in goals)

    def _is_due(self, hazard: Hazard) -> bool:
        """Whether this hazard should interrupt what the robot is doing."""
        if hazard.is_need or not self._can_be_tried(hazard) or self.is_attended(hazard):
            return False
        if self._is_own_and_beside_robot(hazard):
            return True
        takes_any = self._context.config.parameters.hazards_interrupt and not self._has_run_ended
        if not (takes_any or self.finder.turned_on_for(hazard)):
            return False
        goals = self._context.state.goals
        under_way = [goal.severity for goal in goals if goal.origin is GoalOrigin.HAZARD]
        is_worse = hazard.severity > max(under_way, default=-math.inf)
        return is_worse and not self.waits_for_battery(hazard)

    def _is_own_and_beside_robot(self, hazard: Hazard) -> bool:
        """Whatever calls the robot away, it first turns off what it has turned on."""
        belief = self._context.belief.state
        own = self.finder.turned_on_for(hazard) - self._context.switches.stuck
        attendances = (self._rules.attendance_of(fact, belief) for fact in own)
        return any(attendance and belief.holds(attendance.beside) for attendance in attendances)

    def _priority(self, hazard: Hazard) -> tuple[bool, float]:
        return self._is_own_and_beside_robot(hazard), hazard.severity

    def _untried_remedies(self, hazard: Hazard) -> list[Subgoal]:
        """Return the remedies that have yet to be tried, quickest first."""
        tried = self._tried.get(hazard.id, ())
        safe = self._safe_remedies(hazard)
        untried = [remedy for remedy in safe if remedy.goal not in tried]
        if len(untried) > 1:
            relaxation = Relaxation(self._context.belief.state)
            untried.sort(key=lambda remedy: relaxation.cost(remedy.goal))
        return untried[:_REMEDIES_TRIED] or safe[:1]

    def _safe_remedies(self, hazard: Hazard) -> list[Subgoal]:
        """Return the remedies that make no new danger. If all do, the grounder will name it."""
        if len(hazard.remedies) <= 1:
            return list(hazard.remedies)
        belief = self._context.belief.state
        safe = [each for each in hazard.remedies if is_safe_goal(self._rules, belief, each.goal)]
        return safe or list(hazard.remedies[:1])

    def _seconds_to_end(self, hazard: Hazard) -> float:
        relaxation = Relaxation(self._context.belief.state)
        seconds = (relaxation.cost(remedy.goal) for remedy in self._safe_remedies(hazard))
        return min(seconds, default=math.inf)

    def _goal_for(self, hazard: Hazard, origin: GoalOrigin) -> ActiveGoal:
        remedy = self._untried_remedies(hazard)[0]
        return ActiveGoal(self._context, remedy, origin, severity=hazard.severity)

    def _hand_over_requested_hobs(self) -> None:
        """A hob that was asked for, with a person there to use it, is no longer the robot's."""
        context = self._context
        turned_on = context.switches.turned_on
        requested = [fact for fact in turned_on if context.requests.has_asked_for(Literal(fact))]
        if requested:
            for fact in self._rules.in_use(context.belief.state).keys() & requested:
                context.switches.hand_over(fact)

    def _leave_reversed_switches(self) -> None:
        """Postpone the hazard of a switch that a person has set back, while that person stays."""
        reversals = self._context.switches.reversals()
        for literal, time in reversals - self._known_reversals:
            for hazard in self.open:
                if literal in hazard.causes and Exemption.IN_USE in hazard.exemptions:
                    self.retries.postpone(hazard, _LEFT_TO_PERSON, time + _LEFT_TO_PERSON_SECONDS)
        has_person_left = bool(self._known_reversals - reversals)
        if has_person_left:
            self.retries.make_due(_LEFT_TO_PERSON)
        self._known_reversals = reversals

    def _on_observation(self, observation: Observation) -> None:
        """Interrupt the executive at once if this observation opens a hazard that is due."""
        belief = self._context.belief.state
        news = [
            literal
            for literal in observation.literals
            if literal.fact.name in self.finder.predicates
            and literal.fact not in self._context.belief.expected_changes
            and not belief.holds(literal)
        ]
        if not news or find_error(observation, belief, typed=False):
            return
        known_ids = {hazard.id for hazard in self.open}
        for hazard in self.finder.open_in(apply_observation(belief, observation)):
            is_new = hazard.id not in known_ids
            if is_new and self._is_due(hazard) and not self._may_be_persons_choice(hazard):
                self._awaited_literal = news[0]
                self._alert_executive()
                return

    def _may_be_persons_choice(self, hazard: Hazard) -> bool:
        """Whether a person may have set this switch. Only the next scene can decide that."""
        belief = self._context.belief.state
        is_person_there = any(self._rules.person_at(fact, belief) for fact, _ in hazard.causes)
        return is_person_there and Exemption.IN_USE in hazard.exemptions


def _is_remedy(goal: ActiveGoal, hazard: Hazard) -> bool:
    return any(set(remedy.goal) <= set(goal.subgoal.goal) for remedy in hazard.remedies)
