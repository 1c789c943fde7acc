"""Searching a pruned problem in this process. Starting a planner would take ten times as long."""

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
# Limits are counts and not times, so that load does not change a plan.
_MAX_ACTIONS, _EXACT_STATES = 1_000, 5_000
# States times effects, which bounds both time and memory.
_MAX_WORK = 2_000_000


def searched(state: State, goal: Formula) -> GroundResponse | None:
    """The cheapest plan if few states come before it, and else a cheap one. None proves nothing."""
    domain, bits = state.domain, Bits()
    compiler = Compiler(bits, state, lambda fact: fact.name in domain.changeable)
    candidates = (
        binding
        for action in domain.actions.values()
        for binding in compiler.candidates(action.parameters, action.precondition, {})
    )
    if domain.derived or any(True for _ in itertools.islice(candidates, _MAX_ACTIONS, None)):
        return None
    operators = list(Operators(bits, state).among(frozenset(state.universe.objects)))
    check, position = compiler.check(goal, {}), _most_needed(operators, bits)
    start = bits.mask(sorted(fact for fact in state.facts if fact.name in domain.changeable))
    affordable = _MAX_WORK // (1 + sum(1 + len(operator.conditional) for operator in operators))
    exact = SearchProblem(
        check, operators, ALWAYS, Layout(position, 0), min(affordable, _EXACT_STATES)
    )
    sketch = exact.sketch(start, 0, NEVER, 0)
    if sketch is None and (latches := _latches(exact.operators) & ~position):
        coarse = SearchProblem(check, operators, ALWAYS, Layout(position, latches), affordable)
        sketch = coarse.sketch(start, 0, NEVER, 0)
    if sketch is None:
        return None
    steps = tuple(Step(operator.action, 0.0, 0.0) for operator in sketch.operators)
    return GroundResponse(Verdict.SOLVED, steps, "", len(state.universe.objects), ENGINE)


def _most_needed(operators: list[Operator], bits: Bits) -> int:
    """The facts of the predicate that best tells which actions can apply, as a position does."""
    needed = [fact for operator in operators for fact in bits.facts(operator.needs.true)]
    commonest = Counter(fact.name for fact in needed if fact.arguments).most_common(1)
    return bits.mask(fact for fact in needed for name, _ in commonest if fact.name == name)


def _latches(operators: list[Operator]) -> int:
    """The facts that only ever change one way, each by itself, as a door on the way is opened."""
    adds = deletes = entangled = 0
    for operator in operators:
        added, deleted = operator.may_change
        adds, deletes = adds | added, deletes | deleted
        entangled |= (added | deleted) * ((added | deleted).bit_count() > 1)
    return (adds ^ deletes) & ~entangled
