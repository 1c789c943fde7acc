"""Tests `check` and the dry run on the guide's files, with typical mistakes put into them."""

import json

import numpy as np
import pytest
import yaml
from PIL import Image
from support.commands import NO_MODELS
from support.guide import FILES, copy_files
from support.worlds import write
from typer.testing import CliRunner

from ros_value_planner.app.commands.app import app
from ros_value_planner.errors import InputError
from ros_value_planner.robots.site.editing import save_entry

MAP = "image: map.png\nresolution: 0.1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.19"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(*more, **edits):
        copy_files(tmp_path, **edits)
        return CliRunner().invoke(app, ["check", "robot.yaml", "home.yaml", *more])

    return check


def test_check_says_how_each_effect_is_known(check):
    finished = check()
    assert finished.exit_code == 0
    assert "pick: assumed: hand_empty, holding; checked by looking: on_surface" in finished.stdout
    assert "move: sensed: agent_at" in finished.stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("robot", "  move:", "  mvoe:", "did you mean 'move'"),
        ("robot", "pose(?to)", "pose(?too)", "did you mean '?to'"),
        ("robot", "pose('offer')", "pose('ofer')", "did you mean 'offer'"),
        ("robot", "use: dock", "use: dok", "did you mean 'dock'"),
        ("robot", "    assumes: all\n", "", "which nothing senses"),
        ("robot", "  - battery\n", "  - battery\n  - battery\n", "sensed twice"),
        ("robot", "before_next: undock", "stop: undock", "even on an emergency stop"),
        ("robot", "held: holding", "held: on_surface", "must take 1"),
        ("site", "  table_1: {outline", "  tabel_1: {outline", "did you mean 'table_1'"),
        ("site", "kitchen: {x: 6,", "kitchen: {x: 3,", "outside that room"),
    ],
)
def test_a_mistake_is_named_with_its_place(check, file, old, new, cause):
    finished = check(**{file: [(old, new)]})
    message = " ".join(finished.stderr.split())
    assert finished.exit_code == 2
    assert f"{file}.yaml:" in message
    assert cause in message


def test_letter_case_line_ends_and_a_byte_order_mark_make_no_difference(check, tmp_path):
    clean = check().stdout
    for name in ("robot.yaml", "site.yaml"):
        text = FILES[name].replace("skills:", "Skills:").replace("  pick:", "\n  PICK:")
        text = text.replace("counter_1", "Counter_1").replace("\n", "\r\n")
        (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    assert CliRunner().invoke(app, ["check", "robot.yaml", "home.yaml"]).stdout == clean


@pytest.mark.parametrize(
    ("walls", "cause"),
    [
        (np.s_[:10, 40], ""),
        (np.s_[:, 40], "the room kitchen cannot be reached from lounge"),
        (np.s_[:36, 40], "the room kitchen cannot be reached from lounge"),
        (np.s_[8:12, 18:22], "the pose resident_1 is inside a wall"),
        (np.s_[:, 70], "the pose counter_1 is 0."),
    ],
    ids=["open", "walled off", "too narrow", "in a wall", "near a wall"],
)
def test_poses_and_rooms_are_checked_against_a_map(check, tmp_path, walls, cause):
    pixels = np.pad(np.full((38, 78), 254, np.uint8), 1)
    pixels[walls] = 0
    Image.fromarray(pixels).save(tmp_path / "map.png")
    write(tmp_path, "map.yaml", MAP)
    finished = check(site=[("rooms:", "map: map.yaml\nrooms:")])
    assert finished.exit_code == (2 if cause else 0)
    assert cause in " ".join(finished.stderr.split())


def test_a_map_is_read_as_nav2_uses_it_with_no_yaw_and_with_any_other_keys(check, tmp_path):
    Image.fromarray(np.pad(np.full((38, 78), 254, np.uint8), 1)).save(tmp_path / "map.png")
    turned = yaml.safe_load(MAP) | {"map_type": "occupancy"}
    turned["origin"][2] = 1.5
    write(tmp_path, "map.yaml", yaml.safe_dump(turned))
    finished = check(site=[("rooms:", "map: map.yaml\nrooms:")])
    assert "every pose and room can be reached" in " ".join(finished.stdout.split())


@pytest.mark.parametrize(
    ("edits", "is_fetched"),
    [
        ({}, True),
        ({"site": [("tops:", "masses: {book: 3}\ntops:")]}, False),
        ({"site": [("height: 0.9", "height: 1.6")]}, False),
        ({"site": [("  counter_1: {x: 6.8, y: 2, yaw: 0}\n", "")]}, False),
    ],
    ids=["able", "too heavy", "too high", "no pose"],
)
def test_only_what_the_robot_can_do_is_planned(check, edits, is_fetched):
    check(**edits)
    line = "run --robot robot.yaml --home home.yaml --dry-run --minutes 3 --json"
    result = json.loads(CliRunner().invoke(app, [*line.split(), *NO_MODELS]).stdout)
    assert any(a["action"].startswith("(pick book_1") for a in result["actions"]) == is_fetched
    assert all(action["outcome"] == "succeeded" for action in result["actions"])


def test_saving_keeps_comments_and_line_ends_and_refuses_a_bad_entry(tmp_path):
    path = tmp_path / "site.yaml"
    path.write_bytes(b"# mine\r\nPoses:\r\n  Hall: {x: 1, y: 1}\r\n")
    save_entry(path, "poses", "hall", {"x": 2, "y": 3})
    saved = b"# mine\r\nPoses:\r\n  Hall: {x: 2, y: 3}\r\n"
    assert path.read_bytes() == saved
    with pytest.raises(InputError):
        save_entry(path, "rooms", "hall", [[0, 0]])
    assert path.read_bytes() == saved
