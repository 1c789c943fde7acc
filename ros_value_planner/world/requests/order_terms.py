"""Checking the terms of a standing order, and saying them in words."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.world.clock import clock_text, seconds_since_midnight
from ros_value_planner.world.day.times import DAY_NAMES, WEEK
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import OrderTerms, Request
from ros_value_planner.world.requests.recurrence import (
    WITHIN_A_DAY,
    Recurrence,
    parse_start,
    rule_parts,
)
from ros_value_planner.world.state import State

MAX_TIMES = 24
_MAX_CHARACTERS = 2000
_WORKING_DAYS = 5
_UNITS = {
    "YEARLY": "year",
    "MONTHLY": "month",
    "WEEKLY": "week",
    "DAILY": "day",
    "HOURLY": "hour",
    "MINUTELY": "minute",
}
_DAY_NAMES = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"
_ORDINALS = {"1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth", "-1": "last"}


class TermsError(NamedTuple):
    """What is wrong with the terms, and the key that it is about."""

    key: str
    cause: str


def terms_error(request: Request, state: State) -> TermsError | None:
    """Return what is wrong with the request's standing order, or None."""
    terms = request.standing
    for key, value in vars(terms).items():
        if len(str(value)) > _MAX_CHARACTERS:
            return TermsError(key, f"the limit is {_MAX_CHARACTERS:,} characters")
    if terms.person and terms.person not in state.universe.objects:
        return TermsError("person", unknown("resident", terms.person, state.universe.objects))
    return _kind_error(request) or _time_error(terms) or _trigger_error(terms, state)


def _kind_error(request: Request) -> TermsError | None:
    """An order has one kind of occasion, and one kind of thing to do."""
    terms = request.standing
    contents = [terms.reminder.strip(), terms.task.strip(), request.subtasks or request.constraints]
    if sum(map(bool, contents)) != 1:
        cause = "a standing order needs exactly one of: goals or constraints, 'task', 'reminder'"
        return TermsError("goals", cause)
    if sum(map(bool, (terms.is_timed, terms.when, terms.lasting))) != 1:
        cause = "a standing order needs exactly one of: a time ('at', 'by' or 'rrule'), 'when'"
        return TermsError("at", f"{cause}, 'lasting'")
    if terms.days and terms.rrule:
        return TermsError("days", "give 'days' or 'rrule', but not both")
    if terms.reminder and terms.by:
        return TermsError("by", "a reminder takes 'at', and no 'by'")
    if not terms.lasting:
        return None
    if request.subtasks or not (request.constraints and all(c.things for c in request.constraints)):
        return TermsError("lasting", "a lasting order has only 'avoid' and 'quiet', and no goals")
    if any(bool(each.start) != bool(each.end) for each in request.constraints):
        return TermsError("lasting", "a lasting constraint needs 'from' and 'until', or neither")
    if terms.once or terms.starts:
        return TermsError("lasting", "a lasting order takes no 'once' and no 'starts'")
    return None


def _time_error(terms: OrderTerms) -> TermsError | None:
    for day in terms.days:
        if day not in WEEK:
            return TermsError("days", unknown("day", day, DAY_NAMES))
    if len(terms.at) > MAX_TIMES or (terms.by and len(terms.at) > 1):
        return TermsError("at", f"the limit is {MAX_TIMES} times, and one time if there is a 'by'")
    key = "at"
    try:
        for text in terms.at:
            seconds_since_midnight(text)
        key = "by"
        seconds_since_midnight(terms.by or "0:00")
        key = "starts"
        starts = terms.starts or datetime.date.today().isoformat()
        parse_start(starts)
        key = "rrule"
        if terms.rrule:
            _check_rule(replace(terms, starts=starts))
    except (ValueError, IndexError) as error:
        return TermsError(key, str(error))
    return None


def _check_rule(terms: OrderTerms) -> None:
    parts = rule_parts(terms.rrule)
    has_own_times = parts["FREQ"] in WITHIN_A_DAY or "BYHOUR" in parts
    if has_own_times and (terms.at or terms.by):
        raise ValueError("this rule gives its own times of day, so it takes no 'at' and no 'by'")
    if not (has_own_times or terms.at or terms.by):
        raise ValueError("this rule has no time of day; add 'at'")
    if Recurrence(terms).is_empty():
        raise ValueError("no date fits this rule")


def _trigger_error(terms: OrderTerms, state: State) -> TermsError | None:
    if not terms.when:
        return None
    try:
        is_empty = not list(leaves(parse_goal((), terms.when, state)))
    except InputError as error:
        return TermsError("when", error.cause)
    return TermsError("when", "expected a condition in PDDL") if is_empty else None


def occasion_text(terms: OrderTerms) -> str:
    """Say when an order applies, as in "every weekday at 07:00"."""
    days = _days_text(terms.days) if terms.days else ""
    if terms.lasting:
        return days or "from now on"
    if terms.when:
        event = terms.event or f"{terms.when} becomes true"
        text = f"{'the next time' if terms.once else 'every time'} that {event}"
        return f"{text} on {_listed(_names_of(terms.days), 'or')}" if terms.days else text
    times = [f"at {_listed(list(map(_time_text, terms.at)))}"] if terms.at else []
    times += [f"by {_time_text(terms.by)}"] if terms.by else []
    repeats = _rule_text(terms.rrule) if terms.rrule else days or "every day"
    return " ".join(["once" if terms.once else repeats, ", to be done ".join(times)]).rstrip()


def date_time_text(time: datetime.datetime) -> str:
    """Format a local time, as in "07:00 on Tuesday 10 March 2026"."""
    return f"{time:%H:%M} on {_DAY_NAMES[time.weekday()]} {time.day} {time:%B %Y}"


def _time_text(text: str) -> str:
    return clock_text(seconds_since_midnight(text))


def _names_of(days: Sequence[str]) -> list[str]:
    return [name for day, name in zip(WEEK, _DAY_NAMES, strict=True) if day in days]


def _days_text(days: Sequence[str]) -> str:
    if set(days) == set(WEEK):
        return "every day"
    if set(days) == set(WEEK[:_WORKING_DAYS]):
        return "every weekday"
    return f"every {_listed(_names_of(days))}"


def _rule_text(rule: str) -> str:
    """Say a common rule in words, and quote any other."""
    parts = rule_parts(rule)
    unit = _UNITS[parts.pop("FREQ")]
    interval = parts.pop("INTERVAL", "1")
    text = f"every {unit}" if interval == "1" else f"every {interval} {unit}s"
    names = {name[:2].upper(): name for name in _DAY_NAMES}
    days = re.findall(r"\+?(-?\d)?(\w\w)", parts.pop("BYDAY", ""))
    if days and all(not count or count in _ORDINALS for count, _ in days):
        named = [f"the {_ORDINALS[n]} {names[day]}" if n else names[day] for n, day in days]
        text += f" on {_listed(named)}"
    elif days:
        return f"by the rule {rule}"
    if re.fullmatch(r"\d+|-1", parts.get("BYMONTHDAY", "")):
        day = parts.pop("BYMONTHDAY")
        text += " on the last day" if day == "-1" else f" on day {day}"
    return f"by the rule {rule}" if parts else text


def _listed(texts: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if len(texts) > 1 else texts[0]
