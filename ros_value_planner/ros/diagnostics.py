"""Publishes a node's status on /diagnostics."""

import asyncio
import math
import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

_PERIOD_SECONDS = 1.0
# A fallback is shown as a warning for this long.
_FALLBACK_SECONDS = 60.0


class Diagnostics:
    """Shows the first of these that exists: an error, a warning, a recent fallback, the state."""

    def __init__(self, node: Any) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.state = "unconfigured"
        self.error = ""
        self.values: dict[str, str] = {}
        self._warning = ""
        self._fallback_count = 0
        self._last_fallback = ""
        self._last_fallback_at = -math.inf

    def record_fallback(self, text: str) -> None:
        self._fallback_count += 1
        self._last_fallback = text
        self._last_fallback_at = time.monotonic()
        self._publish()

    def set_warning(self, text: str) -> None:
        """Show this warning until it is replaced. An empty text clears it."""
        if text != self._warning:
            self._warning = text
            self._publish()

    async def keep_publishing(self) -> None:
        while True:
            self._publish()
            await asyncio.sleep(_PERIOD_SECONDS)

    def _publish(self) -> None:
        level, message = self._level_and_message()
        values = {"fallbacks": str(self._fallback_count), **self.values}
        status = DiagnosticStatus(
            name=self._node.get_fully_qualified_name(),
            level=level,
            message=message,
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)

    def _level_and_message(self) -> tuple[bytes, str]:
        if self.error:
            return DiagnosticStatus.ERROR, self.error
        if self._warning:
            return DiagnosticStatus.WARN, self._warning
        if time.monotonic() - self._last_fallback_at < _FALLBACK_SECONDS:
            return DiagnosticStatus.WARN, self._last_fallback
        return DiagnosticStatus.OK, self.state
