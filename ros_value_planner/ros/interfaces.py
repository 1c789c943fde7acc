"""Finds the generated ROS type of a port, and converts between records and ROS messages."""

from types import SimpleNamespace
from typing import Any, cast

from builtin_interfaces.msg import Time
from rclpy.qos import DurabilityPolicy, QoSProfile

from ros_value_planner import action, msg, srv
from ros_value_planner.messages.dynamic_messages import (
    import_message_type,
    message_from_dict,
    message_to_dict,
)
from ros_value_planner.messages.fields import T, from_message, to_message
from ros_value_planner.messages.ports import Action, CallPort, Topic
from ros_value_planner.messages.robot import ForeignMessage

_CLASSES = SimpleNamespace(**vars(msg), Time=Time)


def ros_type(port: Topic[Any] | CallPort) -> Any:
    """Return the message, service or action class of a port."""
    if isinstance(port, Topic):
        return getattr(msg, port.record.__name__)
    if "/" in port.interface:
        return import_message_type(port.interface)
    return getattr(action if isinstance(port, Action) else srv, port.interface)


def qos_of(topic: Topic[Any]) -> Any:
    durability = DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE
    return QoSProfile(depth=topic.depth, durability=durability)


def encode(record: Any, message_type: Any) -> Any:
    """Convert a record to a ROS message of this type."""
    if isinstance(record, ForeignMessage):
        return message_from_dict(message_type, record.fields)
    return to_message(record, message_type, _CLASSES)


def decode(message: Any, record: type[T], status: str = "succeeded") -> T:
    """Convert a ROS message to a record. Only a ForeignMessage keeps the goal's `status`."""
    if record is ForeignMessage:
        return cast(T, ForeignMessage(message_to_dict(message), status=status))
    return from_message(message, record)
