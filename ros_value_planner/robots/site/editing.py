"""Writing one entry into a site file, leaving the rest as its owner wrote it."""

import io
import os
import shutil
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import FORMAT_VERSION, folded, parse_yaml, read_text
from ros_value_planner.files.private import open_private
from ros_value_planner.robots.site.site_file import Site, read_site

_NEW = f"version: {FORMAT_VERSION}\n"


def _text_of(path: Path) -> str:
    text = read_text(path) if path.exists() else ""
    is_blank = all(not line.partition("#")[0].strip() for line in text.splitlines())
    return f"{text.strip()}\n{_NEW}".lstrip() if is_blank else text


def site_so_far(path: Path) -> Site:
    return read_site(parse_yaml(_text_of(path), str(path)))


def _key_in(mapping: Any, name: str) -> Any:
    return next((key for key in mapping if folded(str(key)) == name), name)


def save_entry(path: Path, section: str, name: str, value: dict[str, Any] | list[Any]) -> None:
    yaml, text = YAML(), _text_of(path)
    yaml.width, yaml.preserve_quotes = 4096, True
    data = yaml.load(text.replace("\r\n", "\n"))
    key = _key_in(data, section)
    entries = data[key] = data.get(key) or CommentedMap()
    entry = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
    entry.fa.set_flow_style()
    entries[_key_in(entries, name)] = entry
    yaml.dump(data, written := io.StringIO())
    read_site(parse_yaml(written.getvalue(), f"{path}, with {name}"))
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        newline = "\r\n" if "\r\n" in text else "\n"
        with open_private(draft, "w", encoding="utf-8", newline=newline) as file:
            file.write(written.getvalue())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(Place(str(path)), f"cannot be written: {error.strerror}") from None
