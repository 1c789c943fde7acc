"""Builds the HTML of both pages, and collects the entries of a bag's report."""

import base64
import hashlib
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from ros_value_planner.files.outputs import OutputFormat
from ros_value_planner.tools.analysis import Analysis
from ros_value_planner.tools.pages.entries import Entry, EntryBuilder, as_json

# The report leaves these keys out of its summary, because its entries have the same data.
_LEFT_OUT = {"actions", "recoveries", "final_state", "final_quantities", "dry_run_calls"}


def _is_report(head: bytes) -> bool:
    return head.startswith(b"<!doctype html>") and b"<title>Value planner</title>" in head


REPORT = OutputFormat("a report of `analyze`", _is_report)


class Report:
    """The HTML report of a bag. Give it each record with `take`, and then call `html`."""

    def __init__(self) -> None:
        self._builder = EntryBuilder()
        self._entries: list[Entry] = []

    def take(self, record: Any) -> None:
        self._entries += self._builder.entries_for(record)

    def html(self, analysis: Analysis) -> str:
        summary = {key: value for key, value in analysis.result.items() if key not in _LEFT_OUT}
        return build_page("report", {"entries": self._entries, "summary": summary}).html


_VIEWS = (
    "dom",
    "run",
    "home",
    "now",
    "timeline",
    "values",
    "decisions",
    "requests",
    "orders",
    "household",
    "forest",
    "troubles",
    "alerts",
    "details",
    "app",
)


class Page(NamedTuple):
    """An HTML document, and its content security policy."""

    html: str
    policy: str


def build_page(main: str, data: Any) -> Page:
    """Return one HTML document that contains its style, scripts and data.

    `main` names the script that starts the page. The policy allows only the page's own script and
    style, and no connection to another server.
    """
    style = _asset("page.css")
    script = '"use strict";\n' + "\n".join(_asset(f"{name}.js") for name in (*_VIEWS, main))
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'"
    )
    parts = {"policy": policy, "style": style, "script": script, "data": as_json(data)}
    return Page(Template(_asset("page.html")).substitute(parts), policy)


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
