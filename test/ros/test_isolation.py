"""A run's DDS sockets are bound to the loopback interface alone."""

import os
import subprocess
import sys

from ros_value_planner.ros.isolation import loopback_environment

LIST_ADDRESSES = """
import psutil, rclpy
rclpy.init()
node = rclpy.create_node("listed")
print(*{each.laddr.ip for each in psutil.Process().net_connections()})
"""


def test_a_node_listens_on_loopback_only_even_if_ros_distro_is_not_set(domain_id):
    inherited = {name: value for name, value in os.environ.items() if name != "ROS_DISTRO"}
    printed = subprocess.check_output(
        [sys.executable, "-c", LIST_ADDRESSES],
        env=inherited | loopback_environment(domain_id),
        text=True,
        timeout=60,
    )
    assert printed.split() == ["127.0.0.1"]
