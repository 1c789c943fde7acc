"""Real homes with their own names: the rooms and objects of BEHAVIOR's scenes."""

import json

import pytest
import yaml
from support.commands import NO_MODELS, run_json, succeeded
from support.worlds import KNOWLEDGE, write

from ros_value_planner.world.homes.home_file import kind_of
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner_benchmarks.knowledge.behavior_homes import read_homes

HOMES = 13


@pytest.fixture(scope="module")
def data(request):
    folder = request.config.getoption("--data")
    assert folder, "give the folder of the public data sets with --data"
    return folder


def test_every_home_loads_with_each_object_in_its_room(data, tmp_path):
    originals = json.loads((data / "behavior-homes" / "homes.json").read_text())
    homes = read_homes(data)
    assert len(homes) == HOMES
    for name, contents in homes.items():
        assert "kinds" not in contents
        path = write(tmp_path, "home.yaml", yaml.safe_dump(contents))
        facts = load_home(str(path), KNOWLEDGE).state.facts
        placed = [fact.arguments for fact in facts if fact.name == "in_room"]
        assert sorted((kind_of(thing), room) for thing, room in placed) == sorted(
            (model.split("-")[0], room)
            for room, counts in originals[name].items()
            for model, count in counts.items()
            for _ in range(count)
        )
        unfamiliar = {fact.arguments[0] for fact in facts if fact.name == "unfamiliar"}
        assert unfamiliar == {thing for thing, _ in placed if kind_of(thing) not in KNOWLEDGE.kinds}


@pytest.mark.parametrize("index", range(HOMES))
def test_the_robot_finds_and_mops_up_a_spill_in_it(data, tmp_path, index):
    contents = list(read_homes(data).values())[index]
    things = [thing for room in contents["rooms"].values() for thing in room]
    floor = [thing for thing in things if kind_of(thing) == "floors"][-1]
    path = write(tmp_path, "home.yaml", yaml.safe_dump(contents | {"states": {"spilled": [floor]}}))
    result = run_json("--home", path, "--in-process", *NO_MODELS, "--minutes", 3)
    assert f"mop up the spill on {floor}" in [entry["description"] for entry in succeeded(result)]
    assert result["fallbacks"] == []
