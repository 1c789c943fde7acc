"""Messages about the household: the time of its day, and what its people want."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from ros_value_planner.world.values.persona import Persona
from ros_value_planner.world.values.preferences import Preference


@dataclass(frozen=True)
class DayUpdate:
    """The request of `update_day`, by which the monitor tells scene_graph the time."""

    time_of_day: float
    date: str
    # Whether the robot has nothing to do, so that there is time to learn.
    is_idle: bool = False
    # The residents who have just spoken to the robot.
    awake: tuple[str, ...] = ()


@dataclass(frozen=True)
class DayUpdateResponse:
    """The response of `update_day`."""

    # The first revision of the belief that has the facts of this time.
    revision: int = 0
    # The persona of each resident who has one, under the resident's name.
    personas: tuple[Persona, ...] = ()


class Opinion(StrEnum):
    """What a person thinks of a piece of the robot's own work."""

    NONE = ""
    NEVER = auto()
    NOT_NOW = auto()
    MORE = auto()


@dataclass(frozen=True)
class GivenOpinion:
    """The request of `give_opinion`. By default it is about the present or latest work."""

    # This is text and not an Opinion, so that an unknown opinion gets an error reply.
    opinion: str
    speaker: str = ""
    # The id of a decision, or the name or kind of a thing.
    about: str = ""


@dataclass(frozen=True)
class PreferenceCorrection:
    """The request of `correct_preference`. It forgets a preference, or changes its hours."""

    id: str
    forgets: bool = False
    start: float = 0.0
    end: float = 0.0


@dataclass(frozen=True)
class PreferenceList:
    """The response of `list_preferences`."""

    preferences: tuple[Preference, ...] = ()


@dataclass(frozen=True)
class Preferences:
    """All that the robot has learnt about what the household wants."""

    stamp: float = 0.0
    preferences: tuple[Preference, ...] = ()
    # What the open question is about, if it is about a preference.
    asked: Preference = field(default_factory=Preference)
