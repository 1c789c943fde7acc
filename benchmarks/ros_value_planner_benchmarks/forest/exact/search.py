"""Exhaustive search of a timeline, earliest state first."""

import heapq
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence

from ros_value_planner_benchmarks.forest.exact.moves import Move
from ros_value_planner_benchmarks.forest.exact.timeline import Node, Timeline


def explore(
    timeline: Timeline,
    root: Node,
    moves: Sequence[Move],
    is_dead_end: Callable[[Node], bool] = lambda _: False,
) -> Iterator[Node]:
    """Yield every state that `moves` and idling lead to, unless an earlier one dominates it."""
    ties = itertools.count()
    queue = [(root.time, next(ties), root)]
    fronts: dict[tuple[int, ...], list[tuple[float, ...]]] = {}

    def is_new(node: Node) -> bool:
        front = fronts.setdefault((node.bits, node.done, node.seen, timeline.period(node.time)), [])
        costs = (node.time, *node.wait_ends, *node.used)
        if any(all(map(operator.le, other, costs)) for other in front):
            return False
        front.append(costs)
        return True

    is_new(root)
    while queue:
        node = heapq.heappop(queue)[2]
        yield node
        if not is_dead_end(node):
            for after in filter(is_new, timeline.successors(node, moves)):
                heapq.heappush(queue, (after.time, next(ties), after))
