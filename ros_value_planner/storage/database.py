"""SQLite files that survive a kill or a power cut."""

import contextlib
import os.path
import sqlite3
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.private import make_private, make_private_folder, open_private

FORMAT_VERSION = 1
T = TypeVar("T")
CHECKPOINTS = "checkpoints (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
_APPLICATION_ID = 0x52565031
_BUSY_SECONDS = 2.0
# SQLite keeps its write-ahead log, and the index of that, beside the database.
_SUFFIXES = "", "-wal", "-shm"

# The databases of this process that have a file, by their `id`.
_open: "weakref.WeakValueDictionary[int, Database]" = weakref.WeakValueDictionary()


class Database:
    """Unless `durable`, a power cut may lose the last moments; it never damages the file.

    With no path, it lasts as long as the process.
    """

    def __init__(self, path: Path | None, table: str, *, durable: bool = False) -> None:
        self.place = Place(str(path or "the memory"))
        self._has_failed = False
        try:
            if path:
                self._prepare(path)
            self._db = sqlite3.connect(
                path or ":memory:", _BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._check_format()
            for suffix in _SUFFIXES if path else ():
                make_private(Path(os.path.realpath(str(path)) + suffix))
            self._db.executescript(
                f"""PRAGMA journal_mode = WAL;
                PRAGMA synchronous = {"FULL" if durable else "NORMAL"};
                BEGIN IMMEDIATE;
                PRAGMA application_id = {_APPLICATION_ID};
                PRAGMA user_version = {FORMAT_VERSION};
                CREATE TABLE IF NOT EXISTS {table};
                COMMIT;"""
            )
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(self.place, f"cannot be opened: {cause}") from None
        if path:
            _open[id(self)] = self

    def flush(self, report: Callable[[str], None]) -> None:
        """Move all that is in the write-ahead log into the file, which is then whole by itself."""
        try:
            _, logged, moved = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            cause = "" if logged == moved else "another program is reading it"
        except sqlite3.Error as error:
            cause = str(error)
        if cause:
            report(f"{self.place} is not whole without its -wal file: {cause}")

    def close(self) -> None:
        _open.pop(id(self), None)
        self._db.close()

    def damaged(self) -> InputError:
        return InputError(self.place, "damaged; move it away to start afresh")

    def rows(self, query: str, *values: Any) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.Error:
            raise self.damaged() from None

    def read(self, record: type[T], query: str, *values: Any) -> list[T]:
        """Each row is one JSON value."""
        try:
            texts = (row[0] for row in self.rows(query, *values))
            return list(map(TypeAdapter(record).validate_json, texts))
        except ValidationError:
            raise self.damaged() from None

    def bytes_used(self) -> int:
        names = "page_count", "freelist_count", "page_size"
        pages, free, size = (self.rows(f"PRAGMA {name}")[0][0] for name in names)
        return int((pages - free) * size)

    def write(self, statement: str, values: Sequence[Any], report: Callable[[str], None]) -> int:
        """The number of the row that it inserted; 0 if it failed."""
        is_written = self.write_all(statement, [values], report)
        return int(self.rows("SELECT last_insert_rowid()")[0][0]) if is_written else 0

    def write_all(
        self, statement: str, rows: Sequence[Sequence[Any]], report: Callable[[str], None]
    ) -> bool:
        """A full disk must not stop the robot. It is reported once, until writing works again."""
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                self._db.executemany(statement, rows)
            self._has_failed = False
        except sqlite3.Error as error:
            if not self._has_failed:
                report(f"{self.place} cannot be written: {error}")
            self._has_failed = True
        return not self._has_failed

    def _prepare(self, path: Path) -> None:
        """Create the file, if there is none, so that it is private from the start."""
        make_private_folder(path.parent)
        with contextlib.suppress(FileExistsError):
            open_private(path, "xb").close()
        if os.path.isfile(path) and path.stat().st_size == 1:  # SQLite would take it for empty.
            raise InputError(self.place, "cannot be opened: file is not a database")

    def _check_format(self) -> None:
        owner, version, tables = (
            self._db.execute(query).fetchone()[0]
            for query in (
                "PRAGMA application_id",
                "PRAGMA user_version",
                "SELECT count(*) FROM sqlite_master",
            )
        )
        if (tables or owner) and owner != _APPLICATION_ID:
            raise InputError(self.place, "this is another program's database")
        if version > FORMAT_VERSION:
            cause = f"this release reads format version {FORMAT_VERSION}, not {version}"
            raise InputError(self.place, cause)


def flush_databases(report: Callable[[str], None]) -> None:
    """Make each file that this process has open whole by itself. It can still be written to."""
    for database in {database.place: database for database in _open_databases()}.values():
        database.flush(report)


def close_databases() -> None:
    """Close them all before the process ends, so that SQLite removes the files beside them."""
    for database in _open_databases():
        database.close()


def _open_databases() -> list[Database]:
    """Another thread may open one meanwhile, so this works on a copy of the references."""
    return [database for reference in _open.valuerefs() if (database := reference())]
