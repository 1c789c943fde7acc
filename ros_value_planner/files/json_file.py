"""Reading JSON."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.documents import Document
from ros_value_planner.files.limits import MAX_NESTING, TOO_DEEP
from ros_value_planner.files.names import folded
from ros_value_planner.files.text import NO_CHARACTER, is_text, read_text
from ros_value_planner.files.yaml_file import read_yaml


def read_json(path: Path, *, any_case: bool = False) -> Document:
    """With `any_case`, keys are `folded`, as in YAML."""
    place, key_for = Place(str(path)), cache(folded if any_case else str)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if (kept := mapping.setdefault(key_for(key), value)) is not value and kept != value:
                raise InputError(place, f"'{key}' is given twice, with two values")
        return mapping

    try:
        data = json.loads(read_text(path), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(Place(str(path), error.lineno), f"not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(place, TOO_DEEP) from None
    except ValueError:
        raise InputError(place, "it has too long a number") from None
    level = [data]
    for _ in range(MAX_NESTING + 1):
        if not is_text("".join(value for value in level if isinstance(value, str))):
            raise InputError(place, NO_CHARACTER)
        level = [inner for value in level for inner in _within(value)]
    if level:
        raise InputError(place, TOO_DEEP)
    return Document(str(path), data, {})


def _within(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return *value, *value.values()
    return value if isinstance(value, list) else ()


def read_yaml_or_json(path: Path) -> Document:
    return read_json(path, any_case=True) if path.suffix.lower() == ".json" else read_yaml(path)
