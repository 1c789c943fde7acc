"""Runs any engine that is installed for unified-planning."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.io import PDDLReader
from unified_planning.plans import PlanKind
from unified_planning.shortcuts import OneshotPlanner

from ros_value_planner.grounder.engines.catalogue import AUTOMATIC
from ros_value_planner.grounder.engines.exit_codes import EngineExit

_EXITS = {
    Status.UNSOLVABLE_PROVEN: EngineExit.UNSOLVABLE,
    Status.UNSOLVABLE_INCOMPLETELY: EngineExit.GAVE_UP,
    Status.TIMEOUT: EngineExit.OUT_OF_TIME,
    Status.MEMOUT: EngineExit.OUT_OF_MEMORY,
    Status.UNSUPPORTED_PROBLEM: EngineExit.UNSUPPORTED,
}


def _step_text(step: Any) -> str:
    return f"({' '.join([step.action.name, *map(str, step.actual_parameters)])})"


def _plan_lines(plan: Any, problem: Any) -> Iterator[str]:
    if plan.kind is PlanKind.TIME_TRIGGERED_PLAN:
        for start, step, duration in sorted(plan.timed_actions, key=lambda entry: entry[0]):
            yield f"{float(start)}: {_step_text(step)} [{float(duration or 0)}]\n"
    else:
        for step in plan.convert_to(PlanKind.SEQUENTIAL_PLAN, problem).actions:
            yield f"{_step_text(step)}\n"


def main(domain: Path, problem: Path, plan: Path, name: str) -> int:
    if "(:derived " in domain.read_text():
        print(f"{name} cannot be given derived predicates: unified-planning does not read them")
        return EngineExit.UNSUPPORTED
    # This optimisation of Aries crashes on `or`.
    os.environ.setdefault("ARIES_ROLL", "false")
    task = PDDLReader().parse_problem(str(domain), str(problem))
    choice = {"problem_kind": task.kind} if name == AUTOMATIC else {"name": name}
    with OneshotPlanner(**choice) as planner:
        if not planner.supports(task.kind):
            lacking = sorted(task.kind.features - planner.supported_kind().features)
            print(f"{name} does not support {', '.join(lacking).lower().replace('_', ' ')}")
            return EngineExit.UNSUPPORTED
        result = planner.solve(task)
    if result.plan is None:
        print(
            *(entry.message for entry in result.log_messages or ()), f"{name}: {result.status.name}"
        )
        return _EXITS.get(result.status, 1)
    plan.write_text("".join(_plan_lines(result.plan, task)))
    return EngineExit.SOLVED


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4]))
