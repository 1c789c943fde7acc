"""The example package, installed as a researcher's would be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import NO_MODELS, run_json, succeeded, value_planner
from support.worlds import write

EXAMPLE = Path(__file__).parents[1] / "examples" / "outside_package"
HOME = """
robot: {room: lounge}
rooms:
  lounge: {resident_1: , tv_1: , table_1: }
  hall: {curtain_1: }
passages: [{between: [lounge, hall]}]
needs: {resident_1: {boredom: 1}}
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    source = shutil.copytree(EXAMPLE, folder / "source")
    install = ["install", "--quiet", "--no-build-isolation", "--target", folder / "site", source]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, timeout=120)
    return os.environ | {"PYTHONPATH": str(folder / "site")}


@pytest.fixture
def run(tmp_path, environment):
    arguments = ("--home", write(tmp_path, "home.yaml", HOME), "--minutes", 2, "--in-process")
    arguments += ("--config", EXAMPLE / "config", "--persona", EXAMPLE / "recluse.yaml")
    return lambda *more: run_json(*arguments, *NO_MODELS, *more, env=environment)


def rules_served(result):
    return [subgoal["rule"] for subgoal in succeeded(result)]


@pytest.mark.slow
def test_an_eighth_dimension_and_a_metric(run):
    result = run()
    assert (len(result["value_gain"]), result["value_gain"]["privacy"]) == (8, 2)
    assert sorted(rules_served(result)) == ["draw_curtain", "programme"]
    # The run's start is announced a moment after its clock starts, once the day is known.
    assert result["metrics"]["seconds_per_subgoal"] == pytest.approx(60, abs=0.05)


@pytest.mark.slow
def test_a_critic_has_its_objection_answered(run):
    assert rules_served(run("--set", "critics=no_noise")) == ["draw_curtain"]


@pytest.mark.slow
def test_a_baseline_decides(run):
    result = run("--method", "quickest")
    assert (result["method"], rules_served(result)[0]) == ("quickest", "programme")


def test_an_unknown_method_is_refused_with_those_installed(environment):
    finished = value_planner("run", "--method", "quikest", *NO_MODELS, env=environment)
    assert (finished.returncode, "did you mean 'quickest'" in finished.stderr) == (2, True)
