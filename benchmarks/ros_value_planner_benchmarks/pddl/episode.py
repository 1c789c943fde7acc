"""Gives one task to the product, to Fast Downward directly, and to unified-planning alone."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import DEFAULT_MEGABYTES
from ros_value_planner.errors import InputError
from ros_value_planner.grounder.engines import catalogue
from ros_value_planner.grounder.engines.exit_codes import EngineExit
from ros_value_planner.grounder.engines.process import (
    DOMAIN_FILE,
    PLAN_FILE,
    PROBLEM_FILE,
    Budget,
    Engine,
    run_within,
)
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.pddl.syntax import read_definition
from ros_value_planner_benchmarks.pddl import unified_planning_baseline
from ros_value_planner_benchmarks.pddl.sets import Task
from ros_value_planner_benchmarks.pddl.validators import rejection

SECONDS = 30
_EXECUTION_SECONDS = 300


def run_episode(task: Task) -> dict[str, Any]:
    """Return a row that says which of the three read the task, and which solved it."""
    row: dict[str, Any] = {"id": task.id, "set": task.set_name}
    row["file"] = next(source.name for source in (task.problem, task.domain) if source)
    row["is_domain"] = task.problem is None
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        folder = Path(name)
        for source, file in zip(task, (DOMAIN_FILE, PROBLEM_FILE), strict=True):
            if source:
                (folder / file).write_text(source.text, encoding="utf-8")
        row["refusal"] = _our_refusal(task, folder)
        row["unified_planning_read"] = unified_planning_baseline.reads(task)
        if task.domain and task.problem:
            row["temporal"] = ":durative-action " in task.domain.text.lower().replace("\n", " ")
            code, _ = _run_baseline(catalogue.GREEDY, folder)
            row["fast_downward_solved"] = code == EngineExit.SOLVED
            row["unified_planning_solved"] = False
            if row["unified_planning_read"]:
                code, plan = _run_baseline(unified_planning_baseline.ENGINE, folder)
                is_valid = code == 0 and not rejection(task.domain.text, task.problem.text, plan)
                row["unified_planning_solved"] = is_valid
            if row["refusal"] is None:
                row |= _run_product(task.domain.text, task.problem.text, folder)
    return row


def _our_refusal(task: Task, folder: Path) -> str | None:
    """Return why the product cannot read the task, or None if it can."""
    try:
        if task.domain is None:
            read_definition(folder / PROBLEM_FILE).only(":domain")
            return "its domain is not in the set"
        domain = read_domain(folder / DOMAIN_FILE)
        if task.problem:
            read_problem(folder / PROBLEM_FILE, domain)
    except InputError as error:
        return f"{Path(error.place.source).stem}, line {error.place.line}: {error.cause}"
    return None


def _run_baseline(engine: Engine, folder: Path) -> tuple[int, list[str]]:
    """Run a planner on the files in `folder`. Return its exit code and its plan."""
    plan = folder / PLAN_FILE
    plan.unlink(missing_ok=True)
    code = run_within(engine.command, folder, Budget(time.monotonic() + SECONDS, DEFAULT_MEGABYTES))
    return code, plan.read_text().splitlines() if plan.exists() else []


def _run_product(domain: str, problem: str, folder: Path) -> dict[str, Any]:
    """Run `value-planner execute` on the files in `folder`, and validate its plan."""
    command = [sys.executable, "-m", "ros_value_planner", "execute", DOMAIN_FILE, PROBLEM_FILE]
    started = time.monotonic()
    finished = subprocess.run(
        [*command, "--json", "--timeout", str(SECONDS)],
        cwd=folder,
        capture_output=True,
        timeout=_EXECUTION_SECONDS,
        check=False,
    )
    row: dict[str, Any] = {"seconds": round(time.monotonic() - started, 2), "verdict": "crashed"}
    if finished.stdout:
        result = json.loads(finished.stdout)
        verdict = "solved" if result["plan"] else result["verdict"]  # of the first planning
        row |= {"verdict": verdict, "steps": len(result["plan"])}
        row |= {"executed": result["goal_reached"], "replans": len(result["replans"])}
        if verdict == "solved":
            row["rejection"] = rejection(domain, problem, result["plan"])
    return row
