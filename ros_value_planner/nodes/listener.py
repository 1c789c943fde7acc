"""Looking in on running nodes for a moment."""

import contextlib
import os
import time
from collections.abc import Iterator
from typing import Any

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.signals import SignalHandlerOptions
from rclpy.validate_namespace import validate_namespace

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, PeerLostError
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.ports import Q, R, Service
from ros_value_planner.messages.records import Decision
from ros_value_planner.nodes.interfaces import encode, qos_of, ros_type

# Longer than the 3 s between a participant's announcements, as the first ones may be missed.
_DISCOVERY_SECONDS = 4.0
_QUIET_SECONDS = 0.5
_LONGEST_SECONDS = 10.0
_SERVICE_SECONDS = 5.0
# A server drops its reply if it has not yet discovered who asked.
_MATCHING_SECONDS = 0.2


def checked_namespace(namespace: str) -> str:
    absolute = "/" + namespace.removeprefix("/")
    try:
        validate_namespace(absolute)
    except InvalidNamespaceException:
        raise InputError(Place("--namespace"), f"'{namespace}' is not a ROS namespace") from None
    return absolute


@contextlib.contextmanager
def visitor(namespace: str) -> Iterator[Any]:
    namespace = checked_namespace(namespace)
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        name = f"value_planner_{os.getpid()}"
        yield rclpy.create_node(name, namespace=namespace, enable_rosout=False)
    finally:
        rclpy.shutdown()


def call(node: Any, service: Service[Q, R], request: Q) -> R:
    client = node.create_client(ros_type(service), service.name)
    if not client.wait_for_service(_SERVICE_SECONDS):
        raise PeerLostError(f"nothing serves '{node.resolve_service_name(service.name)}'")
    time.sleep(_MATCHING_SECONDS)
    future = client.call_async(encode(request, ros_type(service).Request))
    rclpy.spin_until_future_complete(node, future, timeout_sec=_LONGEST_SECONDS)
    if not future.done():
        raise PeerError(f"'{service.name}' did not answer within {_LONGEST_SECONDS:g} s")
    return from_message(future.result(), service.response)


def latest_decisions(namespace: str) -> list[Decision]:
    """Those that a running reasoner still holds, oldest first; none if there is no reasoner."""
    topic, decisions = ports.DECISIONS, list[Decision]()
    with visitor(namespace) as node:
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
    return decisions
