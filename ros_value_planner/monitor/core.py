"""The core of the execution_monitor node: it starts a run or continues one, and ends it."""

import asyncio
import contextlib
import datetime
import math
from pathlib import Path

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import (
    Bus,
    Latest,
    PeerError,
    call_with_retry,
    until,
    wait_forever,
    with_robot_timeout,
)
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.execution import Activity, EventKind
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.people import join_with_limit
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.messages.requests import Deed
from ros_value_planner.messages.robot import Capabilities
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.belief import Belief, RunClock
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.context import MonitorContext, build_context
from ros_value_planner.monitor.controls import Controls
from ros_value_planner.monitor.executive import Executive
from ros_value_planner.monitor.pause_topics import read_pause_topics
from ros_value_planner.monitor.peers import REASONER_PORTS
from ros_value_planner.monitor.reporting import StatusPublisher
from ros_value_planner.monitor.requests.store import RequestStore
from ros_value_planner.monitor.saved_state import SavedState
from ros_value_planner.monitor.state import ExecutiveState
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import apply_limits
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.homes.loading import Sight
from ros_value_planner.world.pddl.model import required_literals
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import RequestGoal

_NEEDED_PORTS: tuple[ports.CallPort, ...] = (
    ports.GROUND,
    ports.SKILL,
    ports.RECALL_TRIALS,
    ports.RECALL_SCENES,
    ports.UPDATE_DAY,
)
# How long a run may go on past its end, to turn off what the robot has turned on.
_MAKE_SAFE_SECONDS = 120.0
_RULES_NAMED = 3
_PEER_POLL_SECONDS = 0.2
_PEER_REMINDER_SECONDS = 30
_CLOCK_TIMEOUT = 3.0
_RECALL_TIMEOUT = 10.0
_LAST_STOP_TIMEOUT = 1.0


class Monitor:
    """Builds the monitor's parts and runs its executive.

    `start_time` is the time of day at the start, in seconds, and `request` is taken at the start.
    With no `start_date`, the local date is used. With no `state_file`, nothing survives a restart.
    """

    def __init__(
        self,
        config: MonitorConfig,
        start_time: float | None = None,
        state_file: Path | None = None,
        request: RequestGoal | None = None,
        start_date: datetime.date | None = None,
    ) -> None:
        self.config = config
        self._start_time = start_time
        self._start_date = start_date
        self._state_file = state_file
        self.request = request
        self._pause: Checkpoint[str] = Checkpoint(state_file, "pause", str, durable=True)
        self._emergency: Checkpoint[bool] = Checkpoint(state_file, "emergency", bool, durable=True)
        self._launch: Checkpoint[str] = Checkpoint(state_file, "launch", str)
        self._progress: Checkpoint[SavedState | None] = Checkpoint(
            state_file, "progress", SavedState | None
        )
        self._deeds: Checkpoint[tuple[Deed, ...]] = Checkpoint(
            state_file, "deeds", tuple[Deed, ...]
        )

    async def run(self, bus: Bus) -> None:
        bus.prepare(ports.EVENTS, ports.PLAN, ports.MONITOR_STATUS, ports.LEDGER, ports.QUESTIONS)
        bus.prepare(ports.TRIALS, ports.LOOK, ports.UPDATE_BELIEF, ports.JUDGE, ports.ROBOT_CALLS)
        bus.prepare(ports.LOCATE, ports.GUESS_PLACE, ports.ALERTS)
        bus.prepare(ports.REQUESTS, ports.FOREST, ports.READ_REQUEST, ports.COORDINATE)
        bus.prepare(ports.UPDATE_DAY, ports.STANDING_ORDERS, ports.PREFERENCES, ports.GIVE_OPINION)
        context, crashed = await self._start(bus)
        await context.day.update()

        self._report_safety_rules(bus)
        context.events.emit(EventKind.RESTARTED if crashed else EventKind.RUN_STARTED)
        context.status.start_publishing(context.clock)
        context.status.update(detail="", avoided=context.failures.known_traps(context.belief.state))
        executive = Executive(context)
        if crashed:
            bus.report_fallback("the monitor has started again, and goes on where it was")
        executive.start(crashed)
        context.account.publish()

        request = self._request_to_take(context.requests, is_restarted=crashed is not None)
        await self._execute(context, executive, request)

        context.account.count_losses()
        context.account.publish(final=True)
        context.status.set_activity(Activity.FINISHED)
        context.events.emit(EventKind.RUN_ENDED)
        await wait_forever()

    async def _start(self, bus: Bus) -> tuple[MonitorContext, SavedState | None]:
        """Wait for the other nodes, and build the parts.

        Return them with the saved state of this same run, if it has crashed.
        """
        config = self.config
        pause_topics = read_pause_topics(config.parameters.pause_topics)
        scenes = LatestScene(bus)
        status = StatusPublisher(bus)
        state = ExecutiveState()
        controls = Controls(bus, status, state, pause_topics, self._pause, self._emergency)
        capabilities = Latest(bus, ports.CAPABILITIES)
        saved = self._progress.load()
        self._pause_if_asked(bus, controls, saved)
        if saved:
            _stop_running_skills(bus, saved)

        await self._wait_for_peers(bus, scenes, capabilities, status)
        if silent := [each.topic for each in pause_topics if not bus.has_publisher(each.topic)]:
            bus.report_fallback(f"nothing publishes these pause topics yet: {', '.join(silent)}")
        trials = await _recall_trials(bus)

        # Requests and lit hobs survive any stop. The rest survives only a crash of this run.
        earlier = saved if saved and saved.task == config.task else None
        crashed = earlier if earlier and await _is_same_run(bus, earlier) else None
        clock = self._clock(bus, earlier, crashed)
        context = build_context(
            bus=bus,
            config=config,
            clock=clock,
            belief=Belief(bus, config, clock, scenes, capabilities),
            status=status,
            controls=controls,
            state=state,
            trials=trials,
            earlier=earlier,
            checkpoint=self._progress,
            saved_deeds=self._deeds,
            state_file=self._state_file,
        )
        return context, crashed

    def _pause_if_asked(self, bus: Bus, controls: Controls, saved: SavedState | None) -> None:
        """Start paused, unless the launch that was running has respawned this node."""
        launch_id = self.config.parameters.launch_id
        was_killed = saved and not saved.has_ended
        is_respawned = was_killed and launch_id and launch_id == self._launch.load()
        if self.config.parameters.start_paused and not is_respawned:
            controls.pause("it starts paused, until `value-planner resume`")
        self._launch.save(lambda: launch_id, bus.report_fallback)

    def _clock(self, bus: Bus, earlier: SavedState | None, crashed: SavedState | None) -> RunClock:
        started_at = crashed.started_at if crashed else bus.now()
        seconds = 60 * self.config.parameters.minutes or math.inf
        clock = RunClock(
            bus, started_at, started_at + seconds, self._start_time, start_date=self._start_date
        )
        if earlier is None or earlier.clock is None:
            return clock
        clock = clock.continuing(earlier.clock, earlier.stamp)
        if earlier.date is None:
            return clock
        # The days of saved requests must not move. With none, a new run may start on any date.
        is_later = self._start_date is not None and self._start_date > earlier.date
        if crashed or earlier.docket.commissions or is_later:
            return clock.keeping_dates(earlier.clock, earlier.date)
        return clock

    def _request_to_take(self, requests: RequestStore, *, is_restarted: bool) -> RequestGoal | None:
        """Return the request from the parameters, unless it has been taken already."""
        request = self.request
        if request is None or (is_restarted and requests.count):
            return None
        open_texts = [accepted.request.text for accepted in requests.open]
        return None if request.text and request.text in open_texts else request

    def _report_safety_rules(self, bus: Bus) -> None:
        rules = self.config.safety_rules
        if rules.lifted:
            bus.log_info(f"these safety rules are lifted: {', '.join(sorted(rules.lifted))}")
        if rules.unfit and not self.config.task:
            names = join_with_limit(list(rules.unfit), _RULES_NAMED)
            bus.report_fallback(
                f"this domain lacks the types that these safety rules need: {names}"
            )

    async def _execute(
        self, context: MonitorContext, executive: Executive, request: RequestGoal | None
    ) -> None:
        """Run the executive until its work or its time ends, and then leave the home safe."""
        bus = context.bus
        context.saver.save()
        try:
            if self.config.sight is Sight.ROOM:
                await context.peers.look()
            with contextlib.suppress(TimeoutError):
                await with_robot_timeout(bus, context.clock.seconds_left(), executive.run(request))
            if context.switches.turned_on and not context.state.is_finished:
                with contextlib.suppress(TimeoutError):
                    await with_robot_timeout(bus, _MAKE_SAFE_SECONDS, executive.make_safe())
        except asyncio.CancelledError:
            await self._close(context, executive, is_shut_down=True)
            raise
        await self._close(context, executive, is_shut_down=False)

    async def _close(
        self, context: MonitorContext, executive: Executive, *, is_shut_down: bool
    ) -> None:
        cause = "it has been shut down" if is_shut_down else "its run has ended"
        await executive.stop(cause, keeps_requests=is_shut_down and bool(self._state_file))
        context.saver.close()
        await context.bus.stopped(ports.SKILL, _LAST_STOP_TIMEOUT)

    async def _wait_for_peers(
        self,
        bus: Bus,
        scenes: LatestScene,
        capabilities: Latest[Capabilities],
        status: StatusPublisher,
    ) -> None:
        """Wait for the other nodes. A model may take minutes to download, so it only reminds."""
        loop = asyncio.get_running_loop()
        next_reminder = loop.time() + _PEER_REMINDER_SECONDS
        last_robot_time = bus.now()
        while True:
            missing = self._missing_ports(bus, scenes, capabilities)
            # A simulated home stands still until the run begins. A real hazard does not wait.
            is_clock_running = bus.now() > last_robot_time
            is_urgent = not missing and is_clock_running and self._has_hazard(scenes.message)
            if not (self.config.task or is_urgent):
                missing[:0] = [port.name for port in REASONER_PORTS if not bus.is_served(port)]
            if not missing:
                return
            detail = f"waiting for: {', '.join(missing)}"
            status.set_activity(Activity.THINKING, detail)
            if loop.time() >= next_reminder:
                bus.log_info(detail)
                next_reminder += _PEER_REMINDER_SECONDS
            last_robot_time = bus.now()
            await asyncio.sleep(_PEER_POLL_SECONDS)

    def _missing_ports(
        self, bus: Bus, scenes: LatestScene, capabilities: Latest[Capabilities]
    ) -> list[str]:
        """Name what the run cannot start without, apart from the reasoner."""
        # A robot need not serve `look`. This call starts its discovery, in case it does.
        bus.is_served(ports.LOOK)
        missing = [port.name for port in _NEEDED_PORTS if not bus.is_served(port)]
        if not scenes.available:
            missing.append(ports.SCENE.name)
        if not capabilities.available:
            if self.config.parameters.awaits_capabilities:
                missing.append(ports.CAPABILITIES.name)
        elif scenes.available:
            missing += self._servers_that_the_task_needs(scenes.message, capabilities.message)
        return missing

    def _servers_that_the_task_needs(
        self, scene: Scene, capabilities: Capabilities
    ) -> tuple[str, ...]:
        """Return the missing servers, if the task cannot be done without them."""
        task = self.config.task
        if not (task and capabilities.missing):
            return ()
        state = apply_limits(scene.state(self.config.domain), capabilities.limits)
        goal = required_literals(parse_goal(task.goal, task.condition, state))
        return capabilities.missing if math.isinf(Relaxation(state).cost(goal)) else ()

    def _has_hazard(self, scene: Scene) -> bool:
        config = self.config
        state = scene.state(config.domain)
        if any(not hazard.is_need for hazard in config.safety_rules.hazards(state, 0.0)):
            return True
        interrupting = [rule for rule in config.values.rules.values() if rule.interrupts]
        return bool(config.values.wants(state, interrupting))


def _stop_running_skills(bus: Bus, saved: SavedState) -> None:
    """Cancel the skills that were running when the monitor stopped. They outlive their client."""
    for goal in saved.pursuits:
        for sent in goal.unsettled:
            bus.stop_goal(ports.SKILL, sent.id)


async def _is_same_run(bus: Bus, saved: SavedState) -> bool:
    """Return False if the saved run has ended, or a simulator's clock has started again."""
    return not saved.has_ended and await until(lambda: bus.now() >= saved.stamp, _CLOCK_TIMEOUT)


async def _recall_trials(bus: Bus) -> tuple[Trial, ...]:
    try:
        return (await call_with_retry(bus, ports.RECALL_TRIALS, Empty(), _RECALL_TIMEOUT)).trials
    except PeerError as error:
        bus.report_fallback(f"earlier failures were not recalled: {error}")
        return ()
