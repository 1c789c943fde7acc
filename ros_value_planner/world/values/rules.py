"""Value dimensions, internal status and value rules, and the wants they find in a state."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import cache, cached_property
from typing import NamedTuple

from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import EQUALS, TRUE, And, Formula, Or, Variables
from ros_value_planner.world.state import Query, State

MAX_GOAL_LITERALS = 3
# The name of an outcome's rule starts with this. No rule in a file can have a space in its name.
FOUND = "found: "


def is_finding(rule_name: str) -> bool:
    """Return whether the rule is one that the model has found, and not one from a file."""
    return rule_name.startswith(FOUND)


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
    # There is no pressure unless this holds.
    condition: Formula = TRUE

    def level(self, state: State, binding: Binding) -> float:
        """Return the quantity's level. It is NaN if it is not known, or does not matter now."""
        is_relevant = state.holds(self.condition, binding)
        return state.value(self.reads, binding) if is_relevant else math.nan

    def pressure(self, state: State, binding: Binding) -> float:
        pressure = self.pressure_at(state.value(self.reads, binding))
        return pressure if pressure and state.holds(self.condition, binding) else 0.0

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
    # The half-life of the count of its payments, if it differs from that of other rules.
    recovery_seconds: float | None = None

    @cached_property
    def query(self) -> Query:
        """A query that reads every fact that the rule's wants depend on, but for exemptions."""
        return Query(self.variables, And((self.condition, *self.goal)))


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


class Welcome(NamedTuple):
    """How welcome a want is to the household. Its gains are multiplied by `factor`."""

    factor: float = 1.0
    # Why it is not wanted at all. It is empty if it is wanted.
    objection: str = ""


# This bears on what is chosen, but not on what the ledger pays.
Welcomer = Callable[[Want], Welcome]


def welcome_all(_: Want) -> Welcome:
    return Welcome()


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


class Finding(NamedTuple):
    """An outcome that is worth bringing about for these objects, and what that gains."""

    outcome: str
    objects: tuple[str, ...]
    gains: Mapping[str, float]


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
    # Rules with no gains. The model says where one of them is worth following, and what it gains.
    outcomes: dict[str, Rule] = field(default_factory=dict)
    # For each rule: the cache key of the last state, and the wants that were found in it.
    _cache: dict[str, tuple[object, list[Want]]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @cached_property
    def _exemption_query(self) -> Query:
        return Query(self.exempt_variables, self.exempt_when)

    @cached_property
    def without_exemptions(self) -> "Values":
        """These values with no `leave_alone`."""
        return replace(self, exempt_when=Or(()))

    def rule_named(self, name: str) -> Rule:
        """Return a value rule, or the outcome that a found rule was made from."""
        return self.outcomes[name.removeprefix(FOUND)] if is_finding(name) else self.rules[name]

    def recovery_seconds_of(self, rule_name: str) -> float:
        """Return the half-life of the count of this rule's payments."""
        rule = self.rules.get(rule_name) or self.outcomes.get(rule_name.removeprefix(FOUND))
        return (rule and rule.recovery_seconds) or self.recovery_seconds

    def with_findings(self, findings: Sequence[Finding]) -> "Values":
        """Return these values with one more rule for each outcome that has findings."""
        rules = {}
        for name, outcome in self.outcomes.items():
            # Each finding pays as a synergy that holds only for its own objects.
            synergies = tuple(
                Synergy(_are(outcome.variables, objects), dict(gains))
                for of, objects, gains in findings
                if of == name and len(objects) == len(outcome.variables)
            )
            if synergies:
                is_found = Or(tuple(synergy.condition for synergy in synergies))
                rules[FOUND + name] = replace(
                    outcome,
                    name=FOUND + name,
                    condition=And((outcome.condition, is_found)),
                    synergies=synergies,
                    because=f"{outcome.because}, and the model finds that this matters",
                )
        return replace(self, rules=self.rules | rules) if rules else self

    def wants(self, state: State, rules: Iterable[Rule] | None = None) -> list[Want]:
        """Return the open wants: those whose rule applies, and whose goal is known to be false."""
        rules = self.rules.values() if rules is None else rules
        return [want for rule in rules for want in self._wants_of(rule, state)]

    def _wants_of(self, rule: Rule, state: State) -> list[Want]:
        """Cache each rule's wants: most changes affect few rules, and a home may be large."""
        key = rule, rule.query.key(state), self._exemption_query.key(state)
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


def _are(variables: Variables, objects: Sequence[str]) -> Formula:
    """Return the condition that the variables stand for these objects."""
    return And(tuple(Literal(Fact(EQUALS, pair)) for pair in zip(variables, objects, strict=True)))


NO_VALUES = Values({}, {}, {}, TRUE, {}, TRUE, math.inf)
