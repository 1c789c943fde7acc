"""The engines."""

import importlib.metadata
import sys
from pathlib import Path

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.grounder.engines.process import DOMAIN_FILE, PLAN_FILE, PROBLEM_FILE, Engine

AUTOMATIC = "auto"


def fast_downward_driver() -> Path:
    package = importlib.metadata.distribution("up-fast-downward")
    return Path(str(package.locate_file("up_fast_downward/downward/fast-downward.py")))


def _fast_downward(before: tuple[str, ...], after: tuple[str, ...]) -> Engine:
    # Called directly: unified-planning cannot pass it derived predicates, and takes longer than it.
    driver = (sys.executable, str(fast_downward_driver()), "--plan-file", PLAN_FILE)
    return Engine("fast-downward", (*driver, *before, DOMAIN_FILE, PROBLEM_FILE, *after), True)


def _worker(name: str, module: str, *arguments: str, with_costs: bool = False) -> Engine:
    command = (
        sys.executable,
        "-m",
        f"{__package__}.{module}",
        DOMAIN_FILE,
        PROBLEM_FILE,
        PLAN_FILE,
    )
    return Engine(name, (*command, *arguments), with_costs)


def unified_planning_engine(name: str, *, with_costs: bool) -> Engine:
    return _worker(name, "unified_planning_worker", name, with_costs=with_costs)


def check_engine_name(name: str) -> None:
    if name == AUTOMATIC:
        return
    from unified_planning.environment import get_environment

    factory = get_environment().factory
    planners = [
        n for n in factory.engines if "[" not in n and factory.engine(n).is_oneshot_planner()
    ]
    if name not in factory.engines or not factory.engine(name).is_oneshot_planner():
        raise InputError(Place("engine"), unknown("installed engine", name, [AUTOMATIC, *planners]))


# The cheapest plan, for tiny problems. The limit is on CPU time, so load does not change the plan.
OPTIMAL = _fast_downward((), ("--search", "astar(blind(), max_time=0.5)"))
# Cheap plans, for small problems.
THOROUGH = _fast_downward((), ("--search", "astar(ff())"))
# Any plan, soon, for large ones.
GREEDY = _fast_downward(("--alias", "lama-first"), ())
# Ever cheaper plans, for as long as it is given.
PATIENT = _fast_downward(("--alias", "lama"), ())
NUMERIC = _worker("mimir", "mimir_worker")._replace(with_slack=True)
GENERAL = _worker("best-first", "search_worker")
CONCURRENT = unified_planning_engine("aries", with_costs=False)
