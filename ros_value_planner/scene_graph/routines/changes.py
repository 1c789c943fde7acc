"""Finding what has moved or changed between one belief and the next, and who has moved it."""

from typing import NamedTuple

from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.state import State

# The attribute that says where an object is. Each other attribute is the name of a state.
PLACE = ""
# The value of a state that holds. One that does not hold, and a person in no room, have no value.
HOLDS = "true"


class Change(NamedTuple):
    """An attribute of an object has a new value."""

    subject: str
    attribute: str
    value: str
    # Whether this is a move of a thing that the robot had no part in. Only these show habits.
    is_by_person: bool = False


def place_of(fact: Fact) -> str:
    """Return the place that a fact gives its first argument: the fact's other words."""
    return " ".join((fact.name, *fact.arguments[1:]))


def fact_at(thing: str, place: str) -> Fact:
    """Return the fact that says that the thing is at the place."""
    name, *holders = place.split()
    return Fact(name, (thing, *holders))


def holder_of(place: str) -> str:
    """Return the furniture, room or person of a place. The robot's hand has none."""
    return place.partition(" ")[2].rpartition(" ")[2]


class ChangeFinder:
    """Compares each belief with the one before it."""

    def __init__(self, words: Vocabulary, spots: SearchPlaces) -> None:
        self._words = words
        self._resting = spots.predicates | {words.on_top, words.inside}
        carrying = spots.also_placed_by.union(words.passing) - {words.in_room}
        self._placing = self._resting | carrying
        self._states = frozenset(words.states).union(map(str, Presence))
        self._facts: frozenset[Fact] = frozenset()
        # The last place that was known for each thing.
        self._places: dict[str, str] = {}
        # When each thing that has no place now lost it, in robot time.
        self.lost_at: dict[str, float] = {}

    def update(self, belief: State, now: float) -> list[Change]:
        """Return the changes since the last call. The first call returns all that is known."""
        if belief.facts is self._facts:
            return []
        removed = sorted(self._facts - belief.facts)
        added = sorted(belief.facts - self._facts)
        self._facts = belief.facts
        changes: dict[tuple[str, str], Change] = {}
        for facts, holds in (removed, False), (added, True):
            for fact in facts:
                if fact.arguments and (change := self._change(fact, holds, belief, now)):
                    changes[change.subject, change.attribute] = change
        return list(changes.values())

    def _change(self, fact: Fact, holds: bool, belief: State, now: float) -> Change | None:
        subject = fact.arguments[0]
        if fact.name in self._states:
            return Change(subject, fact.name, HOLDS if holds else "")
        if fact.name != self._words.in_room and fact.name not in self._placing:
            return None
        is_thing = belief.universe.fits({"?x": subject}, {"?x": self._words.item_type})
        if fact.name == self._words.in_room:
            return None if is_thing else Change(subject, PLACE, place_of(fact) if holds else "")
        if not is_thing:
            return None
        if holds:
            return self._arrival(subject, fact)
        if self._places.get(subject) == place_of(fact):
            self.lost_at[subject] = now
        return None

    def _arrival(self, thing: str, fact: Fact) -> Change | None:
        """A first sighting is not a move by a person, nor is the end of the robot's own work."""
        self.lost_at.pop(thing, None)
        last = self._places.get(thing)
        place = self._places[thing] = place_of(fact)
        if place == last:
            return None
        was_resting = last is not None and fact_at(thing, last).name in self._resting
        return Change(thing, PLACE, place, was_resting and fact.name in self._resting)
