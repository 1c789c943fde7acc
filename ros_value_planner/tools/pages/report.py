"""The HTML report of a bag."""

from typing import Any

from ros_value_planner.files.outputs import OutputFormat
from ros_value_planner.tools.analysed import Analysis
from ros_value_planner.tools.pages.document import document
from ros_value_planner.tools.pages.entries import Entries, Entry

# The page has these already, as entries.
_LEFT_OUT = {"actions", "recoveries", "final_state", "final_quantities", "dry_run_calls"}


def _is_report(head: bytes) -> bool:
    return head.startswith(b"<!doctype html>") and b"<title>Value planner</title>" in head


REPORT = OutputFormat("a report of `analyze`", _is_report)


class Report:
    def __init__(self) -> None:
        self._maker = Entries()
        self._entries: list[Entry] = []

    def take(self, record: Any) -> None:
        self._entries += self._maker.of(record)

    def html(self, analysis: Analysis) -> str:
        summary = {key: value for key, value in analysis.result.items() if key not in _LEFT_OUT}
        return document("report", {"entries": self._entries, "summary": summary}).html
