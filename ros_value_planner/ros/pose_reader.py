"""Reads the robot's pose and the points clicked in RViz, for `value-planner save`."""

import contextlib
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data

from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.messages.dynamic_messages import (
    import_message_type,
    is_installed,
    message_to_dict,
)
from ros_value_planner.robots.bridge.robot_file import FramesEntry
from ros_value_planner.robots.site.frames import TF_TYPE, FrameError, Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.ros.command_clients import temporary_node

# This is the topic of RViz's "Publish Point". Its "2D Goal Pose" would make the robot drive there.
_CLICK_TOPIC = "clicked_point"
_CLICK_TYPE = "geometry_msgs/msg/PointStamped"
_TRANSFORM_SECONDS = 10.0


class PoseReader:
    """Gives poses in one frame. Its methods raise ValuePlannerError if they wait too long."""

    def __init__(self, node: Any, names: FramesEntry, frame: str) -> None:
        self._node = node
        self._base_frame = names.base
        self._frame = frame
        self._frames = Frames()
        self._clicks: deque[Any] = deque()
        node.create_subscription(
            import_message_type(_CLICK_TYPE),
            _CLICK_TOPIC,
            lambda click: self._clicks.append(click),
            100,
        )
        if is_installed(TF_TYPE):
            latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            self._subscribe_to_tf(names.tf, qos_profile_sensor_data, is_static=False)
            self._subscribe_to_tf(names.tf_static, latched, is_static=True)

    def robot(self) -> Pose:
        """Return the pose of the robot's base."""
        return self._wait_for_transform(self._base_frame)

    def click(self, seconds: float) -> Pose:
        """Wait up to `seconds` for the next clicked point, and return it."""
        deadline = time.monotonic() + seconds
        while not self._clicks:
            if time.monotonic() > deadline:
                topic = self._node.resolve_topic_name(_CLICK_TOPIC)
                raise _timeout_error(f"nothing came on '{topic}'", seconds)
            rclpy.spin_once(self._node, timeout_sec=0.05)
        point = message_to_dict(self._clicks.popleft())
        return self._wait_for_transform(point["header"]["frame_id"] or self._frame) @ Pose.of(point)

    def _subscribe_to_tf(self, topic: str, qos: Any, *, is_static: bool) -> None:
        def receive(message: Any) -> None:
            self._frames.add_transforms(message_to_dict(message), is_static=is_static)

        self._node.create_subscription(import_message_type(TF_TYPE), topic, receive, qos)

    def _wait_for_transform(self, frame: str) -> Pose:
        deadline = time.monotonic() + _TRANSFORM_SECONDS
        while True:
            try:
                return self._frames.locate(frame, self._frame)
            except FrameError as error:
                import_message_type(
                    TF_TYPE
                )  # This raises a clearer error if tf2_msgs is not installed.
                if time.monotonic() > deadline:
                    raise _timeout_error(str(error), _TRANSFORM_SECONDS) from None
            rclpy.spin_once(self._node, timeout_sec=0.05)


def _timeout_error(cause: str, seconds: float) -> ValuePlannerError:
    error = ValuePlannerError(f"{cause}, after {seconds:g} s; nothing was saved")
    error.exit_code = ExitCode.OUT_OF_TIME
    return error


@contextlib.contextmanager
def pose_reader(namespace: str, names: FramesEntry, frame: str) -> Iterator[PoseReader]:
    """Give a PoseReader on a temporary node in this namespace."""
    with temporary_node(namespace) as node:
        yield PoseReader(node, names, frame)
