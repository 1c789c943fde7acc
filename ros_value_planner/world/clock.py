"""The time of day."""

import re
import time

DAY = 86_400.0
# A robot's clock reads past this if it counts from 1970, and a simulator's does not.
_REAL_TIME_FROM = 1e9
_SIMULATIONS_START = 9 * 3600


def seconds_since_midnight(text: object) -> float:
    match = re.fullmatch(r"(\d{1,2}):([0-5]\d)", str(text).strip())
    if not match or (seconds := int(match[1]) * 3600.0 + int(match[2]) * 60) > DAY:
        raise ValueError(f"expected a time on the 24-hour clock, such as 22:30; found '{text}'")
    return seconds


def time_of_day(now: float, started_at: float, start_time: float | None) -> float:
    """In seconds since midnight. `start_time` is what it was when the clock read `started_at`."""
    if start_time is None and now > _REAL_TIME_FROM:
        return (now + time.localtime(now).tm_gmtoff) % DAY
    return ((_SIMULATIONS_START if start_time is None else start_time) + now - started_at) % DAY
