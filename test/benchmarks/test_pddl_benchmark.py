"""The PDDL benchmark's figures, and a run of it on a few small files."""

import json

import pytest
from support.commands import value_planner
from support.tasks import TASKS, UNSOLVABLE
from support.worlds import write

from ros_value_planner.processes import workers
from ros_value_planner_benchmarks.pddl import unified_planning_baseline
from ros_value_planner_benchmarks.pddl.benchmark import summarise
from ros_value_planner_benchmarks.pddl.sets import LARGE_SETS, SETS, Source, Task


def row(name, **fields):
    solved = {"refusal": None, "verdict": "solved", "rejection": None, "executed": True}
    others = {"fast_downward_solved": True, "unified_planning_solved": False}
    return (
        {"id": name, "file": name, "set": "ipc", "unified_planning_read": True, "is_domain": False}
        | solved
        | others
        | fields
    )


def test_each_kind_of_failure_shows_in_its_figure():
    unread = {key: value for key, value in row("e", refusal="no").items() if key != "verdict"}
    rows = [row("a"), row("b", rejection="no", executed=False), row("c", verdict="out_of_time")]
    rows += [row("d", verdict="unsolvable", temporal=True, fast_downward_solved=False), unread]
    report = summarise(rows)
    figures = [
        report["figures"][name] for name in ("files_read", "solved", "invalid_plans", "executed")
    ]
    assert figures == [0.8, 0.2, 1, 0.5]
    assert report["missed"] == ["e", "b", "c", "d", "e"]


def test_a_domain_counts_once_however_many_problems_it_has():
    problems = [row(name, unified_planning_read=False) for name in "abcdef"]
    domains = [row("x", is_domain=True), row("y", is_domain=True, unified_planning_read=False)]
    figures = summarise(problems + domains)["figures"]
    assert figures["unified_planning_files_read"] == 0.125
    assert (figures["unified_planning_domains_read"], figures["domains_read"]) == (0.5, 1)


def test_unified_planning_is_let_read_an_action_with_the_name_of_a_predicate():
    text = "(define (domain d) (:predicates (open)) (:action open :parameters () :effect (open)))"
    with workers() as pool:  # The switch that allows it is global.
        assert pool.apply(unified_planning_baseline.reads, [Task(Source("d", text), None)])


@pytest.mark.slow
def test_it_runs_on_a_folder_of_sets_and_resumes(tmp_path):
    for name in SETS:
        (tmp_path / name).mkdir()
    for name in LARGE_SETS:
        write(tmp_path / name, "domain.pddl", TASKS["untyped"][0])
    texts = [*TASKS["costs"], *UNSOLVABLE["durative"], "(define (domain broken)"]
    for index, text in enumerate(texts):
        write(tmp_path / "plansys2", f"{index}.pddl", text)

    arguments = ("bench", "pddl", "--data", tmp_path, "--out", tmp_path / "out", "--json")
    report = json.loads(value_planner(*arguments).stdout)
    assert [report["figures"][name] for name in ("files_read", "plans_found", "executed")] == [
        0.875,
        1,
        1,
    ]
    assert report["sets"]["plansys2"]["proven_unsolvable"] == 1
    assert report["missed"] == ["plansys2/4.pddl", "plansys2/2.pddl + plansys2/3.pddl"]

    rows = tmp_path / "out" / "pddl.jsonl"
    rows.write_text(rows.read_text()[:-20])
    resumed = value_planner(*arguments)
    assert ("resuming" in resumed.stderr, json.loads(resumed.stdout)) == (True, report)
