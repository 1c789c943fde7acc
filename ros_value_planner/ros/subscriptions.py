"""The queue that passes a subscription's messages to the core."""

import asyncio
import math
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

MAX_WAITING = 1000
# A queue delivers at most this many messages in one turn of the event loop, so that heartbeats
# and other topics are handled too.
_MESSAGES_PER_TURN = 20
_REPORT_INTERVAL_SECONDS = 60.0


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
