"""A world of the simulator pyrobosim, as a home."""

import logging
import math
import random
import re
from collections.abc import Iterator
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
    as_name,
    folded,
    read_text,
    read_yaml,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home, HomeBuilder
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.knowledge import Kind, KindGroup, Knowledge, with_kinds

_FULL_BATTERY = 100
_NAMING = "name", "parent", "location", "room_start", "room_end"


class Predicates(Section):
    held: Name
    hand_free: Name
    shut: Name
    openable: Name
    charged: Name


class PyrobosimSkill(Section):
    at: str
    then: Literal["", "pick", "place", "open", "close"] = ""
    needs: str = ""
    # For `place`: the parameter that is put down.
    what: str = ""


class PyrobosimFile(VersionedFile):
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
    file, domain = document.parse(PyrobosimFile), knowledge.domain
    kinds = with_kinds(knowledge.kinds, file.kinds, domain, document)
    uses: list[tuple[tuple[str, ...], str, str, Any]] = [
        *((("categories", key), "kind", kind, kinds) for key, kind in file.categories.items()),
        *(((key,), "kind", kind, kinds) for key, kind in file if isinstance(kind, str)),
        *((("predicates", k), "predicate", name, domain.predicates) for k, name in file.predicates),
        *((("skills", name), "action", name, domain.actions) for name in file.skills),
        *(
            (("skills", name), "parameter", parameter, domain.actions[name].parameters)
            for name, skill in file.skills.items()
            if name in domain.actions
            for parameter in (skill.at, skill.what or skill.at)
        ),
    ]
    for path, what, name, known in uses:
        if name not in known:
            raise InputError(document.place(*path), unknown(what, name, known))
    return file, kinds


def is_pyrobosim_world(document: Document) -> bool:
    data = document.data if isinstance(document.data, dict) else {}
    return isinstance(data.get("rooms"), list) and bool(data.keys() & {"robots", "metadata"})


def bundled_world(name: str) -> Path:
    """One that comes with pyrobosim."""
    if not ((spec := find_spec("pyrobosim")) and spec.origin):
        cause = "this needs pyrobosim: pip install 'pyrobosim~=5.0'"
        raise UnsupportedError(Place("pyrobosim"), cause)
    return Path(spec.origin).parent / "data" / f"{name}.yaml"


def load_world(path: Path, seed: int) -> Any:
    """Its first robot is ours. Nothing in it runs by itself."""
    bundled_world("")  # which says how to get pyrobosim
    import numpy as np
    from pyrobosim.core import WorldYamlLoader
    from pyrobosim.utils.logging import get_global_logger

    if not is_pyrobosim_world(document := read_yaml(path)):
        raise InputError(Place(str(path)), "not a pyrobosim world, with lists of rooms and robots")
    random.seed(seed)
    np.random.seed(seed % 2**32)
    logging.disable(logging.WARNING)
    try:
        data = _as_meant(yaml.safe_load(read_text(path)), document.data)
        for robot in data.get("robots") or ():
            robot["start_sensor_threads"] = False
            robot.get("path_executor", {}).pop("validate_during_execution", None)
        world = WorldYamlLoader().from_yaml(data, path.parent)
    except Exception as error:  # its loader checks little, and fails in any way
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


def _as_meant(guessed: Any, written: Any) -> Any:
    """pyrobosim needs YAML's numbers and truths, but a room named 101 or `no` is neither."""
    if isinstance(guessed, list):
        return [_as_meant(*pair) for pair in zip(guessed, written, strict=True)]
    if not isinstance(guessed, dict):
        return guessed
    entries = {folded(str(key)): value for key, value in guessed.items()}
    return {
        key: written[key] if key in _NAMING else _as_meant(value, written.get(key))
        for key, value in entries.items()
    }


def name_of(entity: Any) -> str:
    return as_name(entity.name)


def room_of(world: Any, robot: Any) -> str | None:
    pose = robot.get_pose()
    return next((name_of(r) for r in world.rooms if r.is_inside((pose.x, pose.y))), None)


def battery_of(robot: Any) -> float:
    return float(robot.battery_level / _FULL_BATTERY)


def read_pyrobosim(path: Path, knowledge: Knowledge) -> Home:
    file, kinds = read_phrasebook(read_yaml(knowledge.path("pyrobosim.yaml")), knowledge)
    world, builder, place = load_world(path, 0), HomeBuilder(knowledge), Place(str(path))
    robot, words, says = world.robots[0], builder.words, file.predicates

    def add(entity: Any, kind_name: str, can_open: bool) -> None:
        traits = {*kinds[kind_name].traits} - {says.openable}
        traits |= {says.openable} if can_open and not entity.is_locked else set()
        kind = kinds[kind_name].model_copy(update={"traits": tuple(sorted(traits))})
        builder.add(name_of(entity), kind_name, kind, place)
        if can_open and not entity.is_open:
            builder.state_that(Fact(says.shut, (name_of(entity),)), place)

    for room in world.rooms:
        builder.add_room(name_of(room), name_of(room), place)
    seconds: dict[frozenset[str], float] = {}
    for hallway in world.hallways:
        add(hallway, file.hallways, can_open=True)
        ends = name_of(hallway.room_start), name_of(hallway.room_end)
        way = [hallway.room_start.centroid, *hallway.points, hallway.room_end.centroid]
        metres = sum(map(math.dist, way, way[1:]))
        time = round(metres / robot.path_executor.linear_velocity, 1)
        builder.connect(ends, name_of(hallway), seconds.setdefault(frozenset(ends), time), place)
    for location in world.locations:
        kind_name = next(
            k for k in _kinds_for(location, file) if k in kinds and kinds[k].type != words.item_type
        )
        if not (
            location.is_open or location.is_charger or words.has_inside in kinds[kind_name].traits
        ):
            kind_name = file.shut_locations
        add(location, kind_name, can_open=words.has_inside in kinds[kind_name].traits)
        builder.install(name_of(location), name_of(location.parent), place)
    for thing in robot.get_known_objects():
        kind_name = file.categories.get(folded(thing.category), folded(thing.category))
        builder.add(
            name_of(thing), kind_name, kinds.get(kind_name, Kind(type=words.item_type)), place
        )
        holder = name_of(thing.parent.parent)
        builder.put(name_of(thing), holder, builder.has(holder, words.has_inside), place)
    builder.start_robot(room_of(world, robot) or name_of(world.rooms[0]), battery_of(robot), place)
    others = [f"only {robot.name} is driven; the others stand still"] * (len(world.robots) > 1)
    return Home(builder.state(), tuple(others), newcomers=NewObjectDefaults.of(knowledge, kinds))


def _kinds_for(location: Any, file: PyrobosimFile) -> Iterator[str]:
    if location.is_charger:
        yield file.chargers
    yield re.sub(r"_?\d+$", "", name_of(location))
    yield file.categories.get(folded(location.category), folded(location.category))
    yield file.other_locations
