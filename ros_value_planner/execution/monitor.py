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
from ros_value_planner.values.house_rules import HouseRules
from ros_value_planner.values.rules import Values
from ros_value_planner.world.clock import time_of_day
from ros_value_planner.world.pddl.domain import Domain

_PEER_POLL_SECONDS = 0.2
_PEER_REMINDER_SECONDS = 30
_IDLE_SECONDS = 120


@dataclass(frozen=True)
class Monitor:
    domain: Domain
    values: Values
    house_rules: HouseRules
    limits: Limits
    minutes: float
    start_time: float | None
    # With a task, the run is that one goal, and no reasoner is needed.
    task: Subgoal | None = None

    async def run(self, bus: Bus) -> None:
        bus.prepare(ports.EVENTS, ports.PLAN, ports.MONITOR_STATUS, ports.LEDGER)
        scenes = Latest(bus, ports.SCENE)
        reasoner: list[ports.Callee] = [] if self.task else [ports.DELIBERATE, ports.ADJUST]
        await _wait_for_peers(bus, scenes, [*reasoner, ports.GROUND, ports.SKILL])
        seconds, started_at = self.minutes * 60 or math.inf, bus.now()
        run = RunState(
            bus,
            scenes,
            self.domain,
            self.values,
            self.house_rules,
            self.limits,
            started_at + seconds,
            lambda: time_of_day(bus.now(), started_at, self.start_time),
        )
        run.emit(EventKind.RUN_STARTED)
        run.publish_ledger()
        with contextlib.suppress(TimeoutError):
            work = (
                Pursuit(run, self.task, f"task.{bus.now():.0f}").pursue()
                if self.task
                else _work(run)
            )
            await within_robot_time(bus, seconds, work)
        run.pass_time()
        run.publish_ledger()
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
    """Only an agenda's first subgoal is pursued. The rest goes back as the course to keep."""
    failed: AdjustRequest | None = None
    adjustments = 0
    while True:
        run.become(Activity.THINKING)
        considered = run.scenes.message
        adjustments = adjustments + 1 if failed else 0
        decision = await _decide(run, failed if adjustments <= run.limits.max_adjustments else None)
        failed = None
        if decision:
            run.emit(EventKind.DECIDED, decision_id=decision.id)
            run.adopt(decision)
        if not (decision and decision.agenda):
            # What has just been set aside may have stood in the way of something else.
            if not (decision and any(option.unreachable for option in decision.options)):
                await _idle(run, considered)
            continue
        subgoal = decision.agenda[0]
        pursuit = Pursuit(run, subgoal, decision.id)
        if failure := await pursuit.pursue():
            run.set_aside(subgoal)
            failed = AdjustRequest(run.situation(), subgoal, failure, pursuit.failed_action)


async def _decide(run: RunState, failed: AdjustRequest | None) -> Decision | None:
    bus, timeout = run.bus, run.limits.reasoner_timeout
    if failed:
        try:
            return (await ask(bus, ports.ADJUST, failed, timeout)).decision
        except PeerError as error:
            bus.report_fallback(f"the failed subgoal was not adjusted: {error}")
    try:
        return (await ask(bus, ports.DELIBERATE, DeliberateGoal(run.situation()), timeout)).decision
    except PeerError as error:
        bus.report_fallback(f"no decision, so the robot waits: {error}")
        return None


async def _idle(run: RunState, considered: Scene) -> None:
    """Wait until a fact changes, or until a need may have grown or a failure be tried again."""
    run.become(Activity.IDLE)
    seconds = min(_IDLE_SECONDS, max(run.seconds_until_retry(), 1.0))
    with contextlib.suppress(TimeoutError):
        change = run.scenes.until(lambda scene: scene.facts != considered.facts)
        await within_robot_time(run.bus, seconds, change)
