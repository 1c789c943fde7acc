"""Fast Downward as a unified-planning engine. It runs as a separate process."""

import importlib.metadata
import math
import sys
from pathlib import Path
from typing import Any, NamedTuple

from unified_planning.engines import PDDLPlanner
from unified_planning.engines import PlanGenerationResultStatus as Status

from ros_value_planner.grounding.translation import Translation
from ros_value_planner.messages.records import Verdict
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.state import State


class Search(NamedTuple):
    """Fast Downward's options, which go before and after the input files."""

    driver: tuple[str, ...] = ()
    component: tuple[str, ...] = ()


# Cheap plans, for small problems.
THOROUGH = Search(component=("--search", "astar(ff())"))
# Any plan, soon, for large ones.
GREEDY = Search(driver=("--alias", "lama-first"))

_MEMORY_LIMIT = "2G"
# Fast Downward's docs/exit-codes.md
_STATUS_BY_EXIT_CODE = {
    10: Status.UNSOLVABLE_PROVEN,
    11: Status.UNSOLVABLE_PROVEN,
    12: Status.UNSOLVABLE_INCOMPLETELY,
    20: Status.MEMOUT,
    21: Status.TIMEOUT,
    22: Status.MEMOUT,
    23: Status.TIMEOUT,
    24: Status.TIMEOUT,
    34: Status.UNSUPPORTED_PROBLEM,
}
_VERDICTS = {
    Status.SOLVED_SATISFICING: (Verdict.SOLVED, ""),
    Status.UNSOLVABLE_PROVEN: (Verdict.UNSOLVABLE, "no plan exists"),
    Status.UNSOLVABLE_INCOMPLETELY: (Verdict.PLANNER_FAILED, "the planner gave up"),
    Status.TIMEOUT: (Verdict.OUT_OF_TIME, "the planner ran out of time"),
    Status.MEMOUT: (Verdict.PLANNER_FAILED, f"the planner needed over {_MEMORY_LIMIT}B of memory"),
    Status.UNSUPPORTED_PROBLEM: (Verdict.UNSUPPORTED, "the planner does not support this problem"),
}


class _Engine(PDDLPlanner):  # type: ignore[misc]
    """The stock engine writes output.sas into the working folder, where two runs would collide."""

    name = "Fast Downward"

    def __init__(self, search: Search, timeout: float) -> None:
        super().__init__()
        self._search = search
        self._timeout = timeout
        self.skip_checks = True

    def _get_cmd(self, domain: str, problem: str, plan: str) -> list[str]:
        package = importlib.metadata.distribution("up-fast-downward")
        driver = package.locate_file("up_fast_downward/downward/fast-downward.py")
        return [
            *(sys.executable, str(driver)),
            *("--plan-file", plan, "--sas-file", str(Path(plan).with_name("task.sas"))),
            # Its own limit ends it even if this process is killed first.
            *("--overall-time-limit", f"{math.ceil(self._timeout) + 5}s"),
            *("--overall-memory-limit", _MEMORY_LIMIT),
            *(*self._search.driver, domain, problem, *self._search.component),
        ]

    def _result_status(self, problem: Any, plan: Any, retval: int, log_messages: Any = None) -> Any:
        if plan is not None:
            return Status.SOLVED_SATISFICING
        return _STATUS_BY_EXIT_CODE.get(retval, Status.INTERNAL_ERROR)

    @staticmethod
    def supported_kind() -> Any:
        raise NotImplementedError("Translation refuses what Fast Downward does not support")

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return True


def run_fast_downward(
    state: State, goal: Formula, search: Search, timeout: float
) -> tuple[Verdict, list[Fact], str]:
    """The verdict, the plan, and why there is none."""
    translation = Translation(state, goal)
    result = _Engine(search, timeout).solve(translation.problem, timeout=timeout)
    if result.status not in _VERDICTS:
        output = " ".join(entry.message for entry in result.log_messages).split()
        return Verdict.PLANNER_FAILED, [], f"the planner failed: {' '.join(output[-30:])}"
    verdict, detail = _VERDICTS[result.status]
    return verdict, translation.actions_of(result.plan) if verdict is Verdict.SOLVED else [], detail
