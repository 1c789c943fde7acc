"""Topics that are not ours, of any type and any quality of service."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ros_value_planner.messages.any_type import MessageError, filled, plain, type_named
from ros_value_planner.ros.backlog import Backlog
from ros_value_planner.ros.threads import Threads

_POLL_SECONDS = 0.5
_DEPTH = 100
_REMEMBERED = 200

_Match = tuple[str, ReliabilityPolicy, DurabilityPolicy]


class ForeignTopics:
    """A subscription that suits every publisher may lose messages, and misses a latched one.

    So there is also one to match each kind of publisher that appears, and copies are dropped.
    """

    def __init__(self, node: Any, threads: Threads, report: Callable[[str], None]) -> None:
        self._node = node
        self._threads = threads
        self._report = report
        self._followers: list[asyncio.Task[None]] = []
        self._subscriptions: list[Any] = []
        self._publishers: dict[tuple[str, str, bool], Any] = {}

    def watch(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str = ""
    ) -> None:
        seen: deque[int] = deque(maxlen=_REMEMBERED)
        backlog = Backlog(name, handler, self._report)

        def receive(message: Any, info: Any) -> None:
            if (sent_at := info["source_timestamp"]) not in seen or not sent_at:
                seen.append(sent_at)
                backlog.add(plain(message))

        readable: dict[_Match, bool] = {}
        if type_name:
            match = type_name, ReliabilityPolicy.BEST_EFFORT, DurabilityPolicy.VOLATILE
            readable[match] = self._subscribe(name, match, receive)
        self._followers.append(asyncio.create_task(self._follow(name, readable, receive, handler)))

    def outlet(
        self, name: str, type_name: str, *, latched: bool = False
    ) -> Callable[[Mapping[str, Any]], None]:
        message_type = type_named(type_name)
        if (key := (name, type_name, latched)) not in self._publishers:
            kept = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            qos = kept if latched else QoSProfile(depth=_DEPTH)
            self._publishers[key] = self._node.create_publisher(message_type, name, qos)
        return lambda fields: self._publishers[key].publish(filled(message_type, fields))

    def full_name(self, topic: str) -> str:
        return str(self._node.resolve_topic_name(topic))

    def has_publisher(self, name: str) -> bool:
        return self._is_anothers(self._node.get_publishers_info_by_topic, name)

    def has_subscriber(self, name: str) -> bool:
        return self._is_anothers(self._node.get_subscriptions_info_by_topic, name)

    def _is_anothers(self, endpoints_of: Callable[[str], list[Any]], name: str) -> bool:
        own = self._node.get_name(), self._node.get_namespace()
        endpoints = endpoints_of(self.full_name(name))
        return any((end.node_name, end.node_namespace) != own for end in endpoints)

    def close(self) -> None:
        while self._followers:
            self._followers.pop().cancel()
        while self._subscriptions:
            destroy = partial(self._node.destroy_subscription, self._subscriptions.pop())
            self._threads.on_executor(destroy)

    async def _follow(
        self,
        name: str,
        readable: dict[_Match, bool],
        receive: Callable[..., None],
        handler: Callable[[Mapping[str, Any]], None],
    ) -> None:
        resolved = self._node.resolve_topic_name(name)
        while True:
            for publisher in self._node.get_publishers_info_by_topic(resolved):
                qos = publisher.qos_profile
                match = publisher.topic_type, qos.reliability, qos.durability
                if match not in readable:
                    readable[match] = self._subscribe(name, match, receive)
                if not readable[match]:
                    handler({})  # so that a guard which cannot be read is not taken to be quiet
            await asyncio.sleep(_POLL_SECONDS)

    def _subscribe(self, name: str, match: _Match, receive: Callable[..., None]) -> bool:
        type_name, reliability, durability = match
        qos = QoSProfile(depth=_DEPTH, reliability=reliability, durability=durability)
        try:
            message_type = type_named(type_name)
            create = partial(self._node.create_subscription, message_type, name, receive, qos)
            self._subscriptions.append(self._threads.on_executor(create))
        except (MessageError, RuntimeError) as error:
            self._report(f"'{name}' cannot be followed as {type_name}: {error}")
            return False
        return True
