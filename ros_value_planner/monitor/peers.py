"""Waiting for the other nodes: until the robot can take a step, or the belief is up to date."""

import contextlib

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import (
    Bus,
    Latest,
    PeerError,
    call_with_timeout,
    until,
    wait_forever,
)
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.execution import Activity
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.config import MonitorParameters
from ros_value_planner.monitor.controls import Controls
from ros_value_planner.monitor.reporting import StatusPublisher

REASONER_PORTS: tuple[ports.CallPort, ...] = (
    ports.DELIBERATE,
    ports.ADJUST,
    ports.READ_REQUEST,
    ports.COORDINATE,
)

_REMINDER_SECONDS = 30.0
_SILENCE_SECONDS = 3.0
# A scene_graph that has just started may miss an observation, so the robot is asked again.
_LOOK_TRIES = 3
# An observation may arrive this long after the result of the skill that it belongs to.
_OBSERVATION_LAG_SECONDS = 0.5


class Peers:
    """Waits for the reasoner, scene_graph and the robot. It pauses the robot if one stays away."""

    def __init__(
        self,
        bus: Bus,
        scenes: Latest[Scene],
        parameters: MonitorParameters,
        status: StatusPublisher,
        controls: Controls,
    ) -> None:
        self._bus = bus
        self._scenes = scenes
        self._parameters = parameters
        self._status = status
        self._controls = controls
        self._has_seen_reasoner = False

    async def wait_for_reasoner(self) -> None:
        """Wait until the reasoner has loaded. A run may begin earlier, to end a hazard."""
        while not self._has_seen_reasoner:
            self._has_seen_reasoner = await until(
                lambda: all(map(self._bus.is_served, REASONER_PORTS)), _REMINDER_SECONDS
            )
            if not self._has_seen_reasoner:
                self._bus.log_info(f"waiting for: {ports.REASONER}")

    async def wait_until_robot_ready(self) -> None:
        """Wait until no skill is running and scenes arrive. Pause if that takes too long."""
        if await self._wait_for_missing_node():
            await self.look()
        seconds = self._parameters.stop_timeout
        while not await self._bus.stopped(ports.SKILL, seconds):
            if self._bus.is_served(ports.SKILL):
                await self._pause(f"a cancelled skill was not seen to stop within {seconds:g} s")
                return
            await self._wait_for_missing_node()
            if self._controls.is_paused:
                return

    async def look(self) -> None:
        """Ask the robot for a new observation, and wait for the scene that contains it."""
        await self._wait_for_missing_node()
        old_scene = self._scenes.message
        asked_at = self._bus.now()
        if not self._bus.is_served(ports.LOOK):
            await self._scenes.arrives(
                lambda scene: scene is not old_scene, _OBSERVATION_LAG_SECONDS
            )
            return

        def is_fresh(scene: Scene) -> bool:
            return scene is not old_scene and scene.stamp >= asked_at

        timeout = self._parameters.effect_timeout
        for _ in range(_LOOK_TRIES):
            with contextlib.suppress(PeerError):
                await call_with_timeout(self._bus, ports.LOOK, Empty(), timeout)
            if await self._scenes.arrives(is_fresh, timeout):
                return
        self._bus.report_fallback("the robot was asked to look, and no observation came")

    async def _wait_for_missing_node(self) -> bool:
        """Wait for scene_graph and the skill server. Return whether one of them was missing."""
        missing = self._missing_node()
        if not missing:
            return False
        activity = self._status.current.activity
        seconds = self._parameters.restart_timeout
        self._bus.report_fallback(f"the robot stands still, as {missing} is gone")
        self._status.missing_node = missing
        self._status.set_activity(Activity.THINKING, f"waiting for {missing}")
        try:
            if not await until(lambda: not self._missing_node(), seconds):
                await self._pause(f"{self._missing_node()} did not come back within {seconds:g} s")
        finally:
            self._status.missing_node = ""
        self._status.set_activity(activity)
        return True

    def _missing_node(self) -> str:
        if self._bus.is_silent(ports.SCENE_GRAPH, _SILENCE_SECONDS):
            return ports.SCENE_GRAPH
        return "" if self._bus.is_served(ports.SKILL) else "the skill server"

    async def _pause(self, reason: str) -> None:
        self._bus.report_fallback(f"paused, as {reason}")
        if self._controls.is_paused:
            # The new reason replaces the old one, so that nobody resumes without seeing it.
            self._controls.set_pause_reason(reason)
        else:
            self._controls.pause(reason)
            await wait_forever()  # The pause cancels this turn.
