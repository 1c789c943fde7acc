"""The motions of the base. It avoids the obstacles that the robot has seen."""

import math
from collections.abc import Callable, Iterator, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from ros_value_planner.messages.robot import Part
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Point2D, Solid
from ros_value_planner.robots.gazebo.description import HEIGHT
from ros_value_planner.robots.gazebo.floor_plan import Passage
from ros_value_planner.robots.gazebo.hardware import Hardware, clamp
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.motion import Guard, MotionError, Ticks, tick_count
from ros_value_planner.robots.gazebo.navigation import (
    GOAL_TOLERANCE,
    INFLATION_RADIUS,
    FreeSpace,
    Reach,
    inflate,
)
from ros_value_planner.robots.gazebo.perception import Perception

_MAX_LINEAR_VELOCITY = 0.7
_MAX_ANGULAR_VELOCITY = 2.0
_DECELERATION = 0.9
_LINEAR_GAIN = 4.0
_ANGULAR_GAIN = 6.0
# With a larger heading error than this, the base turns on the spot.
_MAX_HEADING_ERROR = 0.15
_WAYPOINT_TOLERANCE = 0.02
# The base waits this long in total for a blocked way to clear.
_MAX_WAIT_SECONDS = 10.0
# The base is stuck if it is this much later at a waypoint than it would be at the slowest speed.
_MAX_DELAY_SECONDS = 10.0
_SLOWEST_SPEED = 0.2
# A drive to another room ends this far beyond the doorway.
_ROOM_ENTRY_DISTANCE = 0.6
# An item is on the floor if its centre is lower than this.
_MAX_FLOOR_ITEM_HEIGHT = 0.125
# Half the width of the obstacle that stands for an item on the floor, or for a forbidden doorway.
_SMALL_OBSTACLE = 0.05


class Driver:
    """Plans and follows paths, and plans again when the robot sees a change."""

    def __init__(self, house: House, hardware: Hardware, perception: Perception) -> None:
        self._house = house
        self._hardware = hardware
        self._perception = perception

    @property
    def room(self) -> str:
        """The room that the base is in. Raises MotionError if it is in none."""
        room = self._house.room_at(*self._hardware.base[:2])
        if room is None:
            raise MotionError("the robot is not in any room", Part.BASE)
        return room

    def solids(self, *rooms: str) -> Iterator[Solid]:
        """Yield the walls, the furniture and the doors of these rooms, as they were last seen."""
        for body in self._house.bodies_in(*rooms):
            yield from body.solids(self._perception.joints)

    def cross(self, passage: Passage, guard: Guard) -> Ticks:
        """Drive through a passage. The guard counts only until the base has left its room."""
        origin = self.room
        (destination,) = set(passage.rooms) - {origin}
        offset = _ROOM_ENTRY_DISTANCE if origin == passage.rooms[0] else -_ROOM_ENTRY_DISTANCE
        x, y, _ = passage.frame.to_world((offset, 0, 0))
        near_doorway = shapely.Point(x, y).buffer(2 * _ROOM_ENTRY_DISTANCE)
        goal_area = self._interior(destination) & near_doorway
        yield from self._navigate(
            passage=passage,
            choose_goal=lambda space: space.nearest_point((x, y), goal_area),
            guard=lambda: guard() if self.room == origin else None,
            blocked_message=f"the way to {destination} is blocked",
        )

    def can_approach(self, reaches: Sequence[Reach]) -> bool:
        """Return whether this room has a place from which the arm can make all these reaches."""
        space = self._free_space(passage=None, avoid_items=False)
        return space.base_position_for(reaches, self._interior(self.room)) is not None

    def approach(
        self, name: str, reaches: Sequence[Reach], guard: Guard, keep_clear_of: Sequence[Solid] = ()
    ) -> Ticks:
        """Drive to a place in this room from which the arm can make all these reaches."""
        forbidden = inflate(solid.outline for solid in keep_clear_of)
        goal_area = self._interior(self.room).difference(forbidden)
        yield from self._navigate(
            passage=None,
            choose_goal=lambda space: space.base_position_for(reaches, goal_area),
            guard=guard,
            blocked_message=f"there is no place to stand for {name}",
        )

    def _interior(self, room: str) -> BaseGeometry:
        return shapely.box(*self._house.rooms[room]).buffer(-INFLATION_RADIUS)

    def _free_space(self, passage: Passage | None, *, avoid_items: bool) -> FreeSpace:
        """Return the free space in this room, or in the two rooms that the passage joins."""
        house = self._house
        rooms = passage.rooms if passage else (self.room,)
        obstacles = [solid.outline for solid in self.solids(*rooms) if solid.bottom < HEIGHT]
        # The base must not take another passage between the same rooms.
        for other in house.passages:
            if other != passage and set(other.rooms) == set(rooms):
                obstacles.append(shapely.box(*other.area(_SMALL_OBSTACLE)))
        half = _SMALL_OBSTACLE
        for name, (x, y, z) in self._perception.positions.items():
            if name not in house.items:
                obstacles.append(sdf.crate_outline(house, name, (x, y)))
            elif avoid_items and z < _MAX_FLOOR_ITEM_HEIGHT:
                obstacles.append(shapely.box(x - half, y - half, x + half, y + half))
        area = shapely.union_all([shapely.box(*house.rooms[room]) for room in rooms])
        return FreeSpace(area, obstacles, start=self._hardware.base[:2])

    def _navigate(
        self,
        *,
        passage: Passage | None,
        choose_goal: Callable[[FreeSpace], Point2D | None],
        guard: Guard,
        blocked_message: str,
    ) -> Ticks:
        """Drive to a goal. Raises MotionError if the guard objects or the way stays blocked."""
        perception = self._perception
        ticks_left_to_wait = tick_count(_MAX_WAIT_SECONDS)
        while True:
            revision = perception.revision
            if reason := guard():
                yield from self._brake()
                raise MotionError(reason)

            # Items on the floor are pushed aside only if there is no way around them.
            for avoid_items in (True, False):
                space = self._free_space(passage, avoid_items=avoid_items)
                goal = choose_goal(space)
                if goal is not None:
                    break

            if goal is None:
                # Stand still until the robot sees a change, and then plan again.
                while perception.revision == revision:
                    if ticks_left_to_wait == 0:
                        raise MotionError(blocked_message, Part.BASE)
                    ticks_left_to_wait -= 1
                    self._hardware.drive(0, 0)
                    yield
                continue

            path = space.plan_path(goal)
            for _ in self._follow_path(path):
                yield
                if perception.revision != revision:
                    revision = perception.revision
                    if guard():
                        break
                    if not self._free_space(passage, avoid_items=avoid_items).is_path_clear(path):
                        break
            if not path:
                yield from self._brake()
                return

    def _follow_path(self, path: list[Point2D]) -> Ticks:
        """Drive through the waypoints, and remove each from `path` when it is reached."""
        while path:
            yield from self._drive_straight_to(path[0])
            path.pop(0)

    def _drive_straight_to(self, waypoint: Point2D) -> Ticks:
        """Drive forwards or backwards, whichever needs less turning."""
        hardware = self._hardware
        timeout = _MAX_DELAY_SECONDS + math.dist(hardware.base[:2], waypoint) / _SLOWEST_SPEED
        for _ in range(tick_count(timeout)):
            ahead, left, _ = hardware.base.to_local((*waypoint, 0))
            distance = math.hypot(ahead, left)
            is_alongside = abs(ahead) < _WAYPOINT_TOLERANCE / 2 and distance < GOAL_TOLERANCE
            if is_alongside or distance < _WAYPOINT_TOLERANCE:
                return
            direction = math.copysign(1, ahead)
            heading_error = math.atan2(direction * left, abs(ahead))
            braking_speed = math.sqrt(2 * _DECELERATION * distance)
            speed = min(_MAX_LINEAR_VELOCITY, braking_speed, _LINEAR_GAIN * distance)
            alignment = max(0.0, 1 - (heading_error / _MAX_HEADING_ERROR) ** 2)
            hardware.drive(
                linear=direction * alignment * speed,
                angular=clamp(_ANGULAR_GAIN * heading_error, _MAX_ANGULAR_VELOCITY),
            )
            yield
        raise MotionError("the base is stuck", Part.BASE)

    def _brake(self) -> Ticks:
        while self._hardware.linear_velocity or self._hardware.angular_velocity:
            self._hardware.drive(0, 0)
            yield
