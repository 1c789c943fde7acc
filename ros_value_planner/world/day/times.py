"""Moments of the household's week, and spans of time that come back each week."""

import datetime
from enum import StrEnum, auto
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field

from ros_value_planner.errors import unknown
from ros_value_planner.files import Section, fold_case
from ros_value_planner.world.clock import DAY, TimeOfDay, is_between

_FULL_NAMES = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"


class Weekday(StrEnum):
    """The days of the week, in the order of `datetime.date.weekday`."""

    MON = auto()
    TUE = auto()
    WED = auto()
    THU = auto()
    FRI = auto()
    SAT = auto()
    SUN = auto()


WEEK = tuple(Weekday)
_GROUPS_OF_DAYS = {"weekdays": WEEK[:5], "weekends": WEEK[5:]}
DAY_NAMES = (*WEEK, *_GROUPS_OF_DAYS)


class Moment(NamedTuple):
    """A local date, and the seconds since its midnight."""

    date: datetime.date
    time_of_day: float

    @property
    def weekday(self) -> Weekday:
        return WEEK[self.date.weekday()]

    @property
    def is_weekend(self) -> bool:
        return self.weekday in (Weekday.SAT, Weekday.SUN)

    @property
    def seconds(self) -> float:
        """The seconds on the wall clock since the calendar began. Subtract two to compare them."""
        return self.date.toordinal() * DAY + self.time_of_day

    @classmethod
    def at(cls, seconds: float) -> Self:
        """Return the moment that has these `seconds`."""
        days, time_of_day = divmod(seconds, DAY)
        return cls(datetime.date.fromordinal(int(days)), time_of_day)

    def later(self, seconds: float) -> "Moment":
        return Moment.at(self.seconds + seconds)


def _weekday(text: object) -> str:
    """Accept a day's full name, or its first three letters or more."""
    name = fold_case(str(text))
    for day, full_name in zip(WEEK, _FULL_NAMES, strict=True):
        if name.startswith(day) and full_name.startswith(name):
            return day
    raise ValueError(unknown("day", name, DAY_NAMES))


_Weekday = Annotated[Weekday, BeforeValidator(_weekday)]


def as_days(value: object) -> object:
    """Accept one day or a list, and the words "weekdays" and "weekends"."""
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        return names
    return [day for name in names for day in _GROUPS_OF_DAYS.get(str(name).lower(), [name])]


class WeeklySpan(Section):
    """Some hours of some days. The hours may cross midnight, and `days` are where they begin."""

    between: tuple[TimeOfDay, ...] = Field((0.0, DAY), min_length=2, max_length=2)
    days: Annotated[tuple[_Weekday, ...], BeforeValidator(as_days)] = Field(WEEK, min_length=1)

    @property
    def duration(self) -> float:
        start, end = self.between
        return (end - start) % DAY or DAY

    def contains(self, moment: Moment) -> bool:
        if not is_between(moment.time_of_day, self.between):
            return False
        began_yesterday = moment.time_of_day < self.between[0] % DAY
        return WEEK[moment.date.weekday() - began_yesterday] in self.days
