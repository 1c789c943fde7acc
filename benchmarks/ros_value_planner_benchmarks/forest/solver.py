"""Whether a request can be met at all, shown by a replayed witness or by a proof that it cannot.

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

A witness must also pass the checker, with the simulator's cooling and consuming.
"""

from collections.abc import Collection
from enum import Enum

from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.demands import narrowed
from ros_value_planner_benchmarks.forest.exact.decision import Decision
from ros_value_planner_benchmarks.forest.exact.moves import Ground
from ros_value_planner_benchmarks.forest.exact.problem import OutOfScopeError, Problem
from ros_value_planner_benchmarks.forest.items import Item


class Feasibility(Enum):
    # A schedule works even if every step takes 15% longer, and a second more.
    FEASIBLE = "feasible"
    # None works at the domain's costs.
    INFEASIBLE = "infeasible"
    # One works at the domain's costs, and none at the slower pace.
    BORDERLINE = "borderline"
    # A limit on the search was reached. No limit is on time, so every run gives the same verdict.
    UNKNOWN = "unknown"


_grounded: dict[object, Ground] = {}


def feasibility(
    item: Item,
    state: State,
    goals: Collection[str] | None = None,
    constraints: Collection[int] | None = None,
) -> Feasibility:
    """Of the goals with these names, under the constraints at these indexes; by default, of all."""
    item = narrowed(item, goals, constraints)
    if (home := (state.facts, frozenset(state.quantities.items()))) not in _grounded:
        _grounded[home] = Ground(state)

    def has_schedule(is_slow: bool) -> bool | None:
        try:
            return Decision(Problem(item, state, _grounded[home], is_slow)).has_schedule()
        except OutOfScopeError:
            return None

    if slowly := has_schedule(is_slow=True):
        return Feasibility.FEASIBLE
    if (nominally := has_schedule(is_slow=False)) is False:
        return Feasibility.INFEASIBLE
    return Feasibility.BORDERLINE if nominally and slowly is False else Feasibility.UNKNOWN
