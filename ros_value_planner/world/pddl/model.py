"""Domains and formulas, as the reader leaves them: lower case, with negation on literals only."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from ros_value_planner.errors import unknown
from ros_value_planner.world.facts import Fact, Literal, SceneObject, is_variable

ROOT_TYPE = "object"
EQUALS = "="

# Each variable with its type, in the order written.
Variables: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class Arithmetic:
    operator: str
    left: Number
    right: Number


Number: TypeAlias = float | Fact | Arithmetic


@dataclass(frozen=True)
class And:
    parts: tuple[Formula, ...] = ()


@dataclass(frozen=True)
class Or:
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Exists:
    variables: Variables
    body: Formula


@dataclass(frozen=True)
class ForAll:
    variables: Variables
    body: Formula


@dataclass(frozen=True)
class Comparison:
    operator: str
    left: Number
    right: Number


Formula: TypeAlias = Literal | And | Or | Exists | ForAll | Comparison
TRUE = And()


@dataclass(frozen=True)
class Update:
    """`term` takes `value`. Increases and the like are written out as arithmetic."""

    term: Fact
    value: Number


@dataclass(frozen=True)
class Effect:
    """A change made for every binding of `variables` under which `condition` holds."""

    variables: Variables
    condition: Formula
    change: Literal | Update


@dataclass(frozen=True)
class Action:
    name: str
    parameters: Variables
    precondition: Formula
    effects: tuple[Effect, ...]
    cost: Number

    def binding(self, call: Fact) -> dict[str, str]:
        return dict(zip(self.parameters, call.arguments, strict=True))


@dataclass(frozen=True, eq=False)
class Domain:
    name: str
    parents: Mapping[str, str]
    constants: Mapping[str, str]
    predicates: Mapping[str, tuple[str, ...]]
    functions: Mapping[str, tuple[str, ...]]
    actions: Mapping[str, Action]

    @cached_property
    def lineages(self) -> dict[str, tuple[str, ...]]:
        """Each type, followed by its ancestors."""

        def lineage(name: str) -> tuple[str, ...]:
            return (name,) if name == ROOT_TYPE else (name, *lineage(self.parents[name]))

        return {name: lineage(name) for name in (ROOT_TYPE, *self.parents)}

    @cached_property
    def changeable(self) -> frozenset[str]:
        """The predicates that some action changes."""
        changes = (effect.change for action in self.actions.values() for effect in action.effects)
        return frozenset(change.fact.name for change in changes if isinstance(change, Literal))

    @cached_property
    def signatures(self) -> dict[str, Mapping[str, tuple[str, ...]]]:
        actions = {name: tuple(action.parameters.values()) for name, action in self.actions.items()}
        return {"predicate": self.predicates, "function": self.functions, "action": actions}

    def fault_in(self, fact: Fact, types: Mapping[str, str], what: str = "predicate") -> str | None:
        """Why `fact` is ill formed, given the type of each object and variable; None if it is not.

        `what` says how to read it: as a predicate, a function or an action.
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
            if wanted not in self.lineages[types[term]]:
                return f"{fact}: '{term}' has type {types[term]}, where {wanted} is expected"
        return None

    def fault_among(
        self, objects: Iterable[SceneObject], facts: Iterable[Fact], terms: Iterable[Fact]
    ) -> str | None:
        """The first fault in what came from outside: objects, facts about them, function terms."""
        types = dict(self.constants)
        for name, type_, _ in objects:
            if type_ not in self.lineages:
                return f"{name}: {unknown('type', type_, self.lineages)}"
            if not name or is_variable(name):
                return f"'{name}' cannot be the name of an object"
            if types.setdefault(name, type_) != type_:
                return f"'{name}' has type {types[name]}, not {type_}"
        faults = itertools.chain(
            (self.fault_in(fact, types) for fact in facts),
            (self.fault_in(term, types, "function") for term in terms),
        )
        return next(filter(None, faults), None)


def conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, And):
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def required_literals(formula: Formula) -> list[Literal]:
    """The literals that hold whenever the formula does."""
    return [part for part in conjuncts(formula) if isinstance(part, Literal)]
