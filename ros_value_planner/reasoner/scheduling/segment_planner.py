"""Subplans and their segments, and quick plans for a segment from any state."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, Check, Compiler, any_of
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.planning.search_problem import QuickPlan
from ros_value_planner.reasoner.lookahead.legs import quick_plan
from ros_value_planner.reasoner.lookahead.tasks import tidy_conditions
from ros_value_planner.reasoner.requests.dangers import Dangers
from ros_value_planner.world.facts import Amounts, Fact, Literal
from ros_value_planner.world.pddl.model import And, Formula
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Values
from ros_value_planner.world.waits import Waits, is_running_in_bits


class Segment(NamedTuple):
    """Work that the robot does without a break; or, with `wait`, work that an appliance does."""

    goal: tuple[Literal, ...]
    # The objects that its plan may use.
    things: frozenset[str]
    wait: Fact | None = None
    # What an appliance is loaded or started for. Another subtask may have achieved that already.
    serves: tuple[Literal, ...] = ()


@dataclass(frozen=True)
class Subplan:
    """One way to do a subtask, as a sequence of segments."""

    says: str
    segments: tuple[Segment, ...]
    # The other fields are measured as if it were done alone, and now.
    uses: Amounts = field(default_factory=dict, compare=False)
    # The time that the robot works, and the whole time including waits.
    seconds: float = field(default=0.0, compare=False)
    span: float = field(default=0.0, compare=False)
    gains: Amounts = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return self.says

    @property
    def waits(self) -> set[Fact]:
        return {segment.wait for segment in self.segments if segment.wait}


class Barrier(NamedTuple):
    """States that may not be entered, and things that may not be used, from `start` to `end`."""

    says: str
    start: float
    end: float = math.inf
    check: Check = NEVER
    things: frozenset[str] = frozenset()
    # Whether it is from a house rule or a safety rule. If not, it is from a request.
    is_rule: bool = False


class SegmentPlanner:
    """Plans segments in one scene, and caches the plans. States are bits, as in the lookahead."""

    def __init__(
        self,
        search_cache: SearchCache,
        state: State,
        values: Values,
        settings: RequestSettings,
        dangers: Dangers,
    ) -> None:
        self.search_cache = search_cache
        self.state = state
        self.values = values
        self.settings = settings
        self.waits = Waits(settings.words.waits, state.domain)
        changeable = state.domain.changeable
        self.compiler = Compiler(search_cache.bits, state, lambda fact: fact.name in changeable)
        self.start = search_cache.bits.mask(sorted(f for f in state.facts if f.name in changeable))
        self._safe_compiler = replace(
            self.compiler,
            varies=lambda f: f.name in changeable and not dangers.reason_against_fact(f, state),
        )
        self._tidy, _ = tidy_conditions(self.compiler, values)
        self._settled = self.check(values.settle_when)
        self._goals: dict[tuple[Literal, ...], Check] = {}
        self._wait_operators: dict[frozenset[str], list[Operator]] = {}
        self._plans: dict[tuple[Segment, int, tuple[Barrier, ...]], QuickPlan | None] = {}

    def check(self, formula: Formula) -> Check:
        return self.compiler.check(formula, {})

    def safe_check(self, formula: Formula) -> Check:
        """Compile a formula without the ways for it to hold that would be dangerous."""
        return self._safe_compiler.check(formula, {})

    def holds(self, literals: tuple[Literal, ...], bits: int) -> bool:
        if literals not in self._goals:
            self._goals[literals] = self.check(And(literals))
        return self._goals[literals].holds(bits)

    def is_needless(self, segment: Segment, bits: int) -> bool:
        """Return whether the segment loads or starts an appliance for what is already done."""
        return bool(segment.serves) and self.holds(segment.serves, bits)

    def literals(self, check: Check) -> list[Literal]:
        """Return the literals that a check requires."""
        facts = self.search_cache.bits.facts
        positive = [Literal(fact, True) for fact in facts(check.true)]
        negative = [Literal(fact, False) for fact in facts(check.false)]
        return sorted(positive + negative)

    def is_about_rooms(self, check: Check) -> bool:
        """Return whether a check reads nothing but which room the robot is in."""
        return not check.mask & ~self.search_cache.layout.position

    def wait_operator(self, action: Fact) -> Operator | None:
        operators = self._waits_among(frozenset(action.arguments))
        return next((operator for operator in operators if operator.action == action), None)

    def running_waits(self, things: frozenset[str], bits: int) -> list[Operator]:
        """Return the waits on these things that are running in this state."""
        return [wait for wait in self._waits_among(things) if is_running_in_bits(wait, bits)]

    def plan(
        self, segment: Segment, bits: int, barriers: Sequence[Barrier] = ()
    ) -> QuickPlan | None:
        """Return a quick plan for the segment that avoids these barriers, or None."""
        key = segment, bits, tuple(barriers)
        if key not in self._plans:
            things = self._usable_things(segment.things, bits)
            things = things.difference(*(barrier.things for barrier in barriers))
            goal = self.check(And((*segment.goal, self.values.settle_when)))
            problem = self.search_cache.problem(goal, things, self._tidy)
            banned = any_of(barrier.check for barrier in barriers)
            self._plans[key] = quick_plan(problem, bits, banned)
        return self._plans[key]

    def end_conditions(self, before: int, after: int, used: int) -> list[Literal]:
        """Return where a quick plan leaves things and what it restores.

        The grounder is given these conditions, so that its plan ends in the same state.
        """
        layout = self.search_cache.layout
        made_true = after & ~before & ~layout.position & ~layout.doors
        restored_true = used & self._tidy.true & after
        restored_false = used & self._tidy.false & ~after
        ending = Check(made_true | restored_true, restored_false)
        return [*self.literals(ending), *self.literals(self._settled)]

    def _waits_among(self, things: frozenset[str]) -> list[Operator]:
        if things not in self._wait_operators:
            operators = self.search_cache.operators(things)
            self._wait_operators[things] = [o for o in operators if self.waits.is_wait(o.action)]
        return self._wait_operators[things]

    def _usable_things(self, things: Iterable[str], bits: int) -> frozenset[str]:
        """Add what the robot holds, where each thing is now, and a surface to put things on."""
        vocabulary = self.settings.words
        facts = list(self.search_cache.bits.facts(bits))
        held = {name for f in facts if f.name in vocabulary.passing for name in f.arguments}
        found = held.union(things) - self.search_cache.passages
        for fact in facts:
            if fact.name in (vocabulary.on_top, vocabulary.inside) and fact.arguments[0] in found:
                found.add(fact.arguments[1])
        if found.isdisjoint(self.state.universe.members[vocabulary.item_type]):
            return frozenset(found)
        return self.search_cache.surfaces_near(found) | found
