"""The PDDL benchmark's sample and figures."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.pddl.episode import SECONDS, run_episode
from ros_value_planner_benchmarks.pddl.sets import (
    ILL_FORMED,
    LARGE_SETS,
    SETS,
    UNSOLVABLE,
    load_tasks,
)

_SAMPLE_EVERY = 5


def run(args: BenchmarkArgs) -> dict[str, Any]:
    every = 1 if args.full else _SAMPLE_EVERY
    rows = run_episodes(load_tasks(args.data, every), run_episode, args.rows_file, args.note)
    sample = "every problem" if args.full else f"one in {every} problems of {', '.join(LARGE_SETS)}"
    report = {"sample": f"{sample}, {SECONDS} s for each planner"} | summarise(rows)
    return report | {"seeds": [0], "models": []}


def _share(outcomes: Iterable[Any]) -> float | None:
    counted = [bool(outcome) for outcome in outcomes]
    return round(sum(counted) / len(counted), 4) if counted else None


def _is_solved(row: Row) -> bool:
    return row.get("verdict") == "solved" and not row["rejection"]


def _is_solvable(row: Row) -> bool:
    """Return whether the task is known to have a plan, so that the product should solve it."""
    if row.get("temporal") and "verdict" in row:
        return not any(re.search(pattern, row["id"]) for pattern in UNSOLVABLE)
    return bool(row.get("fast_downward_solved") or row.get("unified_planning_solved"))


def summarise(rows: list[Row]) -> dict[str, Any]:
    """Return the report for these rows."""
    by_file: dict[str, list[Row]] = {}
    for row in rows:
        by_file.setdefault(row["file"], []).append(row)
    read = {file: any(r["refusal"] is None for r in tries) for file, tries in by_file.items()}
    ill_formed = {
        file: ILL_FORMED[Path(file).name] for file in by_file if Path(file).name in ILL_FORMED
    }
    well_formed = [file for file in by_file if file not in ill_formed]
    domains = [row for row in rows if row["is_domain"] and row["file"] not in ill_formed]
    solvable = [row for row in rows if _is_solvable(row)]
    planned = [row for row in rows if row.get("verdict") == "solved"]
    figures = {
        "files_read": _share(read[file] for file in well_formed),
        "domains_read": _share(row["refusal"] is None for row in domains),
        "solved": _share(map(_is_solved, solvable)),
        "invalid_plans": sum(bool(row["rejection"]) for row in planned),
        "executed": _share(row["executed"] for row in planned),
        "unified_planning_files_read": _share(
            any(row["unified_planning_read"] for row in by_file[file]) for file in well_formed
        ),
        "unified_planning_domains_read": _share(row["unified_planning_read"] for row in domains),
        "unified_planning_solved": _share(row["unified_planning_solved"] for row in solvable),
        "well_formed_files": len(well_formed),
        "well_formed_domains": len(domains),
        "problems_owed": len(solvable),
        "plans_found": len(planned),
    }
    return {
        "figures": figures,
        "sets": {name: _counts([row for row in rows if row["set"] == name]) for name in SETS},
        "ill_formed": ill_formed,
        "missed": [file for file in well_formed if not read[file]]
        + [row["id"] for row in solvable if not _is_solved(row)],
    }


def _counts(rows: list[Row]) -> dict[str, int]:
    tasks = [row for row in rows if "verdict" in row]
    return {
        "tasks": len(tasks),
        "solved": sum(map(_is_solved, tasks)),
        "proven_unsolvable": sum(row["verdict"] == "unsolvable" for row in tasks),
        "fast_downward": sum(row["fast_downward_solved"] for row in tasks),
        "unified_planning": sum(row["unified_planning_solved"] for row in tasks),
    }
