"""Quick plans for the pieces of a request, from any state and within what is ruled out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, Check, Compiler, any_of
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.planning.search_problem import QuickPlan
from ros_value_planner.reasoner.lookahead.tasks import tidiness
from ros_value_planner.reasoner.requests.dangers import Dangers
from ros_value_planner.world.facts import Amounts, Fact, Literal
from ros_value_planner.world.pddl.model import And, Formula
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Values


class Segment(NamedTuple):
    """What the robot does in one go; or, with `wait`, what an appliance does without it."""

    goal: tuple[Literal, ...]
    things: frozenset[str]
    wait: Fact | None = None
    # Why an appliance is loaded or started. Another subtask may have seen to that already.
    serves: tuple[Literal, ...] = ()


@dataclass(frozen=True)
class Subplan:
    says: str
    pieces: tuple[Segment, ...]
    # If it were done alone, and now.
    uses: Amounts = field(default_factory=dict, compare=False)
    seconds: float = field(default=0.0, compare=False)
    span: float = field(default=0.0, compare=False)
    gains: Amounts = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return self.says

    @property
    def waits(self) -> set[Fact]:
        return {piece.wait for piece in self.pieces if piece.wait}


class Barrier(NamedTuple):
    """States and things that are ruled out for a time."""

    says: str
    start: float
    end: float = math.inf
    check: Check = NEVER
    things: frozenset[str] = frozenset()
    is_rule: bool = False


class SegmentPlanner:
    def __init__(
        self,
        book: SearchCache,
        state: State,
        values: Values,
        terms: RequestSettings,
        dangers: Dangers,
    ) -> None:
        self.book, self.state, self.values, self.terms = book, state, values, terms
        changeable = state.domain.changeable
        self.compiler = Compiler(book.bits, state, lambda fact: fact.name in changeable)
        self.start = book.bits.mask(sorted(f for f in state.facts if f.name in changeable))
        self._safe = replace(
            self.compiler, varies=lambda f: f.name in changeable and not dangers.of_fact(f, state)
        )
        self._tidy = tidiness(self.compiler, values)[0]
        self._settled = self.check(values.settle_when)
        self._goals: dict[Segment, Check] = {}
        self._waits: dict[frozenset[str], list[Operator]] = {}
        self._sketches: dict[tuple[Segment, int, tuple[Barrier, ...]], QuickPlan | None] = {}

    def check(self, formula: Formula) -> Check:
        return self.compiler.check(formula, {})

    def safe_check(self, formula: Formula) -> Check:
        """Without the ways for it to hold that would be dangerous."""
        return self._safe.check(formula, {})

    def goal(self, piece: Segment) -> Check:
        if piece not in self._goals:
            self._goals[piece] = self.check(And(piece.goal))
        return self._goals[piece]

    def is_needless(self, piece: Segment, bits: int) -> bool:
        return bool(piece.serves) and self.goal(Segment(piece.serves, frozenset())).holds(bits)

    def literals(self, check: Check) -> list[Literal]:
        """Those that it requires."""
        sides = (check.true, True), (check.false, False)
        return sorted(Literal(f, sign) for mask, sign in sides for f in self.book.bits.facts(mask))

    def is_wait(self, action: Fact) -> bool:
        return action.name in self.terms.words.waits

    def waits_among(self, things: frozenset[str]) -> list[Operator]:
        if things not in self._waits:
            self._waits[things] = [o for o in self.book.operators(things) if self.is_wait(o.action)]
        return self._waits[things]

    def wait(self, action: Fact) -> Operator | None:
        waits = self.waits_among(frozenset(action.arguments))
        return next((operator for operator in waits if operator.action == action), None)

    def sketch(
        self, piece: Segment, bits: int, barriers: Sequence[Barrier] = ()
    ) -> QuickPlan | None:
        key = piece, bits, tuple(barriers)
        if key not in self._sketches:
            things = self._at_hand(piece.things, bits).difference(*(b.things for b in barriers))
            goal = self.check(And((*piece.goal, self.values.settle_when)))
            puzzle = self.book.puzzle(goal, things, self._tidy)
            banned = any_of(barrier.check for barrier in barriers)
            sketch = puzzle.sketch(bits, 0, banned, banned.mask)
            if sketch is None and (untidy := puzzle.sketch(bits, -1, banned, banned.mask)):
                sketch = untidy._replace(used=0)
            self._sketches[key] = sketch
        return self._sketches[key]

    def ending(self, before: int, after: int, used: int) -> list[Literal]:
        """Where a sketch leaves things, and what it tidies, so that the grounder does the same."""
        layout, tidy = self.book.layout, self._tidy
        made = after & ~before & ~layout.position & ~layout.doors
        kept = Check(made | used & tidy.true & after, used & tidy.false & ~after)
        return [*self.literals(kept), *self.literals(self._settled)]

    def _at_hand(self, things: Iterable[str], bits: int) -> frozenset[str]:
        """With what the robot holds, where each thing now is, and somewhere to put it down."""
        words, facts = self.terms.words, list(self.book.bits.facts(bits))
        found = {n for fact in facts if fact.name in words.passing for n in fact.arguments}
        found = found.union(things) - self.book.passages
        for fact in facts:
            if fact.name in (words.on_top, words.inside) and fact.arguments[0] in found:
                found.add(fact.arguments[1])
        if found.isdisjoint(self.state.universe.members[words.item_type]):
            return frozenset(found)
        return self.book.tops_near(found) | found
