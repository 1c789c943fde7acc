"""The robot's skills, which combine motions of the base and the arm.

They use only what the robot has seen, and not the true state of the home.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import assert_never

import numpy as np
import shapely

from ros_value_planner.messages.robot import Part
from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo.arm import Arm
from ros_value_planner.robots.gazebo.bodies import Body, MovingPart, Point, Solid, Surface
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.driving import Driver
from ros_value_planner.robots.gazebo.live_home import LiveHome
from ros_value_planner.robots.gazebo.motion import Guard, MotionError, MotionGoal, Ticks, pause
from ros_value_planner.robots.gazebo.navigation import INFLATION_RADIUS, Reach
from ros_value_planner.robots.gazebo.perception import Perception

# A target must be this far from the centre of the base, so that the hand comes down beside it.
_MIN_TARGET_DISTANCE = robot.BASE_RADIUS + 0.14
# The hand travels this high above the floor, and this high above a place where it works.
_FLOOR_CLEARANCE = 0.3
_WORK_CLEARANCE = 0.1
# To touch an item, the hand stops this far before its centre.
_ITEM_STANDOFF = 0.2
# An item is released this far above its surface.
_DROP_HEIGHT = 0.004
_GRIPPER_SECONDS = 0.35
_MAX_PARKING_DISTANCE = 0.5
# A door's path is checked at this many positions.
_DOOR_PATH_SAMPLES = 7
# A pick is given up if the item is seen to move farther than this.
_MAX_ITEM_SHIFT = 0.03


@dataclass(frozen=True)
class _Load:
    """The size of the item in the gripper. It is zero if the gripper is empty."""

    radius: float = 0.0
    half_height: float = 0.0


class Skills:
    """Carries out each kind of Motion."""

    def __init__(self, home: LiveHome, perception: Perception) -> None:
        self._home = home
        self._house = home.house
        self._hardware = home.hardware
        self._perception = perception
        self._predicates = home.catalogue.predicates
        self._driver = Driver(home.house, home.hardware, perception)
        self._arm = Arm(home.gazebo, home.hardware)
        # The predicate that each motion for putting an item down makes true.
        self.put_relations = {
            Motion.PUT_ON: home.vocabulary.on_top,
            Motion.PUT_IN: home.vocabulary.inside,
            Motion.SERVE: self._predicates.served,
        }
        # The item that should be in the gripper. If it is not there, it has been dropped.
        self.carried: str | None = None

    def perform(self, goal: MotionGoal, guard: Guard) -> Ticks:
        """Do a motion, with the arm retracted before and after. Raises MotionError on failure."""
        target = goal.target
        predicates = self._predicates
        self.carried = self._hardware.held
        yield from self._arm.retract()
        match goal.motion:
            case Motion.DRIVE:
                yield from self._drive(goal, guard)
            case Motion.OPEN | Motion.SHUT:
                holds = goal.motion is Motion.SHUT
                yield from self._set_state(target, predicates.shut, holds, guard)
            case Motion.SWITCH_ON | Motion.SWITCH_OFF:
                holds = goal.motion is Motion.SWITCH_ON
                yield from self._set_state(target, predicates.switched_on, holds, guard)
            case Motion.PICK:
                yield from self._pick(target, guard)
            case Motion.PUT_ON | Motion.PUT_IN | Motion.SERVE:
                yield from self._put(target, self.put_relations[goal.motion], guard)
            case Motion.TOUCH:
                yield from self._touch(target, guard)
                yield from pause(goal.seconds)
            case Motion.RUB:
                yield from self._touch(target, guard)
                yield from self._arm.rub(goal.seconds)
            case Motion.PARK:
                yield from self._park(target, guard)
                yield from pause(goal.seconds)
            case Motion.WAIT:
                yield from self._wait(guard)
            case _:
                assert_never(goal.motion)
        yield from self._arm.retract()

    def free_spots(self, body: Body, relation: str) -> list[tuple[Point, Surface]]:
        """Return the body's spots that were empty when the robot last saw them."""
        perception = self._perception
        return body.free_spots(relation, perception.joints, perception.positions.values())

    def _drive(self, goal: MotionGoal, guard: Guard) -> Ticks:
        if goal.passage is None:
            raise MotionError(f"no passage leads from here to {goal.target}", Part.BASE)
        if goal.passage.door:
            yield from self._open_if_ajar(self._house.bodies[goal.passage.door], guard)
        yield from self._driver.cross(goal.passage, guard)

    def _wait(self, guard: Guard) -> Ticks:
        """Wait until the action's precondition no longer holds, which the guard reports."""
        checked_revision = None
        while True:
            if checked_revision != self._perception.revision and guard():
                return
            checked_revision = self._perception.revision
            yield

    def _park(self, name: str, guard: Guard) -> Ticks:
        front = self._body(name).frame[:2]
        reach = Reach(front, min_distance=INFLATION_RADIUS / 2, max_distance=_MAX_PARKING_DISTANCE)
        yield from self._driver.approach(name, [reach], guard)

    def _touch(self, name: str, guard: Guard) -> Ticks:
        """Bring the hand, and any item in it, to an item or to a fixture's work point."""
        if name in self._house.items:
            x, y, z = self._position(name)
            z += _WORK_CLEARANCE
            standoff = _ITEM_STANDOFF
        else:
            body = self._body(name)
            x, y, z = body.frame.to_world(body.work_at)
            standoff = 0.0
        load = self._load()
        z += load.half_height
        approach_height = max(z + _WORK_CLEARANCE, _FLOOR_CLEARANCE)
        reach = _reach_to((x, y, approach_height), load, self._room_solids(), standoff=standoff)
        yield from self._driver.approach(name, [reach], guard)
        yield from self._arm.reach((x, y, z), approach_height, standoff)

    def _set_state(self, name: str, predicate: str, holds: bool, guard: Guard) -> Ticks:
        """Move a door or a switch. An object that has no joint for this is only touched."""
        body = self._house.bodies.get(name)
        moving_part = body.moving_part(predicate) if body else None
        if body and moving_part:
            yield from self._move_part(body, moving_part, moving_part.position_for(holds), guard)
        else:
            yield from self._touch(name, guard)
            yield from pause(1)

    def _open_if_ajar(self, body: Body, guard: Guard) -> Ticks:
        """Open a half-open door fully. It already counts as open, so no plan has a step for it."""
        door = body.moving_part(self._predicates.shut)
        if door is None:
            return
        position = self._perception.joints[body.joint(door)]
        fully_open = door.position_for(holds=False)
        if not (door.is_at(position, fully_open) or door.is_at(position, door.true_position)):
            yield from self._move_part(body, door, fully_open, guard)
            yield from self._arm.retract()

    def _move_part(self, body: Body, moving_part: MovingPart, goal: float, guard: Guard) -> Ticks:
        """Drive to a place from which the arm can follow the handle all the way, and move it."""
        ahead_of_body, _, _ = body.frame.to_local((*self._hardware.base[:2], 0))
        handle = moving_part.handles[-1] if ahead_of_body < 0 else moving_part.handles[0]
        joint = body.joint(moving_part)
        start = self._perception.joints[joint]
        bodies = self._house.bodies_in(self._driver.room)
        reaches = []
        swept_solids = []
        for position in np.linspace(start, goal, _DOOR_PATH_SAMPLES).round(2):
            x, y, z = body.frame.to_world(moving_part.transform(handle, position))
            joints = {**self._perception.joints, joint: position}
            reach = _reach_to(
                (x, y, z - robot.HOOK_ABOVE),
                self._load(),
                [solid for other in bodies for solid in other.solids(joints)],
                standoff=robot.HOOK_AHEAD,
                min_distance=INFLATION_RADIUS,
            )
            reaches.append(reach)
            swept_solids += body.moving_solids(moving_part, position)
        yield from self._driver.approach(body.name, reaches, guard, keep_clear_of=swept_solids)
        yield from self._arm.move_handle(body, moving_part, handle, goal)

    def _pick(self, item: str, guard: Guard) -> Ticks:
        hardware = self._hardware
        hardware.release()
        body, surface = self._support_at(self._position(item))
        if body and surface and surface.relation == self._home.vocabulary.inside:
            yield from self._open_if_ajar(body, guard)
        x, y, z = self._position(item)

        def pick_guard() -> str | None:
            has_moved = math.dist(self._position(item), (x, y, z)) > _MAX_ITEM_SHIFT
            return guard() or (f"{item} has moved" if has_moved else None)

        lift = surface.lift if surface else _FLOOR_CLEARANCE
        approach_height = min(z + lift, robot.MAX_HAND_HEIGHT)
        solids = self._room_solids() + self._item_solids(excluding=item)
        reach = _reach_to((x, y, approach_height), self._load(item), solids)
        has_fallen_on_base = math.dist((x, y), hardware.base[:2]) <= robot.BASE_RADIUS
        if not has_fallen_on_base:
            yield from self._driver.approach(item, [reach], pick_guard)
        yield from self._arm.reach(self._position(item), approach_height)
        if not hardware.grasp(item, width=min(self._house.item_size(item)[:2])):
            raise MotionError(pick_guard() or f"the grasp missed {item}", Part.GRIPPER)
        yield from pause(_GRIPPER_SECONDS)
        self.carried = item

    def _put(self, name: str, relation: str, guard: Guard) -> Ticks:
        """Put the held item on the fixture's first free spot that the arm can reach."""
        body = self._body(name)
        load = self._load()
        if relation == self._home.vocabulary.inside:
            yield from self._open_if_ajar(body, guard)
        solids = self._room_solids() + self._item_solids(excluding=self._hardware.held)
        for (x, y, z), surface in self.free_spots(body, relation):
            release_height = z + load.half_height + _DROP_HEIGHT
            approach_height = min(release_height + surface.lift, robot.MAX_HAND_HEIGHT)
            reach = _reach_to((x, y, approach_height), load, solids)
            if not self._driver.can_approach([reach]):
                continue
            yield from self._driver.approach(name, [reach], guard)
            yield from self._arm.reach((x, y, release_height), approach_height)
            self.carried = None
            self._hardware.release()
            yield from pause(_GRIPPER_SECONDS)
            return
        raise MotionError(f"{name} has no free place within reach", Part.ARM)

    def _room_solids(self) -> list[Solid]:
        return list(self._driver.solids(self._driver.room))

    def _item_solids(self, excluding: str | None) -> list[Solid]:
        """Return an obstacle for each item, at the position where it was last seen."""
        solids = []
        for name, (x, y, z) in self._perception.positions.items():
            if name != excluding and name in self._house.items:
                depth, width, height = self._house.item_size(name)
                outline = shapely.Point(x, y).buffer(max(depth, width) / 2, quad_segs=2)
                solids.append(Solid(outline, bottom=z - height / 2, top=z + height / 2))
        return solids

    def _load(self, item: str | None = None) -> _Load:
        """Measure an item that is in view, or by default the held one. It may lie on its side."""
        item = item or self._hardware.held
        if item is None:
            return _Load()
        size = self._house.item_size(item)
        height = self._home.gazebo.height_of(item, size)
        diameter = math.sqrt(max(math.hypot(*size) ** 2 - height**2, 0))
        return _Load(radius=diameter / 2, half_height=height / 2)

    def _support_at(self, point: Point) -> tuple[Body | None, Surface | None]:
        """Return the body and the surface under an item. Both are None if it is on the floor."""
        for body in self._house.bodies_in(self._driver.room):
            if surface := body.surface_under(point, self._perception.joints):
                return body, surface
        return None, None

    def _position(self, item: str) -> Point:
        """Return where an item was last seen, or raise MotionError."""
        if item not in self._perception.positions:
            raise MotionError(f"{item} is not an item with a known position")
        return self._perception.positions[item]

    def _body(self, name: str) -> Body:
        if name not in self._house.bodies:
            raise MotionError(f"{name} is not a piece of furniture")
        return self._house.bodies[name]


def _reach_to(
    hand: Point,
    load: _Load,
    solids: Iterable[Solid],
    *,
    standoff: float = 0.0,
    min_distance: float = _MIN_TARGET_DISTANCE,
) -> Reach:
    """Return a Reach whose obstacles are the solids at the height of the hand and its load."""
    x, y, z = hand
    bottom = z - load.half_height
    top = z + robot.HOOK_ABOVE + 0.02
    return Reach(
        point=(x, y),
        min_distance=min_distance,
        max_distance=robot.MAX_REACH + standoff,
        obstacles=[solid.outline for solid in solids if solid.bottom < top and solid.top > bottom],
        standoff=standoff,
        load_radius=load.radius,
    )
