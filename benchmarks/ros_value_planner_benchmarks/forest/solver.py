"""Decides whether a request can be met, by finding a schedule or by proving that there is none.

It shares no code with the planner. It is exact for this model of the bundled domain:

- The robot has one hand, takes one step at a time and may idle. Machines, the fridge and the
  kettle finish by themselves after their cost. A machine takes only what suits it. There is no
  battery, and no random event.
- Every step but a walk or the opening of a door is work: it must be able to serve a goal whose
  window is open and whose predecessors are done.
- A goal that leaves a choice is kept by the things that it was done with.
- No schedule counts on the resident's giving a thing back, or on water's cooling, and a cup is
  filled from the kettle only for a goal that asks for something brewed.
- A robot that begins in a forbidden room only leaves it. An `avoid` or a `quiet` with an `until`
  holds until then, even if the goals are done sooner.

A schedule that is found must also pass the checker, with the simulator's cooling and consuming.
"""

from collections.abc import Collection
from enum import Enum

from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.exact.feasibility_search import FeasibilitySearch
from ros_value_planner_benchmarks.forest.exact.moves import GroundActions
from ros_value_planner_benchmarks.forest.exact.problem import OutOfScopeError, Problem
from ros_value_planner_benchmarks.forest.goal_specs import narrowed
from ros_value_planner_benchmarks.forest.items import Item


class Feasibility(Enum):
    """The solver's verdict on a request."""

    # A schedule works even if every step takes 15% longer, and a second more.
    FEASIBLE = "feasible"
    # No schedule works at the domain's costs.
    INFEASIBLE = "infeasible"
    # A schedule works at the domain's costs, but none works at the slower pace.
    BORDERLINE = "borderline"
    # A search limit was reached. The limits count states and not seconds, so the verdict is
    # repeatable.
    UNKNOWN = "unknown"


_grounded: dict[object, GroundActions] = {}


def feasibility(
    item: Item,
    state: State,
    goals: Collection[str] | None = None,
    constraints: Collection[int] | None = None,
) -> Feasibility:
    """Decide whether the named goals can be met under the constraints at these indexes.

    By default, all goals and all constraints count.
    """
    item = narrowed(item, goals, constraints)
    home = (state.facts, frozenset(state.quantities.items()))
    if home not in _grounded:
        _grounded[home] = GroundActions(state)

    def has_schedule(is_slow: bool) -> bool | None:
        try:
            return FeasibilitySearch(Problem(item, state, _grounded[home], is_slow)).has_schedule()
        except OutOfScopeError:
            return None

    at_slow_pace = has_schedule(is_slow=True)
    if at_slow_pace:
        return Feasibility.FEASIBLE
    at_normal_pace = has_schedule(is_slow=False)
    if at_normal_pace is False:
        return Feasibility.INFEASIBLE
    if at_normal_pace and at_slow_pace is False:
        return Feasibility.BORDERLINE
    return Feasibility.UNKNOWN
