"""The value rules, house rules and statuses, compiled into a form that is quick to evaluate."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, Bits, Check, Compiler, all_of, any_of
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import And, Update
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of
from ros_value_planner.world.values.house_rules import Ban
from ros_value_planner.world.values.ledger import seconds_at_full_pressure, weighted_loss_per_second
from ros_value_planner.world.values.rules import Rule, Status, Values, Want

_SECONDS_PER_HOUR = 3600


class CompiledWant(NamedTuple):
    """A want that the tasks might meet or undo, with its conditions as checks on bits."""

    want: Want
    is_open: Check
    is_met: Check
    synergies: tuple[Check, ...]
    # The bits that `is_met` reads, and the bits that any of the checks reads.
    goal_mask: int
    mask: int


class CompiledRules:
    """The value rules and house rules, over the bits that some task can change."""

    def __init__(self, bits: Bits, values: Values, state: State, adds: int, writes: int) -> None:
        """`adds` has the bits that some task may set, and `writes` those that one may change."""
        self._values = values
        changing = set(bits.facts(writes))
        with_all_adds = replace(state, facts=state.facts.union(bits.facts(adds)))
        self._compiler = Compiler(bits, state, changing.__contains__, with_all_adds)
        self._not_exempt_checks: dict[str, Check] = {}
        self._wants: dict[tuple[str, object], CompiledWant] = {}
        by_predicate: dict[str, list[Fact]] = {}
        for fact in sorted(changing):
            by_predicate.setdefault(fact.name, []).append(fact)
        for rule in values.rules.values():
            for want in self._wants_about(rule, by_predicate):
                self._add(want)

    def is_open(self, want: Want) -> Check:
        compiled = self._wants.get((want.rule.name, want.goal))
        return compiled.is_open if compiled else NEVER

    def wants_affected_by(self, writes: int) -> list[CompiledWant]:
        """Return the wants whose payment or loss may follow from a change of these bits."""
        affected = []
        for compiled in self._wants.values():
            mask = compiled.mask if compiled.want.rule.loss else compiled.goal_mask
            if mask & writes:
                affected.append(compiled)
        return affected

    def breaches(self, bans: Iterable[Ban], bits: int) -> Sequence[tuple[Ban, Check]]:
        """Return each way in which the tasks might break a rule that is not broken in `bits`."""
        breaches = []
        for ban in bans:
            for binding in self._compiler.candidates(ban.variables, ban.never, {}):
                check = self._compiler.check(ban.never, binding)
                if check.mask and not check.holds(bits):
                    breaches.append((ban, check))
        return breaches

    def _wants_about(self, rule: Rule, by_predicate: dict[str, list[Fact]]) -> Iterator[Want]:
        """Yield the rule's wants that have one of these facts in their goal."""
        for literal in rule.goal:
            for fact in by_predicate.get(literal.fact.name, ()):
                seed = literal.fact.match(fact, {})
                if seed is None:
                    continue
                for binding in self._compiler.candidates(rule.variables, rule.condition, seed):
                    yield Want(rule, binding)

    def _add(self, want: Want) -> None:
        compiler = self._compiler
        rule = want.rule
        is_met = compiler.check(And(want.goal), {})
        applies = compiler.check(rule.condition, want.binding)
        not_exempt = [self._is_not_exempt(name) for name in want.binding.values()]
        is_open = all_of([applies, is_met.negated(), *not_exempt])
        if is_open == NEVER:
            return
        key = rule.name, want.goal
        if known := self._wants.get(key):
            is_open = any_of([known.is_open, is_open])
        synergies = tuple(compiler.check(s.condition, want.binding) for s in rule.synergies)
        mask = is_open.mask | is_met.mask
        for synergy in synergies:
            mask |= synergy.mask
        self._wants[key] = CompiledWant(want, is_open, is_met, synergies, is_met.mask, mask)

    def _is_not_exempt(self, name: str) -> Check:
        """Return the check that the rules apply to this object. They ignore what is in the bin."""
        if name not in self._not_exempt_checks:
            self._not_exempt_checks[name] = any_of(self._exemptions(name)).negated()
        return self._not_exempt_checks[name]

    def _exemptions(self, name: str) -> Iterator[Check]:
        compiler = self._compiler
        variables = self._values.exempt_variables
        condition = self._values.exempt_when
        for variable in variables:
            if compiler.state.universe.fits({variable: name}, variables):
                for binding in compiler.candidates(variables, condition, {variable: name}):
                    yield compiler.check(condition, binding)


class StatusTrend(NamedTuple):
    """One status of one object, such as a resident's thirst, which changes at a steady rate.

    Each method takes `level`, the level that the status has at time 0.
    """

    status: Status
    term: Fact
    per_second: float
    # Weighted by the persona, and at full pressure.
    loss_per_second: float

    def pressure(self, level: float, time: float) -> float:
        return self.status.pressure_at(level + self.per_second * time)

    def pressure_seconds(self, level: float, start: float, end: float) -> float:
        """Return the integral of the pressure from `start` to `end`."""
        return seconds_at_full_pressure(self.status, level, self.per_second, start, end)

    def time_at_floor(self, level: float) -> float:
        """Return when the status falls below its floor, or infinity if it never does."""
        margin = level - self.status.floor
        if self.per_second < 0 and math.isfinite(margin):
            return margin / -self.per_second
        return math.inf


class LevelChange(NamedTuple):
    """An action turns the level x of the trend with this index into `scale * x + offset`."""

    trend: int
    scale: float
    offset: float


class StatusTrends:
    """Every status of every object, with its present level and the actions that change it."""

    def __init__(self, values: Values, weights: dict[str, float], state: State) -> None:
        statuses = [
            (status, binding)
            for status in values.status.values()
            for binding in state.universe.completions({}, status.variables)
        ]
        self.all = [
            StatusTrend(
                status=status,
                term=status.reads.bind(binding),
                per_second=status.per_hour / _SECONDS_PER_HOUR,
                loss_per_second=weighted_loss_per_second(status.loss, weights),
            )
            for status, binding in statuses
        ]
        self.levels = tuple(status.level(state, binding) for status, binding in statuses)
        self._state = state
        functions = {trend.term.name for trend in self.all}
        self._changing_actions = {
            action.name
            for action in state.domain.actions.values()
            for effect in action.all_effects
            if isinstance(effect.change, Update) and effect.change.term.name in functions
        }
        self._level_changes: dict[Fact, tuple[LevelChange, ...]] = {}

    def index_for(self, want: Want) -> int | None:
        """Return the index of the trend whose pressure scales this want's gains, if one does."""
        status = want.rule.needs
        if status is None:
            return None
        term = status.reads.bind(want.binding)
        for index, trend in enumerate(self.all):
            if trend.status is status and trend.term == term:
                return index
        return None

    def level_changes(self, action: Fact) -> tuple[LevelChange, ...]:
        if action.name not in self._changing_actions:
            return ()
        if action not in self._level_changes:
            self._level_changes[action] = tuple(self._measure_level_changes(action))
        return self._level_changes[action]

    def _measure_level_changes(self, action: Fact) -> Iterator[LevelChange]:
        """Find each scale and offset by applying the action at level 0 and at level 1."""

        def levels_after(level: float) -> dict[Fact, float]:
            levels = {**self._state.quantities, **{trend.term: level for trend in self.all}}
            return changes_of(action, replace(self._state, quantities=levels)).quantities

        from_zero = levels_after(0.0)
        from_one = levels_after(1.0)
        for index, trend in enumerate(self.all):
            if trend.term in from_zero and trend.term in from_one:
                offset = from_zero[trend.term]
                yield LevelChange(index, scale=from_one[trend.term] - offset, offset=offset)
