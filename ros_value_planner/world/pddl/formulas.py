"""Reading conditions, effects and numbers, checked against a domain."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.files import MAX_NESTING, MAX_OBJECTS, TOO_MANY_OBJECTS
from ros_value_planner.world.facts import Fact, Literal, is_variable
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import (
    EQUALS,
    ROOT_TYPE,
    TRUE,
    And,
    Arithmetic,
    Comparison,
    Effect,
    Exists,
    ForAll,
    Formula,
    Number,
    Or,
    Update,
    Variables,
)
from ros_value_planner.world.pddl.syntax import Expression, Group, Word, as_group, as_word

DURATION = "?duration"

_NUMBER = re.compile(r"[-+]?(\d{1,15}(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?")
# These words are refused, unless the domain has a predicate or a function of that name.
_UNSUPPORTED = {
    "preference": "preferences",
    "probabilistic": "probabilistic effects",
    "oneof": "non-deterministic effects",
    "unknown": "unknown initial facts",
    **dict.fromkeys(("always", "sometime", "within", "at-most-once"), "trajectory constraints"),
    **dict.fromkeys(
        ("^", "abs", "cos", "exp", "log", "max", "min", "sin", "sqrt"),
        "functions other than + - * /",
    ),
}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!="}
_UPDATES = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}


def typed_words(items: Sequence[Expression]) -> Iterator[tuple[Word, Word]]:
    """Pair each name of a list such as `a b - t c` with its type."""
    waiting: list[Word] = []
    stream = iter(items)
    for item in stream:
        word = Word(as_word(item, "a name"), item.place)
        if not word.text.startswith("-"):
            waiting.append(word)
            continue
        type_ = Word(word.text[1:], word.place) if word.text[1:] else next(stream, None)
        if type_ is None:
            raise InputError(item.place, "expected a type after '-'")
        if isinstance(type_, Group) and type_.head == "either":
            raise UnsupportedError(type_.place, "'either' types are not supported")
        yield from ((name, Word(as_word(type_, "a type"), type_.place)) for name in waiting)
        waiting = []
    yield from ((name, Word(ROOT_TYPE, name.place)) for name in waiting)


def chain_operands(operator: str, operands: Iterable[Number], place: Place) -> Number:
    """Combine the operands from left to right, as in (+ a b c).

    Each operand adds a level of nesting. The depth is limited, because numbers are evaluated
    recursively.
    """
    result, *others = operands
    depth = _depth(result)
    for other in others:
        result = Arithmetic(operator, result, other)
        depth = max(depth, _depth(other)) + 1
    if depth > MAX_NESTING:
        raise InputError(place, f"a chain of more than {MAX_NESTING} operations on numbers")
    return result


def _depth(number: Number) -> int:
    if not isinstance(number, Arithmetic):
        return 0
    return 1 + max(_depth(number.left), _depth(number.right))


class Leniency:
    """Accepts, with a warning, what Fast Downward accepts but the PDDL standard does not.

    With `may_borrow`, objects may be used without being declared, and are collected in `borrowed`.
    With `checks_types`, an argument of the wrong type is still an error.
    """

    def __init__(self, *, may_borrow: bool, checks_types: bool = False) -> None:
        self.checks_types = checks_types
        self.may_borrow = may_borrow
        self.borrowed: dict[str, Place] = {}
        self._warnings: dict[str, str] = {}

    def warn(self, about: str, place: Place, text: str) -> None:
        """Add a warning, unless there is already one `about` the same thing."""
        self._warnings.setdefault(about, f"{place}: {text}")

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._warnings.values())


@dataclass(frozen=True)
class Scope:
    """Reads PDDL expressions, given a domain and the type of each visible object and variable.

    Its methods raise InputError for a mistake, and UnsupportedError for an unsupported feature.
    """

    domain: Domain
    types: Mapping[str, str]
    leniency: Leniency | None = None
    # What ?duration stands for, inside a durative action.
    duration: Number | None = None

    def extended(self, types: Mapping[str, str]) -> Scope:
        """Return a scope in which these names are visible too."""
        return replace(self, types=ChainMap(dict(types), self.types))  # type: ignore[arg-type]

    def declarations(self, items: Sequence[Expression], *, variables: bool) -> dict[str, str]:
        """Read a typed list of variables, or of objects, and return the type of each."""
        declared: dict[str, str] = {}
        for name, type_ in typed_words(items):
            if is_variable(name.text) != variables:
                expected = "a variable such as ?x" if variables else "a name without '?'"
                raise InputError(name.place, f"expected {expected}; found '{name.text}'")
            if self.leniency and type_.text.endswith(","):
                self.leniency.warn(",", type_.place, f"ignoring the comma in '{type_.text}'")
                type_ = Word(type_.text.rstrip(","), type_.place)
            if type_.text not in self.domain.supertypes:
                raise InputError(type_.place, unknown("type", type_.text, self.domain.supertypes))
            if name.text in declared and (variables or declared[name.text] != type_.text):
                raise InputError(name.place, f"'{name.text}' is declared twice")
            if len(declared) >= MAX_OBJECTS:
                raise InputError(name.place, TOO_MANY_OBJECTS)
            declared[name.text] = type_.text
        return declared

    def variables(self, expression: Expression) -> dict[str, str]:
        return self.declarations(as_group(expression, "a list of variables").items, variables=True)

    def fact(self, expression: Expression, what: str = "predicate") -> Fact:
        """Read an atom. `what` says whether it is a predicate, a function or an action."""
        group = as_group(expression, f"({what} ...)")
        if not group.head:
            raise InputError(group.place, f"expected a {what} after '('")
        if group.head not in self.domain.signatures[what]:
            if group.head in _UNSUPPORTED:
                raise UnsupportedError(group.place, f"{_UNSUPPORTED[group.head]} are not supported")
            raise InputError(group.place, unknown(what, group.head, self.domain.signatures[what]))
        fact = Fact(group.head, tuple(as_word(item, "an object") for item in group.items[1:]))
        types = self._types_of(fact, group.place)
        if fault := self.domain.find_error(fact, types, what, typed=not self.leniency):
            raise InputError(group.place, fault)
        if self.leniency and all(term in self.types for term in fact.arguments):
            # The check above ignored the types of the arguments.
            fault = self.domain.find_error(fact, types, what)
            if fault and self.leniency.checks_types:
                raise InputError(group.place, fault)
            if fault:
                warning = f"{fault}; accepted as written"
                self.leniency.warn(f"{what} {fact.name}", group.place, warning)
        return fact

    def _types_of(self, fact: Fact, place: Place) -> Mapping[str, str]:
        """Return the visible types, plus the fact's undeclared objects if those are allowed.

        A domain may use objects that only the problem declares.
        """
        if not (self.leniency and self.leniency.may_borrow):
            return self.types
        borrowed = [t for t in fact.arguments if t not in self.types and not is_variable(t)]
        for name in borrowed:
            self.leniency.borrowed.setdefault(name, place)
            text = f"'{name}' is not a declared constant, so the problem must declare it"
            self.leniency.warn(f"object {name}", place, text)
        return self.extended(dict.fromkeys(borrowed, ROOT_TYPE)).types

    def _is_object(self, expression: Expression) -> bool:
        if isinstance(expression, Group):
            return False
        text = expression.text
        is_number = _NUMBER.fullmatch(text) or text == DURATION or text in self.domain.functions
        return text in self.types or not is_number

    def number(self, expression: Expression) -> Number:
        """Read a numeric expression."""
        if isinstance(expression, Word):
            if expression.text == DURATION and self.duration is not None:
                return self.duration
            if expression.text == "#t":
                raise UnsupportedError(expression.place, "continuous effects are not supported")
            if self.domain.functions.get(expression.text) == ():
                return Fact(expression.text)
            if not _NUMBER.fullmatch(expression.text):
                raise InputError(expression.place, f"expected a number; found '{expression.text}'")
            return float(expression.text)
        operator = expression.head
        if operator not in _UPDATES.values():
            return self.fact(expression, "function")
        if operator == "-" and len(expression.items) == 2:
            return Arithmetic("-", 0.0, self.number(expression.items[1]))
        if len(expression.items) < 3:
            raise InputError(expression.place, f"'{operator}' takes two operands or more")
        return chain_operands(operator, map(self.number, expression.items[1:]), expression.place)

    def condition(self, expression: Expression, positive: bool = True) -> Formula:
        """Read a condition, or its negation if not `positive`. Negations move to the literals."""
        group = as_group(expression, "a condition in parentheses")
        all_of, any_of = (And, Or) if positive else (Or, And)
        match group.head:
            case "" if not group.items:
                return all_of(())
            case "and" | "or":
                parts = tuple(self.condition(item, positive) for item in group.items[1:])
                return all_of(parts) if group.head == "and" else any_of(parts)
            case "not":
                return self.condition(group.operands(1)[0], not positive)
            case "imply":
                premise, conclusion = group.operands(2)
                return any_of(
                    (self.condition(premise, not positive), self.condition(conclusion, positive))
                )
            case "exists" | "forall":
                declared, body = group.operands(2)
                variables = self.variables(declared)
                quantifier = Exists if (group.head == "exists") == positive else ForAll
                return quantifier(variables, self.extended(variables).condition(body, positive))
            case "=" if all(map(self._is_object, group.operands(2))):
                return Literal(self._equality(group), positive)
            case operator if operator in _OPPOSITE:
                left, right = map(self.number, group.operands(2))
                return Comparison(operator if positive else _OPPOSITE[operator], left, right)
        return Literal(self.fact(group), positive)

    def effects(self, expression: Expression) -> tuple[Effect, ...]:
        """Read an effect, and flatten it into single changes."""
        return tuple(self._effects(expression, {}, TRUE))

    def _effects(
        self, expression: Expression, variables: Variables, condition: Formula
    ) -> Iterator[Effect]:
        group = as_group(expression, "an effect in parentheses")
        if group.head == "and" or not group.items:
            for item in group.items[1:]:
                yield from self._effects(item, variables, condition)
        elif group.head == "forall":
            declared, body = group.operands(2)
            inner = self.variables(declared)
            if condition != TRUE and (reused := sorted(inner.keys() & self.types.keys())):
                cause = f"{reused[0]} is declared again inside a 'when'; give it another name"
                raise InputError(group.place, cause)
            yield from self.extended(inner)._effects(body, {**variables, **inner}, condition)
        elif group.head == "when":
            premise, body = group.operands(2)
            guard = self.condition(premise)
            guard = guard if condition == TRUE else And((condition, guard))
            yield from self._effects(body, variables, guard)
        else:
            yield Effect(variables, condition, self._change(group))

    def _change(self, group: Group) -> Literal | Update:
        if group.head == "not":
            return Literal(self.settable(group.operands(1)[0]), positive=False)
        if group.head == "assign" or group.head in _UPDATES:
            target, operand = group.operands(2)
            term = self.term(target)
            value = self.number(operand)
            if group.head in _UPDATES:
                value = Arithmetic(_UPDATES[group.head], term, value)
            return Update(term, value)
        return Literal(self.settable(group))

    def term(self, expression: Expression) -> Fact:
        """Read a function term. One with no arguments may be written without parentheses."""
        bare = isinstance(expression, Word)
        return self.fact(Group(expression.place, [expression]) if bare else expression, "function")

    def settable(self, expression: Expression) -> Fact:
        """Read a fact that an effect or an initial state sets. It must not be derived."""
        fact = self.fact(expression)
        if fact.name in self.domain.derived:
            raise InputError(expression.place, f"'{fact.name}' is derived, so it cannot be set")
        return fact

    def _equality(self, group: Group) -> Fact:
        fact = Fact(EQUALS, tuple(as_word(item, "an object") for item in group.items[1:]))
        types = self._types_of(fact, group.place)
        for term in fact.arguments:
            if term not in types:
                raise InputError(group.place, unknown("name", term, types))
        return fact
