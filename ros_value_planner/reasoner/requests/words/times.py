"""Parsing of times, together with the words that give their role: by, after, until or at."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.english import either
from ros_value_planner.reasoner.requests.words.quantities import (
    BELOW_100,
    DIGIT,
    DURATION,
    parse_duration,
    parse_number,
)
from ros_value_planner.world.clock import DAY

_HOUR = 3600.0
# If "after six" is said within this time after six, it means now, and not tomorrow morning.
_JUST_PAST = 4 * _HOUR

_NAMED = r"(?:(?:12 |twelve )?(?:noon|midday|midnight))"
_HOURS = rf"(?:2[0-4]|[01]?\d|{DIGIT}|ten|eleven|twelve)(?![\w%]|[.,:]\d)"
_MINUTES = either(
    rf"""(?:a )?quarter; half; (?:\d\d?|{BELOW_100}) min(?:ute)?s?; 25; 20; 10; 5; twenty[ -]five
    twenty; ten; five"""
)
_ENDING = (
    r"(?= ?(?:[.,;:!?)\n]|$|(?:and|please|at|though|so|but|then|if|or|as|because|with|using)\b))"
)
_DAYTIME = (
    r"(?: ?[ap]\.m\.?| ?[ap]m\b| o'? ?clock| (?:in the|this) (?:morning|afternoon|evening)"
    r"| at night| tonight| today| tomorrow(?: morning| afternoon| evening| night)?"
    r"| sharp| hours| hrs|-?ish)"
)
_OFFSET = rf"(?:{_MINUTES}[ -](?:past|after|to|till|before)|(?:\d\d?|{BELOW_100}) past|half)"
_SPOKEN_MINUTES = rf"(?:(?:oh|o)[ -]{DIGIT}\b|(?=twen|thir|for|fif|ten){BELOW_100}|[0-5]\d\b)"
_FORMS = (
    rf"{_OFFSET}[ -](?:{_NAMED}|{_HOURS}|(?:1[0-2]|\d)(?=[ap]m))",  # ten past six
    rf"{_MINUTES}[ -]past\b|{_MINUTES} to{_ENDING}",  # half past
    _NAMED,
    r"(?:2[0-4]|[01]?\d)[:.h][0-5]\d(?!\d)",  # 18:30
    r"(?:[01]\d|2[0-3])[0-5]\d\b",  # 1830
    rf"{_HOURS}[ -]{_SPOKEN_MINUTES}",  # six thirty
    r"(?:2[0-4]|[01]?\d)(?=[ap]\.?m|h\b)h?",  # 6pm
    rf"{_HOURS}(?! (?:of|at a|by)\b)",  # six
)
_CLOCK = rf"(?:(?:tomorrow (?:at )?)?(?:{'|'.join(_FORMS)}){_DAYTIME}{{0,3}})"
_ROUGHLY = r"(?:(?:about|around|roughly|say|exactly|at least|at most|just|only) )?"


class TimeRole(Enum):
    """What a time is used for, named after its usual preposition."""

    BY = auto()
    FROM = auto()
    UNTIL = auto()
    AT = auto()
    BETWEEN = auto()


class Time(NamedTuple):
    """A time that a request names, in seconds on the household's clock."""

    role: TimeRole
    time: float
    # Only BETWEEN has a start. Its end is `time`.
    start: float = 0.0
    # It was given as a duration from now, as in "within an hour".
    is_duration: bool = False


_NEXT = r"(?:the next |the coming |another |the )?"
_STARTING = "(?:start|begin)(?:ing|ning)?"
_OCCASION = r"(?:\w+time|lunch|dinner|supper|the end of the \w+)"
_EVENT = r"(?:i|we|he|she|they|my|the|our)\b(?:[\w']* ){1,5}at"
_DEPARTURE = r"(?:\w+ ){0,3}(?:leaves?|left|gone|wakes? up|gets? up|(?<=after )(?:lunch|dinner)) at"
_CLOCK_PREFIXES = {
    TimeRole.FROM: either(
        rf"""(?:no|not any|not) (?:earlier|sooner) than; not (?:before|until|till|til)(?: after)?
        (?:until|till) (?:after|past|gone); {_STARTING} (?:at|from|after); at or after; as of
        after; from; once it'?s(?: past| gone)?; past; not (?:until|till) {_EVENT}
        later than; (?:once|after) {_DEPARTURE}"""
    ),
    TimeRole.BY: either(
        rf"""(?:by |at )?(?:no|not any|not) later than; not (?:after|past); (?:at|on) or before
        (?:by|before) {_OCCASION}(?:,| -| at); by; before; prior to; ahead of
        (?:deadline|due|cut-?off|limit)(?: is|'s| of|:)?(?: at)?; (?:have|got|'ve) (?:until|till?)
        take (?:until|till); any ?time (?:up (?:to|until)|until|till)
        between now and; (?:earlier|sooner) than; in time for(?: (?:\w+ ){{1,3}}at)?"""
    ),
    TimeRole.UNTIL: either(
        f"""up (?:to|until|till); (?:until|till) {_EVENT}; (?:lasting |running )?until; '?till?
        through"""
    ),
    TimeRole.AT: either("at; for; around; about; @"),
}
_BETWEEN = re.compile(
    rf"(?:between|from) ({_CLOCK}) ?(?:and|to|until|till?|through|-) ?({_CLOCK})"
    r"|(?=\d\d?[:.]\d\d|(?:\d\d? ?- ?)?\d\d?(?::\d\d)? ?[ap]m)"
    rf"({_CLOCK}) ?(?:to|until|-) ?({_CLOCK})"
)
_CLOCK_PATTERNS = [
    (re.compile(rf"{prefix} {_ROUGHLY}({_CLOCK})"), role)
    for role, prefix in _CLOCK_PREFIXES.items()
]
_CLOCK_ALONE = re.compile(
    rf"(?=\d\d?:\d\d|\S+ ?(?:[ap]\.?m\b|o'? ?clock)|{_NAMED}|{_MINUTES} (?:past|to) )({_CLOCK})"
)
_LESS = "(?:under|less than|(?:no|not) (?:more|longer|later) than)"
_DURATION_PREFIXES = {
    TimeRole.FROM: rf"(?:after|wait(?: for)?|not for|{_STARTING} in|no (?:earlier|sooner) than) ",
    TimeRole.UNTIL: "(?:for|during|over(?= the)) ",
    TimeRole.BY: rf"(?:(?:with)?in |inside (?:of )?)?(?:{_LESS} )?",
}
_LENGTH = rf"{DURATION}|(?<=next )(?:half[ -])?hour(?: and a half)?|(?<=the )hour"
_DURATION_PATTERNS = [
    (re.compile(rf"{prefix}{_ROUGHLY}{_NEXT}({_LENGTH})(?:'s?)?(?: time| from now)?"), role)
    for role, prefix in _DURATION_PREFIXES.items()
]
_HOURS_WITHOUT_NUMBER = {"hour": 1.0, "half hour": 0.5, "hour and a half": 1.5}
# "An hour later" counts from a time that is not known.
_FROM_AN_EVENT = re.compile(r" (?:later|earlier|apart|afterwards|after (?:that|it|you))\b")
_ROLE_SUFFIX = re.compile(
    r",? (?:at the (?:very )?(?:latest|earliest)|latest"
    r"|or (?:earlier|before|later|after)|onwards?)\b"
)
# This splits "ten past six" or "half six" into the offset and the hour.
_OFFSET_AND_HOUR = re.compile(
    r"(?P<count>.+?)(?: min\w*)?[ -](?P<direction>past|after|to|till|before)(?:[ -](?P<hour>.+))?"
    r"|half (?P<hour_after_half>.+)"
)


def time_at(text: str, position: int, clock: float) -> tuple[Time, int] | None:
    """Return the time that starts at `position`, and the position where it ends.

    `clock` is the present time.
    """
    for pattern, role in _DURATION_PATTERNS:
        if match := pattern.match(text, position):
            time = _time_from_duration(match, role, clock)
            return (time, match.end()) if time else None
    if match := _BETWEEN.match(text, position):
        return _time_between(match[1] or match[3], match[2] or match[4], clock), match.end()
    for pattern, role in (*_CLOCK_PATTERNS, (_CLOCK_ALONE, TimeRole.AT)):
        match = pattern.match(text, position)
        if match is None or _is_a_count(match):
            continue
        end = match.end()
        if suffix := _ROLE_SUFFIX.match(text, end):
            is_start = re.search("earliest|later|after|onward", suffix[0])
            role = TimeRole.FROM if is_start else TimeRole.BY
            end = suffix.end()
        moment = _next_occurrence(match[1], clock)
        if role is TimeRole.FROM and not _has_no_hour(match[1]):
            moment = min(moment, _next_occurrence(match[1], clock - _JUST_PAST))
        return Time(role, moment), end
    return None


def _time_from_duration(match: re.Match[str], role: TimeRole, clock: float) -> Time | None:
    """Return the time at which the duration ends, or None if it does not count from now."""
    text = match.string
    has_no_preposition = match.start(1) == match.start()
    if has_no_preposition and _FROM_AN_EVENT.match(text, match.end()):
        return None
    if text.startswith((" of that", " of it", " of start"), match.end()):
        return None
    hours = _HOURS_WITHOUT_NUMBER.get(match[1].replace("-", " "))
    seconds = hours * _HOUR if hours else parse_duration(match[1])
    if has_no_preposition and match[0].endswith("from now"):
        role = TimeRole.AT
    return Time(role, clock + seconds, is_duration=True)


def _time_between(start_text: str, end_text: str, clock: float) -> Time:
    earliest_end = clock
    if _has_no_hour(end_text):
        earliest_end = max(clock, _next_occurrence(start_text, clock - _JUST_PAST))
    end = _next_occurrence(end_text, earliest_end)
    start = max(time for time in _occurrences(start_text, clock) if time < end)
    return Time(TimeRole.BETWEEN, end, start=start)


def _is_a_count(match: re.Match[str]) -> bool:
    """Return whether the number is not an hour, as in "dinner for two" and "at one end"."""
    if not re.fullmatch(_HOURS, match[1]):
        return False
    rest = match.string[match.end() :]
    return match[0].startswith(("for", "about")) or rest.startswith((" end", " point", " go"))


def _has_no_hour(text: str) -> bool:
    """Return whether the hour is left out, as in "by half past"."""
    return text.endswith(("past", " to"))


def _next_occurrence(text: str, clock: float) -> float:
    return min(time for time in _occurrences(text, clock) if time > clock)


def _occurrences(text: str, clock: float) -> list[float]:
    """Return every time near `clock` that these words could mean."""
    core = re.sub(rf"{_DAYTIME}+$|^tomorrow (at )?", "", text).strip()
    offset = 0.0
    if match := _OFFSET_AND_HOUR.fullmatch(core):
        count = 0.5 if match["hour_after_half"] else parse_number(match["count"])
        # "Half" and "quarter" are parts of an hour. Whole numbers are minutes.
        offset = count * (_HOUR if count < 1 else 60)
        if match["direction"] in ("to", "till", "before"):
            offset = -offset
        core = match["hour"] or match["hour_after_half"] or ""
    hours, minutes = _hours_and_minutes(core, text)
    midnight = clock - clock % DAY
    days = (1, 2) if "tomorrow" in text else (-1, 0, 1, 2)
    return [
        midnight + day * DAY + hour * _HOUR + minutes * 60 + offset
        for day in days
        for hour in hours
    ]


def _hours_and_minutes(core: str, text: str) -> tuple[list[int], float]:
    """Return the hours from 0 to 23 that `core` can mean, and its minutes.

    `core` is the part of `text` that has the hour and the minutes. The rest may say "pm".
    """
    if not core:
        return list(range(24)), 0
    if re.fullmatch(_NAMED, core):
        return [0 if "night" in core else 12], 0
    digits = re.fullmatch(r"(\d\d?)[:.h]?(\d\d)?", core)
    is_three_digits = len(core) == 3 and core.isdigit()
    if digits and not is_three_digits:
        hour_text, minute_text = digits.groups("")
    else:
        hour_text, minute_text = re.split(r"[ -]|$", core, maxsplit=1)
    hour = int(parse_number(hour_text))
    minutes = parse_number(re.sub(r"^oh?[ -]", "", minute_text)) if minute_text else 0
    if hour > 12 or hour_text.startswith("0"):
        return [hour], minutes
    if re.search(r"(?<![a-z])a\.?m\b|morning", text):
        return [hour % 12], minutes
    if re.search(r"(?<![a-z])p\.?m\b|afternoon|evening", text):
        return [hour % 12 + 12], minutes
    if "night" in text:
        return [hour % 12 + (12 if 5 <= hour < 12 else 0)], minutes
    return [hour % 12, hour % 12 + 12], minutes
