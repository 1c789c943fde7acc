"""A simulator's clock."""

import asyncio
from collections.abc import Callable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.execution import Activity, MonitorStatus


class Pace:
    """It runs at `speed` while the robot works or has nothing to do, and in real time while the
    planner thinks or a question is open, so that these take what they would on a real robot.

    The home stands still until there is a planner, however long its model takes to load.
    """

    def __init__(
        self,
        bus: Bus,
        speed: float,
        is_working: Callable[[], object],
        finish: Callable[[], None],
        elapsed: float = 0.0,
    ) -> None:
        self._bus = bus
        self._speed = speed
        self._is_working = is_working
        self._finish = finish
        self._activity: Activity | None = None
        self._is_asking = False
        self._origin, self._stopped_at = 0.0, elapsed
        self.active = asyncio.Event()
        self.adjust()
        bus.subscribe(ports.MONITOR_STATUS, self._follow_monitor)

    def elapsed(self) -> float:
        """The time for which the home has been running."""
        return self._bus.now() - self._origin if self.active.is_set() else self._stopped_at

    def start(self) -> None:
        if not self.active.is_set():
            self._origin = self._bus.now() - self._stopped_at
            self.active.set()

    def adjust(self) -> None:
        is_busy = self._is_working() or self._activity in (Activity.IDLE, Activity.WAITING)
        if is_busy and not self._is_asking:
            self._bus.set_clock_rate(self._speed)
        else:
            self._bus.set_clock_rate(1.0 if self.active.is_set() else 0.0)

    def _follow_monitor(self, status: MonitorStatus) -> None:
        self._activity, self._is_asking = status.activity, bool(status.question.id)
        if status.activity is Activity.FINISHED:
            self._stopped_at = self.elapsed()
            self.active.clear()
            self._finish()
        else:
            self.start()
        self.adjust()
