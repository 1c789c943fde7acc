"""The bag_player node's core. It stands where the monitor would, and sends no skill."""

import asyncio
import math
from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, PeerError, ask_patiently, forever, until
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
# In a bag with no decisions: how soon after the last one a change of facts leads to another, and
# how long it goes without one.
_SOONEST_SECONDS, _LATEST_SECONDS = 5.0, 120.0
_STEP_SECONDS = 0.05
# A longer silence in the bag, such as between two recordings, is not sat through.
_LONGEST_GAP_SECONDS = 600.0


@dataclass
class Player:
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
        await _Showing(self, bus, scenes).play()
        await forever()


@dataclass
class _Showing:
    player: Player
    bus: Bus
    scenes: Latest[Scene]
    _start: float | None = None
    _time: float = 0.0
    _decided_at: float = 0.0
    _considered: tuple[Fact, ...] | None = None

    async def play(self) -> None:
        feed = self.player.feed
        async for time, recorded in feed.play(self.bus, self.scenes):
            await self._reach(time)
            if recorded or (not feed.has_decisions and self._is_due()):
                await self._decide(recorded)
        await self._reach(self._time)
        await feed.settle()
        if not feed.has_decisions and self.scenes.message.facts != self._considered:
            await self._decide(None)
        self.bus.publish(ports.LEDGER, ValueLedger(self._time, {}, {}, {}, final=True))
        self._become(Activity.FINISHED)
        self._emit(EventKind.RUN_ENDED)

    async def _reach(self, time: float) -> None:
        if self._start is None:
            self._start = self._time = self._decided_at = time
            self.bus.set_clock(time)
            self._emit(EventKind.RUN_STARTED)
            self._become(Activity.IDLE)
        if time - self._time > _LONGEST_GAP_SECONDS:
            self._time = time
            self.bus.set_clock(time)
        await asyncio.sleep(0)
        while self._time < time:
            step = min(time - self._time, _STEP_SECONDS * self.player.speed)
            await self.bus.advance_clock(step)
            self._time = min(time, self._time + max(step, 1e-6))

    def _is_due(self) -> bool:
        is_news = self.scenes.message.facts != self._considered
        return self._time - self._decided_at >= (_SOONEST_SECONDS if is_news else _LATEST_SECONDS)

    async def _decide(self, recorded: Situation | None) -> None:
        """The scene is the live one. What only the monitor knew is taken from the bag."""
        self._become(Activity.THINKING)
        limits = await self.player.feed.settle()
        scene = self.scenes.message
        situation = recorded or Situation(scene, {}, (), math.inf, self._hour(), limits=limits)
        goal, timeout = (
            DeliberateGoal(replace(situation, scene=scene)),
            self.player.reasoner_timeout,
        )
        self._decided_at, self._considered = self._time, scene.facts
        try:
            decided = await ask_patiently(self.bus, ports.DELIBERATE, goal, timeout)
        except PeerError as error:
            self.bus.report_fallback(f"no decision: {error}")
        else:
            self._emit(EventKind.DECIDED, decision_id=decided.decision.id)
        self.bus.set_clock(self._time)  # the bag stands still while the reasoner thinks
        self._become(Activity.IDLE)

    def _hour(self) -> float:
        return time_of_day(self._time, self._start or 0.0, None)

    def _become(self, activity: Activity) -> None:
        status = MonitorStatus(self._time, activity, "a replay", time_of_day=self._hour())
        self.bus.publish(ports.MONITOR_STATUS, status)

    def _emit(self, kind: EventKind, **fields: Any) -> None:
        self.bus.publish(ports.EVENTS, ExecutionEvent(self._time, kind, **fields))
