"""Looking in on running nodes for a moment."""

import os
import time

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.signals import SignalHandlerOptions

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.records import Decision
from ros_value_planner.nodes.interfaces import qos_of, ros_type

_DISCOVERY_SECONDS = 2.0
_QUIET_SECONDS = 0.5
_LONGEST_SECONDS = 10.0


def latest_decisions(namespace: str) -> list[Decision]:
    """Those that a running reasoner still holds, oldest first; none if there is no reasoner."""
    topic, decisions = ports.DECISIONS, list[Decision]()
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = rclpy.create_node(f"why_{os.getpid()}", namespace=namespace, enable_rosout=False)
        heard_at = started_at = time.monotonic()

        def receive(message: object) -> None:
            nonlocal heard_at
            decisions.append(from_message(message, topic.record))
            heard_at = time.monotonic()

        subscription = node.create_subscription(ros_type(topic), topic.name, receive, qos_of(topic))
        while (now := time.monotonic()) < started_at + _LONGEST_SECONDS:
            is_awaited = not decisions and subscription.get_publisher_count()
            patience = _QUIET_SECONDS if decisions else _DISCOVERY_SECONDS
            if not is_awaited and now > heard_at + patience:
                break
            rclpy.spin_once(node, timeout_sec=0.05)
    except InvalidNamespaceException:
        raise InputError(Place("--namespace"), f"'{namespace}' is not a ROS namespace") from None
    finally:
        rclpy.shutdown()
    return decisions
