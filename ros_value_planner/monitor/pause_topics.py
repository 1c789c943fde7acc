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
_ENTRY = re.compile(
    r"(?P<topic>(?:~?/)?[A-Za-z_]\w*(?:/[A-Za-z_]\w*)*)"
    r"(?:\s+(?P<field>\w+(?:\.\w+)*)"
    r"(?:\s*(?P<relation>[<>=!]=|[<>=])\s*(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)))?)?",
    re.ASCII,
)


@dataclass(frozen=True)
class PauseTopic:
    """One entry of the parameter: TOPIC, TOPIC FIELD, or TOPIC FIELD < NUMBER."""

    text: str
    topic: str
    path: tuple[str, ...]
    relation: str | None
    number: float

    def asks_to_pause(self, message: Mapping[str, Any]) -> bool:
        """Raises LookupError if the field is missing, and TypeError if it is not a number."""
        value: Any = message
        for key in self.path:
            value = value[int(key) if key.isdigit() else key]
        if self.relation is None:
            return _has_content(value)
        numbers = value if isinstance(value, list) else [value]
        # Adding zero raises TypeError for text, which `==` would compare without an error.
        return any(_RELATIONS[self.relation](number + 0, self.number) for number in numbers)


def _has_content(value: Any) -> bool:
    """Whether a message has content. An idle joystick or detector still publishes zeros."""
    if isinstance(value, Mapping):
        fields = [inner for name, inner in value.items() if name != "header"]
        return not fields or any(map(_has_content, fields))
    if isinstance(value, list):
        return any(isinstance(item, Mapping) or _has_content(item) for item in value)
    return bool(value)


def read_pause_topics(text: str) -> tuple[PauseTopic, ...]:
    """Parse the parameter. Raises ValueError for an entry of another form."""
    entries = [
        entry.strip() for entry in text.split(",") if entry.strip().lower() not in ("", "none")
    ]
    pause_topics = []
    for entry in entries:
        if not (match := _ENTRY.fullmatch(entry)):
            raise ValueError(
                f"expected TOPIC, TOPIC FIELD or TOPIC FIELD < NUMBER; found '{entry[:80]}'"
            )
        path = tuple(match["field"].split(".")) if match["field"] else ()
        number = float(match["number"] or 0)
        pause_topics.append(PauseTopic(entry, match["topic"], path, match["relation"], number))
    return tuple(pause_topics)
