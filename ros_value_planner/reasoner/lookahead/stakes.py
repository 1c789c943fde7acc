"""The value rules and house rules, over the bits that some task can change."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, Bits, Check, Compiler, all_of, any_of
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import Ban
from ros_value_planner.world.values.rules import Values, Want


class Stake(NamedTuple):
    """A want that the tasks might meet or undo."""

    want: Want
    is_open: Check
    is_met: Check
    synergies: tuple[Check, ...]
    goal_mask: int
    mask: int


class Stakes:
    def __init__(self, bits: Bits, values: Values, state: State, adds: int, writes: int) -> None:
        self._values = values
        changing = set(bits.facts(writes))
        widest = replace(state, facts=state.facts.union(bits.facts(adds)))
        self._compiler = Compiler(bits, state, changing.__contains__, widest)
        self._exemptions: dict[str, Check] = {}
        self._by_want: dict[tuple[str, object], Stake] = {}
        by_predicate: dict[str, list[Fact]] = {}
        for fact in sorted(changing):
            by_predicate.setdefault(fact.name, []).append(fact)
        for rule in values.rules.values():
            for literal in rule.goal:
                for fact in by_predicate.get(literal.fact.name, ()):
                    if (seed := literal.fact.match(fact, {})) is not None:
                        for binding in self._compiler.candidates(
                            rule.variables, rule.condition, seed
                        ):
                            self._add(Want(rule, binding))

    def is_open(self, want: Want) -> Check:
        stake = self._by_want.get((want.rule.name, want.goal))
        return stake.is_open if stake else NEVER

    def touched_by(self, writes: int) -> list[Stake]:
        return [
            stake
            for stake in self._by_want.values()
            if (stake.mask if stake.want.rule.loss else stake.goal_mask) & writes
        ]

    def breaches(self, bans: Iterable[Ban], bits: int) -> Sequence[tuple[Ban, Check]]:
        """Each way in which the tasks might break a rule that is not broken in `bits`."""
        compiler = self._compiler
        found = (
            (ban, compiler.check(ban.never, binding))
            for ban in bans
            for binding in compiler.candidates(ban.variables, ban.never, {})
        )
        return [(ban, check) for ban, check in found if check.mask and not check.holds(bits)]

    def _add(self, want: Want) -> None:
        compiler, rule, binding = self._compiler, want.rule, want.binding
        is_met = compiler.check(And(want.goal), {})
        cared_for = (self._is_cared_for(name) for name in binding.values())
        is_open = all_of([compiler.check(rule.condition, binding), is_met.negated(), *cared_for])
        key = rule.name, want.goal
        if is_open == NEVER:
            return
        if known := self._by_want.get(key):
            is_open = any_of([known.is_open, is_open])
        synergies = tuple(compiler.check(s.condition, binding) for s in rule.synergies)
        mask = is_open.mask | is_met.mask
        for synergy in synergies:
            mask |= synergy.mask
        self._by_want[key] = Stake(want, is_open, is_met, synergies, is_met.mask, mask)

    def _is_cared_for(self, name: str) -> Check:
        if name not in self._exemptions:
            compiler, values = self._compiler, self._values
            variables, when = values.exempt_variables, values.exempt_when
            self._exemptions[name] = any_of(
                compiler.check(when, binding)
                for variable in variables
                if compiler.state.universe.fits({variable: name}, variables)
                for binding in compiler.candidates(variables, when, {variable: name})
            ).negated()
        return self._exemptions[name]
