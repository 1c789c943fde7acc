"""Writes an analysis as one CSV table."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any

from ros_value_planner.files.outputs import OutputFormat

_COLUMNS = "kind", "name", "value", "time", "outcome", "detail"
_FIGURES = (
    "partial",
    "finished",
    "seconds",
    "objects",
    "persona",
    "method",
    "weights",
    "value_gain",
    "value_lost",
    "believed_gain",
    "weighted_gain",
    "metrics",
    "decisions",
    "critic_rounds",
    "faults",
    "model",
    "time",
    "error_matrix",
)
# For each list in the analysis: the `kind` of its rows, and the keys that fill the other columns.
_LISTS = {
    "subgoals": ("subgoal", "description", "goal", "time", "outcome", "reason"),
    "actions": ("action", "action", "duration", "time", "outcome", "detail"),
    "recoveries": ("recovery", "action", "error", "time", "remedy", "detail"),
    "failures": ("failure", "subgoal", "root_cause", "time", "", "detail"),
    "alerts": ("alert", "id", "kind", "time", "cleared", "text"),
}
_FORMULA_STARTS = tuple("=+-@\t\r")
_HEADER = ",".join(_COLUMNS).encode()

TABLE = OutputFormat("a table of `analyze`", lambda head: head.splitlines()[0] == _HEADER)


def as_csv(analysis: Mapping[str, Any]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for row in _rows(analysis):
        padding = [""] * (len(_COLUMNS) - len(row))
        writer.writerow([*map(_escape_formula, row), *padding])
    return text.getvalue()


def _rows(analysis: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
    for name in filter(analysis.__contains__, _FIGURES):
        yield from (("figure", *entry) for entry in _flatten(name, analysis[name]))
    for name, topic in analysis["topics"].items():
        yield "topic", name, topic["count"], "", "", topic["type"]
    for key, (kind, *fields) in _LISTS.items():
        yield from ((kind, *map(entry.get, fields)) for entry in analysis.get(key, ()))
    for key, kind in (("fallbacks", "fallback"), ("flaws", "flaw"), ("missing", "missing")):
        yield from ((kind, "", "", "", "", text) for text in analysis.get(key, ()))


def _flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield each value in nested mappings, with its keys joined by dots."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _flatten(f"{name}.{key}", inner)
    else:
        yield name, value


def _escape_formula(value: Any) -> Any:
    """Quote text that starts like a formula, because a spreadsheet would run it."""
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value
