"""What the robot sees from where it stands, and remembers of what it has seen.

It sees all round: its whole room, and through doorways along straight lines, but into nothing shut.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import shapely

from ros_value_planner.messages.observations import Observation, updated
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Point
from ros_value_planner.robots.gazebo.home import LiveHome
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State

_UNMOVED = 0.02
_CRATE_SIDES = (0.0, 0.0), (0.3, 0.0), (-0.3, 0.0), (0.0, 0.3), (0.0, -0.3)


class Sight:
    def __init__(self, home: LiveHome, belief: State) -> None:
        self._home, self._house = home, home.house
        self.belief = belief
        self._named_in_file = set(belief.universe.objects)
        # As last seen. Until then, as the home file has them.
        self.joints, self.positions = dict(home.house.joints), dict(home.house.positions)
        # It changes when any of the three does.
        self.revision = 0
        self._ever_believed: set[Fact] = set()
        self.also_check(belief.facts)
        shells = (home.house.bodies[room] for room in home.house.rooms)
        self._walls = shapely.union_all([s.outline for body in shells for s in body.fixed_solids])
        shapely.prepare(self._walls)

    def also_check(self, facts: Iterable[Fact]) -> None:
        """Somebody believes these, so it is worth saying when they are seen to be false."""
        changeable = self._home.simulation.changeable
        self._ever_believed.update(fact for fact in facts if fact.name in changeable)

    def look(self, stamp: float) -> Observation:
        home, reader, truth = self._home, self._home.reader, self._home.simulation.state
        self.also_check(truth.facts & self.belief.facts)
        seen = self._bodies_seen()
        things = {item: home.gazebo.position(item) for item in self._house.items}
        shut_in = {
            fact.arguments[0]: fact
            for fact in truth.facts
            if fact.name == home.words.inside and self._is_shut(fact.arguments[1])
        }
        seen |= self._visible(things) - shut_in.keys()
        self._remember(seen)
        seen.update(item for item, fact in shut_in.items() if self._is_displayed(fact, seen))
        room = self._house.room_at(*home.hardware.base[:2])

        def is_seen(fact: Fact) -> bool:
            if fact.name in reader.of_robot or not fact.arguments or fact.arguments[0] in seen:
                return True
            if fact.name not in reader.of_places or fact in truth.facts:
                return False
            holder = fact.arguments[1]
            is_hidden = fact.name == home.words.inside and self._is_shut(holder)
            return self._house.room_of.get(holder) == room and not is_hidden

        changeable = home.simulation.changeable
        facts = self._ever_believed.union(f for f in truth.facts if f.name in changeable)
        literals = tuple(Literal(f, f in truth.facts) for f in sorted(filter(is_seen, facts)))
        levels = {
            term: level
            for term, level in truth.quantities.items()
            if term.name in home.drifting and is_seen(term)
        }
        named = {name for fact, holds in literals if holds for name in fact.arguments}
        new = sorted(named - self._named_in_file)
        placed = (f for f in truth.facts if f.name == home.words.in_room and f.arguments[0] in new)
        literals += tuple(map(Literal, sorted(placed)))
        objects = tuple(truth.universe.objects[name] for name in new)
        observation = Observation(
            stamp, objects, reader.of_robot, literals, (), levels, source="gazebo_robot"
        )
        earlier, self.belief = self.belief, updated(self.belief, observation)
        self.also_check(self.belief.facts - earlier.facts)
        self.revision += self.belief.facts != earlier.facts
        return observation

    def _is_shut(self, name: str) -> bool:
        return (
            Fact(self._home.catalogue.predicates.shut, (name,)) in self._home.simulation.state.facts
        )

    def _is_displayed(self, place: Fact, seen: set[str]) -> bool:
        holder, known = place.arguments[1], self.belief.facts
        traits = (Fact(trait, (holder,)) for trait in self._home.catalogue.displays)
        return holder in seen and place in known and not known.isdisjoint(traits)

    def _bodies_seen(self) -> set[str]:
        house = self._house
        fronts = {name: house.bodies[name].frame.to_world((0.05, 0, 0)) for name in house.room_of}
        seen = self._visible(fronts)
        for side in (-0.15, 0.15):
            doors = {p.door: p.frame.to_world((side, 0, 0)) for p in house.passages if p.door}
            seen |= self._visible(doors)
        return seen

    def _remember(self, seen: set[str]) -> None:
        gazebo, house = self._home.gazebo, self._house
        for body in (house.bodies[name] for name in seen & house.bodies.keys()):
            for joint in map(body.joint, body.movers):
                self.revision += abs(self.joints[joint] - gazebo.joints[joint]) > _UNMOVED / 4
                self.joints[joint] = gazebo.joints[joint]
        held = self._home.hardware.held
        for name in (seen & house.items.keys()) | self._crates_seen():
            point, earlier = gazebo.position(name), self.positions.pop(name, None)
            if name != held:
                self.revision += earlier is None or math.dist(earlier, point) > _UNMOVED
                self.positions[name] = point

    def _crates_seen(self) -> set[str]:
        """Those too that are seen to have gone."""
        points: dict[str, Point] = {}
        for name in sdf.crates(self._house):
            now = self._home.gazebo.position(name)
            x, y, z = now if self._house.room_at(*now[:2]) else self.positions.get(name, now)
            if self._house.room_at(x, y):
                points |= {
                    f"{name} {i}": (x + a, y + b, z) for i, (a, b) in enumerate(_CRATE_SIDES)
                }
        return {key.split()[0] for key in self._visible(points)}

    def _visible(self, points: Mapping[str, Point]) -> set[str]:
        house, eye = self._house, self._home.hardware.base[:2]
        room = house.rooms.get(house.room_at(*eye) or "")
        near = {name for name, (x, y, _) in points.items() if room and room.holds(x, y)}
        if not (far := [name for name in points if name not in near]):
            return near
        lines = np.asarray(shapely.linestrings([(eye, points[name][:2]) for name in far]))
        clear = np.flatnonzero(~shapely.intersects(self._walls, lines))
        doors = (house.bodies[p.door] for p in house.passages if p.door)
        for leaf in (solid for door in doors for solid in door.solids(self._home.gazebo.joints)):
            clear = clear[~shapely.dwithin(leaf.outline, lines[clear], 0.04)]
        return near.union(far[index] for index in clear)
