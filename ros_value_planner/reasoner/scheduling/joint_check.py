"""Checking a joint plan against the global constraints, and choosing the demands to the trees."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.reasoner.scheduling.behavior_forest import (
    Demand,
    SubtaskTree,
    Violation,
    budget_violation,
)
from ros_value_planner.reasoner.scheduling.segment_planner import SegmentPlanner, Subplan
from ros_value_planner.reasoner.scheduling.timetable import (
    Bounds,
    Fault,
    LayoutPolicy,
    Timetable,
    lay_out,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.requests.request_file import time_text

# Every order of urgency is tried for up to this many subtasks.
_EVERY_ORDER_UP_TO = 4
# The subtask that fails or is latest is moved to the front of the order this many times.
_MAX_PROMOTIONS = 6
_ROUNDING = 1e-9

# The subplan of each subtask.
JointPlan = Mapping[str, Subplan]


class Deadline(NamedTuple):
    """The time by which a subtask must be done, and the constraint's words."""

    says: str
    time: float


class Budget(NamedTuple):
    """A limit on a resource, of which `spent` has already been used."""

    says: str
    resource: str
    amount: float
    spent: float
    # It covers everything that is done until these subtasks have ended.
    subtasks: Sequence[str]


@dataclass
class Effort:
    """The work that a search may still do. It is counted and not timed, so results repeat."""

    slots_left: int = 150_000
    # The words of each barrier that has been in the way of any timetable so far.
    barriers_met: set[str] = field(default_factory=set)

    def spend_on(self, table: Timetable) -> None:
        self.slots_left -= len(table.slots) + 1
        self.barriers_met |= table.barriers_met

    @property
    def is_used_up(self) -> bool:
        return self.slots_left <= 0


class _Badness(NamedTuple):
    """How far a timetable is from holding. Less is better, and the first field counts most."""

    has_fault: bool = False
    over_budget: float = 0.0
    seconds_late: float = 0.0


@dataclass
class JointCheck:
    """The coordinator's check. It tries timetables for a joint plan until one holds."""

    planner: SegmentPlanner
    trees: Mapping[str, SubtaskTree[Subplan]]
    bounds: Bounds
    deadlines: Mapping[str, Deadline]
    budgets: Sequence[Budget]
    effort: Effort
    # The order of urgency of the previous timetable, which is tried first.
    held_order: Sequence[str] = ()
    # After a check, this is the timetable that holds, or else the least bad one.
    table: Timetable = field(default_factory=lambda: Timetable(LayoutPolicy(())))

    def __call__(self, plan: JointPlan) -> Violation[Subplan] | None:
        tables = []
        for policy in self._policies(plan):
            self.table = self.lay_out(plan, policy)
            if self.holds(self.table):
                return None
            tables.append(self.table)
            if self.effort.is_used_up or self._is_over_budget_in_any_order(plan):
                break
        self.table = min(tables, key=self._badness)
        if self.table.fault:
            return _fault_violation(plan, self.table.fault)
        return self._budget_violation(plan) or self._deadline_violation(plan)

    def holds(self, table: Timetable) -> bool:
        return self._badness(table) == _Badness()

    def lay_out(
        self, plan: JointPlan, policy: LayoutPolicy, bounds: Bounds | None = None
    ) -> Timetable:
        """Lay out a timetable, and count the effort."""
        table = lay_out(self.planner, plan, bounds or self.bounds, policy)
        self.effort.spend_on(table)
        return table

    def _used(self, table: Timetable, budget: Budget) -> float:
        end = max((table.finishes.get(n, math.inf) for n in budget.subtasks), default=math.inf)
        steps = (step for slot in table.slots if slot.start < end for step in slot.steps)
        uses = self.planner.settings.uses(steps, self.planner.state)
        return budget.spent + uses.get(budget.resource, 0.0)

    def _is_over_budget_in_any_order(self, plan: JointPlan) -> bool:
        """The order changes what is used only if an appliance is shared, or a budget ends early."""
        if _shares_an_appliance(plan) or any(len(b.subtasks) != len(plan) for b in self.budgets):
            return False
        return not self.table.fault and self._badness(self.table).over_budget > 0

    def _policies(self, plan: JointPlan) -> Iterator[LayoutPolicy]:
        """Yield each policy to try once, the most promising first."""
        sharing = (True, False) if _shares_an_appliance(plan) else (True,)
        tried: set[LayoutPolicy] = set()
        for order in self._orders(plan):
            for shares, is_eager in itertools.product(sharing, (False, True)):
                policy = LayoutPolicy(tuple(order), is_eager=is_eager, shares=shares)
                if policy not in tried:
                    tried.add(policy)
                    yield policy

    def _orders(self, plan: JointPlan) -> Iterator[Sequence[str]]:
        """Yield orders of urgency. Some depend on `self.table`, the timetable last tried."""
        if set(self.held_order) >= set(plan):
            yield [name for name in self.held_order if name in plan]
        latest_ends = self._latest_ends(plan)
        by_start = sorted(plan, key=lambda n: (latest_ends[n] - plan[n].span, not plan[n].waits))
        yield by_start
        yield sorted(plan, key=lambda name: (latest_ends[name], not plan[name].waits))
        for _ in range(_MAX_PROMOTIONS):
            yield self._promoted_order(self.table)
        if len(plan) <= _EVERY_ORDER_UP_TO:
            yield from itertools.permutations(by_start)

    def _promoted_order(self, table: Timetable) -> list[str]:
        """Move the subtask that failed or was latest to the front, with those that it follows."""
        if table.fault:
            promoted = table.fault.other or table.fault.subtask
        else:
            _, promoted = self._latest_subtask(table)
        order = table.policy.order
        earlier = self.bounds.follows.get(promoted, ())
        first = [name for name in order if name == promoted or name in earlier]
        return [*first, *(name for name in order if name not in first)]

    def _latest_ends(self, plan: JointPlan) -> dict[str, float]:
        """Return when each subtask must end. A deadline also binds those that must come first."""
        own = {n: self.deadlines[n].time if n in self.deadlines else math.inf for n in plan}
        ends = dict(own)
        for name in plan:
            for earlier in self.bounds.follows.get(name, ()):
                ends[earlier] = min(ends[earlier], own[name] - plan[name].span)
        return ends

    def _latest_subtask(self, table: Timetable) -> tuple[float, str]:
        """Return the most seconds by which a subtask misses its deadline, and its name."""
        lateness = (
            (table.finishes.get(name, 0.0) - deadline.time, name)
            for name, deadline in self.deadlines.items()
        )
        return max(lateness, default=(0.0, ""))

    def _badness(self, table: Timetable) -> _Badness:
        excesses = (self._used(table, budget) - budget.amount for budget in self.budgets)
        seconds_late, _ = self._latest_subtask(table)
        return _Badness(
            has_fault=table.fault is not None,
            over_budget=sum(excess for excess in excesses if excess > _ROUNDING),
            seconds_late=max(seconds_late, 0.0),
        )

    def _budget_violation(self, plan: JointPlan) -> Violation[Subplan] | None:
        """Ask the trees to use less, or to share an appliance, if a budget is exceeded."""
        over = (b for b in self.budgets if self._used(self.table, b) > b.amount + _ROUNDING)
        budget = next(over, None)
        if budget is None:
            return None
        used = self._used(self.table, budget)

        def in_words(amount: float) -> str:
            return self.planner.settings.in_words(budget.resource, amount)

        violation = budget_violation(
            says=f"it would take {in_words(used)}, against '{budget.says}'",
            excess=used - budget.amount,
            spenders={self.trees[name]: self._with_figures(name, plan) for name in plan},
            spends=lambda subplan: subplan.uses.get(budget.resource, 0.0),
            in_words=in_words,
        )
        return replace(violation, demands=[*violation.demands, *self._sharing_demands(plan)])

    def _sharing_demands(self, plan: JointPlan) -> Iterator[Demand[Subplan]]:
        """One run of an appliance may serve two subplans for less than each would use alone."""

        def share(name: str, wait: Fact) -> Demand[Subplan]:
            return Demand(name, f"share {wait.arguments[-1]}", lambda other: wait in other.waits)

        possible_waits = {
            name: {wait for option in self.trees[name].options() for wait in option.waits}
            for name in plan
        }
        users = Counter(wait for waits in possible_waits.values() for wait in waits)
        for name in plan:
            for wait in sorted(possible_waits[name] - plan[name].waits):
                if users[wait] > 1:
                    yield share(name, wait)

    def _deadline_violation(self, plan: JointPlan) -> Violation[Subplan]:
        """Ask the latest subtask, and those that are done before it ends, to be quicker."""
        _, late = self._latest_subtask(self.table)
        end = self.table.finishes[late]
        ahead = (slot.subtask for slot in self.table.slots if slot.start < end and slot.subtask)

        def quicker(name: str) -> Demand[Subplan]:
            now = self._with_figures(name, plan)

            def may_help(other: Subplan) -> bool:
                is_quicker = other.seconds < now.seconds or other.span < now.span
                return is_quicker or other.waits != now.waits

            if name == late:
                return Demand(name, "be done sooner", may_help, lambda other: other.span)
            return Demand(name, f"make way for {late}", may_help, lambda other: other.seconds)

        deadline = self.deadlines[late].says
        time = nearest_minute_text(end, self.bounds)
        says = f"{late} would be done at {time}, too late for '{deadline}'"
        return Violation(says, [quicker(name) for name in dict.fromkeys([late, *ahead])])

    def _with_figures(self, name: str, plan: JointPlan) -> Subplan:
        """Return a subtask's subplan. A held one has no figures, so its namesake is returned."""
        if plan[name].span:
            return plan[name]
        same = (option for option in self.trees[name].options() if option.says == plan[name].says)
        return next(same, plan[name])


def nearest_minute_text(time: float, bounds: Bounds) -> str:
    return time_text(time + 30, bounds.clock, bounds.date)


def _fault_violation(plan: JointPlan, fault: Fault) -> Violation[Subplan]:
    """Ask for another subplan from the subtasks of a fault, and those that use the same things."""
    things = {
        name: {thing for segment in subplan.segments for thing in segment.things}
        for name, subplan in plan.items()
    }
    own = things.get(fault.subtask, set())
    involved = [fault.subtask, fault.other, *(name for name in plan if things[name] & own)]

    def another_way(name: str) -> Demand[Subplan]:
        current = plan[name]
        return Demand(name, "find another way", lambda other: other != current)

    says = fault.cause
    if fault.other:
        says += f" by {fault.other}"
    if fault.subtask:
        says = f"{fault.subtask}: {says}"
    return Violation(says, [another_way(name) for name in dict.fromkeys(involved) if name])


def _shares_an_appliance(plan: JointPlan) -> bool:
    waits = [wait for subplan in plan.values() for wait in subplan.waits]
    return len(set(waits)) < len(waits)
