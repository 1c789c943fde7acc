"""Reads an MCAP file from start to end, without its index, which a truncated file lacks.

The mcap package's own reader is not used. It returns a truncated message as if it were complete,
and loses all the messages of a truncated chunk.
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
    Channel,
    ChannelFilter,
    Contents,
    DamageError,
    ExpansionLimit,
    StoredMessage,
    read_decompressed,
)

MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")
# A message's header: channel, sequence number (skipped), log time and publish time (skipped).
_MESSAGE = struct.Struct("<H4xQ8x")
_CUT_SHORT = "it is cut short"
_DAMAGED_CHUNK = "it has a damaged chunk"


def read_mcap(path: Path, wanted: ChannelFilter, limit: ExpansionLimit) -> Contents:
    """Yield the channels and messages that can be read. Then raise DamageError if any cannot."""
    schemas: dict[int, records.Schema] = {}
    channels: dict[int, tuple[Channel, bool]] = {}
    errors: list[DamageError] = []
    try:
        with path.open("rb") as file:
            file.seek(len(MAGIC))
            for opcode, body in _complete_records(file, limit, errors):
                if opcode == Opcode.MESSAGE:
                    number, time = _MESSAGE.unpack_from(body)
                    if number not in channels and errors:
                        continue
                    channel, is_wanted = channels[number]
                    yield StoredMessage(channel, time, body[_MESSAGE.size :] if is_wanted else None)
                elif opcode == Opcode.SCHEMA:
                    schema = _parse_record(records.Schema, body)
                    schemas[schema.id] = schema
                elif opcode == Opcode.CHANNEL:
                    entry = _parse_record(records.Channel, body)
                    channel = _channel(entry, schemas.get(entry.schema_id))
                    channels[entry.id] = channel, wanted(channel)
                    yield channel
    except (McapError, struct.error, KeyError, ValueError, OverflowError):
        raise DamageError("it is damaged") from None
    if errors:
        raise errors[0]


def _channel(entry: records.Channel, schema: records.Schema | None) -> Channel:
    if schema is None:
        return Channel(entry.topic, "", entry.message_encoding)
    text = schema.data.decode(errors="replace")
    return Channel(entry.topic, schema.name, entry.message_encoding, schema.encoding, text)


def _parse_record(kind: Any, body: bytes) -> Any:
    return kind.read(ReadDataStream(io.BytesIO(body)))


def _complete_records(
    file: IO[bytes], limit: ExpansionLimit, errors: list[DamageError]
) -> Iterator[tuple[int, bytes]]:
    """Yield each complete record, including those inside chunks.

    A damaged chunk is skipped, and its error is added to `errors`.
    """
    for opcode, body, is_whole in _raw_records(file):
        if opcode == Opcode.CHUNK:
            try:
                data = _chunk_data(_parse_record(records.Chunk, body), is_whole)
                limit.spend(len(data))
                inner = _raw_records(io.BytesIO(data))
                yield from ((code, content) for code, content, whole in inner if whole)
            except DamageError as error:
                errors.append(error)
            except (McapError, struct.error, ValueError):
                errors.append(DamageError(_DAMAGED_CHUNK))
        elif is_whole and opcode == Opcode.FOOTER:
            return
        elif is_whole:
            yield opcode, body
    errors.insert(0, DamageError(_CUT_SHORT))


def _raw_records(stream: IO[bytes]) -> Iterator[tuple[int, bytes, bool]]:
    """Yield the opcode and body of each record, and whether the body is complete."""
    while len(head := stream.read(_RECORD.size)) == _RECORD.size:
        opcode, length = _RECORD.unpack(head)
        if not opcode:
            # A power cut can leave zeros at the end of the file.
            return
        _check_size(length)
        body = stream.read(length)
        yield opcode, body, len(body) == length


def _check_size(length: int) -> None:
    if length > MAX_RECORD_BYTES:
        raise DamageError(f"it has a record over the limit of {MAX_RECORD_BYTES:,} bytes")


def _chunk_data(chunk: records.Chunk, is_whole: bool) -> bytes:
    """Return the chunk's decompressed records. Raise DamageError if a complete chunk is corrupt."""
    _check_size(chunk.uncompressed_size)
    data = _decompress_chunk(chunk) if chunk.compression else chunk.data
    is_altered = chunk.uncompressed_crc and chunk.uncompressed_crc != zlib.crc32(data)
    if is_whole and (is_altered or len(data) != chunk.uncompressed_size):
        raise DamageError(_DAMAGED_CHUNK)
    return data


def _decompress_chunk(chunk: records.Chunk) -> bytes:
    stream: Any
    if chunk.compression == "zstd":
        stream = zstandard.ZstdDecompressor().stream_reader(chunk.data, read_across_frames=True)
    elif chunk.compression == "lz4":
        stream = lz4.frame.open(io.BytesIO(chunk.data))
    else:
        raise DamageError(f"its compression '{chunk.compression[:20]}' is not zstd or lz4")
    return read_decompressed(stream, chunk.uncompressed_size)
