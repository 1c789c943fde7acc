"""Checks the constraints that involve several trees, and gives feedback to the coordinator."""

from collections.abc import Mapping, Sequence

from ros_value_planner.reasoner.scheduling.behavior_forest import (
    Check,
    Demand,
    SubtaskTree,
    Violation,
    budget_violation,
)
from ros_value_planner_benchmarks.travelplanner.preferences import DRIVING
from ros_value_planner_benchmarks.travelplanner.reading import Trip
from ros_value_planner_benchmarks.travelplanner.subtasks import Subplan

_Choices = Mapping[SubtaskTree[Subplan], Subplan]


def checker(trip: Trip, trees: Sequence[SubtaskTree[Subplan]]) -> Check[Subplan]:
    """Return the check for one trip. It reports the first shared constraint that is broken."""

    def check(by_name: Mapping[str, Subplan]) -> Violation[Subplan] | None:
        choices = {tree: by_name[tree.name] for tree in trees}
        return (
            _mixed_transport(choices)
            or _missing_cuisine(trip, choices)
            or _over_budget(trip, choices)
        )

    return check


def _mixed_transport(choices: _Choices) -> Violation[Subplan] | None:
    driven = [tree.name for tree, ride in choices.items() if ride.mode == DRIVING]
    others = [tree.name for tree, ride in choices.items() if ride.mode not in (None, DRIVING)]
    if not (driven and others):
        return None
    demands: list[Demand[Subplan]] = [
        Demand(others[0], "drive", lambda ride: ride.mode == DRIVING),
        Demand(driven[0], "do not drive", lambda ride: ride.mode != DRIVING),
    ]
    return Violation("their own car goes on every leg, or on none", demands)


def _missing_cuisine(trip: Trip, choices: _Choices) -> Violation[Subplan] | None:
    missing = trip.cuisines.difference(*(subplan.cuisines for subplan in choices.values()))
    if not missing:
        return None
    cuisine = min(missing)

    def serves(menu: Subplan) -> bool:
        return cuisine in menu.cuisines

    possible_trees = [tree for tree in choices if any(map(serves, tree.options()))]
    demands = [Demand(tree.name, f"include {cuisine} food", serves) for tree in possible_trees]
    return Violation(f"no meal is {cuisine}", demands)


def _over_budget(trip: Trip, choices: _Choices) -> Violation[Subplan] | None:
    excess = sum(subplan.cost for subplan in choices.values()) - trip.budget
    if excess <= 0:
        return None
    says = f"the trip is ${excess:.0f} over budget"
    return budget_violation(says, excess, choices, lambda subplan: subplan.cost, "${:.0f}".format)
