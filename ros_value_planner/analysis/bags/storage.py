"""What the readers of both kinds of data file give."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

# For one message or one chunk, once it is decompressed.
MAX_RECORD_BYTES = 2**30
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
