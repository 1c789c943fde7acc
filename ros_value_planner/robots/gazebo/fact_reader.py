"""Turns Gazebo's poses and joint positions into facts."""

import math
from dataclasses import replace

from ros_value_planner.robots.gazebo.bodies import Point
from ros_value_planner.robots.gazebo.catalogue import Predicates
from ros_value_planner.robots.gazebo.client import Gazebo
from ros_value_planner.robots.gazebo.hardware import Hardware
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State

# An item's location is worked out again when the item has moved farther than this.
_MOVEMENT_THRESHOLD = 0.005


class FactReader:
    """Reads the physical facts: where the robot and the items are, and how the joints stand."""

    def __init__(
        self,
        house: House,
        gazebo: Gazebo,
        hardware: Hardware,
        vocabulary: Vocabulary,
        predicates: Predicates,
    ) -> None:
        self._house = house
        self._gazebo = gazebo
        self._hardware = hardware
        self._vocabulary = vocabulary
        self._predicates = predicates
        # The first argument of these is an item, and the second is what the item is on or in.
        self.location_predicates = (vocabulary.on_top, vocabulary.inside, predicates.served)
        self.robot_predicates = (vocabulary.robot_in, predicates.held, predicates.hand_free)
        # The facts that a joint shows, each with the body and the part that have the joint.
        self.joint_facts = {
            Fact(moving_part.predicate, (body.name,)): (body, moving_part)
            for body in house.bodies.values()
            for moving_part in body.moving_parts
        }
        # For each item, its location, and the position for which that was worked out.
        self._locations: dict[str, Fact | None] = {}
        self._located_at: dict[str, Point] = {}

    def is_physical(self, fact: Fact) -> bool:
        """Return whether the fact is read from Gazebo, and not from the symbolic model."""
        return (
            fact.name in self.location_predicates
            or fact.name in self.robot_predicates
            or fact in self.joint_facts
        )

    def read(self, previous: State) -> State:
        """Return `previous` with every physical fact as it is now."""
        facts = {fact for fact in previous.facts if not self.is_physical(fact)}
        held = self._hardware.held
        if held:
            facts.add(Fact(self._predicates.held, (held,)))
        else:
            facts.add(Fact(self._predicates.hand_free))
        if room := self._house.room_at(*self._hardware.base[:2]):
            facts.add(Fact(self._vocabulary.robot_in, (room,)))
        for fact, (body, moving_part) in self.joint_facts.items():
            position = self._gazebo.joints[body.joint(moving_part)]
            if moving_part.is_at(position, moving_part.true_position):
                facts.add(fact)
        for item in self._house.items:
            if item != held and (location := self._location(item, previous)):
                facts.add(location)
        return previous if facts == previous.facts else replace(previous, facts=frozenset(facts))

    def _location(self, item: str, previous: State) -> Fact | None:
        point = self._gazebo.position(item)
        last_point = self._located_at.get(item)
        if last_point is None or math.dist(last_point, point) > _MOVEMENT_THRESHOLD:
            self._located_at[item] = point
            self._locations[item] = self._locate(item, point, previous)
        return self._locations[item]

    def _locate(self, item: str, point: Point, previous: State) -> Fact | None:
        """Return the fact that says what the item is on or in, or None if it is in no room."""
        house = self._house
        room = house.room_at(*point[:2])
        if room is None:
            return None
        for body in house.bodies_in(room):
            if surface := body.surface_under(point, self._gazebo.joints):
                return Fact(surface.relation, (item, body.name))

        # An item that no surface supports is on the floor. If it was on a rug, it stays there.
        on_top = self._vocabulary.on_top
        for floor in house.floors:
            fact = Fact(on_top, (item, floor))
            if house.room_of[floor] == room and fact in previous.facts:
                return fact
        return Fact(on_top, (item, house.floor_of[room])) if room in house.floor_of else None
