"""The execution_monitor node's core: starting a run, or going on with one, and ending it."""

import asyncio
import contextlib
import math
from dataclasses import dataclass, field
from pathlib import Path

from ros_value_planner.execution.charter import Charter
from ros_value_planner.execution.controls import Controls
from ros_value_planner.execution.progress import Progress
from ros_value_planner.execution.requests.commission import Docket
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.execution.status import StatusBoard
from ros_value_planner.execution.triggers import Trigger
from ros_value_planner.execution.work import Work
from ros_value_planner.memory.storage import Checkpoint
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import (
    Bus,
    Latest,
    PeerError,
    ask_patiently,
    forever,
    until,
    within_robot_time,
)
from ros_value_planner.messages.records import (
    Activity,
    Capabilities,
    EventKind,
    Nothing,
    Trial,
)
from ros_value_planner.messages.requests import RequestGoal
from ros_value_planner.messages.scenes import LatestScene
from ros_value_planner.world.clock import household_clock
from ros_value_planner.world.homes.unseen import Sight

_PEER_POLL_SECONDS = 0.2
_PEER_REMINDER_SECONDS = 30
_CLOCK_SECONDS = 3.0
_RECALL_SECONDS = 10.0
_LAST_STOP_SECONDS = 1.0


@dataclass
class Monitor:
    charter: Charter
    minutes: float
    start_time: float | None
    triggers: tuple[Trigger, ...] = ()
    state_file: Path | None = None
    start_paused: bool = False
    launch_id: str = ""
    awaits_capabilities: bool = False
    # To be taken at the start; and whether the run then ends with it.
    request: RequestGoal | None = None
    ends_with_request: bool = False
    _launch: Checkpoint[str] = field(init=False)
    _emergency: Checkpoint[bool] = field(init=False)
    _pause: Checkpoint[str] = field(init=False)
    _progress: Checkpoint[Progress | None] = field(init=False)

    def __post_init__(self) -> None:
        self._pause = Checkpoint(self.state_file, "pause", str, durable=True)
        self._emergency = Checkpoint(self.state_file, "emergency", bool, durable=True)
        self._launch = Checkpoint(self.state_file, "launch", str)
        self._progress = Checkpoint(self.state_file, "progress", Progress | None)

    async def run(self, bus: Bus) -> None:
        bus.prepare(ports.EVENTS, ports.PLAN, ports.MONITOR_STATUS, ports.LEDGER, ports.QUESTIONS)
        bus.prepare(ports.TRIALS, ports.LOOK, ports.UPDATE_BELIEF, ports.JUDGE, ports.ROBOT_CALLS)
        bus.prepare(ports.LOCATE, ports.GUESS_PLACE)
        bus.prepare(ports.REQUESTS, ports.FOREST, ports.READ_REQUEST, ports.COORDINATE)
        scenes, board = LatestScene(bus), StatusBoard(bus)
        controls = Controls(bus, board, self.triggers, self._pause, self._emergency)
        capabilities, saved = Latest(bus, ports.CAPABILITIES), self._progress.load()
        is_respawned = saved and self.launch_id and self.launch_id == self._launch.load()
        if self.start_paused and not is_respawned:
            controls.pause("it starts paused, until `value-planner resume`")
        self._launch.save(lambda: self.launch_id, bus.report_fallback)
        # After a restart, a step may be running. It is stopped before anything is waited for.
        for pursuit in saved.pursuits if saved else ():
            for sent in pursuit.unsettled:
                bus.stop_goal(ports.SKILL, sent.id)
        await self._wait_for_peers(bus, scenes, capabilities, board)
        if unheard := [t.topic for t in self.triggers if not bus.has_publisher(t.topic)]:
            bus.report_fallback(f"nothing publishes these pause topics yet: {', '.join(unheard)}")
        trials = await _recalled_trials(bus)
        if saved and not await self._is_this_runs(saved, bus):
            saved = None
        started_at = saved.started_at if saved else bus.now()
        ends_at = started_at + (self.minutes * 60 or math.inf)

        def clock() -> float:
            return household_clock(bus.now(), started_at, self.start_time)

        kept = trials, ends_at, clock, saved.docket if saved else Docket()
        run = RunState(bus, scenes, capabilities, self.charter, board, controls, *kept)
        run.emit(EventKind.RESTARTED if saved else EventKind.RUN_STARTED)
        board.is_public, board.time_of_day = True, run.time_of_day
        board.update(detail="", avoided=run.known_traps())
        work = Work(run, started_at)
        if saved:
            bus.report_fallback("the monitor has started again, and goes on where it was")
            work.go_on_from(saved)
        run.publish_ledger()
        if run.limits.sight is Sight.ROOM:
            await run.peers.look()
        await self._work(run, work, ends_at)
        run.pass_time()
        run.publish_ledger(final=True)
        board.become(Activity.FINISHED)
        run.emit(EventKind.RUN_ENDED)
        await forever()

    async def _work(self, run: RunState, work: Work, ends_at: float) -> None:
        """A run that ends or is shut down leaves nothing to go on from. One that crashes does."""
        bus = run.bus
        run.save = lambda: self._progress.save(work.progress, bus.report_fallback)
        run.save()
        try:
            with contextlib.suppress(TimeoutError):
                request = None if run.docket.count else self.request
                working = work.run(request, self.ends_with_request)
                await within_robot_time(bus, ends_at - bus.now(), working)
        except asyncio.CancelledError:
            await self._close(run, work)
            raise
        await self._close(run, work)

    async def _close(self, run: RunState, work: Work) -> None:
        work.abandon()
        self._progress.save(lambda: None, run.bus.report_fallback)
        await run.bus.stopped(ports.SKILL, _LAST_STOP_SECONDS)

    async def _is_this_runs(self, saved: Progress, bus: Bus) -> bool:
        """Not if the task has changed, or a simulator's clock has started again."""
        is_later = await until(lambda: bus.now() >= saved.stamp, _CLOCK_SECONDS)
        return is_later and saved.task == self.charter.task

    async def _wait_for_peers(
        self,
        bus: Bus,
        scenes: LatestScene,
        capabilities: Latest[Capabilities],
        board: StatusBoard,
    ) -> None:
        """A model may take minutes to download, so this says what is missing and keeps waiting."""
        needed: list[ports.Callee] = [] if self.charter.task else [ports.DELIBERATE, ports.ADJUST]
        needed += [ports.READ_REQUEST, ports.COORDINATE] * bool(needed)
        needed += [ports.GROUND, ports.SKILL, ports.RECALL_TRIALS, ports.RECALL_SCENES]
        reminder = asyncio.get_running_loop().time() + _PEER_REMINDER_SECONDS
        while True:
            bus.is_served(ports.LOOK)  # which a robot need not serve, but is found meanwhile
            missing = [port.name for port in needed if not bus.is_served(port)]
            missing += [] if scenes.available else [ports.SCENE.name]
            if capabilities.available:
                missing += capabilities.message.missing
            elif self.awaits_capabilities:
                missing.append(ports.CAPABILITIES.name)
            if not missing:
                return
            board.become(Activity.THINKING, f"waiting for: {', '.join(missing)}")
            if asyncio.get_running_loop().time() >= reminder:
                bus.inform(f"waiting for: {', '.join(missing)}")
                reminder += _PEER_REMINDER_SECONDS
            await asyncio.sleep(_PEER_POLL_SECONDS)


async def _recalled_trials(bus: Bus) -> tuple[Trial, ...]:
    try:
        return (await ask_patiently(bus, ports.RECALL_TRIALS, Nothing(), _RECALL_SECONDS)).trials
    except PeerError as error:
        bus.report_fallback(f"earlier failures were not recalled: {error}")
        return ()
