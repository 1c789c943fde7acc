"""Searches a pruned problem in this process. Starting an engine would take ten times as long."""

import itertools
from collections import Counter

from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.planning.bits import ALWAYS, NEVER, Bits, Compiler
from ros_value_planner.planning.operators import Operator, Operators
from ros_value_planner.planning.search_problem import Layout, SearchProblem
from ros_value_planner.world.facts import Step
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.state import State

ENGINE = "direct"
# The limits are counts and not times, so that the machine's load does not change a plan.
_MAX_ACTIONS = 1_000
_EXACT_STATES = 5_000
# The limit on the number of states times the number of effects. It bounds both time and memory.
_MAX_WORK = 2_000_000


def search_directly(state: State, goal: Formula) -> GroundResponse | None:
    """Return the cheapest plan if it is found among few states, and otherwise a cheap plan.

    Return None if no plan was found. That does not prove that there is none.
    """
    domain = state.domain
    bits = Bits()
    compiler = Compiler(bits, state, lambda fact: fact.name in domain.changeable)
    candidates = (
        binding
        for action in domain.actions.values()
        for binding in compiler.candidates(action.parameters, action.precondition, {})
    )
    has_too_many_actions = any(True for _ in itertools.islice(candidates, _MAX_ACTIONS, None))
    if domain.derived or has_too_many_actions:
        return None
    operators = list(Operators(bits, state).among(frozenset(state.universe.objects)))
    check = compiler.check(goal, {})
    position = _position_bits(operators, bits)
    start = bits.mask(sorted(fact for fact in state.facts if fact.name in domain.changeable))
    affordable = _MAX_WORK // (1 + sum(1 + len(operator.conditional) for operator in operators))
    exact = SearchProblem(
        check, operators, ALWAYS, Layout(position, 0), min(affordable, _EXACT_STATES)
    )
    plan = exact.solve(start, 0, NEVER, 0)
    if plan is None and (one_way := _one_way_bits(exact.operators) & ~position):
        # Treat these facts like doors, so that states that differ only in them count as one.
        coarse = SearchProblem(check, operators, ALWAYS, Layout(position, one_way), affordable)
        plan = coarse.solve(start, 0, NEVER, 0)
    if plan is None:
        return None
    steps = tuple(Step(operator.action, 0.0, 0.0) for operator in plan.operators)
    return GroundResponse(Verdict.SOLVED, steps, "", len(state.universe.objects), ENGINE)


def _position_bits(operators: list[Operator], bits: Bits) -> int:
    """Return the bits of the predicate that is most common in preconditions.

    Like the robot's position, it is the best guide to which actions can apply.
    """
    needed = [fact for operator in operators for fact in bits.facts(operator.needs.true)]
    commonest = Counter(fact.name for fact in needed if fact.arguments).most_common(1)
    names = {name for name, _ in commonest}
    return bits.mask(fact for fact in needed if fact.name in names)


def _one_way_bits(operators: list[Operator]) -> int:
    """Return the bits that change in only one direction, and never together with another bit.

    An example is a door that is opened on the way and never closed.
    """
    adds = deletes = entangled = 0
    for operator in operators:
        added, deleted = operator.may_change
        adds = adds | added
        deletes = deletes | deleted
        changed = added | deleted
        if changed.bit_count() > 1:
            entangled |= changed
    return (adds ^ deletes) & ~entangled
