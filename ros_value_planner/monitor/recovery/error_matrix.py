"""Reading recovery.yaml: the ten types of error, and how a failure is diagnosed as one."""

from collections.abc import Set
from enum import StrEnum, auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from ros_value_planner.files import AnyCase, Name, Section, VersionedFile, one_of
from ros_value_planner.messages.recovery import ErrorType, Remedy

_Share = Annotated[float, Field(ge=0, le=1)]
_Chance = Annotated[float, Field(gt=0, lt=1)]
_Weight = Annotated[float, Field(ge=0, le=1000)]


class Sign(StrEnum):
    """Evidence about a failure, from the skill's result and from observations."""

    SILENT = auto()
    REFUSED = auto()
    CLAIMED = auto()
    ALARM = auto()
    BASE = auto()
    ARM = auto()
    GRIPPER = auto()
    BATTERY_FLAT = auto()
    LOST_SIGHT = auto()
    LINK_BROKEN = auto()


class Blame(StrEnum):
    """What an error is blamed on. That decides which other steps are expected to fail too."""

    STEP = auto()
    ROUTE = auto()
    EFFECT = auto()
    PART = auto()
    NOTHING = auto()


class ErrorEntry(Section):
    """One type of error. docs/recovery.md describes the keys."""

    description: str
    signs: tuple[Annotated[Sign, AnyCase], ...] = ()
    severity: _Share
    lasts: _Chance
    recoverable: bool = True
    blames: Annotated[Blame, AnyCase] = Blame.STEP
    wait: float = Field(0, ge=0, le=3600)
    try_with: tuple[dict[Name, float], ...] = Field((), max_length=16)
    remedies: tuple[Annotated[Remedy, one_of("remedy", Remedy)], ...] = ()


class Weights(Section):
    """The weights in the score of a recovery option."""

    quality: _Weight
    cost: _Weight
    risk: _Weight
    model: _Weight


class Thresholds(Section):
    """The doubts from which a step is avoided if possible, and is not tried at all."""

    leave_main: _Share
    give_up: _Share

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.leave_main > self.give_up:
            raise ValueError("leave_main cannot be above give_up")
        return self


class ErrorMatrix(VersionedFile):
    """The contents of recovery.yaml."""

    weights: Weights
    temperature: float = Field(ge=1e-6)
    thresholds: Thresholds
    recurrence: _Chance
    trap_minutes: float = Field(ge=0)
    errors: dict[Annotated[ErrorType, one_of("error", ErrorType)], ErrorEntry]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if missing := [error for error in ErrorType if error and error not in self.errors]:
            raise ValueError(f"under 'errors', '{missing[0]}' is missing")
        if list(self.errors.values())[-1].signs:
            raise ValueError("the last of the errors must have no signs, so that one always fits")
        return self

    def diagnose(self, signs: Set[Sign]) -> ErrorType:
        """Return the first type of error whose signs are all present."""
        return next(name for name, entry in self.errors.items() if signs >= set(entry.signs))

    def doubt(self, error: ErrorType, times: int) -> float:
        """Return the chance that a fault is lasting, by Bayes' rule, after `times` in a row."""
        lasts = self.errors[error].lasts
        return lasts / (lasts + (1 - lasts) * self.recurrence ** (times - 1)) if times else 0.0
