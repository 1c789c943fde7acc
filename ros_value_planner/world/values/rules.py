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
    # The value that is lost each minute at full pressure.
    loss: dict[str, float]
    # How fast the reasoner expects the quantity to change.
    per_hour: float
    # No agenda may take the quantity below this level.
    floor: float

    def pressure(self, state: State, binding: Binding) -> float:
        return self.pressure_at(state.value(self.reads, binding))

    def pressure_at(self, level: float) -> float:
        """Return the pressure, from 0 to 1, at this level of the quantity."""
        share = (level - self.start) / (self.full - self.start)
        return 0.0 if math.isnan(share) else min(1.0, max(0.0, share))


class Restore(StrEnum):
    """When a plan that undoes a rule's goal must restore it."""

    NEVER = auto()
    AT_ONCE = auto()
    SOON = auto()


class Synergy(NamedTuple):
    """Extra gains that a rule pays while a condition holds."""

    condition: Formula
    gains: dict[str, float]


@dataclass(frozen=True, eq=False)
class Rule:
    """A value rule: where `condition` holds, making `goal` true earns `gains`."""

    name: str
    variables: Variables
    condition: Formula
    goal: tuple[Literal, ...]
    gains: dict[str, float]
    # The gains are multiplied by this for each time that the rule has paid recently.
    repeat: float
    # The status whose pressure scales the gains, if there is one.
    needs: Status | None
    # The value that each open want of this rule loses per minute.
    loss: dict[str, float]
    synergies: tuple[Synergy, ...]
    restore: Restore
    do: str
    because: str
    # If true, a want of this rule is a hazard, and the monitor deals with it at once.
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
        """Return how urgent the want is, from 0 to 1."""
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
    """The contents of values.yaml, and the queries that find wants in a state."""

    dimensions: dict[str, str]
    status: dict[str, Status]
    rules: dict[str, Rule]
    settle_when: Formula
    exempt_variables: Variables
    exempt_when: Formula
    recovery_seconds: float
    questions: tuple[Question, ...] = ()
    # For each rule: the cache key of the last state, and the wants that were found in it.
    _cache: dict[str, tuple[object, list[Want]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def wants(self, state: State, rules: Iterable[Rule] | None = None) -> list[Want]:
        """Return the open wants: those whose rule applies, and whose goal is known to be false."""
        rules = self.rules.values() if rules is None else rules
        return [want for rule in rules for want in self._wants_of(rule, state)]

    def _wants_of(self, rule: Rule, state: State) -> list[Want]:
        """Cache each rule's wants: most changes affect few rules, and a home may be large."""
        key = rule, state.cache_key_for(And((rule.condition, *rule.goal, self.exempt_when)))
        last_key, wants = self._cache.get(rule.name, (None, []))
        if last_key != key:
            wants = self._open_wants(state, [(rule, {})])
            self._cache[rule.name] = key, wants
        return wants

    def met_between(self, before: State, after: State) -> list[Want]:
        """Return the wants that are open in `before` and met in `after`.

        Swap the arguments to get the wants that were undone.
        """
        wants = self.wants_about(before, sorted(before.facts ^ after.facts))
        return [want for want in wants if after.holds(And(want.goal))]

    def wants_about(self, state: State, facts: Sequence[Fact]) -> list[Want]:
        """Return the open wants whose goal mentions one of these facts."""
        seeds = (
            (rule, binding)
            for rule in self.rules.values()
            for literal in rule.goal
            for fact in facts
            if (binding := literal.fact.match(fact, {})) is not None
        )
        return self._open_wants(state, seeds)

    def among(self, state: State, wants: Iterable[Want]) -> list[Want]:
        """Return those of `wants` that are open in `state`."""
        return self._open_wants(state, ((want.rule, want.binding) for want in wants))

    def pressures(self, state: State) -> Iterator[tuple[Fact, float]]:
        """Yield each status, applied to its objects, with its pressure."""
        for name, status in self.status.items():
            for binding in state.universe.completions({}, status.variables):
                yield Fact(name, tuple(binding.values())), status.pressure(state, binding)

    def _open_wants(self, state: State, seeds: Iterable[tuple[Rule, Binding]]) -> list[Want]:
        """Return the open wants that extend these partial bindings, except `leave_alone` ones."""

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
