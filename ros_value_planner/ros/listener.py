"""Looking in on running nodes for a moment."""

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


def pursue(node: Any, action: Action[Q, R, F], goal: Q, follow: Callable[[F], bool]) -> R | None:
    """None once `follow` returns False, and the goal goes on. Ctrl-C cancels it."""
    client, is_followed = ActionClient(node, ros_type(action), action.name), True
    if not client.wait_for_server(_SERVICE_SECONDS):
        raise PeerLostError(f"nothing serves '{node.resolve_topic_name(action.name)}'")
    time.sleep(_MATCHING_SECONDS)
    beats = ports.heartbeat_of(action.server)
    heard_at, incarnations = time.monotonic(), set[str]()

    def on_feedback(message: Any) -> None:
        nonlocal is_followed
        is_followed &= follow(from_message(message.feedback, action.feedback))

    def on_heartbeat(message: Any) -> None:
        nonlocal heard_at
        heard_at = time.monotonic()
        incarnations.add(message.incarnation)

    beating = node.create_subscription(ros_type(beats), beats.name, on_heartbeat, qos_of(beats))
    sent = client.send_goal_async(encode(goal, ros_type(action).Goal), on_feedback)
    rclpy.spin_until_future_complete(node, sent, timeout_sec=_LONGEST_SECONDS)
    if not (sent.done() and sent.result().accepted):
        raise PeerError(f"'{action.name}' did not take the goal")
    result = sent.result().get_result_async()
    try:
        while is_followed and not result.done():
            if len(incarnations) > 1 or time.monotonic() > heard_at + _LONGEST_SECONDS:
                outlook = "after a restart, it goes on by itself"
                raise PeerError(f"{action.server} has stopped; {outlook}")
            rclpy.spin_once(node, timeout_sec=0.1)
    except KeyboardInterrupt:
        cancelling = sent.result().cancel_goal_async()
        rclpy.spin_until_future_complete(node, cancelling, timeout_sec=_SERVICE_SECONDS)
        raise
    finally:
        node.destroy_subscription(beating)
        client.destroy()
    if result.done() and result.result().status == GoalStatus.STATUS_CANCELED:
        raise PeerError(f"'{action.name}' was cancelled")
    return from_message(result.result().result, action.response) if result.done() else None


@dataclass
class RecentWork:
    """What the running nodes still hold on their latched topics, oldest first."""

    decisions: list[Decision] = field(default_factory=list)
    events: list[ExecutionEvent] = field(default_factory=list)
    statuses: list[MonitorStatus] = field(default_factory=list)


def recent_work(namespace: str) -> RecentWork:
    """All of it is empty if no node is running."""
    work = RecentWork()
    with visitor(namespace) as node:
        heard_at = started_at = time.monotonic()

        def collect(topic: ports.Topic[Any], records: list[Any]) -> Any:
            def receive(message: object) -> None:
                nonlocal heard_at
                # A running monitor never falls quiet, so only its first message is waited out.
                if topic is ports.DECISIONS or not records:
                    heard_at = time.monotonic()
                records.append(from_message(message, topic.record))

            return node.create_subscription(ros_type(topic), topic.name, receive, qos_of(topic))

        reasoner = collect(ports.DECISIONS, work.decisions)
        collect(ports.EVENTS, work.events)
        collect(ports.MONITOR_STATUS, work.statuses)
        while (now := time.monotonic()) < started_at + _LONGEST_SECONDS:
            is_awaited = not (work.decisions or work.events) and reasoner.get_publisher_count()
            patience = _QUIET_SECONDS if work.decisions and work.events else _DISCOVERY_SECONDS
            if not is_awaited and now > heard_at + patience:
                break
            rclpy.spin_once(node, timeout_sec=0.05)
    return work
