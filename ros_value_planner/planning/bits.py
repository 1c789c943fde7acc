"""States as integers and conditions as bit masks, so that a search can test millions of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import (
    EQUALS,
    And,
    Exists,
    ForAll,
    Formula,
    Or,
    Variables,
    required_literals,
)
from ros_value_planner.world.state import State, without_variables


class Bits:
    """An index that gives each fact its own bit when the fact is first used."""

    def __init__(self) -> None:
        self._bits: dict[Fact, int] = {}
        self._facts: list[Fact] = []

    def of(self, fact: Fact) -> int:
        """Return the bit of the fact."""
        if fact not in self._bits:
            self._bits[fact] = 1 << len(self._facts)
            self._facts.append(fact)
        return self._bits[fact]

    def mask(self, facts: Iterable[Fact]) -> int:
        """Return a mask with the bit of each fact set."""
        return sum({self.of(fact) for fact in facts})

    def facts(self, mask: int) -> Iterator[Fact]:
        """Return the facts whose bits are set in the mask."""
        return (self._facts[bit.bit_length() - 1] for bit in each_bit(mask))


def each_bit(mask: int) -> Iterator[int]:
    """Yield each set bit of the mask as an integer, the lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


class Check(NamedTuple):
    """A condition on a state of bits.

    It holds if all bits of `true` are set, all bits of `false` are clear, and at least one check
    holds in each group of `choices`.
    """

    true: int = 0
    false: int = 0
    choices: tuple[tuple[Check, ...], ...] = ()

    def holds(self, bits: int) -> bool:
        if bits & self.true != self.true or bits & self.false:
            return False
        return not self.choices or all(
            any(check.holds(bits) for check in choice) for choice in self.choices
        )

    @property
    def mask(self) -> int:
        """All the bits that the condition reads."""
        mask = self.true | self.false
        for choice in self.choices:
            for check in choice:
                mask |= check.mask
        return mask

    @property
    def wanted(self) -> int:
        """The bits that must be set in at least one of the condition's alternatives."""
        wanted = self.true
        for choice in self.choices:
            for check in choice:
                wanted |= check.wanted
        return wanted

    def negated(self) -> Check:
        """Return the check that holds exactly when this one does not."""
        alternatives = [Check(false=bit) for bit in each_bit(self.true)]
        alternatives += [Check(true=bit) for bit in each_bit(self.false)]
        for choice in self.choices:
            alternatives.append(all_of(check.negated() for check in choice))
        return any_of(alternatives)


ALWAYS = Check()
NEVER = Check(choices=((),))


def all_of(checks: Iterable[Check]) -> Check:
    """Return the conjunction of the checks."""
    true = 0
    false = 0
    choices: dict[tuple[Check, ...], None] = {}
    for check in checks:
        true |= check.true
        false |= check.false
        if check == NEVER or true & false:
            return NEVER
        choices.update(dict.fromkeys(check.choices))
    return Check(true, false, tuple(choices))


def any_of(checks: Iterable[Check]) -> Check:
    """Return the disjunction of the checks."""
    possible: dict[Check, None] = {}
    for check in checks:
        if check == ALWAYS:
            return ALWAYS
        if check != NEVER:
            possible[check] = None
    if len(possible) == 1:
        return next(iter(possible))
    return Check(choices=(tuple(possible),))


@dataclass(frozen=True)
class Compiler:
    """Compiles PDDL formulas to checks.

    A fact for which `varies` returns True becomes a bit. Every other fact is assumed to keep the
    value that it has in `state`.
    """

    bits: Bits
    state: State
    varies: Callable[[Fact], bool]
    # A state with every fact that can become true. Without it, only static facts are used to limit
    # the bindings that are tried.
    widest: State | None = None
    # Whether to assume that numeric and derived conditions hold, as steps might make them true.
    is_optimistic: bool = False

    def check(self, formula: Formula, binding: Binding) -> Check:
        """Compile the formula, with its variables replaced as in `binding`."""
        match formula:
            case Literal(fact, positive):
                if fact.name != EQUALS and self.varies(ground := fact.bind(binding)):
                    bit = self.bits.of(ground)
                    return Check(true=bit) if positive else Check(false=bit)
                if self.is_optimistic and fact.name in self.state.domain.derived:
                    return ALWAYS
            case And(parts):
                return all_of(self.check(part, binding) for part in parts)
            case Or(parts):
                return any_of(self.check(part, binding) for part in parts)
            case Exists(variables, body):
                alternatives = self.candidates(
                    variables, body, without_variables(binding, variables)
                )
                return any_of(self.check(body, inner) for inner in alternatives)
            case ForAll(variables, body):
                outer = without_variables(binding, variables)
                bindings = self.candidates(variables, self._counterexample_condition(body), outer)
                return all_of(self.check(body, inner) for inner in bindings)
            case _ if self.is_optimistic:
                return ALWAYS
        return ALWAYS if self.state.holds(formula, binding) else NEVER

    def _counterexample_condition(self, body: Formula) -> Formula:
        """Return a condition that every binding for which `body` is false must meet.

        With it, "nothing is on the table" does not have to be tested for every object.
        """
        is_fully_known = not (self.state.unknown or self.state.domain.derived)
        if is_fully_known and isinstance(body, Literal) and not body.positive:
            return Literal(body.fact)
        return And(())

    def candidates(
        self, variables: Variables, condition: Formula, bound: Binding
    ) -> Iterator[dict[str, str]]:
        """Yield the extensions of `bound` under which `condition` might ever hold."""
        domain = self.state.domain
        state = self.widest or self.state
        not_joinable = {EQUALS} if self.widest else {EQUALS, *domain.changeable, *domain.derived}
        patterns = [
            literal.fact
            for literal in required_literals(condition)
            if literal.positive and literal.fact.name not in not_joinable
        ]
        for partial in state.join(patterns, bound):
            if state.universe.fits(partial, variables):
                yield from state.universe.completions(partial, variables)
