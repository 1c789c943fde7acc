"""The execution_monitor node's core: decide, pursue, and decide again."""

import asyncio
import contextlib
import math
from dataclasses import dataclass

from ros_value_planner.execution.pursuit import Pursuit
from ros_value_planner.execution.run_state import Limits, RunState
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, PeerError, ask, forever, within_robot_time
from ros_value_planner.messages.records import (
    Activity,
    AdjustRequest,
    Decision,
    DeliberateGoal,
    EventKind,
    Scene,
    Subgoal,
)
from ros_value_planner.values.rules import Values
from ros_value_planner.world.pddl.domain import Domain

_PEER_POLL_SECONDS = 0.2
_PEER_REMINDER_SECONDS = 30
_IDLE_SECONDS = 120
_MAX_ADJUSTMENTS = 2


@dataclass(frozen=True)
class Monitor:
    domain: Domain
    values: Values
    limits: Limits
    minutes: float
    # With a task, the run is that one goal, and no reasoner is needed.
    task: Subgoal | None = None

    async def run(self, bus: Bus) -> None:
        bus.prepare(ports.EVENTS, ports.PLAN, ports.MONITOR_STATUS, ports.LEDGER)
        scenes = Latest(bus, ports.SCENE)
        reasoner: list[ports.Callee] = [] if self.task else [ports.DELIBERATE, ports.ADJUST]
        await _wait_for_peers(bus, scenes, [*reasoner, ports.GROUND, ports.SKILL])
        seconds = self.minutes * 60 or math.inf
        run = RunState(bus, scenes, self.domain, self.values, self.limits, bus.now() + seconds)
        run.emit(EventKind.RUN_STARTED)
        run.publish_ledger()
        with contextlib.suppress(TimeoutError):
            work = (
                Pursuit(run, self.task, f"task.{bus.now():.0f}").pursue()
                if self.task
                else _work(run)
            )
            await within_robot_time(bus, seconds, work)
        run.become(Activity.FINISHED)
        run.emit(EventKind.RUN_ENDED)
        await forever()


async def _wait_for_peers(bus: Bus, scenes: Latest[Scene], needed: list[ports.Callee]) -> None:
    """A model may take minutes to download, so this says what is missing and keeps waiting."""
    reminder = asyncio.get_running_loop().time() + _PEER_REMINDER_SECONDS
    while True:
        missing = [port.name for port in needed if not bus.is_served(port)]
        missing += [] if scenes.available else [ports.SCENE.name]
        if not missing:
            return
        if asyncio.get_running_loop().time() >= reminder:
            bus.inform(f"waiting for: {', '.join(missing)}")
            reminder += _PEER_REMINDER_SECONDS
        await asyncio.sleep(_PEER_POLL_SECONDS)


async def _work(run: RunState) -> None:
    while True:
        run.become(Activity.THINKING)
        goal = DeliberateGoal(run.situation())
        try:
            decided = await ask(run.bus, ports.DELIBERATE, goal, run.limits.reasoner_timeout)
        except PeerError as error:
            run.bus.report_fallback(f"no decision, so the robot waits: {error}")
            await _idle(run, goal.situation.scene)
            continue
        await _follow(run, decided.decision, _MAX_ADJUSTMENTS)
        if not decided.decision.agenda:
            await _idle(run, goal.situation.scene)


async def _follow(run: RunState, decision: Decision, adjustments_left: int) -> None:
    run.emit(EventKind.DECIDED, decision_id=decision.id)
    for option in decision.options:
        if option.unreachable:
            run.set_aside(option.subgoal)
    for subgoal in decision.agenda:
        failure = await Pursuit(run, subgoal, decision.id).pursue()
        if failure:
            run.set_aside(subgoal)
            if adjustments_left and (revised := await _adjust(run, subgoal, failure)):
                await _follow(run, revised, adjustments_left - 1)
            return


async def _adjust(run: RunState, subgoal: Subgoal, failure: str) -> Decision | None:
    run.become(Activity.THINKING)
    request = AdjustRequest(run.situation(), subgoal, failure)
    try:
        return (await ask(run.bus, ports.ADJUST, request, run.limits.reasoner_timeout)).decision
    except PeerError as error:
        run.bus.report_fallback(f"the failed subgoal was not adjusted: {error}")
        return None


async def _idle(run: RunState, considered: Scene) -> None:
    """Wait until a fact changes, or for long enough that a need may have grown."""
    run.become(Activity.IDLE)
    with contextlib.suppress(TimeoutError):
        change = run.scenes.until(lambda scene: scene.facts != considered.facts)
        await within_robot_time(run.bus, _IDLE_SECONDS, change)
