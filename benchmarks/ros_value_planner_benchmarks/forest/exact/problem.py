"""A request over bits: the ways to meet each goal, and the steps that can serve them."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ros_value_planner.planning.bits import Check, Compiler
from ros_value_planner.planning.operators import Operator
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import Comparison, leaves
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.demands import Demand, demands_of
from ros_value_planner_benchmarks.forest.exact.moves import (
    TRAVEL,
    Ground,
    Move,
    Relevance,
    Way,
    each_bit,
    joined,
    outcomes,
    reachable,
)
from ros_value_planner_benchmarks.forest.exact.restrictions import Restrictions
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.running_costs import is_any, used_by
from ros_value_planner_benchmarks.forest.trace import WAITS

TOOLS = ("kettle", "watering_can")
_SLOWER, _DELAY_SECONDS = 1.15, 1.0
_MAX_WAYS = 2000


class OutOfScopeError(Exception):
    """A goal compares numbers, or can be met in too many ways."""


class Goal(NamedTuple):
    ways: list[Way]
    # Its own, narrowed by those of the goals before and after it.
    opens: float
    until: float
    # A bit for each goal that an order puts before it, and after it.
    after: int
    before: int


def paced(seconds: float, is_slow: bool) -> float:
    return seconds * _SLOWER + _DELAY_SECONDS if is_slow else seconds


class Problem:
    def __init__(self, item: Item, state: State, ground: Ground, is_slow: bool) -> None:
        self.item, self.state, self.ground, self.is_slow = item, state, ground, is_slow
        self._budgets = [entry for entry in item.constraints if entry.kind == "budget"]
        self.limits = tuple(budget.amount or 0.0 for budget in self._budgets)
        restrictions = Restrictions(item, state, ground)
        self.taboos = restrictions.taboos()
        demands = demands_of(item, state)
        self._items = self._items_in_play(demands)
        allowed = [*self._allowed(restrictions), *outcomes(ground.waits)]
        moves, self._possible = reachable(allowed, ground.start)
        self.goals = [self._goal(demand, demands) for demand in demands]
        asked = [joined(goal.ways) for goal in self.goals]
        spots = self._spots(restrictions.named(), joined(asked))
        self.relevance = Relevance(ground, moves, spots)
        self.moves = list(self._owned(moves, [self.relevance.actions_for(way) for way in asked]))
        self.read = self.read_by(self.moves, joined(asked))
        self.waits = list(self.waits_among(self.read))

    def _checks(self, demands: list[Demand], still: set[str]) -> list[Check]:
        def varies(fact: Fact) -> bool:
            return fact.name in self.state.domain.changeable and still.isdisjoint(fact.arguments)

        compiler = Compiler(self.ground.bits, self.state, varies)
        return [compiler.check(demand.formula, {}) for demand in demands]

    def _items_in_play(self, demands: list[Demand]) -> set[str]:
        """Tools, and those of which a goal asks something that is not so at the start."""
        if any(isinstance(leaf, Comparison) for d in demands for leaf in leaves(d.formula)):
            raise OutOfScopeError
        start, unmet = self.ground.start, 0
        for check in self._checks(demands, set()):
            unmet |= check.true & ~start | check.false & start
            for choice in (Check(choices=(choice,)) for choice in check.choices):
                # Other work may spoil a choice that holds now, and so call for another thing.
                unmet |= choice.mask if len(check.choices) == 1 or not choice.holds(start) else 0
        named = {self.ground.subject(bit) for bit in each_bit(unmet)}
        items = self.state.universe.members["item"]
        return {name for name in items if name in named or is_any(name, TOOLS, self.state)}

    def _allowed(self, restrictions: Restrictions) -> Iterator[Move]:
        still = set(self.state.universe.members["item"]) - self._items
        for move in self.ground.moves:
            if still.isdisjoint(move.action.arguments):
                move = move._replace(seconds=paced(move.seconds, self.is_slow))
                barred = restrictions.barred(move)
                if not any(low < 0 and math.isinf(high) for low, high in barred):
                    yield move._replace(barred=barred)

    def _goal(self, demand: Demand, demands: list[Demand]) -> Goal:
        (check,) = self._checks([demand], set(self.state.universe.members["item"]) - self._items)
        earlier = {i: other for i, other in enumerate(demands) if other.name in demand.after}
        later = {i: other for i, other in enumerate(demands) if demand.name in other.after}
        return Goal(
            self._ways(check),
            max(other.opens for other in (demand, *earlier.values())),
            min(other.until for other in (demand, *later.values())),
            sum(1 << index for index in earlier),
            sum(1 << index for index in later),
        )

    def _ways(self, check: Check) -> list[Way]:
        ways = [Way(check.true, check.false)]
        for choice in check.choices:
            options = [way for option in choice for way in self._ways(option)]
            ways = list(dict.fromkeys(map(joined, itertools.product(ways, options))))
            if len(ways) > _MAX_WAYS:
                raise OutOfScopeError
        true, false = self._possible
        return [way for way in ways if not (way.true & (way.false | ~true) or way.false & ~false)]

    def _spots(self, restricted: set[str], asked: Way) -> set[str]:
        """Where a thing may be put down for now. A plain surface is as good as any in its room."""
        facts = self.ground.bits.facts(asked.false)
        special = restricted | {fact.arguments[1] for fact in facts if len(fact.arguments) == 2}
        spots, state = set[str](), self.state
        for room in state.universe.members["room"]:
            fixtures = state.universe.members["fixture"]
            here = [name for name in fixtures if Fact("in_room", (name, room)) in state.facts]
            plain = [f for f in here if f not in special and Fact("surface", (f,)) in state.facts]
            spots.update(plain[:1] or here)
        return spots

    def _owned(self, moves: list[Move], relevant: list[set[Fact]]) -> Iterator[Move]:
        for move in moves:
            action = move.action
            owners = sum(1 << index for index, actions in enumerate(relevant) if action in actions)
            if action.name not in WAITS and (owners or action.name in TRAVEL):
                uses = tuple(used_by(action, b.resource or "", self.state) for b in self._budgets)
                yield move._replace(uses=uses, owners=0 if action.name in TRAVEL else owners)

    def read_by(self, moves: Iterable[Move], goal: Way) -> int:
        """The facts that matter to these moves and this goal, or to a taboo that a move breaks."""
        forbidden, _ = joined(Way(taboo.mask) for taboo in self.taboos)
        read = goal.true | goal.false | self.ground.rooms | self.ground.hand
        for move in moves:
            read |= move.true | move.false | move.adds & forbidden
        return read

    def waits_among(self, read: int) -> Iterator[Operator]:
        """Those that change one of these facts, without their effects on any other."""
        for wait in self.ground.waits:
            effects = tuple(
                (check, adds & read, deletes & read)
                for check, adds, deletes in wait.conditional
                if (adds | deletes) & read and not check.true & ~self._possible.true
            )
            can_begin = not wait.needs.true & ~self._possible.true
            if can_begin and (effects or (wait.adds | wait.deletes) & read):
                yield wait._replace(conditional=effects)
