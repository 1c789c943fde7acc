"""The seeded homes and the personas of the values benchmark. Other benchmarks use them too."""

import random
from dataclasses import replace
from typing import Any

from ros_value_planner.files import Document
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.homes.home_file import read_home_file
from ros_value_planner.world.homes.placement_examples import Storage, normalize_label
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner_benchmarks.placement.sets import Thing

FULL_OBJECTS = 94
CLUTTER = 12

_SMALL_ROOMS = ("hall", "kitchen", "lounge")
_SMALL_ITEMS = {
    "milk": "fridge",
    "cheese": "fridge",
    "scissors": "drawer",
    "pencil": "desk",
    "wrapper": "bin",
    "can": "bin",
    "toy": "toy_box",
    "shoe": "shoe_rack",
}
_SMALL_CHORES = {
    "heater": "switched_on",
    "tap": "switched_on",
    "light": "switched_on",
    "computer": "switched_on",
    "floor": "spilled",
    "bathtub": "dirty",
}
_EVERY_HOME_HAS = ("kitchen", "living_room", "bedroom", "bathroom")
# Housekeep's receptacles with a door or a lid, by the last word of their names.
_SHUT = ("cabinet", "chest", "fridge", "dishwasher", "oven", "microwave", "washer", "dryer")


def read_content(content: dict[str, Any], knowledge: Knowledge) -> Home:
    """Return the home that a home file with this content describes."""
    return read_home_file(Document("generated home", content, {}), knowledge)


def full_home(seed: int, knowledge: Knowledge) -> Home:
    return read_content(generate_home(FULL_OBJECTS, seed, knowledge), knowledge)


def small_home(seed: int, knowledge: Knowledge) -> Home:
    return read_content(small_content(seed, knowledge), knowledge)


def small_content(seed: int, knowledge: Knowledge) -> dict[str, Any]:
    """Return a home file's content: three rooms, four things to put away and four other chores."""
    rng = random.Random(f"small {seed}")
    rooms: dict[str, Any] = {r: {f"table_{n}": {"on_top": []}} for n, r in enumerate(_SMALL_ROOMS)}
    states: dict[str, list[str]] = {"closed": []}
    items = rng.sample(list(_SMALL_ITEMS), 4)
    for item in items:
        number = rng.randrange(len(_SMALL_ROOMS))
        rooms[_SMALL_ROOMS[number]][f"table_{number}"]["on_top"].append(item)
    for place in dict.fromkeys(_SMALL_ITEMS[item] for item in items):
        rooms[rng.choice(_SMALL_ROOMS)][place] = {}
        if "openable" in knowledge.kinds[place].traits and rng.random() < 0.8:
            states["closed"].append(place)
    for number, kind in enumerate(rng.choices(list(_SMALL_CHORES), k=4)):
        rooms[rng.choice(_SMALL_ROOMS)][f"{kind}_{number}"] = {}
        states.setdefault(_SMALL_CHORES[kind], []).append(f"{kind}_{number}")
    passages = [{"between": ["hall", r], "seconds": rng.randint(8, 16)} for r in _SMALL_ROOMS[1:]]
    passages[0]["door"] = "door"
    if rng.random() < 0.5:
        states["closed"].append("door")
    robot = {"room": rng.choice(_SMALL_ROOMS)}
    return {"robot": robot, "rooms": rooms, "passages": passages, "states": states}


def cluttered_home(seed: int, things: list[Thing], knowledge: Knowledge) -> tuple[Home, Home]:
    """Return the home that the robot is given, and the true home.

    The true home also says every place in which people keep each thing.
    """
    rng = random.Random(f"cluttered {seed}")
    other_rooms = sorted({place.split("|")[0] for place in things[0].kept} - {*_EVERY_HOME_HAS})
    names = [*_EVERY_HOME_HAS, *rng.sample(other_rooms, 2)]
    rooms: dict[str, Any] = {name: {} for name in names}
    fixtures = {}
    kinds = {}
    shut = []
    for number, place in enumerate(things[0].kept):
        room, kind = place.split("|")
        if room in rooms:
            fixture = f"{kind}_{number}"
            fixtures[place] = fixture
            rooms[room][fixture] = {"on_top": []}
            is_shut = kind.endswith(_SHUT)
            if is_shut:
                shut.append(fixture)
            traits = ["receptacle", "openable", "kept_shut"] if is_shut else ["surface"]
            kinds[kind] = {"names": [kind], "type": "fixture", "is": traits}
    fitting = [
        thing
        for thing in things
        if thing.split == "test"
        and _kind_of(thing) not in {*knowledge.kinds, *kinds}
        and fixtures.keys() & thing.correct
    ]
    clutter = rng.sample(fitting, min(CLUTTER, len(fitting)))
    for thing in clutter:
        wrong = [p for p, name in fixtures.items() if name not in shut and p not in thing.correct]
        (place,) = rng.choices(wrong, [thing.misplaced[place] + 1e-9 for place in wrong])
        rooms[place.split("|")[0]][fixtures[place]]["on_top"].append(f"{_kind_of(thing)}_0")
    content = {
        "robot": {"room": names[1]},
        "rooms": rooms,
        "kinds": list(kinds.values()),
        "passages": [
            {"between": [names[1], room], "seconds": rng.randint(8, 16)}
            for room in names
            if room != names[1]
        ],
        "states": {"closed": shut},
    }
    believed = read_content(content, knowledge)
    storage = Storage.of(believed.state, knowledge)
    labels = (
        storage.keeping(f"{_kind_of(thing)}_0", fixtures[place])[0]
        for thing in clutter
        for place in fixtures.keys() & thing.correct
    )
    return believed, replace(believed, state=believed.state.with_literals(labels))


def _kind_of(thing: Thing) -> str:
    return "_".join(
        "".join(filter(str.isalnum, word)) for word in normalize_label(thing.name).split()
    )


PERSONAS = ("balanced", "steward", "carer", "hedonist", "achiever")
