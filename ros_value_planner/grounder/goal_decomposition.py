"""Breaking a large goal into parts that share no object, each of plain facts."""

import itertools
from collections.abc import Sequence

from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Binding, Literal
from ros_value_planner.world.pddl.model import Exists, Formula, Variables, conjuncts
from ros_value_planner.world.state import State


def stages(goal: Formula, state: State) -> list[list[Literal]]:
    """Together they imply `goal`. There are none if it is more than literals and `exists`."""
    groups: list[list[Literal]] = []
    for literal in _with_witnesses(goal, state):
        names = set(literal.fact.arguments)
        akin = [g for g in groups if any(names.intersection(x.fact.arguments) for x in g)]
        place = groups.index(akin[0]) if akin else len(groups)
        groups = [group for group in groups if group not in akin]
        groups.insert(place, [*itertools.chain(*akin), literal])
    return groups


def objects_for(wanted: Sequence[Literal], state: State) -> frozenset[str]:
    """Those of the best ways to each literal; or where none is found, all that touch its own."""
    relaxation, objects = Relaxation(state), set[str]()
    for literal in (literal for literal in wanted if not state.holds(literal)):
        names = set(literal.fact.arguments)
        near = (fact.arguments for fact in state.facts if names.intersection(fact.arguments))
        objects |= relaxation.objects([literal]) or names.union(*near)
    kept = (x.fact.arguments for x in wanted if objects.intersection(x.fact.arguments))
    return frozenset(objects).union(*kept)


def _with_witnesses(goal: Formula, state: State) -> list[Literal]:
    costs, varying = Relaxation(state), state.domain.changeable | state.domain.derived
    chosen: list[Literal] = []
    for part in conjuncts(goal):
        variables, body = (part.variables, part.body) if isinstance(part, Exists) else ({}, part)
        literals = [literal for literal in conjuncts(body) if isinstance(literal, Literal)]
        fixed = [literal for literal in literals if literal.fact.name not in varying]
        rest = [literal for literal in literals if literal.fact.name in varying]
        binding = _greedy_binding(variables, [*rest, *fixed], fixed, state, costs)
        if binding is None or len(literals) < len(list(conjuncts(body))):
            return []
        chosen += [literal.bind(binding) for literal in rest]
    return chosen


def _greedy_binding(
    variables: Variables,
    literals: Sequence[Literal],
    fixed: Sequence[Literal],
    state: State,
    costs: Relaxation,
) -> Binding | None:
    """For each literal in turn, the objects that make it cheapest, of those that `fixed` allows."""
    binding: Binding = {}
    for literal in literals:
        own = {name: variables[name] for name in literal.fact.arguments if name in variables}
        free = variables.keys() - own.keys() - binding.keys()
        tests = [test for test in fixed if free.isdisjoint(test.fact.arguments)]
        options = state.universe.completions(binding, own)
        allowed = (b for b in options if all(state.holds(test, b) for test in tests))
        if (
            best := min(allowed, key=lambda b: costs.cost([literal.bind(b)]), default=None)
        ) is None:
            return None
        binding = best
    return binding
