"""The robot's motors and sensors."""

import math

from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo.bodies import Frame, Point
from ros_value_planner.robots.gazebo.client import TICK_SECONDS, Gazebo
from ros_value_planner.robots.gazebo.sdf import ROBOT

_ARM_JOINTS = (robot.TURRET, robot.LIFT, *robot.TELESCOPE)
_LINEAR_ACCELERATION = 1.5
_ANGULAR_ACCELERATION = 10.0
_JOINT_SPEEDS = {robot.TURRET: 3.0, robot.LIFT: 0.8}
_DEFAULT_JOINT_SPEED = 0.35
# An item can be grasped if its centre is this near to the point between the fingers.
_GRASP_RANGE = 0.03
# A grasped item counts as held while it stays this near.
_HOLD_RANGE = 0.08
# The fingers are open while their joints are below this position.
_FINGERS_OPEN_BELOW = 0.004


def clamp(value: float, limit: float) -> float:
    """Limit a value to the range from -limit to limit."""
    return max(-limit, min(limit, value))


class Hardware:
    """Commands the robot's joints in Gazebo, and gives the poses of its parts in the world."""

    def __init__(self, gazebo: Gazebo) -> None:
        self._gazebo = gazebo
        # These are the velocities that were last commanded.
        self.linear_velocity = 0.0
        self.angular_velocity = 0.0
        self._attached: str | None = None
        self.halt()
        self.release()

    def joint_position(self, name: str) -> float:
        return self._gazebo.joints.get(f"{ROBOT}/{name}", 0.0)

    @property
    def base(self) -> Frame:
        x, y, _, qx, qy, qz, qw = self._gazebo.poses[ROBOT]
        yaw = math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz))
        return Frame(x, y, yaw)

    @property
    def extension(self) -> float:
        """How far the telescopic arm is extended."""
        return sum(self.joint_position(joint) for joint in robot.TELESCOPE)

    @property
    def arm(self) -> Frame:
        """The frame at the centre of the base whose x axis points along the arm."""
        x, y, yaw = self.base
        return Frame(x, y, yaw + self.joint_position(robot.TURRET))

    @property
    def hand(self) -> Point:
        """The point between the fingers."""
        height = robot.MIN_HAND_HEIGHT + self.joint_position(robot.LIFT)
        return self.arm.to_world((robot.MIN_REACH + self.extension, 0, height))

    @property
    def hook(self) -> Point:
        x, y, z = self.hand
        return Frame(x, y, self.arm.yaw).to_world((robot.HOOK_AHEAD, 0, z + robot.HOOK_ABOVE))

    @property
    def held(self) -> str | None:
        """The item that is between the closed fingers, if there is one."""
        if self._attached is None or self.joint_position(robot.FINGERS[0]) < _FINGERS_OPEN_BELOW:
            return None
        distance = math.dist(self._gazebo.position(self._attached), self.hand)
        return self._attached if distance < _HOLD_RANGE else None

    def drive(self, linear: float, angular: float) -> None:
        """Accelerate towards these velocities for one tick.

        The wheels stop by themselves unless this is called repeatedly.
        """
        self.linear_velocity += clamp(
            linear - self.linear_velocity, _LINEAR_ACCELERATION * TICK_SECONDS
        )
        self.angular_velocity += clamp(
            angular - self.angular_velocity, _ANGULAR_ACCELERATION * TICK_SECONDS
        )
        turning_speed = self.angular_velocity * robot.WHEEL_SEPARATION / 2
        rim_speeds = (self.linear_velocity - turning_speed, self.linear_velocity + turning_speed)
        for wheel, rim_speed in zip(robot.WHEELS, rim_speeds, strict=True):
            self._gazebo.command("spin", f"{ROBOT}/{wheel}", rim_speed / robot.WHEEL_RADIUS)

    def servo(self, joint: str, target: float) -> None:
        """Start to move a joint of the arm or the gripper to a position."""
        speed = _JOINT_SPEEDS.get(joint, _DEFAULT_JOINT_SPEED)
        self._gazebo.servo(f"{ROBOT}/{joint}", target, speed)

    def halt(self) -> None:
        """Stop the wheels at once, and hold the arm where it is."""
        self.linear_velocity = 0.0
        self.angular_velocity = 0.0
        self.drive(0, 0)
        for joint in _ARM_JOINTS:
            self.servo(joint, self.joint_position(joint))

    def grasp(self, item: str, width: float) -> bool:
        """Attach the item and close the fingers on it. Return False if it is not between them."""
        # Gazebo would attach an item at any distance, so the distance is checked here.
        if math.dist(self._gazebo.position(item), self.hand) > _GRASP_RANGE:
            return False
        self._gazebo.command("attach", item)
        self._attached = item
        for finger in robot.FINGERS:
            self.servo(finger, robot.FINGER_TRAVEL - width / 2)
        return True

    def release(self) -> None:
        """Open the fingers, and detach the item if one is held."""
        if self._attached:
            self._gazebo.command("detach", self._attached)
        self._attached = None
        for finger in robot.FINGERS:
            self.servo(finger, 0)
