"""Requests to turn on a hob or a tap, which the robot never leaves running."""

from dataclasses import replace

from ros_value_planner.planning.bits import NEVER, Bits, Compiler
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import leaves, required_literals
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import Request, Subtask, without_subtasks
from ros_value_planner.world.safety.rules import Attendance, SafetyRules
from ros_value_planner.world.state import State


def with_nothing_left_on(request: Request, state: State, rules: SafetyRules) -> tuple[Request, str]:
    """Return the request as it can be done, and why it is refused, if it is.

    "Turn on the stove and cook the egg" needs no subtask for the stove, as cooking turns it on in
    good time. If no other subtask uses the thing, and nobody is there to use it, it is refused.
    """
    dropped, notes = set(), list(request.notes)
    for subtask in request.subtasks:
        if (left_on := _left_on_by(subtask, state, rules)) is None:
            continue
        fact, attendance = left_on
        if not any(_uses(other, fact, state) for other in request.subtasks if other is not subtask):
            return request, f"it would break {attendance}"
        dropped.add(subtask.name)
        notes.append(f"{' '.join(fact.arguments)} is turned on only while it is being used")
    return replace(without_subtasks(request, dropped), notes=tuple(notes)), ""


def _left_on_by(
    subtask: Subtask, state: State, rules: SafetyRules
) -> tuple[Fact, Attendance] | None:
    """Find an attended thing without which the subtask's goal cannot hold."""
    unattended: dict[Fact, Attendance] = {}

    def may_change(fact: Fact) -> bool:
        attendance = rules.attendance_of(fact, state)
        if attendance and fact not in rules.in_use(state.with_literals([Literal(fact)])):
            unattended[fact] = attendance
            return False
        return fact.name in state.domain.changeable

    goal = goal_of((), subtask.goal, state)
    Compiler(Bits(), state, may_change).check(goal, {})
    all_off = state.with_literals(Literal(fact, False) for fact in unattended)
    if unattended and Compiler(Bits(), all_off, may_change).check(goal, {}) == NEVER:
        return next(iter(unattended.items()))
    return None


def _uses(subtask: Subtask, fact: Fact, state: State) -> bool:
    """Whether some step that serves the subtask needs this fact."""
    goal, off = goal_of((), subtask.goal, state), state.with_literals([Literal(fact, False)])
    if Literal(fact) in required_literals(goal):
        return False
    relaxation, known = Relaxation(off), state.universe.objects.keys()
    parts = (part for part in leaves(goal) if isinstance(part, Literal))
    for literal in (part for part in parts if known >= set(part.fact.arguments)):
        steps = [action for action, _ in relaxation.ways(literal)] + relaxation.actions([literal])
        for step in steps:
            schema = state.domain.actions[step.name]
            needs = required_literals(schema.precondition)
            is_needed = Literal(fact) in (need.bind(schema.binding(step)) for need in needs)
            if is_needed and literal != Literal(fact, False):
                return True
    return False
