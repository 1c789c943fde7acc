"""Asking the reasoner what to do, and waiting when there is nothing."""

import contextlib
import math
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask, ask_patiently, unless, within_robot_time
from ros_value_planner.messages.decisions import (
    AdjustRequest,
    Decision,
    DecisionResult,
    DeliberateGoal,
    Situation,
)
from ros_value_planner.messages.execution import Activity, EventKind
from ros_value_planner.messages.memory import RecallRequest, RecallResponse
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.run_state import RunState

_IDLE_SECONDS = 120
_RECALL_SECONDS = 10.0


async def situation(run: RunState) -> Situation:
    """With what the memory has to say, so that the decision's message holds that too."""
    request, run.last_step, reply = run.last_step, RecallRequest(keep=True), RecallResponse()
    try:
        if run.bus.is_served(ports.RECALL_SCENES):  # that it is gone is reported elsewhere
            while run.late_steps:
                await ask(run.bus, ports.RECALL_SCENES, run.late_steps.pop(), _RECALL_SECONDS)
            reply = await ask(run.bus, ports.RECALL_SCENES, request, _RECALL_SECONDS)
    except PeerError as error:
        run.bus.report_fallback(f"this decision does without the memory: {error}")
    return replace(run.situation(), recalled=reply.recalled, guesses=run.plausible(reply.guesses))


async def decide(run: RunState, seconds: float = math.inf) -> Decision | None:
    """What to do within these `seconds`."""
    run.board.become(Activity.THINKING)
    await run.peers.until_reasoner_has_loaded()
    now, timeout = await situation(run), run.parameters.reasoner_timeout
    goal = DeliberateGoal(replace(now, seconds_left=min(seconds, now.seconds_left)))
    try:
        return _adopted(run, await ask_patiently(run.bus, ports.DELIBERATE, goal, timeout))
    except PeerError as error:
        run.bus.report_fallback(f"no decision, so the robot waits: {error}")
        return None


async def adjust(run: RunState, request: AdjustRequest) -> Decision | None:
    run.board.become(Activity.THINKING)
    timeout = run.parameters.reasoner_timeout
    try:
        return _adopted(run, await ask_patiently(run.bus, ports.ADJUST, request, timeout))
    except PeerError as error:
        run.bus.report_fallback(f"the failed subgoal was not adjusted: {error}")
        return None


def _adopted(run: RunState, decided: DecisionResult) -> Decision:
    run.emit(EventKind.DECIDED, decision_id=decided.decision.id)
    run.adopt(decided.decision)
    return decided.decision


async def idle(
    run: RunState, considered: Scene, detail: str = "", at_most: float = _IDLE_SECONDS
) -> None:
    """Until a fact or the persona changes, a need may have grown or a failure be tried again."""
    run.board.become(Activity.IDLE, detail)
    seconds = min(_IDLE_SECONDS, max(min(run.seconds_until_retry(), at_most), 1.0))
    persona = run.personas.message if run.personas.available else None

    async def new_persona() -> Exception:
        await run.personas.until(lambda latest: latest != persona)
        return TimeoutError()

    with contextlib.suppress(TimeoutError):
        change = run.scenes.until(lambda scene: scene.facts != considered.facts)
        await unless(new_persona(), within_robot_time(run.bus, seconds, change))
