"""What one action does to a state. A durative action has two moments; any other has one."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import TOTAL_COST, Effect, Formula, Update, conjuncts
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.state import State, without


@dataclass(frozen=True)
class Changes:
    truth: dict[Fact, bool]
    quantities: dict[Fact, float]

    @property
    def literals(self) -> tuple[Literal, ...]:
        return tuple(Literal(*entry) for entry in self.truth.items())

    def then(self, later: "Changes") -> "Changes":
        return Changes(self.truth | later.truth, self.quantities | later.quantities)

    def undoing(self, before: State) -> "Changes":
        quantities = {term: before.value(term) for term in self.quantities}
        return Changes({fact: fact in before.facts for fact in self.truth}, quantities)

    def applied_to(self, state: State) -> State:
        added = {fact for fact, holds in self.truth.items() if holds}
        quantities = {**state.quantities, **self.quantities}
        return replace(
            state,
            facts=state.facts.difference(self.truth) | added if self.truth else state.facts,
            unknown=state.unknown.difference(self.truth),
            quantities={term: value for term, value in quantities.items() if math.isfinite(value)},
        )


def changes_from(effects: Iterable[Effect], state: State, binding: Binding) -> Changes:
    changes = Changes({}, {})
    for effect in effects:
        change = effect.change
        outer = without(binding, effect.variables)
        for inner in state.bindings(effect.variables, effect.condition, outer):
            if isinstance(change, Literal):
                fact = change.fact.bind(inner)
                # Adding beats deleting.
                changes.truth[fact] = change.positive or changes.truth.get(fact, False)
            else:
                term = change.term.bind(inner)
                changes.quantities[term] = _updated(change, state, inner, changes)
    return changes


def _updated(update: Update, state: State, binding: Binding, so_far: Changes) -> float:
    """Several increases of one quantity add up."""
    term, amount = update.term.bind(binding), update.increment
    if amount is not None and term in so_far.quantities:
        return so_far.quantities[term] + state.value(amount, binding)
    return state.value(update.value, binding)


def start_changes(action: Fact, state: State) -> Changes:
    schema = state.domain.actions[action.name]
    return changes_from(schema.effects, state, schema.binding(action))


def end_changes(action: Fact, state: State) -> Changes:
    schema = state.domain.actions[action.name]
    effects = schema.timing.end_effects if schema.timing else ()
    return changes_from(effects, state, schema.binding(action))


def changes_of(action: Fact, state: State) -> Changes:
    """The whole action's, if nothing else happens meanwhile."""
    first = start_changes(action, state)
    if state.domain.actions[action.name].timing is None:
        return first
    return first.then(end_changes(action, first.applied_to(state)))


def successor(state: State, action: Fact) -> State:
    return changes_of(action, state).applied_to(state)


def duration_of(action: Fact, state: State) -> float:
    """In a domain with no durative action, an action's cost is taken as its duration."""
    schema = state.domain.actions[action.name]
    if state.domain.is_temporal and schema.timing is None:
        return 0.0
    return state.value(schema.cost, schema.binding(action))


def unmet(condition: Formula, state: State, binding: Binding) -> str | None:
    """The first part of `condition` that does not hold, as text."""
    for part in conjuncts(condition):
        if not state.holds(part, binding):
            text = condition_text(part)
            return re.sub(r"\?[^\s()]+(?=[\s)])(?! -)", lambda v: binding.get(v[0], v[0]), text)
    return None


def _need(action: Fact, condition: Formula, state: State, when: str = "") -> str | None:
    missing = unmet(condition, state, state.domain.actions[action.name].binding(action))
    return missing and f"{action} needs {missing}{when}, which does not hold"


def obstacle_to(action: Fact, state: State) -> str | None:
    """Why `action` cannot start in `state`; None if it can."""
    if fault := state.domain.fault_in(action, state.universe.types, "action"):
        return fault
    if need := _need(action, state.domain.actions[action.name].precondition, state):
        return need
    if not 0 <= duration_of(action, state) < math.inf:
        return f"the duration or cost of {action} is undefined or negative"
    return _undefined(action, start_changes(action, state), state)


def obstacle_during(action: Fact, state: State) -> str | None:
    timing = state.domain.actions[action.name].timing
    return _need(action, timing.invariant, state, " throughout") if timing else None


def obstacle_to_end(action: Fact, state: State) -> str | None:
    timing = state.domain.actions[action.name].timing
    need = _need(action, timing.end_condition, state, " at its end") if timing else None
    return need or _undefined(action, end_changes(action, state), state)


def _undefined(action: Fact, changes: Changes, state: State) -> str | None:
    """A robot that reports no value for a quantity is not stopped by it, unless plans need it."""
    for term, value in changes.quantities.items():
        if not math.isfinite(value) and term.name in state.domain.tested_functions - {
            TOTAL_COST.name
        }:
            return f"{action} would leave {term} undefined"
    return None
