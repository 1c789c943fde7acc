"""States as integers and conditions as masks, for searches that test millions of them."""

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
from ros_value_planner.world.state import State, without


class Bits:
    """Gives each fact a bit when it is first met."""

    def __init__(self) -> None:
        self._bits: dict[Fact, int] = {}
        self._facts: list[Fact] = []

    def of(self, fact: Fact) -> int:
        if fact not in self._bits:
            self._bits[fact] = 1 << len(self._facts)
            self._facts.append(fact)
        return self._bits[fact]

    def mask(self, facts: Iterable[Fact]) -> int:
        return sum({self.of(fact) for fact in facts})

    def facts(self, mask: int) -> Iterator[Fact]:
        return (self._facts[bit.bit_length() - 1] for bit in each_bit(mask))


def each_bit(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


class Check(NamedTuple):
    """The bits of `true` are set, those of `false` clear, and one of each of `choices` holds."""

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
        mask = self.true | self.false
        for choice in self.choices:
            for check in choice:
                mask |= check.mask
        return mask

    @property
    def wanted(self) -> int:
        """The bits that are set in some way for it to hold."""
        wanted = self.true
        for choice in self.choices:
            for check in choice:
                wanted |= check.wanted
        return wanted

    def negated(self) -> Check:
        ways = [Check(false=bit) for bit in each_bit(self.true)]
        ways += [Check(true=bit) for bit in each_bit(self.false)]
        return any_of([*ways, *(all_of(c.negated() for c in choice) for choice in self.choices)])


ALWAYS = Check()
NEVER = Check(choices=((),))


def all_of(checks: Iterable[Check]) -> Check:
    true, false, choices = 0, 0, dict[tuple[Check, ...], None]()
    for check in checks:
        true, false = true | check.true, false | check.false
        if check == NEVER or true & false:
            return NEVER
        choices.update(dict.fromkeys(check.choices))
    return Check(true, false, tuple(choices))


def any_of(checks: Iterable[Check]) -> Check:
    possible: dict[Check, None] = {}
    for check in checks:
        if check == ALWAYS:
            return ALWAYS
        if check != NEVER:
            possible[check] = None
    return next(iter(possible)) if len(possible) == 1 else Check(choices=(tuple(possible),))


@dataclass(frozen=True)
class Compiler:
    """Facts that `vary` become bits. The rest are taken to stay as they are in `state`."""

    bits: Bits
    state: State
    varies: Callable[[Fact], bool]
    # A state with every fact that can come true. Without one, only fixed facts narrow a search.
    widest: State | None = None
    # Take numeric and derived conditions to hold, since steps might bring them about.
    is_hopeful: bool = False

    def check(self, formula: Formula, binding: Binding) -> Check:
        match formula:
            case Literal(fact, positive):
                if fact.name != EQUALS and self.varies(ground := fact.bind(binding)):
                    bit = self.bits.of(ground)
                    return Check(true=bit) if positive else Check(false=bit)
                if self.is_hopeful and fact.name in self.state.domain.derived:
                    return ALWAYS
            case And(parts):
                return all_of(self.check(part, binding) for part in parts)
            case Or(parts):
                return any_of(self.check(part, binding) for part in parts)
            case Exists(variables, body):
                ways = self.candidates(variables, body, without(binding, variables))
                return any_of(self.check(body, inner) for inner in ways)
            case ForAll(variables, body):
                outer = without(binding, variables)
                every = self.candidates(variables, self._needed_to_fail(body), outer)
                return all_of(self.check(body, inner) for inner in every)
            case _ if self.is_hopeful:
                return ALWAYS
        return ALWAYS if self.state.holds(formula, binding) else NEVER

    def _needed_to_fail(self, body: Formula) -> Formula:
        """So that "nothing is on the table" need not go through every thing."""
        is_plain = not (self.state.unknown or self.state.domain.derived)
        if is_plain and isinstance(body, Literal) and not body.positive:
            return Literal(body.fact)
        return And(())

    def candidates(
        self, variables: Variables, condition: Formula, bound: Binding
    ) -> Iterator[dict[str, str]]:
        """The extensions of `bound` under which `condition` might ever hold."""
        domain, state = self.state.domain, self.widest or self.state
        unsure = {EQUALS} if self.widest else {EQUALS, *domain.changeable, *domain.derived}
        patterns = [
            literal.fact
            for literal in required_literals(condition)
            if literal.positive and literal.fact.name not in unsure
        ]
        for partial in state.join(patterns, bound):
            if state.universe.fits(partial, variables):
                yield from state.universe.completions(partial, variables)
