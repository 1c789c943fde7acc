"""Driving, among what the robot has seen. A motion is a generator that yields at each tick."""

import math
from collections.abc import Callable, Iterator, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from ros_value_planner.messages.robot import Part
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Solid, Spot
from ros_value_planner.robots.gazebo.description import HEIGHT
from ros_value_planner.robots.gazebo.floor_plan import Passage
from ros_value_planner.robots.gazebo.gazebo import Ticks, ticks
from ros_value_planner.robots.gazebo.hardware import Hardware, clipped
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.navigation import CLEARANCE, SLACK, FreeSpace, Reach, widened
from ros_value_planner.robots.gazebo.sight import Sight

_TOP_SPEED, _TOP_TURN, _BRAKING = 0.7, 2.0, 0.9
_TURN_GAIN, _SPEED_GAIN, _ALIGNED = 6.0, 4.0, 0.15
_ARRIVED = 0.02
_PATIENCE_SECONDS, _SLOWEST = 10.0, 0.2
# Where a drive ends, beyond the doorway.
_INSIDE = 0.6
_ON_FLOOR, _SMALL = 0.125, 0.05

# Says why there is no point in going on, if there is none.
Guard = Callable[[], str | None]


class MotionError(Exception):
    def __init__(self, detail: str, part: Part | None = None) -> None:
        super().__init__(detail)
        self.part = part or ""


class Driver:
    def __init__(self, house: House, hardware: Hardware, sight: Sight) -> None:
        self._house, self._hardware, self._sight = house, hardware, sight

    @property
    def room(self) -> str:
        if (room := self._house.room_at(*self._hardware.base[:2])) is None:
            raise MotionError("the robot is not in any room", Part.BASE)
        return room

    def solids(self, *rooms: str) -> Iterator[Solid]:
        for body in self._house.bodies_in(*rooms):
            yield from body.solids(self._sight.joints)

    def cross(self, passage: Passage, guard: Guard) -> Ticks:
        origin = self.room
        (destination,) = set(passage.rooms) - {origin}
        x, y, _ = passage.frame.to_world(
            (_INSIDE * (1 if origin == passage.rooms[0] else -1), 0, 0)
        )
        within = self._interior(destination) & shapely.Point(x, y).buffer(2 * _INSIDE)
        yield from self._travel(
            passage,
            lambda space: space.nearest((x, y), within),
            lambda: guard() if self.room == origin else None,
            f"the way to {destination} is blocked",
        )

    def can_meet(self, reaches: Sequence[Reach]) -> bool:
        return self._space(None, False).stance(reaches, self._interior(self.room)) is not None

    def approach(
        self, name: str, reaches: Sequence[Reach], guard: Guard, swept: Sequence[Solid] = ()
    ) -> Ticks:
        within = self._interior(self.room).difference(widened(solid.outline for solid in swept))
        blocked = f"there is no place to stand for {name}"
        yield from self._travel(None, lambda space: space.stance(reaches, within), guard, blocked)

    def _interior(self, room: str) -> BaseGeometry:
        return shapely.box(*self._house.rooms[room]).buffer(-CLEARANCE)

    def _space(self, passage: Passage | None, minds_items: bool) -> FreeSpace:
        house, rooms = self._house, passage.rooms if passage else (self.room,)
        obstacles = [solid.outline for solid in self.solids(*rooms) if solid.bottom < HEIGHT]
        for other in house.passages:
            if other != passage and set(other.rooms) == set(rooms):
                obstacles.append(shapely.box(*other.area(_SMALL)))
        for name, (x, y, z) in self._sight.positions.items():
            if name not in house.items:
                obstacles.append(sdf.crate_outline(house, name, (x, y)))
            elif minds_items and z < _ON_FLOOR:
                obstacles.append(shapely.box(x - _SMALL, y - _SMALL, x + _SMALL, y + _SMALL))
        area = shapely.union_all([shapely.box(*house.rooms[room]) for room in rooms])
        return FreeSpace(area, obstacles, self._hardware.base[:2])

    def _travel(
        self,
        passage: Passage | None,
        goal_in: Callable[[FreeSpace], Spot | None],
        guard: Guard,
        blocked: str,
    ) -> Ticks:
        sight, waiting = self._sight, ticks(_PATIENCE_SECONDS)
        while True:
            revision = sight.revision
            if reason := guard():
                yield from self._stop()
                raise MotionError(reason)
            # Small things on the floor are pushed aside only where there is no way round them.
            for minds_items in (True, False):
                space = self._space(passage, minds_items)
                if (goal := goal_in(space)) is not None:
                    break
            if goal is None:
                while sight.revision == revision:
                    if next(waiting, blocked):
                        raise MotionError(blocked, Part.BASE)
                    self._hardware.drive(0, 0)
                    yield
                continue
            route = space.route(goal)
            for _ in self._follow(route):
                yield
                if sight.revision != revision:
                    revision = sight.revision
                    if guard() or not self._space(passage, minds_items).allows(route):
                        break
            else:
                yield from self._stop()
                return

    def _follow(self, route: list[Spot]) -> Ticks:
        """Forwards or backwards, whichever needs less turning. It uses `route` up."""
        hardware = self._hardware
        while route:
            allowed = _PATIENCE_SECONDS + math.dist(hardware.base[:2], route[0]) / _SLOWEST
            for _ in ticks(allowed):
                ahead, left, _ = hardware.base.to_local((*route[0], 0))
                distance, way = math.hypot(ahead, left), math.copysign(1, ahead)
                if (abs(ahead) < _ARRIVED / 2 and distance < SLACK) or distance < _ARRIVED:
                    break
                error = math.atan2(way * left, abs(ahead))
                speed = min(_TOP_SPEED, math.sqrt(2 * _BRAKING * distance), _SPEED_GAIN * distance)
                speed *= way * max(0.0, 1 - (error / _ALIGNED) ** 2)
                hardware.drive(speed, clipped(_TURN_GAIN * error, _TOP_TURN))
                yield
            else:
                raise MotionError("the base is stuck", Part.BASE)
            route.pop(0)

    def _stop(self) -> Ticks:
        while self._hardware.speed or self._hardware.turn:
            self._hardware.drive(0, 0)
            yield
