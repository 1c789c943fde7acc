"""Reading, printing and computing times of day and dates."""

import datetime
import re
import time
from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator

DAY = 86_400.0
# A clock that reads more than this counts from 1970, so it is real and not simulated.
_REAL_TIME_FROM = 1e9
_SIMULATIONS_START = 9 * 3600
_DAYS_IN_A_WEEK = 7


def seconds_since_midnight(text: object) -> float:
    """Parse a time such as 22:30. Raise ValueError if it is not one."""
    match = re.fullmatch(r"(\d{1,2}):([0-5]\d)", str(text).strip())
    if match:
        seconds = int(match[1]) * 3600.0 + int(match[2]) * 60
        if seconds <= DAY:
            return seconds
    raise ValueError(f"expected a time on the 24-hour clock, such as 22:30; found '{text}'")


def parse_date(text: str) -> datetime.date:
    """Parse a date such as 2026-03-14. Raise ValueError if it is not one."""
    try:
        if re.fullmatch(r"(19|2\d)\d\d-\d\d-\d\d", text.strip()):
            return datetime.date.fromisoformat(text.strip())
    except ValueError:
        pass
    raise ValueError(f"expected a date as YYYY-MM-DD, such as 2026-03-14; found '{text}'")


# The type of a field that a file gives as a time such as 22:30.
TimeOfDay = Annotated[float, BeforeValidator(seconds_since_midnight)]


def clock_text(seconds: float) -> str:
    """Format seconds since midnight as a time such as 22:30."""
    hours, minutes = divmod(round(seconds / 60) % (24 * 60), 60)
    return f"{hours:02}:{minutes:02}"


def day_text(time: float, clock: float, date: str = "") -> str:
    """Name the day of a time on the household's clock. It is empty for today and for the past.

    `date` is the date when the clock reads `clock`. Without it, the days are counted.
    """
    minute = 60 * round(time / 60)
    days = int(minute // DAY - clock // DAY)
    # The next midnight is the end of today.
    if days < 1 or (days == 1 and minute % DAY == 0):
        return ""
    if days == 1:
        return "tomorrow"
    day = date_of(time, clock, date)
    if day is None:
        return f"in {days} days"
    if days < _DAYS_IN_A_WEEK:
        return f"on {day:%A}"
    is_this_year = day.year == parse_date(date).year
    return f"on {day.day} {day:%B}" if is_this_year else f"on {day.day} {day:%B %Y}"


def date_of(time: float, clock: float, date: str) -> datetime.date | None:
    """Return the date of a time, to the nearest minute. Return None if `date` is not a date."""
    try:
        days = 60 * round(time / 60) // DAY - clock // DAY
        return parse_date(date) + datetime.timedelta(days)
    except (ValueError, OverflowError):
        return None


def local_date(now: float) -> datetime.date | None:
    """Return the date when the robot's clock reads `now`, or None if that clock is simulated."""
    return datetime.date.fromtimestamp(now) if now > _REAL_TIME_FROM else None


def is_between(seconds: float, hours: Sequence[float]) -> bool:
    """Return whether a time of day is in the span `hours`, given as a start and an end.

    The span may cross midnight. If its start equals its end, it lasts all day.
    """
    start, end = hours
    return (seconds - start) % DAY < ((end - start) % DAY or DAY)


def time_of_day(now: float, started_at: float, start_time: float | None) -> float:
    """Return the seconds since midnight when the robot's clock reads `now`.

    `start_time` is the time of day when the clock read `started_at`. If it is None, a real clock
    gives local time, and a simulation starts at 9:00.
    """
    if start_time is None:
        if now > _REAL_TIME_FROM:
            return (now + time.localtime(now).tm_gmtoff) % DAY
        start_time = _SIMULATIONS_START
    return (start_time + now - started_at) % DAY


def household_clock(now: float, started_at: float, start_time: float | None) -> float:
    """Return the seconds since the midnight before the run began."""
    current = time_of_day(now, started_at, start_time)
    at_start = time_of_day(started_at, started_at, start_time)
    days_passed = round((at_start + now - started_at - current) / DAY)
    return current + DAY * days_passed
