"""Numeric planning with Mimir. Its licence is GPL-3.0, so only this process loads it."""

import sys
from pathlib import Path

import pymimir

from ros_value_planner.grounder.engines.exit_codes import EngineExit


def main(domain: Path, problem: Path, plan: Path) -> EngineExit:
    try:
        task = pymimir.Problem(pymimir.Domain(domain.read_text()), problem.read_text())
    except RuntimeError as error:
        print(" ".join(str(error).split()))
        return EngineExit.UNSUPPORTED
    result = pymimir.gbfs_lazy(task, task.get_initial_state(), pymimir.FFHeuristic(task))
    if result.status in ("exhausted", "unsolvable"):
        return EngineExit.UNSOLVABLE
    if result.status != "solved":
        return EngineExit.GAVE_UP
    plan.write_text("".join(f"{action}\n" for action in result.solution or ()))
    return EngineExit.SOLVED


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
