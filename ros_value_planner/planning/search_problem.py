"""A small planning problem over bits, and the uniform-cost search that solves it."""

import heapq
from collections.abc import Iterable
from typing import Any, NamedTuple

from ros_value_planner.planning.bits import Check
from ros_value_planner.planning.operators import Operator

_MAX_STATES = 20_000

# An operator, prepared for the search loop: the bits that it needs set, the bits that it needs
# clear, the tidy bits that it uses, and the operator itself.
Move = tuple[int, int, int, Operator]


class QuickPlan(NamedTuple):
    """A plan that ignores numeric conditions, and so has not been validated."""

    operators: tuple[Operator, ...]
    seconds: float
    # The tidy bits that the plan uses.
    used: int


class Layout(NamedTuple):
    """The bits that say where the robot is, and the bits that describe only doors."""

    position: int
    doors: int


class SearchProblem:
    """One goal and the operators that are relevant to it. It can be solved from any state.

    `tidy` gives the value in which a plan must leave a bit if it uses that bit. For example, a
    fridge that the plan opens must be closed at the end.
    """

    def __init__(
        self,
        goal: Check,
        operators: Iterable[Operator],
        tidy: Check,
        layout: Layout,
        max_states: int = _MAX_STATES,
    ) -> None:
        self._goal = goal
        self._layout = layout
        self._max_states = max_states
        self._tidy = Check(tidy.true & ~goal.mask, tidy.false & ~goal.mask)
        self.operators = _relevant_operators(list(operators), goal, self._tidy)
        self.adds = 0
        self.writes = 0
        self.mask = goal.mask
        for operator in self.operators:
            adds, deletes = operator.may_change
            self.adds |= adds
            self.writes |= adds | deletes
            self.mask |= adds | deletes | operator.reads
        # The part of `mask` that matters on any route that the robot takes.
        self.own_mask = self.mask
        self._by_position: dict[int, list[Move]] = {}
        self._solved: dict[tuple[int, int, Check], QuickPlan | None] = {}

    def solve(self, bits: int, spare: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        """Return the quickest plan from `bits`, or None if none is found within the state limit.

        The plan restores the tidy bits that it uses, except those in `spare`. It enters no state in
        which `banned` holds. `banned_mask` is `banned.mask`. Results are cached.
        """
        key = bits & (self.mask | banned_mask), spare, banned
        if key not in self._solved:
            tidy = self._tidy.mask & ~spare
            self._solved[key] = self._search(key[0], tidy, banned, banned_mask)
        return self._solved[key]

    def _search(self, start: int, tidy: int, banned: Check, banned_mask: int) -> QuickPlan | None:
        goal = self._goal
        tidy_values = self._tidy.true
        # States that differ only in the doors that were left open on the way count as one state.
        # Otherwise there would be too many.
        doors = self._layout.doors & ~goal.mask & ~banned_mask
        # Each entry: seconds, tie-breaker, state, tidy bits used, doors just changed, path.
        queue: list[tuple[float, int, int, int, int, Any]] = [(0.0, 0, start, 0, 0, None)]
        seen: set[tuple[int, int, int]] = set()
        serial = 0
        while queue and len(seen) < self._max_states:
            seconds, _, bits, used, doors_changed, path = heapq.heappop(queue)
            if (key := (bits & ~doors, used, doors_changed)) in seen:
                continue
            seen.add(key)
            if goal.holds(bits) and not (bits ^ tidy_values) & used & tidy:
                return QuickPlan(_path_of(path), seconds, used)
            for true, false, uses, operator in self._moves(bits, path and path[0]):
                if bits & true != true or bits & false:
                    continue
                if operator.needs.choices and not operator.needs.holds(bits):
                    continue
                after = operator.applied_to(bits)
                key = after & ~doors, used | uses, (bits ^ after) & doors
                if key not in seen and not (banned_mask and banned.holds(after)):
                    serial += 1
                    cost = seconds + operator.seconds
                    heapq.heappush(queue, (cost, serial, after, key[1], key[2], (operator, path)))
        return None

    def _moves(self, bits: int, last: Operator | None) -> list[Move]:
        """Return the moves that the robot's position allows. `last` is the previous operator."""
        here = bits & self._layout.position
        if here not in self._by_position:
            elsewhere = self._layout.position & ~here
            tidy = self._tidy.mask
            self._by_position[here] = [
                (op.needs.true, op.needs.false, (op.needs.mask | op.adds | op.deletes) & tidy, op)
                for op in self.operators
                if not op.needs.true & elsewhere
            ]
        return self._by_position[here]


def _path_of(path: Any) -> tuple[Operator, ...]:
    """Turn a linked list of (last operator, earlier path) into operators in plan order."""
    operators = []
    while path:
        operator, path = path
        operators.append(operator)
    return tuple(reversed(operators))


def _relevant_operators(operators: list[Operator], goal: Check, tidy: Check) -> list[Operator]:
    """Return the operators that lead to the goal, or restore a tidy bit that those use."""
    true, false = _needed_bits(goal)
    kept: dict[int, Operator] = {}
    size = -1
    while size < len(kept):
        size = len(kept)
        for index, operator in enumerate(operators):
            adds, deletes = operator.may_change
            if useful := adds & true | deletes & false:
                kept[index] = operator
                # Opening a door needs it to be closed, but that does not make closing relevant.
                own = useful if useful.bit_count() == 1 else 0
                needs_true, needs_false = _needed_bits(operator.needs)
                used = operator.needs.mask | operator.adds | operator.deletes
                conditions = operator.reads & ~operator.needs.mask
                true |= needs_true & ~own | used & tidy.true | conditions
                false |= needs_false & ~own | used & tidy.false | conditions
    return [kept[index] for index in sorted(kept)]


def _needed_bits(check: Check) -> tuple[int, int]:
    """Return the bits that the check may need set, and the bits that it may need clear."""
    either = Check(choices=check.choices).mask
    return check.true | either, check.false | either
