"""Small messages that all nodes use."""

from dataclasses import dataclass
from enum import StrEnum, auto


@dataclass(frozen=True)
class Empty:
    """A request or feedback with no fields."""


@dataclass(frozen=True)
class TriggerResponse:
    """The response of a service that only succeeds or fails."""

    success: bool
    message: str = ""


class Outcome(StrEnum):
    """How a step or a subgoal ended."""

    NONE = ""
    SUCCEEDED = auto()
    FAILED = auto()
    CANCELLED = auto()


@dataclass(frozen=True)
class Heartbeat:
    """Shows that a node is alive. `incarnation` changes when the node restarts."""

    incarnation: str


@dataclass(frozen=True)
class Fallback:
    """A report that something failed, and that a node continued without it."""

    stamp: float
    node: str
    detail: str


# The fault of a question that was not put, because the robot does not wait for the model to load.
STILL_LOADING = "the model is still loading"
# The role of the questions that a model gets only once, whichever home it is used in.
CALIBRATION = "calibration"


@dataclass(frozen=True)
class ModelCall:
    """One question to the language model, and its answer."""

    role: str
    prompt: str
    options: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    reply: str = ""
    tokens: int = 0
    invalid: bool = False
    fault: str = ""
    seconds: float = 0.0


@dataclass(frozen=True)
class ConfigFile:
    """The name and text of a file that a node read."""

    name: str
    text: str


@dataclass(frozen=True)
class Configuration:
    """The parameters and files that a node was started with."""

    stamp: float
    node: str
    version: int
    parameters: str
    files: tuple[ConfigFile, ...] = ()
