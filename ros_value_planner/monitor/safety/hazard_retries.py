"""Hazards that the robot has failed to end, and when each is worth another try."""

import contextlib
import math
import re
from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.errors import InputError
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, FailedGoal
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.safety.rules import Hazard
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Ban


class _Backoff(NamedTuple):
    """The wait before another try starts at `shortest` seconds, and doubles up to `longest`."""

    shortest: float
    longest: float


_AFTER_FAILURE = _Backoff(10.0, 300.0)
_AFTER_FAILURE_WITH_OWN_HAZARD = _Backoff(10.0, 60.0)
_WITH_NO_PLAN = _Backoff(60.0, 600.0)
_AFTER_REFUSAL = _Backoff(600.0, 600.0)
# After trying for this long, the robot says that it cannot end the hazard. It still tries.
_HOPELESS_SECONDS = 300.0

# The forms of the grounder's and the dispatcher's sentences that are reworded for a resident.
_BROKEN_RULE = re.compile(r"\([^()]*\) would break (?P<rule>.*), and no (other|safe|way) .*")
_FAILED_STEP = re.compile(r"\((?P<action>\S+)[^()]*\) (?P<rest>.*)", re.DOTALL)
_NO_PLAN = re.compile(r"no plan exists(?P<limits>.*?)(?P<traps>, avoiding .*)?", re.DOTALL)


@dataclass
class Retry:
    """Why a hazard is postponed, and until when."""

    # A sentence for the hazard's alert.
    cause: str
    postponed_since: float
    delay: float
    retry_at: float
    has_no_plan: bool
    # Everything that could give the hazard a plan, as it was when none was found.
    circumstances: object = None
    is_due: bool = False

    def is_hopeless(self, now: float) -> bool:
        return self.has_no_plan or now - self.postponed_since >= _HOPELESS_SECONDS


class HazardRetries:
    """Postpones hazards with exponential backoff, and ends the wait early if a plan appears."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._by_hazard: dict[str, Retry] = {}
        self._facts: tuple[Fact, ...] = ()
        # The number of changes to the belief that were not the robot's own doing.
        self._outside_changes = 0

    def of(self, hazard: Hazard) -> Retry | None:
        return self._by_hazard.get(hazard.id)

    def keep_only(self, hazard_ids: Set[str]) -> None:
        self._by_hazard = {id_: each for id_, each in self._by_hazard.items() if id_ in hazard_ids}

    def count_outside_changes(self) -> None:
        belief = self._context.belief
        earlier = self._facts
        self._facts = belief.scene.facts
        if self._by_hazard and earlier != self._facts:
            changed = set(earlier).symmetric_difference(self._facts)
            if not changed <= belief.expected_changes:
                self._outside_changes += 1

    def note_failure(self, hazard: Hazard, failure: FailedGoal, *, is_own: bool) -> None:
        """Postpone a hazard. `is_own` says that the robot itself has turned the thing on."""
        goal = failure.goal
        has_no_plan = not (failure.plan_failure or failure.was_refused)
        if failure.was_refused:
            backoff = _AFTER_REFUSAL
        elif has_no_plan:
            backoff = _WITH_NO_PLAN
        else:
            backoff = _AFTER_FAILURE_WITH_OWN_HAZARD if is_own else _AFTER_FAILURE
        now = self._context.bus.now()
        previous = self.of(hazard)
        delay = backoff.shortest
        if previous:
            delay = min(max(2 * previous.delay, backoff.shortest), backoff.longest)
        self._by_hazard[hazard.id] = Retry(
            cause=f"The robot cannot {goal.subgoal.description}: {self._explain(failure)}",
            postponed_since=previous.postponed_since if previous else now,
            delay=delay,
            retry_at=now + delay,
            has_no_plan=has_no_plan,
            circumstances=self._circumstances(goal.subgoal, goal.origin),
        )

    def postpone(self, hazard: Hazard, cause: str, until: float) -> None:
        now = self._context.bus.now()
        self._by_hazard[hazard.id] = Retry(cause, now, delay=0.0, retry_at=until, has_no_plan=False)

    def make_due(self, cause: str) -> None:
        """End the wait of each hazard that was postponed for this cause."""
        for retry in self._by_hazard.values():
            if retry.cause == cause:
                retry.is_due = True

    async def check(self, hazard: Hazard, remedies: list[Subgoal]) -> bool:
        """Make the hazard due if it is worth another try, and return whether it has become due.

        A hazard that had no plan is planned first, so that no work is interrupted for nothing.
        """
        context = self._context
        retry = self.of(hazard)
        if retry is None or retry.is_due or not remedies:
            return False
        is_time = context.bus.now() >= retry.retry_at
        if not retry.has_no_plan or (is_time and self._needs_search(remedies)):
            retry.is_due = is_time
            return is_time

        origin = GoalOrigin.NEED if hazard.is_need else GoalOrigin.HAZARD
        circumstances = self._circumstances(remedies[0], origin)
        if not is_time and circumstances == retry.circumstances:
            return False
        retry.circumstances = circumstances
        for remedy in remedies:
            if await ActiveGoal(context, remedy, origin, severity=hazard.severity).has_plan():
                retry.is_due = True
                return True
        if is_time:
            retry.delay = min(2 * retry.delay, _WITH_NO_PLAN.longest)
            retry.retry_at = context.bus.now() + retry.delay
        return False

    def _needs_search(self, remedies: list[Subgoal]) -> bool:
        missing = set(self._context.config.spots.missing(self._context.belief.state))
        literals = (literal for remedy in remedies for literal in remedy.goal)
        return any(missing.intersection(literal.fact.arguments) for literal in literals)

    def _circumstances(self, remedy: Subgoal, origin: GoalOrigin) -> object:
        context = self._context
        belief = context.belief
        constraints = context.constraints.for_goal(remedy, origin)
        bans: tuple[Ban, ...] = ()
        with contextlib.suppress(InputError):  # The grounder reports a rule that it cannot read.
            bans = context.constraints.bans(constraints.restrictions, belief.state)
        return (
            self._outside_changes,
            constraints.avoided_steps,
            [str(ban) for ban in bans if ban.applies(context.clock.time_of_day())],
            belief.capabilities.limits,
            belief.scene.unknown,
        )

    def _explain(self, failure: FailedGoal) -> str:
        """Give the cause of a failure for a resident, without the planner's notation."""
        plan_failure = failure.plan_failure
        if plan_failure and Sign.CLAIMED in plan_failure.signs:
            return "it has tried, and that had no effect"
        detail = plan_failure.detail if plan_failure else failure.reason
        if match := _BROKEN_RULE.fullmatch(detail):
            return f"that would break {match['rule']}"
        if match := _FAILED_STEP.fullmatch(detail):
            return f"its step '{match['action'].replace('_', ' ')}' {match['rest']}"
        if match := _NO_PLAN.fullmatch(detail):
            if prohibitions := self._prohibitions_in_the_way(failure.goal):
                return f"a request rules that out: {' and '.join(prohibitions)}"
            if match["traps"] and not match["limits"]:
                return "every way that it knows has a step that keeps failing"
            return f"it knows of no way to do that{match['limits']}"
        return detail

    def _prohibitions_in_the_way(self, goal: ActiveGoal) -> list[str]:
        """Return the prohibitions of requests, if the goal is out of reach only because of them."""
        belief = self._context.belief.state
        constrained = forbid_steps(belief, goal.plan.constraints().avoided_steps)
        is_reachable = math.isfinite(Relaxation(belief).cost(goal.subgoal.goal))
        if not is_reachable or math.isfinite(Relaxation(constrained).cost(goal.subgoal.goal)):
            return []
        return [
            constraint.says
            for accepted in self._context.requests.all
            for constraint in accepted.request.constraints
            if constraint.things
        ]
