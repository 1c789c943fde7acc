"""Deciding which things people are using. This needs no history."""

from collections.abc import Iterable
from typing import NamedTuple

from ros_value_planner.scene_graph.routines.changes import PLACE, Change, fact_at, holder_of
from ros_value_planner.scene_graph.routines.people import People
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State

# A thing that has not moved for this long is no longer in use, even if its user is still there.
MAX_USE_SECONDS = 2 * 3600.0


class _Use(NamedTuple):
    place: str
    users: frozenset[str]
    ends_at: float


class ThingsInUse:
    """A thing that someone has taken out is in use while that person stays awake in its room."""

    def __init__(self, people: People) -> None:
        self._people = people
        self._uses: dict[str, _Use] = {}

    def note_changes(self, changes: Iterable[Change], belief: State, now: float) -> None:
        """Begin a use for each thing that a person has moved, unless it was put away."""
        for change in changes:
            if change.attribute == PLACE:
                self._uses.pop(change.subject, None)
            if change.is_by_person and not self.belongs_at(change.subject, change.value, belief):
                self.begin(change.subject, change.value, belief, now)

    def begin(self, thing: str, place: str, belief: State, now: float) -> None:
        """Take the thing to be used by those who are awake near it, if there is anyone."""
        if users := self._people.awake_near(holder_of(place), belief):
            self._uses[thing] = _Use(place, users, now + MAX_USE_SECONDS)

    def things(self, belief: State, now: float) -> list[str]:
        """End the uses that are over, and return the things that are still in use."""
        for thing, use in list(self._uses.items()):
            users = use.users & self._people.awake_near(holder_of(use.place), belief)
            fact = fact_at(thing, use.place)
            is_there = fact in belief.facts or fact in belief.unknown
            if users and is_there and now < use.ends_at:
                self._uses[thing] = use._replace(users=users)
            else:
                del self._uses[thing]
        return list(self._uses)

    def belongs_at(self, thing: str, place: str, belief: State) -> bool:
        """Return whether this is the place where the thing is kept."""
        words = self._people.words
        fact = fact_at(thing, place)
        belongs = words.belongs_in if fact.name == words.inside else words.belongs_on
        return Fact(belongs, fact.arguments) in belief.facts
