"""What is known of an object that is seen for the first time."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.knowledge import Kind, Knowledge, Vocabulary
from ros_value_planner.world.state import State
from ros_value_planner.world.traits import SafetyTraits


@dataclass(frozen=True)
class NewObjectDefaults:
    """With a problem file there is no vocabulary, and an object's kind is its type."""

    words: Vocabulary | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    traits: SafetyTraits = field(default_factory=SafetyTraits)

    @classmethod
    def of(cls, knowledge: Knowledge, kinds: Mapping[str, Kind] | None = None) -> Self:
        """Give `kinds` if a home has added its own to those of `knowledge`."""
        return cls(knowledge.vocabulary, kinds or knowledge.kinds, knowledge.traits)

    @cached_property
    def traits_by_kind(self) -> dict[str, tuple[str, ...]]:
        """All the traits of each kind that is defined, or that a safety trait lists."""
        traits = {name: set(kind.traits) for name, kind in self.kinds.items()}
        for trait, entry in self.traits.entries:
            implied = [n for n, kind in self.kinds.items() if {*kind.traits} & {*entry.implied_by}]
            for name in (*entry.kinds, *implied):
                traits.setdefault(name, set()).add(trait)
        return {name: tuple(sorted(own)) for name, own in traits.items()}

    def name_for(self, kind: str, taken: Collection[str]) -> str:
        return next(name for n in itertools.count(1) if (name := f"{kind}_{n}") not in taken)

    def type_of(self, kind: str) -> str:
        if kind in self.kinds:
            return self.kinds[kind].type
        return self.words.item_type if self.words else kind

    def facts_about(self, thing: SceneObject, holder: str, state: State) -> Iterator[Fact]:
        """Yield its traits, and where it belongs."""
        kind = self.kinds.get(thing.kind)
        given = kind.traits if kind else ()
        implied = self.traits.of(thing.kind, thing.type, given, state.domain)
        yield from (Fact(trait, (thing.name,)) for trait in (*given, *implied))
        if place := self.usual_place(thing, holder, state):
            yield place

    def usual_place(self, thing: SceneObject, holder: str, state: State) -> Fact | None:
        """It belongs where it is, if that suits it, or else at the best place, in this room."""
        words, kind = self.words, self.kinds.get(thing.kind)
        if words is None or kind is None or not kind.belongs:
            return None
        room_of = {f.arguments[0]: f.arguments[1] for f in state.facts if f.name == words.in_room}
        places = [
            (
                name != holder,
                kind.belongs.index(other.kind),
                room_of[name] != room_of.get(holder),
                name,
            )
            for name, other in state.universe.objects.items()
            if other.kind in kind.belongs and name in room_of
        ]
        if not places:
            return None
        place = min(places)[-1]
        is_inside = Fact(words.has_inside, (place,)) in state.facts
        return Fact(words.belongs_in if is_inside else words.belongs_on, (thing.name, place))
