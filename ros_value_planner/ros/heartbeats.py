"""Telling that a node is alive, long before DDS would notice that it is not."""

import asyncio
import time
import uuid
from dataclasses import dataclass
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Heartbeat
from ros_value_planner.ros.interfaces import encode, qos_of, ros_type
from ros_value_planner.ros.mailboxes import Mailboxes
from ros_value_planner.ros.threads import Threads

_PERIOD_SECONDS = 0.5
_POLL_SECONDS = 0.1
# By then DDS has dropped a dead node, and whatever serves in its place may have no heartbeat.
_FORGOTTEN_SECONDS = 60.0


@dataclass(frozen=True)
class _Heard:
    incarnation: str
    first: float
    last: float


def _is_silent(heard: _Heard | None, seconds: float) -> bool:
    return heard is not None and time.monotonic() - heard.last > seconds


class Heartbeats:
    def __init__(self, node: Any, role: str, threads: Threads, mailboxes: Mailboxes) -> None:
        self._mailboxes = mailboxes
        self._node = node
        self._threads = threads
        self._own = own = ports.heartbeat_of(role)
        self._publisher = node.create_publisher(ros_type(own), own.name, qos_of(own))
        self._heard: dict[str, _Heard | None] = {}

    async def keep_beating(self) -> None:
        """From the core's own loop, so that a core that hangs falls silent."""
        beat = encode(Heartbeat(uuid.uuid4().hex), ros_type(self._own))
        while True:
            self._publisher.publish(beat)
            await asyncio.sleep(_PERIOD_SECONDS)

    def is_silent(self, node: str, seconds: float) -> bool:
        self._latest(node)  # which starts listening
        return _is_silent(self._heard[node], seconds)

    def is_steady(self, node: str, seconds: float) -> bool:
        """Neither silent, nor so new that it may not have found its callers yet."""
        heard = self._latest(node)
        return heard is None or (heard.last > heard.first and not _is_silent(heard, seconds))

    async def lost(self, node: str, seconds: float) -> None:
        began, was_silent = time.monotonic(), False
        known = None if _is_silent(self._latest(node), seconds) else self._latest(node)
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            is_silent = _is_silent(heard := self._latest(node), seconds)
            if known and heard and heard.incarnation != known.incarnation:
                return
            # Twice, as it may be this process that was held up.
            if is_silent and was_silent and time.monotonic() - began > seconds * (known is None):
                return
            known, was_silent = known if is_silent else heard, is_silent

    def _latest(self, node: str) -> _Heard | None:
        if node not in self._heard:
            self._heard[node] = None
            self._threads.on_executor(lambda: self._listen_to(node))
        self._mailboxes.collect(node)
        heard = self._heard[node]
        return heard if heard and time.monotonic() - heard.last < _FORGOTTEN_SECONDS else None

    def _listen_to(self, node: str) -> None:
        def hear(beat: Any) -> None:
            now, heard = time.monotonic(), self._heard[node]
            first = heard.first if heard and heard.incarnation == beat.incarnation else now
            self._heard[node] = _Heard(beat.incarnation, first, now)

        topic = ports.heartbeat_of(node)
        subscription = self._node.create_subscription(
            ros_type(topic), topic.name, hear, qos_of(topic)
        )
        self._mailboxes.adopt(node, subscription)
