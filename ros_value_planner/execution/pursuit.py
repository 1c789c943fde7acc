"""Reaching one subgoal in closed loop."""

import asyncio
import contextlib
import itertools
from collections.abc import Sequence
from functools import partial

from ros_value_planner.execution.run_state import RunState
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask, within_robot_time
from ros_value_planner.messages.records import (
    Activity,
    EventKind,
    GroundRequest,
    Outcome,
    Plan,
    Scene,
    SkillGoal,
    Step,
    Subgoal,
    Verdict,
)
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.transitions import changes_of, flaw_in


class Pursuit:
    """Each method that can fail returns why, or None if it went well."""

    def __init__(self, run: RunState, subgoal: Subgoal, decision_id: str) -> None:
        self._run = run
        self._subgoal = subgoal
        self._goal = And(subgoal.goal)
        self._skill_ids = (f"{decision_id}.{number}" for number in itertools.count(1))
        self._emit = partial(run.emit, decision_id=decision_id, subgoal=subgoal)

    async def pursue(self) -> str | None:
        self._run.become(Activity.ACTING)
        self._emit(EventKind.SUBGOAL_STARTED)
        outcome, failure = Outcome.CANCELLED, None
        try:
            failure = await self._plan_and_act()
            outcome = Outcome.FAILED if failure else Outcome.SUCCEEDED
            return failure
        finally:
            self._emit(EventKind.SUBGOAL_ENDED, outcome=outcome, detail=failure or "")

    async def _plan_and_act(self) -> str | None:
        run, failure = self._run, None
        for _ in range(1 + run.limits.max_replans):
            if failure:
                self._emit(EventKind.REPLANNING, detail=failure)
            request = GroundRequest(run.scenes.message, self._subgoal.goal)
            try:
                grounding = await ask(run.bus, ports.GROUND, request, run.limits.grounder_timeout)
            except PeerError as error:
                run.bus.report_fallback(f"could not plan to {self._subgoal.description}: {error}")
                return str(error)
            if grounding.verdict is not Verdict.SOLVED:
                return f"{failure}, and {grounding.detail}" if failure else grounding.detail
            run.bus.publish(ports.PLAN, Plan(run.bus.now(), self._subgoal, grounding.steps))
            failure = await self._execute(grounding.steps)
            if failure is None:
                break
        return failure

    async def _execute(self, steps: Sequence[Step]) -> str | None:
        for index, step in enumerate(steps):
            belief = self._run.belief()
            if belief.holds(self._goal):
                return None
            # Check all that remains, so as not to set out for a thing that is gone.
            if flaw := flaw_in([later.action for later in steps[index:]], belief, self._goal):
                return flaw
            outcome, failure = Outcome.CANCELLED, None
            try:
                failure = await self._take(step)
                outcome = Outcome.FAILED if failure else Outcome.SUCCEEDED
            finally:
                self._emit(
                    EventKind.STEP_ENDED,
                    action=step.action,
                    step=index + 1,
                    step_count=len(steps),
                    outcome=outcome,
                    detail=failure or "",
                )
            if failure:
                return failure
        return flaw_in([], self._run.belief(), self._goal)

    async def _take(self, step: Step) -> str | None:
        run, limits = self._run, self._run.limits
        before = run.belief()
        expected = changes_of(step.action, before)
        allowed = step.duration * limits.skill_timeout_factor + limits.skill_timeout_margin
        try:
            call = run.bus.call(ports.SKILL, SkillGoal(next(self._skill_ids), step))
            result = await within_robot_time(run.bus, allowed, call)
        except TimeoutError:
            return f"{step.action} did not finish within {allowed:.0f} s"
        except PeerError as error:
            return f"{step.action} failed: {error}"

        def is_conclusive(scene: Scene) -> bool:
            if result.success:
                return scene.state(run.domain).holds(And(expected.literals))
            return scene.stamp >= result.stamp

        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(run.scenes.until(is_conclusive), limits.effect_timeout)
        if not result.success:
            return f"{step.action} failed: {result.detail or 'the robot gave no reason'}"
        belief = run.belief()
        if missing := [literal for literal in expected.literals if not belief.holds(literal)]:
            return f"{step.action} reported success, but {missing[0]} was not observed"
        run.credit(before, expected.applied_to(before))
        return None
