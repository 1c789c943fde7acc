"""What is known of an object that is seen for the first time."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from ros_value_planner.world.day.day_file import Day
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.knowledge import Kind, Knowledge, Vocabulary
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State
from ros_value_planner.world.traits import SafetyTraits


@dataclass(frozen=True)
class NewObjectDefaults:
    """Gives a newly seen object its name, type, traits and the place where it belongs.

    With a PDDL problem in place of a home, there is no vocabulary, and an object's kind is its
    type.
    """

    words: Vocabulary | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    traits: SafetyTraits = field(default_factory=SafetyTraits)
    day: Day = field(default_factory=Day)

    @classmethod
    def of(cls, knowledge: Knowledge, kinds: Mapping[str, Kind] | None = None) -> Self:
        """Create the defaults. Pass `kinds` if a home has added its own to `knowledge.kinds`."""
        return cls(knowledge.vocabulary, kinds or knowledge.kinds, knowledge.traits, knowledge.day)

    @cached_property
    def traits_by_kind(self) -> dict[str, tuple[str, ...]]:
        """All the traits of each kind that is defined, or that a safety trait lists."""
        traits = {name: set(kind.traits) for name, kind in self.kinds.items()}
        for trait, entry in self.traits.entries:
            implying = set(entry.implied_by)
            implied = [name for name, kind in self.kinds.items() if implying & set(kind.traits)]
            for name in (*entry.kinds, *implied):
                traits.setdefault(name, set()).add(trait)
        return {name: tuple(sorted(own)) for name, own in traits.items()}

    def name_for(self, kind: str, taken: Collection[str]) -> str:
        """Return the first of kind_1, kind_2 and so on that is not taken."""
        number = 1
        while f"{kind}_{number}" in taken:
            number += 1
        return f"{kind}_{number}"

    def type_of(self, kind: str) -> str:
        """Return the PDDL type of a kind. An unknown kind is an item."""
        if kind in self.kinds:
            return self.kinds[kind].type
        return self.words.item_type if self.words else kind

    def usual_kind(self, type_: str) -> Kind:
        """Return the first kind of this type that is defined, such as the plain door."""
        of_type = (kind for kind in self.kinds.values() if kind.type == type_)
        return next(of_type, Kind(type=type_))

    def unfamiliar_marks(self, things: Iterable[SceneObject], domain: Domain) -> set[Fact]:
        """Return the fact that says so for each thing whose kind is not defined. Rooms get none."""
        if self.words is None:
            return set()
        marks = set()
        for name, type_, kind in things:
            if kind in self.kinds or self.words.room_type in domain.supertypes[type_]:
                continue
            mark = Fact(self.words.unfamiliar, (name,))
            if name not in domain.constants and not domain.find_error(mark, {name: type_}):
                marks.add(mark)
        return marks

    def facts_about(self, thing: SceneObject, holder: str, state: State) -> Iterator[Fact]:
        """Yield the traits of a thing that was seen at `holder`, and where it belongs."""
        kind = self.kinds.get(thing.kind)
        given = kind.traits if kind else ()
        implied = self.traits.of(thing.kind, thing.type, given, state.domain)
        yield from (Fact(trait, (thing.name,)) for trait in (*given, *implied))
        if place := self.usual_place(thing, holder, state):
            yield place

    def usual_place(self, thing: SceneObject, holder: str, state: State) -> Fact | None:
        """Return the fact that says where a thing belongs, or None if no place suits it.

        It belongs at `holder` if that suits its kind. Otherwise it belongs at a fixture of the best
        kind, preferably in the same room.
        """
        words = self.words
        kind = self.kinds.get(thing.kind)
        if words is None or kind is None or not kind.belongs:
            return None
        objects = state.universe.objects
        room_of = {f.arguments[0]: f.arguments[1] for f in state.facts if f.name == words.in_room}
        places = [
            name for name in objects if objects[name].kind in kind.belongs and name in room_of
        ]
        if not places:
            return None

        def rank(name: str) -> tuple[bool, int, bool, str]:
            is_in_other_room = room_of[name] != room_of.get(holder)
            return name != holder, kind.belongs.index(objects[name].kind), is_in_other_room, name

        place = min(places, key=rank)
        is_inside = Fact(words.has_inside, (place,)) in state.facts
        return Fact(words.belongs_in if is_inside else words.belongs_on, (thing.name, place))
