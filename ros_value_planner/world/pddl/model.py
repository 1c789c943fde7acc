"""Conditions, numbers and effects, as the reader leaves them: negation is on literals only."""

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

    @property
    def as_written(self) -> tuple[str, Number]:
        """PDDL's word for it, and the operand."""
        match self.value:
            case Arithmetic("+" | "-" as operator, left, right) if left == self.term:
                return "increase" if operator == "+" else "decrease", right
        return "assign", self.value

    @property
    def increment(self) -> Number | None:
        word, operand = self.as_written
        return {"increase": operand, "decrease": Arithmetic("-", 0.0, operand)}.get(word)


@dataclass(frozen=True)
class Effect:
    """A change made for every binding of `variables` under which `condition` holds."""

    variables: Variables
    condition: Formula
    change: Literal | Update


def conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, And):
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def required_literals(formula: Formula) -> list[Literal]:
    """The literals that hold whenever the formula does."""
    return [part for part in conjuncts(formula) if isinstance(part, Literal)]


def leaves(formula: Formula) -> Iterator[Literal | Comparison]:
    match formula:
        case And(parts) | Or(parts):
            for part in parts:
                yield from leaves(part)
        case Exists(_, body) | ForAll(_, body):
            yield from leaves(body)
        case _:
            yield formula


def quantified_in(formula: Formula) -> Iterator[str]:
    match formula:
        case And(parts) | Or(parts):
            for part in parts:
                yield from quantified_in(part)
        case Exists(variables, body) | ForAll(variables, body):
            yield from variables
            yield from quantified_in(body)


def terms_in(*numbers: Number) -> Iterator[Fact]:
    for number in numbers:
        if isinstance(number, Arithmetic):
            yield from terms_in(number.left, number.right)
        elif isinstance(number, Fact):
            yield number
