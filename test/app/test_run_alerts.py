"""What `run` says of a stove that is still on when it ends."""

import json
import signal
import time

import pytest
from support.bags import analysis_of, differing
from support.commands import COMMAND, NO_MODELS, run_json, started, value_planner
from support.smart_home import HOME as SMART_HOME
from support.smart_home import write_smart_home
from support.worlds import write

pytestmark = pytest.mark.slow

FIRE = "stove_1 is on and could start a fire"
HOME = """\
robot: {room: hall}
rooms: {hall: {charger_1: }, kitchen: {stove_1: }}
passages:
  - {between: [hall, kitchen], seconds: 200}
states: {switched_on: [stove_1]}
"""
STUCK_KNOB = "faults: [{error: effect_missing, action: switch_off, lasting: true}]"


@pytest.mark.parametrize(
    ("options", "number"),
    [(["--in-process"], signal.SIGTERM), (["--speed", 1], signal.SIGINT)],
    ids=["in process", "over ROS"],
)
def test_a_signal_names_what_is_left_on(tmp_path, options, number):
    command = [COMMAND, "run", "--json", *NO_MODELS, "--minutes", 100_000, *options]
    command += ["--home", write(tmp_path, "home.yaml", HOME)]
    command += ["--fault-script", write(tmp_path, "faults.yaml", STUCK_KNOB)]
    with started(command, tmp_path) as run:
        deadline = time.monotonic() + 120
        while "turn off stove_1" not in (tmp_path / "err").read_text():
            assert time.monotonic() < deadline
            time.sleep(0.2)
        time.sleep(1)  # The status is on another topic than the event, and may come after it.
        run.send_signal(number)
        assert run.wait(30) == 130
    assert json.loads((tmp_path / "out").read_text())["hazards"] == [FIRE]
    assert FIRE in (tmp_path / "err").read_text().split("These still need a person:")[1]


def test_the_alert_that_the_end_of_a_run_raises_is_in_its_result_and_its_bag(tmp_path):
    home, bag = write(tmp_path, "home.yaml", HOME), tmp_path / "bag"
    result = run_json("--home", home, "--minutes", 0.5, "--record", bag, *NO_MODELS)
    (alert,) = result["alerts"]
    assert (alert["objects"], alert["cleared"], result["hazards"]) == (["stove_1"], None, [FIRE])
    assert (alert["text"].startswith(FIRE), alert["time"] >= 29) == (True, True)
    assert differing(result, analysis_of(bag)) == []


def test_a_dry_run_shows_the_last_alert_being_told_before_its_summary(tmp_path):
    files = write_smart_home(tmp_path, home=SMART_HOME + "states: {switched_on: [heater_1]}")
    options = "--home", files["home"], "--robot", files["robot"], "--minutes", 0.05
    told = " ".join(value_planner("run", "--dry-run", *options, *NO_MODELS).stdout.split())
    during, summary = told.split("Value gained")
    assert "would send speech (std_msgs/msg/String) {data: 'heater_1 is on" in during
    assert ("ALERT heater_1 is on" in summary, "would send" in summary) == (True, False)
