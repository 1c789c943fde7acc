"""States, and what holds in them."""

from __future__ import annotations

import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from ros_value_planner.world.facts import Binding, Fact, Literal, SceneObject, is_variable
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import (
    EQUALS,
    And,
    Arithmetic,
    Comparison,
    Exists,
    ForAll,
    Formula,
    Number,
    Or,
    Variables,
    leaves,
    required_literals,
)

_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left / right if right else math.nan,
}
# Numbers this close are equal, so that 0.3 - 0.1 - 0.1 is 0.1, as its author meant.
TOLERANCE = 1e-8
# Each takes the left side minus the right, and is false for NaN.
_COMPARISONS: dict[str, Callable[[float], bool]] = {
    "<": lambda gap: gap < -TOLERANCE,
    "<=": lambda gap: gap <= TOLERANCE,
    ">": lambda gap: gap > TOLERANCE,
    ">=": lambda gap: gap >= -TOLERANCE,
    "=": lambda gap: abs(gap) <= TOLERANCE,
    "!=": lambda gap: abs(gap) > TOLERANCE,
}
_NO_BINDING: Binding = {}
# Facts by the position of an argument, and the object there.
_Index = dict[tuple[int, str], list[Fact]]
_ALL = -1, ""


class Universe:
    """The objects of a world."""

    def __init__(self, domain: Domain, objects: Iterable[SceneObject]) -> None:
        self.domain = domain
        constants = {name: SceneObject(name, t, t) for name, t in domain.constants.items()}
        self.objects = dict(sorted((constants | {entry.name: entry for entry in objects}).items()))
        self.types = {name: entry.type for name, entry in self.objects.items()}
        self.members: dict[str, list[str]] = {type_: [] for type_ in domain.lineages}
        for name, type_ in self.types.items():
            for ancestor in domain.lineages[type_]:
                self.members[ancestor].append(name)

    def fits(self, binding: Binding, variables: Variables) -> bool:
        lineages = self.domain.lineages
        return all(
            type_ in lineages[self.types[binding[variable]]]
            for variable, type_ in variables.items()
            if variable in binding
        )

    def completions(self, binding: Binding, variables: Variables) -> Iterator[dict[str, str]]:
        """Every way to bind those of `variables` that are still free."""
        free = [variable for variable in variables if variable not in binding]
        for objects in itertools.product(*(self.members[variables[name]] for name in free)):
            yield {**binding, **dict(zip(free, objects, strict=True))}


@lru_cache(maxsize=512)
def _index(facts: frozenset[Fact]) -> _Index:
    """Of one predicate, as most stay the same. Sorted, so that every query has a fixed order."""
    index = defaultdict(list)
    for fact in sorted(facts):
        index[_ALL].append(fact)
        for place in enumerate(fact.arguments):
            index[place].append(fact)
    return dict(index)


class _Indexes(dict[str, _Index]):
    """By predicate, each made when it is first needed."""

    def __init__(self, facts: frozenset[Fact]) -> None:
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            self._facts[fact.name].append(fact)

    def __missing__(self, name: str) -> _Index:
        return self.setdefault(name, _index(frozenset(self._facts[name])))


@dataclass(frozen=True)
class State:
    """A fact is true if in `facts`, neither true nor false if in `unknown`, and else false."""

    universe: Universe
    facts: frozenset[Fact]
    quantities: Mapping[Fact, float] = field(default_factory=dict)
    unknown: frozenset[Fact] = frozenset()

    @cached_property
    def truths(self) -> frozenset[Fact]:
        """`facts`, and all that the domain derives from them."""
        truths = self.facts
        for stratum in self.domain.strata:
            size = -1
            while size < len(truths):
                size = len(truths)
                so_far = _Partial(self.universe, truths, self.quantities, self.unknown)
                truths = truths.union(
                    axiom.head.bind(binding)
                    for axiom in stratum
                    for binding in so_far.bindings(axiom.variables, axiom.body)
                )
        return truths

    @property
    def domain(self) -> Domain:
        return self.universe.domain

    def value(self, number: Number, binding: Binding = _NO_BINDING) -> float:
        """NaN where a quantity is undefined, so that no comparison with it holds."""
        if isinstance(number, Arithmetic):
            left, right = self.value(number.left, binding), self.value(number.right, binding)
            return _ARITHMETIC[number.operator](left, right)
        if isinstance(number, Fact):
            return self.quantities.get(number.bind(binding), math.nan)
        return number

    def holds(self, formula: Formula, binding: Binding = _NO_BINDING) -> bool:
        if isinstance(formula, Literal):  # most calls, and far quicker than matching
            fact = formula.fact.bind(binding) if binding else formula.fact
            if fact.name == EQUALS:
                return (fact.arguments[0] == fact.arguments[1]) == formula.positive
            return (fact in self.truths) == formula.positive and fact not in self.unknown
        match formula:
            case And(parts):
                return all(self.holds(part, binding) for part in parts)
            case Or(parts):
                return any(self.holds(part, binding) for part in parts)
            case Exists(variables, body):
                outer = without(binding, variables)
                return next(self.bindings(variables, body, outer), None) is not None
            case ForAll(variables, body):
                every = self.universe.completions(without(binding, variables), variables)
                return all(self.holds(body, inner) for inner in every)
            case Comparison(relation, left, right):
                return _COMPARISONS[relation](
                    self.value(left, binding) - self.value(right, binding)
                )

    def bindings(
        self, variables: Variables, condition: Formula, bound: Binding = _NO_BINDING
    ) -> Iterator[dict[str, str]]:
        """Every extension of `bound` to `variables` under which `condition` holds."""
        if not variables:
            if self.holds(condition, bound):
                yield dict(bound)
            return
        patterns = [
            literal.fact
            for literal in required_literals(condition)
            if literal.positive and literal.fact.name != EQUALS
        ]
        for partial in self.join(patterns, bound):
            if self.universe.fits(partial, variables):
                for binding in self.universe.completions(partial, variables):
                    if self.holds(condition, binding):
                        yield binding

    def join(self, patterns: Sequence[Fact], bound: Binding) -> Iterator[Binding]:
        """Every extension of `bound` that turns all the patterns into true facts."""
        if not patterns:
            yield bound
            return
        candidates = []
        for pattern in patterns:
            if not (found := self._candidates(pattern.bind(bound))):
                return
            candidates.append(found)
        narrowest = min(range(len(patterns)), key=lambda index: len(candidates[index]))
        rest = [*patterns[:narrowest], *patterns[narrowest + 1 :]]
        for fact in candidates[narrowest]:
            if (extended := patterns[narrowest].match(fact, bound)) is not None:
                yield from self.join(rest, extended)

    def _candidates(self, pattern: Fact) -> list[Fact]:
        known = [(i, term) for i, term in enumerate(pattern.arguments) if not is_variable(term)]
        if len(known) == len(pattern.arguments):
            return [pattern] if pattern in self.truths else []
        index = self._indexes[pattern.name]
        return min([index.get(place, []) for place in known or [_ALL]], key=len)

    @cached_property
    def _indexes(self) -> _Indexes:
        return _Indexes(self.truths)

    @cached_property
    def _by_subject(self) -> dict[str, list[Fact]]:
        """By their first argument; "" for those with none."""
        grouped = defaultdict(list)
        for fact in self.facts:
            grouped[fact.arguments[0] if fact.arguments else ""].append(fact)
        return grouped

    def bearing_on(self, formula: Formula) -> object:
        """Equal for two states only if `formula` holds for the same objects in both."""
        parts = list(leaves(formula))
        names = dict.fromkeys(part.fact.name for part in parts if isinstance(part, Literal))
        numbers = self.quantities if any(isinstance(part, Comparison) for part in parts) else None
        # An index is the same object for the same facts, which makes comparing quick.
        return [self._indexes[name] for name in names], self.unknown, numbers, self.universe.types

    def with_literals(self, literals: Iterable[Literal]) -> State:
        if not (truth := dict(literals)):
            return self
        return replace(self, facts=self.facts.difference(truth).union(filter(truth.get, truth)))

    def restricted_to(self, names: frozenset[str]) -> State:
        """This state without the other objects, and without anything said about them."""
        names = names.union(self.domain.constants, self.domain.borrowed)
        about = (fact for name in ("", *names) for fact in self._by_subject.get(name, ()))
        return State(
            Universe(self.domain, (self.universe.objects[name] for name in names)),
            frozenset(fact for fact in about if names.issuperset(fact.arguments)),
            {term: v for term, v in self.quantities.items() if names.issuperset(term.arguments)},
            frozenset(fact for fact in self.unknown if names.issuperset(fact.arguments)),
        )


class _Partial(State):
    """A state part of the way through derivation: it derives nothing more."""

    @cached_property
    def truths(self) -> frozenset[Fact]:
        return self.facts


def without(binding: Binding, variables: Variables) -> Binding:
    """`binding` without the variables that an inner quantifier shadows."""
    return {name: value for name, value in binding.items() if name not in variables}
