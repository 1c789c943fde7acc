"""Which of the things that a noun can mean are meant, or the question to ask if that is unclear."""

from collections.abc import Collection
from dataclasses import dataclass

from ros_value_planner.reasoner.requests.words.chores import PLACE, THING, Chore
from ros_value_planner.reasoner.requests.words.nouns import ALL, ANY, ONE, Noun, Nouns
from ros_value_planner.reasoner.requests.words.tasks import Goals, Task
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.requests.model import Ambiguity

_MAX_OPTIONS = 24


@dataclass(frozen=True)
class Referents:
    nouns: Nouns
    # Things or rooms that the resident has named, in answer to a question.
    choices: Collection[str]

    def task(self, chore: Chore, noun: Noun, place: Noun | None, count: int) -> Task | None:
        """None if the chore cannot be done to any of them. Those that need it are meant."""
        if not (by_place := self._goals_by_place(chore, noun, place)):
            return None
        spots, ambiguity = list(by_place), None
        if place and place.take == ONE and len(spots) > 1:
            spots, ambiguity = self._one(place, self._homes(by_place) or spots)
        goals = {t: [g for s in spots for g in by_place[s].get(t, ())] for t in by_place[spots[0]]}
        things = list(self.open(goals) or goals)
        if noun.take == ONE and len(things) > 1 and self.open(goals):
            things, ambiguity = self._one(noun, things)
        things = things[: _MAX_OPTIONS if noun.take == ANY else count or None]
        take = ALL if things[1:] and noun.take == ONE and not ambiguity else noun.take
        meant = noun._replace(things=tuple(things), take=take, others=())
        return Task(
            chore, meant, " or ".join(spots), {thing: goals[thing] for thing in things}, ambiguity
        )

    def open(self, goals: Goals) -> Goals:
        holds = self.nouns.state.holds
        return {t: own for t, own in goals.items() if not any(holds(And(g[-1])) for g in own)}

    def _goals_by_place(self, chore: Chore, noun: Noun, place: Noun | None) -> dict[str, Goals]:
        def goals_at(spot: str) -> Goals:
            bound = {PLACE: spot} if spot else {}
            for things in (noun.things, noun.others):
                found = {t: chore.goals(bound | {THING: t}, self.nouns.state) for t in things}
                if any(found.values()):
                    return {thing: options for thing, options in found.items() if options}
            return {}

        for spots in (place.things, place.others) if place else [("",)]:
            if by_place := {spot: goals for spot in spots if (goals := goals_at(spot))}:
                return by_place
        return {}

    def _homes(self, by_place: dict[str, Goals]) -> list[str]:
        """The places where the things belong."""
        words, facts = self.nouns.words, self.nouns.state.facts
        kept = words.belongs_in, words.belongs_on
        return [
            spot
            for spot, things in by_place.items()
            if any(Fact(name, (thing, spot)) in facts for thing in things for name in kept)
        ]

    def _one(self, noun: Noun, things: list[str]) -> tuple[list[str], Ambiguity | None]:
        named = [thing for thing in things if thing in self.choices]
        placed = [t for t in things if not self.nouns.places_of(t).isdisjoint(self.choices)]
        if len(things := (named or placed or things)[:_MAX_OPTIONS]) == 1:
            return things, None
        listed = ", ".join(map(self.nouns.described, things))
        return things, Ambiguity(f"Which {noun.text} do you mean: {listed}?", tuple(things))
