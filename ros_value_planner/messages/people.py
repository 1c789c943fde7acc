"""Messages for people: questions, answers and alerts."""

from dataclasses import dataclass
from enum import StrEnum, auto


class QuestionKind(StrEnum):
    """Why the robot asks a person."""

    NONE = ""
    APPROVAL = auto()
    HELP = auto()
    PREFERENCE = auto()


class Reply(StrEnum):
    """A person's reply to a question."""

    NONE = ""
    YES = auto()
    NO = auto()
    UNANSWERED = auto()


@dataclass(frozen=True)
class Question:
    """A question for a person. It is published when it is asked, and again when it is closed."""

    stamp: float = 0.0
    id: str = ""
    kind: QuestionKind = QuestionKind.NONE
    text: str = ""
    seconds: float = 0.0
    reply: Reply = Reply.NONE


@dataclass(frozen=True)
class Answer:
    """The request of the `answer` service, by which a person replies to a question."""

    id: str
    yes: bool


@dataclass(frozen=True)
class HelpRequest:
    """The goal of the `ask_person` action, by which a skill asks a person for help."""

    text: str
    seconds: float


@dataclass(frozen=True)
class HelpReply:
    """The result of the `ask_person` action."""

    reply: Reply


class AlertKind(StrEnum):
    """What an alert is about."""

    HAZARD = auto()
    NEED = auto()
    SENSOR = auto()
    SERVER = auto()


@dataclass(frozen=True)
class Alert:
    """A problem that the robot cannot solve, and that a person should know about."""

    stamp: float
    id: str
    kind: AlertKind
    text: str
    rule: str = ""
    objects: tuple[str, ...] = ()
    severity: float = 0.0


@dataclass(frozen=True)
class Alerts:
    """All open alerts, the worst first."""

    stamp: float
    alerts: tuple[Alert, ...] = ()


def join_with_limit(entries: list[str], shown: int) -> str:
    """Join the first `shown` entries with semicolons, and say how many more there are."""
    parts = entries[:shown]
    if len(entries) > shown:
        parts.append(f"and {len(entries) - shown} more")
    return "; ".join(parts)
