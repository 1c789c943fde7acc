"""Parsing of numbers, amounts and durations, in digits or in words. No model ever reads these."""

import re
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
NUMBER_WORDS |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 1000, "dozen": 12}

DIGIT = "(?:one|two|three|four|five|six|seven|eight|nine)"
BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -]{DIGIT})?|{_SMALL.replace(' ', '|')})\b"
_SPELLED = (
    rf"(?:(?:(?:{BELOW_100}|a) (?:hundred|thousand|dozen)\b(?: and(?= {BELOW_100}))? ?){{1,2}}"
    rf"(?:{BELOW_100})?|{BELOW_100})"
)
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+/[1-9]\d?|\d{1,9}(?:[.,]\d{1,6})?|\.\d{1,6})"
_FRACTION = r"(?:half|(?:a |one )?quarter(?: of)?|three[ -]quarters(?: of)?)"
_FRACTION_SUFFIX = r"(?: and (?:a half|a quarter|three quarters))"
_DECIMALS = rf"(?:point(?: (?:{DIGIT}|zero|oh)\b)+)"
NUMBER = (
    rf"(?:(?:nought |zero )?{_DECIMALS}|(?:a )?{_FRACTION}(?: an?\b)?"
    rf"|{_DIGITS}(?: \d/[1-9])?{_FRACTION_SUFFIX}?"
    rf"|{_SPELLED}(?: {_DECIMALS}|{_FRACTION_SUFFIX})?|a couple(?: of)?|(?:a single|an?)\b)"
)

_TIME_UNITS = {r"h(?:ou)?rs?": 3600.0, r"min(?:ute)?s?": 60.0, r"sec(?:ond)?s?": 1.0}
_SPAN = rf"({NUMBER})[ -]?(?:more |whole )?({'|'.join(_TIME_UNITS)})\b({_FRACTION_SUFFIX})?"
_PLAIN_SPAN = re.sub(r"\((?!\?)", "(?:", _SPAN)
DURATION = rf"(?:{_PLAIN_SPAN}(?:(?: and)? {_PLAIN_SPAN})?)"


class _Unit(NamedTuple):
    # This is the name of the base unit in requests.yaml. It is empty for money.
    base: str
    # This converts a value to the base unit.
    factor: float


_KILOWATT_HOUR = _Unit("kWh", 1.0)
# This is a whole pound, dollar or euro.
_CURRENCY = _Unit("", 1.0)
_UNITS = {
    r"kw ?h(?:rs?|s)?|(?:kilo ?watts?|kw)[ -]?h(?:ou)?rs?|units?": _KILOWATT_HOUR,
    r"wh|watts?[ -]?h(?:ou)?rs?": _Unit("kWh", 0.001),
    r"l|lit(?:re|ern?|ro)s?|ltrs?": _Unit("l", 1.0),
    r"ml|millilit(?:re|er)s?": _Unit("l", 0.001),
    r"gal(?:lon)?s?": _Unit("l", 3.785),  # The US gallon is smaller than the imperial one.
    r"cubic met(?:re|er)s?|m3": _Unit("l", 1000.0),
    r"p|pence|penny|pennies|(?:euro ?)?cents?|c|ct|¢": _Unit("", 0.01),
    r"pounds?|quid|dollars?|bucks?|euros?|eur|usd|gbp|francs?|kronor|kroner|yen|rupees?|[$£€¥₹]": (
        _CURRENCY
    ),
}
# The change is the "fifty" in "two pounds fifty".
_AFTER_CHANGE = r"(?: ?(?:p|pence|cents?)\b|(?= ?(?:[.,;!?]|$|max|tops|or less|at )))"
_CHANGE = rf"(?: (?:and )?(?P<change>\d\d\b|{BELOW_100}){_AFTER_CHANGE})?"
_AMOUNT = re.compile(
    rf"(?:[$£€¥₹]|\b(?:eur|usd|gbp|chf)) ?(?P<price>{_DIGITS})(?:p\b)?"
    rf"|(?<![\w.])(?P<number>{NUMBER})(?:[ -]|(?<=\d))(?P<unit>{'|'.join(_UNITS)})(?![\w'])"
    rf"(?P<more>{_FRACTION_SUFFIX}(?! of))?{_CHANGE}"
)
_WORD_VALUES = {"half": 0.5, "quarters": 0.75, "quarter": 0.25, "couple": 2.0}


class Amount(NamedTuple):
    """An amount of energy, water or money."""

    # This is empty for money.
    unit: str
    value: float


def parse_number(text: str) -> float:
    """Return the value of a text that matches NUMBER."""
    if mixed := re.fullmatch(r"(.+?)(?: and (a half|a quarter|three quarters)| (\d/\d))", text):
        return parse_number(mixed[1]) + parse_number(mixed[2] or mixed[3])
    if re.fullmatch(r"\d+/\d+", text):
        numerator, denominator = text.split("/")
        return int(numerator) / int(denominator)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        return float(text.replace(",", ""))
    if re.fullmatch(r"[\d.,]+", text):
        return float(text.replace(",", "."))
    for word, value in _WORD_VALUES.items():
        if word in text:
            return value
    return _parse_spelled_number(text)


def _parse_spelled_number(text: str) -> float:
    whole, _, decimals = text.partition("point")
    thousands = 0
    rest = 0
    for word in re.findall(r"[a-z]+", whole):
        if word == "thousand":
            thousands = (rest or 1) * 1000
            rest = 0
        elif word in _SCALES:
            rest = (rest or 1) * _SCALES[word]
        elif word in ("a", "an"):
            rest += 1
        else:
            rest += NUMBER_WORDS.get(word, 0)
    digits = "".join(str(NUMBER_WORDS.get(word, 0)) for word in decimals.split())
    return float(f"{thousands + rest}.{digits}")


def _parse_fraction_suffix(text: str | None) -> float:
    """Return the value of a suffix such as " and a half", or 0 if there is none."""
    return parse_number(text.removeprefix(" and ")) if text else 0.0


def parse_duration(text: str) -> float:
    """Return the seconds in a text that matches DURATION."""
    total = 0.0
    for count, unit, suffix in re.findall(_SPAN, text):
        size = next(size for names, size in _TIME_UNITS.items() if re.fullmatch(names, unit))
        total += (parse_number(count) + _parse_fraction_suffix(suffix)) * size
    return total


def find_amounts(text: str) -> list[tuple[int, int]]:
    """Return the start and the end of each amount of energy, water or money in a text."""
    return [match.span() for match in _AMOUNT.finditer(text)]


def read_amount(text: str) -> Amount | None:
    """Return the one amount that the text names, or None. A negative one is not read."""
    spans = find_amounts(text)
    if len(spans) != 1 or re.search(r"(?:^| )-$", text[: spans[0][0]]):
        return None
    match = _AMOUNT.match(text, spans[0][0])
    assert match is not None
    if match["price"]:
        return Amount("", parse_number(match["price"]))
    unit = next(unit for names, unit in _UNITS.items() if re.fullmatch(names, match["unit"]))
    value = (parse_number(match["number"]) + _parse_fraction_suffix(match["more"])) * unit.factor
    if match["change"] and unit == _CURRENCY:
        value += parse_number(match["change"]) / 100
    return Amount(unit.base, round(value, 9))
