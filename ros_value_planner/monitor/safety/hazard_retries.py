"""Hazards that the robot has failed to end, and when each is worth another try."""

import math
import re
from dataclasses import dataclass

from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.safety.rules import Hazard
from ros_value_planner.world.subgoals import Subgoal

# The wait before another try starts at the first of these, and doubles up to the second.
_AFTER_A_FAILURE = 10.0, 300.0
_BESIDE_IT = 10.0, 60.0
_WITH_NO_PLAN = 60.0, 600.0
_AFTER_A_REFUSAL = 600.0, 600.0
# After trying for this long, the robot says that it cannot mend the hazard. It still tries.
_HOPELESS_SECONDS = 300.0


@dataclass
class Setback:
    # In words that can follow what the hazard is.
    cause: str
    since: float
    delay: float
    retry_at: float
    has_no_plan: bool
    # All that might have given it a plan, as it was when none was found.
    circumstances: object = None
    is_due: bool = False

    def is_hopeless(self, now: float) -> bool:
        return self.has_no_plan or now - self.since >= _HOPELESS_SECONDS


class Setbacks:
    def __init__(self, run: RunState) -> None:
        self._run = run
        self.by_hazard: dict[str, Setback] = {}
        self._facts: tuple[Fact, ...] = ()
        # It counts the changes to the belief that are not the robot's own doing.
        self._changes = 0

    def observe(self) -> None:
        earlier, self._facts = self._facts, self._run.scenes.message.facts
        if self.by_hazard and earlier != self._facts:
            changed = set(earlier).symmetric_difference(self._facts)
            self._changes += not changed <= self._run.last_changes

    def note_failure(self, hazard: Hazard, failed: ActiveGoal, reason: str, is_own: bool) -> None:
        has_no_plan = not (failed.trouble or failed.was_refused)
        if failed.was_refused:
            waits = _AFTER_A_REFUSAL
        elif has_no_plan:
            waits = _WITH_NO_PLAN
        else:
            waits = _BESIDE_IT if is_own else _AFTER_A_FAILURE
        cause = f"The robot cannot {failed.subgoal.description}: {_why(failed, reason, self._run)}"
        setback = self._postponed(hazard, cause, waits, has_no_plan)
        setback.circumstances = self._circumstances(failed.subgoal, failed.origin)

    def leave_until(self, hazard: Hazard, cause: str, time: float) -> None:
        self.by_hazard[hazard.id] = Setback(cause, self._run.bus.now(), 0.0, time, False)

    async def check(self, hazard: Hazard, remedies: list[Subgoal]) -> bool:
        """Make the hazard due if it is worth another try, and return whether that is news.

        One that had no plan is planned quietly first, so that work is not broken off in vain.
        """
        setback, run = self.by_hazard.get(hazard.id), self._run
        if setback is None or setback.is_due or not remedies:
            return False
        is_time = run.bus.now() >= setback.retry_at
        if not setback.has_no_plan or (is_time and self._needs_a_search(remedies)):
            setback.is_due = is_time
            return is_time
        origin = GoalOrigin.NEED if hazard.is_need else GoalOrigin.HAZARD
        circumstances = self._circumstances(remedies[0], origin)
        if not is_time and circumstances == setback.circumstances:
            return False
        setback.circumstances = circumstances
        for remedy in remedies:
            if await ActiveGoal(run, remedy, origin, severity=hazard.severity).has_plan():
                setback.is_due = True
                return True
        if is_time:
            setback.delay = min(2 * setback.delay, _WITH_NO_PLAN[1])
            setback.retry_at = run.bus.now() + setback.delay
        return False

    def _postponed(
        self, hazard: Hazard, cause: str, waits: tuple[float, float], has_no_plan: bool
    ) -> Setback:
        now, last, (shortest, longest) = self._run.bus.now(), self.by_hazard.get(hazard.id), waits
        delay = min(max(2 * last.delay, shortest), longest) if last else shortest
        setback = Setback(cause, last.since if last else now, delay, now + delay, has_no_plan)
        self.by_hazard[hazard.id] = setback
        return setback

    def _needs_a_search(self, remedies: list[Subgoal]) -> bool:
        missing = set(self._run.config.spots.missing(self._run.belief()))
        goals = (literal for remedy in remedies for literal in remedy.goal)
        return any(missing.intersection(literal.fact.arguments) for literal in goals)

    def _circumstances(self, remedy: Subgoal, origin: GoalOrigin) -> object:
        run = self._run
        steps, restrictions = run.restraints(remedy, origin)
        bans = [str(ban) for ban in run.bans_in_force(restrictions)]
        return self._changes, steps, bans, run.capabilities().limits, run.scenes.message.unknown


def _why(failed: ActiveGoal, reason: str, run: RunState) -> str:
    """Give the cause of a failure for a person, who has no need of the planner's notation."""
    trouble = failed.trouble
    if trouble and Sign.CLAIMED in trouble.signs:
        return "it has tried, and that had no effect"
    detail = trouble.detail if trouble else reason
    if rule := re.fullmatch(r"\([^()]*\) would break (.*), and no (other|safe|way) .*", detail):
        return f"that would break {rule[1]}"
    if step := re.fullmatch(r"\((\S+)[^()]*\) (.*)", detail, re.DOTALL):
        return f"its step '{step[1].replace('_', ' ')}' {step[2]}"
    if no_plan := re.fullmatch(r"no plan exists(.*?)(, avoiding .*)?", detail, re.DOTALL):
        limits, failing_steps = no_plan.groups()
        if wishes := _wishes_in_the_way(failed, run):
            return f"a request rules that out: {' and '.join(wishes)}"
        if failing_steps and not limits:
            return "every way that it knows has a step that keeps failing"
        return f"it knows of no way to do that{limits}"
    return detail


def _wishes_in_the_way(failed: ActiveGoal, run: RunState) -> list[str]:
    """The requests' prohibitions, if it is these that leave the goal out of reach."""
    belief, goal = run.belief(), failed.subgoal.goal
    ruled_out, _ = failed.itinerary.restraints()
    free, bound = (Relaxation(state).cost(goal) for state in (belief, avoiding(belief, ruled_out)))
    if math.isinf(free) or not math.isinf(bound):
        return []
    constraints = (each for c in run.docket.commissions for each in c.request.constraints)
    return [constraint.says for constraint in constraints if constraint.things]
