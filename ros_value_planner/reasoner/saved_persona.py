"""Keeping the weights that were given with set_persona across a restart."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.values.persona import Persona


@dataclass(frozen=True)
class _Change:
    launched: Persona
    adjusted: Persona


class SavedPersona:
    """Stores changed weights. They apply while the reasoner is launched with the same persona."""

    def __init__(self, path: Path | None, launched: Persona) -> None:
        """`launched` is as the user wrote it, before any model has turned words into weights."""
        self._launched = launched
        self._change = Checkpoint[_Change | None](path, "persona", _Change | None, durable=True)

    def save(self, adjusted: Persona, report: Callable[[str], None]) -> None:
        self._change.save(lambda: _Change(self._launched, adjusted), report)

    def restore(self, current: Persona, report: Callable[[str], None]) -> Persona:
        """Return the saved persona. If it no longer applies, forget it and return `current`."""
        change = self._change.load()
        if change is None or change.adjusted == current:
            return current
        has_same_dimensions = change.adjusted.weights.keys() == current.weights.keys()
        if change.launched == self._launched and has_same_dimensions:
            report(f"the weights from set_persona still replace those of '{self._launched.name}'")
            return change.adjusted
        self._change.save(lambda: None, report)
        report(
            f"the weights that set_persona gave to '{change.launched.name}' are dropped, "
            f"as the persona '{self._launched.name}' of this launch differs from that one"
        )
        return current
