"""Repairing a plan with small changes that need no planner.

A step that cannot be taken is replaced by another with the same purpose, or given one step before
it that makes it possible. There is no search beyond that.
"""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from ros_value_planner.monitor.execution.plan_graph import PlanGraph
from ros_value_planner.planning.avoidance import matches_any
from ros_value_planner.planning.postprocessing import shorten_plan
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And, conjuncts
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import duration_of, successor, why_cannot_start

_MAX_CHANGES = 4
_MAX_CANDIDATES = 50
_MAX_SUBSTITUTIONS = 6


def repair_plan(
    graph: PlanGraph, belief: State, avoided: Collection[Fact], renaming: Mapping[str, str]
) -> list[Fact] | None:
    """Return the needed steps, changed to work from `belief`, or None if no repair is found.

    `renaming` replaces objects by others in every step.
    """
    actions: list[Fact] = []
    state = belief
    changes = 0
    goal_index = len(graph.steps)
    for index in graph.needed(belief):
        action = graph.steps[index].action.bind(renaming)
        purpose = [literal.bind(renaming) for literal in graph.supplied_by(index)]
        needs = [link.literal.bind(renaming) for link in graph.links if link.consumer == index]
        repair: Sequence[Fact] | None = [action]
        if not _achieves([action], purpose, state, avoided):
            changes += 1
            # The step can be left out, enabled by another step, or replaced.
            repairs = itertools.chain(
                [()] if purpose else (),
                _with_enabling_step(action, needs, state),
                _replacements(purpose, state),
            )
            repair = _quickest(repairs, purpose, state, avoided)
        if repair is None or changes > _MAX_CHANGES:
            return None
        actions += repair
        state = _after(repair, state)
    for literal in (link.literal for link in graph.links if link.consumer == goal_index):
        if not state.holds(graph.goal) and not state.holds(literal):
            changes += 1
            repair = _quickest(_replacements([literal], state), [literal], state, avoided)
            if repair is None or changes > _MAX_CHANGES:
                return None
            actions += repair
            state = _after(repair, state)
    if not state.holds(graph.goal):
        return None
    return shorten_plan(actions, belief, graph.goal, math.inf)


def object_substitutions(action: Fact, belief: State) -> Iterator[dict[str, str]]:
    """Yield renamings that each replace one of the action's objects by one of the same kind."""
    objects = belief.universe.objects
    renamings = (
        {name: other.name}
        for name in action.arguments
        for other in objects.values()
        if other.name not in action.arguments and other[1:] == objects[name][1:]
    )
    return itertools.islice(renamings, _MAX_SUBSTITUTIONS)


def _after(actions: Sequence[Fact], state: State) -> State:
    for action in actions:
        state = successor(state, action)
    return state


def _achieves(
    repair: Sequence[Fact], purpose: Sequence[Literal], state: State, avoided: Collection[Fact]
) -> bool:
    for action in repair:
        if matches_any(action, avoided) or why_cannot_start(action, state):
            return False
        state = successor(state, action)
    return state.holds(And(tuple(purpose)))


def _quickest(
    repairs: Iterator[Sequence[Fact]],
    purpose: Sequence[Literal],
    state: State,
    avoided: Collection[Fact],
) -> Sequence[Fact] | None:
    candidates = itertools.islice(repairs, _MAX_CANDIDATES)
    working = [repair for repair in candidates if _achieves(repair, purpose, state, avoided)]
    return min(working, key=lambda repair: sum(duration_of(a, state) for a in repair), default=None)


def _with_enabling_step(
    action: Fact, needs: Sequence[Literal], state: State
) -> Iterator[Sequence[Fact]]:
    if missing := next((need for need in needs if not state.holds(need)), None):
        yield from ((enabler, action) for enabler in _achievers(missing, state))


def _replacements(purpose: Sequence[Literal], state: State) -> Iterator[Sequence[Fact]]:
    if not (wanted := next((literal for literal in purpose if not state.holds(literal)), None)):
        return
    yield from ((action,) for action in _achievers(wanted, state))
    for action, need in _near_achievers(wanted, state):
        yield from _with_enabling_step(action, [need], state)


def _matches(wanted: Literal, state: State) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each action that may make the literal true, with the arguments that this fixes."""
    for schema in state.domain.actions.values():
        for effect in schema.all_effects:
            change = effect.change
            if isinstance(change, Literal) and change.positive == wanted.positive:
                bound = change.fact.match(wanted.fact, {})
                if bound is not None and state.universe.fits(bound, schema.parameters):
                    own = schema.parameters.keys() - effect.variables.keys()
                    yield schema.name, {name: v for name, v in bound.items() if name in own}


def _achievers(wanted: Literal, state: State) -> Iterator[Fact]:
    for name, bound in _matches(wanted, state):
        schema = state.domain.actions[name]
        for binding in state.bindings(schema.parameters, schema.precondition, bound):
            yield Fact(name, tuple(binding[parameter] for parameter in schema.parameters))


def _near_achievers(wanted: Literal, state: State) -> Iterator[tuple[Fact, Literal]]:
    """Yield each action that lacks only one literal of its precondition, with that literal."""
    for name, bound in _matches(wanted, state):
        schema = state.domain.actions[name]
        parts = list(conjuncts(schema.precondition))
        for part in parts:
            if isinstance(part, Literal) and part.fact.name in state.domain.changeable:
                rest = And(tuple(other for other in parts if other is not part))
                bindings = state.bindings(schema.parameters, rest, bound)
                for binding in itertools.islice(bindings, _MAX_CANDIDATES):
                    arguments = tuple(binding[parameter] for parameter in schema.parameters)
                    yield Fact(name, arguments), part.bind(binding)
