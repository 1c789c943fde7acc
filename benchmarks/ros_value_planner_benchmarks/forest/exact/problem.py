"""A request as bit masks: the ways to meet each goal, and the steps that can serve them."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ros_value_planner.planning.bits import Check, Compiler
from ros_value_planner.planning.operators import Operator
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import Comparison, leaves
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.forest.exact.moves import (
    TRAVEL,
    GroundActions,
    Move,
    Relevance,
    Way,
    each_bit,
    joined,
    outcomes,
    reachable,
)
from ros_value_planner_benchmarks.forest.exact.restrictions import Restrictions
from ros_value_planner_benchmarks.forest.goal_specs import GoalSpec, goal_specs_of
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.running_costs import is_any, used_by
from ros_value_planner_benchmarks.forest.trace import WAITS

TOOLS = ("kettle", "watering_can")
# At the slower pace, a step's duration is multiplied by this factor, and the delay is added.
_SLOWER = 1.15
_DELAY_SECONDS = 1.0
_MAX_WAYS = 2000


class OutOfScopeError(Exception):
    """The solver cannot handle a goal that compares numbers, or that has too many ways."""


class Goal(NamedTuple):
    """A goal's ways, time window and order constraints."""

    ways: list[Way]
    # Its own window, narrowed by the windows of the goals before and after it.
    opens: float
    until: float
    # One bit for each goal that this one must come after, and for each that it must come before.
    after: int
    before: int


def paced(seconds: float, is_slow: bool) -> float:
    """Return how long a step takes at the normal pace, or at the slower one."""
    return seconds * _SLOWER + _DELAY_SECONDS if is_slow else seconds


class Problem:
    """One request in one home, reduced to the moves and waits that are relevant to it."""

    def __init__(self, item: Item, state: State, ground: GroundActions, is_slow: bool) -> None:
        self.item = item
        self.state = state
        self.ground = ground
        self.is_slow = is_slow
        self._budgets = [entry for entry in item.constraints if entry.kind == "budget"]
        self.limits = tuple(budget.amount or 0.0 for budget in self._budgets)
        restrictions = Restrictions(item, state, ground)
        self.bans = restrictions.bans()
        specs = goal_specs_of(item, state)
        self._items = self._relevant_items(specs)
        allowed = [*self._allowed(restrictions), *outcomes(ground.waits)]
        moves, self._possible = reachable(allowed, ground.start)
        self.goals = [self._goal(spec, specs) for spec in specs]
        asked = [joined(goal.ways) for goal in self.goals]
        spots = self._spots(restrictions.named(), joined(asked))
        self.relevance = Relevance(ground, moves, spots)
        self.moves = list(self._owned(moves, [self.relevance.actions_for(way) for way in asked]))
        self.read = self.read_by(self.moves, joined(asked))
        self.waits = list(self.waits_among(self.read))

    def _checks(self, specs: list[GoalSpec], still: set[str]) -> list[Check]:
        """Compile the goals. Facts about the objects in `still` are treated as constant."""

        def varies(fact: Fact) -> bool:
            return fact.name in self.state.domain.changeable and still.isdisjoint(fact.arguments)

        compiler = Compiler(self.ground.bits, self.state, varies)
        return [compiler.check(spec.formula, {}) for spec in specs]

    def _relevant_items(self, specs: list[GoalSpec]) -> set[str]:
        """Return the tools, and the items about which a goal asks something that is unmet."""
        if any(isinstance(leaf, Comparison) for d in specs for leaf in leaves(d.formula)):
            raise OutOfScopeError
        start = self.ground.start
        unmet = 0
        for check in self._checks(specs, set()):
            unmet |= check.true & ~start | check.false & start
            for choice in (Check(choices=(choice,)) for choice in check.choices):
                # Other work may undo a choice that holds now, so that another item is needed.
                unmet |= choice.mask if len(check.choices) == 1 or not choice.holds(start) else 0
        named = {self.ground.subject(bit) for bit in each_bit(unmet)}
        items = self.state.universe.members["item"]
        return {name for name in items if name in named or is_any(name, TOOLS, self.state)}

    def _allowed(self, restrictions: Restrictions) -> Iterator[Move]:
        """Yield the moves that are not always barred, each with its duration and barred periods."""
        still = set(self.state.universe.members["item"]) - self._items
        for move in self.ground.moves:
            if still.isdisjoint(move.action.arguments):
                move = move._replace(seconds=paced(move.seconds, self.is_slow))
                barred = restrictions.barred(move)
                if not any(low < 0 and math.isinf(high) for low, high in barred):
                    yield move._replace(barred=barred)

    def _goal(self, spec: GoalSpec, specs: list[GoalSpec]) -> Goal:
        (check,) = self._checks([spec], set(self.state.universe.members["item"]) - self._items)
        earlier = {i: other for i, other in enumerate(specs) if other.name in spec.after}
        later = {i: other for i, other in enumerate(specs) if spec.name in other.after}
        return Goal(
            self._ways(check),
            max(other.opens for other in (spec, *earlier.values())),
            min(other.until for other in (spec, *later.values())),
            sum(1 << index for index in earlier),
            sum(1 << index for index in later),
        )

    def _ways(self, check: Check) -> list[Way]:
        """Return the possible ways to meet a compiled goal: its disjunctive normal form."""
        ways = [Way(check.true, check.false)]
        for choice in check.choices:
            options = [way for option in choice for way in self._ways(option)]
            ways = list(dict.fromkeys(map(joined, itertools.product(ways, options))))
            if len(ways) > _MAX_WAYS:
                raise OutOfScopeError
        true, false = self._possible
        return [way for way in ways if not (way.true & (way.false | ~true) or way.false & ~false)]

    def _spots(self, restricted: set[str], asked: Way) -> set[str]:
        """Return where an item may be put down temporarily.

        One plain surface is enough for a room.
        """
        facts = self.ground.bits.facts(asked.false)
        special = restricted | {fact.arguments[1] for fact in facts if len(fact.arguments) == 2}
        spots: set[str] = set()
        state = self.state
        for room in state.universe.members["room"]:
            fixtures = state.universe.members["fixture"]
            here = [name for name in fixtures if Fact("in_room", (name, room)) in state.facts]
            plain = [f for f in here if f not in special and Fact("surface", (f,)) in state.facts]
            spots.update(plain[:1] or here)
        return spots

    def _owned(self, moves: list[Move], relevant: list[set[Fact]]) -> Iterator[Move]:
        """Yield the relevant moves, each with the goals that it serves and its budget use."""
        for move in moves:
            action = move.action
            owners = sum(1 << index for index, actions in enumerate(relevant) if action in actions)
            if action.name not in WAITS and (owners or action.name in TRAVEL):
                uses = tuple(used_by(action, b.resource or "", self.state) for b in self._budgets)
                yield move._replace(uses=uses, owners=0 if action.name in TRAVEL else owners)

    def read_by(self, moves: Iterable[Move], goal: Way) -> int:
        """Return the facts that matter to these moves, this goal, or a ban that a move breaks."""
        forbidden, _ = joined(Way(ban.mask) for ban in self.bans)
        read = goal.true | goal.false | self.ground.rooms | self.ground.hand
        for move in moves:
            read |= move.true | move.false | move.adds & forbidden
        return read

    def waits_among(self, read: int) -> Iterator[Operator]:
        """Yield the waits that change one of these facts, without their effects on other facts."""
        for wait in self.ground.waits:
            effects = tuple(
                (check, adds & read, deletes & read)
                for check, adds, deletes in wait.conditional
                if (adds | deletes) & read and not check.true & ~self._possible.true
            )
            can_begin = not wait.needs.true & ~self._possible.true
            if can_begin and (effects or (wait.adds | wait.deletes) & read):
                yield wait._replace(conditional=effects)
