"""An MCAP file, from front to back. Its index is not needed, as a file cut short has none.

The mcap package's own reader takes half a message for a whole one, and loses all of half a chunk.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import lz4.frame
import zstandard
from mcap import records
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode

from ros_value_planner.tools.bags.storage import (
    MAX_RECORD_BYTES,
    Allowance,
    Channel,
    Contents,
    DamageError,
    Stored,
    Wanted,
    decompressed,
)

MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")
# A message's channel and log time, around its sequence number and before its publish time.
_MESSAGE = struct.Struct("<H4xQ8x")
_CUT_SHORT = "it is cut short"
_DAMAGED_CHUNK = "it has a damaged chunk"


def read_mcap(path: Path, wanted: Wanted, allowance: Allowance) -> Contents:
    schemas: dict[int, records.Schema] = {}
    channels: dict[int, tuple[Channel, bool]] = {}
    losses: list[DamageError] = []
    try:
        with path.open("rb") as file:
            file.seek(len(MAGIC))
            for opcode, body in _unpacked(file, allowance, losses):
                if opcode == Opcode.MESSAGE:
                    number, time = _MESSAGE.unpack_from(body)
                    if number not in channels and losses:
                        continue
                    channel, is_wanted = channels[number]
                    yield Stored(channel, time, body[_MESSAGE.size :] if is_wanted else None)
                elif opcode == Opcode.SCHEMA:
                    schema = _parsed(records.Schema, body)
                    schemas[schema.id] = schema
                elif opcode == Opcode.CHANNEL:
                    entry = _parsed(records.Channel, body)
                    channel = _channel(entry, schemas.get(entry.schema_id))
                    channels[entry.id] = channel, wanted(channel)
                    yield channel
    except (McapError, struct.error, KeyError, ValueError, OverflowError):
        raise DamageError("it is damaged") from None
    if losses:
        raise losses[0]


def _channel(entry: records.Channel, schema: records.Schema | None) -> Channel:
    if schema is None:
        return Channel(entry.topic, "", entry.message_encoding)
    text = schema.data.decode(errors="replace")
    return Channel(entry.topic, schema.name, entry.message_encoding, schema.encoding, text)


def _parsed(kind: Any, body: bytes) -> Any:
    return kind.read(ReadDataStream(io.BytesIO(body)))


def _unpacked(
    file: IO[bytes], allowance: Allowance, losses: list[DamageError]
) -> Iterator[tuple[int, bytes]]:
    """Each whole record, with those of a chunk in the chunk's place. A bad chunk is passed over."""
    for opcode, body, is_whole in _records(file):
        if opcode == Opcode.CHUNK:
            try:
                data = _contents(_parsed(records.Chunk, body), is_whole)
                allowance.spend(len(data))
                inner = _records(io.BytesIO(data))
                yield from ((code, content) for code, content, whole in inner if whole)
            except DamageError as error:
                losses.append(error)
            except (McapError, struct.error, ValueError):
                losses.append(DamageError(_DAMAGED_CHUNK))
        elif is_whole and opcode == Opcode.FOOTER:
            return
        elif is_whole:
            yield opcode, body
    losses.insert(0, DamageError(_CUT_SHORT))


def _records(stream: IO[bytes]) -> Iterator[tuple[int, bytes, bool]]:
    while len(head := stream.read(_RECORD.size)) == _RECORD.size:
        opcode, length = _RECORD.unpack(head)
        if not opcode:
            return  # zeros, as a power cut leaves them
        _check_size(length)
        body = stream.read(length)
        yield opcode, body, len(body) == length


def _check_size(length: int) -> None:
    if length > MAX_RECORD_BYTES:
        raise DamageError(f"it has a record over the limit of {MAX_RECORD_BYTES:,} bytes")


def _contents(chunk: records.Chunk, is_whole: bool) -> bytes:
    _check_size(chunk.uncompressed_size)
    data = _decompressed(chunk) if chunk.compression else chunk.data
    is_altered = chunk.uncompressed_crc and chunk.uncompressed_crc != zlib.crc32(data)
    if is_whole and (is_altered or len(data) != chunk.uncompressed_size):
        raise DamageError(_DAMAGED_CHUNK)
    return data


def _decompressed(chunk: records.Chunk) -> bytes:
    stream: Any
    if chunk.compression == "zstd":
        stream = zstandard.ZstdDecompressor().stream_reader(chunk.data, read_across_frames=True)
    elif chunk.compression == "lz4":
        stream = lz4.frame.open(io.BytesIO(chunk.data))
    else:
        raise DamageError(f"its compression '{chunk.compression[:20]}' is not zstd or lz4")
    return decompressed(stream, chunk.uncompressed_size)
