"""The hidden truth about a household: how its people live, and what they think of the work."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from ros_value_planner.files import Name, Section, VersionedFile, read_yaml
from ros_value_planner.world.clock import TimeOfDay
from ros_value_planner.world.day.residents import Resident
from ros_value_planner.world.day.times import WEEK, Weekday, WeeklySpan

HOMES = Path(__file__).parent / "homes"
_PEOPLE = "_people.yaml"


class Verb(StrEnum):
    """What a person can see the robot do."""

    BROUGHT = auto()
    SWITCHED_ON = auto()
    SWITCHED_OFF = auto()
    OPENED = auto()
    CLOSED = auto()
    STARTED = auto()
    MOVED = auto()
    CLEANED = auto()
    WATERED = auto()


class Feeling(StrEnum):
    """How a person responds to an act."""

    NEVER = auto()
    NOT_NOW = auto()
    UNDOES = auto()
    MORE = auto()


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


class HiddenOpinion(WeeklySpan):
    """What one person feels about some acts. An empty list matches anything."""

    who: Name
    feels: Feeling
    verbs: Annotated[tuple[Verb, ...], BeforeValidator(_as_list)] = Field(alias="act")
    things: tuple[Name, ...] = ()
    rooms: tuple[Name, ...] = ()
    only_while: Literal["in_room", "busy"] | None = Field(None, alias="while")
    why: str = ""


class HiddenPlace(Section):
    """Where a person really keeps a thing."""

    who: Name
    thing: Name
    at: Name


class Order(Section):
    """A standing order in a person's own words, and what it means."""

    who: Name
    says: str
    days: tuple[Weekday, ...] = WEEK
    at: TimeOfDay | None = None
    arrives: Name | None = None
    goal: str = ""
    reminder: bool = False
    never_moves: tuple[Name, ...] = ()


class PeopleFile(VersionedFile):
    """The format of a household's hidden file."""

    days: dict[Name, Resident]
    opinions: tuple[HiddenOpinion, ...]
    places: tuple[HiddenPlace, ...] = ()
    standing_orders: tuple[Order, ...] = ()


@dataclass(frozen=True)
class Household:
    """A home file, which the robot is given, beside the truth, which it is not."""

    home: Path

    @property
    def name(self) -> str:
        return self.home.stem

    def people(self) -> PeopleFile:
        return read_yaml(self.home.with_name(self.name + _PEOPLE)).parse(PeopleFile)


def households(folder: str) -> list[Household]:
    """Return the households of `hidden` or of `development`."""
    paths = sorted((HOMES / folder).glob("*.yaml"))
    return [Household(path) for path in paths if not path.name.endswith(_PEOPLE)]
