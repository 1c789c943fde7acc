"""The baseline for reaction time: two plain rclpy nodes, each run as a process of its own."""

import sys
from typing import Any

import rclpy
from rclpy.action import ActionClient

from ros_value_planner import action, msg

INPUT = "relay/input"
MIDDLE = "relay/middle"
SKILL = "relay/skill"


def forward(node: Any) -> None:
    """Set up the first node, which republishes each observation."""
    publisher = node.create_publisher(msg.Observation, MIDDLE, 10)
    node.create_subscription(msg.Observation, INPUT, publisher.publish, 10)


def cancel(node: Any) -> None:
    """Set up the second node, which keeps a goal running and cancels it on each message."""
    client = ActionClient(node, action.Skill, SKILL)
    running: list[Any] = []

    def send(_: object = None) -> None:
        client.send_goal_async(action.Skill.Goal()).add_done_callback(accepted)

    def accepted(future: Any) -> None:
        running.append(future.result())
        future.result().get_result_async().add_done_callback(send)

    def on_message(_: object) -> None:
        if running:
            running.pop().cancel_goal_async()

    def start() -> None:
        if client.server_is_ready() and node.count_publishers(MIDDLE):
            timer.cancel()
            send()

    node.create_subscription(msg.Observation, MIDDLE, on_message, 10)
    timer = node.create_timer(2.0, start)


if __name__ == "__main__":
    rclpy.init(args=[])
    role = sys.argv[1]
    relay_node = rclpy.create_node(f"relay_{role}")
    set_up = {"forward": forward, "cancel": cancel}[role]
    set_up(relay_node)
    rclpy.spin(relay_node)
