"""Turns HOMER+'s days into the beliefs that the product would have in such a home."""

import datetime
from collections.abc import Iterator, Mapping

from ros_value_planner.app.settings import SightSettings
from ros_value_planner.scene_graph.routines.people import People
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.state import State, Universe
from ros_value_planner_benchmarks.household.homer_days import (
    FIRST_ROOM,
    IS_AT,
    IS_CLOSED,
    IS_IN_ROOM,
    RESIDENT,
    ROOMS,
    Day,
    Furniture,
    Happening,
    Household,
)

# The robot is on from 05:30 to 04:00, and is told the time every ten minutes. So it does not take
# the return of all things to their places, with which each day of HOMER+ begins, for a habit.
TICKS = range(330, 28 * 60, 10)
# HOMER+ has no weekdays, so its days are laid on the calendar from any date.
_FIRST_DATE = datetime.date(2024, 1, 1)


def moment_of(day_number: int, minute: float) -> Moment:
    return Moment(_FIRST_DATE, 0.0).later(60 * (1440 * day_number + minute))


class Scenes:
    """The objects of one household in the bundled domain. They are those of the training days."""

    def __init__(self, household: Household) -> None:
        settings = SightSettings()
        knowledge = settings.knowledge()
        self.words = knowledge.vocabulary
        self.people = People(NewObjectDefaults.of(knowledge).day, self.words)
        self.spots = settings.spots()
        self.morning = household.morning
        happenings = [each for day in household.training for each in day.happenings]
        named = (part for each in happenings for part in (each.subject, each.value))
        self.furniture = sorted(
            {part for part in named if isinstance(part, Furniture)}.union(self.morning.values())
        )
        self.containers = {each.subject for each in happenings if each.what == IS_CLOSED}
        objects = [SceneObject(room, "room", room) for room in ROOMS]
        objects += [SceneObject(piece.name, "fixture", piece.kind) for piece in self.furniture]
        objects += [SceneObject(thing, "item", thing) for thing in self.morning]
        objects.append(SceneObject(RESIDENT, "resident", RESIDENT))
        self._universe = Universe(knowledge.domain, objects)
        # The places in which something was ever seen. Other furniture is not searched.
        reached = {each.value for each in happenings if each.what == IS_AT}
        reached.update(self.morning.values())
        self.places = [piece for piece in self.furniture if piece in reached]
        self._fixed = {Fact("in_room", (piece.name, piece.room)) for piece in self.furniture}
        self._fixed |= {
            Fact("receptacle" if piece in self.containers else "surface", (piece.name,))
            for piece in self.places
        }
        # The product's hints know where a thing belongs, which is where it is each morning.
        self._fixed |= {
            Fact("belongs_in" if piece in self.containers else "belongs_on", (thing, piece.name))
            for thing, piece in self.morning.items()
        }

    def placing(self, thing: str, piece: Furniture) -> Fact:
        name = self.words.inside if piece in self.containers else self.words.on_top
        return Fact(name, (thing, piece.name))

    def with_places(self, places: Mapping[str, Furniture]) -> State:
        """Return a belief that has only the furniture, and these places of things."""
        placed = (self.placing(thing, piece) for thing, piece in places.items())
        return State(self._universe, frozenset(self._fixed.union(placed)))

    def beliefs(self, day: Day) -> Iterator[tuple[float, bool, State]]:
        """Yield the minute and the belief after each happening and at each tick, in order.

        The flag says whether it is a tick.
        """
        facts = {(IS_AT, thing): self.placing(thing, at) for thing, at in self.morning.items()}
        facts[IS_IN_ROOM, RESIDENT] = Fact("in_room", (RESIDENT, FIRST_ROOM))
        for piece in self.furniture:
            if piece in self.containers:
                facts[IS_CLOSED, piece.name] = Fact("closed", (piece.name,))
        belief = State(self._universe, frozenset(self._fixed.union(facts.values())))
        ticks = [(minute, None) for minute in TICKS]
        steps = [(each.minute, each) for each in day.happenings if each.minute < TICKS.stop]
        for minute, happening in sorted([*steps, *ticks], key=lambda step: step[0]):
            if happening:
                self._apply(happening, facts)
                belief = State(self._universe, frozenset(self._fixed.union(facts.values())))
            yield minute, happening is None, belief

    def _apply(self, happening: Happening, facts: dict[tuple[str, str], Fact]) -> None:
        _, what, subject, value = happening
        name = subject.name if isinstance(subject, Furniture) else subject
        if name not in self._universe.objects:
            return
        if isinstance(value, Furniture):
            facts[what, name] = self.placing(name, value)
        elif isinstance(value, str):
            facts[what, name] = Fact("in_room", (name, value))
        elif value:
            facts[what, name] = Fact("closed" if what == IS_CLOSED else "switched_on", (name,))
        else:
            facts.pop((what, name), None)
