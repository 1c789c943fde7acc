"""Keeps the bridge's current warnings, for the log and the diagnostics."""

import asyncio

from ros_value_planner.messages.bus import Bus

_REPORT_INTERVAL_SECONDS = 60.0


class ActiveWarnings:
    """Holds at most one warning for each key, and shows them all in the node's diagnostics."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._warnings: dict[object, str] = {}
        self._next_report_at: dict[object, float] = {}

    def set(self, key: object, text: str, *, report: bool = True) -> None:
        """Set the warning for a key. An empty text clears it.

        With `report`, a new warning is also reported as a fallback, at most once a minute per key.
        """
        if text == self._warnings.get(key, ""):
            return
        now = asyncio.get_running_loop().time()
        is_new = key not in self._warnings
        if report and is_new and now >= self._next_report_at.get(key, 0):
            self._next_report_at[key] = now + _REPORT_INTERVAL_SECONDS
            self._bus.report_fallback(text)
        if text:
            self._warnings[key] = text
        else:
            del self._warnings[key]
        self._bus.set_warning("; ".join(self._warnings.values()))
