"""Turning the words of a repeat into the days, the rule and the times of an order."""

import datetime
import re
from dataclasses import dataclass, field, replace

from ros_value_planner.reasoner.requests.linking.draft import UnclearError
from ros_value_planner.reasoner.requests.reading.meaning import Role
from ros_value_planner.reasoner.requests.reading.times import (
    Now,
    find_times,
    hours_of_part,
    read_time,
    times_of_day,
)
from ros_value_planner.reasoner.requests.standing_orders.repeats import GAP, Repeat
from ros_value_planner.world.clock import DAY, clock_text, is_between
from ros_value_planner.world.day.times import WEEK, Moment
from ros_value_planner.world.requests.model import OrderTerms
from ros_value_planner.world.requests.recurrence import SHORTEST_MINUTES, WITHIN_A_DAY, wall_time

_HOUR = 3600.0
# An hour without "am" or "pm" is taken to be in the twelve hours from this time.
_EARLIEST = 7 * _HOUR
# Nobody means the small hours without saying so. Any other such hour has to be confirmed.
_AFTERNOON = 12 * _HOUR, 18 * _HOUR
_USUAL_TIME = 9 * _HOUR
# "Every night" means the start of this, and a prohibition "at night" means all of it.
_NIGHT = 22 * _HOUR, 7 * _HOUR
_HALVES = {"morning": "breakfast", "evening": "dinner|supper|bedtime"}
SEPARATELY = "Please give one standing order at a time, with nothing else."


@dataclass
class Assumptions:
    """What was assumed about the times of an order."""

    notes: list[str] = field(default_factory=list)
    # An hour may just as well be in the other half of the day, so the speaker must confirm it.
    is_in_doubt: bool = False


def days_of(repeat: Repeat) -> tuple[str, ...]:
    """Return the days of the week that are meant. They are empty if it is all of them."""
    days = [str(day) for day in WEEK if day in (repeat.days or WEEK)]
    days = [day for day in days if day not in repeat.except_days]
    if not days:
        raise UnclearError("On which days is that to be?")
    return tuple(days) if len(days) < len(WEEK) else ()


def timed_terms(repeat: Repeat, rest: str, now: Now, assumed: Assumptions) -> OrderTerms:
    """Return the terms of a repeat, and add to `assumed` each time that was assumed.

    `rest` is the task, in which a meal may show which half of the day is meant.
    """
    terms = _days_and_rule(repeat)
    if repeat.starts:
        day = read_time(repeat.starts, Role.WHEN, now)
        terms = replace(terms, starts=_wall_time(day.start, now).date().isoformat() if day else "")
    if repeat.frequency in WITHIN_A_DAY:
        if repeat.has_time or repeat.count not in (0, 1):
            raise UnclearError("I cannot limit that to some hours. Name each time instead.")
        return terms
    starts, end = _times(repeat, rest, assumed)
    if not starts and end is None:
        starts = [_start_of(part, assumed) for part in dict.fromkeys(repeat.parts)]
    is_daily = repeat.frequency == "DAILY"
    if repeat.count not in (0, 1) and repeat.count != len(starts if is_daily else repeat.days):
        raise UnclearError("At which times?" if is_daily else "On which days?")
    if not starts and end is None:
        starts = [_USUAL_TIME]
        assumed.notes.append(f"no time was given, so {clock_text(_USUAL_TIME)} is taken")
    by = "" if end is None else clock_text(end)
    return replace(terms, at=tuple(map(clock_text, starts)), by=by)


def hours_of_prohibition(repeat: Repeat, assumed: Assumptions) -> tuple[float, float]:
    """Return the times of day between which a prohibition holds. Both are 0 if it always does."""
    if not repeat.has_time:
        return 0.0, 0.0
    starts, end = _times(repeat, "", assumed)
    if len(starts) == 1 and end is not None:
        return starts[0] or DAY, end or DAY
    if starts or end is not None or len(set(repeat.parts)) > 1:
        raise UnclearError("From when until when is that to hold?")
    part = repeat.parts[0]
    start, end = _NIGHT if part == "night" else hours_of_part(part)
    assumed.notes.append(f"'{part}' is taken to mean {clock_text(start)} to {clock_text(end)}")
    return start, end


def take_one_time(text: str, now: Now, assumed: Assumptions) -> tuple[OrderTerms, str]:
    """Return the terms for the one time that the text names, and the text with gaps for it."""
    found = find_times(text)
    if not found:
        return OrderTerms(), text
    said = " ".join(text[start:end] for start, end, _ in found)
    period = read_time(said, Role.WHEN, now)
    if period is None or any(each.role is not Role.WHEN for each in found):
        raise UnclearError(f"I cannot tell which time '{said}' is. When shall I remind you?")
    time = _wall_time(max(period.start, now.clock) + 59, now)
    if period.is_vague:
        assumed.notes.append(f"'{said}' is taken to mean {time:%H:%M}")
        if period.start <= now.clock:
            raise UnclearError("At what time shall I remind you?")
    for start, end, _ in reversed(found):
        text = text[:start] + GAP + text[end:]
    return OrderTerms(at=(f"{time:%H:%M}",), starts=time.date().isoformat(), once=True), text


def _days_and_rule(repeat: Repeat) -> OrderTerms:
    if repeat.is_mixed:
        raise UnclearError(SEPARATELY)
    days = days_of(repeat)
    frequency = repeat.frequency
    if frequency == "WEEKLY" and not repeat.days:
        raise UnclearError("On which day of the week?")
    if frequency == "MONTHLY" and (days or not repeat.day_of_month):
        raise UnclearError("On which day of the month?")
    if frequency == "MINUTELY" and repeat.interval < SHORTEST_MINUTES:
        raise UnclearError(f"I can repeat something at most every {SHORTEST_MINUTES} minutes.")
    if not frequency or (frequency in ("DAILY", "WEEKLY") and repeat.interval == 1):
        return OrderTerms(days=days)
    parts = [f"FREQ={frequency}", f"INTERVAL={repeat.interval}", repeat.day_of_month]
    if days:
        parts.append(f"BYDAY={','.join(day[:2].upper() for day in days)}")
    return OrderTerms(rrule=";".join(filter(None, parts)))


def _times(repeat: Repeat, rest: str, assumed: Assumptions) -> tuple[list[float], float | None]:
    """Return the times to start at, and the time to end by."""
    parts = list(dict.fromkeys(repeat.parts))
    if len(parts) > 1 and (repeat.at or repeat.by) and len(parts) != len(repeat.at):
        raise UnclearError("At which times?")
    parts = parts or [half for half, meal in _HALVES.items() if re.search(meal, rest)][:1] or [""]
    starts = [
        times_of_day(words, parts[index % len(parts)]) for index, words in enumerate(repeat.at)
    ]
    ends = times_of_day(repeat.by, "" if starts else parts[0]) if repeat.by else []
    if len(starts) == 1 and len(starts[0]) > 1 and len(ends) == 1:
        # In "from two to four pm", the start is the one that comes shortly before the end.
        starts = [[min(starts[0], key=lambda start: (ends[0] - start) % DAY or DAY)]]
    chosen = [
        _choose(times, words, assumed) for times, words in zip(starts, repeat.at, strict=True)
    ]
    if chosen and ends:
        return chosen, min(ends, key=lambda end: (end - chosen[0]) % DAY or DAY)
    # In "at eight and eight", the second time is the other one.
    if len(set(chosen)) < len(chosen):
        raise UnclearError("At which times? Please say am or pm.")
    return chosen, _choose(ends, repeat.by, assumed) if ends else None


def _choose(times: list[float], words: str, assumed: Assumptions) -> float:
    time = min(times, key=lambda each: (each - _EARLIEST) % DAY)
    if len(times) > 1:
        assumed.is_in_doubt |= not is_between(time, _AFTERNOON)
        assumed.notes.append(f"'{words}' is taken to mean {clock_text(time)}")
    return time


def _start_of(part: str, assumed: Assumptions) -> float:
    start = _NIGHT[0] if part == "night" else hours_of_part(part)[0]
    assumed.notes.append(f"'{part}' is taken to mean {clock_text(start)}")
    return start


def _wall_time(clock: float, now: Now) -> datetime.datetime:
    return wall_time(Moment(now.date, 0).later(clock - now.midnight))
