"""Quick greedy attempts at a schedule, one errand at a time. A failed attempt proves nothing.

An errand is work on one part that ends with the robot's hand free.
"""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ros_value_planner_benchmarks.forest.exact.bounds import Bounds
from ros_value_planner_benchmarks.forest.exact.moves import PUTS, TRAVEL, Move
from ros_value_planner_benchmarks.forest.exact.parts import Method, Part
from ros_value_planner_benchmarks.forest.exact.search import explore
from ros_value_planner_benchmarks.forest.exact.timeline import Node, Timeline
from ros_value_planner_benchmarks.forest.trace import WAITS

_PREPARATIONS = ("open", "close", "switch_on")
_CLOSINGS = ("start", "close", "close_door", "switch_off")
_METHODS = [
    Method(machines, avoids_barred) for avoids_barred in (False, True) for machines in (False, True)
]
_MAX_ERRANDS = 80
_MAX_DETOUR_STATES = 400


class _Strategy(NamedTuple):
    """The random choices of one attempt."""

    # The indexes of the goals, the most urgent first.
    order: list[int]
    methods: dict[Part, list[Method]]
    # How long the robot waits for an urgent goal before it works on another.
    max_idle_seconds: float
    # Whether it closes and starts things only when no goal has other work.
    batches: bool


class GreedyScheduler:
    """Builds schedules for one timeline greedily."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._bounds = Bounds(timeline)
        self._hand = timeline.problem.ground.hand
        self._travel = [move for move in timeline.moves if move.action.name in TRAVEL]
        self._holdings = sum({move.adds for move in timeline.moves if move.deletes & self._hand})
        # The start and end of each errand tried. Keeping the start stops its id from being reused.
        self._known: dict[tuple[int, Part, Method], tuple[Node, Node | None]] = {}
        self._root = timeline.root()

    def attempt(self, seed: int) -> Node | None:
        """Return the last node of a schedule, or None if this seed's strategy finds none."""
        strategy = self._strategy(seed)
        node = self._root
        for _ in range(_MAX_ERRANDS):
            if self._timeline.is_finished(node):
                return node
            chosen = self._choose(node, strategy)
            if chosen is None:
                return None
            node = chosen
        return None

    def _strategy(self, seed: int) -> _Strategy:
        rng = random.Random(seed)
        goals = self._timeline.problem.goals
        order = rng.sample(range(len(goals)), len(goals))
        if seed < 2 or rng.random() < 0.5:
            order.sort(key=lambda index: goals[index].until)
        by_goal = [rng.sample(_METHODS, len(_METHODS)) for _ in goals]
        if seed < 2:
            by_goal = [_METHODS[seed:] + _METHODS[:seed] for _ in goals]
        is_mixed = seed >= 2 and rng.random() < 0.25
        methods = {
            part: rng.sample(_METHODS, len(_METHODS)) if is_mixed else by_goal[part.goal]
            for part in self._timeline.parts
        }
        return _Strategy(order, methods, rng.choice((0.0, 60.0, 200.0, 700.0)), rng.random() < 0.3)

    def _choose(self, node: Node, strategy: _Strategy) -> Node | None:
        """Return the node after the best next errand or wait, or None if there is none."""
        postponed: list[tuple[bool, Node]] = []
        for goal in strategy.order:
            options = []
            for end in self._options(node, goal, strategy):
                steps = list(_steps_since(end, node))
                idle = end.time - node.time - sum(move.seconds for move in steps)
                is_closing = steps[0].action.name in _CLOSINGS
                if idle > strategy.max_idle_seconds + 1 or (is_closing and strategy.batches):
                    postponed.append((idle > strategy.max_idle_seconds + 1, end))
                else:
                    options.append((is_closing, end))
            if options:
                return _soonest(options)
        is_over = self._timeline.is_finished
        waited = self._reach(node, [], lambda end: end.done != node.done or is_over(end))
        if waited:
            postponed.append((True, waited))
        return _soonest(postponed) if postponed else None

    def _options(self, node: Node, goal: int, strategy: _Strategy) -> Iterator[Node]:
        """Yield the node after each errand that could advance this goal now."""
        if node.done >> goal & 1 or self._timeline.problem.goals[goal].after & ~node.done:
            return
        for part in self._timeline.parts:
            if part.goal == goal and not part.way.true & node.seen:
                for method in strategy.methods[part]:
                    key = (id(node), part, method)
                    if key not in self._known:
                        self._known[key] = node, self._errand(node, part, method)
                    if end := self._known[key][1]:
                        yield end
                    # A thing that is already in a machine stays there while the rest is loaded.
                    steps = part.next_steps(self._timeline.ahead(node), method)
                    if end or any(step.action.name in WAITS for step in steps):
                        break

    def _errand(self, start: Node, part: Part, method: Method) -> Node | None:
        """Work on `part` until the hand is free again. Return None if that fails."""
        timeline = self._timeline
        node = start
        while node is start or not (node.bits & self._hand or timeline.is_finished(node)):
            ahead = timeline.ahead(node)
            steps = [s for move in part.next_steps(ahead, method) for s in self._steps(move, node)]
            if not steps and node is not start:
                if part.way.true & node.bits & self._holdings:
                    break
                steps = [
                    m for m in timeline.moves if m.action.name in PUTS and m.deletes & node.bits
                ]
            if not steps:
                return None
            after = self._take(node, steps, part, ahead & part.own)
            if after is None:
                return None
            node = after
        return None if self._bounds.is_dead_end(node) or self._is_trapped(node) else node

    def _steps(self, move: Move, node: Node) -> list[Move]:
        """Return the move itself or, if it is a wait, the steps that start that wait."""
        if move.action.name not in WAITS:
            return [move]
        return [other for other in self._timeline.moves if other.adds & move.true & ~node.bits]

    def _take(self, node: Node, steps: list[Move], part: Part, awaited: int) -> Node | None:
        """Return the earliest node after one of `steps`, taken once the part's waits have ended."""
        timeline = self._timeline

        def is_taken(end: Node) -> bool:
            before = end.parent
            if end is node or before is None or end.move not in steps:
                return False
            is_ready = before.bits & part.own == awaited or end.move.action.name in _CLOSINGS
            return is_ready and timeline.is_open(part.goal, before)

        preparations = [
            move
            for move in timeline.moves
            if move.action.name in _PREPARATIONS and move not in steps
            if any(move.adds & step.true or move.deletes & step.false for step in steps)
        ]
        return self._reach(node, [*steps, *preparations], is_taken, steps)

    def _reach(
        self,
        node: Node,
        moves: list[Move],
        is_wanted: Callable[[Node], bool],
        last: Sequence[Move] = (),
    ) -> Node | None:
        """Return the earliest wanted node that `moves` and travel lead to.

        No move follows one of `last`.
        """

        def is_dead_end(end: Node) -> bool:
            return end is not node and end.move in last

        states = explore(self._timeline, node, [*moves, *self._travel], is_dead_end)
        return next(filter(is_wanted, itertools.islice(states, _MAX_DETOUR_STATES)), None)

    def _is_trapped(self, node: Node) -> bool:
        """Return whether the robot can no longer leave a room before it becomes forbidden."""
        here = node.bits & self._timeline.problem.ground.rooms
        bans = self._timeline.problem.bans
        if not any(mask & here and node.time < until for _, until, mask in bans):
            return False
        is_over = self._timeline.is_finished
        return self._reach(node, [], lambda end: is_over(end) or not end.bits & here) is None


def _steps_since(node: Node, start: Node) -> Iterator[Move]:
    """Yield the steps from `start` to `node`, the last one first."""
    while node is not start and node.parent:
        if node.move:
            yield node.move
        node = node.parent


def _soonest(options: list[tuple[bool, Node]]) -> Node:
    return min(options, key=lambda option: (option[0], option[1].time))[1]
