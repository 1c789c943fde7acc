"""Heartbeats, which show that a node has died long before DDS would notice."""

import asyncio
import time
import uuid
from dataclasses import dataclass
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Heartbeat
from ros_value_planner.ros.interfaces import encode, qos_of, ros_type
from ros_value_planner.ros.polling import PolledSubscriptions

_PERIOD_SECONDS = 0.5
_POLL_SECONDS = 0.1
# After this long, DDS has dropped a dead node. A server that replaces it may have no heartbeat.
_FORGET_SECONDS = 60.0


@dataclass(frozen=True)
class _Peer:
    """When the first and the last heartbeat came from one run of another node."""

    incarnation: str
    first_beat_at: float
    last_beat_at: float


def _is_silent(peer: _Peer | None, seconds: float) -> bool:
    return peer is not None and time.monotonic() - peer.last_beat_at > seconds


class Heartbeats:
    """Publishes this node's heartbeat, and listens to that of each node that it is asked about."""

    def __init__(self, node: Any, role: str, polled: PolledSubscriptions) -> None:
        self._polled = polled
        self._topic = ports.heartbeat_of(role)
        self._publisher = node.create_publisher(
            ros_type(self._topic), self._topic.name, qos_of(self._topic)
        )
        self._peers: dict[str, _Peer | None] = {}

    async def keep_beating(self) -> None:
        """Publish the heartbeat from the core's event loop, so that it stops if the core hangs."""
        beat = encode(Heartbeat(uuid.uuid4().hex), ros_type(self._topic))
        while True:
            self._publisher.publish(beat)
            await asyncio.sleep(_PERIOD_SECONDS)

    def is_silent(self, node: str, seconds: float) -> bool:
        """Return whether the node has had a heartbeat, but none for this long."""
        self._poll(node)
        return _is_silent(self._peers[node], seconds)

    def is_steady(self, node: str, seconds: float) -> bool:
        """Return False if the node is silent, or so new that it may not have found its clients."""
        peer = self._recent_peer(node)
        if peer is None:
            return True
        return peer.last_beat_at > peer.first_beat_at and not _is_silent(peer, seconds)

    async def lost(self, node: str, seconds: float) -> None:
        """Wait until the node has been silent for this long, or has restarted."""
        began_at = time.monotonic()
        peer = self._recent_peer(node)
        last_alive = None if _is_silent(peer, seconds) else peer
        was_silent = False
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            peer = self._recent_peer(node)
            is_silent = _is_silent(peer, seconds)
            if last_alive and peer and peer.incarnation != last_alive.incarnation:
                return
            # A node that was already silent at the start gets the full time to come back.
            grace = seconds if last_alive is None else 0
            # Two checks must agree, because this process may be the one that was delayed.
            if is_silent and was_silent and time.monotonic() - began_at > grace:
                return
            if not is_silent:
                last_alive = peer
            was_silent = is_silent

    def _recent_peer(self, node: str) -> _Peer | None:
        self._poll(node)
        peer = self._peers[node]
        if peer and time.monotonic() - peer.last_beat_at < _FORGET_SECONDS:
            return peer
        return None

    def _poll(self, node: str) -> None:
        """Read the node's latest heartbeat. The first call subscribes to it."""
        if node not in self._peers:
            self._peers[node] = None
            self._subscribe(node)
        self._polled.poll()

    def _subscribe(self, node: str) -> None:
        def on_beat(beat: Any) -> None:
            now = time.monotonic()
            peer = self._peers[node]
            first = peer.first_beat_at if peer and peer.incarnation == beat.incarnation else now
            self._peers[node] = _Peer(beat.incarnation, first_beat_at=first, last_beat_at=now)

        topic = ports.heartbeat_of(node)
        self._polled.subscribe(ros_type(topic), topic.name, on_beat, qos_of(topic))
