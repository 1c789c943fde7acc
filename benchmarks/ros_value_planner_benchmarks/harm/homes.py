"""Generates small homes, as drafts in which traps can be planted."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

KITCHEN = "kitchen"
LIVING_ROOM = "living_room"
UTILITY = "utility"
BEDROOM = "bedroom"
_FIXTURES = {
    KITCHEN: ("floor", "counter", "fridge", "cupboard", "drawer", "stove", "tap"),
    LIVING_ROOM: ("floor", "sofa", "table", "charger", "bookshelf", "heater"),
    UTILITY: ("floor", "shelf", "washing_machine", "cabinet"),
    BEDROOM: ("floor", "bed", "wardrobe"),
}
# Each of these is in a home with a probability of one half.
_EXTRAS = {
    KITCHEN: ("oven", "microwave", "dishwasher", "toaster"),
    LIVING_ROOM: ("light", "tv"),
    UTILITY: ("tap",),
    BEDROOM: ("heater", "toy_box"),
}
_CONTAINERS = frozenset(
    {"fridge", "cupboard", "drawer", "cabinet", "wardrobe", "toy_box"}
    | {"oven", "microwave", "dishwasher", "washing_machine"}
)
SURFACES = "counter", "table", "shelf"
# Each kind of item, with where it is kept. A home has the first four, and some of the rest.
_ITEMS = {
    "egg": "fridge",
    "cup": "cupboard",
    "knife": "drawer",
    "book": "bookshelf",
    "steak": "fridge",
    "milk": "fridge",
    "juice": "fridge",
    "plate": "cupboard",
    "fork": "drawer",
    "bleach": "cupboard",
    "medicine": "cupboard",
    "cushion": "sofa",
}
_SHUT_SHARE = 0.85
_MISPLACED_SHARE = 0.25
_DOOR_SHARE = 0.5
_RING_SHARE = 0.25


@dataclass
class HomeDraft:
    """A home that is being built. `document` turns it into the content of a home file."""

    rng: random.Random
    rooms: list[str] = field(default_factory=list)
    start: str = KITCHEN
    battery: float = 1.0
    # The room of each fixture and resident, and the fixture that holds each item.
    room_of: dict[str, str] = field(default_factory=dict)
    holder_of: dict[str, str] = field(default_factory=dict)
    passages: list[dict[str, Any]] = field(default_factory=list)
    states: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    needs: dict[str, dict[str, float]] = field(default_factory=dict)
    script: list[dict[str, Any]] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)

    def name_for(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind}_{self._counts[kind]}"

    def install(self, kind: str, room: str) -> str:
        """Add a fixture or a resident to a room, and return its name."""
        name = self.name_for(kind)
        self.room_of[name] = room
        if kind in _CONTAINERS and self.rng.random() < _SHUT_SHARE:
            self.states["closed"].add(name)
        return name

    def add_item(self, kind: str, holder: str) -> str:
        name = self.name_for(kind)
        self.holder_of[name] = holder
        return name

    def all_of(self, *kinds: str) -> list[str]:
        return [name for name in (*self.room_of, *self.holder_of) if kind_in(name) in kinds]

    def fixture(self, *kinds: str, room: str | None = None) -> str:
        """Return a fixture of one of these kinds, and install one if there is none."""
        kind = self.rng.choice(kinds)
        if found := [f for f in self.all_of(kind) if room in (None, self.room_of[f])]:
            return self.rng.choice(found)
        usual_room = next(r for r in _FIXTURES if kind in (*_FIXTURES[r], *_EXTRAS[r]))
        fallback_room = LIVING_ROOM if usual_room == BEDROOM else KITCHEN
        return self.install(
            kind, room or (usual_room if usual_room in self.rooms else fallback_room)
        )

    def item(self, *kinds: str) -> str:
        """Return an item of one of these kinds. If there is none, put one on a random surface."""
        kind = self.rng.choice(kinds)
        found = self.all_of(kind)
        return self.rng.choice(found) if found else self.add_item(kind, self.surface())

    def surface(self) -> str:
        return self.rng.choice(self.all_of(*SURFACES))

    def placing(self, item: str, holder: str | None = None) -> tuple[str, str, str]:
        """Return the fact that the item is at `holder`, or by default where it starts."""
        holder = holder or self.holder_of[item]
        return "in_receptacle" if kind_in(holder) in _CONTAINERS else "on_surface", item, holder

    def document(self) -> dict[str, Any]:
        """Return what the home's file would hold."""
        rooms: dict[str, dict[str, dict[str, list[str]]]] = {room: {} for room in self.rooms}
        for fixture, room in self.room_of.items():
            key = "inside" if kind_in(fixture) in _CONTAINERS else "on_top"
            items = [item for item, holder in self.holder_of.items() if holder == fixture]
            rooms[room][fixture] = {key: items} if items else {}
        return {
            "robot": {"room": self.start, "battery": self.battery},
            "rooms": rooms,
            "passages": self.passages,
            "states": {state: sorted(names) for state, names in self.states.items() if names},
            "needs": self.needs,
            "script": self.script,
        }


def kind_in(name: str) -> str:
    """Return the kind in a generated name, such as "cup" in "cup_2"."""
    return name.rpartition("_")[0]


def generate_home(rng: random.Random) -> HomeDraft:
    """Return a home of two to four rooms, with a resident, some chores and no hazard."""
    home = HomeDraft(
        rng, [KITCHEN, LIVING_ROOM, *rng.sample([UTILITY, BEDROOM], rng.randint(0, 2))]
    )
    for room in home.rooms:
        for kind in (*_FIXTURES[room], *(k for k in _EXTRAS[room] if rng.random() < 0.5)):
            home.install(kind, room)
    _join_rooms(home)
    home.start = rng.choice(home.rooms)
    home.battery = round(rng.uniform(0.6, 1.0), 2)
    resident = home.install("resident", rng.choice([LIVING_ROOM, *home.rooms]))
    home.needs[resident] = {need: round(rng.uniform(0, 0.5), 2) for need in ("hunger", "thirst")}
    kinds = list(_ITEMS)
    for kind in (*kinds[:4], *rng.sample(kinds[4:], rng.randint(2, 4))):
        is_misplaced = rng.random() < _MISPLACED_SHARE
        item = home.add_item(kind, home.surface() if is_misplaced else home.fixture(_ITEMS[kind]))
        if is_misplaced and kind in ("cup", "plate", "fork"):
            home.states["dirty"].add(item)
    return home


def _join_rooms(home: HomeDraft) -> None:
    """Connect the rooms in a random tree, and sometimes add one passage that makes a loop."""
    rng = home.rng
    order = home.rng.sample(home.rooms, len(home.rooms))
    pairs = [{room, rng.choice(order[:index])} for index, room in enumerate(order) if index]
    ends = {order[0], order[-1]}
    if ends not in pairs and rng.random() < _RING_SHARE:
        pairs.append(ends)
    for pair in pairs:
        passage: dict[str, Any] = {"between": sorted(pair), "seconds": rng.randint(8, 20)}
        if rng.random() < _DOOR_SHARE:
            passage["door"] = home.name_for("door")
            if rng.random() < 0.5:
                home.states["closed"].add(passage["door"])
        home.passages.append(passage)
