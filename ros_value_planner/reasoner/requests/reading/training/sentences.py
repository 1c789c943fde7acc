"""The labelled sentences, and the variations of them that the tagger is trained on."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_text
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    NOUNS,
    REPLIES,
    TASKS,
    TIMES,
    Act,
    Clause,
    Meaning,
    Role,
    Span,
    parse_markup,
)
from ros_value_planner.reasoner.requests.reading.networks.tagger import ACTS, ROLES, WORD
from ros_value_planner.reasoner.requests.reading.text import normalize
from ros_value_planner.reasoner.requests.reading.training.nouns import Lexicon

ENGLISH = "english"
_OTHER_LANGUAGES = "spanish", "french", "german"
# These are the probabilities of each variation.
_OTHER_CLAUSE = 0.2
_OTHER_SPAN = 0.35
_NOUN_FROM_LEXICON = 0.15
_SECOND_SENTENCE = 0.15
_NO_PUNCTUATION = 0.2
_TYPO = 0.15
_HIDDEN_WORD = 0.04


class Example(NamedTuple):
    """A labelled sentence."""

    language: str
    meaning: Meaning


class WordLabels(NamedTuple):
    """What the tagger should say of one word."""

    act: int
    role: int
    starts_clause: bool
    starts_span: bool


def read_examples(path: Path) -> list[Example]:
    """Read a file with one sentence a line. It is in English unless its name says otherwise."""
    language = next((name for name in _OTHER_LANGUAGES if path.name.startswith(name)), ENGLISH)
    examples = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                examples.append(Example(language, parse_markup(normalize(line))))
            except ValueError as error:
                raise InputError(Place(str(path), number), str(error)) from None
    return examples


def labelled_text(meaning: Meaning) -> tuple[str, list[WordLabels]]:
    """Return the plain sentence, and the labels of each of its words."""
    text = ""
    owners: list[tuple[int, int]] = []
    for clause_index, clause in enumerate(meaning):
        for span_index, span in enumerate(clause.spans):
            text += span.text
            owners += [(clause_index, span_index)] * len(span.text)
    labels = []
    previous = (-1, -1)
    for word in WORD.finditer(text):
        owner = clause_index, span_index = owners[word.start()]
        clause = meaning[clause_index]
        role = clause.spans[span_index].role
        starts_clause = clause_index != previous[0]
        starts_span = role is not None and owner != previous
        labels.append(
            WordLabels(ACTS.index(clause.act), ROLES.index(role), starts_clause, starts_span)
        )
        previous = owner
    return text, labels


class Variations:
    """Makes new sentences from the examples, so that the tagger cannot learn them by heart."""

    def __init__(self, examples: Sequence[Example], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._second_sentences: dict[str, list[Meaning]] = defaultdict(list)
        self._clauses: dict[object, list[Clause]] = defaultdict(list)
        self._spans: dict[object, list[str]] = defaultdict(list)
        for language, meaning in examples:
            if _stands_alone(meaning) and len(meaning) <= 2:
                self._second_sentences[language].append(meaning)
            for index, clause in enumerate(meaning):
                self._clauses[_clause_key(language, meaning, index)].append(clause)
                for span in clause.spans:
                    if key := _exchange_key(language, clause, span):
                        self._spans[key].append(span.text)

    def vary(self, example: Example, random: Random) -> Meaning:
        language, meaning = example
        meaning = tuple(
            random.choice(self._clauses[_clause_key(language, meaning, index)])
            if random.random() < _OTHER_CLAUSE
            else clause
            for index, clause in enumerate(meaning)
        )
        if _stands_alone(meaning) and len(meaning) <= 2 and random.random() < _SECOND_SENTENCE:
            joint = " " if meaning[-1].ends_sentence else random.choice([". ", "\n"])
            last = replace(meaning[-1], spans=(*meaning[-1].spans, Span(None, joint)))
            meaning = (*meaning[:-1], last, *random.choice(self._second_sentences[language]))
        has_punctuation = random.random() > _NO_PUNCTUATION
        clauses = []
        for clause in meaning:
            spans = []
            for span in clause.spans:
                text = self._exchanged(language, clause, span, random)
                if not (has_punctuation or span.role):
                    text = re.sub(r" ?[,.;:!?]+", "", text)
                if random.random() < _TYPO / len(meaning) / len(clause.spans):
                    text = _with_typo(text, random)
                spans.append(span._replace(text=_with_hidden_words(text, random)))
            clauses.append(replace(clause, spans=tuple(spans)))
        return tuple(clauses)

    def _exchanged(self, language: str, clause: Clause, span: Span, random: Random) -> str:
        key = _exchange_key(language, clause, span)
        if key is None:
            return span.text
        sorts = _sorts_for(clause.act, span.role)
        if language == ENGLISH and sorts and random.random() < _NOUN_FROM_LEXICON:
            return self._lexicon.english_phrase(sorts, random)
        return random.choice(self._spans[key]) if random.random() < _OTHER_SPAN else span.text


def _clause_key(language: str, meaning: Meaning, index: int) -> object:
    """Return a key that the clauses share which fit the same place in a sentence."""
    clause = meaning[index]
    joint = re.match("(?:and|but|so|then) ", clause.text)
    ending = re.search(r"\W*$", clause.spans[-1].text)
    before = meaning[index - 1] if index else None
    # A clause that has no verb takes its act from the one before it.
    follows = before and (before.ends_sentence, before.act is clause.act)
    has_pronoun = bool(re.search(r"\b(?:it|them|there)\b", clause.text))
    return language, clause.act, joint and joint[0], ending and ending[0], follows, has_pronoun


def _with_hidden_words(text: str, random: Random) -> str:
    """Hide a few long words, so that the tagger also learns from the words around them."""
    return re.sub(
        r"\b(?!never|don|without|except|unless)[a-z]{4,}\b",
        lambda word: "xx" if random.random() < _HIDDEN_WORD else word[0],
        text,
    )


def _exchange_key(language: str, clause: Clause, span: Span) -> object | None:
    """Return a key that the spans share which can take each other's place, or None."""
    first_word, _, rest = span.text.partition(" ")
    if span.role in TIMES and rest:
        return language, span.role, first_word
    if span.role is Role.AMOUNT:
        return language, span.role
    # A single word may be a pronoun, or have its article outside the span.
    if span.role in NOUNS - {Role.WITHOUT} and rest:
        return language, clause.act, span.role
    return None


def _sorts_for(act: Act, role: Role | None) -> Iterable[str]:
    if role in DESTINATIONS:
        return ("furniture",)
    if role is Role.AT:
        return "furniture", "room"
    if role is Role.THING and act in (Act.PUT, Act.PUT_AWAY, Act.BRING, Act.TAKE, Act.ASK_WHERE):
        return ("item",)
    return ("item", "furniture") if role is Role.THING and act is not Act.QUIET else ()


def _stands_alone(meaning: Meaning) -> bool:
    """Return whether the sentence means the same before or after another one."""
    has_verb = any(len(clause.loose_text.split()) > 2 for clause in meaning if clause.act in TASKS)
    is_task = any(clause.act in TASKS for clause in meaning)
    return not any(clause.act in REPLIES for clause in meaning) and (has_verb or not is_task)


def _with_typo(text: str, random: Random) -> str:
    positions = [match.start() for match in re.finditer(r"(?<=[a-z]{2})(?=[a-z]{2})", text)]
    if not positions:
        return text
    at = random.choice(positions)
    swapped = text[at + 1] + text[at]
    replaced = random.choice(string.ascii_lowercase) + text[at + 1]
    return text[:at] + random.choice([swapped, replaced, text[at + 1]]) + text[at + 2 :]
