"""Subscriptions that wake nobody, for topics that tick: the clock, and heartbeats.

Each time that rclpy's executor wakes, it goes through all of the node's entities. For these topics
that would be nearly all of an idle node's CPU time.
"""

import asyncio
import contextlib
import threading
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.exceptions import InvalidHandle

_PERIOD_SECONDS = 0.25


class _NeverExecuted(MutuallyExclusiveCallbackGroup):  # type: ignore[misc]
    def can_execute(self, entity: Any) -> bool:
        return False


class Mailboxes:
    def __init__(self) -> None:
        self._group = _NeverExecuted()
        self._subscriptions: dict[str, Any] = {}
        # Or of two messages, the older might be handled last.
        self._lock = threading.Lock()

    def adopt(self, name: str, subscription: Any) -> None:
        """It has a depth of 1, and no executor is waiting for it yet."""
        # In Fast DDS, an unread message also ends a wait for the subscription's events.
        for entity in (subscription, *subscription.event_handlers):
            self._group.add_entity(entity)
            entity.callback_group = self._group
        self._subscriptions[name] = subscription

    def collect(self, name: str) -> None:
        """Hand the message that has come, if one has, to the subscription's callback."""
        if subscription := self._subscriptions.get(name):
            with self._lock, contextlib.suppress(InvalidHandle), subscription.handle:
                if taken := subscription.handle.take_message(subscription.msg_type, False):
                    subscription.callback(taken[0])

    async def keep_collecting(self) -> None:
        while True:
            for name in list(self._subscriptions):
                self.collect(name)
            await asyncio.sleep(_PERIOD_SECONDS)
