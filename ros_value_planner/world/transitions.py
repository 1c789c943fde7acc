"""What one action does to a state, and whether it can be applied.

A durative action changes the state at its start and at its end. Any other action changes it once.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import TOTAL_COST, Effect, Formula, Update, conjuncts
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.state import State, without_variables


@dataclass(frozen=True)
class Changes:
    """New truth values of facts, and new values of quantities."""

    truth: dict[Fact, bool]
    quantities: dict[Fact, float]

    @property
    def literals(self) -> tuple[Literal, ...]:
        return tuple(Literal(*entry) for entry in self.truth.items())

    def then(self, later: "Changes") -> "Changes":
        """Return the combined changes of these followed by `later`."""
        return Changes(self.truth | later.truth, self.quantities | later.quantities)

    def undoing(self, before: State) -> "Changes":
        """Return the changes that restore what these changed, to its value in `before`."""
        quantities = {term: before.value(term) for term in self.quantities}
        return Changes({fact: fact in before.facts for fact in self.truth}, quantities)

    def applied_to(self, state: State) -> State:
        """Return the changed state. A quantity that is not finite becomes undefined."""
        added = {fact for fact, holds in self.truth.items() if holds}
        quantities = {**state.quantities, **self.quantities}
        return replace(
            state,
            facts=state.facts.difference(self.truth) | added if self.truth else state.facts,
            unknown=state.unknown.difference(self.truth),
            quantities={term: value for term, value in quantities.items() if math.isfinite(value)},
        )


def changes_from(effects: Iterable[Effect], state: State, binding: Binding) -> Changes:
    """Return the changes that these effects make in `state`."""
    changes = Changes({}, {})
    for effect in effects:
        change = effect.change
        outer = without_variables(binding, effect.variables)
        for inner in state.bindings(effect.variables, effect.condition, outer):
            if isinstance(change, Literal):
                fact = change.fact.bind(inner)
                # If a fact is both added and deleted, it is added.
                changes.truth[fact] = change.positive or changes.truth.get(fact, False)
            else:
                term = change.term.bind(inner)
                changes.quantities[term] = _new_value(change, state, inner, changes)
    return changes


def _new_value(update: Update, state: State, binding: Binding, so_far: Changes) -> float:
    """Return a quantity's new value. Several increases of one quantity add up."""
    term = update.term.bind(binding)
    amount = update.increment
    if amount is not None and term in so_far.quantities:
        return so_far.quantities[term] + state.value(amount, binding)
    return state.value(update.value, binding)


def start_changes(action: Fact, state: State) -> Changes:
    """Return the changes at an action's start. These are all, unless it is durative."""
    schema = state.domain.actions[action.name]
    return changes_from(schema.effects, state, schema.binding(action))


def end_changes(action: Fact, state: State) -> Changes:
    """Return the changes at an action's end. There are none, unless it is durative."""
    schema = state.domain.actions[action.name]
    effects = schema.timing.end_effects if schema.timing else ()
    return changes_from(effects, state, schema.binding(action))


def changes_of(action: Fact, state: State) -> Changes:
    """Return the changes of the whole action, if nothing else happens while it runs."""
    first = start_changes(action, state)
    if state.domain.actions[action.name].timing is None:
        return first
    return first.then(end_changes(action, first.applied_to(state)))


def successor(state: State, action: Fact) -> State:
    """Return the state after the action. Its precondition is not checked."""
    return changes_of(action, state).applied_to(state)


def duration_of(action: Fact, state: State) -> float:
    """Return the action's duration. If the domain has no durative action, that is its cost."""
    schema = state.domain.actions[action.name]
    if state.domain.is_temporal and schema.timing is None:
        return 0.0
    return state.value(schema.cost, schema.binding(action))


def unmet_condition(condition: Formula, state: State, binding: Binding) -> str | None:
    """Return the first part of `condition` that does not hold, as PDDL text, or None."""
    for part in conjuncts(condition):
        if not state.holds(part, binding):
            text = condition_text(part)
            # Replace each variable by its object, except where a quantifier declares it.
            return re.sub(r"\?[^\s()]+(?=[\s)])(?! -)", lambda v: binding.get(v[0], v[0]), text)
    return None


def _why_unmet(action: Fact, condition: Formula, state: State, when: str = "") -> str | None:
    missing = unmet_condition(condition, state, state.domain.actions[action.name].binding(action))
    return f"{action} needs {missing}{when}, which does not hold" if missing else None


def why_cannot_start(action: Fact, state: State) -> str | None:
    """Return why the action cannot start in `state`, or None if it can."""
    if fault := state.domain.find_error(action, state.universe.types, "action"):
        return fault
    if reason := _why_unmet(action, state.domain.actions[action.name].precondition, state):
        return reason
    if not 0 <= duration_of(action, state) < math.inf:
        return f"the duration or cost of {action} is undefined or negative"
    return _why_undefined(action, start_changes(action, state), state)


def why_cannot_continue(action: Fact, state: State) -> str | None:
    """Return why a running action's `over all` condition does not hold, or None if it does."""
    timing = state.domain.actions[action.name].timing
    return _why_unmet(action, timing.invariant, state, " throughout") if timing else None


def why_cannot_end(action: Fact, state: State) -> str | None:
    """Return why a running action cannot end in `state`, or None if it can."""
    timing = state.domain.actions[action.name].timing
    reason = _why_unmet(action, timing.end_condition, state, " at its end") if timing else None
    return reason or _why_undefined(action, end_changes(action, state), state)


def _why_undefined(action: Fact, changes: Changes, state: State) -> str | None:
    """Return a message if the changes leave a quantity undefined that plans depend on.

    Other quantities may be undefined, so that a robot does not have to report them.
    """
    for term, value in changes.quantities.items():
        if math.isfinite(value) or term.name == TOTAL_COST.name:
            continue
        if term.name in state.domain.tested_functions:
            return f"{action} would leave {term} undefined"
    return None
