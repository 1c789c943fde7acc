"""Writing a bag as MCAP splits, within a limit on the disk. Any method may raise OSError."""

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
from ros_value_planner.tools.bags.metadata import Listed, Split, offered_qos, write_metadata

_CHUNK_BYTES = 2**20
_SPLITS_AT_LEAST = 4
# For the index that ends a split: its definitions, and an entry for each chunk.
_INDEX_BYTES, _INDEX_SHARE = 50_000, 0.3
_METADATA_SECONDS = 5.0


def check_free(folder: Path) -> None:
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
def listing(name: str, topic: Topic[Any]) -> Listed:
    kind, qos = cdr.type_name(topic.record), offered_qos(topic.depth, latched=topic.latched)
    return Listed(name, kind, qos, cdr.known_types().hash_rihs01(kind))


class _OpenSplit:
    def __init__(self, split: Split, chunk_bytes: int) -> None:
        self.split = split
        self.file: IO[bytes] = open_private(split.path, "xb")
        self.mcap = Writer(self.file, chunk_size=chunk_bytes)
        self.mcap.start("ros2")
        self._schemas: dict[str, int] = {}
        self._channels: dict[Listed, int] = {}

    def add(self, topic: Listed, stamp: int, data: bytes) -> None:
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
    def __init__(self, folder: Path, split_bytes: float, limit_bytes: float) -> None:
        self.folder = folder
        # How many splits have been deleted, to keep within the limit.
        self.dropped = 0
        self._limit = limit_bytes
        self._split_bytes = min(split_bytes, limit_bytes / _SPLITS_AT_LEAST)
        self._splits: list[Split] = []
        self._open: _OpenSplit | None = None
        self._context: dict[Hashable, tuple[Listed, bytes]] = {}
        self._stamp = 0
        self._full_at = self._described_at = 0.0

    def write(self, topic: Listed, stamp: int, data: bytes, context: Hashable = None) -> None:
        """Each split begins with the latest message of each `context`, so as to stand alone."""
        self._stamp = max(self._stamp, stamp)
        if self._open and self._open.file.tell() >= self._full_at:
            self.close()
        (self._open or self._begin_split()).add(topic, self._stamp, data)
        if context is not None:
            self._context[context] = topic, data

    def flush(self) -> None:
        if self._open:
            self._open.mcap.flush()  # type: ignore[no-untyped-call]
            is_due = time.monotonic() > self._described_at + _METADATA_SECONDS
            if is_due and self._splits[-1].counts:
                self._describe()

    def close(self) -> None:
        """It can be written to again."""
        if current := self._open:
            current.mcap.finish()  # type: ignore[no-untyped-call]
            current.file.flush()
            os.fsync(current.file.fileno())
            current.file.close()
            self._open = None
            self._describe()

    def abandon(self) -> None:
        current, self._open = self._open, None
        if current:
            with contextlib.suppress(OSError):
                current.file.close()

    def _begin_split(self) -> _OpenSplit:
        make_private_folder(self.folder)
        self._make_room()
        name = f"{self.folder.resolve().name}_{self.dropped + len(self._splits)}.mcap"
        split = Split(self.folder / name, self._stamp, self._stamp)
        self._open = _OpenSplit(split, int(min(_CHUNK_BYTES, self._split_bytes / 4)))
        self._splits.append(split)
        for topic, data in self._context.values():
            self._open.add(topic, self._stamp, data)
        self._open.mcap.flush()  # type: ignore[no-untyped-call]
        self._full_at = max(self._split_bytes, 2 * self._open.file.tell())
        self._described_at = 0.0
        return self._open

    def _make_room(self) -> None:
        """A split that somebody has moved away takes none."""
        needed = self._split_bytes * (1.25 + _INDEX_SHARE) + _INDEX_BYTES
        sizes = [s.path.stat().st_size if s.path.exists() else 0 for s in self._splits]
        while sizes and sum(sizes) + needed > self._limit:
            self._splits.pop(0).path.unlink(missing_ok=True)
            del sizes[0]
            self.dropped += 1

    def _describe(self) -> None:
        write_metadata(self.folder, self._splits)
        self._described_at = time.monotonic()
