"""Cutting text into words, with its times, amounts and nouns picked out."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.english import (
    DETERMINERS,
    PRONOUNS,
    spelled_in_full,
    words,
)
from ros_value_planner.reasoner.requests.words.idioms import idiom_at
from ros_value_planner.reasoner.requests.words.nouns import Noun, Nouns
from ros_value_planner.reasoner.requests.words.numbers import Amount, amount_at
from ros_value_planner.reasoner.requests.words.times import Time, time_at

_WORD = re.compile(r"w/o|[\w']+|\n|\S")
_BULLET = re.compile(r"(?m)(?:^\s*(?:[-*•]|\d\d?[.)])|(?<=[\s:])\(?\d\d?\))\s")
_PLAIN = str.maketrans('\u2018\u2019\u2013\u2014\u2044\u201c\u201d"', "''--/   ")
_FOLLOWS_A_VERB = DETERMINERS | PRONOUNS | words("me you i we")
_SUBJECTS = words("it there here that he she what whatever who someone everyone everything")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    value: Noun | Time | Amount | None = None


def tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼½¾])", " ", text))
    text = re.sub(
        r"[^\S\n]+", " ", re.sub(r"\*\*|`", "", text).translate(_PLAIN).lower().replace("\r", "")
    )
    text = re.sub(r"\b(turn|switch|shut) of\b", r"\1 off", re.sub(r" ?[-=]> ?", " in ", text))
    # A line that was only wrapped does not end a sentence.
    return re.sub(r"(?<=\w)\n(?=(?:and|by|to|in|on|of)\b)", " ", _BULLET.sub("\n", text))


def tokens_of(
    text: str, clock: float, nouns: Nouns, verbs: frozenset[str], meanings: Mapping[str, str]
) -> list[Token]:
    """`text` is tidied. `meanings` gives known words in place of strange ones."""
    scanned = list(_scanned(text, clock, nouns, meanings))
    texts, tokens, index = [token.text for token in scanned], list[Token](), 0
    while index < len(scanned):
        noun, length = (not scanned[index].value and nouns.at(texts[index:])) or (None, 1)
        is_led = bool(tokens) and isinstance(tokens[-1].value, Noun)
        if noun is None or _is_a_verb(texts, index, length, nouns, verbs) > is_led:
            tokens.append(scanned[index])
            length = 1
        else:
            tokens.append(
                Token(noun.text, scanned[index].start, scanned[index + length - 1].end, noun)
            )
        index += length
    return tokens


def _scanned(text: str, clock: float, nouns: Nouns, meanings: Mapping[str, str]) -> Iterator[Token]:
    position = 0
    while match := _WORD.search(text, position):
        word, (start, position) = match[0], match.span()
        is_hyphen = word == "-" and text[start - 1 : position + 1].replace("-", "").isalpha()
        if found := amount_at(text, start) or _time(text, start, clock):
            position = found[1]
            yield Token(text[start:position], start, position, found[0])
        elif idiom := idiom_at(text, start):
            position = idiom[1]
            yield from (Token(part, start, position) for part in idiom[0])
        elif (
            word.endswith("'s")
            and word[:-2] not in _SUBJECTS
            and _is_a_noun(text[position:], nouns)
        ):
            yield Token(word[:-2] if nouns.at([word[:-2]]) else "my", start, position)
        elif not is_hyphen:
            parts = meanings.get(word, "").split() or spelled_in_full(word)
            yield from (Token(part, start, position) for part in parts if part)


def _is_a_noun(rest: str, nouns: Nouns) -> bool:
    return nouns.at(_WORD.findall(rest[:60])) is not None


def _time(text: str, start: int, clock: float) -> tuple[Time, int] | None:
    """Not one that swallows the number of an amount, as "by 2 kWh" would."""
    if (found := time_at(text, start, clock)) is None:
        return None
    inside = (index for index in range(start + 1, found[1]) if text[index - 1] == " ")
    amounts = filter(None, (amount_at(text, index) for index in inside))
    return None if any(end > found[1] for _, end in amounts) else found


def _is_a_verb(
    texts: list[str], index: int, length: int, nouns: Nouns, verbs: frozenset[str]
) -> int:
    """Of a word that could be a noun: 1 if it is unless a noun leads it, and 2 if it is anyway."""
    before, word, *_, after = ["", *texts, ""][index : index + length + 2]
    if word == "can" and before == "one" and after in ("be", "wait", "go", "stay"):
        return 2
    if before in DETERMINERS - PRONOUNS or (length > 1 and texts[index + 1] != "up"):
        return 0
    is_acting = after in _FOLLOWS_A_VERB or nouns.at(texts[index + length :]) is not None
    if word == "can":
        return 2 * (before not in ("empty", "old", "drinks"))
    if word.endswith("ing") and word.removesuffix("ing") in verbs:
        return 2 * (is_acting or before in ("need", "needs", "want", "wants", "with"))
    return (word in verbs and is_acting) * (2 if after in ("the", "my") else 1)
