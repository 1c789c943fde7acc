"""Removes unnecessary steps from a plan."""

import time
from collections.abc import Sequence

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import obstacle_to, successor

_MAX_TRANSITIONS = 20_000


def shortened(actions: Sequence[Fact], state: State, goal: Formula, deadline: float) -> list[Fact]:
    """Return the plan without its unnecessary actions, of which greedy search leaves many.

    Each action is dropped in turn, with the later ones that depend on it, if the goal still holds.
    `deadline` is on the clock of `time.monotonic`.
    """
    kept: list[Fact] = []
    rest = list(actions)
    transitions = 0
    while rest and transitions < _MAX_TRANSITIONS and time.monotonic() < deadline:
        transitions += len(rest)
        outcome = state
        possible = []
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
