"""Stores the belief in a file, so that it survives a restart."""

import math
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter

from ros_value_planner.messages.latest_scene import apply_change
from ros_value_planner.messages.scenes import Scene, SceneChange
from ros_value_planner.scene_graph.home_edits import OldHome, merge, state_predicates
from ros_value_planner.scene_graph.home_identity import (
    LayoutSimilarity,
    digest_of,
    estimated_home,
    without_safety_traits,
)
from ros_value_planner.storage.database import CHECKPOINTS, Database
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.search_places import NO_SEARCH_PLACES, SearchPlaces

T = TypeVar("T")

_BELIEF = "belief"
_CHANGE = "change"
_HOME = "home"


@dataclass(frozen=True)
class _SavedScene:
    """A scene in the form in which it is stored as JSON."""

    scene: Scene
    # The quantities are stored as pairs, because a JSON key must be a string.
    quantities: tuple[tuple[Fact, float], ...]

    @classmethod
    def of(cls, scene: Scene) -> "_SavedScene":
        return cls(replace(scene, quantities={}), tuple(scene.quantities.items()))

    def to_scene(self) -> Scene:
        return replace(self.scene, quantities=dict(self.quantities))


@dataclass(frozen=True)
class _SavedChange:
    change: SceneChange
    # None stands for NaN, which JSON cannot represent.
    quantities: tuple[tuple[Fact, float | None], ...]


@dataclass(frozen=True)
class _SavedHome:
    start: _SavedScene
    source: str
    traits_by_kind: dict[str, tuple[str, ...]]


class _Match(NamedTuple):
    """A stored belief that seems to belong to this home."""

    key: str
    old: OldHome
    # If this is False, it may belong to another home. It is then copied and not overwritten.
    is_certain: bool


_SAVED_SCENE = TypeAdapter(_SavedScene)
_SAVED_CHANGE = TypeAdapter(_SavedChange)
_SAVED_HOME = TypeAdapter(_SavedHome)


class SavedBelief:
    """The stored belief of one home.

    One file can hold the beliefs of several homes. Each is saved with the home that it started
    from.
    """

    def __init__(
        self, path: Path | None, home: Home, spots: SearchPlaces = NO_SEARCH_PLACES
    ) -> None:
        self._database = Database(path, CHECKPOINTS) if path else None
        self._home = home
        self._spots = spots
        self._is_home_saved = False
        # The key of this home's belief in the file.
        self.key = ""
        # What the user should know about the latest `load`. It may be empty.
        self.warning = ""
        # Load now, so that a damaged file is reported when the node is configured.
        self.load()

    def load(self) -> Scene | None:
        """Return this home's belief, with any edits of the home merged in. It writes nothing."""
        if self._database is None:
            return None
        home = self._home
        words = self._home.new_object_defaults.words
        self.key = digest_of(Scene.of(home.state), home.state.domain.predicates)
        self.warning = ""
        self._is_home_saved = False
        # This is a PDDL problem and not a home. Any difference makes it another problem.
        if words is None:
            return self._read_belief(self.key)
        keys = self._keys()
        match = self._find_match(keys, words)
        if match and match.is_certain:
            self.key = match.key
        elif self.key in keys:
            self.key = uuid.uuid4().hex
        if match is None or (belief := self._read_belief(match.key)) is None:
            if keys:
                self.warning = (
                    f"{self._database.place} has no belief of this home, which starts from its "
                    "file; what is believed of another home is kept there"
                )
            return None
        merged = merge(match.old, home, belief, words, self._spots)
        if merged.summary:
            self.warning = f"the home was edited, and is merged with the belief: {merged.summary}"
        return merged.scene

    def save_change(self, change: SceneChange, report: Callable[[str], None]) -> None:
        """Save a change to the last whole scene. A failure is passed to `report`."""
        if self._database:
            saved = _SavedChange(replace(change, quantities={}), tuple(change.quantities.items()))
            self._write({_CHANGE: _SAVED_CHANGE.dump_json(saved)}, report)

    def save(self, scene: Scene, report: Callable[[str], None]) -> None:
        """Save a whole scene. A failure is passed to `report`.

        The first call also saves the home in the same transaction, so that no edit is merged twice.
        """
        if self._database is None:
            return
        records = {_BELIEF: _SAVED_SCENE.dump_json(_SavedScene.of(scene))}
        if not self._is_home_saved:
            home = self._home
            start = _SavedScene.of(Scene.of(home.state))
            saved = _SavedHome(start, home.source, home.new_object_defaults.traits_by_kind)
            records[_HOME] = _SAVED_HOME.dump_json(saved)
        self._is_home_saved |= self._write(records, report)

    def _find_match(self, keys: list[str], words: Vocabulary) -> _Match | None:
        homes = {key: self._read(_HOME, key, _SavedHome) for key in keys}
        known = {key: home for key, home in homes.items() if home}
        unknown = [key for key in keys if key not in known]
        return self._match_by_home(known, words) or self._match_by_belief(unknown, words)

    def _match_by_home(self, homes: dict[str, _SavedHome], words: Vocabulary) -> _Match | None:
        """Find the saved home that is most like this one. On a tie, take the one used last."""
        start = Scene.of(self._home.state)
        matches = []
        for key, saved in homes.items():
            old = OldHome(saved.start.to_scene(), saved.traits_by_kind)
            similarity = LayoutSimilarity.between(old.scene, start, words)
            if similarity.is_same_home(is_same_file=saved.source == self._home.source):
                matches.append(
                    (similarity.share_of_both, _Match(key, old, similarity.is_small_edit))
                )
        return max(matches, key=lambda pair: pair[0])[1] if matches else None

    def _match_by_belief(self, keys: list[str], words: Vocabulary) -> _Match | None:
        """Search the beliefs of version 0.1.0, which stored only a digest of the home."""
        start = Scene.of(self._home.state)
        matches = []
        for digest, scene in (self.key, start), without_safety_traits(self._home):
            if digest in keys:
                return _Match(digest, OldHome(scene), is_certain=True)
        for key in keys:
            if belief := self._read_belief(key):
                old = OldHome(estimated_home(belief, self._home, words))
                states = state_predicates(self._home, words)
                similarity = LayoutSimilarity.between(old.scene, start, words, ignored=states)
                if similarity.is_same_as_estimated_home():
                    matches.append((similarity.share_of_both, _Match(key, old, is_certain=False)))
        return max(matches, key=lambda pair: pair[0])[1] if matches else None

    def _keys(self) -> list[str]:
        """Return the key of each stored belief, the most recently written first."""
        query = "SELECT key FROM checkpoints WHERE key LIKE ? ORDER BY rowid DESC"
        rows = self._database.rows(query, f"{_BELIEF} %") if self._database else []
        return [key.removeprefix(f"{_BELIEF} ") for (key,) in rows]

    def _read_belief(self, key: str) -> Scene | None:
        """Return the stored scene with its stored change applied, or None if there is none."""
        if (saved := self._read(_BELIEF, key, _SavedScene)) is None:
            return None
        scene = saved.to_scene()
        later = self._read(_CHANGE, key, _SavedChange)
        if later is None or later.change.base != scene.revision:
            return scene
        levels = {term: math.nan if level is None else level for term, level in later.quantities}
        return apply_change(scene, replace(later.change, quantities=levels))

    def _read(self, part: str, key: str, record: type[T]) -> T | None:
        query = "SELECT value FROM checkpoints WHERE key = ?"
        found = self._database.read(record, query, f"{part} {key}") if self._database else []
        return found[0] if found else None

    def _write(self, records: dict[str, bytes], report: Callable[[str], None]) -> bool:
        rows = [(f"{part} {self.key}", text.decode()) for part, text in records.items()]
        statement = "REPLACE INTO checkpoints VALUES (?, ?)"
        return self._database is not None and self._database.write_all(statement, rows, report)
