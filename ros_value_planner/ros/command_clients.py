"""Blocking ROS clients, with which a command talks to nodes that are already running."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import rclpy
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.exceptions import InvalidNamespaceException
from rclpy.signals import SignalHandlerOptions
from rclpy.validate_namespace import validate_namespace

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, PeerLostError
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import ExecutionEvent, MonitorStatus
from ros_value_planner.messages.fields import from_message
from ros_value_planner.messages.ports import Action, F, Q, R, Service
from ros_value_planner.ros.interfaces import encode, qos_of, ros_type

# A DDS participant announces itself every 3 s, and its first announcements may be missed.
_DISCOVERY_SECONDS = 4.0
# Latched messages are complete when none has come for this long.
_QUIET_SECONDS = 0.5
_TIMEOUT_SECONDS = 10.0
_SERVER_WAIT_SECONDS = 5.0
# A server drops its reply if it has not yet discovered the client, so it gets this long.
_MATCHING_SECONDS = 0.2


def checked_namespace(namespace: str) -> str:
    """Return the namespace as an absolute name. Raises InputError if it is not valid."""
    absolute = "/" + namespace.removeprefix("/")
    try:
        validate_namespace(absolute)
    except InvalidNamespaceException:
        raise InputError(Place("--namespace"), f"'{namespace}' is not a ROS namespace") from None
    return absolute


@contextlib.contextmanager
def temporary_node(namespace: str) -> Iterator[Any]:
    """Start rclpy, and give a temporary node in this namespace."""
    namespace = checked_namespace(namespace)
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        name = f"value_planner_{os.getpid()}"
        yield rclpy.create_node(name, namespace=namespace, enable_rosout=False)
    finally:
        rclpy.shutdown()


def call(node: Any, service: Service[Q, R], request: Q) -> R:
    """Call a service and return its response. Raises PeerError if there is none in time."""
    client = node.create_client(ros_type(service), service.name)
    if not client.wait_for_service(_SERVER_WAIT_SECONDS):
        raise PeerLostError(f"nothing serves '{node.resolve_service_name(service.name)}'")
    time.sleep(_MATCHING_SECONDS)
    future = client.call_async(encode(request, ros_type(service).Request))
    rclpy.spin_until_future_complete(node, future, timeout_sec=_TIMEOUT_SECONDS)
    if not future.done():
        raise PeerError(f"'{service.name}' did not answer within {_TIMEOUT_SECONDS:g} s")
    return from_message(future.result(), service.response)


def is_served(node: Any, service: Service[Q, R]) -> bool:
    """Return whether a node that has already been discovered serves this service too."""
    client = node.create_client(ros_type(service), service.name)
    return bool(client.wait_for_service(_QUIET_SECONDS))


def send_goal(node: Any, action: Action[Q, R, F], goal: Q, follow: Callable[[F], bool]) -> R | None:
    """Send a goal, pass each feedback message to `follow`, and return the result.

    If `follow` returns False, this returns None and the goal keeps running. Ctrl-C cancels the
    goal. Raises PeerError if the goal is refused or cancelled, or if its server stops.
    """
    client = ActionClient(node, ros_type(action), action.name)
    if not client.wait_for_server(_SERVER_WAIT_SECONDS):
        raise PeerLostError(f"nothing serves '{node.resolve_topic_name(action.name)}'")
    time.sleep(_MATCHING_SECONDS)
    is_followed = True
    heard_at = time.monotonic()
    incarnations: set[str] = set()

    def on_feedback(message: Any) -> None:
        nonlocal is_followed
        if not follow(from_message(message.feedback, action.feedback)):
            is_followed = False

    def on_heartbeat(message: Any) -> None:
        nonlocal heard_at
        heard_at = time.monotonic()
        incarnations.add(message.incarnation)

    topic = ports.heartbeat_of(action.server)
    heartbeat = node.create_subscription(ros_type(topic), topic.name, on_heartbeat, qos_of(topic))
    reply = client.send_goal_async(encode(goal, ros_type(action).Goal), on_feedback)
    rclpy.spin_until_future_complete(node, reply, timeout_sec=_TIMEOUT_SECONDS)
    if not (reply.done() and reply.result().accepted):
        raise PeerError(f"'{action.name}' did not accept the goal")
    handle = reply.result()
    result = handle.get_result_async()
    try:
        while is_followed and not result.done():
            has_restarted = len(incarnations) > 1
            if has_restarted or time.monotonic() > heard_at + _TIMEOUT_SECONDS:
                outlook = "after a restart, it goes on by itself"
                raise PeerError(f"{action.server} has stopped; {outlook}")
            rclpy.spin_once(node, timeout_sec=0.1)
    except KeyboardInterrupt:
        cancelling = handle.cancel_goal_async()
        rclpy.spin_until_future_complete(node, cancelling, timeout_sec=_SERVER_WAIT_SECONDS)
        raise
    finally:
        node.destroy_subscription(heartbeat)
        client.destroy()
    if not result.done():
        return None
    if result.result().status == GoalStatus.STATUS_CANCELED:
        raise PeerError(f"'{action.name}' was cancelled")
    return from_message(result.result().result, action.response)


@dataclass
class RecentWork:
    """What the running nodes still hold on their latched topics, oldest first."""

    decisions: list[Decision] = field(default_factory=list)
    events: list[ExecutionEvent] = field(default_factory=list)
    statuses: list[MonitorStatus] = field(default_factory=list)


def read_recent_work(namespace: str) -> RecentWork:
    """Collect the latched decisions, events and statuses. They are empty if no node is running."""
    work = RecentWork()
    with temporary_node(namespace) as node:
        started_at = time.monotonic()
        heard_at = started_at

        def collect(topic: ports.Topic[Any], records: list[Any]) -> Any:
            def receive(message: object) -> None:
                nonlocal heard_at
                # A running monitor never stops publishing, so only the first message on each of
                # its topics extends the wait.
                if topic is ports.DECISIONS or not records:
                    heard_at = time.monotonic()
                records.append(from_message(message, topic.record))

            return node.create_subscription(ros_type(topic), topic.name, receive, qos_of(topic))

        decisions = collect(ports.DECISIONS, work.decisions)
        collect(ports.EVENTS, work.events)
        collect(ports.MONITOR_STATUS, work.statuses)
        while (now := time.monotonic()) < started_at + _TIMEOUT_SECONDS:
            has_nothing = not work.decisions and not work.events
            expects_more = has_nothing and decisions.get_publisher_count() > 0
            wait = _QUIET_SECONDS if work.decisions and work.events else _DISCOVERY_SECONDS
            if not expects_more and now > heard_at + wait:
                break
            rclpy.spin_once(node, timeout_sec=0.05)
    return work
