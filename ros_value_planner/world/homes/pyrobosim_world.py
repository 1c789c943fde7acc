"""Loading a world of the pyrobosim simulator, and converting it to a home."""

import logging
import math
import random
import re
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.files import (
    Document,
    Name,
    Section,
    VersionedFile,
    fold_case,
    read_text,
    read_yaml,
    sanitize_name,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home, HomeBuilder
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.knowledge import Kind, KindGroup, Knowledge, with_kinds

_FULL_BATTERY = 100
# The keys of a world file whose values are names.
_NAME_KEYS = "name", "parent", "location", "room_start", "room_end"


class Predicates(Section):
    """The domain's predicate for each state that pyrobosim simulates."""

    held: Name
    hand_free: Name
    shut: Name
    openable: Name
    charged: Name


class PyrobosimSkill(Section):
    """How pyrobosim carries out an action: go to the parameter `at`, and `then` do something."""

    at: str
    then: Literal["", "pick", "place", "open", "close"] = ""
    needs: str = ""
    # For `place`: the parameter that is put down.
    what: str = ""


class PyrobosimFile(VersionedFile):
    """The format of pyrobosim.yaml, which maps pyrobosim's names to the domain's."""

    categories: dict[str, Name] = Field(default_factory=dict)
    other_locations: Name
    shut_locations: Name
    chargers: Name
    hallways: Name
    kinds: tuple[KindGroup, ...] = ()
    predicates: Predicates
    skills: dict[Name, PyrobosimSkill]


def read_phrasebook(
    document: Document, knowledge: Knowledge
) -> tuple[PyrobosimFile, dict[str, Kind]]:
    """Read and check pyrobosim.yaml. Also return all kinds, including those that it adds."""
    file = document.parse(PyrobosimFile)
    domain = knowledge.domain
    kinds = with_kinds(knowledge.kinds, file.kinds, domain, document)

    def check(what: str, name: str, known: Collection[str], *path: str) -> None:
        if name not in known:
            raise InputError(document.place(*path), unknown(what, name, known))

    for category, kind in file.categories.items():
        check("kind", kind, kinds, "categories", category)
    for key in ("other_locations", "shut_locations", "chargers", "hallways"):
        check("kind", getattr(file, key), kinds, key)
    for key, predicate in file.predicates:
        check("predicate", predicate, domain.predicates, "predicates", key)
    for action in file.skills:
        check("action", action, domain.actions, "skills", action)
    for action, skill in file.skills.items():
        for parameter in (skill.at, skill.what or skill.at):
            check("parameter", parameter, domain.actions[action].parameters, "skills", action)
    return file, kinds


def is_pyrobosim_world(document: Document) -> bool:
    data = document.data if isinstance(document.data, dict) else {}
    return isinstance(data.get("rooms"), list) and bool(data.keys() & {"robots", "metadata"})


def bundled_world(name: str) -> Path:
    """Return the path of a world that comes with pyrobosim."""
    return _pyrobosim_folder() / "data" / f"{name}.yaml"


def _pyrobosim_folder() -> Path:
    """Return where pyrobosim is installed. Raise UnsupportedError if it is not."""
    spec = find_spec("pyrobosim")
    if not (spec and spec.origin):
        cause = "this needs pyrobosim: pip install 'pyrobosim~=5.0'"
        raise UnsupportedError(Place("pyrobosim"), cause)
    return Path(spec.origin).parent


def load_world(path: Path, seed: int) -> Any:
    """Load a pyrobosim world with no background threads. Its first robot is the one we drive."""
    _pyrobosim_folder()  # If pyrobosim is missing, this says how to install it.
    import numpy as np
    from pyrobosim.core import WorldYamlLoader
    from pyrobosim.utils.logging import get_global_logger

    document = read_yaml(path)
    if not is_pyrobosim_world(document):
        raise InputError(Place(str(path)), "not a pyrobosim world, with lists of rooms and robots")
    random.seed(seed)
    np.random.seed(seed % 2**32)
    logging.disable(logging.WARNING)
    try:
        data = _with_names_as_text(yaml.safe_load(read_text(path)), document.data)
        for robot in data.get("robots") or ():
            robot["start_sensor_threads"] = False
            robot.get("path_executor", {}).pop("validate_during_execution", None)
        world = WorldYamlLoader().from_yaml(data, path.parent)
    except Exception as error:  # The loader checks little, so it can raise anything.
        raise InputError(Place(str(path)), f"pyrobosim cannot load it: {error!r}") from None
    finally:
        logging.disable(logging.NOTSET)
    for section in ("rooms", "hallways", "locations", "objects"):
        if lost := len(data.get(section) or ()) - len(getattr(world, section)):
            cause = f"pyrobosim leaves out {lost} of its {section}; check their poses and names"
            raise InputError(document.place(section), f"{cause}, in which case matters")
    if not (world.robots and world.robots[0].path_planner):
        raise InputError(
            Place(str(path)), "its first robot must be placed, and have a path_planner"
        )
    for logger in (world.logger, world.robots[0].logger, get_global_logger()):
        logger.disabled = True
    return world


def _with_names_as_text(guessed: Any, written: Any) -> Any:
    """Return the data as YAML typed it (`guessed`), but with names as they were `written`.

    pyrobosim needs YAML's numbers and booleans, but a room named 101 or `no` must stay text.
    """
    if isinstance(guessed, list):
        return [_with_names_as_text(*pair) for pair in zip(guessed, written, strict=True)]
    if not isinstance(guessed, dict):
        return guessed
    entries = {fold_case(str(key)): value for key, value in guessed.items()}
    return {
        key: written[key] if key in _NAME_KEYS else _with_names_as_text(value, written.get(key))
        for key, value in entries.items()
    }


def name_of(entity: Any) -> str:
    """Return the name that a pyrobosim entity has in the home."""
    return sanitize_name(entity.name)


def room_of(world: Any, robot: Any) -> str | None:
    """Return the name of the room that the robot is in, or None if it is in a hallway."""
    pose = robot.get_pose()
    return next((name_of(r) for r in world.rooms if r.is_inside((pose.x, pose.y))), None)


def battery_of(robot: Any) -> float:
    """Return the robot's battery level, from 0 to 1."""
    return float(robot.battery_level / _FULL_BATTERY)


def read_pyrobosim(path: Path, knowledge: Knowledge) -> Home:
    """Convert a pyrobosim world to a home, with the objects that its first robot knows."""
    file, kinds = read_phrasebook(read_yaml(knowledge.path("pyrobosim.yaml")), knowledge)
    world = load_world(path, seed=0)
    return _WorldReader(file, kinds, knowledge, Place(str(path))).read(world)


class _WorldReader:
    def __init__(
        self, file: PyrobosimFile, kinds: dict[str, Kind], knowledge: Knowledge, place: Place
    ) -> None:
        self._file = file
        self._kinds = kinds
        self._place = place
        self._words = knowledge.vocabulary
        self._defaults = NewObjectDefaults.of(knowledge, kinds)
        self._builder = HomeBuilder(knowledge, self._defaults)

    def read(self, world: Any) -> Home:
        robot = world.robots[0]
        for room in world.rooms:
            self._builder.add_room(name_of(room), name_of(room), self._place)
        self._add_hallways(world.hallways, robot)
        for location in world.locations:
            self._add_location(location)
        for thing in robot.get_known_objects():
            self._add_item(thing)
        start = room_of(world, robot) or name_of(world.rooms[0])
        self._builder.start_robot(start, battery_of(robot), self._place)
        notes = []
        if len(world.robots) > 1:
            notes.append(f"only {robot.name} is driven; the others stand still")
        return Home(self._builder.state(), tuple(notes), new_object_defaults=self._defaults)

    def _add_hallways(self, hallways: list[Any], robot: Any) -> None:
        # If several hallways join the same rooms, they all get the first one's travel time.
        seconds: dict[frozenset[str], float] = {}
        for hallway in hallways:
            self._add(hallway, self._file.hallways, can_open=True)
            ends = name_of(hallway.room_start), name_of(hallway.room_end)
            way = [hallway.room_start.centroid, *hallway.points, hallway.room_end.centroid]
            metres = sum(map(math.dist, way, way[1:]))
            time = round(metres / robot.path_executor.linear_velocity, 1)
            time = seconds.setdefault(frozenset(ends), time)
            self._builder.connect(ends, name_of(hallway), time, self._place)

    def _add_location(self, location: Any) -> None:
        kind_name = next(
            name
            for name in _kinds_for(location, self._file)
            if name in self._kinds and self._kinds[name].type != self._words.item_type
        )
        if not (location.is_open or location.is_charger or self._has_inside(kind_name)):
            kind_name = self._file.shut_locations
        self._add(location, kind_name, can_open=self._has_inside(kind_name))
        self._builder.place_fixture(name_of(location), name_of(location.parent), self._place)

    def _add_item(self, thing: Any) -> None:
        category = fold_case(thing.category)
        kind_name = self._file.categories.get(category, category)
        kind = self._kinds.get(kind_name, Kind(type=self._words.item_type))
        self._builder.add(name_of(thing), kind_name, kind, self._place)
        holder = name_of(thing.parent.parent)
        inside = self._builder.has(holder, self._words.has_inside)
        self._builder.place_item(name_of(thing), holder, inside, self._place)

    def _add(self, entity: Any, kind_name: str, can_open: bool) -> None:
        """Add a hallway or a location. The world, and not its kind, decides if it is openable."""
        predicates = self._file.predicates
        traits = set(self._kinds[kind_name].traits) - {predicates.openable}
        if can_open and not entity.is_locked:
            traits.add(predicates.openable)
        kind = self._kinds[kind_name].model_copy(update={"traits": tuple(sorted(traits))})
        self._builder.add(name_of(entity), kind_name, kind, self._place)
        if can_open and not entity.is_open:
            self._builder.add_fact(Fact(predicates.shut, (name_of(entity),)), self._place)

    def _has_inside(self, kind_name: str) -> bool:
        return self._words.has_inside in self._kinds[kind_name].traits


def _kinds_for(location: Any, file: PyrobosimFile) -> Iterator[str]:
    """Yield the possible kinds of a location, the best first."""
    if location.is_charger:
        yield file.chargers
    yield re.sub(r"_?\d+$", "", name_of(location))
    yield file.categories.get(fold_case(location.category), fold_case(location.category))
    yield file.other_locations
