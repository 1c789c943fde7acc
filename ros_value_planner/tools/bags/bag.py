"""Any rosbag2: a folder, with or without its metadata, or one data file."""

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
    Allowance,
    Channel,
    Contents,
    DamageError,
    Stored,
    Wanted,
    decompressed,
)

_DATA_FILE = re.compile(r"(.*?)(?:_(\d+))?\.(?:mcap|db3)(?:\.zstd?)?", re.IGNORECASE | re.DOTALL)
_ROS_1_MAGIC = b"#ROSBAG"
_PIECE_BYTES = 2**20
_MAX_DEFINITION = 200_000


@dataclass
class Tally:
    type: str
    count: int = 0


class Bag:
    """What it holds is told by the data files, since metadata may be stale, or differ."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []
        # Why it is only part of what was recorded. These and the tallies grow as it is read.
        self.flaws: dict[str, None] = {}
        self.topics: dict[str, Tally] = {}
        self.first: int | None = None
        self.last: int | None = None
        self._promised = 0
        self._unreadable: set[Channel] = set()
        if not os.path.exists(path):
            raise InputError(Place(str(path)), "no such file or folder")
        folder = path.parent if path.name.lower() == METADATA else path
        try:
            self.files = self._files_in(folder) if folder.is_dir() else [path]
        except OSError as error:
            raise InputError(Place(str(path)), f"cannot be read: {error.strerror}") from None

    def messages(self, wanted: Wanted) -> Iterator[tuple[Channel, int, bytes]]:
        """Those of the wanted channels, in the order in which they were recorded."""
        self.topics = {}
        for file in self.files:
            try:
                allowance = Allowance(file)
                for entry in self._contents(file, wanted, allowance):
                    if isinstance(entry, Channel):
                        self.topics.setdefault(entry.topic, Tally(entry.type))
                        continue
                    self._count(entry)
                    if entry.data is not None:
                        yield entry.channel, entry.time, _expanded(entry.data, allowance)
            except DamageError as error:
                self.flaws[f"{file.name}: {error}"] = None
            except OSError as error:
                raise InputError(Place(str(file)), f"cannot be read: {error.strerror}") from None
        found = sum(tally.count for tally in self.topics.values())
        if found < self._promised and not self.flaws:
            self.flaws[f"{METADATA} counts {self._promised} messages, and {found} are there"] = None

    def decoded(self, channel: Channel, data: bytes) -> Any:
        """By the bag's own definition, if it has one. None, and a flaw, if it cannot be."""
        if channel in self._unreadable:
            return None
        try:
            name, store = re.sub(r"^(\w+)/(\w+)$", r"\1/msg/\2", channel.type), cdr.known_types()
            if channel.serialization != "cdr":
                raise ValueError(f"it is serialized as '{channel.serialization}'")
            if len(channel.definition) > _MAX_DEFINITION:
                raise ValueError(f"its definition has over {_MAX_DEFINITION:,} characters")
            if channel.definition and channel.definition_encoding in (cdr.MSG, cdr.IDL):
                store = cdr.types_defined_by(name, channel.definition_encoding, channel.definition)
            elif name not in store.types:
                raise ValueError(f"the bag does not define {name}")
        except Exception as error:  # the parser has no error type of its own for all that it meets
            self._unreadable.add(channel)
            self.flaws[f"{channel.topic} cannot be decoded: {str(error)[:100]}"] = None
            return None
        try:
            return store.deserialize_cdr(data, name)
        except Exception:  # likewise
            self.note_bad_message(channel)
            return None

    def note_bad_message(self, channel: Channel) -> None:
        self.flaws[f"{channel.topic} has messages that are not a {channel.type}"] = None

    def _count(self, stored: Stored) -> None:
        self.topics[stored.channel.topic].count += 1
        if self.first is None or stored.time < self.first:
            self.first = stored.time
        if self.last is None or stored.time > self.last:
            self.last = stored.time

    def _files_in(self, folder: Path) -> list[Path]:
        found = {p.name: m for p in folder.iterdir() if (m := _DATA_FILE.fullmatch(p.name))}
        listed: list[str] = []
        if os.path.isfile(folder / METADATA):
            try:
                listed, self._promised = read_listing(folder / METADATA)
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

    def _contents(self, file: Path, wanted: Wanted, allowance: Allowance) -> Contents:
        if not file.is_file():
            raise InputError(Place(str(file)), "not a file")
        if not _head(file).startswith(ZSTD_MAGIC):
            yield from self._plain_contents(file, file, wanted, allowance)
            return
        with tempfile.NamedTemporaryFile(prefix="value-planner-") as plain:
            _expand(file, plain, allowance)
            yield from self._plain_contents(file, Path(plain.name), wanted, allowance)

    def _plain_contents(
        self, file: Path, plain: Path, wanted: Wanted, allowance: Allowance
    ) -> Contents:
        head = _head(plain)
        if head.startswith(mcap_file.MAGIC):
            return mcap_file.read_mcap(plain, wanted, allowance)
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


def is_named_as_part(path: Path) -> bool:
    return path.name.lower() == METADATA or bool(_DATA_FILE.fullmatch(path.name))


def _head(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(len(sqlite_file.MAGIC))


def _expand(file: Path, plain: Any, allowance: Allowance) -> None:
    """As far as it goes; what reads the result notices if that is cut short."""
    room = shutil.disk_usage(plain.name).free // 2
    with file.open("rb") as packed, contextlib.suppress(zstandard.ZstdError):
        stream = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)
        while piece := stream.read1(_PIECE_BYTES):
            allowance.spend(plain.write(piece))
            if plain.tell() > room:
                cause = "decompressed, it takes over half of the free space in TMPDIR"
                raise InputError(Place(str(file)), cause)
    plain.flush()


def _expanded(data: bytes, allowance: Allowance) -> bytes:
    """CDR begins with a zero, so a compressed message can be told without the metadata."""
    if data.startswith(ZSTD_MAGIC):
        data = decompressed(zstandard.ZstdDecompressor().stream_reader(data), MAX_RECORD_BYTES)
        allowance.spend(len(data))
    return data
