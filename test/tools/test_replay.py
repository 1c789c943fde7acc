"""`replay` repeats the decisions of a bag, and explains those that change."""

import json

import pytest
from rosbags.rosbag2 import StoragePlugin
from support.bags import result_of
from support.chat_server import chat_server, completion
from support.commands import value_planner
from support.guide import copy_files
from support.sensor_bag import write_sensor_bag
from support.worlds import write

from ros_value_planner.app.wiring.replay import Replay
from ros_value_planner.errors import InputError
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner_benchmarks.bags.copies import copy_bag


def replayed(bag, **changes):
    replay = Replay(PlannerTopics(Bag(bag)), changes)
    replay.run()
    return replay.as_json()


def test_nothing_changes_though_the_server_and_the_files_are_gone(recorded, tmp_path):
    bag, live = recorded
    copy_bag(bag, tmp_path / "copy", StoragePlugin.SQLITE3)
    result = replayed(tmp_path / "copy", model=live["model"]["name"])
    assert (result["decisions"], result["changed"], result["reordered"]) == (
        live["decisions"],
        0,
        0,
    )
    assert all(row["recorded"] == row["replayed"] for row in result["comparisons"])
    assert result["model_calls"]["from_the_bag"] >= 2
    assert result["model_calls"]["new"] == 0


@pytest.mark.slow
def test_another_persona_changes_decisions_and_the_weight_is_named(recorded):
    finished = value_planner("replay", recorded[0], "--persona", "hedonist", "--json")
    result = json.loads(finished.stdout)
    changed = [row for row in result["comparisons"] if row["changed"]]
    assert result["changed"] == len(changed) > 0
    assert (result["recorded"]["persona"], result["replayed"]["persona"]) == (
        "balanced",
        "hedonist",
    )
    music = next(row for row in changed if "stereo_1" in (row["replayed"]["chosen"] or ""))
    assert "hedonism weighs 0.68, not 0.06" in music["why"]
    assert [
        line for line in finished.stderr.splitlines() if "stove_1" in line and "stereo_1" in line
    ]
    # The bag's server would have refused the connection.
    assert [text for text in result["fallbacks"] if "--model names a server" in text]
    assert (result["model_calls"]["new"], result["model_calls"]["unanswered"] > 0) == (0, True)
    assert any("decided without the model" in row["why"] for row in changed)
    assert "cannot be reached" not in finished.stderr


def test_another_model_is_asked(recorded):
    with chat_server(lambda *_: completion("no")) as (url, asked):
        result = replayed(recorded[0], model=url.replace("tiny", "other"), kind_encoder="none")
    assert result["model_calls"] == {"from_the_bag": 0, "new": len(asked), "unanswered": 0}
    assert asked


def test_new_house_rules_and_values_count(recorded, tmp_path):
    rules = "house_rules: {out: {says: keep out of the kitchen, never: (agent_at kitchen)}}"
    result = replayed(recorded[0], house_rules=str(write(tmp_path, "rules.yaml", rules)))
    assert "keep out of the kitchen" in result["comparisons"][0]["why"]
    write(tmp_path, "values.yaml", "dimensions: 3")
    with pytest.raises(InputError) as refusal:
        replayed(recorded[0], config=str(tmp_path))
    assert refusal.value.place == (str(tmp_path / "values.yaml"), 1)


@pytest.mark.slow
@pytest.mark.parametrize("simulated", [False, True])
def test_sensor_topics_are_read_through_the_robot_file(tmp_path, simulated):
    copy_files(tmp_path)
    bag = write_sensor_bag(tmp_path / "bag", simulated)
    files = "--robot", tmp_path / "robot.yaml", "--home", tmp_path / "home.yaml"
    result = result_of("replay", bag, *files, "--model", "none")
    assert "(agent_at kitchen)" in result["final_state"]
    assert result["final_quantities"]["(battery)"] == 0.75
    in_lounge, in_kitchen = result["would_do"]
    assert in_lounge["chosen"] == in_kitchen["chosen"] == "bring resident_1 book_1"
    assert in_lounge["reason"] != in_kitchen["reason"]
    assert result["fallbacks"] == ["bag_player: the bag has nothing on: /detections"]


def test_a_bag_with_no_decisions_says_what_to_give(tmp_path):
    with pytest.raises(InputError, match="give --robot and --home"):
        replayed(write_sensor_bag(tmp_path / "bag"))
