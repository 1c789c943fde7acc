"""Reading gazebo.yaml: what things look like, and which motion each action is."""

from enum import StrEnum, auto
from typing import Annotated, Any

from PIL import ImageColor
from pydantic import BeforeValidator, Field, model_validator

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import AnyCase, Document, Name, Section, VersionedFile, read_yaml
from ros_value_planner.planning.robot_limits import further_condition
from ros_value_planner.world.knowledge import Knowledge


def rgb(text: object) -> tuple[float, float, float]:
    red, green, blue, *_ = ImageColor.getrgb(str(text))
    return red / 255, green / 255, blue / 255


Colour = Annotated[tuple[float, float, float], BeforeValidator(rgb)]
_Length = Annotated[float, Field(gt=0, le=4)]
_Offset = Annotated[float, Field(ge=-4, le=4)]
# Along x and y, so that any item fits on any spot.
_ItemWidth = Annotated[float, Field(ge=0.01, le=0.2)]


class Shape(StrEnum):
    BOX = auto()
    CYLINDER = auto()
    DISC = auto()
    BALL = auto()


class Build(StrEnum):
    FLOOR = auto()
    BLOCK = auto()
    TABLE = auto()
    CABINET = auto()
    DRAWER = auto()
    TUB = auto()
    PANEL = auto()
    ORNAMENT = auto()


class Motion(StrEnum):
    DRIVE = auto()
    OPEN = auto()
    SHUT = auto()
    SWITCH_ON = auto()
    SWITCH_OFF = auto()
    PICK = auto()
    PUT_ON = auto()
    PUT_IN = auto()
    SERVE = auto()
    TOUCH = auto()
    RUB = auto()
    PARK = auto()
    WAIT = auto()


class PartEntry(Section):
    shape: Annotated[Shape, AnyCase]
    size: tuple[_Length, _Length, _Length]
    at: tuple[_Offset, _Offset, _Offset]
    colour: Colour
    when: dict[Name, Colour] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_row(cls, row: Any) -> Any:
        if not isinstance(row, list) or len(row) not in (4, 5):
            raise ValueError("expected [shape, size, position, colour] and, at will, its changes")
        return dict(zip(("shape", "size", "at", "colour", "when"), row, strict=False))


class FurnitureLook(Section):
    kinds: tuple[Name, ...] = ()
    build: Annotated[Build, AnyCase]
    size: tuple[_Length, _Length, _Length] = (0.5, 0.9, 0.75)
    colour: Colour = (0.7, 0.55, 0.4)
    front: Colour | None = None
    # At the back, the part of its depth on which nothing is put.
    back: float = Field(0, ge=0, le=4)
    # Where the hand goes to work at it, if not at the middle of its top.
    work_at: tuple[_Offset, _Offset, _Offset] | None = None
    parts: tuple[PartEntry, ...] = ()
    front_parts: tuple[PartEntry, ...] = ()


class ItemLook(Section):
    kinds: tuple[Name, ...] = ()
    shape: Annotated[Shape, AnyCase] = Shape.BOX
    size: tuple[_ItemWidth, _ItemWidth, _ItemWidth] = (0.1, 0.1, 0.08)
    colour: Colour = (0.55, 0.45, 0.75)
    when: dict[Name, Colour] = Field(default_factory=dict)
    parts: tuple[PartEntry, ...] = ()


class SkillEntry(Section):
    do: Annotated[Motion, AnyCase]
    at: Annotated[str, AnyCase]
    through: Annotated[str, AnyCase] = ""
    seconds: float = Field(0, ge=0, le=3600)
    needs: str = ""


class Predicates(Section):
    held: Name
    hand_free: Name
    shut: Name
    switched_on: Name
    served: Name


class Catalogue(VersionedFile):
    predicates: Predicates
    displays: tuple[Name, ...] = ()
    stains: dict[Name, Colour] = Field(default_factory=dict)
    motions: dict[Name, SkillEntry]
    furniture: tuple[FurnitureLook, ...] = ()
    items: tuple[ItemLook, ...] = ()

    def furniture_look(self, kind: str) -> FurnitureLook | None:
        return next((look for look in self.furniture if kind in look.kinds), None)

    def item_look(self, kind: str) -> ItemLook:
        return next((look for look in self.items if kind in look.kinds), ItemLook())


def load_catalogue(knowledge: Knowledge) -> Catalogue:
    return read_catalogue(read_yaml(knowledge.path("gazebo.yaml")), knowledge)


def read_catalogue(document: Document, knowledge: Knowledge) -> Catalogue:
    file, domain = document.parse(Catalogue), knowledge.domain
    for section, what, names, known in (
        ("predicates", "predicate", dict(file.predicates).values(), domain.predicates),
        ("displays", "predicate", file.displays, domain.predicates),
        ("stains", "predicate", file.stains, domain.predicates),
        ("motions", "action", file.motions, domain.actions),
    ):
        if name := next((name for name in names if name not in known), None):
            raise InputError(document.place(section, name), unknown(what, name, known))
    for name, skill in file.motions.items():
        action, place = domain.actions[name], document.place("motions", name)
        for variable in (skill.at, skill.through or skill.at):
            if variable not in action.parameters:
                raise InputError(place, unknown("parameter", variable, action.parameters))
        if skill.needs:
            further_condition(skill.needs, action, domain, place)
    return file
