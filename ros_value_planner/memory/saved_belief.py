"""The belief, kept across a restart."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ros_value_planner.memory.storage import Checkpoint
from ros_value_planner.messages.records import Scene
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State


@dataclass(frozen=True)
class _Saved:
    scene: Scene
    # Apart, since a key in JSON must be text.
    quantities: tuple[tuple[Fact, float], ...]


class SavedBelief:
    """Each home has its own, so an edited home file is believed, and the old belief is not lost."""

    def __init__(self, path: Path | None, home: State) -> None:
        start = Scene.of(home)
        origin = start.objects, start.facts, sorted(start.quantities.items())
        key = hashlib.sha256(repr((origin, sorted(home.domain.predicates.items()))).encode())
        self._checkpoint = Checkpoint[_Saved](path, f"belief {key.hexdigest()}", _Saved)

    def load(self) -> Scene | None:
        saved = self._checkpoint.load()
        return replace(saved.scene, quantities=dict(saved.quantities)) if saved else None

    def save(self, scene: Scene, report: Callable[[str], None]) -> None:
        self._checkpoint.save(
            lambda: _Saved(replace(scene, quantities={}), tuple(scene.quantities.items())), report
        )
