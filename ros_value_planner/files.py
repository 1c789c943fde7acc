"""Reading the user's files into validated models, with errors that give the line."""

import contextlib
import json
import os.path
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_origin

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from ros_value_planner.errors import InputError, Place, unknown

MAX_FILE_BYTES = 20_000_000
MAX_YAML_VALUES = 500_000
MAX_NESTING = 64
MAX_NAME_LENGTH = 200
MAX_OBJECTS = 50_000
FORMAT_VERSION = 1
_KEPT_CHARACTERS = 30_000
_STANDARD_TAG = "tag:yaml.org,2002:"

TOO_DEEP = f"nested more than {MAX_NESTING} deep"
TOO_MANY_OBJECTS = f"more than the limit of {MAX_OBJECTS:,} objects"
_TOO_MANY = f"more than {MAX_YAML_VALUES:,} keys and values, aliases included"
_NO_CHARACTER = "an escape with \\ stands for no character; write the character itself"

KeyPath = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)

_texts_read: ContextVar[dict[Path, str]] = ContextVar("texts_read")


@cache
def config_folder() -> Path:
    """The bundled config/: in the checkout, or under the prefix that pip or colcon installed to."""
    package = Path(__file__).parent
    if (package.parent / "package.xml").is_file():
        return package.parent / "config"
    shared = (prefix / "share" / package.name / "config" for prefix in package.parents)
    return next(folder for folder in shared if folder.is_dir())


def user_path(text: str) -> Path:
    """Unlike Path.expanduser, this leaves a `~` that names nobody for the reader to complain of."""
    return Path(os.path.expanduser(text))


def bundled_or_path(name: str, folder: str, what: str) -> Path:
    """Resolve `name` as one of the bundled files in config/`folder`, or else as a path."""
    bundled = {path.stem: path for path in (config_folder() / folder).glob("*.yaml")}
    if name.lower() in bundled:
        return bundled[name.lower()]
    path = user_path(name)
    if not (os.path.isfile(path) or path.suffix or "/" in name):
        raise InputError(Place(what), unknown(what, name, bundled))
    return path


@contextlib.contextmanager
def noting_texts() -> Iterator[dict[Path, str]]:
    """Each file that is read meanwhile, as it was then."""
    token = _texts_read.set({})
    try:
        yield _texts_read.get()
    finally:
        _texts_read.reset(token)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(Place(str(path)), f"larger than the limit of {MAX_FILE_BYTES:,} bytes")
        text = _texts_read.get({})[path] = content.decode("utf-8-sig")
        return text
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(Place(str(path), line), "not UTF-8 text; save it as UTF-8") from None


def folded(text: str) -> str:
    """One spelling for a name in any case, whether its accents are joined to their letters."""
    return unicodedata.normalize("NFC", text.strip().lower())


def checked_name(text: str) -> str:
    if len(name := folded(text)) > MAX_NAME_LENGTH:
        raise ValueError(f"a name may have {MAX_NAME_LENGTH} characters")
    # Not \w, which leaves out the vowel signs of Hindi, Thai and other scripts.
    if not (name[:1].isalpha() and name.replace("-", "_").isidentifier()):
        raise ValueError(
            f"'{text}' is not a name: use letters, digits, _ and -, and start with a letter"
        )
    return name


def as_name(text: str) -> str:
    """For a name from another program's file, which may have spaces and punctuation."""
    return "".join(c if f"_{c}".isidentifier() or c == "-" else "_" for c in folded(text))


def _checked_version(version: int) -> int:
    if version != FORMAT_VERSION:
        raise ValueError(f"this release reads format version {FORMAT_VERSION}, not {version}")
    return version


Name = Annotated[str, AfterValidator(checked_name)]


class Section(BaseModel):
    """A mapping with fixed keys. A key left empty counts as absent."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def key_names(cls) -> set[str]:
        return {field.alias or name for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {} if data is None else data
        known = cls.key_names()
        for key in data:
            if key not in known:
                context = {"key": key, "cause": unknown("key", key, known)}
                raise PydanticCustomError("unknown_key", "{cause}", context)
        fields = cls.model_fields.items()
        choices = {f.alias or name for name, f in fields if get_origin(f.annotation) is Literal}
        given = {key: value for key, value in data.items() if value is not None}
        return given | {key: folded(str(given[key])) for key in choices & given.keys()}


class VersionedFile(Section):
    version: Annotated[int, AfterValidator(_checked_version)] = FORMAT_VERSION


@dataclass(frozen=True)
class Document:
    """Parsed data that remembers the line of each value."""

    source: str
    data: Any
    lines: dict[KeyPath, int]

    def place(self, *path: str | int) -> Place:
        prefixes = (path[:length] for length in range(len(path), -1, -1))
        return Place(self.source, next((self.lines[p] for p in prefixes if p in self.lines), None))

    def parse(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.data)
        except ValidationError as failure:
            error = failure.errors()[0]
        path = [part for part in error["loc"] if part != "[key]"]
        cause = error["msg"].removeprefix("Value error, ")
        match error["type"]:
            case "missing":
                cause = f"the key '{path.pop()}' is missing"
            case "model_type" | "dict_type":
                cause = "expected 'key: value' pairs"
            case "list_type" | "tuple_type":
                cause = "expected a list, such as [a, b]"
            case "unknown_key" | "value_error":
                pass
            case _ if isinstance(error["input"], str):
                cause = f"{cause}; found '{error['input'][:60]}'"
        where = f"{'.'.join(map(str, path))}: " if path else ""
        if error["type"] == "unknown_key":
            path.append(error["ctx"]["key"])
        raise InputError(self.place(*path), where + cause[0].lower() + cause[1:])


class _YamlValues:
    """Turns YAML nodes into plain data, with keys `folded`.

    Scalars stay text, for the model to convert: YAML's own guesses turn `on` and `no` into
    booleans, and `1_0` into ten.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[KeyPath, int] = {}
        self._values = self._characters = 0

    def convert(self, node: yaml.Node, path: KeyPath, depth: int = 0) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        self._values += 1
        if self._values > MAX_YAML_VALUES:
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
        self._characters += len(node.value)
        if self._characters > MAX_FILE_BYTES:
            raise self._error(node, f"more than {MAX_FILE_BYTES:,} characters, aliases included")
        if not _is_text(node.value):
            raise self._error(node, _NO_CHARACTER)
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
            key = folded(self.convert(key_node, path) or key_node.value)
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


def _is_text(text: str) -> bool:
    """An escape can write what no path and no ROS message can hold."""
    return not re.search(r"[\0\ud800-\udfff]", text)


@lru_cache(maxsize=32)
def _composed_once(text: str) -> Any:
    """Several nodes of one process read the same configuration, and composing it is slow."""
    return yaml.compose(text, yaml.SafeLoader)


def _composed_if_within_limits(text: str, source: str) -> Any:
    """libyaml counts in a twentieth of the time. It cannot do the reading: it refuses {a:, b:}."""
    values = depth = 0
    with contextlib.suppress(yaml.YAMLError):
        for event in yaml.parse(text, yaml.CSafeLoader):
            values += isinstance(event, yaml.NodeEvent)
            if values > MAX_YAML_VALUES or depth > MAX_NESTING + 1:
                place = Place(source, event.start_mark.line + 1 if event.start_mark else None)
                raise InputError(place, TOO_DEEP if depth > MAX_NESTING else _TOO_MANY)
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
    return yaml.compose(text, yaml.SafeLoader)


def parse_yaml(text: str, source: str) -> Document:
    try:
        is_small = len(text) < _KEPT_CHARACTERS
        root = _composed_once(text) if is_small else _composed_if_within_limits(text, source)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(Place(source, line), f"not valid YAML: {_cause(error, text)}") from None
    except yaml.reader.ReaderError as error:
        place = Place(source, text.count("\n", 0, error.position) + 1)
        cause = f"not valid YAML: found the character '{text[error.position]}'"
        raise InputError(place, cause) from None
    except RecursionError:
        raise InputError(Place(source), TOO_DEEP) from None
    except (ValueError, OverflowError):
        raise InputError(Place(source), _NO_CHARACTER) from None
    if root is None:
        raise InputError(Place(source), "the file is empty")
    values = _YamlValues(source)
    return Document(source, values.convert(root, ()), values.lines)


def _cause(error: yaml.MarkedYAMLError, text: str) -> str:
    problem, line = str(error.problem), error.problem_mark.line if error.problem_mark else 0
    if "'\\t'" in problem:
        return "found a tab; use spaces"
    if "\xa0" in "".join(text.splitlines()[max(0, line - 1) : line + 1]):
        return "found a non-breaking space here or just above; use a plain one"
    if "'?'" in problem:
        return "inside { } or [ ], put quotes around text that has a ?"
    if error.context and error.context_mark:
        return f"{problem} ({error.context} on line {error.context_mark.line + 1})"
    return problem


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
        if not _is_text("".join(value for value in level if isinstance(value, str))):
            raise InputError(place, _NO_CHARACTER)
        level = [inner for value in level for inner in _within(value)]
    if level:
        raise InputError(place, TOO_DEEP)
    return Document(str(path), data, {})


def _within(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return *value, *value.values()
    return value if isinstance(value, list) else ()


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path), str(path))


def read_yaml_or_json(path: Path) -> Document:
    return read_json(path, any_case=True) if path.suffix.lower() == ".json" else read_yaml(path)
