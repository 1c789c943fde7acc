"""Keeping given steps out of plans."""

from collections.abc import Collection
from dataclasses import replace

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And, conjuncts
from ros_value_planner.world.state import State, Universe


def is_among(action: Fact, avoided: Collection[Fact]) -> bool:
    """An action's name alone stands for every step of that action."""
    return action in avoided or Fact(action.name) in avoided


def avoiding(state: State, avoided: Collection[Fact]) -> State:
    """The same state, in a domain where those steps cannot be taken.

    Fixed facts mark them, which pruning and every engine understand.
    """
    domain, types = state.domain, state.universe.types
    steps = [step for step in avoided if not domain.fault_in(step, types, "action")]
    actions = {name: a for name, a in domain.actions.items() if Fact(name) not in avoided}
    if not steps and len(actions) == len(domain.actions):
        return state
    predicates = dict(domain.predicates)
    for name in sorted({step.name for step in steps}.intersection(actions)):
        action = actions[name]
        predicates[_mark(name)] = tuple(action.parameters.values())
        unmarked = Literal(Fact(_mark(name), tuple(action.parameters)), False)
        actions[name] = replace(
            action, precondition=And((*conjuncts(action.precondition), unmarked))
        )
    narrowed = replace(domain, actions=actions, predicates=predicates)
    marks = {Fact(_mark(step.name), step.arguments) for step in steps if step.name in actions}
    universe = Universe(narrowed, state.universe.objects.values())
    return replace(state, universe=universe, facts=state.facts | marks)


def _mark(action: str) -> str:
    return f"avoided {action}"  # no name of a user's has a space
