"""The monitor's clocks: robot time within the run, and the household's time of day."""

from dataclasses import dataclass, replace

from ros_value_planner.messages.bus import Bus
from ros_value_planner.world.clock import DAY, household_clock


@dataclass(frozen=True)
class RunClock:
    """`started_at` and `ends_at` are in robot time."""

    bus: Bus
    started_at: float
    ends_at: float
    # The time of day at the start, in seconds. With None, it comes from robot time.
    start_time: float | None
    # Whole days added to the household's time, so that it never runs backwards after a restart.
    extra_days: int = 0

    def seconds_left(self) -> float:
        return self.ends_at - self.bus.now()

    def household_time(self) -> float:
        """Return the seconds since the midnight before the first run. Requests use this time."""
        seconds = household_clock(self.bus.now(), self.started_at, self.start_time)
        return seconds + self.extra_days * DAY

    def time_of_day(self) -> float:
        return self.household_time() % DAY

    def continuing(self, household_time: float, stamp: float) -> "RunClock":
        """Return this clock, moved to the day that an earlier run's clock would now show."""
        expected = household_time + max(self.bus.now() - stamp, 0.0)
        return replace(self, extra_days=round((expected - self.household_time()) / DAY))
