"""The training days of HOMER+, as the benchmark reads them and as the product learns from them."""

from dataclasses import replace

import pytest

from ros_value_planner_benchmarks.household.homer_days import HOUSEHOLDS, read_household
from ros_value_planner_benchmarks.household.homer_episode import NO_EDGES, PRODUCT, TABLE, score
from ros_value_planner_benchmarks.household.homer_figures import summary


@pytest.fixture
def folder(request):
    return request.config.getoption("--data") / "homer-plus"


@pytest.mark.parametrize("name", HOUSEHOLDS)
def test_every_day_is_read_and_has_moves(folder, name):
    household = read_household(folder, name)
    assert (len(household.training), len(household.test)) == (65, 10)
    assert all(len(day.next_moves(0, 2880)) >= 5 for day in household.training)
    assert household.morning["milk"].kind == "fridge"


@pytest.mark.slow
def test_the_network_beats_both_baselines_after_a_month(folder):
    household = read_household(folder, HOUSEHOLDS[0])
    month = replace(household, training=household.training[:30], test=household.training[30:35])
    f1 = summary([{"id": "a month"} | score(month, seed=0)])["arms"]["F1 of moves"]
    assert f1[PRODUCT] > 1.03 * max(f1[TABLE], f1[NO_EDGES])
