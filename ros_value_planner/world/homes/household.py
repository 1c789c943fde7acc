"""A household's examples of where its things go, and the places of a home."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.files import (
    MAX_NAME_LENGTH,
    Document,
    VersionedFile,
    folded,
    read_yaml_or_json,
)
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.state import State

MAX_EXAMPLES = 2000

# Each thing's places, the best first. Both are `in_words`.
Examples = Mapping[str, tuple[str, ...]]


def in_words(name: str) -> str:
    """One spelling for 'Kitchen|Top_Cabinet' and 'kitchen top cabinet'."""
    return " ".join(re.sub(r"[_|]", " ", folded(name)).casefold().split())


def fault_in_name(name: object) -> str | None:
    if not isinstance(name, str) or not in_words(name):
        return "expected a name"
    return f"longer than {MAX_NAME_LENGTH} characters" if len(name) > MAX_NAME_LENGTH else None


def load_examples(path: Path | None) -> Examples:
    if path is None:
        return {}
    return read_examples(read_yaml_or_json(path))


def read_examples(document: Document) -> Examples:
    if not isinstance(document.data, dict):
        raise InputError(document.place(), "expected 'object: place' pairs")
    pairs: dict[str, Any] = dict(document.data)
    if "version" in pairs:
        replace(document, data={"version": pairs.pop("version")}).parse(VersionedFile)
    if len(pairs) > MAX_EXAMPLES:
        raise InputError(document.place(), f"more than the limit of {MAX_EXAMPLES:,} examples")
    examples: dict[str, tuple[str, ...]] = {}
    for thing, given in pairs.items():
        listed = given if isinstance(given, list) and given else [given]
        if fault := fault_in_name(thing):
            raise InputError(document.place(thing), f"an object: {fault}")
        if fault := next(filter(None, map(fault_in_name, listed)), None):
            raise InputError(document.place(thing), f"the place of '{thing}': {fault}")
        places = tuple(dict.fromkeys(map(in_words, listed)))
        if examples.setdefault(in_words(thing), places) != places:
            raise InputError(document.place(thing), f"'{thing}' is given twice, with two places")
    if len(set(places_in(examples))) > MAX_EXAMPLES:
        raise InputError(document.place(), f"more than the limit of {MAX_EXAMPLES:,} places")
    return examples


@dataclass(frozen=True)
class Storage:
    """Where things can be kept in a home, and where each is kept now."""

    state: State
    knowledge: Knowledge
    # Each fixture with a top or an inside, in words: "kitchen cupboard".
    labels: dict[str, str]
    belongs: dict[str, list[Fact]]
    rests_at: dict[str, str]

    @classmethod
    def of(cls, state: State, knowledge: Knowledge) -> "Storage":
        words, objects = knowledge.vocabulary, state.universe.objects
        labels, belongs, rests_at = {}, dict[str, list[Fact]](), {}
        for fact in sorted(fact for fact in state.facts if len(fact.arguments) == 2):
            thing, place = fact.arguments
            if fact.name in (words.belongs_in, words.belongs_on):
                belongs.setdefault(thing, []).append(fact)
            elif fact.name in (words.inside, words.on_top):
                rests_at[thing] = place
            elif fact.name == words.in_room and any(
                Fact(trait, (thing,)) in state.facts for trait in (words.has_top, words.has_inside)
            ):
                labels[thing] = in_words(f"{objects[place].kind} {objects[thing].kind}")
        return cls(state, knowledge, labels, belongs, rests_at)

    @property
    def items(self) -> list[str]:
        return self.state.universe.members[self.knowledge.vocabulary.item_type]

    def kind(self, name: str) -> str:
        return self.state.universe.objects[name].kind

    def is_for_keeping(self, fixture: str) -> bool:
        traits = self.knowledge.vocabulary.no_storage
        return all(Fact(trait, (fixture,)) not in self.state.facts for trait in traits)

    def named(self, place: str) -> list[str]:
        """The fixtures that an example's place means: by name, by room and kind, or by kind."""
        return [
            fixture
            for fixture, label in self.labels.items()
            if place in (in_words(fixture), label, in_words(self.kind(fixture)))
        ]

    def keeping(self, item: str, fixture: str) -> tuple[Literal, ...]:
        """What must be said for `item` to belong at `fixture` alone."""
        words = self.knowledge.vocabulary
        inside = Fact(words.has_inside, (fixture,)) in self.state.facts
        fact = Fact(words.belongs_in if inside else words.belongs_on, (item, fixture))
        former = (Literal(old, False) for old in self.belongs.get(item, ()) if old != fact)
        return Literal(fact), *former

    def taught(self, examples: Examples) -> dict[str, str]:
        """Each item's fixture, if an example names it, its kind, or with one voice its group."""
        kinds, by_group = self.knowledge.kinds, dict[int, set[tuple[str, ...]]]()
        for name, kind in kinds.items():
            if places := examples.get(in_words(name)):
                by_group.setdefault(id(kind), set()).add(places)
        fixtures = {}
        for item in self.items if examples else ():
            kind_name = self.kind(item)
            kin = by_group.get(id(kinds.get(kind_name)), set())
            places = examples.get(in_words(item)) or examples.get(in_words(kind_name))
            places = places or (min(kin) if len(kin) == 1 else ())
            if meant := [fixture for place in places for fixture in self.named(place)]:
                usual = (fact.arguments[1] for fact in self.belongs.get(item, ()))
                at_hand = (name for name in (self.rests_at.get(item, ""), *usual) if name in meant)
                fixtures[item] = next(at_hand, meant[0])
        return fixtures

    def notes_on(self, examples: Examples) -> list[str]:
        absent = sorted({place for place in places_in(examples) if not self.named(place)})
        return [f"examples name places that this home lacks: {', '.join(absent)}"] * bool(absent)


def with_examples(state: State, examples: Examples, knowledge: Knowledge) -> State:
    storage = Storage.of(state, knowledge)
    taught = storage.taught(examples).items()
    return state.with_literals(entry for pair in taught for entry in storage.keeping(*pair))


def places_in(examples: Examples) -> Iterator[str]:
    return (place for places in examples.values() for place in places)


def commonest(places: Iterable[str], examples: Examples) -> str:
    return max(places, key=Counter(places_in(examples)).__getitem__)
