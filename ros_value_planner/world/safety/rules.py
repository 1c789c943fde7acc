"""The safety rules, and what they find in one state."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from ros_value_planner.world.clock import DAY, is_between
from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import EQUALS, Formula, Variables, required_literals
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.state import Query, State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Ban

SAFETY_RULE = "the safety rule"


@dataclass(frozen=True, eq=False)
class Rule:
    """The base class of safety rules: the objects that a rule is about, and its message."""

    name: str
    variables: Variables
    condition: Formula
    says: str

    @cached_property
    def _query(self) -> Query:
        return Query(self.variables, self.condition)

    def bindings(self, state: State, seed: Binding | None = None) -> Iterator[dict[str, str]]:
        """Find the bindings that extend `seed`, and under which the rule's condition holds."""
        if seed:
            return state.bindings(self.variables, self.condition, seed)
        return iter(self._query.bindings(state))

    def bindings_of(self, pattern: Fact, fact: Fact, state: State) -> Iterator[dict[str, str]]:
        """Find the bindings under which `pattern`, one of this rule's facts, is `fact`."""
        seed = pattern.match(fact, {})
        return iter(()) if seed is None else self.bindings(state, seed)

    def in_words(self, binding: Binding) -> str:
        """Describe the rule and its objects, for a message to the user."""
        return f"{SAFETY_RULE} '{self.name}' ({fill_in(self.says, binding)})"


@dataclass(frozen=True, eq=False)
class Prohibition(Rule):
    """A state that the robot never brings about."""

    negation: Formula
    # The variable of the thing that the robot may move away. It is empty if there is none.
    clear: str


@dataclass(frozen=True, eq=False)
class AttendanceRule(Rule):
    """While `running` holds, the robot must stay where `beside` holds."""

    running: Fact
    beside: Literal


@dataclass(frozen=True, eq=False)
class InspectionRule(Rule):
    """The robot must look inside something before it makes `before` true."""

    before: Formula
    seen_when: tuple[Literal, ...]
    beside: Literal


@dataclass(frozen=True, eq=False)
class SwitchRule(Rule):
    """Says who can reach a switch, and when that person counts as using it."""

    switch: Fact
    in_use_if: Formula


@dataclass(frozen=True, eq=False)
class CourtesyRule(Rule):
    """What the robot does not do unasked, while the rule's condition holds."""

    # The variable of a room that it keeps out of. It is empty if there is none.
    keep_out: str
    # It makes none of these true.
    never: tuple[Literal, ...]


class Courtesy(NamedTuple):
    """A courtesy rule that applies now."""

    says: str
    room: str
    never: tuple[Literal, ...]


class Exemption(StrEnum):
    """A reason why the robot leaves a hazard as it is."""

    IN_USE = auto()
    ASKED_FOR = auto()


class HazardRemedy(NamedTuple):
    """A goal that ends a hazard or moves a thing away, for each binding of `condition`."""

    variables: Variables
    condition: Formula
    goal: tuple[Literal, ...]
    do: str


@dataclass(frozen=True, eq=False)
class HazardRule(Rule):
    """A rule that finds a hazard, or a person's need, and gives its remedies."""

    severity: float
    remedies: tuple[HazardRemedy, ...]
    exemptions: frozenset[Exemption]
    hours: tuple[float, ...]
    is_need: bool


@dataclass(frozen=True)
class Hazard:
    """A hazard or a need that is open now."""

    rule: str
    objects: tuple[str, ...]
    says: str
    severity: float
    # Any one of these subgoals would end the hazard.
    remedies: tuple[Subgoal, ...]
    exemptions: frozenset[Exemption] = frozenset()
    is_need: bool = False

    @property
    def id(self) -> str:
        return " ".join((self.rule, *self.objects))

    @cached_property
    def causes(self) -> frozenset[Literal]:
        """The literals that its remedies would undo."""
        goals = (literal for remedy in self.remedies for literal in remedy.goal)
        return frozenset(Literal(fact, not positive) for fact, positive in goals)


class Breach(NamedTuple):
    """A prohibition, and the objects for which it is broken."""

    rule: Prohibition
    binding: Binding

    def __str__(self) -> str:
        return self.rule.in_words(self.binding)

    @property
    def thing_to_clear(self) -> str | None:
        return self.binding.get(self.rule.clear)

    @property
    def placements(self) -> list[Fact]:
        """The facts that place the thing to clear where it breaks the rule."""
        literals = required_literals(self.rule.condition)
        facts = (fact for fact, positive in literals if positive and len(fact.arguments) > 1)
        return [fact.bind(self.binding) for fact in facts if self.rule.clear in fact.arguments]

    def can_be_cleared_in(self, state: State) -> bool:
        """Return whether moving a thing from where it is now would prevent this breach."""
        return bool(self.placements) and state.facts.issuperset(self.placements)


class Attendance(NamedTuple):
    """One thing that the robot stays beside while it is on."""

    rule: AttendanceRule
    binding: Binding

    def __str__(self) -> str:
        return self.rule.in_words(self.binding)

    @property
    def beside(self) -> Literal:
        return self.rule.beside.bind(self.binding)


@dataclass(frozen=True)
class SafetyRules:
    """All the safety rules that apply in one home."""

    prohibitions: tuple[Prohibition, ...] = ()
    attendance_rules: tuple[AttendanceRule, ...] = ()
    inspection_rules: tuple[InspectionRule, ...] = ()
    switch_rules: tuple[SwitchRule, ...] = ()
    courtesy_rules: tuple[CourtesyRule, ...] = ()
    hazard_rules: tuple[HazardRule, ...] = ()
    # Ways to move a thing away. Each has two variables: the thing, and its new place.
    put_aside: tuple[HazardRemedy, ...] = ()
    # The names of all the rules, lifted or not.
    names: tuple[str, ...] = ()
    lifted: frozenset[str] = frozenset()
    # The bundled rules that are left out because they do not fit this domain.
    unfit: tuple[str, ...] = ()

    @cached_property
    def bans(self) -> tuple[Ban, ...]:
        """The prohibitions that moving a thing away cannot avoid, in the form of house rules."""
        return tuple(
            Ban(
                says=rule.name,
                variables=rule.variables,
                never=rule.condition,
                allowed=rule.negation,
                hours=(0.0, DAY),
                source=SAFETY_RULE,
            )
            for rule in self.prohibitions
            if not rule.clear
        )

    def obstacles(self, state: State, wanted: Iterable[Fact]) -> Iterator[Breach]:
        """Find the breaches that a plan for the `wanted` facts could cause and not clear.

        This assumes that any object's own state may change, but that things are only where they are
        now or where they are wanted.
        """
        changeable = state.domain.changeable
        with_wanted = replace(state, facts=state.facts.union(wanted))
        for rule in self.prohibitions:
            patterns = [
                fact
                for fact, positive in required_literals(rule.condition)
                if positive and fact.name != EQUALS
                if fact.name not in changeable or len(fact.arguments) > 1
            ]
            for partial in with_wanted.join(patterns, {}):
                if not state.universe.fits(partial, rule.variables):
                    continue
                for binding in state.universe.completions(partial, rule.variables):
                    breach = Breach(rule, binding)
                    if not breach.can_be_cleared_in(state):
                        yield breach

    def attendance_of(self, fact: Fact, state: State) -> Attendance | None:
        """Return the rule that keeps the robot beside this fact while it holds, if one does."""
        for rule in self.attendance_rules:
            for binding in rule.bindings_of(rule.running, fact, state):
                return Attendance(rule, binding)
        return None

    def person_at(self, switch: Fact, state: State) -> str | None:
        """Say in words who can reach this switch, if anybody can."""
        for rule in self.switch_rules:
            for binding in rule.bindings_of(rule.switch, switch, state):
                return fill_in(rule.says, binding)
        return None

    def in_use(self, state: State) -> dict[Fact, str]:
        """Find the switches that are on, and that a person is taken to be using."""
        return {
            rule.switch.bind(binding): fill_in(rule.says, binding)
            for rule in self.switch_rules
            for binding in rule.bindings(state)
            if state.holds(Literal(rule.switch), binding) and state.holds(rule.in_use_if, binding)
        }

    def courtesies(self, state: State) -> list[Courtesy]:
        """Find what the robot's own work must not do in this state."""
        return [
            Courtesy(
                says=fill_in(rule.says, binding),
                room=binding.get(rule.keep_out, ""),
                never=tuple(literal.bind(binding) for literal in rule.never),
            )
            for rule in self.courtesy_rules
            for binding in rule.bindings(state)
        ]

    def hazards(self, state: State, time_of_day: float) -> list[Hazard]:
        """Find the hazards and needs that are known to be open. An unknown fact makes none."""
        return [
            _hazard(rule, binding, state)
            for rule in self.hazard_rules
            if is_between(time_of_day, rule.hours)
            for binding in rule.bindings(state)
        ]


def _hazard(rule: HazardRule, binding: Binding, state: State) -> Hazard:
    says = fill_in(rule.says, binding)
    remedies = []
    for remedy in rule.remedies:
        for inner in state.bindings(remedy.variables, remedy.condition, binding):
            goal = tuple(literal.bind(inner) for literal in remedy.goal)
            if not all(map(state.holds, goal)):
                remedies.append(Subgoal(rule.name, goal, fill_in(remedy.do, inner), says))
    return Hazard(
        rule=rule.name,
        objects=tuple(binding[variable] for variable in rule.variables),
        says=says,
        severity=rule.severity,
        remedies=tuple(remedies),
        exemptions=rule.exemptions,
        is_need=rule.is_need,
    )


def with_unknown_as_true(state: State) -> State:
    """Return the state in which every fact that is not known is true."""
    if not state.unknown:
        return state
    return replace(state, facts=state.facts | state.unknown, unknown=frozenset())
