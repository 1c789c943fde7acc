"""The embedded robot with `sight: room`: it sees the room that it is in, and into nothing shut."""

from collections.abc import Collection

from ros_value_planner.messages.observations import Observation
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.spots import Spots
from ros_value_planner.world.state import State


class RoomSight:
    def __init__(self, home: Simulation, words: Vocabulary, spots: Spots, belief: State) -> None:
        self._home, self._words, self._spots = home, words, spots
        # When one of these is seen to be false, that is worth saying.
        self._ever_believed = {fact for fact in belief.facts if fact.name in home.changeable}

    def look(self, stamp: float, felt: Collection[Fact] = ()) -> Observation:
        """`felt` is what its last skill has changed, in sight or not."""
        truth, placing = self._home.state, self._spots.predicates
        spots = [spot for spot in self._spots.of(truth) if spot.is_in_view(truth)]
        placed = {spot.holding(thing): thing for spot in spots for thing in spot.contents(truth)}
        room = self._room()
        # What lies on a heater is in plain view too, although nobody would search there.
        tops = (fact.arguments for fact in truth.facts if fact.name == self._words.on_top)
        seen = room.union(placed.values(), (thing for thing, holder in tops if holder in room))
        seen |= self._carried(seen)
        shown = seen | self._displayed(seen)

        def is_seen(fact: Fact) -> bool:
            if fact.name not in placing:
                return fact.name == self._words.robot_in or not shown.isdisjoint(fact.arguments[:1])
            if fact in truth.facts:
                return seen.issuperset(fact.arguments)
            if fact.name == self._words.on_top and fact.arguments[1] in room:
                return True
            return seen.issuperset(fact.arguments[:1]) or any(
                spot.at.match(fact, {}) is not None for spot in spots
            )

        facts = self._ever_believed.union(f for f in truth.facts if f.name in self._home.changeable)
        told = {fact for fact in facts if not fact.arguments or is_seen(fact)}.union(felt)
        self._ever_believed |= told & truth.facts
        hidden = told & truth.facts & self._home.hidden
        literals = tuple(Literal(fact, fact in truth.facts) for fact in sorted(told - hidden))
        levels = {t: level for t, level in truth.quantities.items() if seen.issuperset(t.arguments)}
        return Observation(stamp, (), (), literals, tuple(sorted(hidden)), levels)

    def _room(self) -> set[str]:
        """With all that stands in it, and its doors."""
        words, facts = self._words, self._home.state.facts
        here = {name for fact in facts if fact.name == words.robot_in for name in fact.arguments}
        fitted = (fact for fact in facts if fact.name in (words.in_room, words.doorway))
        return here.union(fact.arguments[0] for fact in fitted if fact.arguments[1] in here)

    def _carried(self, seen: set[str]) -> set[str]:
        """By the robot, or by somebody who is in sight."""
        facts = (f for f in self._home.state.facts if f.name in self._spots.also_placed_by)
        return {name for f in facts if seen.issuperset(f.arguments[1:]) for name in f.arguments}

    def _displayed(self, seen: set[str]) -> set[str]:
        """What it knows to be in an appliance that shows how its contents are doing."""
        facts, traits = self._home.state.facts, self._home.dynamics.file.displays
        return {
            fact.arguments[0]
            for fact in facts & self._ever_believed
            if fact.name == self._words.inside
            and fact.arguments[1] in seen
            and any(Fact(trait, fact.arguments[1:]) in facts for trait in traits)
        }
