"""Reaching one subgoal in closed loop."""

import itertools
from functools import partial

from ros_value_planner.execution.dispatch import Dispatch
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask
from ros_value_planner.messages.records import (
    Activity,
    EventKind,
    GroundRequest,
    Outcome,
    Plan,
    Subgoal,
    Verdict,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.snippets import goal_of


class Pursuit:
    """Each method that can fail returns why, or None if it went well."""

    def __init__(self, run: RunState, subgoal: Subgoal, decision_id: str) -> None:
        self._run = run
        self._subgoal = subgoal
        self._goal = goal_of(subgoal.goal, subgoal.condition, run.belief())
        self._verdict = ""
        self.failed_action = Fact("")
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
            self._emit(
                EventKind.SUBGOAL_ENDED,
                outcome=outcome,
                detail=failure or "",
                verdict=self._verdict,
            )

    async def _plan_and_act(self) -> str | None:
        run, failure = self._run, None
        for _ in range(1 + run.limits.max_replans):
            if failure:
                self._emit(EventKind.REPLANNING, detail=failure)
            goal, condition = self._subgoal.goal, self._subgoal.condition
            scene = run.scenes.message.showing(run.belief())
            request = GroundRequest(scene, goal, condition, run.time_of_day())
            try:
                grounding = await ask(run.bus, ports.GROUND, request, run.limits.grounder_timeout)
            except PeerError as error:
                run.bus.report_fallback(f"could not plan to {self._subgoal.description}: {error}")
                return str(error)
            self._verdict = grounding.verdict
            if grounding.verdict is not Verdict.SOLVED:
                return f"{failure}, and {grounding.detail}" if failure else grounding.detail
            run.bus.publish(ports.PLAN, Plan(run.bus.now(), self._subgoal, grounding.steps))
            dispatch = Dispatch(run, grounding.steps, self._goal, self._skill_ids, self._emit)
            failure = await dispatch.execute()
            self.failed_action = dispatch.failed_action or Fact("")
            if failure is None:
                break
        return failure
