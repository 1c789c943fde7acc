"""Keeping given steps out of plans."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import And, conjuncts
from ros_value_planner.world.state import State, Universe

ANY = "?"


def is_among(action: Fact, avoided: Collection[Fact]) -> bool:
    """An action's name alone stands for every step of that action, and ANY for any object."""
    return any(
        step.name == action.name
        and all(a in (b, ANY) for a, b in zip(step.arguments, action.arguments, strict=False))
        for step in avoided
    )


def takes_any_of(steps: Iterable[Step], avoided: Collection[Fact]) -> bool:
    return any(is_among(step.action, avoided) for step in steps)


def steps_naming(thing: str, universe: Universe) -> Iterator[Fact]:
    for action in universe.domain.actions.values():
        for parameter in action.parameters:
            if universe.fits({parameter: thing}, action.parameters):
                yield Fact(
                    action.name, tuple(thing if p == parameter else ANY for p in action.parameters)
                )


def steps_making(literal: Literal, domain: Domain) -> Iterator[Fact]:
    """Those that always bring it about."""
    for action in domain.actions.values():
        for effect in action.all_effects:
            change = effect.change
            is_sure = not (effect.variables or any(conjuncts(effect.condition)))
            if not (
                is_sure and isinstance(change, Literal) and change.positive == literal.positive
            ):
                continue
            if (bound := change.fact.match(literal.fact, {})) is not None:
                yield Fact(action.name, tuple(bound.get(p, ANY) for p in action.parameters))


def avoiding(state: State, avoided: Collection[Fact]) -> State:
    """The same state, in a domain where those steps cannot be taken.

    Fixed facts mark them, which pruning and every engine understand.
    """
    domain, types = state.domain, state.universe.types
    whole = {step.name for step in avoided if set(step.arguments) <= {ANY}}
    actions = {name: action for name, action in domain.actions.items() if name not in whole}
    predicates, marks = dict(domain.predicates), set()
    for step in sorted(avoided):
        action = actions.get(step.name)
        if action is None or len(step.arguments) != len(action.parameters):
            continue
        pairs = zip(action.parameters, step.arguments, strict=True)
        bound = {parameter: name for parameter, name in pairs if name != ANY}
        if not (
            types.keys() >= set(bound.values()) and state.universe.fits(bound, action.parameters)
        ):
            continue
        mark = " ".join(["avoided", step.name, *bound])  # no name of a user's has a space
        marks.add(Fact(mark, tuple(bound.values())))
        if mark not in predicates:
            predicates[mark] = tuple(action.parameters[parameter] for parameter in bound)
            needs = *conjuncts(action.precondition), Literal(Fact(mark, tuple(bound)), False)
            actions[step.name] = replace(action, precondition=And(needs))
    if not marks and len(actions) == len(domain.actions):
        return state
    narrowed = replace(domain, actions=actions, predicates=predicates)
    universe = Universe(narrowed, state.universe.objects.values())
    return replace(state, universe=universe, facts=state.facts | marks)
