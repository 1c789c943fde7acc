"""Makes items from ALFRED's moves: trials in which one whole thing is put in another place."""

import json
import lzma
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_text
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.words.built_homes import (
    FIXTURE,
    ITEM,
    OPENABLE,
    RECEPTACLE,
    SURFACE,
    HomeSketch,
    ItemWithHome,
    any_of,
)

Trial = dict[str, Any]

_ROOM = "room"
# All other furniture is a surface.
_AFFORDANCES = {
    **dict.fromkeys(("cabinet", "drawer", "fridge", "microwave", "safe"), (RECEPTACLE, OPENABLE)),
    **dict.fromkeys(("bathtub", "sink"), (RECEPTACLE,)),
    **dict.fromkeys(("cart", "dresser"), (RECEPTACLE, SURFACE)),
    "garbage_can": (RECEPTACLE, "bin"),
}


def validation_items(data: Path) -> list[Item]:
    """Return an item for each sentence of the moves in valid_seen."""
    lines = read_text(data / "alfred" / "valid_seen.jsonl").splitlines()
    moves = filter(_is_move, map(json.loads, lines))
    return [item for trial in moves for item in _items_of(trial, is_blind=True)]


def development_items(data: Path, count: int, seed: int = 0) -> list[Item]:
    """Return the items of `count` moves in train, in scenes made from their floor plans' trials."""
    path = data / "alfred" / "train.jsonl.xz"
    try:
        trials = list(map(json.loads, lzma.decompress(path.read_bytes()).splitlines()))
    except (OSError, lzma.LZMAError) as error:
        raise InputError(Place(str(path)), f"cannot be read: {error}") from error
    by_floor_plan = defaultdict(list)
    for trial in trials:
        by_floor_plan[_floor_plan(trial)].append(trial)
    moves = list(filter(_is_move, trials))
    sample = random.Random(seed).sample(moves, min(count, len(moves)))
    with_scenes = (_with_scene(trial, by_floor_plan[_floor_plan(trial)]) for trial in sample)
    return [item for trial in with_scenes for item in _items_of(trial, is_blind=False)]


def _is_move(trial: Trial) -> bool:
    is_whole = trial["type"] == "pick_and_place_simple" and not trial["sliced"]
    return is_whole and trial["destination"] not in trial.get("sources", ())


def _floor_plan(trial: Trial) -> str:
    return str(trial["id"].partition("/")[0].rpartition("-")[2])


def _with_scene(trial: Trial, neighbours: list[Trial]) -> Trial:
    """Add a scene to a training trial. Its source is the furniture that a sentence mentions."""
    things = {other[key] for other in neighbours for key in ("thing", "carried_in")} - {""}
    furniture = {other["destination"] for other in neighbours} - things - {""}
    others = sorted(furniture - {trial["destination"]})
    words = " ".join(trial["sentences"]).lower()
    mentioned = [name for name in others if name.replace("_", " ") in words]
    source = random.Random(trial["id"]).choice(mentioned or others or [""])
    return trial | {"things": sorted(things), "furniture": sorted(furniture), "sources": [source]}


def _items_of(trial: Trial, *, is_blind: bool) -> Iterator[Item]:
    # The data calls the inside of a sink or a bathtub its basin.
    source = trial["sources"][0].removesuffix("_basin")
    destination = trial["destination"].removesuffix("_basin")
    listed = (name.removesuffix("_basin") for name in trial["furniture"])
    home = HomeSketch(_ROOM)
    fixtures = {
        kind: home.add(kind, FIXTURE, _AFFORDANCES.get(kind, (SURFACE,)), _ROOM)
        for kind in sorted({*listed, source, destination} - {""})
    }
    floor = home.add("floor", FIXTURE, (), _ROOM)
    # The data does not say where the other things are. They go on surfaces, at random.
    surfaces = [name for name in fixtures.values() if home.has(name, SURFACE)] or [floor]
    rng = random.Random(trial["id"])
    things = {
        kind: home.add(kind, ITEM, (), rng.choice(surfaces))
        for kind in sorted({*trial["things"], trial["thing"]} - fixtures.keys())
    }
    thing = things[trial["thing"]]
    home.places[thing] = fixtures[source] if source not in ("", destination) else floor
    goal = any_of(home.ways_to_put(thing, fixtures[destination]))
    for number, sentence in enumerate(trial["sentences"]):
        yield ItemWithHome(
            id=f"alfred/{trial['id']}/{number}",
            content=home.content(),
            text=sentence,
            sort="alfred",
            expect="do",
            goals={"move": goal},
            is_blind=is_blind,
        )
