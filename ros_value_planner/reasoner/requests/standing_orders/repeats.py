"""Finding the English words that say on which days, and at which times, something is repeated."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace

from ros_value_planner.reasoner.requests.reading.english import (
    DETERMINERS,
    either,
    is_typo_for,
    words,
)
from ros_value_planner.reasoner.requests.reading.quantities import BELOW_100, parse_number
from ros_value_planner.reasoner.requests.reading.times import CLOCK, PLAIN_HOUR
from ros_value_planner.world.day.times import WEEK

# This stands in the text for each phrase that has been taken out of it.
GAP = "\0"

_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_WORKING_DAY = "(?:week ?(?:day|night)|work(?:ing)? ?day|school day)"
_RANGE = rf"{_DAY}s? ?(?:to|through|thru|till?|-) ?{_DAY}s?"
_ONE_DAY = rf"(?:{_RANGE}|(?:{_DAY}|{_WORKING_DAY}|weekend)s?)\b(?!')"
_DAYS = rf"{_ONE_DAY}(?:(?:,? (?:and|&|or)|,) (?:on |every )?{_ONE_DAY})*"
_PART = either("morning; afternoon; evening; night; (?:breakfast|lunch|dinner|supper|bed) ?time")
_PARTS = rf"{_PART}s?(?: and (?:every |each )?{_PART}s?)?\b"
_START = rf"(?:today|tomorrow|(?:next |this )?{_DAY})\b"
# The "on" of "turn the lamp on every day" belongs to the task.
_EVERY = r"(?:^on |(?<=, )on |\b)(?:every|evry|evey|each)(?: and every| single)?"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
_FREQUENCIES = {
    "minute": "MINUTELY",
    "hour": "HOURLY",
    "day": "DAILY",
    "week": "WEEKLY",
    "month": "MONTHLY",
}
_ADVERBS = {
    "hourly": "hour",
    "daily": "day",
    "everyday": "day",
    "weekly": "week",
    "monthly": "month",
}
# In "my daily paper", nothing is repeated.
_NO_ADJECTIVE = "".join(rf"(?<!\b{word} )" for word in (*sorted(DETERMINERS), "s"))
_HALF_OF_DAY = r"(?: in the (?:morning|afternoon|evening)\b| at night\b)?"
_SURE_CLOCK = rf"(?!{PLAIN_HOUR}(?! ?(?:[ap]\.?m|o'? ?clock|past|to {PLAIN_HOUR})))(?:{CLOCK})"
_NEXT_CLOCK = rf"(?:(?:again )?at {CLOCK}|{_SURE_CLOCK}|{CLOCK}(?= ?(?:[{GAP},.]|to\b|$)))"
_CLOCKS = rf"{CLOCK}{_HALF_OF_DAY}(?:(?:,? and|,) {_NEXT_CLOCK}{_HALF_OF_DAY})*"
_SHORT_DAY = r"(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
_SHORT_DAYS = re.compile(
    rf"(?:\b(?:every|each) |\b(?={_SHORT_DAY} ?(?:-|to) ?{_SHORT_DAY}))"
    rf"{_SHORT_DAY}(?: ?(?:-|to|and|,|&|/) ?{_SHORT_DAY})*"
)
_AFTER_EVERY = re.compile(r"(?:(?<=\bevery )|(?<=\beach ))[a-z]{5,}\b")
_PERIODS = words(
    """morning afternoon evening night month weekday weekend
    monday tuesday wednesday thursday friday saturday sunday"""
)
_MIN_TYPO_SIMILARITY = 0.8
# These words say that something is repeated, in a way that the rules cannot read.
UNREAD_REPEAT = re.compile(
    r"\b"
    + either(
        r"""whenever(?! (?:you|u|it suits|(?:it's |it is )?(?:convenient|possible|ready))\b) \w+
        (?:every|each) (?:\w+ ){0,2}(?:time|hour|minute|day|night|week|month|year|often|then)s?
        regularly; routinely; annually; yearly; fortnightly; remind(?= \w+ (?:to|at|in)\b)
        cada (?:día|mañana|tarde|noche|semana|vez); tod[oa]s l[oa]s (?:días|mañanas|tardes|noches)
        chaque (?:jour|matin|soir|nuit|semaine|fois); tous les (?:jours|matins|soirs); täglich
        jede[ns]? (?:tag|morgen|abend|nacht|woche|mal); immer wenn"""
    )
    + r"\b"
)
# These words limit an order to some days, or ask for something at once.
ONE_OCCASION = re.compile(
    r"\b(?:now|today|tonight|(?:this|next|that) (?:time|week|month|year|once)"
    r"|(?:for|until|till) (?:\w+ ){0,3}(?:day|week|month|fortnight)s?)\b"
)


@dataclass
class Repeat:
    """What some words say about when. Its times of day are still words."""

    is_repeated: bool = False
    days: list[str] = field(default_factory=list)
    except_days: list[str] = field(default_factory=list)
    # These are the parts of a recurrence rule, if the days do not say it all.
    frequency: str = ""
    interval: int = 0
    day_of_month: str = ""
    # This is set by words such as "twice a day".
    count: int = 0
    parts: list[str] = field(default_factory=list)
    at: list[str] = field(default_factory=list)
    by: str = ""
    # The time was given as "after six" or "from six".
    is_open_ended: bool = False
    starts: str = ""
    # The words give different times for different days or tasks.
    is_mixed: bool = False

    @property
    def has_time(self) -> bool:
        return bool(self.at or self.by or self.parts)

    @property
    def is_weekly(self) -> bool:
        """Whether every week is the same, so that the days say it all."""
        return self.frequency in ("", "DAILY", "WEEKLY") and self.interval <= 1

    def changed_by(self, other: "Repeat") -> "Repeat":
        """Return this repeat, with whatever the other says in the place of its own."""
        kept = self
        if other.at or other.by:
            kept = replace(kept, at=[], by="", is_open_ended=False)
        if other.days or other.frequency:
            kept = replace(kept, days=[], except_days=[])
        changes = {each.name: getattr(other, each.name) for each in fields(other)}
        return replace(kept, **{name: value for name, value in changes.items() if value})


def take_repeat(text: str, *, with_times: bool = True) -> tuple[Repeat, str]:
    """Return what the text says about when, and the text with a GAP for each of those phrases."""
    text = _AFTER_EVERY.sub(_without_typo, text)
    taker = _Taker(_SHORT_DAYS.sub(_with_full_names, text))
    taker.take_days()
    if with_times:
        taker.take_times()
    return taker.repeat, taker.text


def _without_typo(match: re.Match[str]) -> str:
    """Correct "every nigth", which would otherwise be dropped, and leave a single request."""
    word = match[0]
    close = difflib.get_close_matches(word, _PERIODS, n=1, cutoff=_MIN_TYPO_SIMILARITY)
    return close[0] if close and word != f"{close[0]}s" and is_typo_for(word, close[0]) else word


@dataclass
class _Taker:
    text: str
    repeat: Repeat = field(default_factory=Repeat)
    _day_phrases: int = 0

    def take_days(self) -> None:
        ordinal = "|".join(_ORDINALS)
        self._take(
            rf"\b(?:on )?the (?:(?P<nth>{ordinal})(?: (?P<day>{_DAY})| day)?|(?P<date>\d\d?)\w\w)"
            r" (?:of|in) (?:every|each) month\b",
            self._day_of_month,
        )
        self._take(
            rf"\b(?:except|but not|but|apart from|other than) (?:for |on |at )?(?:the )?({_DAYS})",
            lambda match: self.repeat.except_days.extend(_days_in(match[1])),
        )
        self._take(
            rf"{_EVERY} (?P<other>other |second |alternate )?{_DAYS}(?: {_PARTS})?", self._days
        )
        # Without "every", only a plural or a range says that it is more than one day.
        self._take(
            rf"\b(?:(?:on|at|during|from) (?:the )?)?(?P<other>)"
            rf"(?=(?:{_ONE_DAY}(?:,? and|,) )*"
            rf"(?:{_RANGE}|\w+ ?(?:day|night|end)s\b|\w+ {_PART}s\b))"
            rf"{_DAYS}(?: {_PARTS})?",
            self._days,
        )
        self._take(
            rf"{_EVERY} {_PARTS}|\b(?:in the |at )?(?:(?<=in the )|(?<!the ))"
            rf"(?:morning|afternoon|evening)s\b(?: and {_PART}s)?|\bat nights\b|\bnightly\b",
            self._days,
        )
        units = "|".join(_FREQUENCIES)
        self._take(
            rf"{_EVERY} (?:(?P<count>other|second|alternate|half(?: an)?|\d+|{BELOW_100}) )?"
            rf"(?P<unit>{units}|fortnight)s?\b(?: of the week)?",
            self._interval,
        )
        self._take(
            rf"\b(?:(?P<count>once|twice|\w+ times) (?:an?|per) (?P<unit>{units})"
            rf"|(?:(?P<times>once|twice) |on an? |{_NO_ADJECTIVE})(?P<adverb>{'|'.join(_ADVERBS)})"
            r"(?: basis)?)\b",
            self._adverb,
        )
        if self.repeat.is_repeated:
            self._take(rf"\b(?:starting|beginning|from)(?: on| from)? ({_START})", self._start)
        if self.repeat.frequency == "WEEKLY":
            self._take(rf"\b(?:on )?(?P<other>){_DAYS}(?: {_PARTS})?", self._days)
        if self.repeat.frequency == "MONTHLY":
            self._take(r"\bon the (?P<nth>)(?P<date>\d\d?)(?:st|nd|rd|th)\b", self._day_of_month)

    def take_times(self) -> None:
        repeat = self.repeat
        phrases = self._take(
            rf"\b(?:between|from) (?P<start>{CLOCK}{_HALF_OF_DAY}) ?(?:and|to|until|till?|-) ?"
            rf"(?P<end>{CLOCK}{_HALF_OF_DAY})",
            self._span,
        )
        self._take(rf"\b(?:by|before|no later than) ({CLOCK}{_HALF_OF_DAY})", self._deadline)
        phrases += self._take(
            rf"(?:\b(?P<word>at(?: about| around)?|around|after|from) |(?<!until )(?<!till )"
            rf"(?<![\w-])(?=(?:{_SURE_CLOCK})))(?P<clocks>{_CLOCKS})",
            self._clocks,
        )
        self._take(
            r"\b(?:(?:first thing )?in the (?:morning|afternoon|evening)|(?:last thing )?at night"
            rf"|at {_PART}|overnight)\b",
            lambda match: repeat.parts.extend(re.findall(_PART, match[0])),
        )
        repeat.is_mixed |= phrases > 1 and (self._day_phrases > 1 or not self._is_one_run())
        repeat.is_mixed |= self._day_phrases > 1 and not self._is_one_run()
        if len(repeat.parts) == len(repeat.at) > 1 and self._is_one_run() and not repeat.days:
            repeat.is_mixed = False

    def _is_one_run(self) -> bool:
        """Return whether no task stands between the phrases that were taken."""
        return not re.search(rf"{GAP}.*\b(?!and\b)\w+.*{GAP}", self.text)

    def _take(self, pattern: str, note: Callable[[re.Match[str]], None]) -> int:
        """Pass each match to `note`, and leave a gap for it. Return how many there were."""

        def taken(match: re.Match[str]) -> str:
            note(match)
            return GAP

        self.text, count = re.subn(pattern, taken, self.text)
        return count

    def _days(self, match: re.Match[str]) -> None:
        self._day_phrases += 1
        self.repeat.is_repeated = True
        self.repeat.days += _days_in(match[0])
        self.repeat.parts += re.findall(_PART, match[0])
        if match.groupdict().get("other"):
            self.repeat.frequency, self.repeat.interval = "WEEKLY", 2

    def _interval(self, match: re.Match[str]) -> None:
        unit = match["unit"]
        is_other = match["count"] in ("other", "second", "alternate")
        count = 2 if is_other else parse_number(match["count"] or "1")
        if unit == "fortnight":
            unit, count = "week", 2 * count
        elif unit == "hour" and count < 1:
            unit, count = "minute", 30
        self._set_frequency(unit, int(count))

    def _adverb(self, match: re.Match[str]) -> None:
        said = match["count"] or match["times"] or "once"
        self.repeat.count = {"once": 1, "twice": 2}.get(said) or _number(said.split()[0])
        self._set_frequency(match["unit"] or _ADVERBS[match["adverb"]], 1)

    def _set_frequency(self, unit: str, interval: int) -> None:
        repeat = self.repeat
        repeat.is_mixed |= repeat.frequency not in ("", "DAILY", _FREQUENCIES[unit])
        repeat.is_repeated = True
        repeat.frequency, repeat.interval = _FREQUENCIES[unit], interval

    def _day_of_month(self, match: re.Match[str]) -> None:
        self._set_frequency("month", 1)
        number = _ORDINALS[match["nth"]] if match["nth"] else int(match["date"])
        day = match.groupdict().get("day")
        rule = f"BYDAY={number}{day[:2].upper()}" if day else f"BYMONTHDAY={number}"
        self.repeat.day_of_month = rule

    def _start(self, match: re.Match[str]) -> None:
        self.repeat.starts = match[1]

    def _span(self, match: re.Match[str]) -> None:
        self.repeat.at.append(match["start"])
        self.repeat.by = match["end"]

    def _deadline(self, match: re.Match[str]) -> None:
        self.repeat.is_mixed |= bool(self.repeat.by)
        self.repeat.by = match[1]

    def _clocks(self, match: re.Match[str]) -> None:
        self.repeat.at += re.findall(rf"{CLOCK}{_HALF_OF_DAY}", match["clocks"])
        self.repeat.is_open_ended |= match["word"] in ("after", "from")


def _with_full_names(days: re.Match[str]) -> str:
    names = {name[:3]: f"{name}day" for name in re.findall(r"\w+(?=[|)])", _DAY)}
    return re.sub(rf"\b{_SHORT_DAY}", lambda day: names[day[0][:3]], days[0].replace("/", ", "))


def _number(word: str) -> int:
    """Return -1 for a word such as "several", which no number of times equals."""
    return int(parse_number(word)) if re.fullmatch(rf"\d+|{BELOW_100}", word) else -1


def _days_in(text: str) -> list[str]:
    days: list[str] = []
    for phrase in re.findall(_ONE_DAY, text):
        if named := [WEEK.index(name[:3]) for name in re.findall(_DAY, phrase)]:
            length = (named[-1] - named[0]) % len(WEEK) + 1
            days += [WEEK[(named[0] + step) % len(WEEK)] for step in range(length)]
        else:
            days += WEEK[5:] if "weekend" in phrase else WEEK[:5]
    return days
