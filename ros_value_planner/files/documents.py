"""Validating parsed data and the names in it, with errors that give the line."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Literal, TypeVar, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files.limits import MAX_NAME_LENGTH

FORMAT_VERSION = 1

KeyPath = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


def fold_case(text: str) -> str:
    """Return the text stripped, in lower case, and with accents in one Unicode form (NFC)."""
    return unicodedata.normalize("NFC", text.strip().lower())


def checked_name(text: str) -> str:
    """Return the normalised name. Raise ValueError if it is too long or is not a valid name."""
    name = fold_case(text)
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"a name may have {MAX_NAME_LENGTH} characters")
    # The pattern \w would reject the vowel signs of Hindi, Thai and other scripts.
    if not (name[:1].isalpha() and name.replace("-", "_").isidentifier()):
        raise ValueError(
            f"'{text}' is not a name: use letters, digits, _ and -, and start with a letter"
        )
    return name


def sanitize_name(text: str) -> str:
    """Convert a name from another program's file, replacing spaces and punctuation by `_`."""
    return "".join(c if f"_{c}".isidentifier() or c == "-" else "_" for c in fold_case(text))


Name = Annotated[str, AfterValidator(checked_name)]


# Annotate an enum field with this to accept its values in any case.
AnyCase = BeforeValidator(lambda text: fold_case(str(text)))


def one_of(what: str, choices: type[StrEnum]) -> BeforeValidator:
    """Like AnyCase, for an enum of a message. Its empty value means "not set", and is refused."""
    known = [str(choice) for choice in choices if choice]

    def check(text: object) -> str:
        name = fold_case(str(text))
        if name not in known:
            raise ValueError(unknown(what, name, known))
        return name

    return BeforeValidator(check)


def _checked_version(version: int) -> int:
    if version != FORMAT_VERSION:
        raise ValueError(f"this release reads format version {FORMAT_VERSION}, not {version}")
    return version


class Section(BaseModel):
    """The base class of a mapping with fixed keys. A key with an empty value counts as absent."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def key_names(cls) -> set[str]:
        """Return the keys as they are written in a file."""
        return {field.alias or name for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        """Reject unknown keys, drop empty values, and fold the case of fixed choices."""
        if not isinstance(data, dict):
            return {} if data is None else data
        known = cls.key_names()
        for key in data:
            if key not in known:
                context = {"key": key, "cause": unknown("key", key, known)}
                raise PydanticCustomError("unknown_key", "{cause}", context)
        given = {key: value for key, value in data.items() if value is not None}
        for name, field in cls.model_fields.items():
            key = field.alias or name
            if key in given and get_origin(field.annotation) is Literal:
                given[key] = fold_case(str(given[key]))
        return given


class VersionedFile(Section):
    """The base class of a whole file, which may state its format version."""

    version: Annotated[int, AfterValidator(_checked_version)] = FORMAT_VERSION


@dataclass(frozen=True)
class Document:
    """Parsed data, with the line on which each value was written."""

    source: str
    data: Any
    lines: dict[KeyPath, int]

    def place(self, *path: str | int) -> Place:
        """Return the location of the value at `path`, or of its nearest parent that has one."""
        for length in range(len(path), -1, -1):
            if path[:length] in self.lines:
                return Place(self.source, self.lines[path[:length]])
        return Place(self.source)

    def parse(self, model: type[M]) -> M:
        """Validate the data with `model`. Raise InputError for the first problem."""
        try:
            return model.model_validate(self.data)
        except ValidationError as failure:
            error = failure.errors()[0]
        raise self._input_error(error)

    def _input_error(self, error: ErrorDetails) -> InputError:
        """Reword one of pydantic's errors, and add its line."""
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
        return InputError(self.place(*path), where + cause[0].lower() + cause[1:])
