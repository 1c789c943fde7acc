"""Plans: which steps interfere, when each can start, and whether they reach a goal."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ros_value_planner.world.facts import Binding, Fact, Literal, Step, is_variable
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import TOTAL_COST, Formula, leaves, quantified_in, terms_in
from ros_value_planner.world.state import State, without
from ros_value_planner.world.transitions import (
    duration_of,
    end_changes,
    obstacle_during,
    obstacle_to,
    obstacle_to_end,
    start_changes,
    successor,
    unmet,
)

# PDDL asks for a gap between happenings that interfere. This one is the usual validators' default.
SEPARATION = 0.01
_TIME_DECIMALS = 3
_SAME_TIME = 1e-6


@dataclass(frozen=True)
class Footprint:
    """The facts and quantities an action reads and writes. A variable stands for any object."""

    reads: tuple[Fact, ...]
    writes: tuple[Fact, ...]

    def may_write(self, fact: Fact) -> bool:
        return any(
            fact.name == other.name
            and all(
                a == b or is_variable(a) or is_variable(b)
                for a, b in zip(fact.arguments, other.arguments, strict=False)
            )
            for other in self.writes
        )

    def interferes(self, other: "Footprint") -> bool:
        mine, theirs = self.reads + self.writes, other.reads
        return any(map(other.may_write, mine)) or any(map(self.may_write, theirs))


def footprint(action: Fact, domain: Domain) -> Footprint:
    schema = domain.actions[action.name]
    reads = [*terms_in(schema.cost), *itertools.chain(*map(_mentioned, schema.all_conditions))]
    writes = []
    for effect in schema.all_effects:
        if isinstance(effect.change, Literal):
            writes.append(effect.change.fact)
        elif effect.change.term != TOTAL_COST:  # or no two actions could ever overlap
            writes.append(effect.change.term)
            reads += terms_in(effect.change.value)
    # A quantifier may reuse a parameter's name; such a name is left to stand for anything.
    binding: Binding = {
        name: value
        for name, value in schema.binding(action).items()
        if name not in schema.quantified
    }
    bound = [fact.bind(binding) for fact in reads]
    return Footprint(_with_grounds(bound, domain), tuple(fact.bind(binding) for fact in writes))


def _with_grounds(facts: list[Fact], domain: Domain) -> tuple[Fact, ...]:
    """`facts`, and all that the derived ones among them are derived from."""
    found, pending = dict.fromkeys(facts), list(facts)
    while pending:
        fact = pending.pop()
        for axiom in (axiom for axiom in domain.axioms if axiom.head.name == fact.name):
            given = dict(zip(axiom.variables, fact.arguments, strict=False))
            binding = without(given, dict.fromkeys(quantified_in(axiom.body), ""))
            fresh = [f for m in _mentioned(axiom.body) if (f := m.bind(binding)) not in found]
            found.update(dict.fromkeys(fresh))
            pending += fresh
    return tuple(found)


def _mentioned(formula: Formula) -> Iterator[Fact]:
    for leaf in leaves(formula):
        if isinstance(leaf, Literal):
            yield leaf.fact
        else:
            yield from terms_in(leaf.left, leaf.right)


def schedule(actions: Sequence[Fact], state: State) -> tuple[Step, ...]:
    """Give times to actions that work one after another.

    In a temporal domain, each starts once the earlier ones that it interferes with have ended.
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
    return earlier.end <= later.start + _SAME_TIME


def flaw_in(steps: Sequence[Step], state: State, goal: Formula) -> str | None:
    """Why `steps`, sorted by start, do not lead from `state` to `goal`; None if they do."""
    running: list[Step] = []
    for step, following in itertools.zip_longest((*steps, None), steps[1:]):
        while running and (step is None or precedes(running[0], step)):
            ending = running.pop(0)
            if flaw := obstacle_to_end(ending.action, state):
                return flaw
            state = end_changes(ending.action, state).applied_to(state)
            if flaw := _broken_invariant([s for s in running if s.end > ending.end], state):
                return flaw
        if step is None:
            break
        if flaw := obstacle_to(step.action, state):
            return flaw
        if state.domain.actions[step.action.name].timing:
            duration = duration_of(step.action, state)
            if not math.isclose(duration, step.duration, rel_tol=1e-6, abs_tol=_SAME_TIME):
                return f"{step.action} would take {duration:g} s, not {step.duration:g}"
            running = sorted([*running, step], key=lambda entry: entry.end)
        state = start_changes(step.action, state).applied_to(state)
        # An invariant need hold only once all that starts at this instant has.
        is_alone = following is None or following.start > step.start + _SAME_TIME
        if is_alone and (flaw := _broken_invariant(running, state)):
            return flaw
    missing = unmet(goal, state, {})
    return missing and f"the plan would end without {missing}"


def states_along(steps: Sequence[Step], state: State) -> Iterator[tuple[float, Fact, State]]:
    """Each state that a valid plan passes through, with its time and the action that makes it."""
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
    return [state, *(after for _, _, after in states_along(steps, state))][-1]


def _broken_invariant(running: list[Step], state: State) -> str | None:
    return next(filter(None, (obstacle_during(step.action, state) for step in running)), None)
