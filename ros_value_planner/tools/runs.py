"""Separates the runs that one bag holds."""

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
    """Selects the run with this `number`. `count` is valid after all messages were read."""

    number: int = 1
    count: int = 1

    def messages(self, records: Iterable[Any]) -> Iterator[Any]:
        """Yield the records of the selected run.

        The latest configurations, persona and scene of earlier runs come first, because they still
        apply. Raise InputError if the bag has too few runs.
        """
        latched: dict[object, Any] = {}
        for run, record in _with_run_numbers(records):
            self.count = run
            if self.count == self.number:
                yield from latched.values()
                latched.clear()
                yield record
            elif isinstance(record, Configuration | Persona | Scene):
                latched[getattr(record, "node", type(record))] = record
        if self.number > self.count:
            raise InputError(Place("--run"), f"the bag holds {self.count} run(s)")

    def notes(self) -> list[str]:
        if self.count <= 1:
            return []
        return [f"this is run {self.number} of {self.count} in the bag; --run chooses another"]


def _with_run_numbers(records: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    """Yield each record with the number of its run.

    A node publishes its configuration when it starts, and only the next event shows whether that
    was for a new run. So the records from a configuration to the next event are held back.
    """
    number = 1
    last_event = None
    held: list[Any] = []
    for record in records:
        if isinstance(record, ExecutionEvent):
            if record.kind is EventKind.RUN_STARTED and last_event is not None:
                # Final reports belong to the run that has ended.
                yield from ((number, early) for early in held if _is_final(early))
                held = [early for early in held if not _is_final(early)]
                number += 1
            yield from ((number, early) for early in held)
            yield number, record
            last_event = record.kind
            held = []
        elif held or (last_event and isinstance(record, Configuration)):
            held.append(record)
        else:
            yield number, record
    for late in held:
        if last_event != EventKind.RUN_ENDED or _is_final(late):
            yield number, late


def _is_final(record: Any) -> bool:
    return bool(getattr(record, "final", False))
