"""Finding the chore that a parsed clause asks for, and the things that it is to be done to."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.reasoner.requests.words.chores import PLACE, THING, Chore, Phrasebook
from ros_value_planner.reasoner.requests.words.draft import Goals, MatchStrength, Task
from ros_value_planner.reasoner.requests.words.english import FILLER, ORIGINS, stem
from ros_value_planner.reasoner.requests.words.noun_phrases import NounPhrase, ParsedClause
from ros_value_planner.reasoner.requests.words.nouns import ALL, ANY, ONE, Noun, NounIndex
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.requests.model import Ambiguity

_ORIGINS = frozenset(map(stem, ORIGINS))
_NEAR = frozenset(map(stem, ("by", "near", "beside")))
_MAX_OPTIONS = 24


class _Rank(NamedTuple):
    """How well a chore matches a clause. Higher is better, and earlier fields count first."""

    # This is minus the number of noun phrases, for a chore that takes no thing. Otherwise it is 0.
    ignored_phrases: int
    strength: MatchStrength
    words_matched: int
    # This is minus the number of nouns that the task does not use.
    unused_nouns: int
    is_needed: bool


class _Match(NamedTuple):
    rank: _Rank
    task: Task


@dataclass(frozen=True)
class ChoreMatcher:
    """Turns parsed clauses into tasks, for one scene."""

    phrasebook: Phrasebook
    nouns: NounIndex
    # The resident has named these things or rooms in answer to a question.
    choices: Collection[str]

    def best_task(self, parsed: ParsedClause, min_strength: MatchStrength) -> Task | None:
        """Return the task that explains the most words, or None if no chore matches."""
        best = None
        for chore in self.phrasebook.chores:
            match = self._match(chore, parsed, min_strength)
            if match and (best is None or match.rank > best.rank):
                best = match
        return best.task if best else None

    def verbs_for(self, parsed: ParsedClause) -> list[str]:
        """Return a verb for each chore that the things in this clause need now."""
        entries = [chore.entry for chore in self.phrasebook.chores]
        verbs = []
        for verb in dict.fromkeys(entry.says[0] for entry in entries if entry.says):
            command = ParsedClause(verb.split(), parsed.phrases)
            task = self.best_task(command, MatchStrength.OWN_VERB)
            if task and task.noun.things and self._unmet(task.goals):
                verbs.append(verb)
        return verbs

    def _match(
        self, chore: Chore, parsed: ParsedClause, min_strength: MatchStrength
    ) -> _Match | None:
        cues = _matching_cues(chore, parsed, min_strength)
        if not cues:
            return None
        strength, cue_length = max((strength, len(cue)) for strength, cue in cues)
        matched = {word for _, cue in cues for word in cue}
        unused = [word for word in parsed.words if word not in FILLER and stem(word) not in matched]
        if not chore.takes_a_thing:
            task = None if unused else self._task_without_thing(chore, parsed.phrases)
        else:
            task = self._task_with_thing(chore, parsed.phrases)
        if task is None:
            return None
        rank = _Rank(
            ignored_phrases=0 if chore.takes_a_thing else -len(parsed.phrases),
            strength=strength,
            words_matched=cue_length + 1 if task.place else cue_length,
            unused_nouns=-len(task.unused_words),
            is_needed=not chore.takes_a_thing or bool(self._unmet(task.goals)),
        )
        task.strength = strength
        task.unused_words = unused + task.unused_words
        return _Match(rank, task)

    def _task_without_thing(self, chore: Chore, phrases: list[NounPhrase]) -> Task | None:
        """Return the task for a chore that takes no thing, unless the clause is about an item."""
        if phrases:
            noun = phrases[0].noun
            if not noun.about and set(noun.things) & set(self.nouns.items):
                return None
        goals = chore.goals({}, self.nouns.state)
        return Task(chore, Noun("", ()), place="", goals={"": goals}) if goals else None

    def _task_with_thing(self, chore: Chore, phrases: list[NounPhrase]) -> Task | None:
        """Return the task for the first phrase. The others say where it is, or is to go.

        A noun that does neither is put in the task's `unused_words`.
        """
        if not phrases or phrases[0].noun.about != chore.entry.about:
            return None
        noun = phrases[0].noun
        rest = self._attach_rooms(phrases[1:])
        place = None
        if towards := set(map(stem, chore.entry.to)):
            destinations = [p for p in rest if p.preposition in towards and not p.is_relative]
            if not destinations:
                return None
            place = destinations[-1].noun
            rest.remove(destinations[-1])
        if any(phrase.is_destination and not self.nouns.is_room(phrase.noun) for phrase in rest):
            return None
        unused = []
        for phrase in rest:
            preposition = phrase.preposition
            is_at_destination = place and self.nouns.narrow_to_place(phrase.noun, place).things
            if is_at_destination and preposition in _NEAR | {"with"}:
                continue
            there = self.nouns.narrow_to_place(noun, phrase.noun)
            near = self.nouns.narrow_to_room_of(noun, phrase.noun)
            is_door_to_it = preposition == "to" and self.nouns.is_door(noun)
            if not there.things and near.things and preposition in _NEAR:
                noun = near
            elif there.things and (preposition in _ORIGINS | {"in", "on"} or is_door_to_it):
                noun = there
            elif preposition not in _ORIGINS | {"for"}:
                return None
            elif not phrase.noun.about:
                unused.append(phrase.noun.text)
        task = self._choose_things(chore, noun, place, phrases[0].number)
        return replace(task, unused_words=unused) if task else None

    def _attach_rooms(self, phrases: list[NounPhrase]) -> list[NounPhrase]:
        """Merge each room into the phrase that it narrows, as in "on the table in the kitchen"."""
        result: list[NounPhrase] = []
        for phrase in phrases:
            if result and self.nouns.is_room(phrase.noun) and phrase.preposition in ("in", "of"):
                narrowed = self.nouns.narrow_to_place(result[-1].noun, phrase.noun)
                if narrowed.things:
                    result[-1] = result[-1]._replace(noun=narrowed)
                    continue
            result.append(phrase)
        return result

    def _choose_things(
        self, chore: Chore, noun: Noun, place: Noun | None, number: int
    ) -> Task | None:
        """Return the task for the things that are meant, preferring those that need the chore.

        If the choice is unclear, the task has a question. Return None if no thing fits the chore.
        """
        goals_by_place = self._goals_by_place(chore, noun, place)
        if not goals_by_place:
            return None
        places = list(goals_by_place)
        ambiguity = None
        if place and place.quantifier == ONE and len(places) > 1:
            usual = self._usual_places(goals_by_place)
            places, ambiguity = self._choose_one(place, usual or places)
        goals: Goals = {thing: [] for thing in goals_by_place[places[0]]}
        for thing, alternatives in goals.items():
            for name in places:
                alternatives += goals_by_place[name].get(thing, [])

        unmet = self._unmet(goals)
        things = unmet or list(goals)
        if noun.quantifier == ONE and len(unmet) > 1:
            things, ambiguity = self._choose_one(noun, things)
        if noun.quantifier == ANY:
            things = things[:_MAX_OPTIONS]
        elif number:
            things = things[:number]
        if noun.quantifier == ONE and len(things) > 1 and not ambiguity:
            noun = noun._replace(quantifier=ALL)
        return Task(
            chore,
            noun._replace(things=tuple(things), fallback_things=()),
            place=" or ".join(places),
            goals={thing: goals[thing] for thing in things},
            ambiguity=ambiguity,
        )

    def _unmet(self, goals: Goals) -> list[str]:
        """Return the things for which no alternative holds yet."""
        state = self.nouns.state
        return [
            thing
            for thing, alternatives in goals.items()
            if not any(state.holds(And(sequence[-1])) for sequence in alternatives)
        ]

    def _goals_by_place(self, chore: Chore, noun: Noun, place: Noun | None) -> dict[str, Goals]:
        """Return the goals for each possible destination. With no `place`, the only key is ""."""
        candidates = [place.things, place.fallback_things] if place else [("",)]
        for names in candidates:
            by_place = {name: self._goals_at(chore, noun, name) for name in names}
            if any(by_place.values()):
                return {name: goals for name, goals in by_place.items() if goals}
        return {}

    def _goals_at(self, chore: Chore, noun: Noun, place: str) -> Goals:
        binding = {PLACE: place} if place else {}
        for things in (noun.things, noun.fallback_things):
            goals = {t: chore.goals(binding | {THING: t}, self.nouns.state) for t in things}
            if any(goals.values()):
                return {thing: found for thing, found in goals.items() if found}
        return {}

    def _usual_places(self, goals_by_place: dict[str, Goals]) -> list[str]:
        """Return those of the places where one of the things belongs."""
        predicates = (self.nouns.vocabulary.belongs_in, self.nouns.vocabulary.belongs_on)
        facts = self.nouns.state.facts
        return [
            place
            for place, things in goals_by_place.items()
            if any(Fact(name, (thing, place)) in facts for thing in things for name in predicates)
        ]

    def _choose_one(self, noun: Noun, things: list[str]) -> tuple[list[str], Ambiguity | None]:
        """Narrow `things` by the resident's choices. If several remain, also return a question."""
        named = [thing for thing in things if thing in self.choices]
        in_named_place = [t for t in things if self.nouns.places_of(t).intersection(self.choices)]
        things = (named or in_named_place or things)[:_MAX_OPTIONS]
        if len(things) == 1:
            return things, None
        listed = ", ".join(map(self.nouns.describe, things))
        return things, Ambiguity(f"Which {noun.text} do you mean: {listed}?", tuple(things))


def _matching_cues(
    chore: Chore, parsed: ParsedClause, min_strength: MatchStrength
) -> list[tuple[MatchStrength, frozenset[str]]]:
    """Return the chore's cues that occur in the clause. A cue is a set of stems."""
    particles = {"off", "from"}.intersection(phrase.preposition for phrase in parsed.phrases)
    stems = particles.union(map(stem, parsed.words))
    cues = [(MatchStrength.OWN_VERB, cue) for cue in chore.says]
    cues += [(MatchStrength.SHARED_VERB, cue) for cue in chore.hints]
    if chore.entry.unspoken and set(parsed.words) <= FILLER:
        cues.append((MatchStrength.NOUN_ONLY, frozenset()))
    return [(strength, cue) for strength, cue in cues if cue <= stems and strength >= min_strength]
