"""The speed benchmark's timed run and figures."""

import pytest

from ros_value_planner_benchmarks.speed.benchmark import _idle_share, _speedup
from ros_value_planner_benchmarks.speed.timed_run import timed_run


@pytest.mark.filterwarnings("ignore:We cannot establish")
def test_a_timed_run_gives_its_own_plans_to_the_real_baseline():
    row = timed_run(40, 1, 2, "none", 1)
    (compared,) = row["compared"]
    assert min(compared.values()) > 0
    assert len(row["hits"]) + len(row["misses"]) >= row["plans"] >= row["reached"] > 0


def test_the_baseline_plans_each_subgoal_once_and_we_pay_for_every_call():
    row = {"seed": 0, "compared": [{"seconds": 1}, {"seconds": 3}], "plans": 10}
    assert _speedup([row | {"hits": [0.5] * 2, "misses": [1.0] * 3}]).value == 5


def test_time_with_nothing_to_do_does_not_lower_the_idle_share():
    time = {"robot": 90, "model": 5, "planner": 1, "lookahead_and_checks": 4, "idle": 900}
    assert _idle_share([{"seed": 0, "time": time}]).value == 0.1
