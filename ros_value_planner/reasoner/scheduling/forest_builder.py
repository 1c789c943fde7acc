"""A scheduling problem, and how it is solved: a tree for each subtask, and then the coordinator."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from ros_value_planner.messages.requests import RequestStatus
from ros_value_planner.planning.avoidance import states_ruled_out, things_in
from ros_value_planner.planning.bits import Check
from ros_value_planner.reasoner.scheduling.behavior_forest import (
    Coordination,
    SubtaskSpec,
    SubtaskTree,
    coordinate,
)
from ros_value_planner.reasoner.scheduling.joint_check import (
    Budget,
    Deadline,
    Effort,
    JointCheck,
    nearest_minute_text,
)
from ros_value_planner.reasoner.scheduling.proposals import Proposer
from ros_value_planner.reasoner.scheduling.segment_planner import Barrier, SegmentPlanner, Subplan
from ros_value_planner.reasoner.scheduling.timetable import Bounds, LayoutPolicy, Timetable, lay_out
from ros_value_planner.world.facts import Amounts, Literal
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
    full_name,
    without_subtasks,
)
from ros_value_planner.world.requests.settings_file import MONEY
from ros_value_planner.world.values.ledger import Ledger
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.waits import RunningWait

# A minute in which an appliance works costs this share of a minute in which the robot works.
_WAITING_SHARE = 0.1


TIMED = ConstraintKind.DEADLINE, ConstraintKind.WINDOW


class ConstraintId(NamedTuple):
    """Names a constraint by its request's id, and its index in that request."""

    request: str
    number: int


class RuleId(NamedTuple):
    """Names a house rule or a safety rule by its words."""

    says: str


# A part of a problem: a subtask's full name, a constraint or a rule.
Part = str | ConstraintId | RuleId


@dataclass(frozen=True)
class SchedulingProblem:
    """The subtasks that are not done yet, and the constraints and rules that apply to them."""

    subtasks: Mapping[str, Subtask]
    # Each lists every subtask that it covers, by its full name.
    constraints: Mapping[ConstraintId, Constraint]
    rules: frozenset[RuleId]

    @classmethod
    def of(cls, statuses: Sequence[RequestStatus], rules: frozenset[RuleId]) -> "SchedulingProblem":
        subtasks = {}
        constraints = {}
        for status in statuses:
            request = status.request
            for subtask in request.subtasks:
                if subtask.name not in status.done:
                    subtasks[full_name(request, subtask.name)] = subtask
            for number, constraint in enumerate(request.constraints):
                covered = constraint.subtasks
                if not covered and not constraint.things:
                    covered = tuple(subtask.name for subtask in request.subtasks)
                names = tuple(full_name(request, name) for name in covered)
                constraints[ConstraintId(request.id, number)] = replace(constraint, subtasks=names)
        return cls(subtasks, constraints, rules)

    def parts(self) -> list[Part]:
        return [*self.constraints, *sorted(self.rules), *self.subtasks]

    def describe(self, part: Part) -> str:
        if isinstance(part, str):
            return self.subtasks[part].description
        if isinstance(part, ConstraintId):
            return self.constraints[part].says
        return part.says

    def of_kind(self, *kinds: ConstraintKind) -> Iterator[tuple[ConstraintId, Constraint]]:
        """Yield the constraints of these kinds, each with only the subtasks that are left."""
        for key, constraint in self.constraints.items():
            if constraint.kind in kinds:
                left = tuple(name for name in constraint.subtasks if name in self.subtasks)
                yield key, replace(constraint, subtasks=left)

    def time_constraints(self, name: str) -> list[Constraint]:
        """Return the deadlines and windows that cover a subtask."""
        return [constraint for _, constraint in self.of_kind(*TIMED) if name in constraint.subtasks]

    def without(self, part: Part) -> "SchedulingProblem":
        return SchedulingProblem(
            subtasks={name: subtask for name, subtask in self.subtasks.items() if name != part},
            constraints={key: entry for key, entry in self.constraints.items() if key != part},
            rules=self.rules - {part},
        )

    def with_constraint(self, key: ConstraintId, constraint: Constraint) -> "SchedulingProblem":
        """Return the problem with this constraint added or replaced."""
        return replace(self, constraints={**self.constraints, key: constraint})

    def as_request(self, status: RequestStatus) -> Request:
        """Return what is left of one request in this problem."""
        request = status.request
        constraints = []
        for number, original in enumerate(request.constraints):
            key = ConstraintId(request.id, number)
            if key in self.constraints:
                constraints.append(replace(self.constraints[key], subtasks=original.subtasks))
        gone = {s.name for s in request.subtasks if full_name(request, s.name) not in self.subtasks}
        left_out = gone - set(status.done)
        return without_subtasks(replace(request, constraints=tuple(constraints)), left_out)


class SchedulingResult(NamedTuple):
    """What the coordinator found for a problem. The timetable is `check.table`."""

    coordination: Coordination[Subplan]
    check: JointCheck

    @property
    def holds(self) -> bool:
        return self.coordination.fault is None


@dataclass
class ForestBuilder:
    """Solves scheduling problems in one scene. They share its caches of goals and subplans."""

    planner: SegmentPlanner
    weights: Amounts
    clock: float
    rules: Mapping[RuleId, Sequence[Barrier]]
    # What each request has used so far, by its id.
    spent: Mapping[str, Amounts]
    # The subplans, the order of urgency and the running waits of the previous timetable.
    held: Mapping[str, Subplan]
    held_order: Sequence[str]
    running: Sequence[RunningWait]
    # The goals that end the open hazards. The robot reaches them before any subtask.
    urgent: Sequence[tuple[Literal, ...]] = ()
    date: str = ""
    effort: Effort = field(default_factory=Effort)
    _goals: dict[str, Check] = field(default_factory=dict)
    _proposals: dict[Check, list[Subplan]] = field(default_factory=dict)
    # The barriers of each prohibition, without their words and times.
    _prohibitions: dict[tuple[str, tuple[str, ...]], list[Barrier]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._proposer = Proposer(self.planner)
        self._urgent_segments = [self._proposer.segment_for(goal) for goal in self.urgent]

    def solve(self, problem: SchedulingProblem, pace: float) -> SchedulingResult:
        """Search for a joint plan, with each step expected to last `pace` times its cost."""
        check = self.joint_check(problem, pace)
        coordination = coordinate(list(check.trees.values()), check, self.held)
        if coordination.fault is not None and self.effort.is_used_up:
            coordination.is_cut_short = True
        return SchedulingResult(coordination, check)

    def joint_check(self, problem: SchedulingProblem, pace: float) -> JointCheck:
        """Build a tree for each subtask, and the check of their joint plan."""
        bounds = self._bounds(problem, pace)
        deadlines = {}
        trees = {}
        for name in problem.subtasks:
            own = [Deadline(c.says, c.end) for c in problem.time_constraints(name) if c.end]
            if own:
                deadlines[name] = min(own, key=lambda deadline: deadline.time)
            brief = SubtaskSpec(
                name,
                propose=partial(self.proposals, bounds.goals[name]),
                objection=partial(self._objection, name, bounds, deadlines.get(name)),
                score=self._score,
            )
            trees[name] = SubtaskTree(brief)
        return JointCheck(
            planner=self.planner,
            trees=trees,
            bounds=bounds,
            deadlines=deadlines,
            budgets=list(self._budgets(problem)),
            effort=self.effort,
            held_order=self.held_order,
        )

    def goal(self, text: str) -> Check:
        """Compile a goal in PDDL, without the ways for it to hold that would be dangerous."""
        if text not in self._goals:
            self._goals[text] = self.planner.safe_check(parse_goal((), text, self.planner.state))
        return self._goals[text]

    def proposals(self, goal: Check) -> list[Subplan]:
        """Return the subplans that reach a goal when they are done alone, with their figures."""
        if goal not in self._proposals:
            measured = (self._measure(subplan, goal) for subplan in self._proposer.subplans(goal))
            self._proposals[goal] = list(dict.fromkeys(filter(None, measured)))
        return self._proposals[goal]

    def _budgets(self, problem: SchedulingProblem) -> Iterator[Budget]:
        for key, entry in problem.of_kind(ConstraintKind.BUDGET):
            has_ended = problem.constraints[key].subtasks and not entry.subtasks
            if not has_ended:
                spent = self.spent[key.request].get(entry.resource, 0.0)
                yield Budget(entry.says, entry.resource, entry.amount, spent, entry.subtasks)

    def _bounds(self, problem: SchedulingProblem, pace: float) -> Bounds:
        goals = {name: self.goal(subtask.goal) for name, subtask in problem.subtasks.items()}
        releases = {
            name: max((c.start for c in problem.time_constraints(name)), default=0.0)
            for name in problem.subtasks
        }
        barriers = list(self._prohibition_barriers(problem))
        for rule in sorted(problem.rules):
            barriers += self.rules[rule]
        return Bounds(
            clock=self.clock,
            goals=goals,
            releases=releases,
            follows=_predecessors(problem),
            barriers=[barrier for barrier in barriers if barrier.end > self.clock],
            running=self.running,
            pace=pace,
            urgent=self._urgent_segments,
            date=self.date,
        )

    def _prohibition_barriers(self, problem: SchedulingProblem) -> Iterator[Barrier]:
        """Yield the barriers for what the requests say to avoid or to keep quiet."""
        state = self.planner.state
        settings = self.planner.settings
        for _, entry in problem.of_kind(ConstraintKind.AVOID, ConstraintKind.QUIET):
            key = entry.kind, entry.things
            if key not in self._prohibitions:
                checks = map(self.goal, states_ruled_out(entry, state, settings))
                self._prohibitions[key] = [Barrier("", 0, check=check) for check in checks]
                if things := things_in(entry, state, settings):
                    self._prohibitions[key].append(Barrier("", 0, things=things))
            end = entry.end or math.inf
            for barrier in self._prohibitions[key]:
                yield barrier._replace(says=f"'{entry.says}'", start=entry.start, end=end)

    def _lay_out_alone(self, name: str, subplan: Subplan, bounds: Bounds) -> Timetable:
        table = lay_out(
            self.planner, {name: subplan}, replace(bounds, follows={}), LayoutPolicy((name,))
        )
        self.effort.spend_on(table)
        return table

    def _measure(self, subplan: Subplan, goal: Check) -> Subplan | None:
        """Return the subplan with its figures, or None if it does not reach the goal."""
        planner = self.planner
        bounds = Bounds(self.clock, goals={"it": goal}, running=self.running)
        table = self._lay_out_alone("it", subplan, bounds)
        if table.fault:
            return None
        changes = Check(table.bits & ~planner.start, planner.start & ~table.bits)
        ledger = Ledger(planner.values)
        ledger.enter(planner.state, planner.state.with_literals(planner.literals(changes)))
        return replace(
            subplan,
            uses=planner.settings.uses(table.steps, planner.state),
            seconds=sum(slot.end - slot.start for slot in table.slots if not slot.segment.wait),
            span=table.finishes["it"] - self.clock,
            gains=ledger.gains,
        )

    def _objection(
        self, name: str, bounds: Bounds, deadline: Deadline | None, subplan: Subplan
    ) -> str | None:
        """Return why a subplan breaks a barrier or its deadline even when done alone, or None."""
        if not deadline and not bounds.barriers:
            return None
        table = self._lay_out_alone(name, subplan, bounds)
        if table.fault:
            return table.fault.cause
        if deadline and table.finishes[name] > deadline.time:
            delay = f", as it waits for {table.delays[name].says}" if table.delays else ""
            end = nearest_minute_text(table.finishes[name], bounds)
            return f"it would take until {end}{delay}, against '{deadline.says}'"
        return None

    def _score(self, subplan: Subplan) -> float:
        """Return the subplan's weighted gains, less what its money and time cost the persona."""
        loss = self.planner.settings.loss
        minutes = (subplan.seconds + _WAITING_SHARE * (subplan.span - subplan.seconds)) / 60
        money_cost = subplan.uses.get(MONEY, 0.0) * weigh(loss(MONEY), self.weights)
        time_cost = minutes * weigh(loss("minute"), self.weights)
        return weigh(subplan.gains, self.weights) - (money_cost + time_cost)


def _predecessors(problem: SchedulingProblem) -> dict[str, set[str]]:
    """Return for each subtask all those that must end before it, directly or through others."""
    follows: dict[str, set[str]] = {name: set() for name in problem.subtasks}
    for _, order in problem.of_kind(ConstraintKind.ORDER):
        for index, name in enumerate(order.subtasks):
            follows[name].update(order.subtasks[:index])
    for middle in follows:
        for name in follows:
            if middle in follows[name]:
                follows[name] |= follows[middle]
    return follows
