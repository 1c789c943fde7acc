"""The services and topics that control the monitor: pause, resume, cancel and status."""

import asyncio
import math
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.execution import StatusReport
from ros_value_planner.monitor.pause_topics import PauseTopic
from ros_value_planner.monitor.reporting import StatusPublisher
from ros_value_planner.monitor.state import ExecutiveState
from ros_value_planner.storage.database import Checkpoint

if TYPE_CHECKING:
    from ros_value_planner.monitor.goals.active_goal import ActiveGoal

# A pause topic holds the robot for this long after its latest message that asks for a pause.
_HOLD_SECONDS = 2.0
_EMERGENCY_STOP = "the emergency stop"


class Controls:
    """Serves the control services, and interrupts the executive's turn when something comes up."""

    def __init__(
        self,
        bus: Bus,
        status: StatusPublisher,
        state: ExecutiveState,
        pause_topics: Sequence[PauseTopic],
        saved_pause: Checkpoint[str],
        saved_emergency: Checkpoint[bool],
    ) -> None:
        self._bus = bus
        self._status = status
        self._state = state
        self._saved_pause = saved_pause
        self._saved_emergency = saved_emergency
        self._turn: asyncio.Task[None] | None = None
        # Whether `wake` has been called in this turn, which must then not end in a rest.
        self.was_woken = False
        self._resumed = asyncio.Event()
        self._cancel_listeners: list[Callable[[], None]] = []
        # `resume` is refused until each of these causes has ended, in monotonic time.
        self._held_until = {_EMERGENCY_STOP: math.inf} if saved_emergency.load() else {}
        status.pause_reason = saved_pause.load() or ""
        status.update()
        bus.serve(ports.PAUSE, self._serve_pause)
        bus.serve(ports.RESUME, self._serve_resume)
        bus.serve(ports.CANCEL, self._serve_cancel)
        bus.serve(ports.STATUS, self._serve_status)
        bus.watch(ports.EMERGENCY_STOP, self._on_emergency_stop, ports.EMERGENCY_STOP_TYPE)
        for pause_topic in pause_topics:
            bus.watch(pause_topic.topic, partial(self._on_pause_topic, pause_topic))

    @property
    def is_paused(self) -> bool:
        return bool(self._status.pause_reason)

    def pause(self, reason: str) -> None:
        if not self.is_paused:
            self.interrupt()
            self.set_pause_reason(reason)

    def set_pause_reason(self, reason: str) -> None:
        """Publish and save the reason for the pause. An empty reason ends the pause."""
        self._status.pause_reason = reason
        self._status.update()
        self._saved_pause.save(lambda: reason, self._bus.report_fallback)
        self._bus.log_info(f"paused: {reason}" if reason else "resumed")

    def listen_for_cancels(self, listener: Callable[[], None]) -> None:
        """Call `listener` when a goal has been marked as cancelled."""
        self._cancel_listeners.append(listener)

    def cancel_decision(self, decision_id: str) -> bool:
        """Cancel the goal of this decision, and return whether it was still under way."""
        state = self._state
        for goal in (*state.goals, *state.waiting):
            if goal.decision_id == decision_id and goal not in state.cancelled:
                self._cancel(goal)
                return True
        return False

    async def run_turn(self, turn: Coroutine[Any, Any, None]) -> None:
        """Run one turn of the executive. Return when it ends or is interrupted."""
        self.was_woken = False
        self._turn = asyncio.create_task(turn)
        try:
            await self._turn
        except asyncio.CancelledError:
            own_task = asyncio.current_task()
            if own_task and own_task.cancelling():
                raise
        finally:
            self._turn = None

    def interrupt(self) -> None:
        """Cancel the current turn. It is cancelled only once, so it can take time to clean up."""
        if self._turn:
            self._turn.cancel()
            self._turn = None

    def wake(self) -> None:
        """Interrupt the turn if the robot is only resting, because there may now be work."""
        self.was_woken = True
        if self._status.is_idle and not self.is_paused:
            self.interrupt()

    async def until_resumed(self) -> None:
        while self.is_paused:
            self._resumed.clear()
            await self._resumed.wait()

    async def _serve_pause(self, _: Empty) -> TriggerResponse:
        self.pause("asked to pause")
        unsafe = "".join(f". Still unsafe: {hazard}" for hazard in self._status.current.hazards)
        return TriggerResponse(True, f"paused: {self._status.pause_reason}{unsafe}")

    async def _serve_resume(self, _: Empty) -> TriggerResponse:
        now = asyncio.get_running_loop().time()
        if causes := [cause for cause, end in self._held_until.items() if end > now]:
            return TriggerResponse(False, f"still held by {' and '.join(causes)}")
        if not self.is_paused:
            return TriggerResponse(True, "it was not paused")
        self.set_pause_reason("")
        self._resumed.set()
        return TriggerResponse(True, "resumed")

    async def _serve_cancel(self, _: Empty) -> TriggerResponse:
        """Mark a goal as cancelled. The executive ends it once no urgent goal is under way."""
        goal = self._state.goal_to_cancel()
        urgent = self._state.first_urgent_goal()
        if goal is None and urgent:
            cause = f"cannot be cancelled, as {urgent.subgoal.purpose}; pause stops the robot"
            return TriggerResponse(False, f"'{urgent.subgoal.description}' {cause}")
        if goal is None:
            return TriggerResponse(False, "there is nothing to cancel")
        self._cancel(goal)
        return TriggerResponse(True, f"cancelled: {goal.subgoal.description}")

    def _cancel(self, goal: "ActiveGoal") -> None:
        self._state.cancelled.append(goal)
        for listener in self._cancel_listeners:
            listener()
        if self._state.first_urgent_goal() is None:
            self.interrupt()

    async def _serve_status(self, _: Empty) -> StatusReport:
        return StatusReport(self._status.current)

    def _on_emergency_stop(self, message: Mapping[str, Any]) -> None:
        is_engaged = bool(message.get("data", True))
        was_engaged = _EMERGENCY_STOP in self._held_until
        if is_engaged:
            self._hold(_EMERGENCY_STOP, math.inf)
        else:
            self._held_until.pop(_EMERGENCY_STOP, None)
        if is_engaged != was_engaged:
            self._saved_emergency.save(lambda: is_engaged, self._bus.report_fallback)

    def _on_pause_topic(self, pause_topic: PauseTopic, message: Mapping[str, Any]) -> None:
        cause = f"the topic '{pause_topic.text}'"
        try:
            must_pause = pause_topic.asks_to_pause(message)
        except (LookupError, TypeError):
            # A guard that cannot be read must not let the robot move.
            must_pause = True
            cause += ", whose field cannot be read"
        if must_pause:
            self._hold(cause, _HOLD_SECONDS)

    def _hold(self, cause: str, seconds: float) -> None:
        self._held_until[cause] = asyncio.get_running_loop().time() + seconds
        self.pause(f"stopped by {cause}")
