"""Injects what other people do in the home. This is the only code that teleports items."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Body, Frame, MovingPart, Point
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.client import Gazebo
from ros_value_planner.robots.gazebo.floor_plan import Passage
from ros_value_planner.robots.gazebo.hardware import Hardware
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.motion import MotionGoal
from ros_value_planner.robots.gazebo.scenario import ANY, Disturbance

T = TypeVar("T")

# `any` waits this long for a target that is in the robot's way. After that, any target will do.
_ANY_WAIT_SECONDS = 45.0
# Disturbances keep this distance from the hand, and from the centre of the base.
_SAFETY_DISTANCE = 0.35
# The robot may take this long to notice an obstacle and stop.
_STOPPING_SECONDS = 1.0
# A door that somebody else moves covers its whole travel this many times in a second.
_SLAM_SPEED = 3.0
# An item that is put on a floor goes to one of these offsets from the middle of the room.
_FLOOR_OFFSETS = ((0.0, 0.0), (0.3, 0.0), (-0.3, 0.0), (0.0, 0.3), (0.0, -0.3))

# An item is knocked from the gripper only while the arm is retracted and high enough.
_KNOCK_MAX_EXTENSION = 0.02
_KNOCK_MIN_HEIGHT = 0.6
# The item flies at this speed, for about this time and this distance.
_KNOCK_SPEED = 1.2
_KNOCK_FLIGHT_SECONDS = 0.45
_KNOCK_DISTANCE = 0.65
# The directions that are tried, relative to the arm. All lead away from the mast.
_KNOCK_BEARINGS = (0.0, 0.7, -0.7, 1.4, -1.4, 2.0, -2.0)


@dataclass(frozen=True, eq=False)
class _PendingChange:
    due: float
    # This makes the change and returns True, or returns False if it cannot be made yet.
    attempt: Callable[[], bool]


class DisturbanceInjector:
    """Changes the Gazebo world. Each change waits until it can be made without hitting the robot.

    The methods whose names start with `_try` return whether they have made their change.
    """

    def __init__(
        self, house: House, gazebo: Gazebo, hardware: Hardware, on_top: str, seed: int
    ) -> None:
        self._house = house
        self._gazebo = gazebo
        self._hardware = hardware
        self._on_top = on_top
        # Changing this text would change the outcome of every seeded run.
        self._rng = random.Random(f"{seed} stagehand")
        self._pending: list[_PendingChange] = []
        self._not_injected: list[Disturbance] = []
        self._blocked: set[Passage] = set()
        self._news: list[str] = []
        self._now = 0.0
        # What the robot is doing now.
        self.robot_goal: MotionGoal | None = None

    def schedule(self, disturbances: Sequence[Disturbance], holders: Sequence[str]) -> None:
        """Queue a scenario. `holders` are the fixtures to which an item may be moved at random."""
        for disturbance in disturbances:
            self._not_injected.append(disturbance)
            attempt = partial(self._try_disturbance, disturbance, holders)
            self._pending.append(_PendingChange(disturbance.at, attempt))

    def schedule_put(self, item: str, holder: str, relation: str) -> None:
        """Put an item on or in a fixture as soon as possible."""
        self._pending.append(_PendingChange(0, partial(self._try_put, item, holder, relation)))

    def schedule_joint(self, body: Body, moving_part: MovingPart, *, holds: bool) -> None:
        """Move a door or a switch as soon as possible, to make its predicate true or false."""
        attempt = partial(self._try_move_joint, body, moving_part, holds=holds)
        self._pending.append(_PendingChange(0, attempt))

    def overdue(self) -> list[Disturbance]:
        """Return the disturbances that are due but have not been possible yet."""
        return [entry for entry in self._not_injected if entry.at <= self._now]

    def inject_next(self, now: float) -> list[str]:
        """Make at most one change that is due and possible, and return the news of it."""
        self._now = now
        self._news = []
        for change in self._pending:
            if change.due <= now and change.attempt():
                self._pending.remove(change)
                break
        return self._news

    def _try_disturbance(self, disturbance: Disturbance, holders: Sequence[str]) -> bool:
        if disturbance.move:
            items = self._items_for(disturbance)
            is_done = any(self._try_move(item, disturbance.to, holders) for item in items)
        elif disturbance.shut:
            is_done = any(self._try_shut(door) for door in self._doors_for(disturbance))
        elif disturbance.block:
            passages = self._passages_for(disturbance)
            is_done = any(self._try_block(passage, disturbance.seconds) for passage in passages)
        else:
            is_done = self._try_knock(disturbance.knock)
        if is_done:
            self._not_injected.remove(disturbance)
        return is_done

    def _items_for(self, disturbance: Disturbance) -> list[str]:
        if disturbance.move != ANY:
            return [disturbance.move]
        goal = self.robot_goal
        being_picked = goal.target if goal and goal.motion is Motion.PICK else None
        return self._targets_for_any(disturbance, being_picked, self._house.items)

    def _doors_for(self, disturbance: Disturbance) -> list[str]:
        if disturbance.shut != ANY:
            return [disturbance.shut]
        passage = self.robot_goal.passage if self.robot_goal else None
        door_ahead = passage.door if passage else None
        return self._targets_for_any(disturbance, door_ahead, self._house.doors)

    def _passages_for(self, disturbance: Disturbance) -> list[Passage]:
        if disturbance.block != (ANY,):
            return [p for p in self._house.passages if set(p.rooms) == set(disturbance.block)]
        passage_ahead = self.robot_goal.passage if self.robot_goal else None
        return self._targets_for_any(disturbance, passage_ahead, self._house.passages)

    def _targets_for_any(
        self, disturbance: Disturbance, in_robots_way: T | None, all_targets: Iterable[T]
    ) -> list[T]:
        """Return the target that is in the robot's way and, after a wait, all in random order."""
        targets = [in_robots_way] if in_robots_way else []
        if self._now >= disturbance.at + _ANY_WAIT_SECONDS:
            others = list(all_targets)
            targets += self._rng.sample(others, len(others))
        return targets

    def _try_move(self, item: str, destination: str, holders: Sequence[str]) -> bool:
        """Move an item to `destination`. If that is empty, choose a holder, in this room if any."""
        house = self._house
        point = self._gazebo.position(item)
        room = house.room_at(*point[:2])
        candidates = [
            name
            for name in holders
            if not house.bodies[name].surface_under(point, self._gazebo.joints)
        ]
        self._rng.shuffle(candidates)
        candidates.sort(key=lambda name: house.room_of[name] != room)
        relation = self._on_top
        if destination:
            candidates = [destination]
            # The item goes inside the destination, if that has an inside.
            relations = [surface.relation for surface in house.bodies[destination].surfaces]
            relation = next((name for name in relations if name != self._on_top), self._on_top)
        for holder in candidates:
            if self._try_put(item, holder, relation):
                self._news.append(f"someone moves {item} to {holder}")
                return True
        return False

    def _try_put(self, item: str, holder: str, relation: str) -> bool:
        hand = self._hardware.hand
        if math.dist(self._gazebo.position(item), hand) < _SAFETY_DISTANCE:
            return False
        for x, y, z in self._free_spots(item, holder, relation):
            if math.dist((x, y, z), hand) > _SAFETY_DISTANCE:
                item_height = self._house.item_size(item)[2]
                self._teleport(item, (x, y, z + item_height / 2 + 0.003))
                return True
        return False

    def _free_spots(self, item: str, holder: str, relation: str) -> list[Point]:
        body = self._house.bodies[holder]
        others = [self._gazebo.position(name) for name in self._house.items if name != item]
        if holder not in self._house.floors:
            return [spot for spot, _ in body.free_spots(relation, self._gazebo.joints, others)]
        spots = []
        for x, y in _FLOOR_OFFSETS:
            spot = body.frame.to_world((x, y, 0))
            is_empty = all(math.dist(spot, other) > _SAFETY_DISTANCE / 2 for other in others)
            if is_empty and self._is_clear_of_base(shapely.Point(spot).buffer(0.1)):
                spots.append(spot)
        return spots

    def _try_shut(self, name: str) -> bool:
        body = self._house.bodies[name]
        (door,) = body.moving_parts
        is_shut = door.is_at(self._gazebo.joints[body.joint(door)], door.true_position)
        if is_shut or not self._try_move_joint(body, door, holds=True):
            return False
        self._news.append(f"someone shuts {name}")
        return True

    def _try_move_joint(self, body: Body, moving_part: MovingPart, *, holds: bool) -> bool:
        if self.robot_goal and self.robot_goal.target == body.name:
            return False  # The robot is working at it.
        for step in range(9):
            position = round(moving_part.travel * step / 8, 2)
            solids = body.moving_solids(moving_part, position)
            if not all(self._is_clear_of_base(solid.outline) for solid in solids):
                return False
        speed = _SLAM_SPEED * moving_part.travel
        self._gazebo.servo(body.joint(moving_part), moving_part.position_for(holds), speed)
        return True

    def _try_block(self, passage: Passage, seconds: float) -> bool:
        """Put a crate in front of the passage, and schedule its removal."""
        crate = sdf.crate_for(self._house, passage)
        parked_at = sdf.crates(self._house)[crate]
        point = passage.frame.to_world((sdf.CRATE_OFFSET, 0, parked_at[2]))
        outline = sdf.crate_outline(self._house, crate, point[:2])
        if passage in self._blocked or not self._is_clear_of_base(outline):
            return False
        self._teleport(crate, point, passage.frame.yaw)
        self._blocked.add(passage)
        rooms = " and ".join(passage.rooms)
        self._news.append(f"a crate blocks the way between {rooms}")

        def remove_crate() -> bool:
            self._teleport(crate, parked_at)
            self._blocked.remove(passage)
            self._news.append(f"the way between {rooms} is cleared")
            return True

        self._pending.append(_PendingChange(self._now + seconds, remove_crate))
        return True

    def _try_knock(self, item: str) -> bool:
        """Knock the item from the gripper, if the robot is driving with it."""
        hardware = self._hardware
        held = hardware.held
        if held is None or item not in (ANY, held) or hardware.linear_velocity == 0:
            return False
        if hardware.extension >= _KNOCK_MAX_EXTENSION or hardware.hand[2] <= _KNOCK_MIN_HEIGHT:
            return False
        yaw = self._knock_direction()
        if yaw is None:
            return False
        hardware.release()
        strength = sdf.ITEM_MASS * _KNOCK_SPEED / sdf.STEP_SECONDS
        force = Frame(yaw=yaw).to_world((strength, 0, 0))
        # The item must be detached before it is pushed.
        self._gazebo.command_one_tick_later("push", held, force)
        self._news.append(f"{held} is knocked from the gripper")
        return True

    def _knock_direction(self) -> float | None:
        """Return a direction in which the held item would land on open floor, if there is one."""
        hardware = self._hardware
        house = self._house
        x, y, _ = hardware.hand
        room = house.room_at(x, y)
        if room is None:
            return None
        joints = self._gazebo.joints
        obstacles = [s.outline for body in house.bodies_in(room) for s in body.solids(joints)]
        # The item keeps the velocity of the base while it falls.
        drift = hardware.linear_velocity * _KNOCK_FLIGHT_SECONDS
        drifted_x, drifted_y, _ = Frame(x, y, hardware.base.yaw).to_world((drift, 0, 0))
        for bearing in _KNOCK_BEARINGS:
            yaw = hardware.arm.yaw + bearing
            landing = Frame(drifted_x, drifted_y, yaw).to_world((_KNOCK_DISTANCE, 0, 0))[:2]
            flight = shapely.LineString([(x, y), landing])
            is_obstructed = shapely.dwithin(obstacles, flight, 0.2).any()
            if house.room_at(*landing) == room and not is_obstructed:
                return yaw
        return None

    def _is_clear_of_base(self, outline: BaseGeometry) -> bool:
        """Return whether the base could stop well before it reached this outline."""
        distance = shapely.distance(outline, shapely.Point(self._hardware.base[:2]))
        stopping_distance = abs(self._hardware.linear_velocity) * _STOPPING_SECONDS
        return bool(distance > _SAFETY_DISTANCE + stopping_distance)

    def _teleport(self, model: str, point: Point, yaw: float = 0.0) -> None:
        quaternion = (0, 0, math.sin(yaw / 2), math.cos(yaw / 2))
        self._gazebo.command("teleport", model, (*point, *quaternion))
