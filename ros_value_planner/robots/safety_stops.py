"""Stops a robot without the planner's help: on an emergency stop, or if the monitor is silent."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, run_interruptible
from ros_value_planner.messages.robot import SkillResult

# By default, a skill is stopped when the monitor has been silent for this long.
LEASE_SECONDS = 3.0
_EMERGENCY_MESSAGE = "stopped by the emergency stop"


class _StoppedError(Exception):
    """A skill was stopped. The message says why."""


class SafetyStops:
    """Watches the emergency stop and the monitor's heartbeat while a skill runs."""

    def __init__(self, bus: Bus, lease: float, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._bus = bus
        self._lease = lease
        self._engaged = asyncio.Event()
        bus.is_silent(ports.MONITOR, lease)  # The first call starts to listen for the monitor.
        bus.watch(ports.EMERGENCY_STOP, self._on_emergency_stop, ports.EMERGENCY_STOP_TYPE)

    async def run_guarded(
        self, skill: Callable[[], Coroutine[Any, Any, SkillResult]]
    ) -> SkillResult:
        """Run a skill and return its result. If it must stop, cancel it and return a failure."""
        if self._engaged.is_set():
            return SkillResult(
                False, _EMERGENCY_MESSAGE, self._bus.now(), refused=True, interrupted=True
            )

        async def run_while_monitor_is_alive() -> SkillResult:
            return await run_interruptible(self._wait_for_silence(), skill())

        try:
            return await run_interruptible(self._wait_for_emergency(), run_while_monitor_is_alive())
        except _StoppedError as stop:
            cause = str(stop)
            self._bus.log_info(cause)
            is_emergency = cause == _EMERGENCY_MESSAGE
            return SkillResult(False, cause, self._bus.now(), interrupted=is_emergency)

    def _on_emergency_stop(self, message: Mapping[str, Any]) -> None:
        if message.get("data", True):
            self._engaged.set()
            self._warn(_EMERGENCY_MESSAGE)
        else:
            self._engaged.clear()
            self._warn("")

    async def _wait_for_emergency(self) -> Exception:
        await self._engaged.wait()
        return _StoppedError(_EMERGENCY_MESSAGE)

    async def _wait_for_silence(self) -> Exception:
        await self._bus.lost(ports.MONITOR, self._lease)
        return _StoppedError("stopped, as the monitor has fallen silent")
