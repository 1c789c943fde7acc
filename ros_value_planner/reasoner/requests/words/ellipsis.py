"""What a clause leaves to be understood from its neighbours: "wash the cup, and the plate too"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ros_value_planner.reasoner.requests.words import cues
from ros_value_planner.reasoner.requests.words.clauses import JOINS, SUBORDINATE, Clause
from ros_value_planner.reasoner.requests.words.english import FILLER, stem
from ros_value_planner.reasoner.requests.words.matching import Matcher
from ros_value_planner.reasoner.requests.words.nouns import ALL, ANY
from ros_value_planner.reasoner.requests.words.parts import Parts, Phrase
from ros_value_planner.reasoner.requests.words.phrases import Context
from ros_value_planner.reasoner.requests.words.tasks import HINTED, SPOKEN, UNSPOKEN, Task


def is_bare(parts: Parts) -> bool:
    """It starts with its noun."""
    return bool(parts.phrases) and set(parts.head) <= cues.BARE


@dataclass
class Completer:
    matcher: Matcher
    context: Context
    # The last task's clause in this sentence, as it was completed.
    previous: Parts | None = None

    def task(
        self, clause: Clause, parts: Parts, rest: Sequence[Clause]
    ) -> tuple[Task, Parts] | None:
        """`rest` has the clauses after it. The plainest reading that is a chore is taken."""
        trials, context = list(self._completions(clause, parts, rest)), self.context
        if context.place and clause.says("it"):
            is_plural = any(noun.take == ALL and noun.things[1:] for noun in context.latest[-1:])
            others = list(self._completions(clause, context.parts(clause, context.place), rest))
            trials = others + trials if is_plural else trials + others
        if clause.says("it|them"):
            trials += [context.parts(clause, noun) for noun in context.earlier]
        for least in (SPOKEN, HINTED, UNSPOKEN):
            for trial in trials:
                if task := self.matcher.task(trial, least):
                    return task, trial
        return None

    def _completions(self, clause: Clause, parts: Parts, rest: Sequence[Clause]) -> Iterator[Parts]:
        later, latest = self._later(clause, parts, rest), self.context.latest[-1:]
        if not parts.phrases:
            yield parts
            if self.previous and parts.head[-1:] in (["on"], ["off"]):  # "on at six and off at ten"
                yield Parts(["turn", *parts.head], self.previous.phrases[:1])
            # "The" and a strange word name something else than what was last spoken of.
            has_object = any(
                a in ("the", "my") and b not in FILLER | cues.TIMING
                for a, b in pairwise(parts.head)
            )
            if not (has_object or set(parts.head) <= FILLER or clause.says("it|that|them|this")):
                if later and len(parts.head) <= 2 and not parts.head[-1].endswith("ed"):
                    yield Parts(parts.head, later.phrases[:1])
                every = filter(None, [self.context.antecedent("them"), *latest])
                yield from (Parts(parts.head, [Phrase(noun)]) for noun in every)
            return
        if self.previous and not parts.phrases[1:] and clause.says(cues.DESTINATION):
            place = parts.phrases[0]._replace(preposition=stem(parts.head[-1]))
            yield from (Parts([], [Phrase(noun), place]) for noun in latest)
        yield from _as_what_it_is_for(parts)
        parts = _with_the_verb_in_its_noun(parts)
        is_elliptic = is_bare(parts) and not clause.is_linked_by(*SUBORDINATE, ";")
        earlier = self.previous if is_elliptic and self.previous else Parts()
        head = [word for word in earlier.head if word not in cues.SEQUENCING] + parts.head
        whole = replace(parts, head=head)
        if parts.tail:
            yield parts
        if parts.tail or self.matcher.task(whole, SPOKEN):
            yield whole
        is_alone = set(parts.tail) <= FILLER - {"on", "off", "away", "back"}
        if later and is_bare(later) and is_alone:
            yield from _ended_like(whole, later)
        has_particle = not {"on", "off", "away"}.isdisjoint(earlier.tail)
        if (
            earlier.phrases
            and is_alone
            and (earlier.head or has_particle or clause.says("too|also"))
        ):
            yield from _ended_like(whole, earlier)
        yield whole
        yield parts
        yield from _with_the_place_first(parts)
        said = {*parts.head, *parts.tail} - {"until"}
        if clause.says("wait|hold|begin") and said <= FILLER | cues.TIMING:
            yield Parts([], parts.phrases)

    def _later(self, clause: Clause, parts: Parts, rest: Sequence[Clause]) -> Parts | None:
        """The clause that ends the list that this one is in."""
        later = None
        for other in (other for other in rest if other.sentence == clause.sentence):
            if not set(other.links) <= {*JOINS, ","} or cues.is_prohibition(other):
                break
            later = replace(self.context).parts(other)
            if not parts.phrases or later.tail or later.phrases[1:] or not is_bare(later):
                break
        return later


def _ended_like(parts: Parts, other: Parts) -> Iterator[Parts]:
    places = [phrase for phrase in other.phrases[1:] if not phrase.is_relative]
    if parts.phrases[0].noun.name:  # where the other thing is does not narrow a whole group
        yield Parts(parts.head, parts.phrases, other.tail)
    yield Parts(parts.head, parts.phrases + places, other.tail)
    yield Parts(parts.head, parts.phrases, other.tail)


def _as_what_it_is_for(parts: Parts) -> Iterator[Parts]:
    """An egg that is "for breakfast" is a meal, and is not to come raw."""
    thing, *rest = parts.phrases
    for use in (phrase for phrase in rest if phrase.preposition == "for" and phrase.noun.about):
        if set(thing.noun.things) <= set(use.noun.things):
            meant = thing._replace(noun=thing.noun._replace(about=use.noun.about))
            yield replace(parts, phrases=[meant, *(other for other in rest if other is not use)])


def _with_the_place_first(parts: Parts) -> Iterator[Parts]:
    """As in "load the dishwasher with the plates"."""
    if parts.head[-1:] in (["run"], ["load"]) and parts.phrases[1:]:
        place, thing, *_ = parts.phrases
        if thing.preposition in ("with", "on", "for"):
            yield Parts(parts.head, [thing, place._replace(preposition="in")])


def _with_the_verb_in_its_noun(parts: Parts) -> Parts:
    """As in "give the plants some water"."""
    match parts.phrases:
        case [first, second] if second.preposition in ("", "with") and second.noun.take == ANY:
            return Parts(parts.head, [first], [*parts.tail, second.noun.text.split()[-1]])
    return parts
