"""The messages of one topic, on their way from the executor's thread to the core's loop."""

import asyncio
import math
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

MAX_WAITING = 1000
# In one turn of the loop, so that heartbeats and other topics get theirs.
_AT_ONCE = 20
_QUIET_SECONDS = 60.0


class Backlog:
    """The loop's own queue has no bound, so a flood would fill the memory, and come ever later."""

    def __init__(
        self, topic: str, handler: Callable[[Any], None], report: Callable[[str], None]
    ) -> None:
        self._topic, self._handler, self._report = topic, handler, report
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Any] = deque(maxlen=MAX_WAITING)
        self._lock = threading.Lock()
        self._quiet_until = -math.inf

    def add(self, message: Any) -> None:
        with self._lock:
            ahead = len(self._waiting)
            self._waiting.append(message)
        if ahead < _AT_ONCE:
            self._loop.call_soon_threadsafe(self._hand_over)
        elif ahead == MAX_WAITING and self._loop.time() >= self._quiet_until:
            self._quiet_until = self._loop.time() + _QUIET_SECONDS
            cause = f"over {MAX_WAITING:,} messages wait on '{self._topic}'; the oldest are dropped"
            self._loop.call_soon_threadsafe(self._report, cause)

    def close(self) -> None:
        """What still waits is not for a core that has ended."""
        self._handler = lambda _: None

    def _hand_over(self) -> None:
        with self._lock:
            message = self._waiting.popleft()
            if len(self._waiting) >= _AT_ONCE:
                self._loop.call_soon(self._hand_over)
        self._handler(message)
