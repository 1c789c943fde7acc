"""What the embedded robot sees with `sight: room`."""

from collections.abc import Collection

from ros_value_planner.messages.observations import Observation
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.state import State

_SEEN_STATES = str(Presence.ASLEEP), str(Presence.BUSY)


class RoomSight:
    """Limits observations to the robot's room. The robot cannot see into closed containers."""

    def __init__(
        self, home: Simulation, words: Vocabulary, spots: SearchPlaces, belief: State
    ) -> None:
        self._simulation = home
        self._vocabulary = words
        self._spots = spots
        # Each of these facts is reported when it is seen to be false. Other false facts are not.
        self._ever_believed = {fact for fact in belief.facts if fact.name in home.changeable}

    def look(self, stamp: float, own_effects: Collection[Fact] = ()) -> Observation:
        """Return what the robot sees now.

        `own_effects` are the facts that its last skill changed. They are reported even if they
        are out of sight.
        """
        truth = self._simulation.state
        vocabulary = self._vocabulary
        location_predicates = self._spots.predicates
        spots_in_view = [spot for spot in self._spots.of(truth) if spot.is_in_view(truth)]
        fixtures = self._room_and_fixtures()

        seen = set(fixtures)
        for spot in spots_in_view:
            seen.update(spot.contents(truth))
        # An item on a heater is in view too, although nobody would search for it there.
        for fact in truth.facts:
            if fact.name == vocabulary.on_top and fact.arguments[1] in fixtures:
                seen.add(fact.arguments[0])
        seen |= self._carried_items(seen)
        seen_or_displayed = seen | self._displayed_items(seen)

        def is_visible(fact: Fact) -> bool:
            if not fact.arguments:
                return True
            subject = fact.arguments[0]
            if fact.name == vocabulary.in_room and fact.arguments[1] in fixtures:
                return True  # The robot sees that a person has left its room.
            if fact.name not in location_predicates:
                return fact.name == vocabulary.robot_in or subject in seen_or_displayed
            if fact in truth.facts:
                return seen.issuperset(fact.arguments)
            # The robot sees that an item is not at a place if it sees the item or the place.
            if fact.name == vocabulary.on_top and fact.arguments[1] in fixtures:
                return True
            return subject in seen or any(
                spot.at.match(fact, {}) is not None for spot in spots_in_view
            )

        changeable = self._simulation.changeable
        candidates = self._ever_believed.union(f for f in truth.facts if f.name in changeable)
        if self._simulation.residents:
            people = seen.intersection(self._simulation.residents.day.people(truth))
            candidates |= {Fact(state, (name,)) for name in people for state in _SEEN_STATES}
        reported = {fact for fact in candidates if is_visible(fact)}.union(own_effects)
        self._ever_believed |= reported & truth.facts
        hidden = reported & truth.facts & self._simulation.hidden
        quantities = {
            term: level
            for term, level in truth.quantities.items()
            if seen.issuperset(term.arguments)
        }
        return Observation(
            stamp=stamp,
            literals=tuple(Literal(f, f in truth.facts) for f in sorted(reported - hidden)),
            unknown=tuple(sorted(hidden)),
            quantities=quantities,
        )

    def _room_and_fixtures(self) -> set[str]:
        """Return the names of the robot's room, of all that stands in it, and of its doors."""
        vocabulary = self._vocabulary
        facts = self._simulation.state.facts
        rooms = {name for f in facts if f.name == vocabulary.robot_in for name in f.arguments}
        return rooms.union(
            fact.arguments[0]
            for fact in facts
            if fact.name in (vocabulary.in_room, vocabulary.doorway) and fact.arguments[1] in rooms
        )

    def _carried_items(self, seen: set[str]) -> set[str]:
        """Return the items that are carried by the robot, or by somebody who is in `seen`."""
        carried: set[str] = set()
        for fact in self._simulation.state.facts:
            if fact.name in self._spots.also_placed_by and seen.issuperset(fact.arguments[1:]):
                carried.update(fact.arguments)
        return carried

    def _displayed_items(self, seen: set[str]) -> set[str]:
        """Return the items known to be in a seen appliance that displays its contents' state."""
        facts = self._simulation.state.facts
        display_traits = self._simulation.dynamics.file.displays
        return {
            fact.arguments[0]
            for fact in facts & self._ever_believed
            if fact.name == self._vocabulary.inside
            and fact.arguments[1] in seen
            and any(Fact(trait, fact.arguments[1:]) in facts for trait in display_traits)
        }
