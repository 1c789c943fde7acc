"""Generating a random home of any size from a seed."""

import itertools
import random
from collections import Counter
from typing import Any

from pydantic import Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import FORMAT_VERSION, Document, Name, VersionedFile, read_yaml
from ros_value_planner.world.homes.home_file import kind_of
from ros_value_planner.world.knowledge import Knowledge, Share

MIN_OBJECTS = 8
_MAX_OBJECTS = 20_000


class Recipe(VersionedFile):
    """The format of generator.yaml."""

    objects_per_room: int = Field(ge=MIN_OBJECTS)
    item_share: Share
    misplaced_share: Share
    door: Name
    door_share: Share
    travel_seconds: tuple[int, int]
    rooms: dict[Name, tuple[Name, ...]] = Field(min_length=1)
    once_per_home: tuple[Name, ...] = ()
    items: tuple[Name, ...] = Field(min_length=1)
    states: dict[Name, dict[Name, Share]]


def read_recipe(document: Document, knowledge: Knowledge) -> Recipe:
    """Read generator.yaml, and check that its kinds exist."""
    recipe = document.parse(Recipe)
    fixtures = itertools.chain(*recipe.rooms.values())
    for key, kinds in (("door", [recipe.door]), ("rooms", fixtures), ("items", recipe.items)):
        for kind in kinds:
            if kind not in knowledge.kinds:
                raise InputError(document.place(key), unknown("kind", kind, knowledge.kinds))
    return recipe


def generate_home(objects: int, seed: int, knowledge: Knowledge) -> dict[str, Any]:
    """Return the contents of a home file with exactly this many objects.

    Rooms and doors count as objects.
    """
    if not MIN_OBJECTS <= objects <= _MAX_OBJECTS:
        cause = f"a home has {MIN_OBJECTS} to {_MAX_OBJECTS:,} objects, not {objects}"
        raise InputError(Place("objects"), cause)
    recipe = read_recipe(read_yaml(knowledge.path("generator.yaml")), knowledge)
    return _Generator(recipe, knowledge, random.Random(seed)).home(objects)


class _Generator:
    def __init__(self, recipe: Recipe, knowledge: Knowledge, rng: random.Random) -> None:
        self._recipe = recipe
        self._knowledge = knowledge
        self._rng = rng
        self._counts: Counter[str] = Counter()
        self._states: dict[str, list[str]] = {}
        self._contents: dict[str, dict[str, list[str]]] = {}

    def home(self, objects: int) -> dict[str, Any]:
        recipe = self._recipe
        room_count = max(1, round(objects / recipe.objects_per_room))
        room_kinds = itertools.islice(itertools.cycle(recipe.rooms), room_count)
        rooms = [self._next_name(kind) for kind in room_kinds]
        passages = [self._passage(rooms, index) for index in range(1, room_count)]
        fixtures = self._furnish(rooms, objects - int(objects * recipe.item_share))
        self._scatter_items(objects)
        battery = round(self._rng.uniform(0.6, 1), 2)
        return {
            "version": FORMAT_VERSION,
            "robot": {"room": rooms[0], "battery": battery},
            "rooms": fixtures,
            "passages": passages,
            "states": self._states,
            "needs": self._draw_needs(),
        }

    def _draw_needs(self) -> dict[str, dict[str, float]]:
        levels = {}
        for name in self._contents:
            if needs := self._knowledge.kinds[kind_of(name)].needs:
                levels[name] = {need: round(self._rng.uniform(0.2, 0.7), 2) for need in needs}
        return levels

    def _next_name(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind}_{self._counts[kind]}"

    def _create(self, kind: str) -> str:
        """Name a new object, and draw its initial states."""
        name = self._next_name(kind)
        for state, chances in self._recipe.states.items():
            chance = next((p for trait, p in chances.items() if self._has(name, trait)), 0)
            if self._rng.random() < chance:
                self._states.setdefault(state, []).append(name)
        return name

    def _has(self, name: str, trait: str) -> bool:
        return trait in self._knowledge.kinds[kind_of(name)].traits

    def _passage(self, rooms: list[str], index: int) -> dict[str, Any]:
        """Connect a room to one of the rooms that were made shortly before it."""
        recipe = self._recipe
        neighbour = self._rng.choice(rooms[max(0, index - len(recipe.rooms)) : index])
        seconds = self._rng.randint(*sorted(recipe.travel_seconds))
        passage = {"between": [neighbour, rooms[index]], "seconds": seconds}
        if self._rng.random() < recipe.door_share:
            passage["door"] = self._create(recipe.door)
        return passage

    def _furnish(self, rooms: list[str], up_to: int) -> dict[str, dict[str, Any]]:
        """Give every room its first fixture, then its second, until there are `up_to` objects."""
        fixtures: dict[str, dict[str, Any]] = {room: {} for room in rooms}
        for layer in itertools.zip_longest(*(self._recipe.rooms[kind_of(room)] for room in rooms)):
            for room, kind in zip(rooms, layer, strict=True):
                repeated = kind in self._recipe.once_per_home and self._counts[kind]
                if kind and not repeated and self._counts.total() < up_to:
                    name = self._create(kind)
                    fixtures[room][name] = self._contents[name] = {}
        return fixtures

    def _scatter_items(self, up_to: int) -> None:
        """Add items, some of them misplaced, until there are `up_to` objects."""
        words = self._knowledge.vocabulary
        rng = self._rng
        tops = [name for name in self._contents if self._has(name, words.has_top)]
        if not tops:
            cause = "no room has a surface to put items on"
            raise InputError(Place(str(self._knowledge.path("generator.yaml"))), cause)
        suitable = {
            kind: [f for f in self._contents if kind_of(f) in self._knowledge.kinds[kind].belongs]
            for kind in self._recipe.items
        }
        item_kinds = itertools.cycle(rng.sample(self._recipe.items, len(self._recipe.items)))
        for kind in itertools.islice(item_kinds, up_to - self._counts.total()):
            is_tidy = suitable[kind] and rng.random() >= self._recipe.misplaced_share
            holder = rng.choice(suitable[kind] if is_tidy else tops)
            key = "inside" if self._has(holder, words.has_inside) else "on_top"
            self._contents[holder].setdefault(key, []).append(self._create(kind))
