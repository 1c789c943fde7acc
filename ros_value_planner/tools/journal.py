"""The latest run's last decisions, explained, so that `why` can answer once the run is over."""

import json
import os
from collections import deque
from pathlib import Path

from ros_value_planner.files import FORMAT_VERSION, VersionedFile, own_folder, read_json
from ros_value_planner.files.private import make_private_folder, write_private
from ros_value_planner.tools.explanation import Explanation

_KEPT = 50


class JournalFile(VersionedFile):
    decisions: list[Explanation]


def journal_path() -> Path:
    return own_folder() / "decisions.json"


def read_journal() -> list[Explanation]:
    path = journal_path()
    return read_json(path).parse(JournalFile).decisions if os.path.isfile(path) else []


class Journal:
    def __init__(self) -> None:
        self._entries: deque[Explanation] = deque(maxlen=_KEPT)
        self._has_failed = False

    def add(self, explanation: Explanation) -> str | None:
        """Why it cannot be written, the first time that it cannot."""
        if not explanation["chosen"] and self._entries and not self._entries[-1]["chosen"]:
            self._entries.pop()  # or a night of waiting would crowd out the day
        self._entries.append(explanation)
        path = journal_path()
        draft = path.with_suffix(f".{os.getpid()}")
        try:
            make_private_folder(path.parent)
            content = {"version": FORMAT_VERSION, "decisions": list(self._entries)}
            write_private(draft, json.dumps(content).encode())
            draft.replace(path)
        except OSError as error:
            had_failed, self._has_failed = self._has_failed, True
            return None if had_failed else f"{path} cannot be written: {error.strerror}"
        return None
