"""What the readers of both kinds of data file give."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import zstandard

from ros_value_planner.errors import InputError, Place

# For one message or one chunk, once it is decompressed.
MAX_RECORD_BYTES = 2**28
# Sensor data shrinks a few times, and our own topics some tens of times.
_MAX_EXPANSION = 1000
_PIECE_BYTES = 2**16
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Channel(NamedTuple):
    topic: str
    type: str
    serialization: str
    definition_encoding: str = ""
    definition: str = ""


class Stored(NamedTuple):
    channel: Channel
    # Nanoseconds, by the recorder's clock.
    time: int
    # None unless its channel is wanted.
    data: bytes | None


Wanted = Callable[[Channel], bool]
Contents = Iterator[Channel | Stored]


class DamageError(Exception):
    """The rest of a file cannot be read."""


class Allowance:
    """What one data file may yet expand to, however its compressions are nested."""

    def __init__(self, file: Path) -> None:
        self._place = Place(str(file))
        self._left = MAX_RECORD_BYTES + _MAX_EXPANSION * file.stat().st_size

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            cause = f"it expands to over {_MAX_EXPANSION:,} times its size; decompress it first"
            raise InputError(self._place, cause)


def decompressed(stream: Any, most_bytes: int) -> bytes:
    """As much as can be read; whoever parses it notices if that is not all."""
    data = bytearray()
    with contextlib.suppress(zstandard.ZstdError, EOFError, RuntimeError):
        while piece := stream.read1(min(_PIECE_BYTES, most_bytes - len(data))):
            data += piece
    return bytes(data)
