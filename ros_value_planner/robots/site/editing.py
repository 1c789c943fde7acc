"""Writes one entry into a site file, and keeps the file's comments and layout."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import FORMAT_VERSION, fold_case, parse_yaml, read_text
from ros_value_planner.files.private import replace_file
from ros_value_planner.robots.site.site_file import Site, read_site

_EMPTY_SITE = f"version: {FORMAT_VERSION}\n"


def read_site_or_empty(path: Path) -> Site:
    """Read a site file. A missing or blank file gives an empty site."""
    return read_site(parse_yaml(_read_or_start(path), str(path)))


def save_entry(path: Path, section: str, name: str, value: dict[str, Any] | list[Any]) -> None:
    """Add or replace the entry `name` in a section of the site file.

    Raises InputError, and leaves the file unchanged, if the result is invalid or cannot be written.
    """
    old_text = _read_or_start(path)
    new_text = _with_entry(old_text, section, name, value)
    read_site(parse_yaml(new_text, f"{path}, with {name}"))
    try:
        replace_file(path, new_text, newline="\r\n" if "\r\n" in old_text else "\n")
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot be written: {error.strerror}") from None


def _read_or_start(path: Path) -> str:
    """Return the file's text. If it is missing or has only comments, add the version line."""
    text = read_text(path) if path.exists() else ""
    has_content = any(line.partition("#")[0].strip() for line in text.splitlines())
    if has_content:
        return text
    return f"{text.strip()}\n{_EMPTY_SITE}".lstrip()


def _with_entry(text: str, section: str, name: str, value: dict[str, Any] | list[Any]) -> str:
    yaml = YAML()
    yaml.width = 4096
    yaml.preserve_quotes = True
    data = yaml.load(text.replace("\r\n", "\n"))
    section_key = _key_as_written(data, section)
    entries = data.get(section_key) or CommentedMap()
    data[section_key] = entries
    entry = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    entry.fa.set_flow_style()
    entries[_key_as_written(entries, name)] = entry
    output = io.StringIO()
    yaml.dump(data, output)
    return output.getvalue()


def _key_as_written(mapping: Any, name: str) -> Any:
    """Return the key that matches `name` in any letter case, or `name` if there is none."""
    return next((key for key in mapping if fold_case(str(key)) == name), name)
