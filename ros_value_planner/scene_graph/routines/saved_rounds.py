"""Keeping the last finished round of training, and the unfinished one, in the memory file."""

from pathlib import Path

from pydantic import TypeAdapter

from ros_value_planner.scene_graph.routines.history import Report
from ros_value_planner.scene_graph.routines.training_round import Progress
from ros_value_planner.storage.database import Database

_TABLE = """routine_rounds (
    is_finished INTEGER PRIMARY KEY, progress TEXT NOT NULL, weights BLOB NOT NULL)"""


class SavedRounds:
    """A table of at most two rows. Creating it raises InputError if the file is damaged."""

    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _TABLE)
        self.load()

    def load(self) -> list[tuple[Progress, bytes]]:
        """Return each round with its weights, the finished one first."""
        query = "SELECT {} FROM routine_rounds ORDER BY is_finished DESC"
        rounds = self._database.read(Progress, query.format("progress"))
        weights = (row[0] for row in self._database.rows(query.format("CAST(weights AS BLOB)")))
        saved = list(zip(rounds, weights, strict=True))
        # The unfinished row is left behind when its round finishes.
        is_outdated = len(rounds) > 1 and rounds[1].plan.until <= rounds[0].plan.until
        return saved[:1] if is_outdated else saved

    def save(self, progress: Progress, weights: bytes, report: Report) -> None:
        text = TypeAdapter(Progress).dump_json(progress).decode()
        row = progress.evaluation is not None, text, weights
        self._database.write("REPLACE INTO routine_rounds VALUES (?, ?, ?)", row, report)
