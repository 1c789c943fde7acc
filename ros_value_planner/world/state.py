"""States of the world, and evaluating conditions in them."""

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
# Numbers that are this close count as equal, so that 0.3 - 0.1 - 0.1 equals 0.1.
TOLERANCE = 1e-8
# Each function takes the left side minus the right side, and returns False for NaN.
_COMPARISONS: dict[str, Callable[[float], bool]] = {
    "<": lambda gap: gap < -TOLERANCE,
    "<=": lambda gap: gap <= TOLERANCE,
    ">": lambda gap: gap > TOLERANCE,
    ">=": lambda gap: gap >= -TOLERANCE,
    "=": lambda gap: abs(gap) <= TOLERANCE,
    "!=": lambda gap: abs(gap) > TOLERANCE,
}
_NO_BINDING: Binding = {}
# The facts of one predicate, by an argument's position and the object in that position.
_Index = dict[tuple[int, str], list[Fact]]
# The key under which an index has all its facts.
_ALL = -1, ""


class Universe:
    """The objects of a world. `members` lists the objects of each type, including its subtypes."""

    def __init__(self, domain: Domain, objects: Iterable[SceneObject]) -> None:
        self.domain = domain
        constants = {name: SceneObject(name, t, t) for name, t in domain.constants.items()}
        self.objects = dict(sorted((constants | {entry.name: entry for entry in objects}).items()))
        self.types = {name: entry.type for name, entry in self.objects.items()}
        self.members: dict[str, list[str]] = {type_: [] for type_ in domain.supertypes}
        for name, type_ in self.types.items():
            for ancestor in domain.supertypes[type_]:
                self.members[ancestor].append(name)

    def fits(self, binding: Binding, variables: Variables) -> bool:
        """Return whether each of `variables` that is bound has an object of the right type."""
        supertypes = self.domain.supertypes
        return all(
            type_ in supertypes[self.types[binding[variable]]]
            for variable, type_ in variables.items()
            if variable in binding
        )

    def completions(self, binding: Binding, variables: Variables) -> Iterator[dict[str, str]]:
        """Yield every way to extend `binding` to the `variables` that are still free."""
        free = [variable for variable in variables if variable not in binding]
        for objects in itertools.product(*(self.members[variables[name]] for name in free)):
            yield {**binding, **dict(zip(free, objects, strict=True))}


@lru_cache(maxsize=512)
def _index(facts: frozenset[Fact]) -> _Index:
    """Index the facts of one predicate.

    The result is cached, because most predicates do not change between states. The facts are
    sorted, so that every query has a fixed order.
    """
    index = defaultdict(list)
    for fact in sorted(facts):
        index[_ALL].append(fact)
        for place in enumerate(fact.arguments):
            index[place].append(fact)
    return dict(index)


class _Indexes(dict[str, _Index]):
    """The index of each predicate, which is built when it is first needed."""

    def __init__(self, facts: frozenset[Fact]) -> None:
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            self._facts[fact.name].append(fact)

    def __missing__(self, name: str) -> _Index:
        return self.setdefault(name, _index(frozenset(self._facts[name])))


@lru_cache(maxsize=8)
def _indexes_of(facts: frozenset[Fact]) -> _Indexes:
    """Return the indexes of these facts. Most new states differ from the last only in a number."""
    return _Indexes(facts)


class Query:
    """A condition whose bindings are found again only when something that it reads has changed."""

    def __init__(self, variables: Variables, condition: Formula) -> None:
        self._variables = variables
        self._condition = condition
        parts = list(leaves(condition))
        self._predicates = list({x.fact.name: None for x in parts if isinstance(x, Literal)})
        self._reads_numbers = any(isinstance(part, Comparison) for part in parts)
        self._last: tuple[object, list[dict[str, str]]] = None, []

    def key(self, state: State) -> object:
        """Return a key that is equal for two states only if the bindings are."""
        numbers = state.quantities if self._reads_numbers else None
        # Equal facts share one index object, so comparing two keys is fast.
        indexes = [state.index_of(name) for name in self._predicates]
        return indexes, state.unknown, numbers, state.universe.types

    def bindings(self, state: State) -> list[dict[str, str]]:
        """Return every binding under which the condition holds. The caller must not change them."""
        key = self.key(state)
        last_key, found = self._last
        if last_key != key:
            found = list(state.bindings(self._variables, self._condition))
            self._last = key, found
        return found


@dataclass(frozen=True)
class State:
    """The objects, facts and quantities of a world at one moment.

    A fact is true if it is in `facts`. It is neither true nor false if it is in `unknown`. All
    other facts are false.
    """

    universe: Universe
    facts: frozenset[Fact]
    quantities: Mapping[Fact, float] = field(default_factory=dict)
    unknown: frozenset[Fact] = frozenset()

    @cached_property
    def truths(self) -> frozenset[Fact]:
        """The facts, and all derived facts that follow from them."""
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
        """Evaluate a numeric expression. An undefined quantity is NaN, so comparisons fail."""
        if isinstance(number, Arithmetic):
            left, right = self.value(number.left, binding), self.value(number.right, binding)
            return _ARITHMETIC[number.operator](left, right)
        if isinstance(number, Fact):
            return self.quantities.get(number.bind(binding), math.nan)
        return number

    def holds(self, formula: Formula, binding: Binding = _NO_BINDING) -> bool:
        """Return whether the formula is known to be true."""
        if isinstance(formula, Literal):  # This common case is much faster than `match`.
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
                outer = without_variables(binding, variables)
                return next(self.bindings(variables, body, outer), None) is not None
            case ForAll(variables, body):
                every = self.universe.completions(without_variables(binding, variables), variables)
                return all(self.holds(body, inner) for inner in every)
            case Comparison(relation, left, right):
                return _COMPARISONS[relation](
                    self.value(left, binding) - self.value(right, binding)
                )

    def bindings(
        self, variables: Variables, condition: Formula, bound: Binding = _NO_BINDING
    ) -> Iterator[dict[str, str]]:
        """Yield every extension of `bound` to `variables` under which `condition` holds."""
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
        """Yield every extension of `bound` that turns all the patterns into true facts."""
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
        """Return a short list of true facts that includes all that match the pattern."""
        known = [(i, term) for i, term in enumerate(pattern.arguments) if not is_variable(term)]
        if len(known) == len(pattern.arguments):
            return [pattern] if pattern in self.truths else []
        index = self._indexes[pattern.name]
        return min([index.get(place, []) for place in known or [_ALL]], key=len)

    @cached_property
    def _indexes(self) -> _Indexes:
        return _indexes_of(self.truths)

    @cached_property
    def _by_subject(self) -> dict[str, list[Fact]]:
        """The facts by their first argument. Facts with no arguments are under the empty name."""
        grouped = defaultdict(list)
        for fact in self.facts:
            grouped[fact.arguments[0] if fact.arguments else ""].append(fact)
        return grouped

    def index_of(self, predicate: str) -> object:
        """Return an object that is equal for two states if they agree on this predicate."""
        return self._indexes[predicate]

    def with_literals(self, literals: Iterable[Literal]) -> State:
        """Return this state with the positive literals added and the negative ones removed."""
        truth = dict(literals)
        if not truth:
            return self
        added = (fact for fact, holds in truth.items() if holds)
        return replace(self, facts=self.facts.difference(truth).union(added))

    def restricted_to(self, names: frozenset[str]) -> State:
        """Return this state with only the named objects, and only the facts about them."""
        names = names.union(self.domain.constants, self.domain.borrowed)
        about = (fact for name in ("", *names) for fact in self._by_subject.get(name, ()))
        return State(
            Universe(self.domain, (self.universe.objects[name] for name in names)),
            frozenset(fact for fact in about if names.issuperset(fact.arguments)),
            {term: v for term, v in self.quantities.items() if names.issuperset(term.arguments)},
            frozenset(fact for fact in self.unknown if names.issuperset(fact.arguments)),
        )


class _Partial(State):
    """A state that is used while deriving facts. It does not derive any itself."""

    @cached_property
    def truths(self) -> frozenset[Fact]:
        return self.facts


def without_variables(binding: Binding, variables: Variables) -> Binding:
    """Return `binding` without the variables that an inner quantifier declares again."""
    return {name: value for name, value in binding.items() if name not in variables}
