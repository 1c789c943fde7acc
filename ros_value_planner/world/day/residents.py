"""What a home file says about its residents: their schedules, meals, personas and habits."""

from enum import StrEnum, auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from ros_value_planner.files import AnyCase, Name, Section
from ros_value_planner.world.clock import TimeOfDay
from ros_value_planner.world.day.times import WeeklySpan


class Presence(StrEnum):
    """The states of a resident, each a predicate. One who has none is at home, awake and free."""

    AWAY = auto()
    ASLEEP = auto()
    BUSY = auto()


class Spell(WeeklySpan):
    """A time in which a resident is usually away, asleep or busy."""

    state: Annotated[Presence, AnyCase] = Field(alias="is")


class Habit(WeeklySpan):
    """Something that a simulated resident does regularly. Only the simulator reads it.

    Each name may be an object's name or a kind. `room` may also be something that is in the room.
    """

    does: str = Field(max_length=200)
    chance: float = Field(1, ge=0, le=1)
    room: Name
    uses: tuple[Name, ...] = ()
    at: Name | None = None
    dirties: tuple[Name, ...] = ()
    turns_on: tuple[Name, ...] = ()
    # The needs that this habit meets.
    meets: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _has_a_place_for_its_things(self) -> Self:
        if self.uses and not self.at:
            raise ValueError("with 'uses', say where the things are put, under 'at'")
        return self


class Resident(Section):
    """One entry under `residents` in a home file."""

    sleeps_in: Name | None = None
    # The name of a bundled persona, or a file's path.
    persona: str | None = None
    meals: tuple[TimeOfDay, ...] | None = Field(None, max_length=6)
    schedule: tuple[Spell, ...] = Field((), max_length=100)
    habits: tuple[Habit, ...] | None = Field(None, max_length=100)

    def spells(self, state: Presence) -> list[Spell]:
        return [spell for spell in self.schedule if spell.state is state]
