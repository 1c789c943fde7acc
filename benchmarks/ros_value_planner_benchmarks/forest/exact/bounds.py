"""Lower bounds on time and resources, which show that a state leads to no schedule."""

import math
from collections.abc import Iterable

from ros_value_planner.world.facts import Fact
from ros_value_planner_benchmarks.forest.demands import ROUNDING
from ros_value_planner_benchmarks.forest.exact.parts import CYCLE, Estimate, Least, Part
from ros_value_planner_benchmarks.forest.exact.timeline import Node, Timeline

# A part, with the least that it takes by the means that are left to it.
_Need = tuple[Part, Estimate, Least]


class Bounds:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._problem = timeline, timeline.problem
        self._goals = timeline.problem.goals
        self._deadlines = sorted({goal.until for goal in self._goals} - {math.inf})
        starts = {m.action.arguments[0]: m for m in timeline.moves if m.action.name == "start"}
        self._machines = {
            wait.action: (index, wait.seconds, starts[wait.action.arguments[0]])
            for index, wait in enumerate(timeline.waits)
            if wait.action.name == CYCLE and wait.action.arguments[0] in starts
        }

    def is_hopeless(self, node: Node) -> bool:
        ahead, needs = self._timeline.ahead(node), list[_Need]()
        cycle_ends = {machine: self._cycle_end(machine, node) for machine in self._machines}
        for part in self._timeline.parts:
            if node.done >> part.goal & 1 or part.way.true & node.seen:
                continue
            estimate = part.estimate(part.view(ahead))
            soonest = min((cycle_ends.get(m, math.inf) for m in part.machines), default=math.inf)
            may_run = soonest < math.inf and soonest <= self._goals[part.goal].until + ROUNDING
            least = estimate.by_any_means if may_run else estimate.by_hand
            if least.work == math.inf:
                return True
            if least.span:
                needs.append((part, estimate, least))
        return self._is_doomed(node) or self._is_late(node, needs) or self._is_dear(node, needs)

    def _cycle_end(self, machine: Fact, node: Node) -> float:
        """The soonest that a cycle not yet begun can end."""
        index, seconds, start = self._machines[machine]
        amounts = zip(node.used, start.uses, self._problem.limits, strict=True)
        if any(used + more > limit + ROUNDING for used, more, limit in amounts):
            return math.inf
        begins = (node.dues[index] if node.dues[index] < math.inf else node.time) + start.seconds
        for opens, until, mask in sorted(self._problem.taboos):
            if mask & (start.adds | start.true) and begins + ROUNDING < until:
                ends = begins + seconds if mask & start.adds else begins
                begins = until if ends > opens + ROUNDING else begins
        return begins + seconds

    def _is_doomed(self, node: Node) -> bool:
        """An appliance cannot be stopped before a taboo on it begins."""
        return any(
            mask & wait.deletes and opens + ROUNDING < due and node.time + ROUNDING < until
            for wait, due in zip(self._timeline.waits, node.dues, strict=True)
            if due < math.inf
            for opens, until, mask in self._problem.taboos
            if until < math.inf
        )

    def _is_late(self, node: Node, needs: list[_Need]) -> bool:
        for deadline in self._deadlines:
            due = (
                (p, least.work) for p, _, least in needs if self._goals[p.goal].until <= deadline
            )
            if (work := _total(due)) and node.time + work > deadline + ROUNDING:
                return True
        ends: dict[int, float] = {}
        for index, goal in enumerate(self._goals):
            if goal.until < math.inf and not node.done >> index & 1:
                earlier = (end for other, end in ends.items() if goal.after >> other & 1)
                opens = max(node.time, goal.opens, *earlier)
                own = [need for need in needs if need[0].goal == index]
                ends[index] = max(opens, self._end(own, node.time))
                if opens > node.time:
                    exclusive = [need for need in own if need[0].is_exclusive]
                    ends[index] = max(ends[index], self._end(exclusive, opens))
                if ends[index] > goal.until + ROUNDING:
                    return True
        return False

    def _end(self, needs: list[_Need], begins: float) -> float:
        seconds = _total((part, least.work) for part, _, least in needs)
        seconds = max([seconds, *(least.span for _, _, least in needs)])
        # The last of what only a machine can do goes in after all the rest.
        if loads := [(part, e.loading) for part, e, _ in needs if e.by_hand.work == math.inf]:
            cycle = min(seconds for _, seconds, _ in self._machines.values())
            seconds = max(seconds, _total(loads) + cycle)
        return begins + seconds

    def _is_dear(self, node: Node, needs: list[_Need]) -> bool:
        if not self._problem.limits:
            return False
        # A family counts once, and goes with the machines that could serve it.
        families: dict[str, list[_Need]] = {}
        for need in needs:
            families.setdefault(need[0].family, []).append(need)
        groups: dict[frozenset[Fact], list[_Need]] = {}
        for family in families.values():
            machines = frozenset(m for need in family for m in need[0].machines)
            for overlapping in [other for other in groups if other & machines or other == machines]:
                machines, family = machines | overlapping, family + groups.pop(overlapping)
            groups[machines] = family
        for index, limit in enumerate(self._problem.limits):
            used = node.used[index]
            for machines, group in groups.items():
                starts = [
                    self._machines[m][2].uses[index] for m in machines & self._machines.keys()
                ]
                by_hand = _total((part, e.by_hand.uses[index]) for part, e, _ in group)
                besides = _total((part, least.uses[index]) for part, _, least in group)
                used += min(by_hand, min(starts, default=math.inf) + besides)
            if used > limit + ROUNDING:
                return True
        return False


def _total(amounts: Iterable[tuple[Part, float]]) -> float:
    """Parts of one family may share their steps, and those of two cannot."""
    most: dict[str, float] = {}
    for part, amount in amounts:
        if amount > most.get(part.family, 0.0):
            most[part.family] = amount
    return sum(most.values())
