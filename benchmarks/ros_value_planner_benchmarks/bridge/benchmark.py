"""`bench bridge`: the CPU time of robot_bridge and of a bare subscriber, on the same /tf."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil
import rclpy

from ros_value_planner import msg
from ros_value_planner.app.node_processes import NodeProcesses
from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.messages import ports
from ros_value_planner.messages.dynamic_messages import import_message_type, message_from_dict
from ros_value_planner.robots.site.frames import TF_TYPE
from ros_value_planner.ros.command_clients import temporary_node
from ros_value_planner.ros.isolation import loopback_environment, unused_domain
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.bridge import subscriber
from ros_value_planner_benchmarks.cpu_time import cpu_seconds

_FILES = Path(__file__).parent
_MESSAGES_PER_SECOND = 200
_START_SECONDS = 120
_SETTLING_SECONDS = 3
# Where the robot stands in each room of site.yaml.
_X_IN_ROOM = {"lounge": 2.0, "kitchen": 6.0}


class _Robot:
    """Publishes its transforms, and hears which room the bridge says that it is in."""

    def __init__(self, node: Any, nodes: NodeProcesses) -> None:
        self._node = node
        self._nodes = nodes
        self._type = import_message_type(TF_TYPE)
        self._publisher = node.create_publisher(self._type, "tf", 100)
        node.create_subscription(msg.Observation, ports.OBSERVATIONS.name, self._on_observation, 10)
        self._x = 0.0
        self._reported_room = ""
        self.sent = 0

    def enter(self, room: str) -> None:
        """Stand in this room, and wait until the bridge has reported that."""
        self._x = _X_IN_ROOM[room]
        self._publish_until(lambda: self._reported_room == room, _START_SECONDS)
        if self._reported_room != room:
            raise self._nodes.failure() or ValuePlannerError("the bridge does not follow /tf")

    def stand(self, seconds: float) -> None:
        self._publish_until(lambda: False, seconds)

    def _publish_until(self, condition: Callable[[], bool], seconds: float) -> None:
        start = time.monotonic()
        for number in range(round(seconds * _MESSAGES_PER_SECOND)):
            time.sleep(max(0.0, start + number / _MESSAGES_PER_SECOND - time.monotonic()))
            # One message in ten is the localisation's, and the others are odometry.
            if number % 10:
                self._publish("odom", "base_link", self._x, 2.0)
            else:
                self._publish("map", "odom", 0.0, 0.0)
                rclpy.spin_once(self._node, timeout_sec=0)
            if condition():
                return

    def _publish(self, parent: str, child: str, x: float, y: float) -> None:
        transform = {
            "header": {"frame_id": parent, "stamp": time.time()},
            "child_frame_id": child,
            "transform": {"translation": {"x": x, "y": y}},
        }
        self._publisher.publish(message_from_dict(self._type, {"transforms": [transform]}))
        self.sent += 1

    def _on_observation(self, observation: Any) -> None:
        for literal in observation.literals:
            if literal.positive and literal.fact.name == "agent_at":
                self._reported_room = literal.fact.arguments[0]


def run(args: BenchmarkArgs) -> dict[str, Any]:
    seconds = 120 if args.full else 20
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="value-planner-")))
        os.environ.update(loopback_environment(stack.enter_context(unused_domain())))
        nodes = NodeProcesses(folder, lambda *_: None)
        stack.callback(nodes.stop)
        settings = {"home": str(_FILES / "home.yaml"), "state_folder": str(folder)}
        nodes.start(ports.SCENE_GRAPH, settings | {"encoder": "none"})
        nodes.start(ports.ROBOT_BRIDGE, settings | {"robot": str(_FILES / "robot.yaml")})
        command = [sys.executable, "-P", "-m", subscriber.__name__]
        bare = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        stack.callback(bare.kill)
        robot = _Robot(stack.enter_context(temporary_node("/")), nodes)
        robot.enter("kitchen")
        robot.stand(_SETTLING_SECONDS)
        bridge = psutil.Process(nodes.process_id(ports.ROBOT_BRIDGE))
        figures = _measure(robot, bridge, psutil.Process(bare.pid), seconds)
        # A bridge that had fallen behind or stopped would be cheap, so it must still follow.
        robot.enter("lounge")
    return {"sample": f"{seconds} s of /tf, one transform in each message", "figures": figures}


def _measure(
    robot: _Robot, bridge: psutil.Process, bare: psutil.Process, seconds: float
) -> dict[str, float]:
    bridge_before = cpu_seconds(bridge)
    bare_before = cpu_seconds(bare)
    sent_before = robot.sent
    start = time.monotonic()
    robot.stand(seconds)
    elapsed = time.monotonic() - start
    bridge_share = (cpu_seconds(bridge) - bridge_before) / elapsed
    bare_share = (cpu_seconds(bare) - bare_before) / elapsed
    return {
        "tf_cpu_over_bare": round(bridge_share / bare_share, 2),
        "bridge_share_of_a_core": round(bridge_share, 3),
        "bare_share_of_a_core": round(bare_share, 3),
        "messages_per_second": round((robot.sent - sent_before) / elapsed),
    }
