"""Checking requests to turn on a stove or a tap, which the robot never leaves running."""

from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, Bits, Compiler
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import leaves, required_literals
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import Request, Subtask, without_subtasks
from ros_value_planner.world.safety.rules import Attendance, SafetyRules
from ros_value_planner.world.state import State


class UnattendedCheck(NamedTuple):
    """A request as it can be done, and the reason to refuse it. That is "" if there is none."""

    request: Request
    refusal: str = ""


def check_unattended(request: Request, state: State, rules: SafetyRules) -> UnattendedCheck:
    """Drop each subtask that would leave a thing running unattended, or refuse the request.

    "Turn on the stove and cook the egg" needs no subtask for the stove, because cooking turns it on
    at the right time. If no other subtask uses the thing, and nobody is there to use it, the
    request is refused.
    """
    dropped = set()
    notes = list(request.notes)
    for subtask in request.subtasks:
        left_on = _left_on_by(subtask, state, rules)
        if left_on is None:
            continue
        fact, attendance = left_on
        if not any(_uses(other, fact, state) for other in request.subtasks if other is not subtask):
            return UnattendedCheck(request, refusal=f"it would break {attendance}")
        dropped.add(subtask.name)
        notes.append(f"{' '.join(fact.arguments)} is turned on only while it is being used")
    return UnattendedCheck(replace(without_subtasks(request, dropped), notes=tuple(notes)))


def _left_on_by(
    subtask: Subtask, state: State, rules: SafetyRules
) -> tuple[Fact, Attendance] | None:
    """Return a fact that the goal requires but that may not be left unattended, with its rule."""
    unattended: dict[Fact, Attendance] = {}

    def may_change(fact: Fact) -> bool:
        attendance = rules.attendance_of(fact, state)
        if attendance and fact not in rules.in_use(state.with_literals([Literal(fact)])):
            unattended[fact] = attendance
            return False
        return fact.name in state.domain.changeable

    goal = parse_goal((), subtask.goal, state)
    Compiler(Bits(), state, may_change).check(goal, {})
    all_off = state.with_literals(Literal(fact, False) for fact in unattended)
    if unattended and Compiler(Bits(), all_off, may_change).check(goal, {}) == NEVER:
        return next(iter(unattended.items()))
    return None


def _uses(subtask: Subtask, fact: Fact, state: State) -> bool:
    """Return whether a step towards the subtask's goal has this fact as a precondition."""
    goal = parse_goal((), subtask.goal, state)
    if Literal(fact) in required_literals(goal):
        return False
    turned_off = Literal(fact, False)
    relaxation = Relaxation(state.with_literals([turned_off]))
    objects = state.universe.objects.keys()
    for literal in leaves(goal):
        if not isinstance(literal, Literal) or literal == turned_off:
            continue
        if not objects >= set(literal.fact.arguments):  # The literal still has variables.
            continue
        steps = [action for action, _ in relaxation.ways(literal)] + relaxation.actions([literal])
        for step in steps:
            schema = state.domain.actions[step.name]
            preconditions = required_literals(schema.precondition)
            if any(need.bind(schema.binding(step)) == Literal(fact) for need in preconditions):
                return True
    return False
