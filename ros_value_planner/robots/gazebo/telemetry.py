"""What RViz and other tools expect of a robot. What changes is sent only while somebody listens."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.plans import Plan
from ros_value_planner.robots.gazebo import description as robot
from ros_value_planner.robots.gazebo import markers
from ros_value_planner.robots.gazebo.bodies import Frame, Point
from ros_value_planner.robots.gazebo.gazebo import TICK_SECONDS
from ros_value_planner.robots.gazebo.home import LiveHome
from ros_value_planner.robots.gazebo.markers import MAP, pose_fields
from ros_value_planner.robots.gazebo.sight import Sight

ODOM = "odom"
_MARKERS = "visualization_msgs/msg/MarkerArray"
_TICKS_PER_MESSAGE, _TICKS_PER_CENSUS = 2, 20


class Telemetry:
    def __init__(
        self, bus: Bus, home: LiveHome, sight: Sight, description: robot.Description
    ) -> None:
        self._bus, self._home, self._sight, self._description = bus, home, sight, description
        self._ticks = 0
        # Counted from the wheels alone, so it drifts as a real one would.
        self._odometry, self._step = Frame(), (0.0, 0.0)
        self._wheels = [home.hardware.joint(wheel) for wheel in robot.WHEELS]
        self._streams: dict[str, tuple[Any, Callable[[], Mapping[str, Any]]]] = {
            name: (bus.outlet(name, type_name), make)
            for name, type_name, make in (
                ("/tf", "tf2_msgs/msg/TFMessage", self._transforms),
                ("odom", "nav_msgs/msg/Odometry", self._odom),
                ("joint_states", "sensor_msgs/msg/JointState", self._joint_states),
            )
        }
        self._wanted: list[str] = []
        self._shown: int | None = None
        self._show_scene = bus.outlet("markers/scene", _MARKERS, latched=True)
        self._show_plan = bus.outlet("markers/plan", _MARKERS, latched=True)
        bus.outlet("markers/home", _MARKERS, latched=True)(markers.of_home(home.house))
        text = {"data": description.text}
        bus.outlet("robot_description", "std_msgs/msg/String", latched=True)(text)
        bus.subscribe(ports.PLAN, self._on_plan)

    def publish(self) -> None:
        self._count_wheels()
        if self._ticks % _TICKS_PER_CENSUS == 0:
            self._wanted = list(filter(self._bus.has_subscriber, self._streams))
            if self._shown != self._sight.revision and self._bus.has_subscriber("markers/scene"):
                self._shown = self._sight.revision
                self._show_scene(markers.of_scene(self._home, self._sight))
        if self._ticks % _TICKS_PER_MESSAGE == 0:
            for send, make in map(self._streams.__getitem__, self._wanted):
                send(make())
        self._ticks += 1

    def _on_plan(self, plan: Plan) -> None:
        self._show_plan(markers.of_plan(plan, self._home, self._sight))

    def _count_wheels(self) -> None:
        now = [self._home.hardware.joint(wheel) for wheel in robot.WHEELS]
        left, right = (
            math.remainder(new - old, math.tau) * robot.WHEEL_RADIUS
            for new, old in zip(now, self._wheels, strict=True)
        )
        (x, y, yaw), turn, self._wheels = self._odometry, (right - left) / robot.TRACK, now
        x, y, _ = Frame(x, y, yaw + turn / 2).to_world(((left + right) / 2, 0, 0))
        self._odometry, self._step = Frame(x, y, yaw + turn), ((left + right) / 2, turn)

    def _header(self, frame: str) -> dict[str, Any]:
        return {"stamp": self._bus.now(), "frame_id": frame}

    def _odom(self) -> dict[str, Any]:
        (x, y, yaw), (ahead, turn) = self._odometry, self._step
        twist = {"linear": {"x": ahead / TICK_SECONDS}, "angular": {"z": turn / TICK_SECONDS}}
        return {
            "header": self._header(ODOM),
            "child_frame_id": robot.BASE,
            "pose": {"pose": pose_fields((x, y, 0), (0, 0, yaw))},
            "twist": {"twist": twist},
        }

    def _joint_states(self) -> dict[str, Any]:
        names = self._description.moving
        positions = [self._home.hardware.joint(name) for name in names]
        return {"header": self._header(""), "name": names, "position": positions}

    def _transforms(self) -> dict[str, Any]:
        transforms = []
        for parent, child, origin, turn in self._frames():
            translation, rotation = pose_fields(origin, turn).values()
            transform = {"translation": translation, "rotation": rotation}
            transforms.append(
                {"header": self._header(parent), "child_frame_id": child, "transform": transform}
            )
        return {"transforms": transforms}

    def _frames(self) -> Iterator[tuple[str, str, Point, Point]]:
        """Each with its origin and rotation vector."""
        (x, y, yaw), base = self._odometry, self._home.hardware.base
        drift = Frame(base.x, base.y, base.yaw - yaw)
        yield MAP, ODOM, drift.to_world((-x, -y, 0)), (0, 0, drift.yaw)
        yield ODOM, robot.BASE, (x, y, 0), (0, 0, yaw)
        for joint in self._description.joints:
            a, b, c = (share * self._home.hardware.joint(joint.name) for share in joint.axis)
            x, y, z = joint.origin
            if joint.kind == "prismatic":
                yield joint.parent, joint.child, (x + a, y + b, z + c), (0, 0, 0)
            else:
                yield joint.parent, joint.child, (x, y, z), (a, b, c)
