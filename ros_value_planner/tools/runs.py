"""Telling apart the runs in one bag."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages.common import Configuration
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.values.persona import Persona


@dataclass
class Runs:
    """`count` is known once the messages have been gone through."""

    number: int = 1
    count: int = 1

    def messages(self, records: Iterable[Any]) -> Iterator[Any]:
        """Those of the run `number`, after what still holds from earlier ones."""
        standing: dict[object, Any] = {}
        for self.count, record in _numbered(records):
            if self.count == self.number:
                yield from standing.values()
                standing.clear()
                yield record
            elif isinstance(record, Configuration | Persona | Scene):
                standing[getattr(record, "node", type(record))] = record
        if self.number > self.count:
            raise InputError(Place("--run"), f"the bag holds {self.count} run(s)")

    def notes(self) -> list[str]:
        note = f"this is run {self.number} of {self.count} in the bag; --run chooses another"
        return [note] * (self.count > 1)


def _numbered(records: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    """A node that starts tells its configuration. The next event shows which run that was for."""
    number, last, held = 1, None, list[Any]()
    for record in records:
        if isinstance(record, ExecutionEvent):
            is_next = record.kind is EventKind.RUN_STARTED and last is not None
            yield from ((number, early) for early in held if not is_next or _is_final(early))
            number += is_next
            yield from ((number, early) for early in held if is_next and not _is_final(early))
            yield number, record
            last, held = record.kind, []
        elif held or (last and isinstance(record, Configuration)):
            held.append(record)
        else:
            yield number, record
    yield from ((number, late) for late in held if last != EventKind.RUN_ENDED or _is_final(late))


def _is_final(record: Any) -> bool:
    return bool(getattr(record, "final", False))
