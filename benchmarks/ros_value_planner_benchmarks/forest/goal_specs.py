"""Combines a request's deadlines, windows and orders into one specification for each goal."""

import itertools
import math
from collections.abc import Collection
from typing import NamedTuple

import networkx

from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.items import Item

# A robot that begins in a room that it must stay out of has this long to leave.
LEAVING_SECONDS = 60.0
# Times or amounts that differ by less than this are equal.
ROUNDING = 1e-6


class GoalSpec(NamedTuple):
    """A goal with its time window, in seconds since the request was made."""

    name: str
    formula: Formula
    opens: float
    until: float
    # Every goal that an order puts before it, directly or not.
    after: frozenset[str]


def goal_specs_of(item: Item, state: State) -> list[GoalSpec]:
    """Return the item's goals, each after its predecessors unless the orders form a cycle."""
    order: networkx.DiGraph[str] = networkx.DiGraph()
    order.add_nodes_from(item.goals)
    for condition in item.constraints:
        if condition.kind == "order":
            order.add_edges_from(itertools.pairwise(condition.goals))
    specs = []
    for name, text in item.goals.items():
        spans = [(0.0, math.inf)] + [
            item.span_of(condition)
            for condition in item.constraints
            if condition.kind in ("deadline", "window") and name in (condition.goals or item.goals)
        ]
        opens = max(span[0] for span in spans)
        until = min(span[1] for span in spans)
        after = frozenset(networkx.ancestors(order, name))
        specs.append(GoalSpec(name, parse_goal((), text, state), opens, until, after))
    return sorted(specs, key=lambda spec: len(spec.after))


def narrowed(
    item: Item, goals: Collection[str] | None, constraints: Collection[int] | None
) -> Item:
    """Return `item` with only these goals, and only the constraints at these indexes.

    None keeps them all.
    """
    kept = {name: text for name, text in item.goals.items() if goals is None or name in goals}
    conditions = []
    for index, condition in enumerate(item.constraints):
        named = tuple(name for name in condition.goals if name in kept)
        # Drop a constraint that has lost all its goals, because no goals means every goal.
        if (constraints is None or index in constraints) and (named or not condition.goals):
            conditions.append(condition.model_copy(update={"goals": named}))
    return item.model_copy(update={"goals": kept, "constraints": tuple(conditions)})
