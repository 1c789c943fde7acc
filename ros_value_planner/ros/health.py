"""A node's entry on /diagnostics."""

import asyncio
import math
import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

_PERIOD_SECONDS = 1.0
_WARNING_SECONDS = 60.0


class Health:
    def __init__(self, node: Any) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.state = "unconfigured"
        self.error = ""
        self._warning = ""
        self._fallbacks = 0
        self._latest_fallback = (-math.inf, "")

    def note_fallback(self, text: str) -> None:
        self._fallbacks += 1
        self._latest_fallback = time.monotonic(), text
        self.publish()

    def warn_meanwhile(self, text: str) -> None:
        if text != self._warning:
            self._warning = text
            self.publish()

    async def keep_publishing(self) -> None:
        while True:
            self.publish()
            await asyncio.sleep(_PERIOD_SECONDS)

    def publish(self) -> None:
        status = DiagnosticStatus(
            name=self._node.get_fully_qualified_name(),
            level=DiagnosticStatus.OK,
            message=self.state,
            values=[KeyValue(key="fallbacks", value=str(self._fallbacks))],
        )
        since, fallback = self._latest_fallback
        if self.error:
            status.level, status.message = DiagnosticStatus.ERROR, self.error
        elif self._warning:
            status.level, status.message = DiagnosticStatus.WARN, self._warning
        elif time.monotonic() - since < _WARNING_SECONDS:
            status.level, status.message = DiagnosticStatus.WARN, fallback
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)
