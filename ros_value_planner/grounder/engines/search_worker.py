"""Best-first search on our own transitions.

It is slow, but it takes every mix of features that we read, such as a number compared inside a
derived predicate, and running out of states proves that there is no plan.
"""

import heapq
import itertools
import math
import sys
from collections.abc import Hashable, Iterator
from pathlib import Path

from ros_value_planner.grounder.engines.exit_codes import EngineExit
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import Formula, conjuncts, required_literals
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import obstacle_to, successor

# Below 1, so that the search is drawn to the goal; above 0, so that no endless path can hold it.
_WEIGHT_OF_DEPTH = 0.2


def _applicable(state: State) -> Iterator[Fact]:
    for action in state.domain.actions.values():
        for binding in state.bindings(action.parameters, action.precondition):
            call = Fact(action.name, tuple(binding[name] for name in action.parameters))
            if obstacle_to(call, state) is None:
                yield call


def _distance(state: State, goal: Formula) -> float:
    steps = Relaxation(state).cost(required_literals(goal))
    parts = sum(not state.holds(part) for part in conjuncts(goal))
    return parts + (steps if math.isfinite(steps) else len(state.facts))


def _key(state: State) -> Hashable:
    """Rounded, so that adding 0.1 and taking it away again leads back to the same state."""
    return state.facts, frozenset((term, round(n, 9)) for term, n in state.quantities.items())


def search(start: State, goal: Formula) -> tuple[Fact, ...] | None:
    order = itertools.count()
    frontier: list[tuple[float, int, State, tuple[Fact, ...]]] = [(0.0, next(order), start, ())]
    seen = {_key(start)}
    while frontier:
        _, _, state, actions = heapq.heappop(frontier)
        if state.holds(goal):
            return actions
        priority = _distance(state, goal) + _WEIGHT_OF_DEPTH * len(actions)
        for action in _applicable(state):
            after = successor(state, action)
            if (key := _key(after)) not in seen:
                seen.add(key)
                heapq.heappush(frontier, (priority, next(order), after, (*actions, action)))
    return None


def main(domain: Path, problem: Path, plan: Path) -> EngineExit:
    task = read_problem(problem, read_domain(domain))
    actions = search(task.state, task.goal)
    if actions is None:
        return EngineExit.UNSOLVABLE
    plan.write_text("".join(f"{action}\n" for action in actions))
    return EngineExit.SOLVED


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
