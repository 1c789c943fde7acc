"""The time of day."""

import re
import time
from collections.abc import Sequence

DAY = 86_400.0
# A robot's clock reads past this if it counts from 1970, and a simulator's does not.
_REAL_TIME_FROM = 1e9
_SIMULATIONS_START = 9 * 3600


def seconds_since_midnight(text: object) -> float:
    match = re.fullmatch(r"(\d{1,2}):([0-5]\d)", str(text).strip())
    if not match or (seconds := int(match[1]) * 3600.0 + int(match[2]) * 60) > DAY:
        raise ValueError(f"expected a time on the 24-hour clock, such as 22:30; found '{text}'")
    return seconds


def clock_text(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60) % (24 * 60), 60)
    return f"{hours:02}:{minutes:02}"


def is_between(seconds: float, hours: Sequence[float]) -> bool:
    """Whether a time of day is in a span, which may cross midnight. Equal ends mean all day."""
    start, end = hours
    return (seconds - start) % DAY < ((end - start) % DAY or DAY)


def time_of_day(now: float, started_at: float, start_time: float | None) -> float:
    """In seconds since midnight. `start_time` is what it was when the clock read `started_at`."""
    if start_time is None and now > _REAL_TIME_FROM:
        return (now + time.localtime(now).tm_gmtoff) % DAY
    return ((_SIMULATIONS_START if start_time is None else start_time) + now - started_at) % DAY


def household_clock(now: float, started_at: float, start_time: float | None) -> float:
    """The time of day, counted on past each midnight since the start."""
    today, first = (time_of_day(moment, started_at, start_time) for moment in (now, started_at))
    return today + DAY * round((first + now - started_at - today) / DAY)
