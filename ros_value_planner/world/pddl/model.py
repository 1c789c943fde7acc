"""The parsed form of PDDL conditions, numbers and effects. Only literals are negated."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from ros_value_planner.world.facts import Fact, Literal

ROOT_TYPE = "object"
EQUALS = "="
TOTAL_COST = Fact("total-cost")

# Each variable with its type, in the order written.
Variables: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class Arithmetic:
    """One of the operations +, -, * and / on two numbers."""

    operator: str
    left: Number
    right: Number


Number: TypeAlias = float | Fact | Arithmetic


@dataclass(frozen=True)
class And:
    """A conjunction. With no parts, it is true."""

    parts: tuple[Formula, ...] = ()


@dataclass(frozen=True)
class Or:
    """A disjunction. With no parts, it is false."""

    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Exists:
    """A condition that holds for at least one binding of `variables`."""

    variables: Variables
    body: Formula


@dataclass(frozen=True)
class ForAll:
    """A condition that holds for every binding of `variables`."""

    variables: Variables
    body: Formula


@dataclass(frozen=True)
class Comparison:
    """A comparison of two numbers."""

    operator: str
    left: Number
    right: Number


Formula: TypeAlias = Literal | And | Or | Exists | ForAll | Comparison
TRUE = And()


@dataclass(frozen=True)
class Update:
    """An effect that assigns `value` to `term`. An increase is stored as an assignment of a sum."""

    term: Fact
    value: Number

    @property
    def as_written(self) -> tuple[str, Number]:
        """The PDDL keyword (assign, increase or decrease) and its operand."""
        match self.value:
            case Arithmetic("+" | "-" as operator, left, right) if left == self.term:
                return "increase" if operator == "+" else "decrease", right
        return "assign", self.value

    @property
    def increment(self) -> Number | None:
        """The amount that is added, or None if this is not an increase or a decrease."""
        keyword, operand = self.as_written
        if keyword == "increase":
            return operand
        if keyword == "decrease":
            return Arithmetic("-", 0.0, operand)
        return None


@dataclass(frozen=True)
class Effect:
    """A change made for every binding of `variables` under which `condition` holds."""

    variables: Variables
    condition: Formula
    change: Literal | Update


def conjuncts(formula: Formula) -> Iterator[Formula]:
    """Yield the parts of a conjunction, flattened. Any other formula is its own only part."""
    if isinstance(formula, And):
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def required_literals(formula: Formula) -> list[Literal]:
    """Return the literals of the top-level conjunction, which hold whenever the formula does."""
    return [part for part in conjuncts(formula) if isinstance(part, Literal)]


def leaves(formula: Formula) -> Iterator[Literal | Comparison]:
    """Yield every literal and comparison in the formula."""
    match formula:
        case And(parts) | Or(parts):
            for part in parts:
                yield from leaves(part)
        case Exists(_, body) | ForAll(_, body):
            yield from leaves(body)
        case _:
            yield formula


def quantified_in(formula: Formula) -> Iterator[str]:
    """Yield the variables that the formula's quantifiers declare."""
    match formula:
        case And(parts) | Or(parts):
            for part in parts:
                yield from quantified_in(part)
        case Exists(variables, body) | ForAll(variables, body):
            yield from variables
            yield from quantified_in(body)


def terms_in(*numbers: Number) -> Iterator[Fact]:
    """Yield the function terms in these numeric expressions."""
    for number in numbers:
        if isinstance(number, Arithmetic):
            yield from terms_in(number.left, number.right)
        elif isinstance(number, Fact):
            yield number
