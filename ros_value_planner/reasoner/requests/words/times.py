"""Times as people say them, with the words that give them their part: by, after, until, at."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.english import either
from ros_value_planner.reasoner.requests.words.numbers import (
    BELOW_100,
    DIGIT,
    DURATION,
    number,
    seconds,
)
from ros_value_planner.world.clock import DAY

_HOUR = 3600.0
# "After six", said this soon after six, is now and not tomorrow morning.
_JUST_PAST = 4 * _HOUR

_NAMED = r"(?:(?:12 |twelve )?(?:noon|midday|midnight))"
_H = rf"(?:2[0-4]|[01]?\d|{DIGIT}|ten|eleven|twelve)(?![\w%]|[.,:]\d)"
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
    rf"{_OFFSET}[ -](?:{_NAMED}|{_H}|(?:1[0-2]|\d)(?=[ap]m))",  # ten past six
    rf"{_MINUTES}[ -]past\b|{_MINUTES} to{_ENDING}",  # half past
    _NAMED,
    r"(?:2[0-4]|[01]?\d)[:.h][0-5]\d(?!\d)",  # 18:30
    r"(?:[01]\d|2[0-3])[0-5]\d\b",  # 1830
    rf"{_H}[ -]{_SPOKEN_MINUTES}",  # six thirty
    r"(?:2[0-4]|[01]?\d)(?=[ap]\.?m|h\b)h?",  # 6pm
    rf"{_H}(?! (?:of|at a|by)\b)",  # six
)
_CLOCK = rf"(?:(?:tomorrow (?:at )?)?(?:{'|'.join(_FORMS)}){_DAYTIME}{{0,3}})"
_ROUGHLY = r"(?:(?:about|around|roughly|say|exactly|at least|at most|just|only) )?"


class Role(Enum):
    BY = auto()
    FROM = auto()
    UNTIL = auto()
    AT = auto()
    BETWEEN = auto()


class Time(NamedTuple):
    """On the household's clock. `start` is for BETWEEN alone."""

    role: Role
    time: float
    start: float = 0.0
    is_a_length: bool = False


_NEXT = r"(?:the next |the coming |another |the )?"
_STARTING = "(?:start|begin)(?:ing|ning)?"
_OCCASION = r"(?:\w+time|lunch|dinner|supper|the end of the \w+)"
_EVENT = r"(?:i|we|he|she|they|my|the|our)\b(?:[\w']* ){1,5}at"
_DEPARTURE = r"(?:\w+ ){0,3}(?:leaves?|left|gone|wakes? up|gets? up|(?<=after )(?:lunch|dinner)) at"
_LEADS = {
    Role.FROM: either(
        rf"""(?:no|not any|not) (?:earlier|sooner) than; not (?:before|until|till|til)(?: after)?
        (?:until|till) (?:after|past|gone); {_STARTING} (?:at|from|after); at or after; as of
        after; from; once it'?s(?: past| gone)?; past; not (?:until|till) {_EVENT}
        later than; (?:once|after) {_DEPARTURE}"""
    ),
    Role.BY: either(
        rf"""(?:by |at )?(?:no|not any|not) later than; not (?:after|past); (?:at|on) or before
        (?:by|before) {_OCCASION}(?:,| -| at); by; before; prior to; ahead of
        (?:deadline|due|cut-?off|limit)(?: is|'s| of|:)?(?: at)?; (?:have|got|'ve) (?:until|till?)
        take (?:until|till); any ?time (?:up (?:to|until)|until|till)
        between now and; (?:earlier|sooner) than; in time for(?: (?:\w+ ){{1,3}}at)?"""
    ),
    Role.UNTIL: either(
        f"""up (?:to|until|till); (?:until|till) {_EVENT}; (?:lasting |running )?until; '?till?
        through"""
    ),
    Role.AT: either("at; for; around; about; @"),
}
_BETWEEN = re.compile(
    rf"(?:between|from) ({_CLOCK}) ?(?:and|to|until|till?|through|-) ?({_CLOCK})"
    r"|(?=\d\d?[:.]\d\d|(?:\d\d? ?- ?)?\d\d?(?::\d\d)? ?[ap]m)"
    rf"({_CLOCK}) ?(?:to|until|-) ?({_CLOCK})"
)
_LED = [(re.compile(rf"{lead} {_ROUGHLY}({_CLOCK})"), role) for role, lead in _LEADS.items()]
_ALONE = re.compile(
    rf"(?=\d\d?:\d\d|\S+ ?(?:[ap]\.?m\b|o'? ?clock)|{_NAMED}|{_MINUTES} (?:past|to) )({_CLOCK})"
)
_LESS = "(?:under|less than|(?:no|not) (?:more|longer|later) than)"
_SPANS = {
    Role.FROM: rf"(?:after|wait(?: for)?|not for|{_STARTING} in|no (?:earlier|sooner) than) ",
    Role.UNTIL: "(?:for|during|over(?= the)) ",
    Role.BY: rf"(?:(?:with)?in |inside (?:of )?)?(?:{_LESS} )?",
}
_LENGTH = rf"{DURATION}|(?<=next )(?:half[ -])?hour(?: and a half)?|(?<=the )hour"
_SPANNED = [
    (re.compile(rf"{lead}{_ROUGHLY}{_NEXT}({_LENGTH})(?:'s?)?(?: time| from now)?"), role)
    for role, lead in _SPANS.items()
]
_UNCOUNTED = {"hour": 1.0, "half hour": 0.5, "hour and a half": 1.5}
# "An hour later" counts from a time that is not known.
_FROM_AN_EVENT = re.compile(r" (?:later|earlier|apart|afterwards|after (?:that|it|you))\b")
_AT_LIMIT = re.compile(
    r",? (?:at the (?:very )?(?:latest|earliest)|latest"
    r"|or (?:earlier|before|later|after)|onwards?)\b"
)


def time_at(text: str, position: int, clock: float) -> tuple[Time, int] | None:
    """And where it ends."""
    for pattern, role in _SPANNED:
        if match := pattern.match(text, position):
            if match.start(1) == position and _FROM_AN_EVENT.match(text, match.end()):
                return None
            if text.startswith((" of that", " of it", " of start"), match.end()):
                return None
            length = _UNCOUNTED.get(match[1].replace("-", " "), 0) * _HOUR or seconds(match[1])
            is_exact = match[0].endswith("from now") and match.start(1) == position
            return Time(
                Role.AT if is_exact else role, clock + length, is_a_length=True
            ), match.end()
    if match := _BETWEEN.match(text, position):
        first, last = match[1] or match[3], match[2] or match[4]
        end = _next(last, max(clock, _next(first, clock - _JUST_PAST)) if _is_bare(last) else clock)
        start = max(time for time in _readings(first, clock) if time < end)
        return Time(Role.BETWEEN, end, start), match.end()
    for pattern, role in (*_LED, (_ALONE, Role.AT)):
        if (match := pattern.match(text, position)) and not _is_a_count(text, match):
            end = match.end()
            if limit := _AT_LIMIT.match(text, end):
                is_start = re.search("earliest|later|after|onward", limit[0])
                role, end = Role.FROM if is_start else Role.BY, limit.end()
            time, past = _next(match[1], clock), _next(match[1], clock - _JUST_PAST)
            is_open = role is Role.FROM and not _is_bare(match[1])
            return Time(role, min(time, past) if is_open else time), end
    return None


def _is_a_count(text: str, match: re.Match[str]) -> bool:
    """As in "dinner for two", and "at one end"."""
    is_plain = re.fullmatch(_H, match[1]) is not None
    return is_plain and (
        match[0].startswith(("for", "about"))
        or text[match.end() :].startswith((" end", " point", " go"))
    )


def _is_bare(text: str) -> bool:
    """As in "by half past", which leaves the hour to be understood."""
    return text.endswith(("past", " to"))


def _next(text: str, clock: float) -> float:
    return min(time for time in _readings(text, clock) if time > clock)


def _readings(text: str, clock: float) -> list[float]:
    """Every time near `clock` that these words could mean."""
    core = re.sub(rf"{_DAYTIME}+$|^tomorrow (at )?", "", text).strip()
    offset = 0.0
    if part := re.fullmatch(
        r"(.+?)(?: min\w*)?[ -](past|after|to|till|before)(?:[ -](.+))?|half (.+)", core
    ):
        count = "half" if part[4] else part[1]
        offset = number(count) * (_HOUR if number(count) < 1 else 60)
        offset *= -1 if part[2] in ("to", "till", "before") else 1
        core = part[3] or part[4] or ""
    hours, minutes = _hours(core, text)
    midnight, days = clock - clock % DAY, (1, 2) if "tomorrow" in text else (-1, 0, 1, 2)
    return [
        midnight + day * DAY + hour * _HOUR + minutes * 60 + offset
        for day in days
        for hour in hours
    ]


def _hours(core: str, text: str) -> tuple[list[int], float]:
    if not core:
        return list(range(24)), 0
    if re.fullmatch(_NAMED, core):
        return [0 if "night" in core else 12], 0
    digits = (
        re.fullmatch(r"(\d\d?)[:.h]?(\d\d)?", core)
        if len(core) != 3 or not core.isdigit()
        else None
    )
    hour_text, minute_text = digits.groups("") if digits else re.split(r"[ -]|$", core, maxsplit=1)
    hour = int(number(hour_text))
    minutes = number(re.sub(r"^oh?[ -]", "", minute_text)) if minute_text else 0
    if hour > 12 or hour_text.startswith("0"):
        return [hour], minutes
    if re.search(r"(?<![a-z])a\.?m\b|morning", text):
        return [hour % 12], minutes
    if re.search(r"(?<![a-z])p\.?m\b|afternoon|evening", text):
        return [hour % 12 + 12], minutes
    if "night" in text:
        return [hour % 12 + (12 if 5 <= hour < 12 else 0)], minutes
    return [hour % 12, hour % 12 + 12], minutes
