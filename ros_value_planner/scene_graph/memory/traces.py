"""Stores traces, and recalls the ones whose scenes are like the present scene.

A trace is a sequence of scenes, each with the subgoal that was done next.
"""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from ros_value_planner.errors import InputError
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.memory import Recalled, RecallRequest
from ros_value_planner.scene_graph.embedding.shapes import Embedder, Shape
from ros_value_planner.storage.database import Database
from ros_value_planner.world.subgoals import Subgoal

_TABLE = """scenes (
    number INTEGER PRIMARY KEY AUTOINCREMENT, trace INTEGER, subgoal TEXT NOT NULL,
    outcome TEXT NOT NULL, encoder TEXT NOT NULL, vector BLOB NOT NULL, shape BLOB NOT NULL)"""
_TRACE = "coalesce(trace, number)"
_SUCCEEDED = f"outcome = '{Outcome.SUCCEEDED}'"
_SUBGOALS_RECALLED = 24
_DELETION_BATCH_SIZE = 20
_EMBEDDING_BATCH_SIZE = 16
# How long an embedding takes on the simulated clock.
SIMULATED_LATENCY = 0.05

Report = Callable[[str], None]


@dataclass(frozen=True)
class RecallLimits:
    """How many scenes are recalled, how distant they may be, and how large the file may grow."""

    scenes: int = 3
    distance: float = 1.0
    megabytes: float = 20


class Traces:
    """The table of stored scenes, with an index of their vectors in memory.

    Each scene is stored with its shape, so that another encoder can embed it again.
    """

    def __init__(self, path: Path | None, encoder: str, limits: RecallLimits) -> None:
        self._database = Database(path, _TABLE)
        self._encoder = encoder
        self._limits = limits
        self._subgoals = TypeAdapter(Subgoal)
        # The number of the current trace, or None if the next scene starts a new one.
        self._trace: int | None = None
        # The trace and the vector of each scene that can be recalled, by the scene's number.
        self._index: dict[int, tuple[int, bytes]] = {}
        self._add_to_index("")

    def __len__(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM scenes")[0][0])

    def end_trace(self) -> None:
        self._trace = None

    def add(
        self, shape: Shape, vector: Any, subgoal: Subgoal, outcome: Outcome, report: Report
    ) -> None:
        """Add a scene to the current trace. `vector` is None if there is no encoder."""
        subgoal_json = self._subgoals.dump_json(subgoal).decode()
        vector_bytes = b"" if vector is None else vector.tobytes()
        statement = "INSERT INTO scenes VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        row = self._trace, subgoal_json, outcome.value, self._encoder, vector_bytes, shape.packed()
        if number := self._database.write(statement, row, report):
            self._trace = self._trace or number
            self._add_to_index(f"AND number = {number}")
        self._enforce_size_limit(report)

    def set_outcome(self, subgoal: Subgoal, outcome: Outcome, report: Report) -> None:
        """Record the outcome of a subgoal that was still running when its scene was added."""
        query = "SELECT max(number) FROM scenes WHERE outcome = '' AND subgoal = ?"
        if number := self._database.rows(query, self._subgoals.dump_json(subgoal).decode())[0][0]:
            statement = "UPDATE scenes SET outcome = ? WHERE number = ?"
            self._database.write(statement, (outcome.value, number), report)
            self._add_to_index(f"AND number = {number}")

    def nearest(self, vector: Any) -> tuple[Recalled, ...]:
        """Return the nearest scene of each of the nearest traces, except the current trace."""
        size = vector.nbytes
        known = [
            (number, trace, data)
            for number, (trace, data) in self._index.items()
            if trace != self._trace and len(data) == size
        ]
        buffer = b"".join(data for _, _, data in known)
        rows = np.frombuffer(buffer, np.float32).reshape(-1, len(vector))
        distances = np.linalg.norm(rows - vector, axis=1)
        found: dict[int, Recalled] = {}
        # On a tie, prefer the latest scene, because the robot knew most by then.
        for index in np.lexsort((-np.arange(len(known)), distances.round(4))):
            (number, trace, _) = known[index]
            distance = round(float(distances[index]), 4)
            if len(found) >= self._limits.scenes or not distance <= self._limits.distance:
                break
            if trace not in found and (subgoals := self._subgoals_from(number, trace)):
                found[trace] = Recalled(number, trace, distance, subgoals)
        return tuple(found.values())

    def stale(self, count: int, before: float) -> list[tuple[int, Shape]]:
        """Return the latest scenes numbered below `before` that this encoder has not embedded."""
        query = "SELECT number, shape FROM scenes WHERE encoder != ? AND number < ?"
        rows = self._database.rows(f"{query} ORDER BY 1 DESC LIMIT ?", self._encoder, before, count)
        try:
            return [(number, Shape.unpacked(data)) for number, data in rows]
        except (zlib.error, ValueError, TypeError):
            raise self._database.damaged() from None

    def renew(self, numbers: Sequence[int], vectors: Any, report: Report) -> None:
        """Store this encoder's vectors for the scenes with these numbers."""
        rows = [(self._encoder, v.tobytes(), n) for n, v in zip(numbers, vectors, strict=True)]
        statement = "UPDATE scenes SET encoder = ?, vector = ? WHERE number = ?"
        self._database.write_all(statement, rows, report)
        self._add_to_index(f"AND number BETWEEN {min(numbers)} AND {max(numbers)}")

    def _add_to_index(self, condition: str) -> None:
        query = f"SELECT number, {_TRACE}, vector FROM scenes WHERE encoder = ? AND {_SUCCEEDED}"
        rows = self._database.rows(f"{query} {condition} ORDER BY number", self._encoder)
        self._index |= {number: (trace, vector) for number, trace, vector in rows if vector}

    def _subgoals_from(self, number: int, trace: int) -> tuple[Subgoal, ...]:
        """Return the subgoals that succeeded in the trace, from this scene on."""
        # Another robot's scenes may lie in between, so a wider range is searched.
        query = f"""SELECT subgoal FROM scenes WHERE number BETWEEN ? AND ? AND {_TRACE} = ?
            AND {_SUCCEEDED} ORDER BY number LIMIT {_SUBGOALS_RECALLED}"""
        last = number + 10 * _SUBGOALS_RECALLED
        return tuple(self._database.read(Subgoal, query, number, last, trace))

    def _enforce_size_limit(self, report: Report) -> None:
        """Delete the oldest scenes until the file is within its limit."""
        query = f"SELECT number FROM scenes ORDER BY number LIMIT {_DELETION_BATCH_SIZE}"
        while self._database.bytes_used() > self._limits.megabytes * 1e6:
            oldest = self._database.rows(query)
            statement = "DELETE FROM scenes WHERE number = ?"
            if not (oldest and self._database.write_all(statement, oldest, report)):
                return
            for (number,) in oldest:
                self._index.pop(number, None)


class SceneMemory:
    """Records the robot's current trace, and answers requests to recall earlier ones."""

    def __init__(self, path: Path | None, encoder: Embedder | None, limits: RecallLimits) -> None:
        self._traces = Traces(path, encoder.fingerprint if encoder else "", limits)
        self._encoder = encoder
        # Without an encoder, the file is still written, so that a later encoder can use it.
        self.is_enabled = bool(path or encoder)
        # The shape and vector of the last decision's scene. They are stored with the next request.
        self._pending: tuple[Shape, Any] | None = None

    async def recall(self, bus: Bus, shape: Shape, request: RecallRequest) -> tuple[Recalled, ...]:
        """Store what the request reports about the last subgoal, and return similar scenes."""
        if request.outcome and not request.keep:
            self._traces.set_outcome(request.subgoal, request.outcome, bus.report_fallback)
            return ()
        if request.keep:
            if self._pending and request.subgoal.description:
                last_shape, last_vector = self._pending
                self._traces.add(
                    last_shape, last_vector, request.subgoal, request.outcome, bus.report_fallback
                )
            else:
                self._traces.end_trace()
            self._pending = None
        vector = None
        if self._encoder:
            work = partial(self._encoder.embed, [shape])
            (vector,) = await bus.compute(work, latency=SIMULATED_LATENCY)
        if request.keep:
            self._pending = shape, vector
        return () if vector is None else self._traces.nearest(vector)

    async def update_embeddings(self, bus: Bus) -> None:
        """Embed the stored scenes that this encoder has not embedded, the latest first.

        Recall keeps working while this runs.
        """
        count = 0
        before = math.inf
        try:
            while self._encoder and (stale := self._traces.stale(_EMBEDDING_BATCH_SIZE, before)):
                numbers, shapes = zip(*stale, strict=True)
                vectors = await bus.compute(partial(self._encoder.embed, shapes), latency=0)
                self._traces.renew(numbers, vectors, bus.report_fallback)
                count = count + len(stale)
                before = min(numbers)
        except InputError as error:
            bus.report_fallback(f"some scenes cannot be recalled: {error}")
        if count:
            bus.log_info(f"embedded {count} remembered scenes with this encoder")
