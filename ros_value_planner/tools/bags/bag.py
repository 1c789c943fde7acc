"""Reads any rosbag2 bag: a folder with or without its metadata, or a single data file."""

import contextlib
import itertools
import os.path
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zstandard

from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.messages import cdr
from ros_value_planner.tools.bags import mcap_file, sqlite_file
from ros_value_planner.tools.bags.metadata import METADATA, read_listing
from ros_value_planner.tools.bags.storage import (
    MAX_RECORD_BYTES,
    ZSTD_MAGIC,
    Channel,
    ChannelFilter,
    Contents,
    DamageError,
    ExpansionLimit,
    StoredMessage,
    read_decompressed,
)

_DATA_FILE = re.compile(r"(.*?)(?:_(\d+))?\.(?:mcap|db3)(?:\.zstd?)?", re.IGNORECASE | re.DOTALL)
_ROS_1_MAGIC = b"#ROSBAG"
_PIECE_BYTES = 2**20
_MAX_DEFINITION = 200_000


@dataclass
class TopicCount:
    """The type of a topic, and how many of its messages have been read."""

    type: str
    count: int = 0


class Bag:
    """A bag that is opened for reading.

    Its contents are taken from the data files, because the metadata may be out of date or wrong.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []
        # The reasons why the bag is incomplete, as an ordered set. This and the fields below are
        # filled in while the bag is read.
        self.flaws: dict[str, None] = {}
        self.topics: dict[str, TopicCount] = {}
        self.first: int | None = None
        self.last: int | None = None
        self._listed_count = 0
        self._unreadable: set[Channel] = set()
        if not os.path.exists(path):
            raise InputError(Place(str(path)), "no such file or folder")
        folder = path.parent if path.name.lower() == METADATA else path
        try:
            self.files = self._files_in(folder) if folder.is_dir() else [path]
        except OSError as error:
            raise InputError(Place(str(path)), f"cannot be read: {error.strerror}") from None

    def messages(self, wanted: ChannelFilter) -> Iterator[tuple[Channel, int, bytes]]:
        """Yield the channel, time and data of each wanted message, in the order of recording.

        Damage is added to `flaws`, and reading continues with the next file. Raise InputError if a
        file cannot be read at all.
        """
        self.topics = {}
        for file in self.files:
            try:
                limit = ExpansionLimit(file)
                for entry in self._contents(file, wanted, limit):
                    if isinstance(entry, Channel):
                        self.topics.setdefault(entry.topic, TopicCount(entry.type))
                        continue
                    self._count(entry)
                    if entry.data is not None:
                        yield entry.channel, entry.time, _decompress_message(entry.data, limit)
            except DamageError as error:
                self.flaws[f"{file.name}: {error}"] = None
            except OSError as error:
                raise InputError(Place(str(file)), f"cannot be read: {error.strerror}") from None
        found = sum(topic.count for topic in self.topics.values())
        if found < self._listed_count and not self.flaws:
            self.flaws[
                f"{METADATA} counts {self._listed_count} messages, and {found} are there"
            ] = None

    def decode(self, channel: Channel, data: bytes) -> Any:
        """Deserialize a message, with the bag's own definition if it has one.

        If that fails, add a flaw and return None.
        """
        if channel in self._unreadable:
            return None
        try:
            name = re.sub(r"^(\w+)/(\w+)$", r"\1/msg/\2", channel.type)
            store = cdr.known_types()
            if channel.serialization != "cdr":
                raise ValueError(f"it is serialized as '{channel.serialization}'")
            if len(channel.definition) > _MAX_DEFINITION:
                raise ValueError(f"its definition has over {_MAX_DEFINITION:,} characters")
            if channel.definition and channel.definition_encoding in (cdr.MSG, cdr.IDL):
                store = cdr.types_defined_by(name, channel.definition_encoding, channel.definition)
            elif name not in store.types:
                raise ValueError(f"the bag does not define {name}")
        # The parser raises many unrelated types of error.
        except Exception as error:
            self._unreadable.add(channel)
            self.flaws[f"{channel.topic} cannot be decoded: {str(error)[:100]}"] = None
            return None
        try:
            return store.deserialize_cdr(data, name)
        # So does the deserializer.
        except Exception:
            self.note_bad_message(channel)
            return None

    def note_bad_message(self, channel: Channel) -> None:
        self.flaws[f"{channel.topic} has messages that are not a {channel.type}"] = None

    def _count(self, stored: StoredMessage) -> None:
        self.topics[stored.channel.topic].count += 1
        if self.first is None or stored.time < self.first:
            self.first = stored.time
        if self.last is None or stored.time > self.last:
            self.last = stored.time

    def _files_in(self, folder: Path) -> list[Path]:
        """Return the folder's data files in order, and record missing ones as flaws."""
        found = {p.name: m for p in folder.iterdir() if (m := _DATA_FILE.fullmatch(p.name))}
        listed: list[str] = []
        if os.path.isfile(folder / METADATA):
            try:
                listed, self._listed_count = read_listing(folder / METADATA)
            except InputError as error:
                self.notes.append(f"read without {error}")
        stems = {match[1] for name in listed if (match := _DATA_FILE.fullmatch(name))}
        for name in listed:
            if not {name, f"{name}.zstd", name.removesuffix(".zstd")} & found.keys():
                self.flaws[f"{name} is listed in {METADATA}, and is not there"] = None
        names = [
            name
            for name, match in found.items()
            # Both forms are there if the recorder was stopped while it compressed a file.
            if (match[1] in stems or not stems) and name.rpartition(".")[0] not in found
        ]
        if not names:
            inner = sorted(path.parent.name for path in folder.glob(f"*/{METADATA}"))
            hint = f"; did you mean {folder / inner[0]}?" if inner else ""
            raise InputError(Place(str(folder)), f"not a bag: it has no .mcap or .db3 file{hint}")
        if len(recordings := sorted({found[name][1] for name in names})) > 1 and not stems:
            self.notes.append(f"these are read as one recording: {', '.join(recordings)}")
        names.sort(key=lambda name: (found[name][1], int(found[name][2] or 0)))
        for first, second in itertools.pairwise(found[name] for name in names):
            is_gap = first[1] == second[1] and int(second[2] or 0) - int(first[2] or 0) > 1
            if is_gap and not self.flaws:
                self.flaws[f"a split is missing between {first[0]} and {second[0]}"] = None
        return [folder / name for name in names]

    def _contents(self, file: Path, wanted: ChannelFilter, limit: ExpansionLimit) -> Contents:
        """Read one data file. A compressed file is first decompressed to a temporary file."""
        if not file.is_file():
            raise InputError(Place(str(file)), "not a file")
        if not _head(file).startswith(ZSTD_MAGIC):
            yield from self._plain_contents(file, file, wanted, limit)
            return
        with tempfile.NamedTemporaryFile(prefix="value-planner-") as plain:
            _decompress_file(file, plain, limit)
            yield from self._plain_contents(file, Path(plain.name), wanted, limit)

    def _plain_contents(
        self, file: Path, plain: Path, wanted: ChannelFilter, limit: ExpansionLimit
    ) -> Contents:
        head = _head(plain)
        if head.startswith(mcap_file.MAGIC):
            return mcap_file.read_mcap(plain, wanted, limit)
        if head.startswith(sqlite_file.MAGIC):
            return sqlite_file.read_sqlite(plain, wanted)
        if head.startswith(_ROS_1_MAGIC):
            raise UnsupportedError(Place(str(file)), "a ROS 1 bag; rosbags-convert converts it")
        is_stub = mcap_file.MAGIC.startswith(head) or sqlite_file.MAGIC.startswith(head)
        if is_stub and _DATA_FILE.fullmatch(file.name):
            raise DamageError("it is cut short before its first message")
        if len(self.files) > 1:
            raise DamageError("it is neither MCAP nor sqlite3")
        raise InputError(Place(str(file)), "not a bag: it is neither MCAP nor sqlite3")


def is_bag_file_name(path: Path) -> bool:
    """Return whether the path has the name of a bag's data file or metadata file."""
    return path.name.lower() == METADATA or bool(_DATA_FILE.fullmatch(path.name))


def _head(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(len(sqlite_file.MAGIC))


def _decompress_file(file: Path, plain: Any, limit: ExpansionLimit) -> None:
    """Decompress as much of the file as possible. The reader notices if it is incomplete."""
    max_bytes = shutil.disk_usage(plain.name).free // 2
    with file.open("rb") as packed, contextlib.suppress(zstandard.ZstdError):
        stream = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)
        while piece := stream.read1(_PIECE_BYTES):
            limit.spend(plain.write(piece))
            if plain.tell() > max_bytes:
                cause = "decompressed, it takes over half of the free space in TMPDIR"
                raise InputError(Place(str(file)), cause)
    plain.flush()


def _decompress_message(data: bytes, limit: ExpansionLimit) -> bytes:
    """Decompress a message if it is compressed.

    CDR data starts with a zero byte, so a compressed message can be recognised without metadata.
    """
    if data.startswith(ZSTD_MAGIC):
        data = read_decompressed(zstandard.ZstdDecompressor().stream_reader(data), MAX_RECORD_BYTES)
        limit.spend(len(data))
    return data
