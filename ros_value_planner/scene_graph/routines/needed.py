"""Deciding which things to put ready, and for how long to leave them there."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ros_value_planner.scene_graph.routines.changes import Change, fact_at, holder_of
from ros_value_planner.scene_graph.routines.people import People
from ros_value_planner.scene_graph.routines.predictor import Move
from ros_value_planner.world.day.day_file import BEING_USED, NEEDED_ON
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State

# A thing is needed for this long after the prediction. Then it may be tidied away again.
NEED_SECONDS = 3600.0
# A thing is not needed again for this long, so that the robot does not carry it to and fro.
_REST_SECONDS = 2 * NEED_SECONDS


class _Need(NamedTuple):
    place: str
    ends_at: float


class NeededThings:
    """Turns the surest predictions into needs, which last until they expire or a person acts."""

    def __init__(self, people: People) -> None:
        self._people = people
        self._needs: dict[str, _Need] = {}
        self._rests_until: dict[str, float] = {}

    def note_changes(self, changes: Iterable[Change]) -> None:
        """A thing that a person has moved is where that person wants it."""
        for change in changes:
            if change.is_by_person:
                self._needs.pop(change.subject, None)

    def note_moves(
        self, moves: Iterable[Move], in_use: Collection[str], belief: State, now: float
    ) -> None:
        """Begin a need for each thing that someone will soon take out and put on a surface."""
        words = self._people.words
        if not self._people.awake(belief):
            return
        for move in moves:
            fact = fact_at(move.thing, move.place)
            is_taken_out = (
                fact.name == words.on_top
                and Fact(words.belongs_on, fact.arguments) not in belief.facts
            )
            is_free = move.thing not in in_use and now >= self._rests_until.get(move.thing, now)
            if move.is_need and is_taken_out and is_free:
                self.begin(move.thing, move.place, now)

    def begin(self, thing: str, place: str, now: float) -> None:
        self._needs[thing] = _Need(place, now + NEED_SECONDS)
        self._rests_until[thing] = now + _REST_SECONDS

    def facts(self, belief: State, now: float) -> set[Fact]:
        """End the needs that are over, and return the facts of the others.

        A thing that has been put ready counts as being used, so that no rule tidies it away.
        """
        if self._needs and not self._people.awake(belief):
            self._needs.clear()
        self._needs = {thing: need for thing, need in self._needs.items() if now < need.ends_at}
        facts = set()
        for thing, need in self._needs.items():
            facts.add(Fact(NEEDED_ON, (thing, holder_of(need.place))))
            if fact_at(thing, need.place) in belief.facts | belief.unknown:
                facts.add(Fact(BEING_USED, (thing,)))
        return facts
