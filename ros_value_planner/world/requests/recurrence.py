"""The times at which a standing order comes due.

They are times on the local wall clock, with no zone. So "07:00" stays 07:00 in summer time.
"""

import datetime
import re

from dateutil import rrule

from ros_value_planner.errors import unknown
from ros_value_planner.world.clock import DAY, parse_date, seconds_since_midnight
from ros_value_planner.world.day.times import WEEK, Moment
from ros_value_planner.world.requests.model import OrderTerms

# An order that has only a deadline fires this long before it.
LEAD = datetime.timedelta(hours=1)
SHORTEST_MINUTES = 15
WITHIN_A_DAY = "HOURLY", "MINUTELY"

_FREQUENCIES = "YEARLY", "MONTHLY", "WEEKLY", "DAILY", *WITHIN_A_DAY
_NUMBERS = r"-?\d{1,2}(?:,-?\d{1,2})*"
_WEEKDAY = "(?:MO|TU|WE|TH|FR|SA|SU)"
_VALUES = {
    "FREQ": "|".join(_FREQUENCIES),
    "INTERVAL": r"[1-9]\d{0,2}",
    "COUNT": r"[1-9]\d{0,3}",
    "UNTIL": r"\d{8}(?:T\d{6})?",
    "WKST": _WEEKDAY,
    "BYDAY": rf"(?:[+-]?[1-5])?{_WEEKDAY}(?:,(?:[+-]?[1-5])?{_WEEKDAY})*",
    **dict.fromkeys(("BYMONTH", "BYMONTHDAY", "BYSETPOS", "BYHOUR", "BYMINUTE"), _NUMBERS),
}
# A rule with one of these parts can skip whole months, so it may not go hour by hour.
_NOT_WITHIN_A_DAY = "BYMONTH", "BYMONTHDAY", "BYSETPOS"
_CALENDAR_CYCLE_YEARS = 400


def wall_time(moment: Moment) -> datetime.datetime:
    """Return a moment as a local time, to the second."""
    midnight = datetime.datetime.combine(moment.date, datetime.time())
    return midnight + datetime.timedelta(seconds=int(moment.time_of_day))


def parse_start(text: str) -> datetime.datetime:
    """Parse YYYY-MM-DD or YYYY-MM-DDTHH:MM. Raise ValueError if it is neither."""
    date, has_time, time = text.partition("T")
    return wall_time(Moment(parse_date(date), seconds_since_midnight(time) if has_time else 0))


def rule_parts(text: str) -> dict[str, str]:
    """Return the parts of a recurrence rule by their names. Raise ValueError for a bad one."""
    parts: dict[str, str] = {}
    for part in filter(None, text.strip().upper().removeprefix("RRULE:").split(";")):
        name, _, value = part.partition("=")
        if name not in _VALUES:
            raise ValueError(unknown("part", name, _VALUES))
        if name in parts or not re.fullmatch(_VALUES[name], value):
            raise ValueError(f"'{part}' is repeated, or has a value that {name} cannot have")
        parts[name] = value
    if "FREQ" not in parts:
        raise ValueError("it needs FREQ, as in FREQ=WEEKLY;BYDAY=MO")
    if "COUNT" in parts and "UNTIL" in parts:
        raise ValueError("it may have COUNT or UNTIL, but not both")
    if parts["FREQ"] in WITHIN_A_DAY and (extra := sorted(parts.keys() & _NOT_WITHIN_A_DAY)):
        raise ValueError(f"FREQ={parts['FREQ']} takes no {extra[0]}")
    if parts["FREQ"] == "MINUTELY" and int(parts.get("INTERVAL", 1)) < SHORTEST_MINUTES:
        raise ValueError(f"an order may repeat at most every {SHORTEST_MINUTES} minutes")
    return parts


class Recurrence:
    """The times of an order whose terms are timed, and have `starts`.

    Raises ValueError if the terms cannot be read.
    """

    def __init__(self, terms: OrderTerms) -> None:
        self._terms = terms
        self._start = parse_start(terms.starts)
        self._lead = LEAD if terms.by and not terms.at else datetime.timedelta()
        days = ",".join(day[:2] for day in terms.days or WEEK)
        self._parts = rule_parts(terms.rrule or f"FREQ=WEEKLY;BYDAY={days}")
        # A date alone includes that whole day.
        if re.fullmatch(r"\d{8}", self._parts.get("UNTIL", "")):
            self._parts["UNTIL"] += "T235959"
        self._times = self._rules(self._parts, self._start)

    def after(self, time: datetime.datetime) -> datetime.datetime | None:
        """Return the first time at which the order fires after this one, if there is any."""
        found: datetime.datetime | None = self._times.after(time + self._lead)
        return found and found - self._lead

    def between(self, start: datetime.datetime, end: datetime.datetime) -> list[datetime.datetime]:
        """Return the times at which it fires from `start` to `end`, with both of them."""
        found = self._times.between(start + self._lead, end + self._lead, inc=True)
        return [time - self._lead for time in found]

    def is_empty(self) -> bool:
        """Whether the rule names no date at all, as with 30 February."""
        # The library searches up to the year 9999. The calendar repeats, so its last cycle will do.
        cycles = (datetime.MAXYEAR - 50 - self._start.year) // _CALENDAR_CYCLE_YEARS
        start = self._start.replace(year=self._start.year + cycles * _CALENDAR_CYCLE_YEARS)
        endless = {name: value for name, value in self._parts.items() if name != "UNTIL"}
        return next(iter(self._rules(endless, start)), None) is None

    def _rules(self, parts: dict[str, str], start: datetime.datetime) -> rrule.rruleset:
        """Return one rule for each time of day."""
        variants = []
        for text in self._terms.at or filter(None, [self._terms.by]):
            hour, minute = divmod(int(seconds_since_midnight(text) % DAY // 60), 60)
            variants.append(parts | {"BYHOUR": str(hour), "BYMINUTE": str(minute)})
        if not variants:
            variants = [{"BYMINUTE": "0"} | parts if "BYHOUR" in parts else parts]
        rules = rrule.rruleset()
        for variant in variants:
            text = ";".join(f"{name}={value}" for name, value in variant.items())
            rule = rrule.rrulestr(text, dtstart=start)
            assert isinstance(rule, rrule.rrule)
            rules.rrule(rule)
        return rules
