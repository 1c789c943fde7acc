"""Reordering a plan so that a hob or a tap is on only while the robot is using it."""

from collections.abc import Sequence

from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import Formula, required_literals
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of, obstacle_to, successor


def attended(
    rules: SafetyRules,
    actions: Sequence[Fact],
    state: State,
    goal: Formula,
    turned_on: Sequence[Fact] = (),
) -> list[Fact]:
    """Turn each such thing on just before it is needed, and off as soon as it is not.

    That covers the things that the plan switches, and those that the robot has `turned_on` before
    it. One that the goal wants on is left as planned, and so is one for which this gives no plan.
    """
    plan = list(actions)
    for fact in dict.fromkeys([*turned_on, *_switched_by(actions, state)]):
        attendance = rules.attendance_of(fact, state)
        if attendance and Literal(fact) not in required_literals(goal):
            plan = _switched_in_time(fact, attendance.beside, plan, state, goal) or plan
    return plan


def _switched_by(actions: Sequence[Fact], state: State) -> list[Fact]:
    facts: dict[Fact, None] = {}
    for action in actions:
        changes = changes_of(action, state)
        facts |= dict.fromkeys(changes.truth)
        state = changes.applied_to(state)
    return list(facts)


def _switched_in_time(
    fact: Fact, beside: Literal, actions: Sequence[Fact], state: State, goal: Formula
) -> list[Fact] | None:
    work, needs, is_beside = _work_without_switching(fact, beside, actions, state)

    def is_needed_before_leaving(index: int) -> bool:
        stay = next((i for i in range(index, len(work)) if not is_beside[i]), len(work))
        return any(needs[index:stay])

    plan: list[Fact] = []
    for index in range(len(work) + 1):
        is_on, following = fact in state.facts, work[index : index + 1]
        switching: list[Fact] = []
        if is_on and state.holds(beside) and not is_needed_before_leaving(index):
            switching = Relaxation(state).actions([Literal(fact, False)])
        elif following and needs[index] and not is_on:
            switching = Relaxation(state).actions([Literal(fact)])
        for action in (*switching, *following):
            if obstacle_to(action, state):
                return None
            plan.append(action)
            state = successor(state, action)
    return plan if state.holds(goal) else None


def _work_without_switching(
    fact: Fact, beside: Literal, actions: Sequence[Fact], state: State
) -> tuple[list[Fact], list[bool], list[bool]]:
    """Return the other steps, whether each needs the fact, and whether it starts beside it."""
    work, needs, is_beside = [], [], []
    for action in actions:
        changes = changes_of(action, state)
        if fact not in changes.truth:
            off = state.with_literals([Literal(fact, False)])
            work.append(action)
            is_possible_without = obstacle_to(action, off) is None
            needs.append(not is_possible_without or changes_of(action, off).truth != changes.truth)
            is_beside.append(state.holds(beside))
        state = changes.applied_to(state)
    return work, needs, is_beside
