"""Finding out where the robot is, and what is clicked in RViz."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data

from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.messages.any_type import is_installed, plain, type_named
from ros_value_planner.robots.bridge.robot_file import FramesEntry
from ros_value_planner.robots.site.frames import TF_TYPE, FrameError, Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.ros.listener import visitor

# Not "2D Goal Pose", which would send the robot there.
_CLICKS, _CLICK_TYPE = "clicked_point", "geometry_msgs/msg/PointStamped"
_TRANSFORM_SECONDS = 10.0


class Surveyor:
    def __init__(self, node: Any, names: FramesEntry, frame: str) -> None:
        self._node = node
        self._base, self._frame = names.base, frame
        self._frames = Frames()
        self._clicks: deque[Any] = deque()
        node.create_subscription(
            type_named(_CLICK_TYPE), _CLICKS, lambda click: self._clicks.append(click), 100
        )
        if is_installed(TF_TYPE):
            latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            self._follow(names.tf, qos_profile_sensor_data, is_static=False)
            self._follow(names.tf_static, latched, is_static=True)

    def robot(self) -> Pose:
        return self._locate(self._base)

    def click(self, seconds: float) -> Pose:
        topic = self._node.resolve_topic_name(_CLICKS)
        self._spin_until(lambda: "" if self._clicks else f"nothing came on '{topic}'", seconds)
        point = plain(self._clicks.popleft())
        return self._locate(point["header"]["frame_id"] or self._frame) @ Pose.of(point)

    def _follow(self, topic: str, qos: Any, *, is_static: bool) -> None:
        def take(message: Any) -> None:
            self._frames.take(plain(message), is_static=is_static)

        self._node.create_subscription(type_named(TF_TYPE), topic, take, qos)

    def _locate(self, frame: str) -> Pose:
        def lack() -> str:
            try:
                self._frames.locate(frame, self._frame)
            except FrameError as error:
                type_named(TF_TYPE)  # which says so if it is not installed
                return str(error)
            return ""

        self._spin_until(lack, _TRANSFORM_SECONDS)
        return self._frames.locate(frame, self._frame)

    def _spin_until(self, lack: Callable[[], str], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while lacking := lack():
            if time.monotonic() > deadline:
                error = ValuePlannerError(f"{lacking}, after {seconds:g} s; nothing was saved")
                error.exit_code = ExitCode.OUT_OF_TIME
                raise error
            rclpy.spin_once(self._node, timeout_sec=0.05)


@contextlib.contextmanager
def surveyor(namespace: str, names: FramesEntry, frame: str) -> Iterator[Surveyor]:
    with visitor(namespace) as node:
        yield Surveyor(node, names, frame)
