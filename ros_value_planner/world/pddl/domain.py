"""A PDDL domain, and the properties that can be computed from it without a problem."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ros_value_planner.errors import Place, unknown
from ros_value_planner.files import MAX_OBJECTS, TOO_MANY_OBJECTS
from ros_value_planner.world.facts import Fact, Literal, SceneObject, is_variable
from ros_value_planner.world.pddl.model import (
    ROOT_TYPE,
    TRUE,
    Comparison,
    Effect,
    Formula,
    Number,
    Update,
    Variables,
    leaves,
    quantified_in,
    terms_in,
)


@dataclass(frozen=True)
class Timing:
    """The duration of a durative action, and its conditions and effects after its start."""

    duration: Number
    invariant: Formula
    end_condition: Formula
    end_effects: tuple[Effect, ...]


@dataclass(frozen=True)
class Axiom:
    """A rule that makes a derived predicate true."""

    head: Fact
    variables: Variables
    body: Formula


@dataclass(frozen=True)
class Action:
    """An action schema. If it is durative, `precondition` and `effects` are those at its start."""

    name: str
    parameters: Variables
    precondition: Formula
    effects: tuple[Effect, ...]
    cost: Number
    timing: Timing | None = None

    @property
    def all_conditions(self) -> tuple[Formula, ...]:
        """Its conditions at every time, and those of its conditional effects."""
        later = (self.timing.invariant, self.timing.end_condition) if self.timing else ()
        return (self.precondition, *later, *(effect.condition for effect in self.all_effects))

    @property
    def all_effects(self) -> tuple[Effect, ...]:
        return self.effects + (self.timing.end_effects if self.timing else ())

    @cached_property
    def quantified(self) -> frozenset[str]:
        """The variables that its quantifiers declare."""
        in_conditions = (name for part in self.all_conditions for name in quantified_in(part))
        return frozenset(in_conditions).union(*(effect.variables for effect in self.all_effects))

    def binding(self, call: Fact) -> dict[str, str]:
        """Return the object that each parameter has in a ground action."""
        return dict(zip(self.parameters, call.arguments, strict=True))


@dataclass(frozen=True, eq=False)
class Domain:
    """A PDDL domain. `predicates` and `functions` give the types of each one's arguments."""

    name: str
    # The parent of each type.
    parents: Mapping[str, str]
    constants: Mapping[str, str]
    predicates: Mapping[str, tuple[str, ...]]
    functions: Mapping[str, tuple[str, ...]]
    actions: Mapping[str, Action]
    # The axioms, in the order of evaluation. A predicate is negated only in a later stratum.
    strata: tuple[tuple[Axiom, ...], ...] = ()
    # The objects that the domain uses without declaring them, and where each is first used.
    borrowed: Mapping[str, Place] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    # The predicates of traits.yaml. They follow from an object's kind.
    safety_traits: frozenset[str] = frozenset()

    @cached_property
    def is_temporal(self) -> bool:
        """Whether it has any durative action."""
        return any(action.timing for action in self.actions.values())

    @cached_property
    def axioms(self) -> tuple[Axiom, ...]:
        return tuple(itertools.chain(*self.strata))

    @cached_property
    def derived(self) -> frozenset[str]:
        """The names of the derived predicates."""
        return frozenset(axiom.head.name for axiom in self.axioms)

    @cached_property
    def supertypes(self) -> dict[str, tuple[str, ...]]:
        """For each type: the type itself, followed by its ancestors."""

        def lineage(name: str) -> tuple[str, ...]:
            return (name,) if name == ROOT_TYPE else (name, *lineage(self.parents[name]))

        return {name: lineage(name) for name in (ROOT_TYPE, *self.parents)}

    @cached_property
    def changeable(self) -> frozenset[str]:
        """The predicates that some action changes."""
        changes = (
            effect.change for action in self.actions.values() for effect in action.all_effects
        )
        return frozenset(change.fact.name for change in changes if isinstance(change, Literal))

    @cached_property
    def _updates(self) -> tuple[Update, ...]:
        changes = (e.change for action in self.actions.values() for e in action.all_effects)
        return tuple(change for change in changes if isinstance(change, Update))

    @cached_property
    def updated_functions(self) -> frozenset[str]:
        """The functions that some action changes."""
        return frozenset(update.term.name for update in self._updates)

    @cached_property
    def tested_functions(self) -> frozenset[str]:
        """The functions whose values can decide whether an action is applicable."""
        return self.functions_tested_with(TRUE)

    def _comparisons(self, goal: Formula) -> list[Comparison]:
        conditions = [goal, *(axiom.body for axiom in self.axioms)]
        conditions += [part for action in self.actions.values() for part in action.all_conditions]
        return [
            leaf for part in conditions for leaf in leaves(part) if isinstance(leaf, Comparison)
        ]

    def is_numeric_with(self, goal: Formula) -> bool:
        """Return whether the domain or the goal compares numbers."""
        return bool(self._comparisons(goal))

    def functions_tested_with(self, goal: Formula) -> frozenset[str]:
        """Return the functions whose values can decide whether a plan for `goal` is valid."""
        numbers = [side for leaf in self._comparisons(goal) for side in (leaf.left, leaf.right)]
        numbers += [action.timing.duration for action in self.actions.values() if action.timing]
        tested: set[str] = set()
        while fresh := {term.name for term in terms_in(*numbers)} - tested:
            tested |= fresh
            numbers = [update.value for update in self._updates if update.term.name in fresh]
        return frozenset(tested)

    @cached_property
    def signatures(self) -> dict[str, Mapping[str, tuple[str, ...]]]:
        """The argument types of each name, under "predicate", "function" and "action"."""
        actions = {name: tuple(action.parameters.values()) for name, action in self.actions.items()}
        return {"predicate": self.predicates, "function": self.functions, "action": actions}

    def find_error(
        self, fact: Fact, types: Mapping[str, str], what: str = "predicate", *, typed: bool = True
    ) -> str | None:
        """Return why `fact` is malformed, or None if it is well formed.

        `types` has the type of each object and variable. `what` says whether the fact is a
        predicate, a function or an action. Argument types are checked only if `typed` is true.
        """
        signatures = self.signatures[what]
        if fact.name not in signatures:
            return unknown(what, fact.name, signatures)
        expected = signatures[fact.name]
        if len(expected) != len(fact.arguments):
            return f"{fact}: '{fact.name}' takes {len(expected)} argument(s)"
        for term, wanted in zip(fact.arguments, expected, strict=True):
            if term not in types:
                return unknown("variable" if is_variable(term) else "object", term, types)
            if typed and wanted not in self.supertypes[types[term]]:
                return f"{fact}: '{term}' has type {types[term]}, where {wanted} is expected"
        return None

    def find_first_error(
        self,
        objects: Iterable[SceneObject],
        facts: Iterable[Fact],
        terms: Iterable[Fact],
        *,
        typed: bool,
    ) -> str | None:
        """Return the first error in objects, facts and function terms from a message, or None."""
        types = dict(self.constants)
        for name, type_, _ in objects:
            if type_ not in self.supertypes:
                return f"{name}: {unknown('type', type_, self.supertypes)}"
            if not name or is_variable(name):
                return f"'{name}' cannot be the name of an object"
            if types.setdefault(name, type_) != type_:
                return f"'{name}' has type {types[name]}, not {type_}"
        if len(types) > MAX_OBJECTS:
            return TOO_MANY_OBJECTS
        faults = itertools.chain(
            (unknown("object", name, types) for name in self.borrowed if name not in types),
            (self.find_error(fact, types, typed=typed) for fact in facts),
            (self.find_error(term, types, "function", typed=typed) for term in terms),
        )
        return next(filter(None, faults), None)
