"""The format of a robot file. docs/robot-file.md describes it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import (
    Document,
    KeyPath,
    Name,
    Section,
    VersionedFile,
    config_folder,
    folded,
    read_yaml,
)
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import Part

_TOKEN = r"(?!\w*__)[A-Za-z_]\w*"


def ros_name(text: str) -> str:
    if len(text) > 200 or not re.fullmatch(rf"(~?/)?{_TOKEN}(/{_TOKEN})*", text, re.ASCII):
        raise ValueError(f"'{text[:80]}' is not the name of a ROS topic, service or action")
    return text


def full_type(text: str, folder: str) -> str:
    if not (match := re.fullmatch(rf"(\w+)(?:/{folder})?/(\w+)", text, re.ASCII)):
        raise ValueError(f"expected a type such as package/{folder}/Name; found '{text[:80]}'")
    return f"{match[1]}/{folder}/{match[2]}"


def _lower(text: object) -> str:
    return folded(str(text))


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


RosName = Annotated[str, AfterValidator(ros_name)]
_Seconds = Annotated[float, Field(gt=0, le=86_400)]
_Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
_Variables = Annotated[
    tuple[Annotated[str, BeforeValidator(_lower)], ...], BeforeValidator(_listed)
]


class Reusing(Section):
    use: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        """A name alone stands for `use`."""
        check: Callable[[Any], Any] = super()._known_keys_only  # type: ignore[assignment]
        return check({"use": data} if isinstance(data, str) else data)


class CallEntry(Reusing):
    action: RosName | None = None
    service: RosName | None = None
    topic: RosName | None = None
    plansys2: RosName | None = None
    python: str | None = None
    ask: str | None = Field(None, max_length=1000)
    type: str = ""
    inputs: dict[str, Any] = Field(default_factory=dict, alias="with")
    send: dict[str, Any] | str = Field(default_factory=dict)
    deadline: _Seconds = 60
    when: str = ""
    succeeds_if: str = ""
    even_if_aborted: bool = False
    errors: dict[Annotated[ErrorType, BeforeValidator(_lower)], str] = Field(default_factory=dict)
    part: Annotated[Part, BeforeValidator(_lower)] | None = None
    result: Name | None = Field(None, alias="as")
    takes_effect: bool = False


_Calls = Annotated[tuple[CallEntry, ...], BeforeValidator(_listed), Field(max_length=50)]


class SkillEntry(Section):
    do: _Calls = ()
    stop: _Calls = ()
    before_next: _Calls = ()
    assumes: _Names = ()
    within: _Seconds = 5
    needs: str = ""
    reaches: _Variables = ()
    lifts: _Variables = ()


class ReadingEntry(Reusing):
    topic: RosName | None = None
    frame: str = ""
    type: str = ""
    fact: str = ""
    when: str = ""
    until: str = ""
    names: str = ""
    room: str = ""
    margin: float = Field(0.2, ge=0)
    quantity: str = ""
    value: str = ""
    between: tuple[float, ...] = Field((), min_length=2, max_length=2)
    step: float = Field(0, ge=0)
    stale_after: _Seconds | None = None


class CameraEntry(Section):
    topic: RosName
    frame: str = ""
    optical: bool | None = None
    range: float = Field(2.5, gt=0)
    horizontal: float = Field(60, gt=0, le=360)
    vertical: float = Field(45, gt=0, le=180)


class DetectionsEntry(Section):
    cameras: Annotated[tuple[CameraEntry, ...], BeforeValidator(_listed)] = Field(min_length=1)
    classes: dict[str, Name] = Field(min_length=1)
    on: Name | None = None
    inside: Name | None = Field(None, alias="in")
    shut: Name | None = None
    held: Name | None = None
    min_score: float = 0.5
    confirm_after: _Seconds = 1
    absent_after: _Seconds = 2


class FramesEntry(Section):
    base: str = "base_link"
    odom: str = "odom"
    tf: RosName = "tf"
    tf_static: RosName = "tf_static"


class ReachEntry(Section):
    lowest: float = -1000
    highest: float = 1000
    radius: float = Field(1000, gt=0)


class KeepoutEntry(Section):
    # Not Nav2's own names: a filter keeps one mask, so ours would replace the user's.
    mask: RosName = "house_rules/mask"
    info: RosName = "house_rules/filter_info"


class BindingsFile(VersionedFile):
    calls: dict[Name, CallEntry] = Field(default_factory=dict)
    readings: dict[Name, ReadingEntry] = Field(default_factory=dict)


class RobotFile(BindingsFile):
    site: str = ""
    frames: FramesEntry = FramesEntry()
    radius: float = Field(0.25, ge=0, le=10)
    reach: ReachEntry = ReachEntry()
    payload: float = Field(1e6, gt=0)
    skills: dict[Name, SkillEntry] = Field(default_factory=dict)
    other_skills: SkillEntry | None = None
    tell: _Calls = ()
    facts: tuple[ReadingEntry, ...] = ()
    detections: DetectionsEntry | None = None
    keepout: KeepoutEntry = KeepoutEntry()


@cache
def bundled_bindings() -> tuple[BindingsFile, Document]:
    document = read_yaml(config_folder() / "bindings.yaml")
    return document.parse(BindingsFile), document


E = TypeVar("E", bound=Reusing)


@dataclass(frozen=True)
class Layer(Generic[E]):
    entry: E
    document: Document
    path: KeyPath

    def place(self, *keys: str | int) -> Place:
        return self.document.place(*self.path, *keys)


@dataclass(frozen=True)
class Layers(Generic[E]):
    """An entry, and then each that it is laid over by `use`."""

    all: tuple[Layer[E], ...]

    @classmethod
    def of(cls, top: Layer[E], own: Mapping[str, E], section: str) -> Self:
        """The file's own entries hide the bundled ones, except from one that uses its own name."""
        layers, (bundled, library) = [top], bundled_bindings()
        sources = (own, top.document), (getattr(bundled, section), library)
        while name := layers[-1].entry.use:
            found = (Layer(e[name], d, (section, name)) for e, d in sources if name in e)
            fresh = (new for new in found if all(new.entry is not old.entry for old in layers))
            if (layer := next(fresh, None)) is None:
                cause = unknown(section[:-1], name, {n for entries, _ in sources for n in entries})
                cause = f"'{name}' uses itself" if name in own else cause
                raise InputError(layers[-1].place("use"), cause)
            layers.append(layer)
        return cls(tuple(layers))

    @property
    def merged(self) -> E:
        given = {
            key: getattr(self.giving(key).entry, key)
            for key in type(self.all[0].entry).model_fields
        }
        return self.all[0].entry.model_copy(update=given)

    def giving(self, key: str) -> Layer[E]:
        return next(
            (layer for layer in self.all if key in layer.entry.model_fields_set), self.all[0]
        )

    def error(self, cause: str, *keys: str | int) -> InputError:
        """At the user's own entry."""
        return InputError(self.all[0].place(*keys), cause)
