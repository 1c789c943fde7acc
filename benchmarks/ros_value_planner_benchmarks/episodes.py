"""Runs a benchmark's episodes in parallel, saves a row for each, and resumes interrupted runs."""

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
    """One run of a benchmark. Its `id` identifies its row in the file of rows."""

    @property
    def id(self) -> str: ...


E = TypeVar("E", bound=Episode)


def _begins_with_a_row(head: bytes) -> bool:
    """Return whether a file's first bytes look like a row: a JSON object with an `id`.

    The first row may be longer than `head`, so a line that is cut off is accepted.
    """
    line, newline, _ = head.lstrip().partition(b"\n")
    is_whole = bool(newline) and line.endswith(b"}")
    return not line or (line.startswith(b'{"') and (b'"id": "' in line or not is_whole))


_ROWS = OutputFormat("the rows of a benchmark", _begins_with_a_row)


def resumable_rows(file: Path) -> dict[str, Row]:
    """Return the rows that this version of the code made."""
    rows = {}
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    for line in lines:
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
    chunk_size: int = 1,
    sequential: bool = False,
) -> list[Row]:
    """Return the row of each episode, in order, running those that are not in `file` yet.

    A worker takes `chunk_size` consecutive episodes at a time, so that they share its caches. With
    `sequential`, one worker runs them all in order, as episodes that learn from each other need.
    Raises InputError if the file cannot be written, or holds something other than rows.
    """
    _ROWS.check(file)
    commit = code_version()
    try:
        make_private_folder(file.parent)
        rows = resumable_rows(file)
        output = open_private(file, "a", encoding="utf-8", buffering=1)
    except OSError as error:
        raise InputError(Place(str(file)), f"cannot be written: {error.strerror}") from None
    pending = [episode for episode in episodes if episode.id not in rows]
    if rows:
        note(f"resuming from {file}; delete it to start again")
    if output.tell():
        output.write("\n")  # The last row may have been cut off.
    with output, workers(sequential) as pool:
        finished = pool.imap_unordered(run, pending, chunk_size)
        for row in track(finished, "episodes", len(pending), console=Console(stderr=True)):
            rows[row["id"]] = row | {"commit": commit}
            output.write(json.dumps(rows[row["id"]]) + "\n")
    return [rows[episode.id] for episode in episodes]
