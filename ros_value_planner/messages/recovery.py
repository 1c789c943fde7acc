"""Messages about failures and how the monitor recovers from them."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.messages.common import ModelCall
from ros_value_planner.world.facts import Amounts, Fact


class ErrorType(StrEnum):
    """The diagnosis of a failure. docs/recovery.md describes each type."""

    NONE = ""
    STRATEGY_ERROR = auto()
    SCRIPT_PARSING_ERROR = auto()
    PRECONDITION_VIOLATED = auto()
    EFFECT_MISSING = auto()
    OBJECT_NOT_FOUND = auto()
    PATH_BLOCKED = auto()
    GRASP_FAILED = auto()
    TIMEOUT = auto()
    RESOURCE_EXHAUSTED = auto()
    HARDWARE_FAULT = auto()


class Remedy(StrEnum):
    """What the monitor can do about a failure."""

    NONE = ""
    RETRY = auto()
    REDO = auto()
    SUBSTITUTE = auto()
    REPLAN = auto()
    HAND_BACK = auto()


@dataclass(frozen=True)
class Edge:
    """One possible remedy for a failure, with its scores."""

    remedy: Remedy
    level: int
    description: str
    quality: float
    cost: float
    risk: float
    model: float = 0.0
    score: float = 0.0
    probability: float = 0.0


@dataclass(frozen=True)
class Recovery:
    """The diagnosis of a failure and the possible remedies. The chosen remedy comes first."""

    error: ErrorType = ErrorType.NONE
    signs: tuple[str, ...] = ()
    severity: float = 0.0
    doubt: float = 0.0
    recalled: tuple[str, ...] = ()
    edges: tuple[Edge, ...] = ()
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class Trial:
    """One attempt at a step, kept because it failed or is related to a failure."""

    stamp: float
    id: str
    action: Fact
    parameters: Amounts
    causes: tuple[str, ...]
    error: ErrorType = ErrorType.NONE
    blamed: str = ""
    follows: str = ""
    remedy: Remedy = Remedy.NONE


@dataclass(frozen=True)
class JudgeRequest:
    """The request of `judge_recovery`, which asks the model how well each remedy fits."""

    failure: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class JudgeResponse:
    """The response of `judge_recovery` and of `guess_place`: a share for each option."""

    fits: tuple[float, ...] = ()
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class RecallTrialsResponse:
    """The response of `recall_trials`: the stored trials, the oldest first."""

    trials: tuple[Trial, ...]
