"""What is wrong at the moment, for the log and the diagnostics."""

import asyncio

from ros_value_planner.messages.bus import Bus

_QUIET_SECONDS = 60.0


class Concerns:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._open: dict[object, str] = {}
        self._quiet_until: dict[object, float] = {}

    def note(self, subject: object, text: str, *, reports: bool = True) -> None:
        """Empty text closes it. One that comes and goes is reported once a minute."""
        if text == self._open.get(subject, ""):
            return
        now = asyncio.get_running_loop().time()
        if (
            reports
            and text
            and subject not in self._open
            and now >= self._quiet_until.get(subject, 0)
        ):
            self._quiet_until[subject] = now + _QUIET_SECONDS
            self._bus.report_fallback(text)
        self._open = {key: said for key, said in (self._open | {subject: text}).items() if said}
        self._bus.warn_meanwhile("; ".join(self._open.values()))
