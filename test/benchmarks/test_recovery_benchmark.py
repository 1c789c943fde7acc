"""The recovery benchmark's arms and judge, and its timing of the reaction to a hazard."""

import os
from pathlib import Path

import pytest

from ros_value_planner.messages.bus import wait_forever
from ros_value_planner.monitor.execution.attempt import Attempt
from ros_value_planner_benchmarks.recovery import benchmark as recovery
from ros_value_planner_benchmarks.recovery import episode as recovery_episode
from ros_value_planner_benchmarks.recovery.episode import Episode, run_episode
from ros_value_planner_benchmarks.recovery.reaction import reaction_figures

pytestmark = pytest.mark.slow

TASK, NO_DATA = "homes/1", Path()


def test_each_method_meets_faults_and_is_judged_by_the_simulator(monkeypatch):
    monkeypatch.setattr(recovery_episode, "LASTING_SHARE", 0)
    arms = ("ours", "flat", "retry", "replan", "no_policy", "weights.cost=0", "repeat")
    rows = [run_episode(Episode(TASK, arm, 0.3, NO_DATA)) for arm in arms]
    ours, flat, _, replan, *_ = rows
    assert ours["diagnoses"][0][0] == flat["diagnoses"][0][0] == replan["diagnoses"][0][0]
    assert flat["reached"] < ours["reached"] == ours["reachable"]
    assert replan["planner_calls"] >= len(replan["diagnoses"]) > ours["planner_calls"]
    figures = recovery.summarise(rows)["figures"]
    assert (figures["tsr_at_30"], figures["runs"]) == (1, 3)


@pytest.mark.parametrize(
    ("flaw", "key", "value"),
    [("_missing_effect", "false_successes", True), ("run", "seconds", False)],
)
def test_a_gullible_monitor_and_one_that_hangs_are_caught(monkeypatch, flaw, key, value):
    monkeypatch.setattr(Attempt, flaw, lambda *_: wait_forever() if flaw == "run" else None)
    rows = (run_episode(Episode(TASK, "ours", 0.5, NO_DATA, seed)) for seed in range(5))
    assert any(bool(row[key]) is value for row in rows)


def test_the_reaction_is_timed_on_real_nodes(monkeypatch):
    # The benchmark changes this variable. Setting it here makes pytest restore it afterwards.
    monkeypatch.setenv("ROS_DOMAIN_ID", os.environ["ROS_DOMAIN_ID"])
    assert reaction_figures("none", hazards=1).keys() >= {"reaction_p95_ms", "relay_p95_ms"}
