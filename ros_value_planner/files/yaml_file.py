"""Reading a YAML file into a Document."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files.documents import Document, KeyPath, fold_case
from ros_value_planner.files.limits import MAX_FILE_BYTES, MAX_NESTING, MAX_YAML_VALUES, TOO_DEEP
from ros_value_planner.files.text import INVALID_ESCAPE, has_only_valid_characters, read_text

# The node tree of a text that is shorter than this is cached.
_MAX_CACHED_CHARACTERS = 30_000
_STANDARD_TAG = "tag:yaml.org,2002:"
_TOO_MANY = f"more than {MAX_YAML_VALUES:,} keys and values, aliases included"


class _NodeConverter:
    """Converts YAML nodes to plain data, and folds the case of keys.

    Scalars stay as text, and the pydantic model converts them. YAML's own rules would turn `on` and
    `no` into booleans, and `1_0` into ten.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[KeyPath, int] = {}
        self._value_count = 0
        self._character_count = 0

    def convert(self, node: yaml.Node, path: KeyPath, depth: int = 0) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        self._value_count += 1
        if self._value_count > MAX_YAML_VALUES:
            raise self._error(node, _TOO_MANY)
        if depth > MAX_NESTING:
            raise self._error(node, TOO_DEEP)
        if not node.tag.startswith(_STANDARD_TAG):
            raise self._error(node, f"YAML takes '{node.tag}' for a tag; put the text in quotes")
        if isinstance(node, yaml.SequenceNode):
            return [self.convert(item, (*path, i), depth + 1) for i, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path, depth + 1)
        return None if node.tag == f"{_STANDARD_TAG}null" else self._text(node)

    def _text(self, node: yaml.Node) -> str:
        self._character_count += len(node.value)
        if self._character_count > MAX_FILE_BYTES:
            raise self._error(node, f"more than {MAX_FILE_BYTES:,} characters, aliases included")
        if not has_only_valid_characters(node.value):
            raise self._error(node, INVALID_ESCAPE)
        return str(node.value)

    def _mapping(self, node: yaml.MappingNode, path: KeyPath, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merged: list[yaml.Node] = []
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise self._error(key_node, "expected a plain key; quote text that starts with {")
            if key_node.tag == f"{_STANDARD_TAG}merge":
                is_list = isinstance(value_node, yaml.SequenceNode)
                merged += value_node.value if is_list else [value_node]
                continue
            key = fold_case(self.convert(key_node, path) or key_node.value)
            if key in mapping:
                first = self.lines[(*path, key)]
                raise self._error(key_node, f"'{key}' is given twice, first on line {first}")
            self.lines[(*path, key)] = key_node.start_mark.line + 1
            mapping[key] = self.convert(value_node, (*path, key), depth)
        for other in merged:
            if not isinstance(other, yaml.MappingNode):
                raise self._error(node, "'<<' takes 'key: value' pairs, or an alias of some")
            inherited = self.convert(other, (*path, "<<"), depth)
            mapping |= {key: value for key, value in inherited.items() if key not in mapping}
        return mapping

    def _error(self, node: yaml.Node, cause: str) -> InputError:
        return InputError(Place(self.source, node.start_mark.line + 1), cause)


@lru_cache(maxsize=32)
def _compose_cached(text: str) -> Any:
    """Compose with a cache: it is slow, and the nodes in one process read the same files."""
    return yaml.compose(text, yaml.SafeLoader)


def _compose_within_limits(text: str, source: str) -> Any:
    """Check the size limits with libyaml, and then compose with the Python parser.

    libyaml is twenty times faster, but it cannot do the composing, because it rejects {a:, b:}.
    """
    values = 0
    depth = 0
    for event in yaml.parse(re.sub(r":(?=[,\]}])", ": ", text), yaml.CSafeLoader):
        if isinstance(event, yaml.NodeEvent):
            values += 1
        if values > MAX_YAML_VALUES or depth > MAX_NESTING + 1:
            place = Place(source, event.start_mark.line + 1 if event.start_mark else None)
            raise InputError(place, TOO_DEEP if depth > MAX_NESTING else _TOO_MANY)
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
    return yaml.compose(text, yaml.SafeLoader)


def parse_yaml(text: str, source: str) -> Document:
    """Parse YAML text. Raise InputError, naming `source`, if it is invalid, empty or too large."""
    try:
        is_small = len(text) < _MAX_CACHED_CHARACTERS
        root = _compose_cached(text) if is_small else _compose_within_limits(text, source)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(
            Place(source, line), f"not valid YAML: {_explain_syntax_error(error, text)}"
        ) from None
    except yaml.reader.ReaderError as error:
        found = chr(error.character)
        place = Place(source, text.count("\n", 0, text.find(found)) + 1)
        raise InputError(place, f"not valid YAML: found the character '{found}'") from None
    except RecursionError:
        raise InputError(Place(source), TOO_DEEP) from None
    except (ValueError, OverflowError):
        raise InputError(Place(source), INVALID_ESCAPE) from None
    if root is None:
        raise InputError(Place(source), "the file is empty")
    values = _NodeConverter(source)
    return Document(source, values.convert(root, ()), values.lines)


def _explain_syntax_error(error: yaml.MarkedYAMLError, text: str) -> str:
    """Explain a syntax error, with advice for the most common mistakes."""
    problem = str(error.problem)
    line = error.problem_mark.line if error.problem_mark else 0
    lines = text.splitlines()
    if "'\\t'" in problem or re.match(r" *\t", "".join(lines[line : line + 1])):
        return "found a tab; use spaces"
    if "\xa0" in "".join(lines[max(0, line - 1) : line + 1]):
        return "found a non-breaking space here or just above; use a plain one"
    if "'?'" in problem:
        return "inside { } or [ ], put quotes around text that has a ?"
    if error.context and error.context_mark:
        return f"{problem} ({error.context} on line {error.context_mark.line + 1})"
    return problem


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path), str(path))
