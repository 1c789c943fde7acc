"""Making sure that the robot can be sent a step, and that the belief is up to date."""

import contextlib

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, PeerError, ask, forever, until
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.execution import Activity
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.config import MonitorParameters
from ros_value_planner.monitor.controls import Controls
from ros_value_planner.monitor.status import StatusBoard

REASONER_PORTS: tuple[ports.Callee, ...] = (
    ports.DELIBERATE,
    ports.ADJUST,
    ports.READ_REQUEST,
    ports.COORDINATE,
)

_REMINDER_SECONDS = 30.0
_SILENCE_SECONDS = 3.0
_LOOKS = 3
# For a robot that cannot be asked to look: what it published before its result may come after.
_LAG_SECONDS = 0.5


class Peers:
    def __init__(
        self,
        bus: Bus,
        scenes: Latest[Scene],
        limits: MonitorParameters,
        board: StatusBoard,
        controls: Controls,
    ) -> None:
        self._bus = bus
        self._scenes = scenes
        self._limits = limits
        self._board = board
        self._controls = controls
        self._has_met_reasoner = False

    async def until_reasoner_has_loaded(self) -> None:
        """A run may begin without the reasoner, to deal with a hazard while a model loads."""
        while not self._has_met_reasoner:
            self._has_met_reasoner = await until(
                lambda: all(map(self._bus.is_served, REASONER_PORTS)), _REMINDER_SECONDS
            )
            if not self._has_met_reasoner:
                self._bus.inform(f"waiting for: {ports.REASONER}")

    async def until_ready(self) -> None:
        """Until the robot stands still and can be followed. If it does not come to that, pause."""
        if await self._until_present():
            await self.look()
        seconds = self._limits.stop_timeout
        while not await self._bus.stopped(ports.SKILL, seconds):
            if self._bus.is_served(ports.SKILL):
                await self._pause(f"a cancelled skill was not seen to stop within {seconds:g} s")
                return
            await self._until_present()
            if self._controls.is_paused:
                return

    async def look(self) -> None:
        """Have the robot observe afresh, and wait for the belief to show it."""
        bus, scenes, seconds = self._bus, self._scenes, self._limits.effect_timeout
        await self._until_present()
        old, asked_at = scenes.message, bus.now()
        if not bus.is_served(ports.LOOK):
            await scenes.arrives(lambda scene: scene is not old, _LAG_SECONDS)
            return
        # More than once, as a scene_graph that has just started may not be heard yet.
        for _ in range(_LOOKS):
            with contextlib.suppress(PeerError):
                await ask(bus, ports.LOOK, Empty(), seconds)
            if await scenes.arrives(lambda s: s is not old and s.stamp >= asked_at, seconds):
                return
        bus.report_fallback("the robot was asked to look, and no observation came")

    async def _until_present(self) -> bool:
        """Whether there was anything to wait for."""
        if not (missing := self._missing()):
            return False
        activity, seconds = self._board.current.activity, self._limits.restart_timeout
        self._bus.report_fallback(f"the robot stands still, as {missing} is gone")
        self._board.awaited = missing
        self._board.become(Activity.THINKING, f"waiting for {missing}")
        try:
            if not await until(lambda: not self._missing(), seconds):
                await self._pause(f"{self._missing()} did not come back within {seconds:g} s")
        finally:
            self._board.awaited = ""
        self._board.become(activity)
        return True

    def _missing(self) -> str:
        if self._bus.is_silent(ports.SCENE_GRAPH, _SILENCE_SECONDS):
            return ports.SCENE_GRAPH
        return "" if self._bus.is_served(ports.SKILL) else "the skill server"

    async def _pause(self, reason: str) -> None:
        """One that is paused already gives this reason from now on, so that nobody misses it."""
        self._bus.report_fallback(f"paused, as {reason}")
        if self._controls.is_paused:
            self._controls.set_pause(reason)
        else:
            self._controls.pause(reason)
            await forever()  # pausing cancels this
