"""SQLite files that survive a kill or a power cut."""

import contextlib
import os.path
import sqlite3
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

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
    """An SQLite file with one table. With no path, the database is in memory.

    A power cut never damages the file. Unless `durable` is set, it may lose the latest writes.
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
            if path:
                for suffix in _SUFFIXES:
                    make_private(Path(os.path.realpath(path) + suffix))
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
        """Move the write-ahead log into the file, so that the file is complete by itself."""
        try:
            _, logged, moved = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            cause = "" if logged == moved else "another program is reading it"
        except sqlite3.Error as error:
            cause = str(error)
        if cause:
            report(f"{self.place} is incomplete without its -wal file: {cause}")

    def close(self) -> None:
        _open.pop(id(self), None)
        self._db.close()

    def damaged(self) -> InputError:
        """Return the error to raise when the file's contents cannot be read."""
        return InputError(self.place, "damaged; move it away to start afresh")

    def rows(self, query: str, *values: Any) -> list[Any]:
        """Run a query and return all its rows. Raise InputError if the file is damaged."""
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.Error:
            raise self.damaged() from None

    def read(self, record: type[T], query: str, *values: Any) -> list[T]:
        """Run a query that selects one JSON column, and parse each row as a `record`."""
        try:
            texts = (row[0] for row in self.rows(query, *values))
            return list(map(TypeAdapter(record).validate_json, texts))
        except ValidationError:
            raise self.damaged() from None

    def bytes_used(self) -> int:
        used_pages = self._pragma("page_count") - self._pragma("freelist_count")
        return used_pages * self._pragma("page_size")

    def _pragma(self, name: str) -> int:
        return int(self.rows(f"PRAGMA {name}")[0][0])

    def write(self, statement: str, values: Sequence[Any], report: Callable[[str], None]) -> int:
        """Run one statement. Return the id of the row that it inserted, or 0 if it failed."""
        is_written = self.write_all(statement, [values], report)
        return int(self.rows("SELECT last_insert_rowid()")[0][0]) if is_written else 0

    def write_all(
        self, statement: str, rows: Sequence[Sequence[Any]], report: Callable[[str], None]
    ) -> bool:
        """Run a statement for each row, in one transaction. Return whether that succeeded.

        A full disk must not stop the robot, so an error is not raised. It goes to `report` once,
        and again only after a later write has succeeded.
        """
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
        """Raise InputError if the file is from another program, or from a newer release."""
        owner = self._db.execute("PRAGMA application_id").fetchone()[0]
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        tables = self._db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
        if (tables or owner) and owner != _APPLICATION_ID:
            raise InputError(self.place, "this is another program's database")
        if version > FORMAT_VERSION:
            cause = f"this release reads format version {FORMAT_VERSION}, not {version}"
            raise InputError(self.place, cause)


def flush_databases(report: Callable[[str], None]) -> None:
    """Flush each database file that this process has open. The files stay open for writing."""
    one_per_file = {database.place: database for database in _open_databases()}
    for database in one_per_file.values():
        database.flush(report)


def close_databases() -> None:
    """Close all databases before the process ends, so that SQLite removes its log files."""
    for database in _open_databases():
        database.close()


def _open_databases() -> list[Database]:
    """Copy the references first, because another thread may open a database meanwhile."""
    return [database for reference in _open.valuerefs() if (database := reference())]


Value = TypeVar("Value")


class Checkpoint(Generic[Value]):
    """Stores the latest value of type `record` under one key. With no path, nothing is stored."""

    def __init__(self, path: Path | None, key: str, record: Any, *, durable: bool = False) -> None:
        self._database = Database(path, CHECKPOINTS, durable=durable) if path else None
        self._key = key
        self._record = record
        self._adapter: TypeAdapter[Value] = TypeAdapter(record)
        self.load()  # This finds a damaged file early, when the node is configured.

    def load(self) -> Value | None:
        """Return the saved value, or None. Raise InputError if the file is damaged."""
        if self._database is None:
            return None
        query = "SELECT value FROM checkpoints WHERE key = ?"
        return next(iter(self._database.read(self._record, query, self._key)), None)

    def save(self, value: Callable[[], Value], report: Callable[[str], None]) -> None:
        """Save `value()`, which is not called if there is no file. Errors go to `report`."""
        if self._database:
            text = self._adapter.dump_json(value()).decode()
            self._database.write(
                "REPLACE INTO checkpoints VALUES (?, ?)", (self._key, text), report
            )
