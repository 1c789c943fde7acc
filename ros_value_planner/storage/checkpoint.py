"""One saved value, which a node reads again after a restart."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from ros_value_planner.storage.database import CHECKPOINTS, Database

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
