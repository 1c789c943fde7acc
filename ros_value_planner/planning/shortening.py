"""Taking the needless steps out of a plan. Greedy search leaves many."""

import time
from collections.abc import Sequence

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import obstacle_to, successor

_MAX_TRANSITIONS = 20_000


def shortened(actions: Sequence[Fact], state: State, goal: Formula, deadline: float) -> list[Fact]:
    """Drop each action in turn, with those that then cannot be taken, if the goal still holds."""
    kept: list[Fact] = []
    rest, transitions = list(actions), 0
    while rest and transitions < _MAX_TRANSITIONS and time.monotonic() < deadline:
        transitions += len(rest)
        outcome, possible = state, []
        for action in rest[1:]:
            if obstacle_to(action, outcome) is None:
                outcome = successor(outcome, action)
                possible.append(action)
        if outcome.holds(goal):
            rest = possible
        else:
            kept.append(rest.pop(0))
            state = successor(state, kept[-1])
    return kept + rest
