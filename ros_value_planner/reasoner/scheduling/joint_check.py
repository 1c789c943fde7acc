"""Checking a joint plan against the global constraints, and what to ask of the trees."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.reasoner.scheduling.forest.budgets import overspent
from ros_value_planner.reasoner.scheduling.forest.coordinator import Violation
from ros_value_planner.reasoner.scheduling.forest.trees import Demand, SubtaskTree
from ros_value_planner.reasoner.scheduling.segment_planner import SegmentPlanner, Subplan
from ros_value_planner.reasoner.scheduling.timetable import Bounds, Manner, Timetable, lay_out
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import Fact

_EVERY_ORDER_UP_TO, _PROMOTIONS = 4, 6
_ROUNDING = 1e-9

Plan = Mapping[str, Subplan]


class Deadline(NamedTuple):
    says: str
    time: float


class Budget(NamedTuple):
    says: str
    resource: str
    amount: float
    spent: float
    # It covers all that is done until these are.
    subtasks: Sequence[str]


@dataclass
class Effort:
    """Counted and not timed, so that the same question always gets the same answer."""

    slots_left: int = 150_000


@dataclass
class JointCheck:
    shop: SegmentPlanner
    trees: Mapping[str, SubtaskTree[Subplan]]
    bounds: Bounds
    deadlines: Mapping[str, Deadline]
    budgets: Sequence[Budget]
    effort: Effort
    # The order of urgency that held the last time.
    held_order: Sequence[str] = ()
    table: Timetable = field(default_factory=lambda: Timetable(Manner(())))

    def __call__(self, plan: Plan) -> Violation[Subplan] | None:
        tables = []
        for table in self._timetables(plan):
            self.table = table
            if self.holds(self.table):
                return None
            tables.append(self.table)
            if self.effort.slots_left <= 0 or self._is_beyond_any_order(plan):
                break
        self.table = min(tables, key=self._badness)
        return self._undoable(plan) or self._overspent(plan) or self._late(plan)

    def holds(self, table: Timetable) -> bool:
        return self._badness(table) == (False, 0.0, 0.0)

    def uses(self, table: Timetable, budget: Budget) -> float:
        end = max((table.finishes.get(n, math.inf) for n in budget.subtasks), default=math.inf)
        steps = (step for slot in table.slots if slot.start < end for step in slot.steps)
        return budget.spent + self.shop.terms.uses(steps, self.shop.state).get(budget.resource, 0.0)

    def laid_out(self, plan: Plan, manner: Manner, bounds: Bounds | None = None) -> Timetable:
        table = lay_out(self.shop, plan, bounds or self.bounds, manner)
        self.effort.slots_left -= len(table.slots) + 1
        return table

    def _is_beyond_any_order(self, plan: Plan) -> bool:
        """Order changes what is used only if appliances are shared, or requests end apart."""
        is_fixed = not _shares(plan) and all(len(b.subtasks) == len(plan) for b in self.budgets)
        return is_fixed and self._badness(self.table)[:2] > (False, 0.0) and not self.table.fault

    def _timetables(self, plan: Plan) -> Iterator[Timetable]:
        tried: set[Manner] = set()

        def variants(order: Sequence[str]) -> Iterator[Timetable]:
            for shares, is_eager in itertools.product([True, False][: 1 + _shares(plan)], (0, 1)):
                if (manner := Manner(tuple(order), bool(is_eager), shares)) not in tried:
                    tried.add(manner)
                    yield self.laid_out(plan, manner)

        latest = self._latest_ends(plan)
        by_start = sorted(plan, key=lambda n: (latest[n] - plan[n].span, not plan[n].waits))
        if set(self.held_order) >= set(plan):
            yield from variants([name for name in self.held_order if name in plan])
        yield from variants(by_start)
        yield from variants(sorted(plan, key=lambda name: (latest[name], not plan[name].waits)))
        for _ in range(_PROMOTIONS):
            order, fault = self.table.manner.order, self.table.fault
            wanting = (fault.other or fault.subtask) if fault else self._latest(self.table)[1]
            first = [n for n in order if n == wanting or n in self.bounds.follows.get(wanting, ())]
            yield from variants([*first, *(name for name in order if name not in first)])
        if len(plan) <= _EVERY_ORDER_UP_TO:
            for order in itertools.permutations(by_start):
                yield from variants(order)

    def _latest_ends(self, plan: Plan) -> dict[str, float]:
        """A deadline binds those that must come first, too."""
        own = {n: self.deadlines[n].time if n in self.deadlines else math.inf for n in plan}
        ends = dict(own)
        for name in plan:
            for earlier in self.bounds.follows.get(name, ()):
                ends[earlier] = min(ends[earlier], own[name] - plan[name].span)
        return ends

    def _latest(self, table: Timetable) -> tuple[float, str]:
        ends = ((table.finishes.get(n, 0.0) - limit.time, n) for n, limit in self.deadlines.items())
        return max(ends, default=(0.0, ""))

    def _badness(self, table: Timetable) -> tuple[bool, float, float]:
        excess = (self.uses(table, budget) - budget.amount for budget in self.budgets)
        overrun = sum(amount for amount in excess if amount > _ROUNDING)
        return bool(table.fault), overrun, max(self._latest(table)[0], 0.0)

    def _undoable(self, plan: Plan) -> Violation[Subplan] | None:
        if (fault := self.table.fault) is None:
            return None
        things = {name: {t for p in plan[name].pieces for t in p.things} for name in plan}
        own = things.get(fault.subtask, set())
        rivals = [fault.subtask, fault.other, *(name for name in plan if things[name] & own)]
        demands = (
            Demand[Subplan](name, "find another way", plan[name].__ne__)
            for name in dict.fromkeys(filter(None, rivals))
        )
        by = f" by {fault.other}" * bool(fault.other)
        return Violation(": ".join(filter(None, [fault.subtask, fault.cause + by])), list(demands))

    def _overspent(self, plan: Plan) -> Violation[Subplan] | None:
        over = (b for b in self.budgets if self.uses(self.table, b) > b.amount + _ROUNDING)
        if (budget := next(over, None)) is None:
            return None
        used, terms = self.uses(self.table, budget), self.shop.terms
        violation = overspent(
            f"it would take {terms.in_words(budget.resource, used)}, against '{budget.says}'",
            used - budget.amount,
            {self.trees[name]: self._measured(name, plan) for name in plan},
            lambda subplan: subplan.uses.get(budget.resource, 0.0),
            lambda amount: terms.in_words(budget.resource, amount),
        )
        return replace(violation, demands=[*violation.demands, *self._sharing(plan)])

    def _sharing(self, plan: Plan) -> Iterator[Demand[Subplan]]:
        """One run of an appliance may serve two subplans for less than each would use alone."""

        def share(name: str, wait: Fact) -> Demand[Subplan]:
            return Demand(name, f"share {wait.arguments[-1]}", lambda other: wait in other.waits)

        waits = {n: {w for option in self.trees[n].options() for w in option.waits} for n in plan}
        users = Counter(wait for own in waits.values() for wait in own)
        for name in plan:
            yield from (
                share(name, w) for w in sorted(waits[name] - plan[name].waits) if users[w] > 1
            )

    def _late(self, plan: Plan) -> Violation[Subplan]:
        _, late = self._latest(self.table)
        end = self.table.finishes[late]
        ahead = (slot.subtask for slot in self.table.slots if slot.start < end and slot.subtask)

        def quicker(name: str) -> Demand[Subplan]:
            now = self._measured(name, plan)
            return Demand(
                name,
                "be done sooner" if name == late else f"make way for {late}",
                lambda s: s.seconds < now.seconds or s.span < now.span or s.waits != now.waits,
                lambda s: s.span if name == late else s.seconds,
            )

        deadline = self.deadlines[late].says
        says = f"{late} would be done at {clock_text(end + 30)}, too late for '{deadline}'"
        return Violation(says, [quicker(name) for name in dict.fromkeys([late, *ahead])])

    def _measured(self, name: str, plan: Plan) -> Subplan:
        """A held subplan has no figures; its like among the tree's options has."""
        if plan[name].span:
            return plan[name]
        alike = (option for option in self.trees[name].options() if option.says == plan[name].says)
        return next(alike, plan[name])


def _shares(plan: Plan) -> bool:
    waits = [wait for subplan in plan.values() for wait in subplan.waits]
    return len(set(waits)) < len(waits)
