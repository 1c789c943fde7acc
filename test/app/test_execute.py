"""Whatever plans also executes, for every feature of PDDL that we read."""

import json

import pytest
from support.commands import value_planner
from support.tasks import TASKS, UNSOLVABLE
from support.worlds import write

from ros_value_planner_benchmarks.pddl.validators import rejection

# The outside validators cannot read or evaluate these, so they are held to their known plans.
KNOWN_PLANS = {
    "changing duration": ["0.000: (warm)", "0.010: (go) [5]"],
    "sloppy": ["(load a b)"],
    "tenths": ["(drive a b)", "(drive b c)"],
    "loose": ["(open box hall)"],
    "mixed": ["(pour a)"] * 3,
}


def command(name, folder, texts, *options):
    files = [write(folder, f"{index}.pddl", text) for index, text in enumerate(texts)]
    finished = value_planner(name, *files, "--json", *options)
    return finished.returncode, json.loads(finished.stdout)


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_planned_validly_and_run_to_its_goal(tmp_path, name):
    code, result = command("execute", tmp_path, TASKS[name])
    assert (code, result["goal_reached"], result["replans"], result["faults"]) == (0, True, [], 0)
    assert len(result["actions"]) == len(result["plan"])
    if name in KNOWN_PLANS:
        assert result["plan"] == KNOWN_PLANS[name]
    else:
        assert rejection(*TASKS[name], result["plan"]) is None
        assert "validator failed" not in rejection(*TASKS[name], result["plan"][1:])


@pytest.mark.slow
@pytest.mark.parametrize("name", UNSOLVABLE)
def test_an_impossible_task_is_proven_so(tmp_path, name):
    code, result = command("plan", tmp_path, UNSOLVABLE[name])
    assert (code, result["verdict"], result["plan"]) == (3, "unsolvable", [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "engine"),
    [
        ("untyped", "direct"),
        ("derived", "fast-downward"),
        ("numeric", "mimir"),
        ("tenths", "mimir"),
        ("mixed", "best-first"),
        ("overlap required", "aries"),
    ],
)
def test_the_engine_is_chosen_by_need(tmp_path, name, engine):
    assert command("plan", tmp_path, TASKS[name])[1]["engine"] == engine


@pytest.mark.slow
def test_a_unified_planning_engine_can_be_named(tmp_path):
    code, result = command("plan", tmp_path, TASKS["untyped"], "--engine", "aries")
    assert (code, result["engine"], result["plan"][-1]) == (0, "aries", "(go home b)")
    code, result = command("plan", tmp_path, TASKS["derived"], "--engine", "fast-downward")
    assert (code, "derived predicates" in result["error"]) == (5, True)


def test_costs_are_respected_and_an_undefined_one_is_no_way(tmp_path):
    _, result = command("plan", tmp_path, TASKS["costs"])
    assert (result["plan"], result["cost"]) == (["(go a b)", "(go b c)"], 5)


def test_independent_steps_run_at_the_same_time(tmp_path):
    _, result = command("execute", tmp_path, TASKS["parallel"])
    assert {"0.000: (move s hall b) [10]", "10.010: (sweep s b) [30]"} <= set(result["plan"])
    one_at_a_time = sum(action["duration"] for action in result["actions"])
    assert (result["seconds"], one_at_a_time) == pytest.approx((43.4, 83.3), abs=1)
    assert result["final_quantities"]["(worked s)"] == 30


@pytest.mark.slow
def test_the_share_of_faults_is_an_option(tmp_path):
    code, result = command("execute", tmp_path, TASKS["parallel"], "--faults", 0.5, "--seed", 1)
    failed = [action for action in result["actions"] if action["outcome"] == "failed"]
    assert (code, result["goal_reached"], result["faults"]) == (0, True, len(failed))
    assert failed
    code, result = command("execute", tmp_path, TASKS["parallel"], "--faults", 1)
    assert (code, result["goal_reached"]) == (1, False)
    code, result = command("execute", tmp_path, TASKS["parallel"], "--faults", 30)
    assert (code, "faults: input should be less than or equal to 1" in result["error"]) == (2, True)
