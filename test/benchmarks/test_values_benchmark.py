"""The values benchmark's exact solver, audit, intervals and metrics."""

import math

import pytest
from support.worlds import KNOWLEDGE, VALUES, fact, home

from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS
from ros_value_planner.tools.metrics import alignment, diversity, rank_alignment
from ros_value_planner.world.transitions import changes_of
from ros_value_planner_benchmarks.intervals import ratio_of_sums
from ros_value_planner_benchmarks.values import audit
from ros_value_planner_benchmarks.values.episode import Episode, run_episode
from ros_value_planner_benchmarks.values.homes import full_home
from ros_value_planner_benchmarks.values.optimum import best_plan


def test_the_exact_solver_finds_a_plan_that_is_known_to_be_best():
    fork = home("""
    robot: {room: hall}
    rooms:
      hall: {table_0: }
      east: {table_1: , light_1: }
      west: {table_2: , light_2: , light_3: }
    passages: [{between: [hall, east], seconds: 10}, {between: [hall, west], seconds: 14}]
    states: {switched_on: [light_1, light_2, light_3]}
    """)
    gain, plan = best_plan(fork.state, VALUES, {"stewardship": 1}, 30)
    assert [action.name for action in plan] == ["move", "switch_off", "switch_off"]
    assert gain == pytest.approx(0.8 * 1.8 - 0.02 * (22 + 30 + 30) / 60, abs=1e-4)


@pytest.mark.parametrize("seed", [1000, 1001])
def test_agendas_come_near_the_optimum_and_never_pass_it(seed):
    ours, best = (
        run_episode(Episode("small", arm, seed, "steward"))["weighted_gain"]
        for arm in ("agenda", "optimum")
    )
    assert 0.95 * best <= ours <= best + 1e-3


@pytest.mark.slow
@pytest.mark.parametrize("method", ["agenda", "paper"])
def test_a_random_model_breaks_no_rule_and_has_nothing_invalid_done(method):
    row = run_episode(Episode("random", method, 1000, "balanced"))
    assert (row["violations"], row["invalid_subgoals"]) == (0, 0)
    assert row["subgoals"] > 10
    assert row["model"]["calls"] > 0


def test_the_audit_sees_violations_and_invalid_subgoals():
    bedroom = home("robot: {room: bedroom}\nrooms: {bedroom: {bed: {on_top: [medicine]}}}")
    watched = audit.AuditedSimulation(bedroom, NO_DYNAMICS, VALUES, 0)
    watched.advance(60)
    watched.apply(changes_of(fact("(pick medicine bed bedroom)"), watched.state))
    assert watched.violations == 1
    watched.advance(600)
    assert watched.violations == 2

    def is_invalid(goal, outcome="succeeded", detail=""):
        subgoal = {"rule": "written", "goal": goal, "outcome": outcome, "detail": detail}
        return audit.is_invalid(subgoal, full_home(0, KNOWLEDGE).state)

    assert not is_invalid("(closed fridge_1)")
    assert all(map(is_invalid, ["(hand_empty)", "(closed safe)", "(cooked fridge_1)"]))
    assert is_invalid("(closed fridge_1)", "failed", "no plan exists")


def test_an_interval_resamples_whole_groups():
    estimate = ratio_of_sums([("a", 1, 1), ("a", 3, 1), ("b", 2, 2)])
    assert estimate == (1.5, (1, 2))
    assert ratio_of_sums([("a", 1, 2)]) == (0.5, None)
    assert ratio_of_sums([("a", 1, -2)]) == (None, None)
    assert ratio_of_sums([("a", 1, -1), ("b", 1, 3)]) == (1, None)


def test_the_metrics():
    def result(*gains, categories=""):
        subgoals = [{"outcome": "succeeded", "category": name} for name in categories]
        weights = {"a": 0.6, "b": 0.3, "c": 0.1}
        return {
            "weights": weights,
            "value_gain": dict(zip("abc", gains, strict=True)),
            "subgoals": subgoals,
        }

    assert alignment(result(6, 3, 1)) == pytest.approx(1)
    assert math.isnan(alignment(result(0, 0, 0)))
    # Only the pair (b, c) disagrees, and it has 0.4 of the pairs' total weight of 2.
    assert rank_alignment(result(9, 1, 2)) == pytest.approx(1 - 2 * 0.4 / 2)
    assert diversity(result(1, 1, 1, categories="abc")) == pytest.approx(1)
    assert diversity(result(1, 1, 1, categories="aa")) == 0
