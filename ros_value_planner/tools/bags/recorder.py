"""The logic of the recorder node, without ROS."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.fields import NANOSECONDS
from ros_value_planner.tools.bags.writer import BagWriter, check_new_folder, topic_metadata

# Nothing reads an embedding from a bag, and scene_graph computes one only for a subscriber.
_TOPICS = tuple(topic for topic in ports.RECORDED if topic is not ports.SCENE_EMBEDDING)
_FLUSH_SECONDS = 0.4
# After it is stopped, it waits this long for messages that are still on their way.
_LINGER_SECONDS = 0.2


class Recorder:
    """Records the planner's topics. If writing fails, it reports that and the robot continues."""

    def __init__(self, folder: Path, split_bytes: float, limit_bytes: float) -> None:
        check_new_folder(folder)
        # Loading the types is slow, so do it before the first message arrives.
        cdr.known_types()
        self._writer = BagWriter(folder, split_bytes, limit_bytes)
        self._lock = threading.Lock()
        # Why recording has stopped. It is empty while all is well.
        self.fault = ""
        self._reported: set[str] = set()

    async def run(self, bus: Bus) -> None:
        for topic in _TOPICS:
            name = "/" + bus.full_name(topic.name).removeprefix("/")
            bus.tap(topic, partial(self._record, bus, topic, name))
        bus.log_info(f"recording to {self._writer.folder}")
        # Flush from a thread, because on the simulated clock the event loop stops while a model
        # runs.
        stopped = threading.Event()
        threading.Thread(target=self._keep_flushing, args=[stopped], daemon=True).start()
        try:
            await wait_forever()
        finally:
            try:
                await asyncio.sleep(_LINGER_SECONDS)
            finally:
                stopped.set()
                self._try_writing(self._writer.close)
                self._report_problems(bus)

    def _record(self, bus: Bus, topic: ports.Topic[Any], name: str, data: bytes) -> None:
        stamp = round(bus.now() * NANOSECONDS)
        metadata = topic_metadata(name, topic)
        self._try_writing(
            partial(self._writer.write, metadata, stamp, data, latch_key(topic, data))
        )
        self._report_problems(bus)

    def _keep_flushing(self, stopped: threading.Event) -> None:
        while not stopped.wait(_FLUSH_SECONDS):
            self._try_writing(self._writer.flush)

    def _try_writing(self, work: Callable[[], None]) -> None:
        """Do the work unless writing has failed before. Stop recording if it fails now."""
        with self._lock:
            try:
                if not self.fault:
                    work()
            except OSError as error:
                self.fault = f"recording to {self._writer.folder} has stopped: {error.strerror}"
                self._writer.abandon()

    def _report_problems(self, bus: Bus) -> None:
        """Report a write failure and the deletion of old splits, each only once."""
        problems = [self.fault] if self.fault else []
        if self._writer.dropped:
            folder = self._writer.folder
            problems.append(f"{folder} is at its limit, so its oldest splits are being deleted")
        for text in problems:
            if text not in self._reported:
                self._reported.add(text)
                bus.report_fallback(text)
                bus.set_warning(self.fault)


def latch_key(topic: ports.Topic[Any], data: bytes) -> Hashable:
    """Return the key under which each new split repeats this message, or None if it does not."""
    if topic is ports.CONFIGURATION:
        message: Any = cdr.known_types().deserialize_cdr(data, cdr.type_name(topic.record))
        return topic, message.node
    return topic if topic in ports.STATE_TOPICS else None
