"""Lower bounds on time and resources, which show that a state leads to no schedule."""

import math
from collections.abc import Iterable

from ros_value_planner.world.facts import Fact
from ros_value_planner_benchmarks.forest.exact.parts import CYCLE, Cost, Estimate, Part
from ros_value_planner_benchmarks.forest.exact.timeline import Node, Timeline
from ros_value_planner_benchmarks.forest.goal_specs import ROUNDING

# An unfinished part, its estimate, and its lowest cost by the means that are still available.
_Need = tuple[Part, Estimate, Cost]


class Bounds:
    """Prunes the search of one timeline with lower bounds."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._problem = timeline.problem
        self._goals = timeline.problem.goals
        self._deadlines = sorted({goal.until for goal in self._goals} - {math.inf})
        starts = {m.action.arguments[0]: m for m in timeline.moves if m.action.name == "start"}
        self._machines = {
            wait.action: (index, wait.seconds, starts[wait.action.arguments[0]])
            for index, wait in enumerate(timeline.waits)
            if wait.action.name == CYCLE and wait.action.arguments[0] in starts
        }

    def is_dead_end(self, node: Node) -> bool:
        """Return True if the bounds prove that no schedule continues from this node."""
        ahead = self._timeline.ahead(node)
        needs: list[_Need] = []
        cycle_ends = {machine: self._cycle_end(machine, node) for machine in self._machines}
        for part in self._timeline.parts:
            if node.done >> part.goal & 1 or part.way.true & node.seen:
                continue
            estimate = part.estimate(part.view(ahead))
            soonest = min((cycle_ends.get(m, math.inf) for m in part.machines), default=math.inf)
            may_run = soonest < math.inf and soonest <= self._goals[part.goal].until + ROUNDING
            cost = estimate.by_any_means if may_run else estimate.by_hand
            if cost.work == math.inf:
                return True
            if cost.span:
                needs.append((part, estimate, cost))
        return (
            self._will_break_ban(node)
            or self._is_late(node, needs)
            or self._is_over_budget(node, needs)
        )

    def _cycle_end(self, machine: Fact, node: Node) -> float:
        """Return the earliest time at which a new cycle of this machine can end."""
        index, seconds, start = self._machines[machine]
        amounts = zip(node.used, start.uses, self._problem.limits, strict=True)
        if any(used + more > limit + ROUNDING for used, more, limit in amounts):
            return math.inf
        begins = (
            node.wait_ends[index] if node.wait_ends[index] < math.inf else node.time
        ) + start.seconds
        for opens, until, mask in sorted(self._problem.bans):
            if mask & (start.adds | start.true) and begins + ROUNDING < until:
                ends = begins + seconds if mask & start.adds else begins
                begins = until if ends > opens + ROUNDING else begins
        return begins + seconds

    def _will_break_ban(self, node: Node) -> bool:
        """Return whether an appliance will still be running when a ban on it begins."""
        return any(
            mask & wait.deletes and opens + ROUNDING < due and node.time + ROUNDING < until
            for wait, due in zip(self._timeline.waits, node.wait_ends, strict=True)
            if due < math.inf
            for opens, until, mask in self._problem.bans
            if until < math.inf
        )

    def _is_late(self, node: Node, needs: list[_Need]) -> bool:
        """Return whether some deadline can no longer be met."""
        for deadline in self._deadlines:
            due = ((p, cost.work) for p, _, cost in needs if self._goals[p.goal].until <= deadline)
            work = _total(due)
            if work and node.time + work > deadline + ROUNDING:
                return True
        ends: dict[int, float] = {}
        for index, goal in enumerate(self._goals):
            if goal.until < math.inf and not node.done >> index & 1:
                earlier = (end for other, end in ends.items() if goal.after >> other & 1)
                opens = max(node.time, goal.opens, *earlier)
                own = [need for need in needs if need[0].goal == index]
                ends[index] = max(opens, self._earliest_end(own, node.time))
                if opens > node.time:
                    exclusive = [need for need in own if need[0].is_exclusive]
                    ends[index] = max(ends[index], self._earliest_end(exclusive, opens))
                if ends[index] > goal.until + ROUNDING:
                    return True
        return False

    def _earliest_end(self, needs: list[_Need], begins: float) -> float:
        """Return the earliest time at which these parts can be done, if work starts at `begins`."""
        seconds = _total((part, cost.work) for part, _, cost in needs)
        seconds = max([seconds, *(cost.span for _, _, cost in needs)])
        # Everything that needs a machine must be loaded before the last cycle starts.
        if loads := [(part, e.loading) for part, e, _ in needs if e.by_hand.work == math.inf]:
            cycle = min(seconds for _, seconds, _ in self._machines.values())
            seconds = max(seconds, _total(loads) + cycle)
        return begins + seconds

    def _is_over_budget(self, node: Node, needs: list[_Need]) -> bool:
        """Return whether some budget can no longer be kept."""
        if not self._problem.limits:
            return False
        # Each family counts once. Families that could share a machine form one group.
        families: dict[str, list[_Need]] = {}
        for need in needs:
            families.setdefault(need[0].family, []).append(need)
        groups: dict[frozenset[Fact], list[_Need]] = {}
        for family in families.values():
            machines = frozenset(m for need in family for m in need[0].machines)
            for overlapping in [other for other in groups if other & machines or other == machines]:
                machines = machines | overlapping
                family = family + groups.pop(overlapping)
            groups[machines] = family
        for index, limit in enumerate(self._problem.limits):
            used = node.used[index]
            for machines, group in groups.items():
                starts = [
                    self._machines[m][2].uses[index] for m in machines & self._machines.keys()
                ]
                by_hand = _total((part, e.by_hand.uses[index]) for part, e, _ in group)
                besides = _total((part, cost.uses[index]) for part, _, cost in group)
                used += min(by_hand, min(starts, default=math.inf) + besides)
            if used > limit + ROUNDING:
                return True
        return False


def _total(amounts: Iterable[tuple[Part, float]]) -> float:
    """Sum the largest amount of each family, because only parts of one family can share steps."""
    most: dict[str, float] = {}
    for part, amount in amounts:
        if amount > most.get(part.family, 0.0):
            most[part.family] = amount
    return sum(most.values())
