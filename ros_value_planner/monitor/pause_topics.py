"""Topics that pause the robot, as the parameter `pause_topics` gives them."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
}
_TRIGGER = re.compile(
    r"(?P<topic>(?:~?/)?[A-Za-z_]\w*(?:/[A-Za-z_]\w*)*)"
    r"(?:\s+(?P<field>\w+(?:\.\w+)*)"
    r"(?:\s*(?P<relation>[<>=!]=|[<>=])\s*(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)))?)?",
    re.ASCII,
)


@dataclass(frozen=True)
class Trigger:
    text: str
    topic: str
    path: tuple[str, ...]
    relation: str | None
    number: float

    def fires_on(self, message: Mapping[str, Any]) -> bool:
        """Raises LookupError or TypeError if the message has no such field, or it is no number."""
        value: Any = message
        for key in self.path:
            value = value[int(key) if key.isdigit() else key]
        if self.relation is None:
            return _says_something(value)
        numbers = value if isinstance(value, list) else [value]
        return any(_RELATIONS[self.relation](number + 0, self.number) for number in numbers)


def _says_something(value: Any) -> bool:
    """A joystick at rest, and a detector that sees nobody, go on publishing zeros."""
    if isinstance(value, Mapping):
        fields = [inner for name, inner in value.items() if name != "header"]
        return not fields or any(map(_says_something, fields))
    if isinstance(value, list):
        return any(isinstance(item, Mapping) or _says_something(item) for item in value)
    return bool(value)


def read_triggers(text: str) -> tuple[Trigger, ...]:
    entries = [
        entry.strip() for entry in text.split(",") if entry.strip().lower() not in ("", "none")
    ]
    triggers = []
    for entry in entries:
        if not (match := _TRIGGER.fullmatch(entry)):
            raise ValueError(
                f"expected TOPIC, TOPIC FIELD or TOPIC FIELD < NUMBER; found '{entry[:80]}'"
            )
        path = tuple(match["field"].split(".")) if match["field"] else ()
        number = float(match["number"] or 0)
        triggers.append(Trigger(entry, match["topic"], path, match["relation"], number))
    return tuple(triggers)
