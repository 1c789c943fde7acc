"""The execution_monitor node's core: starting a run, or going on with one, and ending it."""

import asyncio
import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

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
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.execution import Activity, EventKind
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.messages.requests import Forest
from ros_value_planner.messages.robot import Capabilities
from ros_value_planner.messages.wording import shortened
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.controls import Controls
from ros_value_planner.monitor.executive import Executive
from ros_value_planner.monitor.pause_topics import read_triggers
from ros_value_planner.monitor.peers import REASONER_PORTS
from ros_value_planner.monitor.requests.store import RequestStore
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.state import Progress
from ros_value_planner.monitor.status import StatusBoard
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import within_limits
from ros_value_planner.storage.checkpoint import Checkpoint
from ros_value_planner.world.clock import DAY, household_clock
from ros_value_planner.world.homes.unseen import Sight
from ros_value_planner.world.pddl.model import required_literals
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import RequestGoal

_NEEDED_PORTS: tuple[ports.Callee, ...] = (
    ports.GROUND,
    ports.SKILL,
    ports.RECALL_TRIALS,
    ports.RECALL_SCENES,
)
# How long a run may go on past its end, to turn off what the robot has turned on.
_MAKING_SAFE_SECONDS = 120.0
_RULES_NAMED = 3
_PEER_POLL_SECONDS = 0.2
_PEER_REMINDER_SECONDS = 30
_CLOCK_SECONDS = 3.0
_RECALL_SECONDS = 10.0
_LAST_STOP_SECONDS = 1.0


@dataclass
class Monitor:
    config: MonitorConfig
    start_time: float | None = None
    state_file: Path | None = None
    # To be taken at the start; and whether the run then ends with it.
    request: RequestGoal | None = None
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
        bus.prepare(ports.LOCATE, ports.GUESS_PLACE, ports.ALERTS)
        bus.prepare(ports.REQUESTS, ports.FOREST, ports.READ_REQUEST, ports.COORDINATE)
        scenes, board = LatestScene(bus), StatusBoard(bus)
        controls = Controls(
            bus,
            board,
            read_triggers(self.config.parameters.pause_topics),
            self._pause,
            self._emergency,
        )
        capabilities, saved = Latest(bus, ports.CAPABILITIES), self._progress.load()
        was_killed = saved and not saved.has_ended
        is_respawned = (
            was_killed
            and self.config.parameters.launch_id
            and self.config.parameters.launch_id == self._launch.load()
        )
        if self.config.parameters.start_paused and not is_respawned:
            controls.pause("it starts paused, until `value-planner resume`")
        self._launch.save(lambda: self.config.parameters.launch_id, bus.report_fallback)
        # After a restart, a step may be running. It is stopped before anything is waited for.
        for pursuit in saved.pursuits if saved else ():
            for sent in pursuit.unsettled:
                bus.stop_goal(ports.SKILL, sent.id)
        await self._wait_for_peers(bus, scenes, capabilities, board)
        if unheard := [
            t.topic
            for t in read_triggers(self.config.parameters.pause_topics)
            if not bus.has_publisher(t.topic)
        ]:
            bus.report_fallback(f"nothing publishes these pause topics yet: {', '.join(unheard)}")
        trials = await _recalled_trials(bus)
        # Requests outlive any stop. The rest goes on only if the same run was cut short.
        earlier = saved if saved and saved.task == self.config.task else None
        if saved and not await self._is_this_runs(saved, bus):
            saved = None
        started_at = saved.started_at if saved else bus.now()
        ends_at = started_at + (self.config.parameters.minutes * 60 or math.inf)
        clock = self._clock(bus, started_at, earlier)
        kept = trials, ends_at, clock, earlier.docket if earlier else RequestStore()
        run = RunState(bus, scenes, capabilities, self.config, board, controls, *kept)
        run.switches.take_over(earlier.turned_on if earlier else (), bus.now())
        self._tell_of_safety_rules(bus)
        run.emit(EventKind.RESTARTED if saved else EventKind.RUN_STARTED)
        board.is_public, board.time_of_day = True, run.time_of_day
        board.update(detail="", avoided=run.known_traps())
        work = Executive(run, started_at)
        if saved:
            bus.report_fallback("the monitor has started again, and goes on where it was")
            work.go_on_from(saved)
        run.publish_ledger()
        if run.config.sight is Sight.ROOM:
            await run.peers.look()
        await self._work(run, work, ends_at, self._request_to_take(run.docket, bool(saved)))
        run.pass_time()
        run.publish_ledger(final=True)
        board.become(Activity.FINISHED)
        run.emit(EventKind.RUN_ENDED)
        await forever()

    def _clock(self, bus: Bus, started_at: float, earlier: Progress | None) -> Callable[[], float]:
        """Return the household's clock, which counts on from that of the kept requests."""
        days = 0
        if earlier and earlier.clock is not None:
            expected = earlier.clock + max(bus.now() - earlier.stamp, 0.0)
            days = round((expected - household_clock(bus.now(), started_at, self.start_time)) / DAY)
        return lambda: household_clock(bus.now(), started_at, self.start_time) + days * DAY

    def _request_to_take(self, docket: RequestStore, is_restarted: bool) -> RequestGoal | None:
        """The request of the parameters is not taken twice."""
        if self.request is None or (is_restarted and docket.count):
            return None
        is_open = self.request.text and any(
            c.request.text == self.request.text for c in docket.open
        )
        return None if is_open else self.request

    def _tell_of_safety_rules(self, bus: Bus) -> None:
        rules = self.config.safety_rules
        if rules.lifted:
            bus.inform(f"these safety rules are lifted: {', '.join(sorted(rules.lifted))}")
        if rules.unfit and not self.config.task:
            names = shortened(list(rules.unfit), _RULES_NAMED)
            bus.report_fallback(
                f"this domain lacks the types that these safety rules need: {names}"
            )

    async def _work(
        self, run: RunState, work: Executive, ends_at: float, request: RequestGoal | None
    ) -> None:
        """After a crash all of the run goes on. After a clean stop, only its requests do."""
        bus = run.bus
        run.save = lambda: self._progress.save(work.progress, bus.report_fallback)
        run.save()
        try:
            with contextlib.suppress(TimeoutError):
                working = work.run(request, self.config.parameters.ends_with_request)
                await within_robot_time(bus, ends_at - bus.now(), working)
            if run.switches.turned_on and not work.is_over:
                with contextlib.suppress(TimeoutError):
                    await within_robot_time(bus, _MAKING_SAFE_SECONDS, work.make_safe())
        except asyncio.CancelledError:
            await self._close(run, work, is_shut_down=True)
            raise
        await self._close(run, work, is_shut_down=False)

    async def _close(self, run: RunState, work: Executive, *, is_shut_down: bool) -> None:
        cause = "it has been shut down" if is_shut_down else "its run has ended"
        await work.abandon(cause, keeps_requests=is_shut_down and self.state_file is not None)
        run.save = lambda: None
        run.docket.forest = Forest()
        left = replace(work.progress(), has_ended=True)
        is_worth_keeping = left.docket.commissions or left.turned_on
        self._progress.save(lambda: left if is_worth_keeping else None, run.bus.report_fallback)
        await run.bus.stopped(ports.SKILL, _LAST_STOP_SECONDS)

    async def _is_this_runs(self, saved: Progress, bus: Bus) -> bool:
        """Not if that run has ended, the task has changed, or a simulator has started again."""
        if saved.has_ended or saved.task != self.config.task:
            return False
        return await until(lambda: bus.now() >= saved.stamp, _CLOCK_SECONDS)

    async def _wait_for_peers(
        self,
        bus: Bus,
        scenes: LatestScene,
        capabilities: Latest[Capabilities],
        board: StatusBoard,
    ) -> None:
        """A model may take minutes to download, so this says what is missing and keeps waiting."""
        loop, last_time = asyncio.get_running_loop(), bus.now()
        reminder = loop.time() + _PEER_REMINDER_SECONDS
        while True:
            bus.is_served(ports.LOOK)  # which a robot need not serve, but is found meanwhile
            missing = [port.name for port in _NEEDED_PORTS if not bus.is_served(port)]
            missing += [] if scenes.available else [ports.SCENE.name]
            if capabilities.available:
                missing += self._servers_for_the_task(scenes, capabilities.message)
            elif self.config.parameters.awaits_capabilities:
                missing.append(ports.CAPABILITIES.name)
            # A simulated home stands still until the run begins, but a real hazard does not wait.
            is_urgent = not missing and bus.now() > last_time and self._has_hazard(scenes)
            if not (self.config.task or is_urgent):
                missing[:0] = [port.name for port in REASONER_PORTS if not bus.is_served(port)]
            if not missing:
                return
            board.become(Activity.THINKING, f"waiting for: {', '.join(missing)}")
            if loop.time() >= reminder:
                bus.inform(f"waiting for: {', '.join(missing)}")
                reminder += _PEER_REMINDER_SECONDS
            last_time = bus.now()
            await asyncio.sleep(_PEER_POLL_SECONDS)

    def _has_hazard(self, scenes: LatestScene) -> bool:
        config, state = self.config, scenes.message.state(self.config.domain)
        interrupting = [rule for rule in config.values.rules.values() if rule.interrupts]
        hazards = [h for h in config.safety_rules.hazards(state, 0.0) if not h.is_need]
        return bool(hazards or config.values.wants(state, interrupting))

    def _servers_for_the_task(self, scenes: LatestScene, able: Capabilities) -> tuple[str, ...]:
        """A task is all there is to do, so it waits for servers that it cannot do without."""
        task = self.config.task
        if not (task and able.missing and scenes.available):
            return ()
        state = within_limits(scenes.message.state(self.config.domain), able.limits)
        goal = required_literals(goal_of(task.goal, task.condition, state))
        return able.missing if math.isinf(Relaxation(state).cost(goal)) else ()


async def _recalled_trials(bus: Bus) -> tuple[Trial, ...]:
    try:
        return (await ask_patiently(bus, ports.RECALL_TRIALS, Empty(), _RECALL_SECONDS)).trials
    except PeerError as error:
        bus.report_fallback(f"earlier failures were not recalled: {error}")
        return ()
