"""How steps, appliances and the clock change a state, with some parts of the goals asked for."""

import bisect
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ros_value_planner_benchmarks.forest.demands import ROUNDING
from ros_value_planner_benchmarks.forest.exact.moves import Move, Way, joined
from ros_value_planner_benchmarks.forest.exact.parts import Part
from ros_value_planner_benchmarks.forest.exact.problem import Problem


class Node(NamedTuple):
    time: float
    bits: int
    # A bit for each goal that is done.
    done: int
    # Facts of a goal that pass by themselves, and have held. They count as holding still, so
    # that an appliance that finishes sooner is never worse.
    seen: int
    # When each wait ends; infinity if it has not begun.
    dues: tuple[float, ...]
    used: tuple[float, ...]
    parent: "Node | None" = None
    # None for idling.
    move: Move | None = None


class Timeline:
    """Unless it `is_whole`, it is a relaxation: every schedule of the whole has one here."""

    def __init__(self, problem: Problem, parts: Sequence[Part], is_whole: bool) -> None:
        self.problem, self.parts, self._goals = problem, parts, problem.goals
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
        self.fleeting = asked.true & joined(Way(wait.deletes) for wait in self.waits).true
        # Leaving parts out can make a goal done sooner, which must not forbid more.
        self._kept = [
            (1 << index, goal.before, way)
            for index, (goal, way) in enumerate(zip(self._goals, self.ways, strict=True))
            if is_whole or (way in goal.ways and not goal.after | goal.before)
            if not way.true & self.fleeting
        ]
        self._untimely = [self._own_literals(index) for index in indexes] if is_whole else []
        stops = {high for move in self.moves for _, high in move.barred}
        stops |= {taboo.until for taboo in problem.taboos} | {goal.opens for goal in self._goals}
        self._stops = sorted(stops | {math.inf})

    def _own_literals(self, index: int) -> Way:
        start, way = self.problem.ground.start, self.ways[index]
        others = joined(self.ways[:index] + self.ways[index + 1 :])
        return Way(way.true & ~start & ~others.true, way.false & start & ~others.false)

    def root(self) -> Node:
        dues, used = (math.inf,) * len(self.waits), (0.0,) * len(self.problem.limits)
        return self._settled(Node(0.0, self.problem.ground.start & self.read, 0, 0, dues, used))

    def period(self, time: float) -> int:
        """Nothing barred becomes allowed within a period, so there sooner is never worse."""
        return bisect.bisect_right(self._stops, time + ROUNDING)

    def is_open(self, index: int, node: Node) -> bool:
        goal = self._goals[index]
        return goal.opens <= node.time + ROUNDING and not goal.after & ~node.done

    def is_finished(self, node: Node) -> bool:
        return node.done == self.all_done and not any(
            node.bits & mask and node.time + ROUNDING < until < math.inf
            for _, until, mask in self.problem.taboos
        )

    def ahead(self, node: Node) -> int:
        """The facts once the waits under way are over."""
        bits = node.bits
        for wait, due in zip(self.waits, node.dues, strict=True):
            if due < math.inf:
                bits = wait.applied_to(bits)
        return bits

    def successors(self, node: Node, moves: Sequence[Move]) -> Iterator[Node]:
        """After each of `moves` that can begin now, and after idling until something changes."""
        bits, missing = node.bits, ~node.bits
        opened = sum(1 << i for i in range(len(self._goals)) if self.is_open(i, node))
        for move in moves:
            if move.true & missing or move.false & bits:
                continue
            is_wanted = not move.owners or move.owners & opened
            if is_wanted and (after := self._after(node, move, opened)):
                yield after
        stop = min((self._stops[self.period(node.time)], *node.dues))
        if stop < math.inf and (after := self._passed(node, stop)):
            yield Node(*after[:6], node)

    def _after(self, node: Node, move: Move, opened: int) -> Node | None:
        for low, high in move.barred:
            is_lifted = high == math.inf and node.done == self.all_done
            if low + ROUNDING < node.time < high - ROUNDING and not is_lifted:
                return None
        used = node.used
        if any(move.uses):
            used = tuple(map(sum, zip(used, move.uses, strict=True)))
            if any(a > b + ROUNDING for a, b in zip(used, self.problem.limits, strict=True)):
                return None
        for index, (true, false) in enumerate(self._untimely):
            if not opened >> index & 1 and (move.adds & true or move.deletes & false):
                return None
        if (end := self._passed(node, node.time + move.seconds)) is None:
            return None
        bits = (end.bits & ~move.deletes | move.adds) & self.read
        for goal, later, way in self._kept:
            is_kept = end.done & goal and not later & ~end.done
            if is_kept and way.holds(end.bits) and not way.holds(bits):
                return None
        return self._settled(Node(end.time, bits, end.done, end.seen, end.dues, used, node, move))

    def _passed(self, node: Node, until: float) -> Node | None:
        """None if a taboo is broken or a deadline missed on the way."""
        while node.time < until:
            now, bits, done = node[:3]
            time = min((until, self._stops[self.period(now)], *node.dues))
            for opens, ends, mask in self.problem.taboos:
                is_broken = bits & mask and now + ROUNDING < ends and opens + ROUNDING < time
                if is_broken and (ends < math.inf or done != self.all_done):
                    return None
            for index, goal in enumerate(self._goals):
                if goal.until + ROUNDING < time and not done >> index & 1:
                    return None
            for wait, due in zip(self.waits, node.dues, strict=True):
                if due <= time:
                    bits = wait.applied_to(bits) & self.read
            is_eventful = bits != node.bits or self.period(time) != self.period(now)
            node = Node(time, bits, done, node.seen, node.dues, node.used)
            node = self._settled(node) if is_eventful else node
        return node

    def _settled(self, node: Node) -> Node:
        """With the waits that begin or end now, and the goals that are now done."""
        time, bits, done, seen, dues = node[:5]
        dues = tuple(
            min(due, time + wait.seconds) if wait.needs.holds(bits) else math.inf
            for wait, due in zip(self.waits, dues, strict=True)
        )
        seen |= bits & self.fleeting
        for index, (goal, way) in enumerate(zip(self._goals, self.ways, strict=True)):
            is_open = goal.opens <= time + ROUNDING and not goal.after & ~done
            if is_open and (bits | seen) & way.true == way.true and not bits & way.false:
                done |= 1 << index
        return Node(time, bits, done, seen, dues, *node[5:])
