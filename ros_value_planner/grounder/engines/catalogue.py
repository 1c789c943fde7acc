"""The planning engines, and the command that starts each."""

import importlib.util
import shutil
import sys
from pathlib import Path

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.grounder.engines.process import DOMAIN_FILE, PLAN_FILE, PROBLEM_FILE, Engine

AUTOMATIC = "auto"


def _find_fast_downward() -> str | None:
    """Return the script that starts Fast Downward: the wheel's, or else one that the user built."""
    package = importlib.util.find_spec("up_fast_downward")
    if package and package.origin:
        return str(Path(package.origin).with_name("downward") / "fast-downward.py")
    return shutil.which("fast-downward.py")


_FAST_DOWNWARD = _find_fast_downward()
# These engines have no build for Arm. Our own search then takes the place of the first two.
_IS_INSTALLED = {
    "Fast Downward": _FAST_DOWNWARD is not None,
    "Mimir": importlib.util.find_spec("pymimir") is not None,
    "Aries": importlib.util.find_spec("up_aries") is not None,
}
MISSING = tuple(name for name, is_installed in _IS_INSTALLED.items() if not is_installed)


def _fast_downward(*, alias: str = "", search: str = "") -> Engine:
    """Return Fast Downward with either a named configuration or a search expression.

    It is called directly, because unified-planning cannot pass it derived predicates and takes
    longer than the search itself.
    """
    if _FAST_DOWNWARD is None:
        return GENERAL
    driver = (sys.executable, _FAST_DOWNWARD, "--plan-file", PLAN_FILE)
    if alias:
        arguments = ("--alias", alias, DOMAIN_FILE, PROBLEM_FILE)
    else:
        arguments = (DOMAIN_FILE, PROBLEM_FILE, "--search", search)
    return Engine("fast-downward", (*driver, *arguments), with_costs=True)


def _worker(name: str, module: str, *arguments: str, with_costs: bool = False) -> Engine:
    """Return an engine that runs one of the worker modules of this package."""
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
    """Raise InputError unless the name is AUTOMATIC or an installed unified-planning planner."""
    if name == AUTOMATIC:
        return
    from unified_planning.environment import get_environment

    factory = get_environment().factory
    planners = [
        n for n in factory.engines if "[" not in n and factory.engine(n).is_oneshot_planner()
    ]
    if name not in factory.engines or not factory.engine(name).is_oneshot_planner():
        raise InputError(Place("engine"), unknown("installed engine", name, [AUTOMATIC, *planners]))


# Handles any mix of features, but slowly.
GENERAL = _worker("best-first", "search_worker")
# Finds the cheapest plan of a tiny problem. It limits CPU time, so load does not change the plan.
OPTIMAL = _fast_downward(search="astar(blind(), max_time=0.5)")
# Finds a cheap plan of a small problem.
THOROUGH = _fast_downward(search="astar(ff())")
# Finds some plan of a large problem quickly.
GREEDY = _fast_downward(alias="lama-first")
# Finds cheaper and cheaper plans until it is stopped.
ANYTIME = _fast_downward(alias="lama")
# Handles numeric conditions and effects.
NUMERIC = (
    _worker("mimir", "mimir_worker")._replace(with_slack=True)
    if _IS_INSTALLED["Mimir"]
    else GENERAL
)
# Handles durative actions that must overlap.
TEMPORAL = unified_planning_engine("aries", with_costs=False) if _IS_INSTALLED["Aries"] else None
