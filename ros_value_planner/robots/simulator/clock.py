"""The clock of a simulator, whose rate depends on what the robot and the planner are doing."""

import asyncio
from collections.abc import Callable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.decisions import ModelActivity, ModelStatus
from ros_value_planner.messages.execution import Activity, MonitorStatus


class SimulationClock:
    """Sets the rate of simulated time, and measures how long the home has been running.

    The clock runs at `speed` while the robot works or has nothing to do. It runs in real time while
    the planner thinks, its model loads or appraises, or a question is open. So these take as long
    as on a real robot. It does not start until the planner is there.
    """

    def __init__(
        self,
        bus: Bus,
        speed: float,
        is_working: Callable[[], bool],
        on_finish: Callable[[], None],
        elapsed: float = 0.0,
    ) -> None:
        self._bus = bus
        self._speed = speed
        self._is_working = is_working
        self._on_finish = on_finish
        self._monitor_activity: Activity | None = None
        self._is_question_open = False
        self._is_model_busy = False
        # The bus time at which the elapsed time was zero.
        self._origin = 0.0
        self._elapsed_at_stop = elapsed
        self.running = asyncio.Event()
        self.update_rate()
        bus.subscribe(ports.MONITOR_STATUS, self._on_monitor_status)
        bus.subscribe(ports.MODEL_STATUS, self._on_model_status)

    def elapsed(self) -> float:
        """Return the seconds for which the home has been running."""
        if self.running.is_set():
            return self._bus.now() - self._origin
        return self._elapsed_at_stop

    def start(self) -> None:
        """Start or resume the clock. This does nothing if the clock is running."""
        if not self.running.is_set():
            self._origin = self._bus.now() - self._elapsed_at_stop
            self.running.set()

    def update_rate(self) -> None:
        """Set the clock's rate. Call this whenever the result of `is_working` changes."""
        has_nothing_to_do = self._monitor_activity in (Activity.IDLE, Activity.WAITING)
        takes_real_time = self._is_question_open or self._is_model_busy
        if (self._is_working() or has_nothing_to_do) and not takes_real_time:
            self._bus.set_clock_rate(self._speed)
        else:
            self._bus.set_clock_rate(1.0 if self.running.is_set() else 0.0)

    def _on_model_status(self, status: ModelStatus) -> None:
        self._is_model_busy = status.activity is not ModelActivity.READY
        self.update_rate()

    def _on_monitor_status(self, status: MonitorStatus) -> None:
        self._monitor_activity = status.activity
        self._is_question_open = bool(status.question.id)
        if status.activity is Activity.FINISHED:
            self._elapsed_at_stop = self.elapsed()
            self.running.clear()
            self._on_finish()
        else:
            self.start()
        self.update_rate()
