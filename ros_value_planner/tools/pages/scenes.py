"""Converts scenes to entries for the pages: a floor plan, and the changes between scenes."""

import contextlib
import math
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.files import config_folder, parse_yaml, read_yaml
from ros_value_planner.messages.common import Configuration
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.gazebo.floor_plan import (
    Link,
    Rectangle,
    arrange_rooms,
    passages_between,
)
from ros_value_planner.tools.configuration import config_text
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.knowledge import KindsFile, Vocabulary

_KINDS = "kinds.yaml"
# With more rooms, the search for a plan with shared walls takes too long, and a grid is used.
_MAX_ARRANGED_ROOMS = 12
_ASPECT = 1.9
_AREA_PER_THING = 2.0
_SPARE_AREA = 5.0
_MIN_SIDE = 3.5
_GRID_GAP = 0.6

# The names of the rooms, and the links between them.
RoomGraph = tuple[tuple[str, ...], tuple[Link, ...]]

# The value of a fact (True, None for unknown, or a number), its source, and its stamp. The stamp is
# None if the fact was in the latest observation.
_Belief = tuple[bool | float | None, str, float | None]


class SceneEntryBuilder:
    """Converts each scene to an entry that holds only what changed since the scene before."""

    def __init__(self) -> None:
        self._words = read_yaml(config_folder() / _KINDS).parse(KindsFile).vocabulary
        self._room_graph: RoomGraph | None = None
        self._objects: set[SceneObject] = set()
        self._beliefs: dict[Fact, _Belief] = {}

    def configure(self, configuration: Configuration) -> None:
        """Use the vocabulary of the kinds file that the node was started with, if it has one."""
        with contextlib.suppress(InputError):
            if text := config_text(configuration, _KINDS):
                words = parse_yaml(text, _KINDS).parse(KindsFile).vocabulary
                if words != self._words:
                    self._words = words
                    self._room_graph = None

    def entries(self, scene: Scene) -> Iterator[dict[str, Any]]:
        """Yield a floor plan if the rooms have changed, and then the scene's changes."""
        if (room_graph := _room_graph_of(scene, self._words)) != self._room_graph:
            self._room_graph = room_graph
            yield {"kind": "layout", "t": scene.stamp} | _floor_plan(scene, self._words)
        latest = max((origin.stamp for origin in scene.origins), default=scene.stamp)
        origins = {
            fact: (origin.source, None if origin.stamp == latest else origin.stamp)
            for origin in scene.origins
            for fact in origin.facts
        }
        values: dict[Fact, bool | float | None] = dict.fromkeys(scene.facts, True)
        values |= dict.fromkeys(scene.unknown)
        values |= {term: round(level, 2) for term, level in scene.quantities.items()}
        beliefs = {f: (value, *origins.get(str(f), ("", None))) for f, value in values.items()}
        earlier = self._beliefs
        self._beliefs = beliefs
        known = self._objects
        self._objects = set(scene.objects)
        changes: list[tuple[Any, ...]] = [
            (_as_row(fact), *belief)
            for fact, belief in beliefs.items()
            if earlier.get(fact) != belief
        ]
        changes += [(_as_row(fact), False) for fact in sorted(earlier.keys() - beliefs.keys())]
        yield {
            "kind": "scene",
            "t": scene.stamp,
            "told": latest,
            "objects": [entry for entry in scene.objects if entry not in known],
            "changes": changes,
        }


def merge_scene_entries(entries: list[dict[str, Any]]) -> dict[str, Any]:
    """Return one scene entry that has the same effect as these entries in order."""
    objects = {entry[0]: entry for scene in entries for entry in scene["objects"]}
    changes = {change[0]: change for scene in entries for change in scene["changes"]}
    held = [change for change in changes.values() if change[1] is not False]
    return entries[-1] | {"objects": list(objects.values()), "changes": held}


def _as_row(fact: Fact) -> tuple[str, ...]:
    return fact.name, *fact.arguments


def _room_graph_of(scene: Scene, words: Vocabulary) -> RoomGraph:
    rooms = {entry.name for entry in scene.objects if entry.type == words.room_type}
    links = set()
    for name, arguments in scene.facts:
        door = None
        between = arguments
        if name == words.doorway and arguments:
            door = arguments[0]
            between = arguments[1:]
        if name in (words.opening, words.doorway) and len(rooms.intersection(between)) == 2:
            links.add(Link((min(between), max(between)), door))
    return tuple(sorted(rooms)), tuple(sorted(links, key=str))


def _floor_plan(scene: Scene, words: Vocabulary) -> dict[str, Any]:
    """Return a floor plan. A scene has no geometry, so the plan is not to scale."""
    names, links = _room_graph_of(scene, words)
    links = tuple(link for link in links if set(link.rooms) <= set(names))
    things = Counter(
        f.arguments[-1] for f in scene.facts if f.name == words.in_room and f.arguments
    )
    sides = {
        name: max(_MIN_SIDE, math.sqrt(_SPARE_AREA + _AREA_PER_THING * things[name]))
        for name in names
    }
    rooms = None
    if 0 < len(names) <= _MAX_ARRANGED_ROOMS:
        sizes = {name: 2 * side for name, side in sides.items()}
        rooms = arrange_rooms(sizes, links, random.Random(0), _ASPECT)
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
    columns = math.ceil(math.sqrt(len(names)))
    rooms = {}
    for index, name in enumerate(names):
        y, x = (place * (side + _GRID_GAP) for place in divmod(index, columns))
        rooms[name] = Rectangle(x, y, x + side, y + side)
    return rooms
