"""One small planning problem over bits, and the search that solves it."""

import heapq
from collections.abc import Iterable
from typing import Any, NamedTuple

from ros_value_planner.planning.bits import Check
from ros_value_planner.planning.operators import Operator

_MAX_STATES = 20_000

# What an operator needs to be true and false, and what it uses of all that is to be left tidy.
Move = tuple[int, int, int, Operator]


class QuickPlan(NamedTuple):
    operators: tuple[Operator, ...]
    seconds: float
    # The bits that it used, of those that are to be left as they should be.
    used: int


class Layout(NamedTuple):
    """The bits that say where the robot is, and those that are about doors alone."""

    position: int
    doors: int


class SearchProblem:
    """One goal, the few actions that bear on it, and the quickest way from any state."""

    def __init__(
        self,
        goal: Check,
        operators: Iterable[Operator],
        tidy: Check,
        layout: Layout,
        max_states: int = _MAX_STATES,
    ) -> None:
        self._goal, self._layout, self._max_states = goal, layout, max_states
        self._tidy = Check(tidy.true & ~goal.mask, tidy.false & ~goal.mask)
        self.operators = _relevant(list(operators), goal, self._tidy)
        self.adds, self.writes, self.mask = 0, 0, goal.mask
        for operator in self.operators:
            adds, deletes = operator.may_change
            self.adds |= adds
            self.writes |= adds | deletes
            self.mask |= adds | deletes | operator.reads
        # The part of `mask` that matters whichever way the robot goes.
        self.own_mask = self.mask
        self._by_position: dict[int, list[Move]] = {}
        self._solved: dict[tuple[int, int, Check], QuickPlan | None] = {}

    def sketch(self, bits: int, spare: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        """It tidies up what it uses, but for `spare`, and enters no state where `banned` holds."""
        key = bits & (self.mask | banned_mask), spare, banned
        if key not in self._solved:
            tidy = self._tidy.mask & ~spare
            self._solved[key] = self._search(key[0], tidy, banned, banned_mask)
        return self._solved[key]

    def _search(self, start: int, tidy: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        goal, should = self._goal, self._tidy.true
        # The doors left open on the way do not tell states apart, or there would be too many.
        doors = self._layout.doors & ~goal.mask & ~banned_mask
        queue: list[tuple[float, int, int, int, int, Any]] = [(0.0, 0, start, 0, 0, None)]
        seen: set[tuple[int, int, int]] = set()
        serial = 0
        while queue and len(seen) < self._max_states:
            seconds, _, bits, used, swung, trail = heapq.heappop(queue)
            if (key := (bits & ~doors, used, swung)) in seen:
                continue
            seen.add(key)
            if goal.holds(bits) and not (bits ^ should) & used & tidy:
                return QuickPlan(_unwound(trail), seconds, used)
            for true, false, uses, operator in self._moves(bits, trail and trail[0]):
                if bits & true != true or bits & false:
                    continue
                if operator.needs.choices and not operator.needs.holds(bits):
                    continue
                after = operator.applied_to(bits)
                key = after & ~doors, used | uses, (bits ^ after) & doors
                if key not in seen and not (banned_mask and banned.holds(after)):
                    serial += 1
                    cost = seconds + operator.seconds
                    heapq.heappush(queue, (cost, serial, after, key[1], key[2], (operator, trail)))
        return None

    def _moves(self, bits: int, last: Operator | None) -> list[Move]:
        here = bits & self._layout.position
        if here not in self._by_position:
            elsewhere, tidy = self._layout.position & ~here, self._tidy.mask
            self._by_position[here] = [
                (o.needs.true, o.needs.false, (o.needs.mask | o.adds | o.deletes) & tidy, o)
                for o in self.operators
                if not o.needs.true & elsewhere
            ]
        return self._by_position[here]


def _unwound(trail: Any) -> tuple[Operator, ...]:
    operators = []
    while trail:
        operator, trail = trail
        operators.append(operator)
    return tuple(reversed(operators))


def _relevant(operators: list[Operator], goal: Check, tidy: Check) -> list[Operator]:
    """Those that lead to the goal, or that put right what one of them uses."""
    true, false = _wanted(goal)
    kept: dict[int, Operator] = {}
    size = -1
    while size < len(kept):
        size = len(kept)
        for index, operator in enumerate(operators):
            adds, deletes = operator.may_change
            if useful := adds & true | deletes & false:
                kept[index] = operator
                # Opening a door needs it shut, but that is no reason to shut it.
                own = 0 if useful & (useful - 1) else useful
                needs_true, needs_false = _wanted(operator.needs)
                used = operator.needs.mask | operator.adds | operator.deletes
                conditions = operator.reads & ~operator.needs.mask
                true |= needs_true & ~own | used & tidy.true | conditions
                false |= needs_false & ~own | used & tidy.false | conditions
    return [kept[index] for index in sorted(kept)]


def _wanted(check: Check) -> tuple[int, int]:
    either = Check(choices=check.choices).mask
    return check.true | either, check.false | either
