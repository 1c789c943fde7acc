"""Moving the arm. It turns only when drawn in, so that what it holds sweeps nothing aside."""

import math
from collections.abc import Mapping

from ros_value_planner.messages.robot import Part
from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo.bodies import Body, Mover, Point
from ros_value_planner.robots.gazebo.driving import MotionError
from ros_value_planner.robots.gazebo.gazebo import TICK_SECONDS, Gazebo, Ticks, ticks
from ros_value_planner.robots.gazebo.hardware import Hardware, clipped

# Lower than this, a load would not clear the base.
CARRYING_HEIGHT = 0.7
_MOVE_SECONDS, _ARRIVED, _NEARLY = 6.0, 0.003, 0.03
# A door moves with the hook only while the hook is this near to its handle.
_HOOKED = 0.06
_HANDLE_SPEED, _DRAWER_SPEED = 0.55, 0.3
_STROKE, _STROKE_SECONDS = 0.06, 1.2


class Arm:
    def __init__(self, gazebo: Gazebo, hardware: Hardware) -> None:
        self._gazebo, self._hardware = gazebo, hardware
        # The height at which it went out, and so can come back.
        self._clear_height: float | None = None

    def reach(self, point: Point, clear_height: float, short: float = 0.0) -> Ticks:
        """Out at `clear_height`, and then down to the point, or to `short` of it."""
        targets = self._targets(point, short)
        yield from self._move({robot.TURRET: targets[robot.TURRET]} | _lifted(clear_height))
        self._clear_height = clear_height
        targets = self._targets(point, short)
        yield from self._move(targets | _lifted(clear_height))
        yield from self._move(targets)

    def withdraw(self) -> Ticks:
        if self._clear_height is not None:
            yield from self._move(_lifted(self._clear_height))
        yield from self._move(dict.fromkeys(robot.TELESCOPE, 0.0), _NEARLY / 3)
        self._clear_height = None
        self._hardware.servo(robot.LIFT, CARRYING_HEIGHT - robot.LOWEST)

    def rub(self, seconds: float) -> Ticks:
        joint = robot.TELESCOPE[-1]
        middle = max(self._hardware.joint(joint), _STROKE)
        for index, _ in enumerate(ticks(seconds)):
            phase = math.tau * index * TICK_SECONDS / _STROKE_SECONDS
            self._hardware.servo(joint, middle - _STROKE * (1 - math.cos(phase)) / 2)
            yield

    def work(self, body: Body, mover: Mover, grip: Point, goal: float) -> Ticks:
        """Take a handle with the hook, and lead it to `goal`."""
        gazebo, joint = self._gazebo, body.joint(mover)

        def handle(position: float) -> Point:
            return body.frame.to_world(mover.moved(grip, position))

        def hand_for(position: float) -> Point:
            x, y, z = handle(position)
            return x, y, z - robot.HOOK_ABOVE

        start = hand_for(target := gazebo.joints[joint])
        yield from self.reach(start, start[2], robot.HOOK_AHEAD)
        self._clear_height = None
        lever = math.dist(handle(0), handle(0.01)) / 0.01
        speed = (_HANDLE_SPEED if mover.hinge else _DRAWER_SPEED) / lever
        for _ in ticks(_MOVE_SECONDS + abs(goal - target) / speed):
            if abs(gazebo.joints[joint] - goal) < _ARRIVED * mover.travel:
                return
            if math.dist(self._hardware.hook, handle(gazebo.joints[joint])) < _HOOKED:
                target += clipped(goal - target, speed * TICK_SECONDS)
                gazebo.servo(joint, target, speed)
            for name, position in self._targets(hand_for(target), robot.HOOK_AHEAD).items():
                self._hardware.servo(name, position)
            yield
        gazebo.servo(joint, gazebo.joints[joint], speed)
        if not mover.is_at(gazebo.joints[joint], goal):
            raise MotionError(f"{body.name} is jammed", Part.ARM)

    def _targets(self, point: Point, short: float) -> dict[str, float]:
        ahead, left, height = self._hardware.arm.to_local(point)
        radius = math.hypot(ahead, left) - short
        if not robot.NEAREST - _NEARLY <= radius <= robot.FARTHEST + _NEARLY:
            raise MotionError("it is out of reach", Part.ARM)
        extension = min(max(radius, robot.NEAREST), robot.FARTHEST) - robot.NEAREST
        targets = dict.fromkeys(robot.TELESCOPE, extension / len(robot.TELESCOPE))
        turret = self._hardware.joint(robot.TURRET) + math.atan2(left, ahead)
        return targets | {robot.TURRET: turret} | _lifted(height)

    def _move(self, targets: Mapping[str, float], tolerance: float = _ARRIVED) -> Ticks:
        def error() -> float:
            return max(abs(self._hardware.joint(name) - goal) for name, goal in targets.items())

        for name, goal in targets.items():
            self._hardware.servo(name, goal)
        for _ in ticks(_MOVE_SECONDS):
            if error() < tolerance:
                return
            yield
        if error() > _NEARLY:
            raise MotionError("the arm is blocked", Part.ARM)


def _lifted(height: float) -> dict[str, float]:
    return {robot.LIFT: min(max(height, robot.LOWEST), robot.HIGHEST) - robot.LOWEST}
