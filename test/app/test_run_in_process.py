"""`value-planner run --in-process`, as a real process."""

import contextlib
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support.commands import (
    COMMAND,
    LEFT_TO_THE_REASONER,
    NO_MODELS,
    is_alive,
    run_json,
    started,
    succeeded,
    value_planner,
)
from support.worlds import TEST_MODEL, write

from ros_value_planner.app.settings import DEFAULT_ENCODER, DEFAULT_KIND_ENCODER
from ros_value_planner.files import config_folder
from ros_value_planner.language.hub import model_folder

pytestmark = pytest.mark.slow


def test_the_same_seed_gives_the_same_run():
    def output(seed, hash_seed, *models):
        arguments = ("--in-process", "--json", "--minutes", 1, "--seed", seed, *models)
        arguments += LEFT_TO_THE_REASONER
        finished = value_planner("run", *arguments, env=os.environ | {"PYTHONHASHSEED": hash_seed})
        assert finished.returncode == 0, finished.stderr
        return finished.stdout, finished.stderr

    for name in (TEST_MODEL, DEFAULT_ENCODER, DEFAULT_KIND_ENCODER):
        model_folder(name)  # or the first run alone would tell of the download
    assert output(3, "1", "--model", TEST_MODEL) == output(3, "2", "--model", TEST_MODEL)
    assert output(3, "1", *NO_MODELS)[1] != output(4, "1", *NO_MODELS)[1]


def test_each_persona_gains_most_in_what_it_weighs_most():
    personas = sorted(path.stem for path in (config_folder() / "personas").iterdir())
    arguments = ("--in-process", "--minutes", 12, "--seed", 7, *NO_MODELS)
    arguments += ("--set", "search_tries=300")
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda name: run_json("--persona", name, *arguments), personas))
    for result in results:
        gains, weights = result["value_gain"], result["weights"]
        if result["persona"] == "balanced":  # by design, it gains about evenly
            gains = {name: gain * weights[name] for name, gain in gains.items()}
        assert max(gains, key=gains.get) == max(weights, key=weights.get), result["persona"]
    doings = {frozenset(subgoal["goal"] for subgoal in succeeded(result)) for result in results}
    assert len(doings) == len(personas) >= 5


def test_a_generated_home_runs(tmp_path):
    home = write(tmp_path, "home.yaml", value_planner("generate", "--objects", 300).stdout)
    result = run_json("--home", home, "--in-process", "--minutes", 3, *NO_MODELS)
    assert result["objects"] == 300
    assert len(succeeded(result)) >= 3


def test_own_values_replace_the_bundled_ones_and_their_text_stays_text(tmp_path):
    rules = r"""
    dimensions: {calm: peace and quiet}
    rules:
      hush:
        goal: (charged)
        gains: {calm: 9}
        do: "[bold]rest\e[2J"
        because: "[/nothing] $persona"
    """
    write(tmp_path, "values.yaml", rules)
    persona = write(tmp_path, "monk.yaml", "weights: {calm: 1}")
    arguments = ("--config", tmp_path, "--persona", persona, "--minutes", 6, *NO_MODELS)
    told = value_planner("run", "--in-process", *arguments).stdout
    assert "[bold]rest [2J" in told
    assert "[/nothing] $persona: calm +9.0" in told


def is_planner(process):
    """A library may start a short process of its own while the command is still starting."""
    with contextlib.suppress(psutil.Error):
        return any(part.endswith("unified_planning_worker") for part in process.cmdline())
    return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly_with_its_planner(tmp_path, number):
    options = "--minutes", 600, "--set", "engine=fast-downward", *NO_MODELS
    with started([COMMAND, "run", "--in-process", *options], tmp_path) as run:
        deadline = time.monotonic() + 120
        while not (planners := list(filter(is_planner, run.children()))):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        run.send_signal(number)
        assert run.wait(20) == 130
    assert not any(map(is_alive, planners))
    assert (tmp_path / "err").read_text() == ""
    assert "Value gained as balanced" in (tmp_path / "out").read_text()
