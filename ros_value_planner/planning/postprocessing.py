"""Improves a plan: removes unnecessary steps, and keeps a hob or tap on only while it is used."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import Formula, required_literals
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, successor, why_cannot_start


class _WorkStep(NamedTuple):
    """A step that does not switch the appliance that is being considered."""

    action: Fact
    needs_it_on: bool
    starts_beside_it: bool


def reorder_switching(
    rules: SafetyRules,
    actions: Sequence[Fact],
    state: State,
    goal: Formula,
    turned_on: Sequence[Fact] = (),
) -> list[Fact]:
    """Reorder a plan so that appliances that must be attended are on only while they are used.

    Each is turned on just before it is needed, and off as soon as it is not. This covers those that
    the plan switches, and those that the robot `turned_on` before the plan. An appliance is left as
    planned if the goal wants it on, or if the new order is not a valid plan.
    """
    plan = list(actions)
    for fact in dict.fromkeys([*turned_on, *_facts_changed_by(actions, state)]):
        attendance = rules.attendance_of(fact, state)
        if attendance and Literal(fact) not in required_literals(goal):
            plan = _reorder_switching(fact, attendance.beside, plan, state, goal) or plan
    return plan


def _facts_changed_by(actions: Sequence[Fact], state: State) -> list[Fact]:
    facts: dict[Fact, None] = {}
    for action in actions:
        changes = changes_of(action, state)
        facts |= dict.fromkeys(changes.truth)
        state = changes.applied_to(state)
    return list(facts)


def _reorder_switching(
    fact: Fact, beside: Literal, actions: Sequence[Fact], state: State, goal: Formula
) -> list[Fact] | None:
    """Return the plan with the steps that switch `fact` moved, or None if that is not valid."""
    work = _work_without_switching(fact, beside, actions, state)
    plan: list[Fact] = []
    for index in range(len(work) + 1):
        remaining = work[index:]
        is_on = fact in state.facts
        next_actions: list[Fact] = []
        if is_on and state.holds(beside) and not _is_needed_before_leaving(remaining):
            next_actions = Relaxation(state).actions([Literal(fact, False)])
        elif remaining and remaining[0].needs_it_on and not is_on:
            next_actions = Relaxation(state).actions([Literal(fact)])
        if remaining:
            next_actions.append(remaining[0].action)
        for action in next_actions:
            if why_cannot_start(action, state):
                return None
            plan.append(action)
            state = successor(state, action)
    return plan if state.holds(goal) else None


def _is_needed_before_leaving(work: Sequence[_WorkStep]) -> bool:
    for step in work:
        if not step.starts_beside_it:
            return False
        if step.needs_it_on:
            return True
    return False


def _work_without_switching(
    fact: Fact, beside: Literal, actions: Sequence[Fact], state: State
) -> list[_WorkStep]:
    """Return the steps that do not change `fact`, and how each depends on it."""
    work = []
    for action in actions:
        changes = changes_of(action, state)
        if fact not in changes.truth:
            off = state.with_literals([Literal(fact, False)])
            is_possible_without = why_cannot_start(action, off) is None
            needs_it_on = not is_possible_without or changes_of(action, off).truth != changes.truth
            work.append(_WorkStep(action, needs_it_on, starts_beside_it=state.holds(beside)))
        state = changes.applied_to(state)
    return work


_MAX_TRANSITIONS = 20_000


def shorten_plan(
    actions: Sequence[Fact], state: State, goal: Formula, deadline: float
) -> list[Fact]:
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
            if why_cannot_start(action, outcome) is None:
                outcome = successor(outcome, action)
                possible.append(action)
        if outcome.holds(goal):
            rest = possible
        else:
            kept.append(rest.pop(0))
            state = successor(state, kept[-1])
    return kept + rest
