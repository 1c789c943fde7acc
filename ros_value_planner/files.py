"""Reading the user's files into validated models, with errors that give the line."""

import contextlib
import json
import os.path
import re
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from ros_value_planner.errors import InputError, Place, unknown

MAX_FILE_BYTES = 20_000_000
MAX_YAML_VALUES = 500_000
MAX_NESTING = 64
FORMAT_VERSION = 1
_KEPT_CHARACTERS = 30_000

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


def checked_name(text: str) -> str:
    name = text.strip().lower()
    if not re.fullmatch(r"[^\W\d_][\w-]*", name):
        raise ValueError(
            f"'{text}' is not a name: use letters, digits, _ and -, and start with a letter"
        )
    return name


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
        for key in data:
            if key not in cls.key_names():
                context = {"key": key, "cause": unknown("key", key, cls.key_names())}
                raise PydanticCustomError("unknown_key", "{cause}", context)
        return {key: value for key, value in data.items() if value is not None}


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
    """Turns YAML nodes into plain data, with keys in lower case.

    Scalars stay text, for the model to convert: YAML's own guesses turn `on` and `no` into
    booleans, and `1_0` into ten.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[KeyPath, int] = {}

    def convert(self, node: yaml.Node, path: KeyPath) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        if len(self.lines) > MAX_YAML_VALUES:
            raise self._error(node, f"more than {MAX_YAML_VALUES:,} values, aliases included")
        if len(path) > MAX_NESTING:
            raise self._error(node, f"nested more than {MAX_NESTING} deep")
        if isinstance(node, yaml.SequenceNode):
            return [self.convert(item, (*path, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise self._error(key_node, "expected a plain key; quote text that starts with {")
            key = key_node.value.lower()
            if key in mapping:
                first = self.lines[(*path, key)]
                raise self._error(key_node, f"'{key}' is given twice, first on line {first}")
            self.lines[(*path, key)] = key_node.start_mark.line + 1
            mapping[key] = self.convert(value_node, (*path, key))
        return mapping

    def _error(self, node: yaml.Node, cause: str) -> InputError:
        return InputError(Place(self.source, node.start_mark.line + 1), cause)


@lru_cache(maxsize=32)
def _composed_once(text: str) -> Any:
    """Several nodes of one process read the same configuration, and composing it is slow."""
    return yaml.compose(text, yaml.SafeLoader)


def parse_yaml(text: str, source: str) -> Document:
    try:
        root = (_composed_once if len(text) < _KEPT_CHARACTERS else _composed_once.__wrapped__)(
            text
        )
    except yaml.MarkedYAMLError as error:
        cause = f"not valid YAML: {error.problem}"
        if "'\\t'" in cause:
            cause = "not valid YAML: found a tab; use spaces"
        elif error.problem_mark and "\xa0" in "".join(
            text.splitlines()[max(0, error.problem_mark.line - 1) : error.problem_mark.line + 1]
        ):
            cause = "not valid YAML: found a non-breaking space here or just above; use a plain one"
        elif "'?'" in cause:
            cause = "not valid YAML: inside { } or [ ], put quotes around text that has a ?"
        elif error.context and error.context_mark:
            cause += f" ({error.context} on line {error.context_mark.line + 1})"
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(Place(source, line), cause) from None
    except yaml.reader.ReaderError as error:
        place = Place(source, text.count("\n", 0, error.position) + 1)
        raise InputError(place, f"not valid YAML: {error.reason}") from None
    except RecursionError:
        raise InputError(Place(source), f"nested more than {MAX_NESTING} deep") from None
    if root is None:
        raise InputError(Place(source), "the file is empty")
    values = _YamlValues(source)
    return Document(source, values.convert(root, ()), values.lines)


def read_json(path: Path) -> Document:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if mapping.setdefault(key, value) != value:
                raise InputError(Place(str(path)), f"'{key}' is given twice, with two values")
        return mapping

    try:
        data = json.loads(read_text(path), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(Place(str(path), error.lineno), f"not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(Place(str(path)), "nested too deeply, or has too long a number") from None
    return Document(str(path), data, {})


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path), str(path))
