"""Reading a JSON file into a Document."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.documents import Document, fold_case
from ros_value_planner.files.limits import MAX_NESTING, TOO_DEEP
from ros_value_planner.files.text import INVALID_ESCAPE, has_only_valid_characters, read_text
from ros_value_planner.files.yaml_file import read_yaml


def read_json(path: Path, *, any_case: bool = False) -> Document:
    """Read a JSON file. With `any_case`, the case of keys is folded, as it is for YAML."""
    place = Place(str(path))
    key_for = cache(fold_case if any_case else str)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            first = mapping.setdefault(key_for(key), value)
            if first is not value and first != value:
                raise InputError(place, f"'{key}' is given twice, with two values")
        return mapping

    try:
        data = json.loads(read_text(path), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(Place(str(path), error.lineno), f"not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(place, TOO_DEEP) from None
    except ValueError:
        raise InputError(place, "a number in it has too many digits") from None
    _check_depth_and_characters(data, place)
    return Document(str(path), data, {})


def _check_depth_and_characters(data: Any, place: Place) -> None:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        if not has_only_valid_characters(
            "".join(value for value in level if isinstance(value, str))
        ):
            raise InputError(place, INVALID_ESCAPE)
        level = [child for value in level for child in _children(value)]
    if level:
        raise InputError(place, TOO_DEEP)


def _children(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return *value, *value.values()
    return value if isinstance(value, list) else ()


def read_yaml_or_json(path: Path) -> Document:
    """Read a file as JSON if its name ends in .json, and otherwise as YAML."""
    return read_json(path, any_case=True) if path.suffix.lower() == ".json" else read_yaml(path)
