"""What stops a robot without the planner: the emergency stop, and the monitor falling silent."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, unless
from ros_value_planner.messages.robot import SkillResult

LEASE_SECONDS = 3.0
_EMERGENCY = "stopped by the emergency stop"


class _StoppedError(Exception):
    pass


class Stops:
    def __init__(self, bus: Bus, lease: float, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._bus = bus
        self._lease = lease
        self._engaged = asyncio.Event()
        bus.is_silent(ports.MONITOR, lease)  # which starts listening
        bus.watch(ports.EMERGENCY_STOP, self._on_message, ports.EMERGENCY_STOP_TYPE)

    async def guarding(self, skill: Callable[[], Coroutine[Any, Any, SkillResult]]) -> SkillResult:
        if self._engaged.is_set():
            return SkillResult(False, _EMERGENCY, self._bus.now(), refused=True, interrupted=True)

        async def leased() -> SkillResult:
            return await unless(self._silence(), skill())

        try:
            return await unless(self._emergency(), leased())
        except _StoppedError as stop:
            cause = str(stop)
            self._bus.inform(cause)
            return SkillResult(False, cause, self._bus.now(), interrupted=cause == _EMERGENCY)

    def _on_message(self, message: Mapping[str, Any]) -> None:
        is_engaged = bool(message.get("data", True))
        (self._engaged.set if is_engaged else self._engaged.clear)()
        self._warn(_EMERGENCY * is_engaged)

    async def _emergency(self) -> Exception:
        await self._engaged.wait()
        return _StoppedError(_EMERGENCY)

    async def _silence(self) -> Exception:
        await self._bus.lost(ports.MONITOR, self._lease)
        return _StoppedError("stopped, as the monitor has fallen silent")
