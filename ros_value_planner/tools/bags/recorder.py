"""The recorder node's core."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.fields import NANOSECONDS
from ros_value_planner.tools.bags.writer import BagWriter, check_free, listing

_FLUSH_SECONDS = 0.4
# For the messages that are still on their way when it is stopped.
_LINGER_SECONDS = 0.2


class Recorder:
    """If the bag cannot be written, it says so, and the robot goes on."""

    def __init__(self, folder: Path, split_bytes: float, limit_bytes: float) -> None:
        check_free(folder)
        cdr.known_types()  # takes a moment, which is better spent before messages come
        self._writer = BagWriter(folder, split_bytes, limit_bytes)
        self._lock = threading.Lock()
        self._fault = ""
        self._told: set[str] = set()

    async def run(self, bus: Bus) -> None:
        for topic in ports.RECORDED:
            name = "/" + bus.full_name(topic.name).removeprefix("/")
            bus.tap(topic, partial(self._take, bus, topic, name))
        bus.inform(f"recording to {self._writer.folder}")
        # A thread, since on the simulated clock the loop stands still while a model thinks.
        stopped = threading.Event()
        threading.Thread(target=self._keep_flushing, args=[stopped], daemon=True).start()
        try:
            await forever()
        finally:
            try:
                await asyncio.sleep(_LINGER_SECONDS)
            finally:
                stopped.set()
                self._attempt(self._writer.close)
                self._tell(bus)

    def _take(self, bus: Bus, topic: ports.Topic[Any], name: str, data: bytes) -> None:
        stamp, listed = round(bus.now() * NANOSECONDS), listing(name, topic)
        self._attempt(partial(self._writer.write, listed, stamp, data, context_of(topic, data)))
        self._tell(bus)

    def _keep_flushing(self, stopped: threading.Event) -> None:
        while not stopped.wait(_FLUSH_SECONDS):
            self._attempt(self._writer.flush)

    def _attempt(self, work: Callable[[], None]) -> None:
        with self._lock:
            try:
                if not self._fault:
                    work()
            except OSError as error:
                self._fault = f"recording to {self._writer.folder} has stopped: {error.strerror}"
                self._writer.abandon()

    def _tell(self, bus: Bus) -> None:
        dropping = f"{self._writer.folder} is at its limit, so its oldest splits are being deleted"
        for text in (self._fault, dropping * bool(self._writer.dropped)):
            if text and text not in self._told:
                self._told.add(text)
                bus.report_fallback(text)
                bus.warn_meanwhile(self._fault)


def context_of(topic: ports.Topic[Any], data: bytes) -> Hashable:
    if topic is ports.CONFIGURATION:
        message: Any = cdr.known_types().deserialize_cdr(data, cdr.type_name(topic.record))
        return topic, message.node
    return topic if topic in ports.STANDING else None
