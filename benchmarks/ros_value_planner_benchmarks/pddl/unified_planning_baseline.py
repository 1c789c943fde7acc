"""unified-planning alone, set up to read as much as it can. As a script, it solves one problem."""

import sys
import warnings
from pathlib import Path

from unified_planning.environment import get_environment
from unified_planning.io import PDDLReader

from ros_value_planner.grounder.engines import unified_planning_worker
from ros_value_planner.grounder.engines.catalogue import AUTOMATIC
from ros_value_planner.grounder.engines.process import DOMAIN_FILE, PLAN_FILE, PROBLEM_FILE, Engine
from ros_value_planner_benchmarks.pddl.sets import Task

ENGINE = Engine("unified-planning", (sys.executable, "-m", __name__), with_costs=True)


def _allow_shared_names() -> None:
    """Let an action and a predicate share a name. PDDL allows that, but the default refuses it."""
    get_environment().error_used_name = False


def reads(task: Task) -> bool:
    """Return whether unified-planning can parse the task."""
    if task.domain is None:
        return False
    _allow_shared_names()
    try:
        with warnings.catch_warnings(action="ignore"):
            PDDLReader().parse_problem_string(task.domain.text, task.problem and task.problem.text)
    except Exception:  # It refuses a file with any of a dozen exception types.
        return False
    return True


if __name__ == "__main__":
    _allow_shared_names()
    code = unified_planning_worker.main(
        Path(DOMAIN_FILE), Path(PROBLEM_FILE), Path(PLAN_FILE), AUTOMATIC
    )
    sys.exit(code)
