"""Decides whether a saved belief belongs to this home, even if the home's file was edited."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from ros_value_planner.messages.scenes import Scene
from ros_value_planner.scene_graph.home_edits import observed_in, renamed_rooms, state_predicates
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Vocabulary

# These are thresholds for `share_of_both`. Unrelated homes share many names, such as kitchen and
# fridge_1: two generated homes share up to 0.6 of their layouts, and 0.74 without their items.
_SMALL_EDIT = 0.75
_LARGE_EDIT = 0.3
# After a large edit, this much of the smaller layout must be in the other.
_CONTAINED = 0.75
_CONTAINED_IF_ESTIMATED = 0.9


@dataclass(frozen=True)
class LayoutSimilarity:
    """How much two layouts have in common. A layout is a home's objects and their relations."""

    share_of_both: float
    share_of_smaller: float

    @classmethod
    def between(
        cls, old: Scene, new: Scene, words: Vocabulary, ignored: Collection[str] = ()
    ) -> "LayoutSimilarity":
        """`ignored` names the predicates to leave out."""
        one = _layout(old, ignored, renamed_rooms(old, new, words))
        other = _layout(new, ignored, {})
        if not (one and other):
            return cls(float(one == other), float(one == other))
        common = len(one & other)
        return cls(common / len(one | other), common / min(len(one), len(other)))

    @property
    def is_small_edit(self) -> bool:
        return self.share_of_both >= _SMALL_EDIT

    def is_same_home(self, *, is_same_file: bool) -> bool:
        return self.is_small_edit or (is_same_file and self._is_large_edit(_CONTAINED))

    def is_same_as_estimated_home(self) -> bool:
        return self.is_small_edit or self._is_large_edit(_CONTAINED_IF_ESTIMATED)

    def _is_large_edit(self, contained: float) -> bool:
        return self.share_of_both >= _LARGE_EDIT and self.share_of_smaller >= contained


def digest_of(home: Scene, predicates: Mapping[str, tuple[str, ...]]) -> str:
    """Return a hash of the home. Stored beliefs are found by it, so it must not change."""
    origin = home.objects, home.facts, sorted(home.quantities.items())
    return hashlib.sha256(repr((origin, sorted(predicates.items()))).encode()).hexdigest()


def without_safety_traits(home: Home) -> tuple[str, Scene]:
    """Return the digest and the scene that this home had before there were safety traits."""
    domain = home.state.domain
    scene = Scene.of(home.state)
    facts = tuple(fact for fact in scene.facts if fact.name not in domain.safety_traits)
    predicates = {p: s for p, s in domain.predicates.items() if p not in domain.safety_traits}
    earlier = replace(scene, facts=facts)
    return digest_of(earlier, predicates), earlier


def estimated_home(belief: Scene, home: Home, words: Vocabulary) -> Scene:
    """Estimate the home that a belief started from, for beliefs that were saved without it.

    A fact that no observation reported came from the home's file. If an observation may have
    replaced a fact of the file, assume that the file said what it says now.
    """
    observed = observed_in(belief)
    states = state_predicates(home, words)
    from_file = [fact for fact in belief.facts if str(fact) not in observed]
    seen = {_subject(f, words) for f in (*belief.facts, *belief.unknown) if str(f) in observed}
    untouched = {_subject(fact, words) for fact in from_file}
    names = {thing.name for thing in belief.objects}

    def may_be_replaced(fact: Fact) -> bool:
        subject = _subject(fact, words)
        return subject not in untouched and (fact.name in states or subject in seen)

    replaced = (f for f in home.state.facts if names.issuperset(f.arguments) and may_be_replaced(f))
    in_file = {name for fact in from_file for name in fact.arguments}
    in_file.update(home.state.universe.objects)
    levels = {t: level for t, level in belief.quantities.items() if str(t) not in observed}
    return Scene(
        stamp=0.0,
        revision=0,
        objects=tuple(thing for thing in belief.objects if thing.name in in_file),
        facts=tuple(sorted({*from_file, *replaced})),
        unknown=(),
        quantities=levels,
    )


def _subject(fact: Fact, words: Vocabulary) -> tuple[str, ...]:
    """Return a key that is equal for alternative facts, such as two places of one thing."""
    if fact.name == words.robot_in:
        return (fact.name,)
    alike = {words.inside: words.on_top, words.belongs_in: words.belongs_on}
    return alike.get(fact.name, fact.name), *fact.arguments[:1]


def _layout(home: Scene, ignored: Collection[str], renamed: Mapping[str, str]) -> set[object]:
    relations = (f for f in home.facts if len(f.arguments) > 1 and f.name not in ignored)
    return {*(fact.bind(renamed) for fact in relations), *(thing.name for thing in home.objects)}
