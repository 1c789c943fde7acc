"""The logic of the bag_player node. It replaces the monitor, but sends no skill to a robot."""

import asyncio
import math
from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import (
    Bus,
    Latest,
    PeerError,
    call_with_retry,
    until,
    wait_forever,
)
from ros_value_planner.messages.decisions import DeliberateGoal, Situation
from ros_value_planner.messages.execution import (
    Activity,
    EventKind,
    ExecutionEvent,
    MonitorStatus,
    ValueLedger,
)
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.tools.replay.feeds import Feed
from ros_value_planner.world.clock import time_of_day
from ros_value_planner.world.facts import Fact

# A model may have to be downloaded first.
_START_SECONDS = 1800.0
# The time between decisions for a bag that has none: the shorter if the facts have changed, and the
# longer if they have not.
_MIN_DECISION_SECONDS = 5.0
_MAX_DECISION_SECONDS = 120.0
_STEP_SECONDS = 0.05
# A longer gap in the bag, such as between two recordings, is skipped.
_LONGEST_GAP_SECONDS = 600.0


@dataclass
class Player:
    """Waits for the other nodes, and then plays the feed and asks the reasoner for decisions."""

    feed: Feed
    speed: float
    reasoner_timeout: float

    async def run(self, bus: Bus) -> None:
        bus.prepare(ports.OBSERVATIONS, ports.EVENTS, ports.MONITOR_STATUS, ports.LEDGER)
        scenes = LatestScene(bus)

        def is_ready() -> bool:
            served = [
                bus.is_served(p) for p in (ports.DELIBERATE, ports.GROUND, ports.UPDATE_BELIEF)
            ]
            return all(served) and scenes.available and bus.has_subscriber(ports.OBSERVATIONS.name)

        if not await until(is_ready, _START_SECONDS):
            raise ValuePlannerError(
                "scene_graph, value_reasoner and pddl_grounder did not all start"
            )
        bus.set_clock_rate(self.speed)
        await _Playback(self, bus, scenes).play()
        await wait_forever()


@dataclass
class _Playback:
    """The state of one playback."""

    player: Player
    bus: Bus
    scenes: Latest[Scene]
    _start: float | None = None
    _time: float = 0.0
    _decided_at: float = 0.0
    _decided_facts: tuple[Fact, ...] | None = None

    async def play(self) -> None:
        feed = self.player.feed
        async for time, recorded in feed.play(self.bus, self.scenes):
            await self._advance_to(time)
            if recorded or (not feed.has_decisions and self._is_decision_due()):
                await self._decide(recorded)
        await self._advance_to(self._time)
        await feed.settle()
        if not feed.has_decisions and self.scenes.message.facts != self._decided_facts:
            await self._decide(None)
        self.bus.publish(ports.LEDGER, ValueLedger(self._time, {}, {}, {}, final=True))
        self._publish_status(Activity.FINISHED)
        self._publish_event(EventKind.RUN_ENDED)

    async def _advance_to(self, time: float) -> None:
        """Move the clock forward to this time. The first call starts the run."""
        if self._start is None:
            self._start = self._time = self._decided_at = time
            self.bus.set_clock(time)
            self._publish_event(EventKind.RUN_STARTED)
            self._publish_status(Activity.IDLE)
        if time - self._time > _LONGEST_GAP_SECONDS:
            self._time = time
            self.bus.set_clock(time)
        await asyncio.sleep(0)
        while self._time < time:
            step = min(time - self._time, _STEP_SECONDS * self.player.speed)
            await self.bus.advance_clock(step)
            self._time = min(time, self._time + max(step, 1e-6))

    def _is_decision_due(self) -> bool:
        has_changed = self.scenes.message.facts != self._decided_facts
        return self._time - self._decided_at >= (
            _MIN_DECISION_SECONDS if has_changed else _MAX_DECISION_SECONDS
        )

    async def _decide(self, recorded: Situation | None) -> None:
        """Ask for a decision on the current scene.

        What only the monitor knew comes from the bag.
        """
        self._publish_status(Activity.THINKING)
        limits = await self.player.feed.settle()
        scene = self.scenes.message
        situation = recorded or Situation(
            scene, {}, (), math.inf, self._time_of_day(), limits=limits
        )
        goal = DeliberateGoal(replace(situation, scene=scene))
        timeout = self.player.reasoner_timeout
        self._decided_at = self._time
        self._decided_facts = scene.facts
        try:
            decided = await call_with_retry(self.bus, ports.DELIBERATE, goal, timeout)
        except PeerError as error:
            self.bus.report_fallback(f"no decision: {error}")
        else:
            self._publish_event(EventKind.DECIDED, decision_id=decided.decision.id)
        # The bag's clock does not advance while the reasoner thinks.
        self.bus.set_clock(self._time)
        self._publish_status(Activity.IDLE)

    def _time_of_day(self) -> float:
        return time_of_day(self._time, self._start or 0.0, None)

    def _publish_status(self, activity: Activity) -> None:
        status = MonitorStatus(self._time, activity, "a replay", time_of_day=self._time_of_day())
        self.bus.publish(ports.MONITOR_STATUS, status)

    def _publish_event(self, kind: EventKind, **fields: Any) -> None:
        self.bus.publish(ports.EVENTS, ExecutionEvent(self._time, kind, **fields))
