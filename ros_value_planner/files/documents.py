"""Checking parsed data against a model, with errors that give the line."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files.names import folded

FORMAT_VERSION = 1

KeyPath = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


def _checked_version(version: int) -> int:
    if version != FORMAT_VERSION:
        raise ValueError(f"this release reads format version {FORMAT_VERSION}, not {version}")
    return version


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
