"""Adding to the bundled domain and dropping a rule, with the files of the manual's page."""

import re
from pathlib import Path

import pytest
from support.loop import run_home
from support.worlds import write
from typer.testing import CliRunner

from ros_value_planner.app.commands.app import app
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.values.values_file import load_values

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()


@pytest.fixture
def config(tmp_path):
    (tmp_path / "config").mkdir()
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", PAGE, re.DOTALL):
        write(tmp_path, name, text)
    return tmp_path / "config"


def checked(path):
    finished = CliRunner().invoke(app, ["check", str(path)])
    return finished.exit_code, "".join(finished.output.split())


def test_the_added_action_is_used_and_the_dropped_rule_is_not(config):
    home = write(
        config.parent,
        "home.yaml",
        """
        robot: {room: den}
        rooms: {den: {resident_1: , sofa_1: {on_top: [cushion_1, chocolate_1]}}}
        """,
    )
    options = "--in-process --model none --encoder none --minutes 3 --persona hedonist"
    options += f" --start-time 15:00 --home {home} --config {config}"
    told = CliRunner().invoke(app, ["run", *options.split()]).output
    assert "(fluff cushion_1 sofa_1 den)" in told
    assert "treat" not in told
    assert "treat" in run_home(home.read_text(), persona="hedonist", start_time="15:00").text


def test_an_added_action_replaces_the_bundled_one_of_its_name(config):
    additions = config / "additions.pddl"
    additions.write_text(additions.read_text().replace("action fluff", "action wipe"))
    knowledge = load_knowledge(config)
    assert list(knowledge.domain.actions["wipe"].parameters) == ["?i", "?f", "?r"]
    assert "treat" not in load_values(knowledge).rules


def test_check_finds_the_config_of_a_folder_and_names_the_place_of_a_mistake(config):
    write(config.parent, "nav2.yaml", "amcl: {ros__parameters: {alpha1: 0.2}}")
    write(config.parent, "robot.yaml", "skills: {fluff: {do: {ask: Fluffed}, assumes: all}}")
    code, told = checked(config.parent)
    assert (code, told.count(":ok")) == (0, 4)

    values = config / "values.yaml"
    values.write_text(values.read_text().replace("[treat]", "[treet]"))
    assert "values.yaml:3:unknownbundledrule'treet'" in checked(config.parent)[1]
    additions = config / "additions.pddl"
    additions.write_text(additions.read_text().replace("(hand_empty)", "(hand_emty)"))
    assert "additions.pddl:5:" in checked(config.parent)[1]
