"""Uses extra time on a large goal to find a cheaper plan.

The goal is split into parts that share no object, and an anytime engine solves them in order.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from ros_value_planner.grounder.engines import catalogue
from ros_value_planner.grounder.engines.process import Budget, run_engine, validate_plan
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Binding, Literal
from ros_value_planner.world.pddl.model import And, Exists, Formula, Variables, conjuncts
from ros_value_planner.world.plans import state_after
from ros_value_planner.world.state import State

_Solver = Callable[[State, Sequence[Literal], Budget], GroundResponse]


def plan_in_parts(state: State, goal: Formula, budget: Budget) -> GroundResponse | None:
    """Reach each part of the goal while keeping the earlier parts. Return None if that fails."""
    if budget.seconds <= 0 or state.domain.is_numeric_with(goal):
        return None
    parts = split_goal(goal, state)
    if not parts:
        return None
    growing_goals = list(itertools.accumulate(parts))
    shares = [len(part) for part in parts]
    result = _solve_in_order(_solve_part, state, growing_goals, shares, budget)
    result = validate_plan(result, state, goal)
    return result if result.verdict is Verdict.SOLVED else None


def _solve_in_order(
    solve: _Solver,
    state: State,
    goals: Sequence[Sequence[Literal]],
    shares: Sequence[int],
    budget: Budget,
) -> GroundResponse:
    """Solve the goals one after another and join the plans. `shares` divides the time."""
    result = GroundResponse(Verdict.SOLVED)
    for index, goal in enumerate(goals):
        more = solve(state, goal, budget.share(shares[index] / sum(shares[index:])))
        if more.verdict is not Verdict.SOLVED:
            return more
        result = replace(more, steps=(*result.steps, *more.steps))
        state = state_after(more.steps, state)
    return result


def _solve_part(state: State, wanted: Sequence[Literal], budget: Budget) -> GroundResponse:
    """Search in up to three ways, and return the cheapest valid plan."""
    results = []
    # Final literals that already hold mislead the search, such as the closed lid of a box that
    # must be filled. So undo them first, do the rest, and then restore them.
    last = list(itertools.takewhile(state.holds, reversed(wanted)))
    if 0 < len(last) < len(wanted):
        undone = [Literal(fact, not positive) for fact, positive in last]
        goals = undone, [*wanted[: -len(last)], *undone], wanted
        shares = (1, 4, 1)
        results.append(
            _solve_in_order(_run_anytime_engine, state, goals, shares, budget.share(0.6))
        )
    # The relevant objects give a plan sooner, but all the objects may give a cheaper one.
    results.append(
        _run_anytime_engine(state, wanted, budget.share(0.5), _relevant_objects(wanted, state))
    )
    results.append(_run_anytime_engine(state, wanted, budget))
    goal = And(tuple(wanted))
    return min((validate_plan(result, state, goal) for result in results), key=_rank)


def _rank(result: GroundResponse) -> tuple[bool, float]:
    """Sort solved results first, and the quickest first among those."""
    return result.verdict is not Verdict.SOLVED, sum(step.duration for step in result.steps)


def _run_anytime_engine(
    state: State, wanted: Sequence[Literal], budget: Budget, objects: frozenset[str] = frozenset()
) -> GroundResponse:
    """Plan with only these objects, or with all objects if none are given."""
    objects = objects or frozenset(state.universe.objects)
    own = And(tuple(literal for literal in wanted if objects.issuperset(literal.fact.arguments)))
    return run_engine(catalogue.ANYTIME, state.restricted_to(objects), own, budget)


def split_goal(goal: Formula, state: State) -> list[list[Literal]]:
    """Split the goal into groups of literals that share no object, and together imply the goal.

    The list is empty if the goal uses more than literals, `and` and `exists`.
    """
    groups: list[list[Literal]] = []
    for literal in _ground_literals(goal, state):
        names = set(literal.fact.arguments)
        connected = [group for group in groups if _mentions_any(group, names)]
        place = groups.index(connected[0]) if connected else len(groups)
        groups = [group for group in groups if group not in connected]
        groups.insert(place, [*itertools.chain(*connected), literal])
    return groups


def _mentions_any(literals: Sequence[Literal], names: set[str]) -> bool:
    return any(names.intersection(literal.fact.arguments) for literal in literals)


def _relevant_objects(wanted: Sequence[Literal], state: State) -> frozenset[str]:
    """Return the objects of each unmet literal's relaxed plan.

    If a literal has no relaxed plan, take every object that shares a fact with its objects.
    """
    relaxation = Relaxation(state)
    objects = set[str]()
    for literal in wanted:
        if state.holds(literal):
            continue
        names = set(literal.fact.arguments)
        near = (fact.arguments for fact in state.facts if names.intersection(fact.arguments))
        objects |= relaxation.objects([literal]) or names.union(*near)
    kept = (other.fact.arguments for other in wanted if objects.intersection(other.fact.arguments))
    return frozenset(objects).union(*kept)


def _ground_literals(goal: Formula, state: State) -> list[Literal]:
    """Choose objects for each `exists`, and return the goal's literals that can change.

    The list is empty if the goal cannot be written in this way.
    """
    costs = Relaxation(state)
    varying = state.domain.changeable | state.domain.derived
    chosen: list[Literal] = []
    for part in conjuncts(goal):
        variables, body = (part.variables, part.body) if isinstance(part, Exists) else ({}, part)
        literals = [literal for literal in conjuncts(body) if isinstance(literal, Literal)]
        static = [literal for literal in literals if literal.fact.name not in varying]
        rest = [literal for literal in literals if literal.fact.name in varying]
        binding = _greedy_binding(variables, [*rest, *static], static, state, costs)
        if binding is None or len(literals) < len(list(conjuncts(body))):
            return []
        chosen += [literal.bind(binding) for literal in rest]
    return chosen


def _greedy_binding(
    variables: Variables,
    literals: Sequence[Literal],
    static: Sequence[Literal],
    state: State,
    costs: Relaxation,
) -> Binding | None:
    """Bind the variables literal by literal, to the cheapest objects that `static` allows."""
    binding: Binding = {}
    for literal in literals:
        own = {name: variables[name] for name in literal.fact.arguments if name in variables}
        free = variables.keys() - own.keys() - binding.keys()
        tests = [test for test in static if free.isdisjoint(test.fact.arguments)]
        options = state.universe.completions(binding, own)
        allowed = (b for b in options if all(state.holds(test, b) for test in tests))
        best = min(allowed, key=lambda b: costs.cost([literal.bind(b)]), default=None)
        if best is None:
            return None
        binding = best
    return binding
