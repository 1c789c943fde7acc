"""Tests of whole runs in pyrobosim."""

import pytest
from support.commands import NO_MODELS, run_json, succeeded

from ros_value_planner.world.homes.pyrobosim_world import bundled_world
from ros_value_planner_benchmarks.pyrobosim.episode import Episode, run_episode

pytestmark = pytest.mark.slow


def test_the_main_job_runs_in_pyrobosim_over_ros():
    result = run_json("--robot", "pyrobosim", "--minutes", 3, "--speed", 60, *NO_MODELS)
    assert any("on_surface" in subgoal["goal"] for subgoal in succeeded(result))
    assert result["weighted_gain"] > 0


def test_an_episode_recovers_from_pyrobosims_own_failures():
    row = run_episode(Episode(bundled_world("test_world"), 0, 0.2))
    assert row["faults"] > 0
    assert row["reached"] == row["subgoals"]
    assert row["false_successes"] == 0
    assert row["subgoals"] >= 3
