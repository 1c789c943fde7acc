"""`value-planner why`, which explains a decision."""

import json
import os

import pytest
from support.commands import COMMAND, NO_MODELS, run_json, started, value_planner
from support.probe import probe_on
from support.worlds import write

from ros_value_planner import msg

pytestmark = pytest.mark.slow

HOME = """
robot: {room: hall}
rooms:
  hall: {heater_1: , tv_1: , fridge_1: }
  bedroom: {light_1: }
passages: [{between: [hall, bedroom]}]
states: {switched_on: [heater_1, tv_1, light_1]}
"""


@pytest.fixture
def environment(tmp_path, domain_id):
    return os.environ | {"ROS_HOME": str(tmp_path / "ros"), "ROS_DOMAIN_ID": str(domain_id)}


def why(environment, *words):
    return json.loads(value_planner("why", "--json", *words, env=environment).stdout)


def test_it_explains_the_last_run(tmp_path, environment):
    assert "no run has left a decision" in why(environment)["error"]
    night = ("--house-rules", "careful", "--start-time", "23:00", "--minutes", 2, "--in-process")
    run_json("--home", write(tmp_path, "home.yaml", HOME), *night, *NO_MODELS, env=environment)

    assert why(environment)["chosen"]["description"] == "turn off tv_1"
    fridge = why(environment, "Fridge")
    assert fridge["chosen"]["gains"]["stewardship"] == {"amount": 1.5, "weight": 0.12}
    assert fridge["chosen"]["seconds"] == 8
    assert fridge["runner_up"]["description"] == "turn off tv_1"
    assert fridge["runner_up"]["behind_by"] > 0
    heater = why(environment, "heater")
    assert (heater["method"], heater["time_of_day"]) == ("monitor", "23:00")
    assert heater.keys() == fridge.keys()
    told = value_planner("why", "heater", env=environment).stdout
    assert "because  heater_1 is on and could start a fire (heat_left_on)" in told
    told = value_planner("why", "light", env=environment).stdout
    assert "turn off light_1: against the house rule 'never enter the bedroom at night'" in told
    assert "giraffe" in why(environment, "giraffe")["error"]


def test_it_asks_the_running_nodes_first(tmp_path, environment, domain_id):
    home = write(tmp_path, "home.yaml", HOME)
    command = [COMMAND, "run", "--home", home, "--domain-id", domain_id, "--speed", 1, *NO_MODELS]
    with probe_on(domain_id) as probe, started(command, tmp_path / "run") as probe.watched:
        decisions = probe.listen(msg.Decision, "/decisions")
        probe.until(lambda: decisions)
        elsewhere = environment | {"ROS_DOMAIN_ID": str(domain_id + 1)}
        answer, hazard = (why(elsewhere, w, "--domain-id", domain_id) for w in ("fridge", "heater"))
    assert (answer["source"], answer["id"]) == ("the running nodes", decisions[0].id)
    assert (hazard["source"], hazard["chosen"]["rule"]) == ("the running nodes", "heat_left_on")
