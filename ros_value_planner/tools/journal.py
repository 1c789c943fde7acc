"""Saves the explanations of the latest decisions, so that `why` can answer after the run."""

import json
import os
from collections import deque
from pathlib import Path

from ros_value_planner.files import FORMAT_VERSION, VersionedFile, own_folder, read_json
from ros_value_planner.files.private import make_private_folder, write_private
from ros_value_planner.tools.explanation import Explanation

_MAX_ENTRIES = 50


class JournalFile(VersionedFile):
    """The format of the journal's file."""

    decisions: list[Explanation]


def journal_path() -> Path:
    return own_folder() / "decisions.json"


def read_journal() -> list[Explanation]:
    """Return the saved explanations, the oldest first. The list is empty if there is no file."""
    path = journal_path()
    return read_json(path).parse(JournalFile).decisions if os.path.isfile(path) else []


class Journal:
    """Writes the latest explanations to the journal's file."""

    def __init__(self) -> None:
        self._entries: deque[Explanation] = deque(maxlen=_MAX_ENTRIES)
        self._has_failed = False

    def add(self, explanation: Explanation) -> str | None:
        """Add an explanation and rewrite the file. On the first failure only, return the reason."""
        if not explanation["chosen"] and self._entries and not self._entries[-1]["chosen"]:
            # Keep only the last of consecutive waits, or one idle night would fill the journal.
            self._entries.pop()
        self._entries.append(explanation)
        path = journal_path()
        draft = path.with_suffix(f".{os.getpid()}")
        try:
            make_private_folder(path.parent)
            content = {"version": FORMAT_VERSION, "decisions": list(self._entries)}
            write_private(draft, json.dumps(content).encode())
            draft.replace(path)
        except OSError as error:
            if not self._has_failed:
                self._has_failed = True
                return f"{path} cannot be written: {error.strerror}"
        return None
