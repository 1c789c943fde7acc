"""A household's examples of where its things belong, and the storage places of a home."""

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
    fold_case,
    read_yaml_or_json,
)
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.state import State

MAX_EXAMPLES = 2000

# The places of each thing, the best first. All names are normalised to plain words.
Examples = Mapping[str, tuple[str, ...]]


def normalize_label(name: str) -> str:
    """Normalise a name, so that 'Kitchen|Top_Cabinet' becomes 'kitchen top cabinet'."""
    return " ".join(re.sub(r"[_|]", " ", fold_case(name)).casefold().split())


def find_name_error(name: object) -> str | None:
    """Return why this cannot be the name of a thing or a place, or None if it can."""
    if not isinstance(name, str) or not normalize_label(name):
        return "expected a name"
    return f"longer than {MAX_NAME_LENGTH} characters" if len(name) > MAX_NAME_LENGTH else None


def load_examples(path: Path | None) -> Examples:
    """Read a file of examples. With no path, there are no examples."""
    if path is None:
        return {}
    return read_examples(read_yaml_or_json(path))


def read_examples(document: Document) -> Examples:
    """Read 'object: place' pairs, where a place may also be a list of places."""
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
        if fault := find_name_error(thing):
            raise InputError(document.place(thing), f"an object: {fault}")
        for place in listed:
            if fault := find_name_error(place):
                raise InputError(document.place(thing), f"the place of '{thing}': {fault}")
        places = tuple(dict.fromkeys(map(normalize_label, listed)))
        if examples.setdefault(normalize_label(thing), places) != places:
            raise InputError(document.place(thing), f"'{thing}' is given twice, with two places")
    if len(set(places_in(examples))) > MAX_EXAMPLES:
        raise InputError(document.place(), f"more than the limit of {MAX_EXAMPLES:,} places")
    return examples


@dataclass(frozen=True)
class Storage:
    """Where things can be kept in a home, and where each is kept now."""

    state: State
    knowledge: Knowledge
    # A label, such as "kitchen cupboard", for each fixture that has a top or an inside.
    labels: dict[str, str]
    # The facts that say where each item belongs.
    belongs: dict[str, list[Fact]]
    # The fixture that each item is in or on now.
    rests_at: dict[str, str]

    @classmethod
    def of(cls, state: State, knowledge: Knowledge) -> "Storage":
        words = knowledge.vocabulary
        objects = state.universe.objects
        labels: dict[str, str] = {}
        belongs: dict[str, list[Fact]] = {}
        rests_at: dict[str, str] = {}
        for fact in sorted(fact for fact in state.facts if len(fact.arguments) == 2):
            thing, place = fact.arguments
            if fact.name in (words.belongs_in, words.belongs_on):
                belongs.setdefault(thing, []).append(fact)
            elif fact.name in (words.inside, words.on_top):
                rests_at[thing] = place
            elif fact.name == words.in_room:
                has_top = Fact(words.has_top, (thing,)) in state.facts
                if has_top or Fact(words.has_inside, (thing,)) in state.facts:
                    labels[thing] = normalize_label(f"{objects[place].kind} {objects[thing].kind}")
        return cls(state, knowledge, labels, belongs, rests_at)

    @property
    def items(self) -> list[str]:
        return self.state.universe.members[self.knowledge.vocabulary.item_type]

    def kind(self, name: str) -> str:
        return self.state.universe.objects[name].kind

    def is_storage(self, fixture: str) -> bool:
        """Return whether things may be stored at this fixture. A bin or a stove is not for that."""
        traits = self.knowledge.vocabulary.no_storage
        return all(Fact(trait, (fixture,)) not in self.state.facts for trait in traits)

    def named(self, place: str) -> list[str]:
        """Return the fixtures that an example's place means: by name, room and kind, or kind."""
        return [
            fixture
            for fixture, label in self.labels.items()
            if place in (normalize_label(fixture), label, normalize_label(self.kind(fixture)))
        ]

    def keeping(self, item: str, fixture: str) -> tuple[Literal, ...]:
        """Return the literals that make `item` belong at `fixture`, and nowhere else."""
        words = self.knowledge.vocabulary
        inside = Fact(words.has_inside, (fixture,)) in self.state.facts
        fact = Fact(words.belongs_in if inside else words.belongs_on, (item, fixture))
        former = (Literal(old, False) for old in self.belongs.get(item, ()) if old != fact)
        return Literal(fact), *former

    def taught(self, examples: Examples) -> dict[str, str]:
        """Return the fixture at which the examples say that each item belongs.

        An example applies if it names the item or its kind. Otherwise, the examples for the other
        kinds in the same entry of kinds.yaml apply, if they all agree.
        """
        if not examples:
            return {}
        kinds = self.knowledge.kinds
        # The kinds of one entry share one Kind object, so its id identifies the entry.
        by_group: dict[int, set[tuple[str, ...]]] = {}
        for name, kind in kinds.items():
            if places := examples.get(normalize_label(name)):
                by_group.setdefault(id(kind), set()).add(places)
        fixtures = {}
        for item in self.items:
            kind_name = self.kind(item)
            places = (
                examples.get(normalize_label(item))
                or examples.get(normalize_label(kind_name))
                or ()
            )
            group_places = by_group.get(id(kinds.get(kind_name)), set())
            if not places and len(group_places) == 1:
                (places,) = group_places
            candidates = [fixture for place in places for fixture in self.named(place)]
            if candidates:
                fixtures[item] = self._prefer_current_place(item, candidates)
        return fixtures

    def _prefer_current_place(self, item: str, candidates: list[str]) -> str:
        """Choose where the item is now, or else where it belongs now, or else the first."""
        usual = [fact.arguments[1] for fact in self.belongs.get(item, ())]
        for fixture in (self.rests_at.get(item, ""), *usual):
            if fixture in candidates:
                return fixture
        return candidates[0]

    def missing_place_notes(self, examples: Examples) -> list[str]:
        """Return a note about the examples' places that are not in this home, if there are any."""
        absent = sorted({place for place in places_in(examples) if not self.named(place)})
        return [f"examples name places that this home lacks: {', '.join(absent)}"] if absent else []


def with_examples(state: State, examples: Examples, knowledge: Knowledge) -> State:
    """Return the state in which each item belongs where the examples say."""
    storage = Storage.of(state, knowledge)
    literals: list[Literal] = []
    for item, fixture in storage.taught(examples).items():
        literals += storage.keeping(item, fixture)
    return state.with_literals(literals)


def places_in(examples: Examples) -> Iterator[str]:
    """Yield the places of all examples, with repeats."""
    return (place for places in examples.values() for place in places)


def most_common_place(places: Iterable[str], examples: Examples) -> str:
    """Return the one of `places` that the examples name most often."""
    counts = Counter(places_in(examples))
    return max(places, key=lambda place: counts[place])
