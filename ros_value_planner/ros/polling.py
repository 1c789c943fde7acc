"""Subscriptions that do not wake the node's executor: the clock, the heartbeats and /tf.

Each time that rclpy's executor wakes, it goes through all of the node's entities. For periodic
topics, that would be nearly all of an idle node's CPU time. So these subscriptions belong to a
second, hidden node that has nothing else, and whose executor runs only when it is polled.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

_PERIOD_SECONDS = 0.25
# The clock is read very often, and a poll takes a tenth of a millisecond even if nothing has come.
_SHORTEST_PERIOD_SECONDS = 0.002
# A poll takes at most this many messages of a topic, so that a flood cannot hold up the event loop.
_MAX_ROUNDS_PER_POLL = 1000


class PolledSubscriptions:
    """Runs the callbacks of its subscriptions in the thread that calls `poll`."""

    def __init__(self, node: Any) -> None:
        self._node = node
        self._hidden_node = rclpy.create_node(
            f"_{node.get_name()}_polled",
            namespace=node.get_namespace(),
            context=node.context,
            use_global_arguments=False,
            enable_rosout=False,
            start_parameter_services=False,
            parameter_overrides=[Parameter("start_type_description_service", value=False)],
        )
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(self._hidden_node)
        # An executor may be spun by only one thread at a time.
        self._lock = threading.Lock()
        self._polled_at = -math.inf
        self._received = 0

    def subscribe(
        self,
        message_type: Any,
        topic: str,
        callback: Callable[[Any], None],
        qos: Any,
        *,
        raw: bool = False,
    ) -> Any:
        """Return a new subscription. The topic's name is remapped as it is for the main node."""

        def receive(message: Any) -> None:
            self._received += 1
            callback(message)

        name = self._node.resolve_topic_name(topic)
        with self._lock:
            return self._hidden_node.create_subscription(message_type, name, receive, qos, raw=raw)

    def unsubscribe(self, subscription: Any) -> None:
        with self._lock:
            self._hidden_node.destroy_subscription(subscription)

    def poll(self) -> None:
        """Pass each message that has arrived to its callback."""
        with self._lock:
            if time.monotonic() - self._polled_at < _SHORTEST_PERIOD_SECONDS:
                return
            for _ in range(_MAX_ROUNDS_PER_POLL):
                if not self._spin_one_round():
                    break
            self._polled_at = time.monotonic()

    def _spin_one_round(self) -> bool:
        """Take one message from each subscription that has any, and return whether one had.

        rclpy ends each round with a spin that does nothing, even if more messages are waiting.
        """
        at_start = self._received
        while True:
            received = self._received
            self._executor.spin_once(timeout_sec=0)
            if self._received == received:
                return received > at_start

    async def keep_polling(self) -> None:
        while True:
            self.poll()
            await asyncio.sleep(_PERIOD_SECONDS)

    def close(self) -> None:
        with self._lock:
            self._executor.shutdown()
            self._hidden_node.destroy_node()
            self._polled_at = math.inf
