"""What the monitor is doing, for the topic, the service and the diagnostics."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.execution import Activity, MonitorStatus


class StatusBoard:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._status = MonitorStatus(0.0, Activity.THINKING)
        # Why it is paused, if it is.
        self.pause = ""
        # A simulated home starts with the first status, so none is published before the run.
        self.is_public = False
        self.time_of_day: Callable[[], float] = lambda: 0.0
        # The node without which the robot stands still, if one is gone.
        self.awaited = ""
        self._listeners: list[Callable[[], None]] = []
        self._last_hold = ""

    @property
    def hold(self) -> str:
        """Why the robot cannot move at all. It is empty if it can."""
        if self.pause:
            return f"it is paused ({self.pause})"
        return f"it is waiting for {self.awaited}" if self.awaited else ""

    @property
    def is_idle(self) -> bool:
        return self._status.activity is Activity.IDLE

    def listen(self, listener: Callable[[], None]) -> None:
        """Call `listener` whenever `hold` has changed."""
        self._listeners.append(listener)

    @property
    def current(self) -> MonitorStatus:
        status = replace(self._status, stamp=self._bus.now(), time_of_day=self.time_of_day())
        if self.pause and status.activity is not Activity.FINISHED:
            awaited = f"; {status.detail}" if status.detail and not self.is_public else ""
            return replace(status, activity=Activity.PAUSED, detail=self.pause + awaited)
        if status.question.id and status.activity is Activity.IDLE:
            return replace(status, activity=Activity.ASKING, detail=status.question.text)
        return status

    def become(self, activity: Activity, detail: str = "") -> None:
        self.update(activity=activity, detail=detail)

    def update(self, **changes: Any) -> None:
        self._status = replace(self._status, **changes)
        if self.hold != self._last_hold:
            self._last_hold = self.hold
            for listener in self._listeners:
                listener()
        status = self.current
        warnings = [f"alert: {alert.text}" for alert in status.alerts]
        if status.detail and status.activity is not Activity.WAITING:
            warnings.append(f"{status.activity}: {status.detail}")
        self._bus.warn_meanwhile(" ".join(warnings))
        if self.is_public:
            self._bus.publish(ports.MONITOR_STATUS, status)
