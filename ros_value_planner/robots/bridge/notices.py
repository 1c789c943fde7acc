"""What a call under `tell` is given."""

from dataclasses import dataclass, field, fields
from typing import Self

from ros_value_planner.messages.people import Alert, Question


@dataclass(frozen=True)
class Notice:
    """An alert or a question. Each field is a name that the call's expressions can use."""

    id: str
    kind: str
    text: str
    rule: str = ""
    objects: list[str] = field(default_factory=list)
    severity: float = 0.0

    @classmethod
    def of_alert(cls, alert: Alert) -> Self:
        return cls(
            id=alert.id,
            kind=str(alert.kind),
            text=alert.text,
            rule=alert.rule,
            objects=list(alert.objects),
            severity=alert.severity,
        )

    @classmethod
    def of_question(cls, question: Question) -> Self:
        return cls(id=question.id, kind="question", text=question.text)


NOTICE_NAMES = tuple(entry.name for entry in fields(Notice))
