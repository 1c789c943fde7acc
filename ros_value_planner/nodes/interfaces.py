"""The generated ROS types of each port."""

from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from std_srvs.srv import Trigger

from ros_value_planner import action, msg, srv
from ros_value_planner.messages.fields import to_message
from ros_value_planner.messages.ports import TRIGGER, Action, Callee, Topic


def ros_type(port: Topic[Any] | Callee) -> Any:
    if isinstance(port, Topic):
        return getattr(msg, port.record.__name__)
    if port.interface == TRIGGER:
        return Trigger
    return getattr(action if isinstance(port, Action) else srv, port.interface)


def qos_of(topic: Topic[Any]) -> Any:
    durability = DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE
    return QoSProfile(depth=topic.depth, durability=durability)


def encode(record: Any, message_type: Any) -> Any:
    return to_message(record, message_type, msg)
