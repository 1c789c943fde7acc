"""Each kind of motion that an action can be. They go by what has been seen, and by nothing else."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import shapely

from ros_value_planner.messages.robot import Part
from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo.arm import Arm
from ros_value_planner.robots.gazebo.bodies import Body, Deck, Mover, Point, Solid
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.disturbances import Job
from ros_value_planner.robots.gazebo.driving import Driver, Guard, MotionError
from ros_value_planner.robots.gazebo.gazebo import Ticks, ticks
from ros_value_planner.robots.gazebo.home import LiveHome
from ros_value_planner.robots.gazebo.navigation import CLEARANCE, Reach
from ros_value_planner.robots.gazebo.sight import Sight

# The hand comes down outside the base.
_NEAREST = robot.BASE_RADIUS + 0.14
_OFF_THE_FLOOR, _ABOVE_WORK, _BEFORE_ITEM = 0.3, 0.1, 0.2
_DROP, _FINGER_SECONDS = 0.004, 0.35
_DOCKED = 0.5
_SAMPLES = 7
_SHIFTED = 0.03


@dataclass(frozen=True)
class _Load:
    radius: float = 0.0
    half_height: float = 0.0


class Skills:
    def __init__(self, home: LiveHome, sight: Sight) -> None:
        self._home, self._house, self._hardware = home, home.house, home.hardware
        self._sight, self._says = sight, home.catalogue.predicates
        self._driver = Driver(home.house, home.hardware, sight)
        self._arm = Arm(home.gazebo, home.hardware)
        self.relations = {
            Motion.PUT_ON: home.words.on_top,
            Motion.PUT_IN: home.words.inside,
            Motion.SERVE: self._says.served,
        }
        # What it holds and does not mean to let go of.
        self.carried: str | None = None

    def perform(self, job: Job, guard: Guard) -> Ticks:
        name, says = job.at, self._says
        self.carried = self._hardware.held
        motions: dict[Motion, Callable[[], Ticks]] = {
            Motion.DRIVE: lambda: self._drive(job, guard),
            Motion.OPEN: lambda: self._set(name, says.shut, False, guard),
            Motion.SHUT: lambda: self._set(name, says.shut, True, guard),
            Motion.SWITCH_ON: lambda: self._set(name, says.switched_on, True, guard),
            Motion.SWITCH_OFF: lambda: self._set(name, says.switched_on, False, guard),
            Motion.PICK: lambda: self._pick(name, guard),
            Motion.TOUCH: lambda: self._touch(name, ticks(job.seconds), guard),
            Motion.RUB: lambda: self._touch(name, self._arm.rub(job.seconds), guard),
            Motion.PARK: lambda: self._park(name, job.seconds, guard),
            Motion.WAIT: lambda: self._wait(guard),
        }
        yield from self._arm.withdraw()
        if job.motion in self.relations:
            yield from self._put(name, self.relations[job.motion], guard)
        else:
            yield from motions[job.motion]()
        yield from self._arm.withdraw()

    def free_spots(self, body: Body, relation: str) -> list[tuple[Point, Deck]]:
        return body.free_spots(relation, self._sight.joints, self._sight.positions.values())

    def _drive(self, job: Job, guard: Guard) -> Ticks:
        if job.passage is None:
            raise MotionError(f"no passage leads from here to {job.at}", Part.BASE)
        if job.passage.door:
            yield from self._open_wide(self._house.bodies[job.passage.door], guard)
        yield from self._driver.cross(job.passage, guard)

    def _wait(self, guard: Guard) -> Ticks:
        """It ends when the action's precondition does."""
        revision = -1
        while revision == self._sight.revision or not guard():
            revision = self._sight.revision
            yield

    def _park(self, name: str, seconds: float, guard: Guard) -> Ticks:
        front = self._body(name).frame[:2]
        yield from self._driver.approach(name, [Reach(front, CLEARANCE / 2, _DOCKED)], guard)
        yield from ticks(seconds)

    def _touch(self, name: str, work: Ticks, guard: Guard) -> Ticks:
        if name in self._house.items:
            (x, y, z), short = self._position(name), _BEFORE_ITEM
            z += _ABOVE_WORK
        else:
            body, short = self._body(name), 0.0
            x, y, z = body.frame.to_world(body.work_at)
        z += self._load().half_height
        height = max(z + _ABOVE_WORK, _OFF_THE_FLOOR)
        reach = self._reach((x, y, height), self._load(), self._solids(), short)
        yield from self._driver.approach(name, [reach], guard)
        yield from self._arm.reach((x, y, z), height, short)
        yield from work

    def _set(self, name: str, state: str, holds: bool, guard: Guard) -> Ticks:
        body = self._house.bodies.get(name)
        if body and (mover := body.mover(state)):
            yield from self._work(body, mover, mover.position_for(holds), guard)
        else:
            yield from self._touch(name, ticks(1), guard)

    def _open_wide(self, body: Body, guard: Guard) -> Ticks:
        """What was left ajar counts as open, so no plan has a step for this."""
        if mover := body.mover(self._says.shut):
            now, wide = self._sight.joints[body.joint(mover)], mover.position_for(False)
            if not (mover.is_at(now, wide) or mover.is_at(now, mover.holds_at)):
                yield from self._work(body, mover, wide, guard)
                yield from self._arm.withdraw()

    def _work(self, body: Body, mover: Mover, goal: float, guard: Guard) -> Ticks:
        is_behind = body.frame.to_local((*self._hardware.base[:2], 0))[0] < 0
        grip, joint = mover.grips[-1 if is_behind else 0], body.joint(mover)
        reaches, swept = [], []
        for position in np.linspace(self._sight.joints[joint], goal, _SAMPLES).round(2):
            x, y, z = body.frame.to_world(mover.moved(grip, position))
            joints = {**self._sight.joints, joint: position}
            solids = [s for b in self._house.bodies_in(self._driver.room) for s in b.solids(joints)]
            hand = x, y, z - robot.HOOK_ABOVE
            reaches.append(self._reach(hand, self._load(), solids, robot.HOOK_AHEAD, CLEARANCE))
            swept += body.moving_solids(mover, position)
        yield from self._driver.approach(body.name, reaches, guard, swept)
        yield from self._arm.work(body, mover, grip, goal)

    def _pick(self, item: str, guard: Guard) -> Ticks:
        hardware = self._hardware
        hardware.release()
        body, deck = self._support_of(self._position(item))
        if body and deck and deck.relation == self._home.words.inside:
            yield from self._open_wide(body, guard)
        point = self._position(item)

        def unless_moved() -> str | None:
            has_moved = math.dist(self._position(item), point) > _SHIFTED
            return guard() or (f"{item} has moved" if has_moved else None)

        height = min(point[2] + (deck.lift if deck else _OFF_THE_FLOOR), robot.HIGHEST)
        solids = self._solids() + self._items_but(item)
        reach = self._reach((*point[:2], height), self._load(item), solids)
        if math.dist(point[:2], hardware.base[:2]) > robot.BASE_RADIUS:  # or it fell on the base
            yield from self._driver.approach(item, [reach], unless_moved)
        yield from self._arm.reach(self._position(item), height)
        if not hardware.grasp(item, min(self._house.items[item][0].size[:2])):
            raise MotionError(unless_moved() or f"the grasp missed {item}", Part.GRIPPER)
        yield from ticks(_FINGER_SECONDS)
        self.carried = item

    def _put(self, name: str, relation: str, guard: Guard) -> Ticks:
        body, load = self._body(name), self._load()
        if relation == self._home.words.inside:
            yield from self._open_wide(body, guard)
        solids = self._solids() + self._items_but(self._hardware.held)
        for (x, y, z), deck in self.free_spots(body, relation):
            point = x, y, z + load.half_height + _DROP
            height = min(point[2] + deck.lift, robot.HIGHEST)
            if self._driver.can_meet(reaches := [self._reach((x, y, height), load, solids)]):
                break
        else:
            raise MotionError(f"{name} has no free place within reach", Part.ARM)
        yield from self._driver.approach(name, reaches, guard)
        yield from self._arm.reach(point, height)
        self.carried = None
        self._hardware.release()
        yield from ticks(_FINGER_SECONDS)

    def _reach(
        self,
        hand: Point,
        load: _Load,
        solids: Iterable[Solid],
        short: float = 0.0,
        near: float = _NEAREST,
    ) -> Reach:
        bottom, top = hand[2] - load.half_height, hand[2] + robot.HOOK_ABOVE + 0.02
        in_the_way = [s.outline for s in solids if s.bottom < top and s.top > bottom]
        return Reach(hand[:2], near, robot.FARTHEST + short, in_the_way, short, load.radius)

    def _solids(self) -> list[Solid]:
        return list(self._driver.solids(self._driver.room))

    def _items_but(self, item: str | None) -> list[Solid]:
        solids = []
        for name, (x, y, z) in self._sight.positions.items():
            if name != item and name in self._house.items:
                *sides, height = self._house.items[name][0].size
                outline = shapely.Point(x, y).buffer(max(sides) / 2, quad_segs=2)
                solids.append(Solid(outline, z - height / 2, z + height / 2))
        return solids

    def _load(self, item: str | None = None) -> _Load:
        """Of what is in view or in the hand, as it lies: it may have fallen on its side."""
        if (item := item or self._hardware.held) is None:
            return _Load()
        size = self._house.items[item][0].size
        height = self._home.gazebo.height_of(item, size)
        return _Load(math.sqrt(max(math.hypot(*size) ** 2 - height**2, 0)) / 2, height / 2)

    def _support_of(self, point: Point) -> tuple[Body | None, Deck | None]:
        for body in self._house.bodies_in(self._driver.room):
            if deck := body.deck_under(point, self._sight.joints):
                return body, deck
        return None, None

    def _position(self, item: str) -> Point:
        if item not in self._sight.positions:
            raise MotionError(f"{item} is not a thing that lies anywhere")
        return self._sight.positions[item]

    def _body(self, name: str) -> Body:
        if name not in self._house.bodies:
            raise MotionError(f"{name} is not a piece of furniture")
        return self._house.bodies[name]
