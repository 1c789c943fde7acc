"""Reads a rosbag2 sqlite3 file, without writing anything to its folder."""

import contextlib
import shutil
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ros_value_planner.tools.bags.storage import (
    MAX_RECORD_BYTES,
    Channel,
    ChannelFilter,
    Contents,
    DamageError,
    StoredMessage,
)

MAGIC = b"SQLite format 3\0"
# The page size and the page count in the file's header.
_HEADER = struct.Struct(">16xH10xI")


def read_sqlite(path: Path, wanted: ChannelFilter) -> Contents:
    """Yield the channels and messages that can be read. Then raise DamageError if any cannot."""
    is_truncated = _is_truncated(path)
    try:
        with _open_database(path) as database:
            channels = _channels(database)
            yield from channels.values()
            numbers = ", ".join(str(int(n)) for n, channel in channels.items() if wanted(channel))
            data = f"CASE WHEN topic_id IN ({numbers}) THEN CAST(data AS BLOB) END"
            rows = database.execute(f"SELECT topic_id, timestamp, {data} FROM messages ORDER BY id")
            for number, time, content in rows:
                if number in channels and isinstance(time, int):
                    yield StoredMessage(channels[number], time, content)
    except (sqlite3.Error, ValueError, TypeError) as error:
        raise DamageError("it is cut short" if is_truncated else f"sqlite3 says: {error}") from None
    if is_truncated:
        raise DamageError("it is cut short")


def _is_truncated(path: Path) -> bool:
    with path.open("rb") as file:
        page_bytes, pages = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\xff"))
    return bool(path.stat().st_size < pages * (65536 if page_bytes == 1 else page_bytes))


@contextlib.contextmanager
def _open_database(path: Path) -> Iterator[sqlite3.Connection]:
    with contextlib.ExitStack() as stack:
        address = f"{path.absolute().as_uri()}?immutable=1"
        # A recorder that was killed leaves its last messages in the write-ahead log. Reading the
        # log changes the files, so a copy is opened.
        if (log := path.with_name(f"{path.name}-wal")).is_file() and log.stat().st_size:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for file in (path, log):
                shutil.copyfile(file, folder / file.name)
            address = (folder / path.name).as_uri()
        database = stack.enter_context(contextlib.closing(sqlite3.connect(address, uri=True)))
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RECORD_BYTES)
        database.text_factory = lambda text: text.decode(errors="replace")
        # Without this, sqlite refuses to read a truncated file.
        database.execute("PRAGMA writable_schema = ON")
        yield database


def _channels(database: sqlite3.Connection) -> dict[int, Channel]:
    listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    tables = {name for (name,) in listed}
    definitions = {}
    # They must be real tables, because a view with the same name could run forever.
    if not tables >= {"topics", "messages"}:
        raise DamageError("it has no tables of topics and messages")
    if "message_definitions" in tables:
        query = "SELECT topic_type, encoding, encoded_message_definition FROM message_definitions"
        definitions = {kind: rest for kind, *rest in database.execute(query)}
    rows = database.execute("SELECT id, name, type, serialization_format FROM topics")
    return {
        number: Channel(*map(str, (name, kind, form, *definitions.get(kind, ()))))
        for number, name, kind, form in rows
    }
