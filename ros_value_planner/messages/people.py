"""Messages for people: questions, answers and alerts."""

from dataclasses import dataclass
from enum import StrEnum, auto


class QuestionKind(StrEnum):
    NONE = ""
    APPROVAL = auto()
    HELP = auto()


class Reply(StrEnum):
    NONE = ""
    YES = auto()
    NO = auto()
    UNANSWERED = auto()


class AlertKind(StrEnum):
    HAZARD = auto()
    NEED = auto()
    SENSOR = auto()
    SERVER = auto()


@dataclass(frozen=True)
class Question:
    stamp: float = 0.0
    id: str = ""
    kind: QuestionKind = QuestionKind.NONE
    text: str = ""
    seconds: float = 0.0
    reply: Reply = Reply.NONE


@dataclass(frozen=True)
class Alert:
    stamp: float
    id: str
    kind: AlertKind
    text: str
    rule: str = ""
    objects: tuple[str, ...] = ()
    severity: float = 0.0


@dataclass(frozen=True)
class Alerts:
    stamp: float
    alerts: tuple[Alert, ...] = ()


@dataclass(frozen=True)
class Answer:
    id: str
    yes: bool


@dataclass(frozen=True)
class HelpRequest:
    text: str
    seconds: float


@dataclass(frozen=True)
class HelpReply:
    reply: Reply
