"""Growing the trees of a case, and having the coordinator join their subplans."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from ros_value_planner.planning.bits import Check
from ros_value_planner.planning.prohibitions import states_ruled_out, things_in
from ros_value_planner.reasoner.scheduling.forest.coordinator import Coordination, coordinate
from ros_value_planner.reasoner.scheduling.forest.trees import Brief, SubtaskTree
from ros_value_planner.reasoner.scheduling.joint_check import Budget, Deadline, Effort, JointCheck
from ros_value_planner.reasoner.scheduling.problem import Clause, Rule, SchedulingProblem
from ros_value_planner.reasoner.scheduling.proposals import Proposer
from ros_value_planner.reasoner.scheduling.segment_planner import Barrier, SegmentPlanner, Subplan
from ros_value_planner.reasoner.scheduling.timetable import Bounds, Manner, Timetable, lay_out
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import ConstraintKind
from ros_value_planner.world.requests.settings_file import MONEY
from ros_value_planner.world.values.ledger import Ledger
from ros_value_planner.world.values.persona import weigh

# A minute in which an appliance works counts as this much of one of the robot's.
_WAITING_SHARE = 0.1


class Growth(NamedTuple):
    coordination: Coordination[Subplan]
    check: JointCheck

    @property
    def holds(self) -> bool:
        return self.coordination.fault is None


@dataclass
class ForestBuilder:
    shop: SegmentPlanner
    weights: Amounts
    clock: float
    rules: Mapping[Rule, Sequence[Barrier]]
    # What each request has used, by its id.
    spent: Mapping[str, Amounts]
    held: Mapping[str, Subplan]
    held_order: Sequence[str]
    dues: Mapping[Fact, float]
    effort: Effort = field(default_factory=Effort)
    _goals: dict[str, Check] = field(default_factory=dict)
    _proposals: dict[Check, list[Subplan]] = field(default_factory=dict)
    _ruled_out: dict[tuple[str, tuple[str, ...]], list[Barrier]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._proposer = Proposer(self.shop)

    def grow(self, case: SchedulingProblem, pace: float) -> Growth:
        check = self.joint_check(case, pace)
        result = coordinate(list(check.trees.values()), check, self.held)
        result.is_cut_short |= result.fault is not None and self.effort.slots_left <= 0
        return Growth(result, check)

    def joint_check(self, case: SchedulingProblem, pace: float) -> JointCheck:
        bounds, deadlines = self._bounds(case, pace), {}
        for name in case.subtasks:
            ends = (Deadline(c.says, c.end) for c in case.timing(name) if c.end)
            if first := min(ends, key=lambda deadline: deadline.time, default=None):
                deadlines[name] = first
        trees = {
            name: SubtaskTree(
                Brief(
                    name,
                    partial(self.proposals, bounds.goals[name]),
                    partial(self._objection, name, bounds, deadlines.get(name)),
                    self._score,
                )
            )
            for name in case.subtasks
        }
        budgets = [
            Budget(c.says, c.resource, c.amount, self._spent(clause, c.resource), c.subtasks)
            for clause, c in case.of_kind(ConstraintKind.BUDGET)
            if c.subtasks or not case.constraints[clause].subtasks
        ]
        return JointCheck(
            self.shop, trees, bounds, deadlines, budgets, self.effort, self.held_order
        )

    def goal(self, text: str) -> Check:
        if text not in self._goals:
            self._goals[text] = self.shop.safe_check(goal_of((), text, self.shop.state))
        return self._goals[text]

    def proposals(self, goal: Check) -> list[Subplan]:
        if goal not in self._proposals:
            outlines = (Subplan(*outline) for outline in self._proposer.outlines(goal))
            measured = (self._measured(subplan, goal) for subplan in outlines)
            self._proposals[goal] = list(dict.fromkeys(filter(None, measured)))
        return self._proposals[goal]

    def _spent(self, clause: Clause, resource: str) -> float:
        return self.spent[clause.request].get(resource, 0.0)

    def _bounds(self, case: SchedulingProblem, pace: float) -> Bounds:
        goals = {name: self.goal(subtask.goal) for name, subtask in case.subtasks.items()}
        releases = {n: max((c.start for c in case.timing(n)), default=0.0) for n in case.subtasks}
        follows: dict[str, set[str]] = {name: set() for name in case.subtasks}
        for _, order in case.of_kind(ConstraintKind.ORDER):
            for index, name in enumerate(order.subtasks):
                follows[name].update(order.subtasks[:index])
        for middle, name in ((middle, name) for middle in follows for name in follows):
            if middle in follows[name]:
                follows[name] |= follows[middle]
        rules = (barrier for rule in sorted(case.rules) for barrier in self.rules[rule])
        barriers = [b for b in (*self._barriers(case), *rules) if b.end > self.clock]
        return Bounds(self.clock, goals, releases, follows, barriers, self.dues, pace)

    def _barriers(self, case: SchedulingProblem) -> Iterator[Barrier]:
        state, terms = self.shop.state, self.shop.terms
        for _, entry in case.of_kind(ConstraintKind.AVOID, ConstraintKind.QUIET):
            if (key := (entry.kind, entry.things)) not in self._ruled_out:
                checks = map(self.goal, states_ruled_out(entry, state, terms))
                self._ruled_out[key] = [Barrier("", 0, check=check) for check in checks]
                if things := things_in(entry, state, terms):
                    self._ruled_out[key].append(Barrier("", 0, things=things))
            says, end = f"'{entry.says}'", entry.end or math.inf
            for barrier in self._ruled_out[key]:
                yield barrier._replace(says=says, start=entry.start, end=end)

    def _alone(self, name: str, subplan: Subplan, bounds: Bounds) -> Timetable:
        table = lay_out(self.shop, {name: subplan}, replace(bounds, follows={}), Manner((name,)))
        self.effort.slots_left -= len(table.slots) + 1
        return table

    def _measured(self, subplan: Subplan, goal: Check) -> Subplan | None:
        shop = self.shop
        table = self._alone("it", subplan, Bounds(self.clock, {"it": goal}, dues=self.dues))
        if table.fault:
            return None
        uses = shop.terms.uses((step for slot in table.slots for step in slot.steps), shop.state)
        seconds = sum(slot.end - slot.start for slot in table.slots if not slot.piece.wait)
        span, ledger = table.finishes["it"] - self.clock, Ledger(shop.values)
        changes = Check(table.bits & ~shop.start, shop.start & ~table.bits)
        ledger.enter(shop.state, shop.state.with_literals(shop.literals(changes)))
        return replace(subplan, uses=uses, seconds=seconds, span=span, gains=ledger.gains)

    def _objection(
        self, name: str, bounds: Bounds, deadline: Deadline | None, subplan: Subplan
    ) -> str | None:
        if not (deadline or bounds.barriers):
            return None
        table = self._alone(name, subplan, bounds)
        if table.fault:
            return table.fault.cause
        if deadline and table.finishes[name] > deadline.time:
            delay = f", as it waits for {table.delays[name].says}" if table.delays else ""
            end = clock_text(table.finishes[name] + 30)
            return f"it would take until {end}{delay}, against '{deadline.says}'"
        return None

    def _score(self, subplan: Subplan) -> float:
        terms = self.shop.terms
        minutes = (subplan.seconds + _WAITING_SHARE * (subplan.span - subplan.seconds)) / 60
        costs = (subplan.uses.get(MONEY, 0.0), MONEY), (minutes, "minute")
        losses = (amount * weigh(terms.loss(name), self.weights) for amount, name in costs)
        return weigh(subplan.gains, self.weights) - sum(losses)
