"""The format of a robot file. docs/robot-file.md describes it."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ros_value_planner.files import (
    Name,
    Section,
    VersionedFile,
    fold_case,
)
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import Part

_NAME_PART = r"(?!\w*__)[A-Za-z_]\w*"


def checked_ros_name(text: str) -> str:
    """Return the text if it is a valid ROS name. Otherwise, raise ValueError."""
    if len(text) > 200 or not re.fullmatch(rf"(~?/)?{_NAME_PART}(/{_NAME_PART})*", text, re.ASCII):
        raise ValueError(f"'{text[:80]}' is not the name of a ROS topic, service or action")
    return text


def full_type(text: str, folder: str) -> str:
    """Return a ROS type as package/folder/Name, even if it lacks the folder. Raises ValueError."""
    match = re.fullmatch(rf"(\w+)(?:/{folder})?/(\w+)", text, re.ASCII)
    if not match:
        raise ValueError(f"expected a type such as package/{folder}/Name; found '{text[:80]}'")
    return f"{match[1]}/{folder}/{match[2]}"


def _folded(text: object) -> str:
    return fold_case(str(text))


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


RosName = Annotated[str, AfterValidator(checked_ros_name)]
_Seconds = Annotated[float, Field(gt=0, le=86_400)]
_Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list)]
_Variables = Annotated[
    tuple[Annotated[str, BeforeValidator(_folded)], ...], BeforeValidator(_as_list)
]


class InheritingEntry(Section):
    """An entry that can inherit the keys of a named entry, by `use`."""

    use: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        """Read a name alone as `{use: name}`."""
        check: Callable[[Any], Any] = super()._known_keys_only  # type: ignore[assignment]
        return check({"use": data} if isinstance(data, str) else data)


class OtherType(Section):
    """What replaces a call's own keys if its action is served with another type."""

    type: str
    send: dict[str, Any] | str = Field(default_factory=dict)
    succeeds_if: str = ""


class CallEntry(InheritingEntry):
    """One call: an action goal, a service request, a message, a Python skill or a question."""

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
    other_types: Annotated[tuple[OtherType, ...], BeforeValidator(_as_list)] = ()
    again_if: str = ""
    due_if: str = ""
    even_if_aborted: bool = False
    errors: dict[Annotated[ErrorType, BeforeValidator(_folded)], str] = Field(default_factory=dict)
    part: Annotated[Part, BeforeValidator(_folded)] | None = None
    result: Name | None = Field(None, alias="as")
    takes_effect: bool = False


_Calls = Annotated[tuple[CallEntry, ...], BeforeValidator(_as_list), Field(max_length=50)]


class SkillEntry(Section):
    """How the robot carries out one PDDL action."""

    do: _Calls = ()
    stop: _Calls = ()
    before_next: _Calls = ()
    assumes: _Names = ()
    within: _Seconds = 5
    needs: str = ""
    reaches: _Variables = ()
    lifts: _Variables = ()


class ReadingEntry(InheritingEntry):
    """How a topic or a frame gives a fact, a quantity or the robot's room."""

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
    """A topic of detections, and its camera's field of view in metres and degrees."""

    topic: RosName
    frame: str = ""
    optical: bool | None = None
    range: float = Field(2.5, gt=0)
    horizontal: float = Field(60, gt=0, le=360)
    vertical: float = Field(45, gt=0, le=180)


class DetectionsEntry(Section):
    """How detected objects become facts about where they are."""

    cameras: Annotated[tuple[CameraEntry, ...], BeforeValidator(_as_list)] = Field(min_length=1)
    classes: dict[str, Name] = Field(min_length=1)
    on: Name | None = None
    inside: Name | None = Field(None, alias="in")
    shut: Name | None = None
    held: Name | None = None
    min_score: float = 0.5
    confirm_after: _Seconds = 1
    absent_after: _Seconds = 2


class FramesEntry(Section):
    """The names of the robot's frames and TF topics."""

    base: str = "base_link"
    odom: str = "odom"
    tf: RosName = "tf"
    tf_static: RosName = "tf_static"


class ReachEntry(Section):
    """The heights and the distance that the robot's hand can reach, in metres."""

    lowest: float = -1000
    highest: float = 1000
    radius: float = Field(1000, gt=0)


class KeepoutEntry(Section):
    """The topics of the keepout mask, of its filter info, and of the map that it must cover."""

    map: RosName = "map"
    # These are not Nav2's default names. A filter keeps one mask, so ours would replace the user's.
    mask: RosName = "house_rules/mask"
    info: RosName = "house_rules/filter_info"


class BindingsFile(VersionedFile):
    """Named calls and readings, which other entries can `use`."""

    calls: dict[Name, CallEntry] = Field(default_factory=dict)
    readings: dict[Name, ReadingEntry] = Field(default_factory=dict)


class RobotFile(BindingsFile):
    """A whole robot file."""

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
