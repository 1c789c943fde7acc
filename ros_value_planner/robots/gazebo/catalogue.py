"""Reads gazebo.yaml, which says what things look like and which motion each action uses."""

from collections.abc import Collection, Iterable
from enum import StrEnum, auto
from typing import Annotated, Any

from PIL import ImageColor
from pydantic import BeforeValidator, Field, model_validator

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import AnyCase, Document, Name, Section, VersionedFile, read_yaml
from ros_value_planner.planning.robot_limits import parse_extra_precondition
from ros_value_planner.world.knowledge import Knowledge


def parse_colour(text: object) -> tuple[float, float, float]:
    """Return red, green and blue, from 0 to 1, for a colour's name or its hexadecimal code."""
    red, green, blue, *_ = ImageColor.getrgb(str(text))
    return red / 255, green / 255, blue / 255


Colour = Annotated[tuple[float, float, float], BeforeValidator(parse_colour)]
_Length = Annotated[float, Field(gt=0, le=4)]
_Offset = Annotated[float, Field(ge=-4, le=4)]
# An item's size is limited so that any item fits on any spot.
_ItemLength = Annotated[float, Field(ge=0.01, le=0.2)]


class Shape(StrEnum):
    """The shape of a part. A cylinder stands upright, and a disc faces forwards."""

    BOX = auto()
    CYLINDER = auto()
    DISC = auto()
    BALL = auto()


class BuildType(StrEnum):
    """How a piece of furniture is built."""

    FLOOR = auto()
    BLOCK = auto()
    TABLE = auto()
    CABINET = auto()
    DRAWER = auto()
    TUB = auto()
    PANEL = auto()
    ORNAMENT = auto()


class Motion(StrEnum):
    """A motion that the robot can do for an action."""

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
    """A decoration, written as a list. `when` gives its colour while a predicate holds."""

    shape: Annotated[Shape, AnyCase]
    size: tuple[_Length, _Length, _Length]
    at: tuple[_Offset, _Offset, _Offset]
    colour: Colour
    when: dict[Name, Colour] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_row(cls, row: Any) -> Any:
        if not isinstance(row, list) or len(row) not in (4, 5):
            raise ValueError(
                "expected [shape, size, position, colour], and optionally a colour for each state"
            )
        return dict(zip(("shape", "size", "at", "colour", "when"), row, strict=False))


class FurnitureAppearance(Section):
    """What some kinds of furniture look like. The size is the depth, the width and the height."""

    kinds: tuple[Name, ...] = ()
    build: Annotated[BuildType, AnyCase]
    size: tuple[_Length, _Length, _Length] = (0.5, 0.9, 0.75)
    colour: Colour = (0.7, 0.55, 0.4)
    front: Colour | None = None
    # The depth of a strip at the back of the top, on which nothing is put.
    back: float = Field(0, ge=0, le=4)
    # Where the hand goes to work at it. By default, above the top or before a tall piece.
    work_at: tuple[_Offset, _Offset, _Offset] | None = None
    parts: tuple[PartEntry, ...] = ()
    # These are attached to the door or the sliding panel, and move with it.
    front_parts: tuple[PartEntry, ...] = ()


class ItemAppearance(Section):
    """What some kinds of item look like."""

    kinds: tuple[Name, ...] = ()
    shape: Annotated[Shape, AnyCase] = Shape.BOX
    size: tuple[_ItemLength, _ItemLength, _ItemLength] = (0.1, 0.1, 0.08)
    colour: Colour = (0.55, 0.45, 0.75)
    when: dict[Name, Colour] = Field(default_factory=dict)
    parts: tuple[PartEntry, ...] = ()


class MotionEntry(Section):
    """How the robot does one action.

    It does the motion `do` at the action's parameter `at`, and continues for `seconds`.
    `through` is the parameter that names a door. `needs` is added to the action's precondition.
    """

    do: Annotated[Motion, AnyCase]
    at: Annotated[str, AnyCase]
    through: Annotated[str, AnyCase] = ""
    seconds: float = Field(0, ge=0, le=3600)
    needs: str = ""


class Predicates(Section):
    """The domain's predicates for the states that Gazebo simulates."""

    held: Name
    hand_free: Name
    shut: Name
    switched_on: Name
    served: Name


class Catalogue(VersionedFile):
    """The format of gazebo.yaml."""

    predicates: Predicates
    displays: tuple[Name, ...] = ()
    stains: dict[Name, Colour] = Field(default_factory=dict)
    motions: dict[Name, MotionEntry]
    furniture: tuple[FurnitureAppearance, ...] = ()
    items: tuple[ItemAppearance, ...] = ()

    def furniture_appearance(self, kind: str) -> FurnitureAppearance | None:
        return next((entry for entry in self.furniture if kind in entry.kinds), None)

    def item_appearance(self, kind: str) -> ItemAppearance:
        """Return the entry for this kind, or a plain box if there is none."""
        return next((entry for entry in self.items if kind in entry.kinds), ItemAppearance())


def load_catalogue(knowledge: Knowledge) -> Catalogue:
    """Read the gazebo.yaml that belongs to `knowledge`."""
    return read_catalogue(read_yaml(knowledge.path("gazebo.yaml")), knowledge)


def read_catalogue(document: Document, knowledge: Knowledge) -> Catalogue:
    """Read a catalogue. Raises InputError if it does not match the format or the domain."""
    catalogue = document.parse(Catalogue)
    domain = knowledge.domain

    def check(section: str, category: str, names: Iterable[str], known: Collection[str]) -> None:
        for name in names:
            if name not in known:
                raise InputError(document.place(section, name), unknown(category, name, known))

    check("predicates", "predicate", dict(catalogue.predicates).values(), domain.predicates)
    check("displays", "predicate", catalogue.displays, domain.predicates)
    check("stains", "predicate", catalogue.stains, domain.predicates)
    check("motions", "action", catalogue.motions, domain.actions)
    for name, entry in catalogue.motions.items():
        action = domain.actions[name]
        place = document.place("motions", name)
        for variable in (entry.at, entry.through or entry.at):
            if variable not in action.parameters:
                raise InputError(place, unknown("parameter", variable, action.parameters))
        if entry.needs:
            parse_extra_precondition(
                entry.needs, action, domain, place
            )  # It raises if this is invalid.
    return catalogue
