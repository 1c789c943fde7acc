"""An engine that does best-first search with this package's own state transitions.

It is slow, but it accepts every mix of the PDDL features that we read, such as a numeric comparison
inside a derived predicate. If it runs out of states, that proves that there is no plan.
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
from ros_value_planner.world.transitions import successor, why_cannot_start

# It is below 1 so that the heuristic leads, and above 0 so that the search leaves an endless path.
_WEIGHT_OF_DEPTH = 0.2


def _applicable(state: State) -> Iterator[Fact]:
    for action in state.domain.actions.values():
        for binding in state.bindings(action.parameters, action.precondition):
            ground_action = Fact(action.name, tuple(binding[name] for name in action.parameters))
            if why_cannot_start(ground_action, state) is None:
                yield ground_action


def _heuristic(state: State, goal: Formula) -> float:
    steps = Relaxation(state).cost(required_literals(goal))
    unmet_parts = sum(not state.holds(part) for part in conjuncts(goal))
    return unmet_parts + (steps if math.isfinite(steps) else len(state.facts))


def _state_key(state: State) -> Hashable:
    """Identify a state. Numbers are rounded, so that adding and subtracting 0.1 changes nothing."""
    return state.facts, frozenset((term, round(n, 9)) for term, n in state.quantities.items())


def search(start: State, goal: Formula) -> tuple[Fact, ...] | None:
    """Return a plan, or None if there is none."""
    order = itertools.count()
    frontier: list[tuple[float, int, State, tuple[Fact, ...]]] = [(0.0, next(order), start, ())]
    seen = {_state_key(start)}
    while frontier:
        _, _, state, actions = heapq.heappop(frontier)
        if state.holds(goal):
            return actions
        priority = _heuristic(state, goal) + _WEIGHT_OF_DEPTH * len(actions)
        for action in _applicable(state):
            after = successor(state, action)
            if (key := _state_key(after)) not in seen:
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
