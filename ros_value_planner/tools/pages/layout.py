"""A sketch of the home for the pages. A scene has no geometry, so this is not to scale."""

import math
import random
from collections import Counter
from typing import Any

from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.gazebo.floor_plan import Link, Rectangle, arranged, passages_between
from ros_value_planner.world.knowledge import Vocabulary

# With more, the search for rooms that share walls takes too long, and they go on a grid.
_MOST_ARRANGED = 12
_ASPECT = 1.9
_AREA_PER_THING, _SPARE_AREA, _LEAST_SIDE, _GRID_GAP = 2.0, 5.0, 3.5, 0.6

Skeleton = tuple[tuple[str, ...], tuple[Link, ...]]


def skeleton_of(scene: Scene, words: Vocabulary) -> Skeleton:
    rooms = {entry.name for entry in scene.objects if entry.type == words.room_type}
    links = set()
    for name, arguments in scene.facts:
        door, between = None, arguments
        if name == words.doorway and arguments:
            door, between = arguments[0], arguments[1:]
        if name in (words.opening, words.doorway) and len(rooms.intersection(between)) == 2:
            links.add(Link((min(between), max(between)), door))
    return tuple(sorted(rooms)), tuple(sorted(links, key=str))


def layout_of(scene: Scene, words: Vocabulary) -> dict[str, Any]:
    names, links = skeleton_of(scene, words)
    links = tuple(link for link in links if set(link.rooms) <= set(names))
    things = Counter(
        f.arguments[-1] for f in scene.facts if f.name == words.in_room and f.arguments
    )
    sides = {
        name: max(_LEAST_SIDE, math.sqrt(_SPARE_AREA + _AREA_PER_THING * things[name]))
        for name in names
    }
    rooms = None
    if 0 < len(names) <= _MOST_ARRANGED:
        sizes = {name: 2 * side for name, side in sides.items()}
        rooms = arranged(sizes, links, random.Random(0), _ASPECT)
    passages: list[dict[str, Any]]
    if rooms:
        passages = [
            {"door": p.door, "rooms": p.rooms, "x": p.frame.x, "y": p.frame.y}
            | {"upright": abs(math.cos(p.frame.yaw)) > 0.5}
            for p in passages_between(rooms, links)
        ]
    else:
        rooms = _on_a_grid(names, max(sides.values(), default=0.0))
        passages = [{"door": link.door, "rooms": link.rooms} for link in links]
    return {
        "rooms": [
            {"name": name, "x": r.west, "y": r.south, "w": r.east - r.west, "h": r.north - r.south}
            for name, r in rooms.items()
        ],
        "passages": passages,
        "words": words.model_dump(),
    }


def _on_a_grid(names: tuple[str, ...], side: float) -> dict[str, Rectangle]:
    columns, rooms = math.ceil(math.sqrt(len(names))), {}
    for index, name in enumerate(names):
        y, x = (place * (side + _GRID_GAP) for place in divmod(index, columns))
        rooms[name] = Rectangle(x, y, x + side, y + side)
    return rooms
