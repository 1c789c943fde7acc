"""Filling in the words that a clause leaves out, as in "wash the cup, and the plate too"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.clause_types import (
    DESTINATION,
    ORDER_WORDS,
    TIME_WORDS,
    is_prohibition,
)
from ros_value_planner.reasoner.requests.words.clauses import JOINS, SUBORDINATE, Clause
from ros_value_planner.reasoner.requests.words.draft import MatchStrength, Task
from ros_value_planner.reasoner.requests.words.english import FILLER, stem
from ros_value_planner.reasoner.requests.words.matching import ChoreMatcher
from ros_value_planner.reasoner.requests.words.noun_phrases import (
    NounPhrase,
    ParsedClause,
    PhraseParser,
)
from ros_value_planner.reasoner.requests.words.nouns import ALL, ANY


class CompletedTask(NamedTuple):
    """A task, and the completed clause that it was matched to."""

    task: Task
    parsed: ParsedClause


@dataclass
class EllipsisResolver:
    """Completes a clause with words from its neighbours, until it matches a chore."""

    matcher: ChoreMatcher
    parser: PhraseParser
    # This is the completed clause of the last task in this sentence.
    previous: ParsedClause | None = None

    def find_task(
        self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]
    ) -> CompletedTask | None:
        """Return the completion that matches a chore most explicitly, or None if none matches.

        `rest` has the clauses that follow this one.
        """
        parser = self.parser
        candidates = list(self._completions(clause, parsed, rest))
        if parser.place and clause.matches("it"):
            # "It" may mean the place of the last task. That is likelier after several things.
            is_after_plural = any(
                noun.quantifier == ALL and len(noun.things) > 1 for noun in parser.latest[-1:]
            )
            with_place = list(self._completions(clause, parser.parse(clause, parser.place), rest))
            candidates = with_place + candidates if is_after_plural else candidates + with_place
        if clause.matches("it|them"):
            candidates += [parser.parse(clause, noun) for noun in parser.earlier]
        for min_strength in sorted(MatchStrength, reverse=True):
            for candidate in candidates:
                if task := self.matcher.best_task(candidate, min_strength):
                    return CompletedTask(task, candidate)
        return None

    def _completions(
        self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]
    ) -> Iterator[ParsedClause]:
        """Yield the possible completions, the likeliest first."""
        list_end = self._end_of_list(clause, parsed, rest)
        if parsed.phrases:
            return self._completions_with_noun(clause, parsed, list_end)
        return self._completions_without_noun(clause, parsed, list_end)

    def _completions_without_noun(
        self, clause: Clause, parsed: ParsedClause, list_end: ParsedClause | None
    ) -> Iterator[ParsedClause]:
        """Yield the clause with each noun that it may borrow, as in "wash and dry the cup"."""
        head = parsed.head
        yield parsed
        if self.previous and head[-1:] in (["on"], ["off"]):  # As in "on at six and off at ten".
            yield ParsedClause(["turn", *head], self.previous.phrases[:1])
        # "The" before an unknown word names another thing than the one that was mentioned last.
        has_unknown_object = any(
            first in ("the", "my") and second not in FILLER | TIME_WORDS
            for first, second in pairwise(head)
        )
        if has_unknown_object or set(head) <= FILLER or clause.matches("it|that|them|this"):
            return
        if list_end and len(head) <= 2 and not head[-1].endswith("ed"):
            yield ParsedClause(head, list_end.phrases[:1])
        for noun in (self.parser.antecedent("them"), *self.parser.latest[-1:]):
            if noun:
                yield ParsedClause(head, [NounPhrase(noun)])

    def _completions_with_noun(
        self, clause: Clause, parsed: ParsedClause, list_end: ParsedClause | None
    ) -> Iterator[ParsedClause]:
        """Yield the clause with each verb or ending that it may borrow, and its rewritings."""
        if self.previous and len(parsed.phrases) == 1 and clause.matches(DESTINATION):
            place = parsed.phrases[0]._replace(preposition=stem(parsed.head[-1]))
            for noun in self.parser.latest[-1:]:
                yield ParsedClause(phrases=[NounPhrase(noun), place])
        yield from _with_purpose_applied(parsed)
        parsed = _with_second_noun_as_verb(parsed)

        is_elliptic = parsed.starts_with_noun and not clause.is_linked_by(*SUBORDINATE, ";")
        earlier = self.previous if is_elliptic and self.previous else ParsedClause()
        borrowed = [word for word in earlier.head if word not in ORDER_WORDS]
        with_verb = replace(parsed, head=borrowed + parsed.head)
        if parsed.tail:
            yield parsed
        if parsed.tail or self.matcher.best_task(with_verb, MatchStrength.OWN_VERB):
            yield with_verb

        has_no_ending = set(parsed.tail) <= FILLER - {"on", "off", "away", "back"}
        if has_no_ending and list_end and list_end.starts_with_noun:
            yield from _with_ending_of(with_verb, list_end)
        has_particle = {"on", "off", "away"}.intersection(earlier.tail)
        continues_earlier = earlier.head or has_particle or clause.matches("too|also")
        if has_no_ending and earlier.phrases and continues_earlier:
            yield from _with_ending_of(with_verb, earlier)

        yield with_verb
        yield parsed
        yield from _with_place_moved_last(parsed)
        has_only_time_words = set(parsed.words) - {"until"} <= FILLER | TIME_WORDS
        if has_only_time_words and clause.matches("wait|hold|begin"):
            yield ParsedClause(phrases=parsed.phrases)

    def _end_of_list(
        self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]
    ) -> ParsedClause | None:
        """Return the last clause of the list that this clause is in, or None if none follows."""
        last = None
        for other in rest:
            is_listed = other.sentence == clause.sentence and set(other.links) <= {*JOINS, ","}
            if not is_listed or is_prohibition(other):
                break
            # Looking ahead must not change what the parser remembers, so this uses a copy.
            last = replace(self.parser).parse(other)
            is_only_a_noun = last.starts_with_noun and len(last.phrases) == 1 and not last.tail
            if not (parsed.phrases and is_only_a_noun):
                break
        return last


def _with_ending_of(parsed: ParsedClause, other: ParsedClause) -> Iterator[ParsedClause]:
    """Yield the clause with the tail of `other`, both with and without the places of `other`."""
    places = [phrase for phrase in other.phrases[1:] if not phrase.is_relative]
    if parsed.phrases[0].noun.group_name:  # The other thing's place must not narrow a whole group.
        yield ParsedClause(parsed.head, parsed.phrases, other.tail)
    yield ParsedClause(parsed.head, parsed.phrases + places, other.tail)
    yield ParsedClause(parsed.head, parsed.phrases, other.tail)


def _with_purpose_applied(parsed: ParsedClause) -> Iterator[ParsedClause]:
    """Read "an egg for breakfast" as a meal, so that the egg is not brought raw."""
    thing, *rest = parsed.phrases
    for phrase in rest:
        is_purpose = phrase.preposition == "for" and phrase.noun.about
        if is_purpose and set(thing.noun.things) <= set(phrase.noun.things):
            meant = thing._replace(noun=thing.noun._replace(about=phrase.noun.about))
            others = [other for other in rest if other is not phrase]
            yield replace(parsed, phrases=[meant, *others])


def _with_place_moved_last(parsed: ParsedClause) -> Iterator[ParsedClause]:
    """Read "load the dishwasher with the plates" as "load the plates in the dishwasher"."""
    if parsed.head[-1:] in (["run"], ["load"]) and len(parsed.phrases) > 1:
        place, thing, *_ = parsed.phrases
        if thing.preposition in ("with", "on", "for"):
            yield ParsedClause(parsed.head, [thing, place._replace(preposition="in")])


def _with_second_noun_as_verb(parsed: ParsedClause) -> ParsedClause:
    """Read "give the plants some water" as "water the plants"."""
    if len(parsed.phrases) == 2:
        first, second = parsed.phrases
        if second.preposition in ("", "with") and second.noun.quantifier == ANY:
            verb = second.noun.text.split()[-1]
            return ParsedClause(parsed.head, [first], [*parsed.tail, verb])
    return parsed
