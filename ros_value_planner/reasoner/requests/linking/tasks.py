"""Finding the chore that a clause asks for, and choosing the things that it is done to."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.reasoner.requests.linking.chores import PLACE, THING, Chore, Phrasebook
from ros_value_planner.reasoner.requests.linking.draft import Goals, Task, UnclearError
from ros_value_planner.reasoner.requests.linking.nouns import ALL, ANY, ONE, Noun, NounIndex
from ros_value_planner.reasoner.requests.reading.english import stem
from ros_value_planner.reasoner.requests.reading.meaning import Act, Clause
from ros_value_planner.world.facts import Binding, Fact
from ros_value_planner.world.pddl.model import And

_MAX_OPTIONS = 24


class Wish(NamedTuple):
    """What one clause wants done with one noun."""

    noun: Noun | None
    place: Noun | None = None
    preposition: str = ""
    # Something is brought to this person. It is empty if nobody knows who is speaking.
    person: str = ""
    # If the words fit several things, one that is alone in these rooms is meant.
    likely_rooms: Sequence[Collection[str]] = ()


@dataclass(frozen=True)
class ChoreMatcher:
    """Turns wishes into tasks, for one scene."""

    phrasebook: Phrasebook
    nouns: NounIndex
    # The resident has named these things or rooms in answer to a question.
    choices: Collection[str]
    # The words are the task of a standing order, so they must mean the same things every time.
    is_standing: bool = False

    def task_for(self, clause: Clause, wish: Wish) -> Task | None:
        """Return the task, or None if no chore fits. Raise UnclearError if a choice is open."""
        wishes = [wish]
        # "The tea" may be the drink, or the packet.
        if wish.noun and wish.noun.about and wish.noun.fallback_things:
            wishes.append(wish._replace(noun=Noun(wish.noun.text, wish.noun.fallback_things)))
        for each in wishes:
            for chores in self._chores_for(clause):
                # An act alone is too little for a chore that has no thing, such as "mop".
                if not (wish.noun or clause.verb or clause.act is Act.RECHARGE):
                    chores = [chore for chore in chores if chore in self._said(clause)]
                tasks = [task for chore in chores if (task := self._task(chore, each))]
                if tasks:
                    return next((task for task in tasks if self._unmet(task.goals)), tasks[0])
        return None

    def needed_task(self, clause: Clause, wish: Wish) -> Task | None:
        """Return the task, unless there is none or it would change nothing."""
        task = self.task_for(clause, wish)
        return task if task and self._unmet(task.goals) else None

    def has_nothing_to_do(self, clause: Clause, wish: Wish) -> bool:
        """Return whether a chore fits the things, and has no goal only as they are now."""
        things = wish.noun.things if wish.noun else ("",)
        places = wish.place.things if wish.place else ("",)
        return any(
            chore.could_apply({THING: thing, PLACE: place}, self.nouns.state)
            for chores in self._chores_for(clause)
            for chore in chores
            if _takes(chore, wish) and (wish.noun or clause.verb or chore in self._said(clause))
            for thing in things
            for place in places
        )

    def unlisted_chores(self, clause: Clause) -> list[Chore]:
        """Return the chores that the clause names and no act leads to, such as a user's own."""
        listed = {verb for verbs in self.phrasebook.file.verbs.values() for verb in verbs}
        return [chore for chore in self._said(clause) if listed.isdisjoint(chore.says)]

    def _said(self, clause: Clause) -> list[Chore]:
        stems = set(map(stem, re.findall(r"\w+", clause.loose_text)))
        return [
            chore
            for chore in self.phrasebook.chores
            if any(stems.issuperset(map(stem, verb.split())) for verb in chore.says)
        ]

    def _chores_for(self, clause: Clause) -> Iterator[list[Chore]]:
        """Yield the chores that the clause may mean, in groups, the likeliest first."""
        chores = self.phrasebook.chores
        verbs = (clause.verb,) if clause.verb else self.phrasebook.file.verbs.get(clause.act, ())
        if not clause.verb:
            yield self.unlisted_chores(clause)
            # The clause's own verb decides among the chores of its act.
            yield [chore for chore in self._said(clause) if not set(verbs).isdisjoint(chore.says)]
        for verb in verbs:
            yield [chore for chore in chores if verb in chore.says]
        yield [chore for chore in chores if not set(verbs).isdisjoint(chore.hints)]
        if clause.act is Act.DO and not clause.verb:
            yield [chore for chore in chores if chore.entry.unspoken]

    def _task(self, chore: Chore, wish: Wish) -> Task | None:
        noun = wish.noun
        if not _takes(chore, wish):
            return None
        if noun is None:
            goals = chore.goals({}, self.nouns.state)
            return Task(chore, Noun("", ()), "", {"": goals}) if goals else None
        people = chore.variables_of_type(self.phrasebook.file.speaker) - {THING, PLACE}
        binding = dict.fromkeys(people, wish.person) if wish.person else {}
        goals_by_place = self._goals_by_place(chore, noun, wish.place, binding)
        if not goals_by_place:
            return None
        if people and not wish.person:
            raise UnclearError("Who is speaking?", self.nouns.people)
        return self._with_chosen_things(chore, noun, wish, goals_by_place)

    def _with_chosen_things(
        self, chore: Chore, noun: Noun, wish: Wish, goals_by_place: dict[str, Goals]
    ) -> Task:
        """Return the task for the things that are meant, preferring those that need the chore."""
        places = [place for place, goals in goals_by_place.items() if self._unmet(goals)]
        places = list(goals_by_place) if self.is_standing or not places else places
        question = None
        if wish.place and wish.place.quantifier == ONE and len(places) > 1:
            usual = self._usual_places({place: goals_by_place[place] for place in places})
            places, question = self._choose(wish.place, usual or places, wish)
        goals: Goals = {}
        for place in places:
            for thing, alternatives in goals_by_place[place].items():
                goals[thing] = goals.get(thing, []) + alternatives

        is_settled = self.is_standing and noun.quantifier == ONE
        unmet = list(goals) if is_settled else self._unmet(goals)
        things = unmet or list(goals)
        if noun.number > len(goals):
            question = UnclearError(f"I know of only {len(goals)} here, not {noun.number}.")
        elif noun.number > 1:
            things = things[: noun.number]
            noun = noun._replace(quantifier=ALL)
        elif noun.quantifier == ANY:
            things = things[:_MAX_OPTIONS]
        elif noun.quantifier == ONE and len(unmet) > 1:
            things, about_thing = self._choose(noun, things, wish)
            question = about_thing or question
        noun = noun._replace(things=tuple(things), fallback_things=())
        return Task(chore, noun, " or ".join(places), {t: goals[t] for t in things}, question)

    def _unmet(self, goals: Goals) -> list[str]:
        """Return the things for which no alternative holds yet."""
        state = self.nouns.state
        return [
            thing
            for thing, alternatives in goals.items()
            if not any(state.holds(And(sequence[-1])) for sequence in alternatives)
        ]

    def _goals_by_place(
        self, chore: Chore, noun: Noun, place: Noun | None, binding: Binding
    ) -> dict[str, Goals]:
        """Return the goals for each possible destination. With no `place`, the only key is ""."""
        candidates = [place.things, place.fallback_things] if place else [("",)]
        for names in candidates:
            by_place = {
                name: self._goals_at(chore, noun, {**binding, PLACE: name}) for name in names
            }
            if any(by_place.values()):
                return {name: goals for name, goals in by_place.items() if goals}
        return {}

    def _goals_at(self, chore: Chore, noun: Noun, binding: Binding) -> Goals:
        for things in (noun.things, () if noun.about else noun.fallback_things):
            goals = {t: chore.goals({**binding, THING: t}, self.nouns.state) for t in things}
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

    def _choose(
        self, noun: Noun, things: list[str], wish: Wish
    ) -> tuple[list[str], UnclearError | None]:
        """Choose among things that fit the same words. If that fails, also return a question."""
        if named := [thing for thing in things if thing in self.choices]:
            return named, None
        # A word that cannot be checked, such as a colour, was said to tell the things apart.
        for places in (self.choices, *(() if noun.unchecked else wish.likely_rooms)):
            there = [t for t in things if not self.nouns.places_of(t).isdisjoint(places)]
            if there:
                things = there
                break
        things = things[:_MAX_OPTIONS]
        if len(things) == 1:
            return things, None
        listed = ", ".join(map(self.nouns.describe, things))
        return things, UnclearError(f"Which {noun.text} do you mean: {listed}?", things)


def _takes(chore: Chore, wish: Wish) -> bool:
    """Return whether the chore is for such a noun, and such a destination."""
    if bool(chore.entry.to) != bool(wish.place) or chore.takes_a_thing != bool(wish.noun):
        return False
    if wish.noun is None:
        return True
    is_bound_there = not wish.place or wish.preposition in chore.entry.to
    return is_bound_there and wish.noun.about == chore.entry.about
