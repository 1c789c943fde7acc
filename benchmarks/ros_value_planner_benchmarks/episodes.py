"""Running a benchmark's episodes on every core, one row each, resuming after an interruption."""

import contextlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from rich.console import Console
from rich.progress import track

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.outputs import OutputFormat
from ros_value_planner.files.private import make_private_folder, open_private
from ros_value_planner.processes import workers
from ros_value_planner_benchmarks.code_version import code_version

Row = dict[str, Any]


class Episode(Protocol):
    @property
    def id(self) -> str: ...


E = TypeVar("E", bound=Episode)


def _begins_with_a_row(head: bytes) -> bool:
    """A row is a JSON object with an `id`. The first may be too long to be seen whole."""
    line, newline, _ = head.lstrip().partition(b"\n")
    is_whole = bool(newline) and line.endswith(b"}")
    return not line or (line.startswith(b'{"') and (b'"id": "' in line or not is_whole))


_ROWS = OutputFormat("the rows of a benchmark", _begins_with_a_row)


def _rows_in(file: Path) -> dict[str, Row]:
    """Return the rows that this version of the code made."""
    rows = {}
    for line in file.read_text(encoding="utf-8").splitlines() if file.exists() else ():
        with contextlib.suppress(ValueError):  # a row cut short by the interruption
            row = json.loads(line)
            if row.get("commit") == code_version():
                rows[row["id"]] = row
    return rows


def run_episodes(
    episodes: Sequence[E],
    run: Callable[[E], Row],
    file: Path,
    note: Callable[[str], None],
    together: int = 1,
    alone: bool = False,
) -> list[Row]:
    """A worker takes `together` neighbouring episodes at a time, so that they share its caches.

    Episodes that learn from each other are run `alone`, in order.
    """
    _ROWS.check(file)
    commit = code_version()
    try:
        make_private_folder(file.parent)
        rows = _rows_in(file)
        output = open_private(file, "a", encoding="utf-8", buffering=1)
    except OSError as error:
        raise InputError(Place(str(file)), f"cannot be written: {error.strerror}") from None
    pending = [episode for episode in episodes if episode.id not in rows]
    if rows:
        note(f"resuming from {file}; delete it to start again")
    if output.tell():
        output.write("\n")
    with output, workers(alone) as pool:
        finished = pool.imap_unordered(run, pending, together)
        for row in track(finished, "episodes", len(pending), console=Console(stderr=True)):
            rows[row["id"]] = row | {"commit": commit}
            output.write(json.dumps(rows[row["id"]]) + "\n")
    return [rows[episode.id] for episode in episodes]
