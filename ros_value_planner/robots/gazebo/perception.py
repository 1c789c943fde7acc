"""What the robot sees from where it stands, and what it remembers having seen.

It sees in all directions. It sees its whole room, and into other rooms along straight lines through
doorways. It cannot see into a closed container.
"""

import math
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np
import shapely

from ros_value_planner.messages.observations import Observation, apply_observation
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Point
from ros_value_planner.robots.gazebo.live_home import LiveHome
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State

Key = TypeVar("Key")

# A smaller movement than these does not count as a change.
_POSITION_THRESHOLD = 0.02
_JOINT_THRESHOLD = 0.005
# A crate is seen if any of the points at these offsets from its centre is visible.
_CRATE_SAMPLES = ((0.0, 0.0), (0.3, 0.0), (-0.3, 0.0), (0.0, 0.3), (0.0, -0.3))
# A door blocks the lines of sight that pass this near to it.
_DOOR_MARGIN = 0.04


class Perception:
    """Makes the robot's observations, and keeps the robot's own belief and map."""

    def __init__(self, home: LiveHome, belief: State) -> None:
        self._home = home
        self._house = home.house
        self.belief = belief
        self._initial_objects = set(belief.universe.objects)
        # These are as the robot last saw them. Until it does, they are as the home file says.
        self.joints = dict(home.house.start_joints)
        self.positions = dict(home.house.start_positions)
        # This increases whenever the believed facts, the joints or the positions change.
        self.revision = 0
        self._watched_facts: set[Fact] = set()
        self.watch(belief.facts)
        rooms = [home.house.bodies[name] for name in home.house.rooms]
        self._walls = shapely.union_all([s.outline for room in rooms for s in room.fixed_solids])
        shapely.prepare(self._walls)

    def watch(self, facts: Iterable[Fact]) -> None:
        """Record that these facts are believed, so that they are reported if seen to be false."""
        changeable = self._home.simulation.changeable
        self._watched_facts.update(fact for fact in facts if fact.name in changeable)

    def look(self, stamp: float) -> Observation:
        """Return what the robot sees now, and update its belief and its map with that."""
        self.watch(self._home.simulation.state.facts & self.belief.facts)
        enclosed = self._enclosed_items()
        seen = self._visible_bodies() | (self._visible_items() - enclosed.keys())
        self._update_map(seen)
        seen.update(item for item, fact in enclosed.items() if self._is_displayed(fact, seen))

        observation = self._observation_of(seen, stamp)
        previous = self.belief
        self.belief = apply_observation(previous, observation)
        self.watch(self.belief.facts - previous.facts)
        if self.belief.facts != previous.facts:
            self.revision += 1
        return observation

    def _observation_of(self, seen: set[str], stamp: float) -> Observation:
        """Return the facts and the quantities that the robot learns from seeing these objects."""
        home = self._home
        reader = home.fact_reader
        truth = home.simulation.state
        room = self._house.room_at(*home.hardware.base[:2])

        def is_visible(fact: Fact) -> bool:
            if fact.name in reader.robot_predicates or not fact.arguments:
                return True
            if fact.arguments[0] in seen:
                return True
            if fact.name not in reader.location_predicates or fact in truth.facts:
                return False
            # The robot sees that an item is not at a place if it can see that place.
            holder = fact.arguments[1]
            is_enclosed = fact.name == home.vocabulary.inside and self._is_shut(holder)
            return self._house.room_of.get(holder) == room and not is_enclosed

        changeable = home.simulation.changeable
        candidates = self._watched_facts.union(f for f in truth.facts if f.name in changeable)
        literals = [Literal(f, f in truth.facts) for f in sorted(filter(is_visible, candidates))]
        quantities = {
            term: level
            for term, level in truth.quantities.items()
            if term.name in home.time_varying_functions and is_visible(term)
        }

        # An object that the planner did not start with, such as an added floor, is introduced.
        mentioned = {name for fact, holds in literals if holds for name in fact.arguments}
        new_objects = sorted(mentioned - self._initial_objects)
        room_facts = [
            fact
            for fact in truth.facts
            if fact.name == home.vocabulary.in_room and fact.arguments[0] in new_objects
        ]
        literals += [Literal(fact) for fact in sorted(room_facts)]
        return Observation(
            stamp=stamp,
            objects=tuple(truth.universe.objects[name] for name in new_objects),
            covers=reader.robot_predicates,
            literals=tuple(literals),
            quantities=quantities,
            source="gazebo_robot",
        )

    def _enclosed_items(self) -> dict[str, Fact]:
        """Return the items that are in closed containers, each with the fact that says where."""
        return {
            fact.arguments[0]: fact
            for fact in self._home.simulation.state.facts
            if fact.name == self._home.vocabulary.inside and self._is_shut(fact.arguments[1])
        }

    def _is_shut(self, name: str) -> bool:
        shut = Fact(self._home.catalogue.predicates.shut, (name,))
        return shut in self._home.simulation.state.facts

    def _is_displayed(self, location: Fact, seen: set[str]) -> bool:
        """Return whether the item is known to be in a seen appliance that displays its state."""
        appliance = location.arguments[1]
        believed = self.belief.facts
        if appliance not in seen or location not in believed:
            return False
        return any(Fact(trait, (appliance,)) in believed for trait in self._home.catalogue.displays)

    def _update_map(self, seen: set[str]) -> None:
        """Store the joints and the positions of all that is seen. A held item has no position."""
        gazebo = self._home.gazebo
        for name in seen & self._house.bodies.keys():
            body = self._house.bodies[name]
            for moving_part in body.moving_parts:
                joint = body.joint(moving_part)
                if abs(self.joints[joint] - gazebo.joints[joint]) > _JOINT_THRESHOLD:
                    self.revision += 1
                self.joints[joint] = gazebo.joints[joint]

        held = self._home.hardware.held
        for name in (seen & self._house.items.keys()) | self._visible_crates():
            previous = self.positions.pop(name, None)
            if name == held:
                continue
            point = gazebo.position(name)
            if previous is None or math.dist(previous, point) > _POSITION_THRESHOLD:
                self.revision += 1
            self.positions[name] = point

    def _visible_bodies(self) -> set[str]:
        """Return the fixtures whose front is visible, and the doors of which either side is."""
        house = self._house
        fronts = {name: house.bodies[name].frame.to_world((0.05, 0, 0)) for name in house.room_of}
        seen = self._visible(fronts)
        for side in (-0.15, 0.15):
            doors = {name: house.bodies[name].frame.to_world((side, 0, 0)) for name in house.doors}
            seen |= self._visible(doors)
        return seen

    def _visible_items(self) -> set[str]:
        return self._visible({item: self._home.gazebo.position(item) for item in self._house.items})

    def _visible_crates(self) -> set[str]:
        """Return the crates that are visible, and those whose old place is seen to be empty."""
        samples: dict[tuple[str, int], Point] = {}
        for crate in sdf.crates(self._house):
            position = self._home.gazebo.position(crate)
            if not self._house.room_at(*position[:2]):
                position = self.positions.get(crate, position)
            x, y, z = position
            if self._house.room_at(x, y):
                for index, (dx, dy) in enumerate(_CRATE_SAMPLES):
                    samples[crate, index] = (x + dx, y + dy, z)
        return {crate for crate, _ in self._visible(samples)}

    def _visible(self, points: Mapping[Key, Point]) -> set[Key]:
        """Return the keys of the points that are in the robot's room or in its line of sight."""
        house = self._house
        eye = self._home.hardware.base[:2]
        room = house.rooms.get(house.room_at(*eye) or "")
        in_room = {key for key, (x, y, _) in points.items() if room and room.holds(x, y)}
        elsewhere = [key for key in points if key not in in_room]
        if not elsewhere:
            return in_room
        lines = np.asarray(shapely.linestrings([(eye, points[key][:2]) for key in elsewhere]))
        unblocked = np.flatnonzero(~shapely.intersects(self._walls, lines))
        for door in house.doors:
            for solid in house.bodies[door].solids(self._home.gazebo.joints):
                is_blocked = shapely.dwithin(solid.outline, lines[unblocked], _DOOR_MARGIN)
                unblocked = unblocked[~is_blocked]
        return in_room.union(elsewhere[index] for index in unblocked)
