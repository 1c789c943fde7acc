"""The belief, kept across a restart."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ros_value_planner.memory.storage import Checkpoint
from ros_value_planner.messages.records import Scene, SceneChange
from ros_value_planner.messages.scenes import changed
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State


@dataclass(frozen=True)
class _Saved:
    scene: Scene
    # Apart, since a key in JSON must be text.
    quantities: tuple[tuple[Fact, float], ...]


@dataclass(frozen=True)
class _SavedChange:
    change: SceneChange
    # None for NaN, which JSON lacks.
    quantities: tuple[tuple[Fact, float | None], ...]


class SavedBelief:
    """Each home has its own, so an edited home file is believed, and the old belief is not lost."""

    def __init__(self, path: Path | None, home: State) -> None:
        start = Scene.of(home)
        origin = start.objects, start.facts, sorted(start.quantities.items())
        key = hashlib.sha256(repr((origin, sorted(home.domain.predicates.items()))).encode())
        self._checkpoint = Checkpoint[_Saved](path, f"belief {key.hexdigest()}", _Saved)
        self._change = Checkpoint[_SavedChange](path, f"change {key.hexdigest()}", _SavedChange)

    def load(self) -> Scene | None:
        if (saved := self._checkpoint.load()) is None:
            return None
        scene, later = replace(saved.scene, quantities=dict(saved.quantities)), self._change.load()
        if later is None or later.change.base != scene.revision:
            return scene
        levels = {term: math.nan if level is None else level for term, level in later.quantities}
        return changed(scene, replace(later.change, quantities=levels))

    def save_change(self, change: SceneChange, report: Callable[[str], None]) -> None:
        levels = tuple(change.quantities.items())
        self._change.save(lambda: _SavedChange(replace(change, quantities={}), levels), report)

    def save(self, scene: Scene, report: Callable[[str], None]) -> None:
        self._checkpoint.save(
            lambda: _Saved(replace(scene, quantities={}), tuple(scene.quantities.items())), report
        )
