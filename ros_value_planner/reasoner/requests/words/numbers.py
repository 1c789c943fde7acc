"""Numbers, amounts and lengths of time, in digits or in English. No model ever reads these."""

import re
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: value for value, word in enumerate(_SMALL.split())}
VALUES |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 1000, "dozen": 12}

DIGIT = "(?:one|two|three|four|five|six|seven|eight|nine)"
BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -]{DIGIT})?|{_SMALL.replace(' ', '|')})\b"
_SPELLED = (
    rf"(?:(?:(?:{BELOW_100}|a) (?:hundred|thousand|dozen)\b(?: and(?= {BELOW_100}))? ?){{1,2}}"
    rf"(?:{BELOW_100})?|{BELOW_100})"
)
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+/[1-9]\d?|\d{1,9}(?:[.,]\d{1,6})?|\.\d{1,6})"
_PART = r"(?:half|(?:a |one )?quarter(?: of)?|three[ -]quarters(?: of)?)"
_MORE = r"(?: and (?:a half|a quarter|three quarters))"
_DECIMALS = rf"(?:point(?: (?:{DIGIT}|zero|oh)\b)+)"
NUMBER = (
    rf"(?:(?:nought |zero )?{_DECIMALS}|(?:a )?{_PART}(?: an?\b)?|{_DIGITS}(?: \d/[1-9])?{_MORE}?"
    rf"|{_SPELLED}(?: {_DECIMALS}|{_MORE})?|a couple(?: of)?|(?:a single|an?)\b)"
)

_TIME_UNITS = {r"h(?:ou)?rs?|h": 3600.0, r"min(?:ute)?s?|m": 60.0, r"sec(?:ond)?s?": 1.0}
_SPAN = rf"({NUMBER})[ -]?(?:more |whole )?({'|'.join(_TIME_UNITS)})\b({_MORE})?"
_PLAIN_SPAN = re.sub(r"\((?!\?)", "(?:", _SPAN)
DURATION = rf"(?:{_PLAIN_SPAN}(?:(?: and)? {_PLAIN_SPAN})?)"

# Each unit's name in requests.yaml, and how much of that it is.
_UNITS = {
    r"kw ?h(?:rs?|s)?|(?:kilo ?watts?|kw)[ -]?h(?:ou)?rs?|units?(?= of (?:elec|power|energy))": (
        "kWh",
        1.0,
    ),
    r"wh|watts?[ -]?h(?:ou)?rs?": ("kWh", 0.001),
    r"l|lit(?:re|er)s?|ltrs?": ("l", 1.0),
    r"ml|millilit(?:re|er)s?": ("l", 0.001),
    r"gal(?:lon)?s?": ("l", 3.785),  # the smaller of the two
    r"cubic met(?:re|er)s?|m3": ("l", 1000.0),
    r"p|pence|penny|pennies|(?:euro ?)?cents?|c|ct|¢": ("", 0.01),
    r"pounds?|quid|dollars?|bucks?|euros?|eur|usd|gbp|francs?|kronor|kroner|yen|rupees?|[$£€¥₹]": (
        "",
        1.0,
    ),
}
_AFTER_CHANGE = r"(?: ?(?:p|pence|cents?)\b|(?= ?(?:[.,;!?]|$|max|tops|or less|at )))"
_CHANGE = re.compile(rf" (?:and )?(?P<change>\d\d\b|{BELOW_100}){_AFTER_CHANGE}")
_AMOUNT = re.compile(
    rf"(?:[$£€¥₹]|\b(?:eur|usd|gbp|chf)) ?(?P<price>{_DIGITS})(?:p\b)?"
    rf"|(?P<number>{NUMBER})[ -]?(?P<unit>{'|'.join(_UNITS)})(?![\w'])(?P<more>{_MORE}(?! of))?"
)


class Amount(NamedTuple):
    # Empty for money.
    unit: str
    value: float


def number(text: str) -> float:
    """`text` matches NUMBER."""
    if more := re.fullmatch(r"(.+?)(?: and (a half|a quarter|three quarters)| (\d/\d))", text):
        return number(more[1]) + number(more[2] or more[3])
    if re.fullmatch(r"\d+/\d+", text):
        above, below = text.split("/")
        return int(above) / int(below)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        return float(text.replace(",", ""))
    if re.fullmatch(r"[\d.,]+", text):
        return float(text.replace(",", "."))
    for word, value in (("half", 0.5), ("quarters", 0.75), ("quarter", 0.25), ("couple", 2.0)):
        if word in text:
            return value
    whole, _, decimals = text.partition("point")
    total = part = 0
    for word in re.findall(r"[a-z]+", whole):
        if word == "thousand":
            total, part = (part or 1) * 1000, 0
        elif word in _SCALES:
            part = (part or 1) * _SCALES[word]
        else:
            part += VALUES.get(word, int(word in ("a", "an")))
    return float(f"{total + part}.{''.join(str(VALUES.get(word, 0)) for word in decimals.split())}")


def seconds(text: str) -> float:
    """`text` matches DURATION."""
    total = 0.0
    for count, unit, more in re.findall(_SPAN, text):
        size = next(size for names, size in _TIME_UNITS.items() if re.fullmatch(names, unit))
        total += (number(count) + (number(more[5:]) if more else 0.0)) * size
    return total


def amount_at(text: str, position: int) -> tuple[Amount, int] | None:
    """And where it ends."""
    if text.startswith("-", position) and text[position - 1 : position] in ("", " "):
        found = _unsigned_at(text, position + 1)
        return (found[0]._replace(value=-found[0].value), found[1]) if found else None
    return _unsigned_at(text, position)


def _unsigned_at(text: str, position: int) -> tuple[Amount, int] | None:
    if not (match := _AMOUNT.match(text, position)):
        return None
    if match["price"]:
        return Amount("", number(match["price"])), match.end()
    names = (entry for names, entry in _UNITS.items() if re.fullmatch(names, match["unit"]))
    unit, size = next(names, ("kWh", 1.0))
    value = (number(match["number"]) + (number(match["more"][5:]) if match["more"] else 0.0)) * size
    if (unit, size) == ("", 1.0) and (change := _CHANGE.match(text, match.end())):
        return Amount("", value + number(change["change"]) / 100), change.end()
    return Amount(unit, round(value, 9)), match.end()
