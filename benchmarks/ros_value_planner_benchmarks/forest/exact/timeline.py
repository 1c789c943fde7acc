"""The solver's state space: how steps, appliances and the clock change a state."""

import bisect
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ros_value_planner_benchmarks.forest.exact.moves import Move, Way, joined
from ros_value_planner_benchmarks.forest.exact.parts import Part
from ros_value_planner_benchmarks.forest.exact.problem import Problem
from ros_value_planner_benchmarks.forest.goal_specs import ROUNDING


class Node(NamedTuple):
    """A search state, with the node and the move that led to it."""

    time: float
    bits: int
    # A bit for each goal that is done.
    done: int
    # The goals' transient facts that have been true, such as "running". They count as still true,
    # so that an appliance that finishes earlier is never worse.
    seen: int
    # When each wait ends; infinity if it has not begun.
    wait_ends: tuple[float, ...]
    used: tuple[float, ...]
    parent: "Node | None" = None
    # None for idling.
    move: Move | None = None


class Timeline:
    """The state space for some parts of the goals.

    Unless `is_exact` is true, it is a relaxation: every schedule of the whole problem has a
    counterpart here.
    """

    def __init__(self, problem: Problem, parts: Sequence[Part], is_exact: bool) -> None:
        self.problem = problem
        self.parts = parts
        self._goals = problem.goals
        indexes = range(len(self._goals))
        self.ways = [joined(part.way for part in parts if part.goal == i) for i in indexes]
        self.all_done = (1 << len(self._goals)) - 1
        asked = joined(self.ways)
        actions = problem.relevance.actions_for(asked)
        self.moves = [move for move in problem.moves if move.action in actions]
        self.read = problem.read_by(self.moves, asked)
        self.waits = list(problem.waits_among(self.read))
        for wait in self.waits:
            self.read |= wait.reads
        self.transient = asked.true & joined(Way(wait.deletes) for wait in self.waits).true
        # The goals that no step may undo. In a relaxation a goal can be done earlier, and that must
        # not forbid more steps.
        self._kept = [
            (1 << index, goal.before, way)
            for index, (goal, way) in enumerate(zip(self._goals, self.ways, strict=True))
            if is_exact or (way in goal.ways and not goal.after | goal.before)
            if not way.true & self.transient
        ]
        self._not_before_open = [self._own_literals(index) for index in indexes] if is_exact else []
        period_ends = {high for move in self.moves for _, high in move.barred}
        period_ends |= {ban.until for ban in problem.bans} | {goal.opens for goal in self._goals}
        self._period_ends = sorted(period_ends | {math.inf})

    def _own_literals(self, index: int) -> Way:
        """Return the literals that only this goal asks for, and that are unmet at the start."""
        start = self.problem.ground.start
        way = self.ways[index]
        others = joined(self.ways[:index] + self.ways[index + 1 :])
        return Way(way.true & ~start & ~others.true, way.false & start & ~others.false)

    def root(self) -> Node:
        wait_ends = (math.inf,) * len(self.waits)
        used = (0.0,) * len(self.problem.limits)
        return self._update_waits_and_goals(
            Node(0.0, self.problem.ground.start & self.read, 0, 0, wait_ends, used)
        )

    def period(self, time: float) -> int:
        """Return the index of the period that this time is in.

        Nothing that is barred becomes allowed within a period, so in it earlier is never worse.
        """
        return bisect.bisect_right(self._period_ends, time + ROUNDING)

    def is_open(self, index: int, node: Node) -> bool:
        goal = self._goals[index]
        return goal.opens <= node.time + ROUNDING and not goal.after & ~node.done

    def is_finished(self, node: Node) -> bool:
        return node.done == self.all_done and not any(
            node.bits & mask and node.time + ROUNDING < until < math.inf
            for _, until, mask in self.problem.bans
        )

    def ahead(self, node: Node) -> int:
        """Return the facts as they will be when the running waits have ended."""
        bits = node.bits
        for wait, due in zip(self.waits, node.wait_ends, strict=True):
            if due < math.inf:
                bits = wait.applied_to(bits)
        return bits

    def successors(self, node: Node, moves: Sequence[Move]) -> Iterator[Node]:
        """Yield the node after each move that can start now.

        Also yield the node after idling until something changes.
        """
        bits = node.bits
        missing = ~node.bits
        opened = sum(1 << i for i in range(len(self._goals)) if self.is_open(i, node))
        for move in moves:
            if move.true & missing or move.false & bits:
                continue
            is_wanted = not move.owners or move.owners & opened
            if is_wanted:
                after = self._after(node, move, opened)
                if after:
                    yield after
        stop = min((self._period_ends[self.period(node.time)], *node.wait_ends))
        after = self._advance(node, stop) if stop < math.inf else None
        if after:
            yield after._replace(parent=node, move=None)

    def _after(self, node: Node, move: Move, opened: int) -> Node | None:
        """Return the node after this move, or None if the move breaks a constraint."""
        for low, high in move.barred:
            is_lifted = high == math.inf and node.done == self.all_done
            if low + ROUNDING < node.time < high - ROUNDING and not is_lifted:
                return None
        used = node.used
        if any(move.uses):
            used = tuple(map(sum, zip(used, move.uses, strict=True)))
            if any(a > b + ROUNDING for a, b in zip(used, self.problem.limits, strict=True)):
                return None
        for index, (true, false) in enumerate(self._not_before_open):
            if not opened >> index & 1 and (move.adds & true or move.deletes & false):
                return None
        end = self._advance(node, node.time + move.seconds)
        if end is None:
            return None
        bits = (end.bits & ~move.deletes | move.adds) & self.read
        for goal, later, way in self._kept:
            is_kept = end.done & goal and not later & ~end.done
            if is_kept and way.holds(end.bits) and not way.holds(bits):
                return None
        return self._update_waits_and_goals(
            Node(end.time, bits, end.done, end.seen, end.wait_ends, used, node, move)
        )

    def _advance(self, node: Node, until: float) -> Node | None:
        """Let time pass. Return None if a ban is broken or a deadline is missed meanwhile."""
        while node.time < until:
            now = node.time
            bits = node.bits
            done = node.done
            time = min((until, self._period_ends[self.period(now)], *node.wait_ends))
            for opens, ends, mask in self.problem.bans:
                is_broken = bits & mask and now + ROUNDING < ends and opens + ROUNDING < time
                if is_broken and (ends < math.inf or done != self.all_done):
                    return None
            for index, goal in enumerate(self._goals):
                if goal.until + ROUNDING < time and not done >> index & 1:
                    return None
            for wait, due in zip(self.waits, node.wait_ends, strict=True):
                if due <= time:
                    bits = wait.applied_to(bits) & self.read
            is_eventful = bits != node.bits or self.period(time) != self.period(now)
            node = Node(time, bits, done, node.seen, node.wait_ends, node.used)
            node = self._update_waits_and_goals(node) if is_eventful else node
        return node

    def _update_waits_and_goals(self, node: Node) -> Node:
        """Return the node with its waits started or stopped, and its finished goals marked."""
        time = node.time
        bits = node.bits
        done = node.done
        wait_ends = tuple(
            min(due, time + wait.seconds) if wait.needs.holds(bits) else math.inf
            for wait, due in zip(self.waits, node.wait_ends, strict=True)
        )
        seen = node.seen | (bits & self.transient)
        for index, (goal, way) in enumerate(zip(self._goals, self.ways, strict=True)):
            is_open = goal.opens <= time + ROUNDING and not goal.after & ~done
            if is_open and (bits | seen) & way.true == way.true and not bits & way.false:
                done |= 1 << index
        return Node(time, bits, done, seen, wait_ends, node.used, node.parent, node.move)
