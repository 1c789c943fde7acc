"""A page as one HTML text, with a policy that lets it run its own script and load nothing."""

import base64
import hashlib
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from ros_value_planner.tools.pages.entries import as_json

_VIEWS = (
    "dom",
    "run",
    "home",
    "now",
    "timeline",
    "values",
    "decisions",
    "requests",
    "forest",
    "troubles",
    "alerts",
    "details",
    "app",
)


class Page(NamedTuple):
    html: str
    policy: str


def document(main: str, data: Any) -> Page:
    """`main` names the script that starts it."""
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
