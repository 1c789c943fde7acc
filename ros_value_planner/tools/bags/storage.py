"""Types and limits that the MCAP reader and the sqlite3 reader share."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import zstandard

from ros_value_planner.errors import InputError, Place

# The largest allowed size of one message or one chunk, after decompression.
MAX_RECORD_BYTES = 2**28
# Sensor data compresses by a small factor, and our own topics by some tens.
_MAX_EXPANSION = 1000
_PIECE_BYTES = 2**16
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Channel(NamedTuple):
    """A topic in a data file, with its message definition if the file has one."""

    topic: str
    type: str
    serialization: str
    definition_encoding: str = ""
    definition: str = ""


class StoredMessage(NamedTuple):
    """One message in a data file, still serialized."""

    channel: Channel
    # Nanoseconds, by the recorder's clock.
    time: int
    # None unless its channel is wanted.
    data: bytes | None


ChannelFilter = Callable[[Channel], bool]
Contents = Iterator[Channel | StoredMessage]


class DamageError(Exception):
    """The rest of a file cannot be read."""


class ExpansionLimit:
    """Limits the total decompressed size of one data file, across all layers of compression."""

    def __init__(self, file: Path) -> None:
        self._place = Place(str(file))
        self._left = MAX_RECORD_BYTES + _MAX_EXPANSION * file.stat().st_size

    def spend(self, size: int) -> None:
        """Count `size` decompressed bytes. Raise InputError if the limit is exceeded."""
        self._left -= size
        if self._left < 0:
            cause = f"it expands to over {_MAX_EXPANSION:,} times its size; decompress it first"
            raise InputError(self._place, cause)


def read_decompressed(stream: Any, max_bytes: int) -> bytes:
    """Read as much of the stream as possible. The parser notices if the data is incomplete."""
    data = bytearray()
    with contextlib.suppress(zstandard.ZstdError, EOFError, RuntimeError):
        while piece := stream.read1(min(_PIECE_BYTES, max_bytes - len(data))):
            data += piece
    return bytes(data)
