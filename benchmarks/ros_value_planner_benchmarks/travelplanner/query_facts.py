"""Reads the numbers, dates, money and places of a travel query with regular expressions."""

import calendar
import re
from collections.abc import Mapping
from datetime import date, timedelta

_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNT = rf"\b(\d+|{'|'.join(_WORDS)})\b"
_MONTHS = calendar.month_abbr[1:]
_MONTH = rf"\b({'|'.join((*calendar.month_name[1:], *_MONTHS))})\b\.?"
_DAY = r"\b(\d{1,2})(?:st|nd|rd|th)?\b"
_UNTIL = r"\s*(?:to|and|until|till|through|-|\u2013)\s*(?:the )?"
_AMOUNT = r"(\d+(?:,\d{3})*(?:\.\d+)?)(k\b)?"
_TRAVELLERS = r"people|persons?|individuals?|travell?ers?|passengers?|friends|guests|members|of us"
_PAIR = r"\b(?:duo|pair|couple(?! of)|my \w+ and (?:I|me|myself)|me and my|with my (?:\w+))\b"
_ALONE = r"\b(?:solo|alone|myself|lone|single (?:person|travell?er)|an individual)\b"
_LEAVING = (
    r"(?:from|out of|leav\w+|depart\w*|(?:start|begin|commenc|originat|initiat)\w*"
    r"(?: \w+){0,3}? (?:in|at))\s+$"
)


class UnreadableQueryError(Exception):
    """The query leaves out something that no trip can be planned without."""


def _search(pattern: str, query: str) -> re.Match[str] | None:
    return re.search(pattern, query, re.IGNORECASE)


def _number(word: str) -> int:
    return int(word) if word.isdigit() else _WORDS.index(word.lower()) + 1


def budget(query: str) -> float:
    """Return the budget in dollars. Raises UnreadableQueryError if none is given."""
    amount = rf"(?:\$|USD)\s?{_AMOUNT}|{_AMOUNT}\s?(?:dollars|USD|\$)"
    # Where several sums are named, the budget is the one that follows the word.
    found = _search(rf"budget[^.?$]*?(?:{amount})", query) or _search(amount, query)
    if not found:
        raise UnreadableQueryError("no budget is given")
    return float((found[1] or found[3]).replace(",", "")) * (1000 if found[2] or found[4] else 1)


def people(query: str) -> int:
    """Return the number of travellers."""
    group = _search(rf"\b(?:group|party|family|team) of {_COUNT}", query)
    whole = group or _search(rf"{_COUNT}[ -](?:{_TRAVELLERS})\b", query)
    if whole:
        return _number(whole[1])
    if adults := _search(rf"{_COUNT} adults?\b", query):
        children = _search(rf"{_COUNT} (?:child|kid)", query)
        return _number(adults[1]) + (_number(children[1]) if children else 0)
    if bare := _search(rf"\b(?:for|we are|we're) {_COUNT}(?![ -](?:day|night|week|cit))", query):
        return _number(bare[1])
    if _search(r"\btrio\b", query):
        return 3
    if _search(_PAIR, query):
        return 2
    # "We" with no number means two people.
    return 2 if _search(r"\b(?:we|our)\b", query) and not _search(_ALONE, query) else 1


def _days(query: str) -> int | None:
    if found := _search(rf"{_COUNT}[ -]days?\b", query):
        return _number(found[1])
    return 7 if _search(r"\bweek(?:long)?\b", query) else None


def dates(query: str) -> tuple[date, date]:
    """Return the first day and the last. Raises UnreadableQueryError if they are not given."""
    spelt = re.sub(
        rf"{_DAY}(?:{_UNTIL}{_DAY})? (?:of )?{_MONTH}",
        lambda found: " to ".join(f"{found[3]} {day}" for day in found.group(1, 2) if day),
        query,
    )
    spelt = re.sub(rf"{_MONTH} {_DAY}{_UNTIL}{_DAY}(?![ -](?:day|cit))", r"\1 \2 to \1 \3", spelt)
    year = re.search(r"(?<![$\d])\b20\d\d\b", query)
    try:
        named = [date.fromisoformat(day) for day in re.findall(r"\d{4}-\d\d-\d\d", query)]
        if year:
            for month, day in re.findall(rf"{_MONTH} (?:the )?{_DAY}", spelt, re.IGNORECASE):
                named.append(date(int(year[0]), _MONTHS.index(month[:3].title()) + 1, int(day)))
    except ValueError:
        raise UnreadableQueryError("it names a day that is not in the calendar") from None
    if len(set(named)) > 1:
        first = named[0]
        last = next(day for day in named if day != named[0])
        return first, last if last > first else last.replace(year=last.year + 1)
    days = _days(query)
    if named and days:
        return named[0], named[0] + timedelta(days - 1)
    raise UnreadableQueryError("no dates are given")


def city_count(query: str) -> int | None:
    """Return the number of cities to visit, or None if it is not given."""
    found = _search(rf"{_COUNT}[ -](?:(?!days?\b)[a-z]+ ){{0,2}}(?:cit(?:y|ies)|towns?)\b", query)
    return _number(found[1]) if found else None


def places(query: str, states: Mapping[str, str]) -> tuple[str, str]:
    """Return the origin, and the city or state to visit. `states` has the state of each city."""
    names = sorted({*states, *states.values()}, key=len, reverse=True)
    named = list(re.finditer(rf"\b(?:{'|'.join(map(re.escape, names))})\b", query))
    cities = [found for found in named if found[0] in states]
    left = [found for found in cities if _search(_LEAVING, query[: found.start()])]
    origin = next(iter(left + cities), None)
    if not origin:
        raise UnreadableQueryError("no known city is named")
    others = [
        found[0]
        for found in named
        # The state in "Charlotte in North Carolina" only says which Charlotte.
        if found is not origin and query[origin.end() : found.start()] not in (", ", " in ")
    ]
    other_cities = [name for name in others if name in states and name != origin[0]]
    regions = [name for name in others if name in states.values()]
    likeliest = regions + other_cities if (city_count(query) or 1) > 1 else other_cities + regions
    if not likeliest:
        raise UnreadableQueryError("no known destination is named")
    return origin[0], likeliest[0]
