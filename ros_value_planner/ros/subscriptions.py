"""Two ways to pass a subscription's messages to the core: through a queue, or by polling."""

import asyncio
import contextlib
import math
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.exceptions import InvalidHandle

MAX_WAITING = 1000
# A queue delivers at most this many messages in one turn of the event loop, so that heartbeats
# and other topics are handled too.
_MESSAGES_PER_TURN = 20
_REPORT_INTERVAL_SECONDS = 60.0
_POLL_SECONDS = 0.25


class MessageQueue:
    """Carries the messages of one topic from the executor's thread to the core's event loop.

    The loop's own queue has no size limit, so a flood of messages would fill the memory and
    arrive later and later. This queue drops its oldest messages, and reports that it did.
    """

    def __init__(
        self, topic: str, handler: Callable[[Any], None], report: Callable[[str], None]
    ) -> None:
        self._topic = topic
        self._handler = handler
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Any] = deque(maxlen=MAX_WAITING)
        self._lock = threading.Lock()
        self._next_report_at = -math.inf

    def add(self, message: Any) -> None:
        """Queue a message for the handler. Any thread may call this."""
        with self._lock:
            ahead = len(self._waiting)
            self._waiting.append(message)
        if ahead < _MESSAGES_PER_TURN:
            self._loop.call_soon_threadsafe(self._deliver_next)
        elif ahead == MAX_WAITING and self._loop.time() >= self._next_report_at:
            self._next_report_at = self._loop.time() + _REPORT_INTERVAL_SECONDS
            cause = f"over {MAX_WAITING:,} messages wait on '{self._topic}'; the oldest are dropped"
            self._loop.call_soon_threadsafe(self._report, cause)

    def close(self) -> None:
        """Stop calling the handler, because its core has ended. Waiting messages are dropped."""
        self._handler = lambda _: None

    def _deliver_next(self) -> None:
        with self._lock:
            message = self._waiting.popleft()
            if len(self._waiting) >= _MESSAGES_PER_TURN:
                self._loop.call_soon(self._deliver_next)
        self._handler(message)


class _NeverExecuted(MutuallyExclusiveCallbackGroup):  # type: ignore[misc]
    """A callback group whose members the executor does not wait for."""

    def can_execute(self, entity: Any) -> bool:
        return False


class PolledSubscriptions:
    """Subscriptions that do not wake the executor. The clock and the heartbeats use them.

    Each time that rclpy's executor wakes, it goes through all of the node's entities. For these
    periodic topics, that would be nearly all of an idle node's CPU time.
    """

    def __init__(self) -> None:
        self._group = _NeverExecuted()
        self._subscriptions: dict[str, Any] = {}
        # Without the lock, two threads could handle two messages in the wrong order.
        self._lock = threading.Lock()

    def add(self, name: str, subscription: Any) -> None:
        """Take over a subscription. It must have a depth of 1, and no executor may wait on it."""
        # In Fast DDS, an unread message also ends a wait for the subscription's events.
        for entity in (subscription, *subscription.event_handlers):
            self._group.add_entity(entity)
            entity.callback_group = self._group
        self._subscriptions[name] = subscription

    def poll(self, name: str) -> None:
        """If a message has arrived, pass it to the subscription's callback."""
        subscription = self._subscriptions.get(name)
        if subscription is None:
            return
        with self._lock, contextlib.suppress(InvalidHandle), subscription.handle:
            if taken := subscription.handle.take_message(subscription.msg_type, False):
                subscription.callback(taken[0])

    async def keep_polling(self) -> None:
        while True:
            for name in list(self._subscriptions):
                self.poll(name)
            await asyncio.sleep(_POLL_SECONDS)
