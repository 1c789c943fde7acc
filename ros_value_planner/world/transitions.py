"""What actions do to states."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import Effect, Formula, conjuncts
from ros_value_planner.world.state import State, without


@dataclass(frozen=True)
class Changes:
    literals: tuple[Literal, ...]
    quantities: dict[Fact, float]

    def applied_to(self, state: State) -> State:
        touched = {literal.fact for literal in self.literals}
        added = {literal.fact for literal in self.literals if literal.positive}
        return replace(
            state,
            facts=(state.facts - touched) | added if touched else state.facts,
            unknown=state.unknown - touched,
            quantities={**state.quantities, **self.quantities},
        )


def changes_from(effects: Iterable[Effect], state: State, binding: Binding) -> Changes:
    truth: dict[Fact, bool] = {}
    quantities: dict[Fact, float] = {}
    for effect in effects:
        change = effect.change
        outer = without(binding, effect.variables)
        for inner in state.bindings(effect.variables, effect.condition, outer):
            if isinstance(change, Literal):
                fact = change.fact.bind(inner)
                truth[fact] = change.positive or truth.get(fact, False)  # adding beats deleting
            else:
                quantities[change.term.bind(inner)] = state.value(change.value, inner)
    return Changes(tuple(Literal(*entry) for entry in truth.items()), quantities)


def changes_of(action: Fact, state: State) -> Changes:
    schema = state.domain.actions[action.name]
    return changes_from(schema.effects, state, schema.binding(action))


def successor(state: State, action: Fact) -> State:
    return changes_of(action, state).applied_to(state)


def cost_of(action: Fact, state: State) -> float:
    schema = state.domain.actions[action.name]
    return state.value(schema.cost, schema.binding(action))


def trajectory(state: State, actions: Iterable[Fact]) -> Iterator[tuple[State, Fact, State]]:
    """Each action, between the states before and after it."""
    for action in actions:
        before, state = state, successor(state, action)
        yield before, action, state


def _unmet(condition: Formula, state: State, binding: Binding) -> str | None:
    for part in conjuncts(condition):
        if not state.holds(part, binding):
            return str(part.bind(binding)) if isinstance(part, Literal) else "a compound condition"
    return None


def obstacle_to(action: Fact, state: State) -> str | None:
    """Why `action` cannot be taken in `state`; None if it can."""
    if fault := state.domain.fault_in(action, state.universe.types, "action"):
        return fault
    schema = state.domain.actions[action.name]
    if unmet := _unmet(schema.precondition, state, schema.binding(action)):
        return f"{action} needs {unmet}, which does not hold"
    if math.isnan(cost_of(action, state)):
        return f"the cost of {action} is undefined"
    return None


def flaw_in(actions: Sequence[Fact], state: State, goal: Formula) -> str | None:
    """Why `actions` do not lead from `state` to `goal`; None if they do."""
    for action in actions:
        if obstacle := obstacle_to(action, state):
            return obstacle
        state = successor(state, action)
    if unmet := _unmet(goal, state, {}):
        return f"the plan would end without {unmet}"
    return None
