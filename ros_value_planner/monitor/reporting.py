"""What the monitor publishes about itself: its events, and its status."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.execution import (
    Activity,
    EventKind,
    ExecutionEvent,
    MonitorStatus,
)
from ros_value_planner.monitor.belief import RunClock

EventListener = Callable[[ExecutionEvent], None]


class EventLog:
    """Publishes execution events, and passes each to the listeners inside the monitor."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._listeners: list[EventListener] = []

    def listen(self, listener: EventListener) -> None:
        self._listeners.append(listener)

    def emit(self, kind: EventKind, **fields: Any) -> None:
        """Publish an event now. `fields` are those of ExecutionEvent."""
        event = ExecutionEvent(self._bus.now(), kind, **fields)
        self._bus.publish(ports.EVENTS, event)
        for listener in self._listeners:
            listener(event)


class StatusPublisher:
    """Keeps the monitor's status, for its topic, its service and the diagnostics."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._status = MonitorStatus(0.0, Activity.THINKING)
        # The reason for the pause. It is empty if the robot is not paused.
        self.pause_reason = ""
        # The name of a node that is gone, and that the robot cannot move without.
        self.missing_node = ""
        # This is None until the run starts.
        self._clock: RunClock | None = None
        self._listeners: list[Callable[[], None]] = []
        self._last_standstill = ""

    def start_publishing(self, clock: RunClock) -> None:
        """A simulated home starts with the first status, so none is published before this."""
        self._clock = clock

    @property
    def standstill(self) -> str:
        """Why the robot cannot move at all. It is empty if the robot can move."""
        if self.pause_reason:
            return f"it is paused ({self.pause_reason})"
        return f"it is waiting for {self.missing_node}" if self.missing_node else ""

    @property
    def is_idle(self) -> bool:
        return self._status.activity is Activity.IDLE

    @property
    def current(self) -> MonitorStatus:
        time_of_day = self._clock.time_of_day() if self._clock else 0.0
        date = self._clock.date_text() if self._clock else ""
        status = replace(self._status, stamp=self._bus.now(), time_of_day=time_of_day, date=date)
        if self.pause_reason and status.activity is not Activity.FINISHED:
            detail = self.pause_reason
            if status.detail and self._clock is None:
                # Before the run, the detail names the nodes that the monitor is waiting for.
                detail += f"; {status.detail}"
            return replace(status, activity=Activity.PAUSED, detail=detail)
        if status.question.id and status.activity is Activity.IDLE:
            return replace(status, activity=Activity.ASKING, detail=status.question.text)
        return status

    def listen(self, listener: Callable[[], None]) -> None:
        """Call `listener` whenever `standstill` changes."""
        self._listeners.append(listener)

    def set_activity(self, activity: Activity, detail: str = "") -> None:
        self.update(activity=activity, detail=detail)

    def update(self, **changes: Any) -> None:
        """Change these fields of MonitorStatus, and publish it."""
        self._status = replace(self._status, **changes)
        if self.standstill != self._last_standstill:
            self._last_standstill = self.standstill
            for listener in self._listeners:
                listener()
        status = self.current
        warnings = [f"alert: {alert.text}" for alert in status.alerts]
        if status.detail and status.activity is not Activity.WAITING:
            warnings.append(f"{status.activity}: {status.detail}")
        self._bus.set_warning(" ".join(warnings))
        if self._clock:
            self._bus.publish(ports.MONITOR_STATUS, status)
