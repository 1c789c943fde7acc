"""The robot's motors and sensors."""

import math

from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo.bodies import Frame, Point
from ros_value_planner.robots.gazebo.gazebo import TICK_SECONDS, Gazebo
from ros_value_planner.robots.gazebo.sdf import ROBOT

ARM_JOINTS = robot.TURRET, robot.LIFT, *robot.TELESCOPE
_ACCELERATION, _TURN_ACCELERATION = 1.5, 10.0
_SPEEDS = {robot.TURRET: 3.0, robot.LIFT: 0.8}
_SLIDING_SPEED = 0.35
# How far from the point between the fingers a thing's middle may be, to be grasped, and when held.
_GRASP_RANGE, _HOLD_RANGE = 0.03, 0.08
_FINGERS_OPEN = 0.004


def clipped(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


class Hardware:
    def __init__(self, gazebo: Gazebo) -> None:
        self._gazebo = gazebo
        self.speed = self.turn = 0.0
        self._attached: str | None = None
        self.halt()
        self.release()

    def joint(self, name: str) -> float:
        return self._gazebo.joints.get(f"{ROBOT}/{name}", 0.0)

    @property
    def base(self) -> Frame:
        x, y, _, qx, qy, qz, qw = self._gazebo.poses[ROBOT]
        return Frame(x, y, math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz)))

    @property
    def extension(self) -> float:
        return sum(map(self.joint, robot.TELESCOPE))

    @property
    def arm(self) -> Frame:
        x, y, yaw = self.base
        return Frame(x, y, yaw + self.joint(robot.TURRET))

    @property
    def hand(self) -> Point:
        height = robot.LOWEST + self.joint(robot.LIFT)
        return self.arm.to_world((robot.NEAREST + self.extension, 0, height))

    @property
    def hook(self) -> Point:
        x, y, z = self.hand
        return Frame(x, y, self.arm.yaw).to_world((robot.HOOK_AHEAD, 0, z + robot.HOOK_ABOVE))

    @property
    def held(self) -> str | None:
        """What is between the shut fingers."""
        if self._attached is None or self.joint(robot.FINGERS[0]) < _FINGERS_OPEN:
            return None
        gap = math.dist(self._gazebo.position(self._attached), self.hand)
        return self._attached if gap < _HOLD_RANGE else None

    def drive(self, speed: float, turn: float) -> None:
        """For one tick. The wheels stop by themselves unless this is repeated."""
        self.speed += clipped(speed - self.speed, _ACCELERATION * TICK_SECONDS)
        self.turn += clipped(turn - self.turn, _TURN_ACCELERATION * TICK_SECONDS)
        for wheel, side in zip(robot.WHEELS, (-1, 1), strict=True):
            rim_speed = self.speed + side * self.turn * robot.TRACK / 2
            self._gazebo.order("spin", f"{ROBOT}/{wheel}", rim_speed / robot.WHEEL_RADIUS)

    def servo(self, joint: str, target: float) -> None:
        self._gazebo.servo(f"{ROBOT}/{joint}", target, _SPEEDS.get(joint, _SLIDING_SPEED))

    def halt(self) -> None:
        self.speed = self.turn = 0.0
        self.drive(0, 0)
        for joint in ARM_JOINTS:
            self.servo(joint, self.joint(joint))

    def grasp(self, item: str, width: float) -> bool:
        """Gazebo would join the hand to a thing at any distance, so that is checked here."""
        if math.dist(self._gazebo.position(item), self.hand) > _GRASP_RANGE:
            return False
        self._gazebo.order("attach", item)
        self._attached = item
        for finger in robot.FINGERS:
            self.servo(finger, robot.FINGER_TRAVEL - width / 2)
        return True

    def release(self) -> None:
        if self._attached:
            self._gazebo.order("detach", self._attached)
        self._attached = None
        for finger in robot.FINGERS:
            self.servo(finger, 0)
