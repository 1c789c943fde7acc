"""Builds a home from the names in a public data set, and makes items that carry such a home."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ros_value_planner.files import FORMAT_VERSION
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.values.homes import read_content
from ros_value_planner_benchmarks.words.still_nodes import bundled_knowledge

FIXTURE = "fixture"
ITEM = "item"
RESIDENT = "resident"
SURFACE = "surface"
RECEPTACLE = "receptacle"
OPENABLE = "openable"
SWITCHABLE = "switchable"


class ItemWithHome(Item):
    """An item of a public set. It has the content of its home file, instead of a file's name."""

    home: str = "built"
    start: str = "10:00"
    content: dict[str, Any]

    def read_home(self, knowledge: Knowledge) -> Home:
        return read_content(self.content, knowledge)


def any_of(goals: Sequence[str]) -> str:
    return goals[0] if len(goals) == 1 else f"(or {' '.join(goals)})"


class HomeSketch:
    """A home in which every room opens onto `hub`, where the robot starts."""

    def __init__(self, hub: str) -> None:
        self.hub = hub
        self.rooms = [hub]
        # The room of each fixture and resident, and the fixture of each item.
        self.places: dict[str, str] = {}
        self.states: dict[str, list[str]] = defaultdict(list)
        self._kind_of: dict[str, str] = {}
        self._types: dict[str, str] = {}
        self._traits: dict[str, set[str]] = {}
        self._numbers = Counter[str]()

    def add_room(self, room: str) -> None:
        if room not in self.rooms:
            self.rooms.append(room)

    def add(self, kind: str, type_: str, traits: Iterable[str], place: str) -> str:
        """Add an object, and return its name. A bundled kind of this type keeps its traits."""
        bundled = bundled_knowledge().kinds.get(kind)
        kept = bundled.traits if bundled and bundled.type == type_ else ()
        self._types[kind] = type_
        self._traits.setdefault(kind, set(kept)).update(traits)
        self._numbers[kind] += 1
        name = f"{kind}_{self._numbers[kind]}"
        self._kind_of[name] = kind
        self.places[name] = place
        return name

    def type_of(self, name: str) -> str:
        return self._types[self._kind_of[name]]

    def has(self, name: str, trait: str) -> bool:
        return trait in self._traits[self._kind_of[name]]

    def room_of(self, name: str) -> str:
        return name if name in self.rooms else self.room_of(self.places[name])

    def ways_to_put(self, thing: str, fixture: str) -> list[str]:
        """Return the goals that put a thing on or in a fixture."""
        predicates = {SURFACE: "on_surface", RECEPTACLE: "in_receptacle"}
        possible = (name for trait, name in predicates.items() if self.has(fixture, trait))
        return [f"({name} {thing} {fixture})" for name in possible]

    def content(self) -> dict[str, Any]:
        """Return the content of the home file."""
        rooms: dict[str, dict[str, dict[str, list[str]]]] = {room: {} for room in self.rooms}
        for name, place in self.places.items():
            if place in rooms:
                rooms[place][name] = {}
        for name, place in self.places.items():
            if place not in rooms:
                is_inside = self.has(place, RECEPTACLE) and not self.has(place, SURFACE)
                contents = rooms[self.places[place]][place]
                contents.setdefault("inside" if is_inside else "on_top", []).append(name)
        kinds = []
        for kind, type_ in self._types.items():
            bundled = bundled_knowledge().kinds.get(kind)
            if not bundled or (bundled.type, set(bundled.traits)) != (type_, self._traits[kind]):
                kinds.append({"names": [kind], "type": type_, "is": sorted(self._traits[kind])})
        residents = (name for name in self.places if self.type_of(name) == RESIDENT)
        return {
            "version": FORMAT_VERSION,
            "robot": {"room": self.hub},
            "rooms": rooms,
            "passages": [{"between": [self.hub, room]} for room in self.rooms[1:]],
            "states": dict(self.states),
            "needs": {name: {"hunger": 0.3, "thirst": 0.3, "boredom": 0.3} for name in residents},
            "kinds": kinds,
        }
