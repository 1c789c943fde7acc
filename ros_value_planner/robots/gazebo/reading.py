"""Poses and joints, as facts."""

import math
from dataclasses import replace

from ros_value_planner.robots.gazebo.bodies import Point
from ros_value_planner.robots.gazebo.catalogue import Predicates
from ros_value_planner.robots.gazebo.gazebo import Gazebo
from ros_value_planner.robots.gazebo.hardware import Hardware
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State

_UNMOVED = 0.005


class Reader:
    def __init__(
        self, house: House, gazebo: Gazebo, hardware: Hardware, words: Vocabulary, says: Predicates
    ) -> None:
        self._house, self._gazebo, self._hardware = house, gazebo, hardware
        self._words, self._says = words, says
        # Their first argument is a thing, and the second what it is on or in.
        self.of_places = words.on_top, words.inside, says.served
        self.of_robot = words.robot_in, says.held, says.hand_free
        self.movers = {
            Fact(mover.state, (body.name,)): (body, mover)
            for body in house.bodies.values()
            for mover in body.movers
        }
        self._places: dict[str, tuple[Point, Fact | None]] = {}

    def is_physical(self, fact: Fact) -> bool:
        return fact.name in self.of_places or fact.name in self.of_robot or fact in self.movers

    def read(self, earlier: State) -> State:
        """With every physical fact as it now is."""
        held, joints = self._hardware.held, self._gazebo.joints
        facts = {fact for fact in earlier.facts if not self.is_physical(fact)}
        facts.add(Fact(self._says.held, (held,)) if held else Fact(self._says.hand_free))
        if room := self._house.room_at(*self._hardware.base[:2]):
            facts.add(Fact(self._words.robot_in, (room,)))
        for fact, (body, mover) in self.movers.items():
            if mover.is_at(joints[body.joint(mover)], mover.holds_at):
                facts.add(fact)
        places = (self._place(item, earlier) for item in self._house.items if item != held)
        facts.update(filter(None, places))
        return earlier if facts == earlier.facts else replace(earlier, facts=frozenset(facts))

    def _place(self, item: str, earlier: State) -> Fact | None:
        point = self._gazebo.position(item)
        if item not in self._places or math.dist(self._places[item][0], point) > _UNMOVED:
            self._places[item] = point, self._place_at(item, point, earlier)
        return self._places[item][1]

    def _place_at(self, item: str, point: Point, earlier: State) -> Fact | None:
        """What no top or shelf carries has fallen, and counts as being on the floor."""
        house = self._house
        if (room := house.room_at(*point[:2])) is None:
            return None
        for body in house.bodies_in(room):
            if deck := body.deck_under(point, self._gazebo.joints):
                return Fact(deck.relation, (item, body.name))
        floors = (name for name in house.floors if house.room_of[name] == room)
        facts = {name: Fact(self._words.on_top, (item, name)) for name in floors}
        fallen = facts.get(house.floor_of.get(room, ""))
        return next((fact for fact in facts.values() if fact in earlier.facts), fallen)
