"""What people and other nodes may do to the monitor: pause, resume, cancel, and ask its status."""

import asyncio
import math
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import partial
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.execution import StatusReport
from ros_value_planner.monitor.pause_topics import Trigger
from ros_value_planner.monitor.status import StatusBoard
from ros_value_planner.storage.checkpoint import Checkpoint

NOTHING_TO_CANCEL = "there is nothing to cancel"

# A trigger that fired this lately is taken to be firing still.
_HOLD_SECONDS = 2.0
_EMERGENCY = "the emergency stop"


class Controls:
    def __init__(
        self,
        bus: Bus,
        board: StatusBoard,
        triggers: Sequence[Trigger],
        saved: Checkpoint[str],
        emergency: Checkpoint[bool],
    ) -> None:
        self._bus = bus
        self._board = board
        self._saved = saved
        self._emergency = emergency
        self._task: asyncio.Task[None] | None = None
        self._resumed = asyncio.Event()
        self._held_until = {_EMERGENCY: math.inf} if emergency.load() else {}
        # It cancels the subgoal in hand. The monitor's loop gives its own, once it has begun.
        self.on_cancel: Callable[[], TriggerResponse] = lambda: TriggerResponse(
            False, NOTHING_TO_CANCEL
        )
        board.pause = saved.load() or ""
        board.update()
        bus.serve(ports.PAUSE, self._pause)
        bus.serve(ports.RESUME, self._resume)
        bus.serve(ports.CANCEL, self._cancel)
        bus.serve(ports.STATUS, self._status)
        bus.watch(ports.EMERGENCY_STOP, self._on_emergency_stop, ports.EMERGENCY_STOP_TYPE)
        for trigger in triggers:
            bus.watch(trigger.topic, partial(self._on_message, trigger))

    @property
    def is_paused(self) -> bool:
        return bool(self._board.pause)

    def pause(self, reason: str) -> None:
        if not self.is_paused:
            self.interrupt()
            self.set_pause(reason)

    def interrupt(self) -> None:
        """Once for each turn, which may then take its time to tidy up."""
        if self._task:
            self._task.cancel()
            self._task = None

    async def interruptibly(self, work: Coroutine[Any, Any, None]) -> None:
        self._task = asyncio.create_task(work)
        try:
            await self._task
        except asyncio.CancelledError:
            if (own := asyncio.current_task()) and own.cancelling():
                raise
        finally:
            self._task = None

    async def until_resumed(self) -> None:
        while self.is_paused:
            self._resumed.clear()
            await self._resumed.wait()

    def set_pause(self, reason: str) -> None:
        self._board.pause = reason
        self._board.update()
        self._saved.save(lambda: reason, self._bus.report_fallback)
        self._bus.inform(f"paused: {reason}" if reason else "resumed")

    async def _pause(self, _: Empty) -> TriggerResponse:
        self.pause("asked to pause")
        left = "".join(f". Still unsafe: {hazard}" for hazard in self._board.current.hazards)
        return TriggerResponse(True, f"paused: {self._board.pause}{left}")

    async def _resume(self, _: Empty) -> TriggerResponse:
        now = asyncio.get_running_loop().time()
        if holding := [cause for cause, end in self._held_until.items() if end > now]:
            return TriggerResponse(False, f"still held by {' and '.join(holding)}")
        if not self.is_paused:
            return TriggerResponse(True, "it was not paused")
        self.set_pause("")
        self._resumed.set()
        return TriggerResponse(True, "resumed")

    async def _cancel(self, _: Empty) -> TriggerResponse:
        return self.on_cancel()

    async def _status(self, _: Empty) -> StatusReport:
        return StatusReport(self._board.current)

    def _on_emergency_stop(self, message: Mapping[str, Any]) -> None:
        is_engaged, was_engaged = bool(message.get("data", True)), _EMERGENCY in self._held_until
        if is_engaged:
            self._hold(_EMERGENCY, math.inf)
        else:
            self._held_until.pop(_EMERGENCY, None)
        if is_engaged != was_engaged:
            self._emergency.save(lambda: is_engaged, self._bus.report_fallback)

    def _on_message(self, trigger: Trigger, message: Mapping[str, Any]) -> None:
        try:
            self._hold(f"the topic '{trigger.text}'", _HOLD_SECONDS * trigger.fires_on(message))
        except (LookupError, TypeError):  # a guard that cannot be read must not let the robot go
            self._hold(f"the topic '{trigger.text}', whose field cannot be read", _HOLD_SECONDS)

    def _hold(self, cause: str, seconds: float) -> None:
        if seconds:
            self._held_until[cause] = asyncio.get_running_loop().time() + seconds
            self.pause(f"stopped by {cause}")
