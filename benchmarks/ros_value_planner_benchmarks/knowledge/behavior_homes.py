"""Converts BEHAVIOR's lists of rooms and objects to home files that keep BEHAVIOR's own names.

The lists have no positions, passages or states. So each object is listed directly in its room, and
every room opens onto the first corridor, or else onto the first room. The robot starts there.
"""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ros_value_planner.errors import InputError, Place

_CORRIDOR = "corridor"

# For each room, how many objects it has of each `category-model`.
Rooms = Mapping[str, Mapping[str, int]]


def read_homes(data: Path) -> dict[str, dict[str, Any]]:
    """Return the contents of a home file for each home. `data` holds the public data sets."""
    path = data / "behavior-homes" / "homes.json"
    try:
        homes = json.loads(path.read_text())
    except (OSError, ValueError) as error:
        raise InputError(Place(str(path)), f"cannot be read: {error}") from error
    return {name: home_file_of(rooms) for name, rooms in homes.items()}


def home_file_of(rooms: Rooms) -> dict[str, Any]:
    """Return the contents of a home file. An object's name is its category and a number."""
    numbers = Counter[str]()
    furnished: dict[str, dict[str, Any]] = {room: {} for room in rooms}
    for room, counts in rooms.items():
        for model, count in counts.items():
            category = model.rsplit("-", 1)[0]
            for _ in range(count):
                numbers[category] += 1
                furnished[room][f"{category}_{numbers[category]}"] = {}
    hub = min(rooms, key=lambda room: not room.startswith(_CORRIDOR))
    return {
        "version": 1,
        "robot": {"room": hub},
        "rooms": furnished,
        "passages": [{"between": [hub, room]} for room in rooms if room != hub],
    }
