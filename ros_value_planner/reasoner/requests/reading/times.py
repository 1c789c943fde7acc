"""Finding and reading times: of the clock, from now, parts of the day, weekdays and dates.

No model ever reads these.
"""

import contextlib
import datetime
import re
from typing import NamedTuple

from dateutil import parser as date_parser

from ros_value_planner.reasoner.requests.reading.english import either, words
from ros_value_planner.reasoner.requests.reading.foreign_times import in_english
from ros_value_planner.reasoner.requests.reading.meaning import Role
from ros_value_planner.reasoner.requests.reading.quantities import (
    BELOW_100,
    DIGIT,
    DURATION,
    NUMBER,
    NUMBER_WORDS,
    parse_duration,
    parse_number,
)
from ros_value_planner.world.clock import DAY

_HOUR = 3600.0
# If "after six" is said within this time after six, it means now, and not tomorrow morning.
_JUST_PAST = 4 * _HOUR
# On a named day, an hour without "am" or "pm" is taken to be in the twelve hours from this one.
_EARLIEST_HOUR = 6
_MAX_DAYS = 366
# These are the hours that each part of a day is taken to mean.
_DAYTIME = 8, 22
_PARTS = {
    "morning|first thing": (8, 12),
    "afternoon": (13, 18),
    "evening": (18, 22),
    "tonight|overnight|night": (19, 24),
    "breakfast(?: ?time)?": (8, 9),
    "lunch(?: ?time)?": (12, 13),
    "(?:dinner|supper|tea)(?: ?time)?": (18, 19),
    "bed ?time": (22, 23),
    "end of the day": (22, 24),
}
_WEEKDAYS = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
_SPELLED_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_ORDINALS = {word: day for day, word in enumerate(_SPELLED_ORDINALS.split(), 1)} | {"thirtieth": 30}

_NAMED = r"(?:(?:12 |twelve )?(?:noon|midday|midnight))"
PLAIN_HOUR = rf"(?:2[0-4]|[01]?\d|{DIGIT}|ten|eleven|twelve)(?![\w%]|[.,:/]\d)"
_MINUTES = either(
    rf"""(?:a )?quarter; half; (?:\d\d?|{BELOW_100}) min(?:ute)?s?; 25; 20; 10; 5; twenty[ -]five
    twenty; ten; five"""
)
_OFFSET = rf"(?:{_MINUTES}[ -](?:past|after|to|till|before)|(?:\d\d?|{BELOW_100}) past|half)"
_SPOKEN_MINUTES = rf"(?:(?:oh|o)[ -]{DIGIT}\b|(?=twen|thir|for|fif|ten){BELOW_100}|[0-5]\d\b)"
_FORMS = (
    rf"{_OFFSET}[ -](?:{_NAMED}|{PLAIN_HOUR}|(?:1[0-2]|\d)(?=[ap]m))",  # ten past six
    rf"{_MINUTES}[ -]past\b|{_MINUTES} to(?= ?(?:[.,;!?\n]|$))",  # half past
    _NAMED,
    r"(?:2[0-4]|[01]?\d)[:.h][0-5]\d(?!\d)",  # 18:30
    r"(?:[01]\d|2[0-3])[0-5]\d\b",  # 1830
    rf"{PLAIN_HOUR}[ -]{_SPOKEN_MINUTES}",  # six thirty
    r"(?:2[0-4]|[01]?\d)(?=[ap]\.?m|h\b|ish)h?",  # 6pm
    rf"{PLAIN_HOUR}(?! (?:of|at a|by|end|point|go|side)\b)",  # six
)
_SUFFIX = r"(?: ?[ap]\.m\.?| ?[ap]m\b| o'? ?clock| sharp|-?ish)"
CLOCK = rf"(?<![\w:.])(?:{'|'.join(_FORMS)}){_SUFFIX}{{0,2}}"
_LENGTH = rf"\b(?:{DURATION}|(?:(?<=next )|(?<=the ))(?:half[ -])?hour(?: and a half)?)(?:'s?)?"
_MONTH = either(
    """jan(?:uary)?; feb(?:ruary)?; mar(?:ch)?; apr(?:il)?; may; june?; july?; aug(?:ust)?
    sep(?:t|tember)?; oct(?:ober)?; nov(?:ember)?; dec(?:ember)?"""
)
_ORDINAL = r"\d\d?(?:st|nd|rd|th)"
_DATE = (
    rf"\d{{4}}-\d\d-\d\d|(?:the )?(?:{_ORDINAL}|\d\d?) (?:of )?{_MONTH}\b(?: 2\d\d\d)?"
    rf"|{_MONTH} (?:the )?(?:{_ORDINAL}|\d\d?)\b(?:,? 2\d\d\d)?|the {_ORDINAL}"
)
_WEEKDAY = rf"(?:(?:this|next) )?(?:coming )?(?:{'|'.join(_WEEKDAYS)})"
_DAY = (
    rf"\b(?:(?:the )?day after tomorrow|tomorrow|tmrw?|today|(?:{_WEEKDAY},? )?(?:{_DATE})"
    rf"|{_WEEKDAY}|(?:the|this) weekend|in {NUMBER} (?:days?|weeks?))\b(?!')"
)
_PART = rf"\b(?:{'|'.join(_PARTS)})\b"
_PERIOD = r"(?:morning|afternoon|evening|night)"
_DAY_AND_PART = (
    rf"(?:{_DAY}(?: {_PERIOD})?|\b(?:this|in the) {_PERIOD}|\bat night|\btonight|\bovernight)\b"
)
_RANGE = re.compile(rf"({CLOCK}) ?(?:and|to|until|till?|through|-) ?({CLOCK})")
_PREFIXES = {
    Role.FROM: either(
        """not? (?:earlier|sooner) than; not (?:before|until|till); start(?:ing)? (?:at|from|in)
        after; from; wait(?: for| until| till)?"""
    ),
    Role.BY: either(
        """not? later than; not after; by; before; within(?: the next)?; in under; in less than
        in the next"""
    ),
    Role.UNTIL: either("until; till?; for(?: the next)?(?= (?:\\S+ ){0,4}(?:hours?|min))"),
    Role.WHEN: either("at; around; for(?= \\d+:); on(?! this| next| to); in"),
}
_PREFIX = "|".join(f"(?P<{role}>{prefix})" for role, prefix in _PREFIXES.items())
_SURE_CLOCK = rf"(?=\d\d?:\d\d|\S+ ?(?:[ap]\.?m\b|o'? ?clock)|{_NAMED}){CLOCK}"
_TWO_CLOCKS = rf"{CLOCK} ?(?:and|to|until|till?|-) ?{CLOCK}"
_EXPRESSION = re.compile(
    rf"(?:(?P<between>\b(?:between|from) {_TWO_CLOCKS}|\b\d\d?-\d\d? ?[ap]m\b)"
    rf"|\b(?:{_PREFIX}) (?:about |the (?=hour))?"
    rf"(?:{_LENGTH}(?: time)?|{_DAY_AND_PART}(?: (?:at )?{CLOCK})?|(?<!\bon )(?<!\bin ){CLOCK})"
    rf"|{_DAY_AND_PART}(?: at {CLOCK})?|{_SURE_CLOCK})"
    rf"(?: (?:on )?{_DAY_AND_PART})?(?P<latest> at the latest)?"
)
_COUNTS_THINGS = re.compile(rf"\b(?:the|those|these|other|first|last|of) {PLAIN_HOUR}\W*$")
# A time with one of these words repeats, is past, or counts from something that is not known.
_NOT_ONE_COMING_TIME = words("every each daily ago yesterday apart week weeks month year halb")
_OFFSET_AND_HOUR = re.compile(
    r"(?P<count>.+?)(?: min\w*)?[ -](?P<direction>past|after|to|till|before)(?:[ -](?P<hour>.+))?"
    r"|half (?P<hour_after_half>.+)"
)


class Now(NamedTuple):
    """The present time on the household's clock, and today's date."""

    clock: float
    date: datetime.date

    @property
    def midnight(self) -> float:
        return self.clock - self.clock % DAY


class Period(NamedTuple):
    """Two times on the household's clock. They are equal if the words name a moment."""

    start: float
    end: float
    # It was given as a length of time from now, as in "within an hour".
    is_duration: bool = False
    # The words name a part of a day, or a whole day, so the hours are assumed.
    is_vague: bool = False


class FoundTime(NamedTuple):
    """Where a time is in a text, and the role that its preposition gives it."""

    start: int
    end: int
    role: Role


def find_times(text: str) -> list[FoundTime]:
    """Find the English words that are clearly a time."""
    found = []
    for match in _EXPRESSION.finditer(text):
        roles = [role for role in (Role.BETWEEN, *_PREFIXES) if match[role]]
        role = Role.BY if match["latest"] else next(iter(roles), Role.WHEN)
        found.append(FoundTime(match.start(), match.end(), role))
    return found


def read_time(text: str, role: Role, now: Now) -> Period | None:
    """Return the time that these words name, or None unless all their numbers could be read."""
    text = _with_ordinals_in_digits(in_english(text))
    first, _, second = re.split(r"( (?:and|to|until|till) |$)", text, maxsplit=1)
    # In "from ten tonight until seven", each end has its own day.
    if role is Role.BETWEEN and second and re.search(f"(?:{_DAY}|{_PART})$", first):
        start = _read(first, Role.FROM, now)
        later = now._replace(clock=start.start) if start and not re.search(_DAY, second) else now
        end = _read(second, Role.UNTIL, later)
        return Period(start.start, end.end) if start and end and start.start < end.end else None
    return _read(text, role, now)


def named_day(text: str) -> str:
    """Return the words of a time that name its day. They are "" if it has none."""
    return _take(_DAY, _with_ordinals_in_digits(in_english(text)))[0]


def times_of_day(text: str, part: str = "") -> list[float]:
    """Return each time of day that a clock's words can mean, in this part of the day."""
    own_part = re.search(_PERIOD, text)
    half = own_part[0] if own_part else part
    if half and not re.search(f"{_PERIOD}|breakfast", half):
        half = "afternoon"
    words = f"{_take(CLOCK, text)[0]} {half}"
    return sorted({time % DAY for time in _occurrences(words, None, Now(0, datetime.date.min))})


def hours_of_part(part: str) -> tuple[float, float]:
    """Return the times of day at which a part of the day, such as "evening", starts and ends."""
    start, end = next(span for names, span in _PARTS.items() if re.fullmatch(names, part))
    return start * _HOUR, end * _HOUR


def read_past_time(text: str, now: Now) -> Period | None:
    """Return the part of the past that words such as "this morning" name."""
    text = in_english(text)
    if length := re.search(_LENGTH, text.replace("last hour", "1 hour")):
        return Period(now.clock - _seconds(length[0]), now.clock)
    is_yesterday = "yesterday" in text or "last night" in text
    if not (is_yesterday or "today" in text or re.search(_PART, text)):
        return None
    hours = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 30)}
    start, end = next((span for part, span in hours.items() if part in text), (0, 24))
    midnight = now.midnight - DAY * is_yesterday
    return Period(midnight + start * _HOUR, midnight + end * _HOUR)


def _read(text: str, role: Role, now: Now) -> Period | None:
    day_words, rest = _take(_DAY, text)
    part, rest = _take(_PART, rest)
    day = _days_ahead(day_words, now.date) if day_words else None
    if day_words and (day is None or not 0 <= day <= _MAX_DAYS):
        return None
    both_ends = _RANGE.search(rest) if role is Role.BETWEEN else None
    if both_ends:
        period = _between(both_ends[1], f"{both_ends[2]} {part}", day, now)
        rest = rest.replace(both_ends[0], "")
    elif (length := re.search(rf"{_LENGTH}(?! (?:past|to|after|before) )", rest)) and not day_words:
        moment = now.clock + _seconds(length[0])
        is_from_now = not re.search(r"later(?! than)|earlier(?! than)|after (?:that|it|you)", rest)
        period = Period(moment, moment, is_duration=True) if is_from_now else None
        rest = rest.replace(length[0], "")
    elif (clock := re.search(CLOCK, rest)) and not _COUNTS_THINGS.search(rest):
        period = _moment(f"{clock[0]} {part}", day, role, now)
        rest = rest.replace(clock[0], "", 1)
    elif part or day_words:
        period = _part_of_day(part, day, "weekend" in day_words, now)
    else:
        return None
    unread = set(re.findall(r"\w+", rest))
    has_number = any(word in NUMBER_WORDS or word[0].isdigit() for word in unread)
    if has_number or unread & _NOT_ONE_COMING_TIME or re.search(_DAY, rest):
        return None
    return period


def _with_ordinals_in_digits(text: str) -> str:
    def in_digits(match: re.Match[str]) -> str:
        tens = NUMBER_WORDS[match[1]] if match[1] else 0
        return f"{tens + _ORDINALS[match[2]]}th"

    ordinals = "|".join(_ORDINALS)
    return re.sub(rf"(?<=the )(?:(twenty|thirty)[ -])?({ordinals})\b(?! thing)", in_digits, text)


def _take(pattern: str, text: str) -> tuple[str, str]:
    """Return the first match, or "" if there is none, and the text without it."""
    match = re.search(pattern, text)
    return (match[0], text.replace(match[0], " ", 1).strip()) if match else ("", text)


def _seconds(length: str) -> float:
    hours = {"hour": 1.0, "half hour": 0.5, "hour and a half": 1.5}.get(length.replace("-", " "))
    return hours * _HOUR if hours else parse_duration(length)


def _days_ahead(text: str, today: datetime.date) -> int | None:
    if text == "today" or "tomorrow" in text or text.startswith("tmr"):
        return 2 if "after" in text else int(text != "today")
    if match := re.fullmatch(r"in (.+) (day|week)s?", text):
        return round(parse_number(match[1]) * (7 if match[2] == "week" else 1))
    if "weekend" in text:
        return max(0, _WEEKDAYS.index("saturday") - today.weekday())
    weekday = next((number for number, name in enumerate(_WEEKDAYS) if name in text), None)
    if written := re.search(_DATE, text):
        date = _next_date(written[0], today)
        return (date - today).days if date and weekday in (None, date.weekday()) else None
    assert weekday is not None
    # Today's own weekday means next week's, unless it is called "this".
    return (weekday - today.weekday()) % 7 or (0 if text.startswith("this") else 7)


def _next_date(text: str, today: datetime.date) -> datetime.date | None:
    """Return the first such date from today, filling in its month or year if they are missing."""
    for months in range(13):
        years, month = divmod(today.month - 1 + months, 12)
        default = datetime.datetime(today.year + years, month + 1, 1)
        with contextlib.suppress(ValueError, OverflowError):
            date = date_parser.parse(text.replace("the ", ""), default=default).date()
            if date >= today:
                return date
    return None


def _part_of_day(part: str, day: int | None, is_weekend: bool, now: Now) -> Period | None:
    hours = next((span for names, span in _PARTS.items() if re.fullmatch(names, part)), _DAYTIME)
    if day == 0 and not part:
        hours = 0, 24
    start, end = (now.midnight + (day or 0) * DAY + hour * _HOUR for hour in hours)
    if is_weekend and now.date.weekday() != _WEEKDAYS.index("sunday"):
        end += DAY
    if end <= now.clock and day is None:
        start, end = start + DAY, end + DAY
    return Period(start, end, is_vague=True) if end > now.clock else None


def _moment(text: str, day: int | None, role: Role, now: Now) -> Period | None:
    may_be_past = role is Role.FROM and not day and not _has_no_hour(text)
    after = now.clock - _JUST_PAST if may_be_past else now.clock
    moment = min((time for time in _occurrences(text, day, now) if time > after), default=None)
    return None if moment is None else Period(moment, moment)


def _between(start_text: str, end_text: str, day: int | None, now: Now) -> Period | None:
    earliest_end = now.clock
    if _has_no_hour(end_text) and (opening := _moment(start_text, day, Role.FROM, now)):
        earliest_end = max(now.clock, opening.start)
    periods = []
    for end in _occurrences(end_text, day, now):
        if end > earliest_end:
            starts = _occurrences(start_text, None, now._replace(clock=end))
            periods.append(Period(max(time for time in starts if time < end), end))
    # "Between midnight and five" ends in the morning, although five in the afternoon comes first.
    return min(periods, key=lambda each: (each.end - each.start > DAY / 2, each.end), default=None)


def _has_no_hour(text: str) -> bool:
    """Return whether the hour is left out, as in "by half past"."""
    return text.strip().endswith(("past", " to"))


def _occurrences(text: str, day: int | None, now: Now) -> list[float]:
    """Return every time that these words could mean, on that day or else near now."""
    core = re.sub(rf"{_SUFFIX}*\s*(?:{_PART})?$", "", text).strip()
    offset = 0.0
    if match := _OFFSET_AND_HOUR.fullmatch(core):
        count = 0.5 if match["hour_after_half"] else parse_number(match["count"])
        # "Half" and "quarter" are parts of an hour. Whole numbers are minutes.
        offset = count * (_HOUR if count < 1 else 60)
        if match["direction"] in ("to", "till", "before"):
            offset = -offset
        core = match["hour"] or match["hour_after_half"] or ""
    hours, minutes = _hours_and_minutes(core, text)
    if day and len(hours) == 2:
        hours = [hour for hour in hours if _EARLIEST_HOUR <= hour < _EARLIEST_HOUR + 12]
    return [
        now.midnight + days * DAY + hour * _HOUR + minutes * 60 + offset
        for days in ((-1, 0, 1, 2) if day is None else (day,))
        for hour in hours
    ]


def _hours_and_minutes(core: str, text: str) -> tuple[list[int], float]:
    """Return the hours after midnight that `core` can mean, and its minutes.

    `core` is the part of `text` that has the hour and the minutes. The rest may say "pm".
    """
    if not core:
        return list(range(24)), 0
    if re.fullmatch(_NAMED, core):
        return [24 if "night" in core else 12], 0
    if digits := re.fullmatch(r"(\d\d?)[:.h]?(\d\d)?", core):
        hour_text, minute_text = digits.groups("")
    else:
        hour_text, minute_text = re.split(r"[ -]|$", core, maxsplit=1)
    hour = int(parse_number(hour_text))
    minutes = parse_number(re.sub(r"^oh?[ -]", "", minute_text)) if minute_text else 0
    if hour > 12 or hour_text.startswith("0"):
        return [hour], minutes
    if re.search(r"(?<![a-z])a\.?m\b|morning|breakfast", text):
        return [hour % 12], minutes
    if re.search(r"(?<![a-z])p\.?m\b|afternoon|evening", text):
        return [hour % 12 + 12], minutes
    if "night" in text:
        return [hour % 12 + (12 if 5 <= hour < 12 else 24)], minutes
    return [hour % 12, hour % 12 + 12], minutes
