"""Subscribes and publishes to other packages' topics, of any type and quality of service."""

import asyncio
import posixpath
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ros_value_planner.messages.bus import ActionServer
from ros_value_planner.messages.dynamic_messages import (
    MessageError,
    import_message_type,
    message_from_dict,
    message_to_dict,
)
from ros_value_planner.ros.polling import PolledSubscriptions
from ros_value_planner.ros.subscriptions import MessageQueue
from ros_value_planner.ros.threads import Threads

_POLL_SECONDS = 0.5
_DEPTH = 100
_POLLED_DEPTH = 1000
# Duplicates are recognised among this many of a topic's latest messages.
_REMEMBERED_MESSAGES = 200


class _Profile(NamedTuple):
    """What a subscription must share with a publisher to receive all of its messages."""

    type_name: str
    reliability: ReliabilityPolicy
    durability: DurabilityPolicy


class ForeignTopics:
    """The bus's access to topics that are not ours. `Bus` describes the public methods.

    A best-effort subscription matches every publisher, but it may lose messages, and it misses a
    latched one. So a subscription is added for each kind of publisher that appears, and duplicate
    messages are dropped.
    """

    def __init__(
        self,
        node: Any,
        threads: Threads,
        polled: PolledSubscriptions,
        report: Callable[[str], None],
    ) -> None:
        self._node = node
        self._polled = polled
        self._polled_subscriptions: list[Any] = []
        self._threads = threads
        self._report = report
        self._matching_tasks: list[asyncio.Task[None]] = []
        self._subscriptions: list[Any] = []
        self._publishers: dict[tuple[str, str, bool], Any] = {}

    def watch(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str = ""
    ) -> None:
        timestamps: deque[int] = deque(maxlen=_REMEMBERED_MESSAGES)
        queue = MessageQueue(name, handler, self._report)

        def receive(message: Any, info: Any) -> None:
            sent_at = info["source_timestamp"]
            if not sent_at or sent_at not in timestamps:
                timestamps.append(sent_at)
                queue.add(message_to_dict(message))

        is_readable: dict[_Profile, bool] = {}
        if type_name:
            profile = _Profile(type_name, ReliabilityPolicy.BEST_EFFORT, DurabilityPolicy.VOLATILE)
            is_readable[profile] = self._subscribe(name, profile, receive)
        matching = self._keep_matching_publishers(name, is_readable, receive, handler)
        self._matching_tasks.append(asyncio.create_task(matching))

    def watch_by_polling(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str
    ) -> Callable[[], None]:
        # This is imported here because it takes a third of a second, and only the bridge needs it.
        from ros_value_planner.messages.cdr import decoder_of

        # Decoding the bytes is several times faster than having rclpy build a message.
        decode = decoder_of(type_name)
        arrived: deque[bytes] = deque(maxlen=_POLLED_DEPTH)
        qos = QoSProfile(depth=_POLLED_DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._polled_subscriptions.append(
            self._polled.subscribe(
                import_message_type(type_name), name, arrived.append, qos, raw=True
            )
        )

        def deliver() -> None:
            self._polled.poll()
            while arrived:
                try:
                    handler(decode(arrived.popleft()))
                except MessageError as error:
                    self._report(f"a message on '{name}' is left out: {error}")

        return deliver

    def action_servers(self, name: str) -> list[ActionServer]:
        # Each server, and no client, publishes the action's feedback.
        topic = f"{self.full_name(name)}/_action/feedback"
        return [
            ActionServer(
                node=posixpath.join(publisher.node_namespace, publisher.node_name),
                type=publisher.topic_type.removesuffix("_FeedbackMessage"),
            )
            for publisher in self._node.get_publishers_info_by_topic(topic)
            # The name of a node is not known until some time after its publishers are.
            if publisher.node_namespace.startswith("/")
        ]

    def foreign_publisher(
        self, name: str, type_name: str, *, latched: bool = False
    ) -> Callable[[Mapping[str, Any]], None]:
        message_type = import_message_type(type_name)
        key = (name, type_name, latched)
        if key not in self._publishers:
            if latched:
                qos = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            else:
                qos = QoSProfile(depth=_DEPTH)
            self._publishers[key] = self._node.create_publisher(message_type, name, qos)
        return lambda fields: self._publishers[key].publish(message_from_dict(message_type, fields))

    def full_name(self, topic: str) -> str:
        return str(self._node.resolve_topic_name(topic))

    def has_publisher(self, name: str) -> bool:
        publishers = self._node.get_publishers_info_by_topic(self.full_name(name))
        return self._includes_another_node(publishers)

    def has_subscriber(self, name: str) -> bool:
        subscriptions = self._node.get_subscriptions_info_by_topic(self.full_name(name))
        return self._includes_another_node(subscriptions)

    def close(self) -> None:
        """Destroy the subscriptions. The publishers are kept."""
        while self._matching_tasks:
            self._matching_tasks.pop().cancel()
        while self._polled_subscriptions:
            self._polled.unsubscribe(self._polled_subscriptions.pop())
        while self._subscriptions:
            destroy = partial(self._node.destroy_subscription, self._subscriptions.pop())
            self._threads.on_executor(destroy)

    def _includes_another_node(self, endpoints: list[Any]) -> bool:
        own = (self._node.get_name(), self._node.get_namespace())
        return any((each.node_name, each.node_namespace) != own for each in endpoints)

    async def _keep_matching_publishers(
        self,
        name: str,
        is_readable: dict[_Profile, bool],
        receive: Callable[..., None],
        handler: Callable[[Mapping[str, Any]], None],
    ) -> None:
        full_name = self.full_name(name)
        while True:
            for publisher in self._node.get_publishers_info_by_topic(full_name):
                qos = publisher.qos_profile
                profile = _Profile(publisher.topic_type, qos.reliability, qos.durability)
                if profile not in is_readable:
                    is_readable[profile] = self._subscribe(name, profile, receive)
                if not is_readable[profile]:
                    # A safety topic that cannot be read must not look as if it were quiet.
                    handler({})
            await asyncio.sleep(_POLL_SECONDS)

    def _subscribe(self, name: str, profile: _Profile, receive: Callable[..., None]) -> bool:
        """Create a subscription, and return whether that worked. A failure is reported."""
        qos = QoSProfile(
            depth=_DEPTH, reliability=profile.reliability, durability=profile.durability
        )
        try:
            message_type = import_message_type(profile.type_name)
            create = partial(self._node.create_subscription, message_type, name, receive, qos)
            self._subscriptions.append(self._threads.on_executor(create))
        except (MessageError, RuntimeError) as error:
            self._report(f"cannot subscribe to '{name}' as {profile.type_name}: {error}")
            return False
        return True
