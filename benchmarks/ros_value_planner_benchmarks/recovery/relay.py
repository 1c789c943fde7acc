"""The bare relay that the reaction to a hazard is compared with. Each half is a process."""

import sys
from typing import Any

import rclpy
from rclpy.action import ActionClient

from ros_value_planner import action, msg

INPUT, MIDDLE, SKILL = "relay/input", "relay/middle", "relay/skill"


def forward(node: Any) -> None:
    publisher = node.create_publisher(msg.Observation, MIDDLE, 10)
    node.create_subscription(msg.Observation, INPUT, publisher.publish, 10)


def cancel(node: Any) -> None:
    """It keeps a goal running, and cancels it on each message."""
    client, running = ActionClient(node, action.Skill, SKILL), list[Any]()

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
    own = rclpy.create_node(f"relay_{sys.argv[1]}")
    {"forward": forward, "cancel": cancel}[sys.argv[1]](own)
    rclpy.spin(own)
