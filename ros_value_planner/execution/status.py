"""What the monitor is doing, for the topic, the service and the diagnostics."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.records import Activity, MonitorStatus


class StatusBoard:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._status = MonitorStatus(0.0, Activity.THINKING)
        # Why it is paused, if it is.
        self.pause = ""
        # A simulated home starts with the first status, so none is published before the run.
        self.is_public = False
        self.time_of_day: Callable[[], float] = lambda: 0.0

    @property
    def current(self) -> MonitorStatus:
        status = replace(self._status, stamp=self._bus.now(), time_of_day=self.time_of_day())
        if self.pause and status.activity is not Activity.FINISHED:
            awaited = f"; {status.detail}" if status.detail and not self.is_public else ""
            return replace(status, activity=Activity.PAUSED, detail=self.pause + awaited)
        return status

    def become(self, activity: Activity, detail: str = "") -> None:
        self.update(activity=activity, detail=detail)

    def update(self, **changes: Any) -> None:
        self._status = replace(self._status, **changes)
        status = self.current
        is_held = status.detail and status.activity is not Activity.WAITING
        self._bus.warn_meanwhile(f"{status.activity}: {status.detail}" if is_held else "")
        if self.is_public:
            self._bus.publish(ports.MONITOR_STATUS, status)
