"""Value dimensions, internal status and value rules, and the wants they find in a state."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple

from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import TRUE, And, Formula, Variables
from ros_value_planner.world.state import State

MAX_GOAL_LITERALS = 3


@dataclass(frozen=True)
class Status:
    """A pressure that rises from 0 to 1 as a quantity goes from `start` to `full`."""

    variables: Variables
    reads: Fact
    start: float
    full: float
    # Lost each minute at full pressure.
    loss: dict[str, float]
    # What the reasoner expects of the quantity, and the level that no agenda may take it below.
    per_hour: float
    floor: float

    def pressure(self, state: State, binding: Binding) -> float:
        return self.pressure_at(state.value(self.reads, binding))

    def pressure_at(self, level: float) -> float:
        share = (level - self.start) / (self.full - self.start)
        return 0.0 if math.isnan(share) else min(1.0, max(0.0, share))


class Restore(StrEnum):
    """When a plan that undoes a rule's goal must put it right."""

    NEVER = auto()
    AT_ONCE = auto()
    SOON = auto()


class Synergy(NamedTuple):
    condition: Formula
    gains: dict[str, float]


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    variables: Variables
    condition: Formula
    goal: tuple[Literal, ...]
    gains: dict[str, float]
    repeat: float
    needs: Status | None
    # Lost each minute by each want that is open.
    loss: dict[str, float]
    synergies: tuple[Synergy, ...]
    restore: Restore
    do: str
    because: str
    # A hazard: when it arises, the monitor sees to it at once.
    interrupts: bool = False


@dataclass(frozen=True)
class Want:
    """A rule, applied to particular objects."""

    rule: Rule
    binding: Binding

    @property
    def goal(self) -> tuple[Literal, ...]:
        return tuple(literal.bind(self.binding) for literal in self.rule.goal)

    def pressure(self, state: State) -> float:
        return self.rule.needs.pressure(state, self.binding) if self.rule.needs else 1.0


@dataclass(frozen=True)
class Question:
    """What to ask the model about things that no rule names, and what a yes means."""

    name: str
    variables: Variables
    condition: Formula
    only_unfamiliar: bool
    ask: str
    then: Fact
    says: str
    belongs: tuple[str, ...]


@dataclass(frozen=True)
class Values:
    dimensions: dict[str, str]
    status: dict[str, Status]
    rules: dict[str, Rule]
    settle_when: Formula
    exempt_variables: Variables
    exempt_when: Formula
    recovery_seconds: float
    questions: tuple[Question, ...] = ()
    # For each rule: what it read of the last state, and the wants that it gave.
    _last: dict[str, tuple[object, list[Want]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def wants(self, state: State, rules: Iterable[Rule] | None = None) -> list[Want]:
        """What some rule calls for, and is known not to be so."""
        rules = self.rules.values() if rules is None else rules
        return [want for rule in rules for want in self._wants_of(rule, state)]

    def _wants_of(self, rule: Rule, state: State) -> list[Want]:
        """Most changes concern few rules, and a large building has many things to go through."""
        read = rule, state.bearing_on(And((rule.condition, *rule.goal, self.exempt_when)))
        last = self._last.get(rule.name)
        if last is None or last[0] != read:
            last = self._last[rule.name] = read, self._open(state, iter([(rule, {})]))
        return last[1]

    def met_between(self, before: State, after: State) -> list[Want]:
        """The wants that were open in `before` and are met in `after`. Swap them for the undone."""
        wants = self.wants_about(before, sorted(before.facts ^ after.facts))
        return [want for want in wants if after.holds(And(want.goal))]

    def wants_about(self, state: State, facts: Sequence[Fact]) -> list[Want]:
        """Those whose goal speaks of one of these facts."""
        seeds = (
            (rule, binding)
            for rule in self.rules.values()
            for literal in rule.goal
            for fact in facts
            if (binding := literal.fact.match(fact, {})) is not None
        )
        return self._open(state, seeds)

    def among(self, state: State, wants: Iterable[Want]) -> list[Want]:
        """Those of `wants` that are open in `state`."""
        return self._open(state, ((want.rule, want.binding) for want in wants))

    def pressures(self, state: State) -> Iterator[tuple[Fact, float]]:
        for name, status in self.status.items():
            for binding in state.universe.completions({}, status.variables):
                yield Fact(name, tuple(binding.values())), status.pressure(state, binding)

    def _open(self, state: State, seeds: Iterator[tuple[Rule, Binding]]) -> list[Want]:
        @cache
        def is_exempt(name: str) -> bool:
            variables = self.exempt_variables
            bounds = ({v: name} for v in variables if state.universe.fits({v: name}, variables))
            return any(any(state.bindings(variables, self.exempt_when, bound)) for bound in bounds)

        found: dict[tuple[str, tuple[Literal, ...]], Want] = {}
        for rule, seed in seeds:
            for binding in state.bindings(rule.variables, rule.condition, seed):
                want = Want(rule, binding)
                is_unmet = any(state.holds(Literal(f, not positive)) for f, positive in want.goal)
                if is_unmet and not any(map(is_exempt, binding.values())):
                    found.setdefault((rule.name, want.goal), want)
        return list(found.values())


NO_VALUES = Values({}, {}, {}, TRUE, {}, TRUE, math.inf)
