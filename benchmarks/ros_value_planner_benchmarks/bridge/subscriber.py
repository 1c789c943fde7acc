"""The baseline: a bare rclpy node that subscribes to /tf, and does nothing with the messages."""

import rclpy

from ros_value_planner.messages.dynamic_messages import import_message_type
from ros_value_planner.robots.site.frames import TF_TYPE

if __name__ == "__main__":
    rclpy.init(args=[])
    node = rclpy.create_node("bare_subscriber")
    node.create_subscription(import_message_type(TF_TYPE), "tf", lambda _: None, 100)
    rclpy.spin(node)
