"""Following topics that are not ours, of any type and any quality of service."""

import asyncio
import importlib
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ros_value_planner.nodes.threads import Threads

_POLL_SECONDS = 0.5
_DEPTH = 10
_REMEMBERED = 100

_Match = tuple[str, ReliabilityPolicy, DurabilityPolicy]


def plain(value: Any) -> Any:
    """A message as dictionaries and lists."""
    if hasattr(value, "get_fields_and_field_types"):
        return {name: plain(getattr(value, name)) for name in value.get_fields_and_field_types()}
    if hasattr(value, "tolist"):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, list) else value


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

    def watch(
        self, name: str, handler: Callable[[Mapping[str, Any]], None], type_name: str = ""
    ) -> None:
        seen: deque[int] = deque(maxlen=_REMEMBERED)

        def receive(message: Any, info: Any) -> None:
            if (sent_at := info["source_timestamp"]) not in seen or not sent_at:
                seen.append(sent_at)
                self._threads.loop.call_soon_threadsafe(handler, plain(message))

        matched: set[_Match] = set()
        if type_name:
            matched.add(
                match := (type_name, ReliabilityPolicy.BEST_EFFORT, DurabilityPolicy.VOLATILE)
            )
            self._subscribe(name, match, receive)
        self._followers.append(asyncio.create_task(self._follow(name, matched, receive)))

    def close(self) -> None:
        while self._followers:
            self._followers.pop().cancel()
        while self._subscriptions:
            destroy = partial(self._node.destroy_subscription, self._subscriptions.pop())
            self._threads.on_executor(destroy)

    async def _follow(self, name: str, matched: set[_Match], receive: Callable[..., None]) -> None:
        resolved = self._node.resolve_topic_name(name)
        while True:
            for publisher in self._node.get_publishers_info_by_topic(resolved):
                qos = publisher.qos_profile
                if (
                    match := (publisher.topic_type, qos.reliability, qos.durability)
                ) not in matched:
                    matched.add(match)
                    self._subscribe(name, match, receive)
            await asyncio.sleep(_POLL_SECONDS)

    def _subscribe(self, name: str, match: _Match, receive: Callable[..., None]) -> None:
        type_name, reliability, durability = match
        module, _, kind = type_name.replace("/", ".").rpartition(".")
        qos = QoSProfile(depth=_DEPTH, reliability=reliability, durability=durability)
        try:
            message_type = getattr(importlib.import_module(module), kind)
            create = partial(self._node.create_subscription, message_type, name, receive, qos)
            self._subscriptions.append(self._threads.on_executor(create))
        except (ImportError, AttributeError, RuntimeError) as error:
            self._report(f"'{name}' cannot be followed as {type_name}: {error}")
