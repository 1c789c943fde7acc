"""Trace graphs: scenes, joined by the subgoals that led from each to the next."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.memory import Recalled
from ros_value_planner.scene_graph.embedding.shapes import Shape
from ros_value_planner.storage.database import Database
from ros_value_planner.world.subgoals import Subgoal

_TABLE = """scenes (
    number INTEGER PRIMARY KEY AUTOINCREMENT, trace INTEGER, subgoal TEXT NOT NULL,
    outcome TEXT NOT NULL, encoder TEXT NOT NULL, vector BLOB NOT NULL, shape BLOB NOT NULL)"""
_TRACE = "coalesce(trace, number)"
_WENT_WELL = f"outcome = '{Outcome.SUCCEEDED}'"
_SUBGOALS_RECALLED = 24
_FORGOTTEN_AT_ONCE = 20

Report = Callable[[str], None]


@dataclass(frozen=True)
class RecallLimits:
    scenes: int = 3
    distance: float = 1.0
    megabytes: float = 20


class Traces:
    """Each scene is kept with its shape, so that another encoder can embed it again."""

    def __init__(self, path: Path | None, encoder: str, limits: RecallLimits) -> None:
        self._database = Database(path, _TABLE)
        self._encoder, self._limits = encoder, limits
        self._subgoals = TypeAdapter(Subgoal)
        # The trace that is being added to.
        self._trace: int | None = None
        # Of each scene that can be recalled: its trace, and its vector.
        self._index: dict[int, tuple[int, bytes]] = {}
        self._load("")

    def __len__(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM scenes")[0][0])

    def end_trace(self) -> None:
        self._trace = None

    def add(
        self, shape: Shape, vector: Any, subgoal: Subgoal, outcome: Outcome, report: Report
    ) -> None:
        """With no encoder, `vector` is None."""
        step = self._subgoals.dump_json(subgoal).decode(), outcome.value
        embedded = self._encoder, b"" if vector is None else vector.tobytes()
        statement = "INSERT INTO scenes VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        row = self._trace, *step, *embedded, shape.packed()
        if number := self._database.write(statement, row, report):
            self._trace = self._trace or number
            self._load(f"AND number = {number}")
        self._make_room(report)

    def conclude(self, subgoal: Subgoal, outcome: Outcome, report: Report) -> None:
        """For a subgoal that was still under way when its scene was added."""
        query = "SELECT max(number) FROM scenes WHERE outcome = '' AND subgoal = ?"
        if number := self._database.rows(query, self._subgoals.dump_json(subgoal).decode())[0][0]:
            statement = "UPDATE scenes SET outcome = ? WHERE number = ?"
            self._database.write(statement, (outcome.value, number), report)
            self._load(f"AND number = {number}")

    def nearest(self, vector: Any) -> tuple[Recalled, ...]:
        """One scene of each of the nearest traces. The present trace is no experience yet."""
        size = vector.nbytes
        known = [
            (n, t, v) for n, (t, v) in self._index.items() if t != self._trace and len(v) == size
        ]
        rows = np.frombuffer(b"".join(v for _, _, v in known), np.float32).reshape(-1, len(vector))
        distances = np.linalg.norm(rows - vector, axis=1)
        found: dict[int, Recalled] = {}
        # Among equals, the latest is the best informed.
        for index in np.lexsort((-np.arange(len(known)), distances.round(4))):
            (number, trace, _), distance = known[index], round(float(distances[index]), 4)
            if len(found) >= self._limits.scenes or not distance <= self._limits.distance:
                break
            if trace not in found and (subgoals := self._from(number, trace)):
                found[trace] = Recalled(number, trace, distance, subgoals)
        return tuple(found.values())

    def stale(self, count: int, before: float) -> list[tuple[int, Shape]]:
        """The latest scenes before this number that another encoder has embedded, or none has."""
        query = "SELECT number, shape FROM scenes WHERE encoder != ? AND number < ?"
        rows = self._database.rows(f"{query} ORDER BY 1 DESC LIMIT ?", self._encoder, before, count)
        try:
            return [(number, Shape.unpacked(data)) for number, data in rows]
        except (zlib.error, ValueError, TypeError):
            raise self._database.damaged() from None

    def renew(self, numbers: Sequence[int], vectors: Any, report: Report) -> None:
        rows = [(self._encoder, v.tobytes(), n) for n, v in zip(numbers, vectors, strict=True)]
        statement = "UPDATE scenes SET encoder = ?, vector = ? WHERE number = ?"
        self._database.write_all(statement, rows, report)
        self._load(f"AND number BETWEEN {min(numbers)} AND {max(numbers)}")

    def _load(self, narrowing: str) -> None:
        query = f"SELECT number, {_TRACE}, vector FROM scenes WHERE encoder = ? AND {_WENT_WELL}"
        rows = self._database.rows(f"{query} {narrowing} ORDER BY number", self._encoder)
        self._index |= {number: (trace, vector) for number, trace, vector in rows if vector}

    def _from(self, number: int, trace: int) -> tuple[Subgoal, ...]:
        # Another robot's scenes may lie between, so the range is wider than what is wanted.
        query = f"""SELECT subgoal FROM scenes WHERE number BETWEEN ? AND ? AND {_TRACE} = ?
            AND {_WENT_WELL} ORDER BY number LIMIT {_SUBGOALS_RECALLED}"""
        last = number + 10 * _SUBGOALS_RECALLED
        return tuple(self._database.read(Subgoal, query, number, last, trace))

    def _make_room(self, report: Report) -> None:
        query = f"SELECT number FROM scenes ORDER BY number LIMIT {_FORGOTTEN_AT_ONCE}"
        while self._database.bytes_used() > self._limits.megabytes * 1e6:
            oldest = self._database.rows(query)
            statement = "DELETE FROM scenes WHERE number = ?"
            if not (oldest and self._database.write_all(statement, oldest, report)):
                return
            for (number,) in oldest:
                self._index.pop(number, None)
