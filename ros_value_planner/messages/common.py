"""Small messages that all nodes use."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Outcome(StrEnum):
    NONE = ""
    SUCCEEDED = auto()
    FAILED = auto()
    CANCELLED = auto()


@dataclass(frozen=True)
class ConfigFile:
    name: str
    text: str


@dataclass(frozen=True)
class Configuration:
    stamp: float
    node: str
    version: int
    parameters: str
    files: tuple[ConfigFile, ...] = ()


@dataclass(frozen=True)
class ModelCall:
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
class Heartbeat:
    incarnation: str


@dataclass(frozen=True)
class Fallback:
    stamp: float
    node: str
    detail: str


@dataclass(frozen=True)
class Empty:
    pass


@dataclass(frozen=True)
class TriggerResponse:
    success: bool
    message: str = ""
