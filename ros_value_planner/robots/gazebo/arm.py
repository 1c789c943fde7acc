"""The motions of the arm."""

import math
from collections.abc import Mapping

from ros_value_planner.messages.robot import Part
from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo.bodies import Body, MovingPart, Point
from ros_value_planner.robots.gazebo.client import TICK_SECONDS, Gazebo
from ros_value_planner.robots.gazebo.hardware import Hardware, clamp
from ros_value_planner.robots.gazebo.motion import MotionError, Ticks, tick_count

# If the hand were lower than this, a carried item would hit the base.
_CARRYING_HEIGHT = 0.7
_MOVE_TIMEOUT_SECONDS = 6.0
_GOAL_TOLERANCE = 0.003
# An error up to this size is accepted if the exact goal cannot be reached.
_LOOSE_TOLERANCE = 0.03
# A door moves only while the hook is this near to its handle.
_HOOK_RANGE = 0.06
# The speed of the handle, in metres per second.
_HINGED_SPEED = 0.55
_SLIDING_SPEED = 0.3
_STROKE_LENGTH = 0.06
_STROKE_SECONDS = 1.2


class Arm:
    """Moves the arm. It turns only while retracted, so that a held item knocks nothing over."""

    def __init__(self, gazebo: Gazebo, hardware: Hardware) -> None:
        self._gazebo = gazebo
        self._hardware = hardware
        # The height at which the arm was extended, and so can safely be retracted.
        self._approach_height: float | None = None

    def reach(self, point: Point, approach_height: float, standoff: float = 0.0) -> Ticks:
        """Extend at `approach_height`, and lower the hand to the point, or `standoff` before it."""
        raised = {robot.LIFT: _lift_position(approach_height)}
        turret = self._inverse_kinematics(point, standoff)[robot.TURRET]
        yield from self._move_joints({robot.TURRET: turret} | raised)
        self._approach_height = approach_height
        targets = self._inverse_kinematics(point, standoff)
        yield from self._move_joints(targets | raised)
        yield from self._move_joints(targets)

    def retract(self) -> Ticks:
        """Pull the arm in the way it went out, and start to move it to the carrying height."""
        if self._approach_height is not None:
            yield from self._move_joints({robot.LIFT: _lift_position(self._approach_height)})
        yield from self._move_joints(dict.fromkeys(robot.TELESCOPE, 0.0), _LOOSE_TOLERANCE / 3)
        self._approach_height = None
        self._hardware.servo(robot.LIFT, _lift_position(_CARRYING_HEIGHT))

    def rub(self, seconds: float) -> Ticks:
        """Move the hand backwards and forwards."""
        joint = robot.TELESCOPE[-1]
        farthest = max(self._hardware.joint_position(joint), _STROKE_LENGTH)
        for tick in range(tick_count(seconds)):
            phase = math.tau * tick * TICK_SECONDS / _STROKE_SECONDS
            self._hardware.servo(joint, farthest - _STROKE_LENGTH * (1 - math.cos(phase)) / 2)
            yield

    def move_handle(self, body: Body, moving_part: MovingPart, handle: Point, goal: float) -> Ticks:
        """Put the hook on a handle, and follow it until its joint is at `goal`."""
        gazebo = self._gazebo
        joint = body.joint(moving_part)

        def handle_at(position: float) -> Point:
            return body.frame.to_world(moving_part.transform(handle, position))

        def below_handle_at(position: float) -> Point:
            x, y, z = handle_at(position)
            return x, y, z - robot.HOOK_ABOVE

        setpoint = gazebo.joints[joint]
        start = below_handle_at(setpoint)
        yield from self.reach(start, approach_height=start[2], standoff=robot.HOOK_AHEAD)
        self._approach_height = None

        # This is how far the handle moves for one unit of the joint's motion.
        lever = math.dist(handle_at(0), handle_at(0.01)) / 0.01
        speed = (_HINGED_SPEED if moving_part.hinge else _SLIDING_SPEED) / lever
        timeout = _MOVE_TIMEOUT_SECONDS + abs(goal - setpoint) / speed
        for _ in range(tick_count(timeout)):
            position = gazebo.joints[joint]
            if abs(position - goal) < _GOAL_TOLERANCE * moving_part.travel:
                return
            if math.dist(self._hardware.hook, handle_at(position)) < _HOOK_RANGE:
                setpoint += clamp(goal - setpoint, speed * TICK_SECONDS)
                gazebo.servo(joint, setpoint, speed)
            self._command(self._inverse_kinematics(below_handle_at(setpoint), robot.HOOK_AHEAD))
            yield
        gazebo.servo(joint, gazebo.joints[joint], speed)
        if not moving_part.is_at(gazebo.joints[joint], goal):
            raise MotionError(f"{body.name} is jammed", Part.ARM)

    def _inverse_kinematics(self, point: Point, standoff: float) -> dict[str, float]:
        """Return the joint positions that put the hand `standoff` before the point."""
        ahead, left, height = self._hardware.arm.to_local(point)
        radius = math.hypot(ahead, left) - standoff
        if not robot.MIN_REACH - _LOOSE_TOLERANCE <= radius <= robot.MAX_REACH + _LOOSE_TOLERANCE:
            raise MotionError("it is out of reach", Part.ARM)
        extension = min(max(radius, robot.MIN_REACH), robot.MAX_REACH) - robot.MIN_REACH
        targets = dict.fromkeys(robot.TELESCOPE, extension / len(robot.TELESCOPE))
        targets[robot.TURRET] = self._hardware.joint_position(robot.TURRET) + math.atan2(
            left, ahead
        )
        targets[robot.LIFT] = _lift_position(height)
        return targets

    def _move_joints(
        self, targets: Mapping[str, float], tolerance: float = _GOAL_TOLERANCE
    ) -> Ticks:
        """Move the joints to their targets. Raises MotionError if they do not get near in time."""

        def largest_error() -> float:
            position_of = self._hardware.joint_position
            return max(abs(position_of(joint) - target) for joint, target in targets.items())

        self._command(targets)
        for _ in range(tick_count(_MOVE_TIMEOUT_SECONDS)):
            if largest_error() < tolerance:
                return
            yield
        if largest_error() > _LOOSE_TOLERANCE:
            raise MotionError("the arm is blocked", Part.ARM)

    def _command(self, targets: Mapping[str, float]) -> None:
        for joint, target in targets.items():
            self._hardware.servo(joint, target)


def _lift_position(height: float) -> float:
    """Return the position of the lift joint that puts the hand nearest to this height."""
    return min(max(height, robot.MIN_HAND_HEIGHT), robot.MAX_HAND_HEIGHT) - robot.MIN_HAND_HEIGHT
