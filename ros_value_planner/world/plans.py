"""Scheduling and validating plans: which steps interfere, and whether they reach a goal."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ros_value_planner.world.facts import Binding, Fact, Literal, Step, is_variable
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import TOTAL_COST, Formula, leaves, quantified_in, terms_in
from ros_value_planner.world.state import State, without_variables
from ros_value_planner.world.transitions import (
    duration_of,
    end_changes,
    start_changes,
    successor,
    unmet_condition,
    why_cannot_continue,
    why_cannot_end,
    why_cannot_start,
)

# PDDL requires a gap between steps that interfere. This is the usual validators' default.
SEPARATION = 0.01
_TIME_DECIMALS = 3
_SAME_TIME = 1e-6


@dataclass(frozen=True)
class Footprint:
    """The facts and quantities an action reads and writes. A variable stands for any object."""

    reads: tuple[Fact, ...]
    writes: tuple[Fact, ...]

    def may_write(self, fact: Fact) -> bool:
        """Return whether the action could change this fact or quantity."""
        return any(
            fact.name == other.name
            and all(
                a == b or is_variable(a) or is_variable(b)
                for a, b in zip(fact.arguments, other.arguments, strict=False)
            )
            for other in self.writes
        )

    def interferes(self, other: "Footprint") -> bool:
        """Return whether either action writes something that the other reads or writes."""
        used = self.reads + self.writes
        return any(map(other.may_write, used)) or any(map(self.may_write, other.reads))


def footprint(action: Fact, domain: Domain) -> Footprint:
    """Return what a ground action may read and write."""
    schema = domain.actions[action.name]
    reads = list(terms_in(schema.cost))
    for condition in schema.all_conditions:
        reads += _facts_in(condition)
    writes = []
    for effect in schema.all_effects:
        if isinstance(effect.change, Literal):
            writes.append(effect.change.fact)
        elif effect.change.term != TOTAL_COST:  # Otherwise no two actions could overlap.
            writes.append(effect.change.term)
            reads += terms_in(effect.change.value)
    # A quantifier may reuse a parameter's name; such a name stays unbound, and matches any object.
    binding: Binding = {
        name: value
        for name, value in schema.binding(action).items()
        if name not in schema.quantified
    }
    bound = [fact.bind(binding) for fact in reads]
    return Footprint(
        _with_dependencies(bound, domain), tuple(fact.bind(binding) for fact in writes)
    )


def _with_dependencies(facts: list[Fact], domain: Domain) -> tuple[Fact, ...]:
    """Return the facts, and everything that the derived ones among them depend on."""
    found = dict.fromkeys(facts)
    pending = list(facts)
    while pending:
        fact = pending.pop()
        for axiom in domain.axioms:
            if axiom.head.name != fact.name:
                continue
            given = dict(zip(axiom.variables, fact.arguments, strict=False))
            binding = without_variables(given, dict.fromkeys(quantified_in(axiom.body), ""))
            used = [pattern.bind(binding) for pattern in _facts_in(axiom.body)]
            new = [each for each in used if each not in found]
            found.update(dict.fromkeys(new))
            pending += new
    return tuple(found)


def _facts_in(formula: Formula) -> Iterator[Fact]:
    for leaf in leaves(formula):
        if isinstance(leaf, Literal):
            yield leaf.fact
        else:
            yield from terms_in(leaf.left, leaf.right)


def schedule(actions: Sequence[Fact], state: State) -> tuple[Step, ...]:
    """Give start times to a sequence of actions, and return the steps sorted by start.

    In a temporal domain, an action starts when the earlier actions that it interferes with have
    ended. In other domains, each action starts when the previous one ends.
    """
    steps: list[Step] = []
    footprints: list[Footprint] = []
    for action in actions:
        start = steps[-1].end if steps else 0.0
        if state.domain.is_temporal:
            own = footprint(action, state.domain)
            ends = (
                s.end for s, other in zip(steps, footprints, strict=True) if own.interferes(other)
            )
            start = _round_up(max(ends, default=-SEPARATION) + SEPARATION)
            footprints.append(own)
        steps.append(Step(action, start, duration_of(action, state)))
        state = successor(state, action)
    return tuple(sorted(steps, key=lambda step: step.start))


def _round_up(time: float) -> float:
    scale = 10.0**_TIME_DECIMALS
    return math.ceil(time * scale - _SAME_TIME) / scale


def precedes(earlier: Step, later: Step) -> bool:
    """Return whether `earlier` ends before `later` starts, or at the same time."""
    return earlier.end <= later.start + _SAME_TIME


def why_plan_fails(steps: Sequence[Step], state: State, goal: Formula) -> str | None:
    """Return why the steps do not lead from `state` to `goal`, or None if they do.

    The steps must be sorted by their start.
    """
    running: list[Step] = []
    # The last round has no step. It ends all the steps that are still running.
    for step, following in itertools.zip_longest((*steps, None), steps[1:]):
        while running and (step is None or precedes(running[0], step)):
            ending = running.pop(0)
            if reason := why_cannot_end(ending.action, state):
                return reason
            state = end_changes(ending.action, state).applied_to(state)
            if reason := _broken_invariant([s for s in running if s.end > ending.end], state):
                return reason
        if step is None:
            break
        if reason := why_cannot_start(step.action, state):
            return reason
        if state.domain.actions[step.action.name].timing:
            duration = duration_of(step.action, state)
            if not math.isclose(duration, step.duration, rel_tol=1e-6, abs_tol=_SAME_TIME):
                return f"{step.action} would take {duration:g} s, not {step.duration:g}"
            running = sorted([*running, step], key=lambda entry: entry.end)
        state = start_changes(step.action, state).applied_to(state)
        # Invariants are checked only after all the steps that start at this instant have started.
        is_last_now = following is None or following.start > step.start + _SAME_TIME
        if is_last_now and (reason := _broken_invariant(running, state)):
            return reason
    missing = unmet_condition(goal, state, {})
    return f"the plan would end without {missing}" if missing else None


def states_along(steps: Sequence[Step], state: State) -> Iterator[tuple[float, Fact, State]]:
    """Yield the time, the action and the new state for each change that a valid plan makes."""
    # Each has the time, the step's index, 0 for a start or 1 for an end, and the changes to make.
    moments = []
    for index, step in enumerate(steps):
        if state.domain.actions[step.action.name].timing:
            moments += [(step.start, index, 0, start_changes), (step.end, index, 1, end_changes)]
        else:
            moments.append((step.end, index, 0, start_changes))
    for time, index, _, changes in sorted(moments):
        state = changes(steps[index].action, state).applied_to(state)
        yield time, steps[index].action, state


def state_after(steps: Sequence[Step], state: State) -> State:
    """Return the state at the end of a valid plan."""
    final = state
    for _, _, after in states_along(steps, state):
        final = after
    return final


def _broken_invariant(running: list[Step], state: State) -> str | None:
    for step in running:
        if reason := why_cannot_continue(step.action, state):
            return reason
    return None
