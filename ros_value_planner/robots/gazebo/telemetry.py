"""Publishes the standard topics of a robot, for RViz and other tools."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.plans import Plan
from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo import markers
from ros_value_planner.robots.gazebo.bodies import Frame, Point
from ros_value_planner.robots.gazebo.client import TICK_SECONDS
from ros_value_planner.robots.gazebo.live_home import LiveHome
from ros_value_planner.robots.gazebo.markers import MAP_FRAME, Fields, pose_fields
from ros_value_planner.robots.gazebo.perception import Perception

_ODOM_FRAME = "odom"
_MARKER_ARRAY = "visualization_msgs/msg/MarkerArray"
_SCENE_TOPIC = "markers/scene"
_TICKS_PER_MESSAGE = 2
_TICKS_PER_SUBSCRIBER_CHECK = 20


class _Stream(NamedTuple):
    """A topic that is published at a fixed rate."""

    topic: str
    publish: Callable[[Fields], None]
    build_message: Callable[[], Fields]


class Telemetry:
    """Publishes tf, odometry, joint states, markers and the robot's description.

    To save time, the topics that change often are published only while they have a subscriber.
    """

    def __init__(
        self, bus: Bus, home: LiveHome, perception: Perception, description: robot.Description
    ) -> None:
        self._bus = bus
        self._home = home
        self._hardware = home.hardware
        self._perception = perception
        self._description = description
        self._ticks = 0
        # The odometry uses only the wheels, so it drifts as on a real robot.
        self._odometry = Frame()
        self._linear_velocity = 0.0
        self._angular_velocity = 0.0
        self._wheel_angles = self._read_wheel_angles()
        self._streams = [
            _Stream(topic, bus.foreign_publisher(topic, type_name), build_message)
            for topic, type_name, build_message in (
                ("/tf", "tf2_msgs/msg/TFMessage", self._tf_message),
                ("odom", "nav_msgs/msg/Odometry", self._odometry_message),
                ("joint_states", "sensor_msgs/msg/JointState", self._joint_state_message),
            )
        ]
        self._subscribed_streams: list[_Stream] = []
        self._published_revision: int | None = None
        self._publish_scene = bus.foreign_publisher(_SCENE_TOPIC, _MARKER_ARRAY, latched=True)
        self._publish_plan = bus.foreign_publisher("markers/plan", _MARKER_ARRAY, latched=True)
        publish_home = bus.foreign_publisher("markers/home", _MARKER_ARRAY, latched=True)
        publish_home(markers.home_markers(home.house))
        publish_description = bus.foreign_publisher(
            "robot_description", "std_msgs/msg/String", latched=True
        )
        publish_description({"data": description.text})
        bus.subscribe(ports.PLAN, self._on_plan)

    def publish(self) -> None:
        """Publish the messages that are due. Call this once in each tick."""
        self._update_odometry()
        if self._ticks % _TICKS_PER_SUBSCRIBER_CHECK == 0:
            self._subscribed_streams = [
                stream for stream in self._streams if self._bus.has_subscriber(stream.topic)
            ]
            revision = self._perception.revision
            if revision != self._published_revision and self._bus.has_subscriber(_SCENE_TOPIC):
                self._published_revision = revision
                self._publish_scene(markers.scene_markers(self._home, self._perception))
        if self._ticks % _TICKS_PER_MESSAGE == 0:
            for stream in self._subscribed_streams:
                stream.publish(stream.build_message())
        self._ticks += 1

    def _on_plan(self, plan: Plan) -> None:
        self._publish_plan(markers.plan_markers(plan, self._home, self._perception))

    def _read_wheel_angles(self) -> list[float]:
        return [self._hardware.joint_position(wheel) for wheel in robot.WHEELS]

    def _update_odometry(self) -> None:
        angles = self._read_wheel_angles()
        left, right = (
            math.remainder(new - old, math.tau) * robot.WHEEL_RADIUS
            for new, old in zip(angles, self._wheel_angles, strict=True)
        )
        self._wheel_angles = angles
        distance = (left + right) / 2
        turn = (right - left) / robot.WHEEL_SEPARATION
        x, y, yaw = self._odometry
        x, y, _ = Frame(x, y, yaw + turn / 2).to_world((distance, 0, 0))
        self._odometry = Frame(x, y, yaw + turn)
        self._linear_velocity = distance / TICK_SECONDS
        self._angular_velocity = turn / TICK_SECONDS

    def _header(self, frame: str) -> Fields:
        return {"stamp": self._bus.now(), "frame_id": frame}

    def _odometry_message(self) -> Fields:
        x, y, yaw = self._odometry
        twist = {"linear": {"x": self._linear_velocity}, "angular": {"z": self._angular_velocity}}
        return {
            "header": self._header(_ODOM_FRAME),
            "child_frame_id": robot.BASE,
            "pose": {"pose": pose_fields((x, y, 0), (0, 0, yaw))},
            "twist": {"twist": twist},
        }

    def _joint_state_message(self) -> Fields:
        names = self._description.movable_joints
        positions = [self._hardware.joint_position(name) for name in names]
        return {"header": self._header(""), "name": names, "position": positions}

    def _tf_message(self) -> Fields:
        x, y, yaw = self._odometry
        base = self._hardware.base
        # The transform from map to odom corrects the drift, so that the base is at its true pose.
        yaw_drift = base.yaw - yaw
        odom_origin = Frame(base.x, base.y, yaw_drift).to_world((-x, -y, 0))
        transforms = [
            self._transform(MAP_FRAME, _ODOM_FRAME, odom_origin, (0, 0, yaw_drift)),
            self._transform(_ODOM_FRAME, robot.BASE, (x, y, 0), (0, 0, yaw)),
        ]
        transforms += [self._joint_transform(joint) for joint in self._description.joints]
        return {"transforms": transforms}

    def _joint_transform(self, joint: robot.Joint) -> Fields:
        position = self._hardware.joint_position(joint.name)
        dx, dy, dz = (component * position for component in joint.axis)
        if joint.kind != "prismatic":
            return self._transform(joint.parent, joint.child, joint.origin, (dx, dy, dz))
        x, y, z = joint.origin
        return self._transform(joint.parent, joint.child, (x + dx, y + dy, z + dz), (0, 0, 0))

    def _transform(self, parent: str, child: str, origin: Point, rotation_vector: Point) -> Fields:
        """Return a geometry_msgs/TransformStamped."""
        pose = pose_fields(origin, rotation_vector)
        return {
            "header": self._header(parent),
            "child_frame_id": child,
            "transform": {"translation": pose["position"], "rotation": pose["orientation"]},
        }
