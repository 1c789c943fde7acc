"""Writes a bag as MCAP splits, within a limit on disk space."""

import contextlib
import os
import time
from collections.abc import Hashable
from functools import cache
from pathlib import Path
from typing import IO, Any

from mcap.writer import Writer

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.private import make_private_folder, open_private
from ros_value_planner.messages import cdr
from ros_value_planner.messages.ports import Topic
from ros_value_planner.tools.bags.metadata import Split, TopicMetadata, offered_qos, write_metadata

_CHUNK_BYTES = 2**20
_MIN_SPLITS = 4
# The space that is reserved for the index at the end of a split: a fixed part for the definitions,
# and a share of the split's size for the entries of its chunks.
_INDEX_BYTES = 50_000
_INDEX_SHARE = 0.3
_METADATA_SECONDS = 5.0


def check_new_folder(folder: Path) -> None:
    """Raise InputError unless the folder is empty or can be created."""
    place = Place(str(folder))
    try:
        if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
            raise InputError(place, "exists already, and a bag is never overwritten")
    except OSError as error:
        raise InputError(place, f"cannot be used: {error.strerror}") from None
    parent = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (os.path.isdir(parent) and os.access(parent, os.W_OK | os.X_OK)):
        raise InputError(place, f"cannot be made, as {parent} is not a folder that can be written")


@cache
def topic_metadata(name: str, topic: Topic[Any]) -> TopicMetadata:
    """Return the metadata of one of the planner's topics, recorded under this full name."""
    kind = cdr.type_name(topic.record)
    qos = offered_qos(topic.depth, latched=topic.latched)
    return TopicMetadata(name, kind, qos, cdr.known_types().hash_rihs01(kind))


class _OpenSplit:
    """The MCAP file that is being written."""

    def __init__(self, split: Split, chunk_bytes: int) -> None:
        self.split = split
        self.file: IO[bytes] = open_private(split.path, "xb")
        self.mcap = Writer(self.file, chunk_size=chunk_bytes)
        self.mcap.start("ros2")
        self._schemas: dict[str, int] = {}
        self._channels: dict[TopicMetadata, int] = {}

    def add(self, topic: TopicMetadata, stamp: int, data: bytes) -> None:
        if topic.type not in self._schemas:
            text = cdr.known_types().generate_msgdef(topic.type, ros_version=2)[0]
            self._schemas[topic.type] = self.mcap.register_schema(
                topic.type, cdr.MSG, text.encode()
            )
        if topic not in self._channels:
            about = {"offered_qos_profiles": topic.offered_qos_profiles}
            about["topic_type_hash"] = topic.type_description_hash
            schema = self._schemas[topic.type]
            self._channels[topic] = self.mcap.register_channel(topic.name, "cdr", schema, about)
        self.mcap.add_message(self._channels[topic], stamp, data, stamp)
        self.split.counts[topic] += 1
        self.split.last = stamp


class BagWriter:
    """Writes messages, and deletes the oldest splits at the limit. Methods may raise OSError."""

    def __init__(self, folder: Path, split_bytes: float, limit_bytes: float) -> None:
        self.folder = folder
        # How many splits have been deleted, to keep within the limit.
        self.dropped = 0
        self._limit = limit_bytes
        self._split_bytes = min(split_bytes, limit_bytes / _MIN_SPLITS)
        self._splits: list[Split] = []
        self._open: _OpenSplit | None = None
        self._latched: dict[Hashable, tuple[TopicMetadata, bytes]] = {}
        self._stamp = 0
        self._full_at = self._metadata_written_at = 0.0

    def write(
        self, topic: TopicMetadata, stamp: int, data: bytes, latch_key: Hashable = None
    ) -> None:
        """Write a message.

        Each split starts with the latest message of each `latch_key`, so that it can be read alone.
        """
        self._stamp = max(self._stamp, stamp)
        if self._open and self._open.file.tell() >= self._full_at:
            self.close()
        (self._open or self._begin_split()).add(topic, self._stamp, data)
        if latch_key is not None:
            self._latched[latch_key] = topic, data

    def flush(self) -> None:
        """Write out the buffered messages, and update the metadata every few seconds."""
        if self._open:
            self._open.mcap.flush()  # type: ignore[no-untyped-call]
            is_due = time.monotonic() > self._metadata_written_at + _METADATA_SECONDS
            if is_due and self._splits[-1].counts:
                self._write_metadata()

    def close(self) -> None:
        """Finish the current split. The next message starts a new one."""
        if current := self._open:
            current.mcap.finish()  # type: ignore[no-untyped-call]
            current.file.flush()
            os.fsync(current.file.fileno())
            current.file.close()
            self._open = None
            self._write_metadata()

    def abandon(self) -> None:
        """Close the current split without finishing it, after a write has failed."""
        current = self._open
        self._open = None
        if current:
            with contextlib.suppress(OSError):
                current.file.close()

    def _begin_split(self) -> _OpenSplit:
        make_private_folder(self.folder)
        self._delete_old_splits()
        name = f"{self.folder.resolve().name}_{self.dropped + len(self._splits)}.mcap"
        split = Split(self.folder / name, self._stamp, self._stamp)
        self._open = _OpenSplit(split, int(min(_CHUNK_BYTES, self._split_bytes / 4)))
        self._splits.append(split)
        for topic, data in self._latched.values():
            self._open.add(topic, self._stamp, data)
        self._open.mcap.flush()  # type: ignore[no-untyped-call]
        self._full_at = max(self._split_bytes, 2 * self._open.file.tell())
        self._metadata_written_at = 0.0
        return self._open

    def _delete_old_splits(self) -> None:
        """Make room for a new split. A split that someone has moved away uses no space."""
        needed = self._split_bytes * (1.25 + _INDEX_SHARE) + _INDEX_BYTES
        sizes = [s.path.stat().st_size if s.path.exists() else 0 for s in self._splits]
        while sizes and sum(sizes) + needed > self._limit:
            self._splits.pop(0).path.unlink(missing_ok=True)
            del sizes[0]
            self.dropped += 1

    def _write_metadata(self) -> None:
        write_metadata(self.folder, self._splits)
        self._metadata_written_at = time.monotonic()
