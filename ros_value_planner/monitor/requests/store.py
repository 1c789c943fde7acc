"""The requests that the robot has accepted, and how far each has come."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ros_value_planner.messages.requests import Forest, Phase, RequestStatus, Stage
from ros_value_planner.messages.standing_orders import StandingOrder
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.facts import Amounts, Literal
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
    start_times,
    without_subtasks,
)
from ros_value_planner.world.subgoals import Subgoal

# Work that may start only after more than this is left out of the timetable for now.
HORIZON_SECONDS = DAY


def is_distant(time: float, other: float) -> bool:
    """Whether `time` is so long after `other` that work at one has no bearing on the other."""
    return time > other + HORIZON_SECONDS


class Prohibition(NamedTuple):
    """An `avoid` or `quiet` constraint, with the states that it rules out, in PDDL."""

    constraint: Constraint
    states: list[str]


@dataclass
class AcceptedRequest:
    """This is saved in the state file, so the names of its fields must not change."""

    # The request as it was agreed.
    request: Request
    # The request as it is planned now. It differs once something is late or given up.
    planned: Request
    accepted_at: float
    # For each constraint, in order, the states that it rules out.
    forbidden: list[list[str]] = field(default_factory=list)
    # The names of the subtasks that have been begun, and of those that are done.
    begun: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    # How much of each resource has been used.
    used: Amounts = field(default_factory=dict)
    # A sentence for each way in which the request was not met.
    unmet: list[str] = field(default_factory=list)
    # For each subtask, the literals that have been made true for it, or soon will be.
    wanted: dict[str, list[Literal]] = field(default_factory=dict)
    last_done_at: float = 0.0
    closed_at: float | None = None
    # What its steps have changed. The request is responsible for a hazard that comes from these.
    changes_made: list[Literal] = field(default_factory=list)
    speaker: str = ""
    # The names of the subtasks that are in the log of deeds.
    logged: list[str] = field(default_factory=list)
    # For each subtask, the literals that it will end. The person wants them kept until its turn.
    kept_until_turn: dict[str, list[Literal]] = field(default_factory=dict)
    # The standing order that this is a firing of.
    order_id: str = ""

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def pending(self) -> list[Subtask]:
        return [subtask for subtask in self.planned.subtasks if subtask.name not in self.done]

    def upcoming(self, now: float) -> list[Subtask]:
        """Return the pending subtasks, without those that may start only in the distant future."""
        starts = start_times(self.planned)
        return [subtask for subtask in self.pending if not is_distant(starts[subtask.name], now)]

    def is_in_progress(self, now: float) -> bool:
        """A request that has only constraints is in progress for as long as it is open."""
        return self.is_open and bool(self.upcoming(now) or not self.request.subtasks)

    def status_around(self, times: Collection[float], now: float) -> RequestStatus | None:
        """Return the status for a timetable of the work around these times.

        Subtasks of other days count as done in it. Return None if nothing of the request matters.
        """

        def is_near(start: float, end: float) -> bool:
            return any(not (is_distant(start, time) or is_distant(time, end)) for time in times)

        starts = {name: max(start, now) for name, start in start_times(self.planned).items()}
        pending = [subtask.name for subtask in self.pending]
        left_out = [name for name in pending if not is_near(starts[name], starts[name])]
        has_prohibition = any(
            is_near(each.start, each.end or max([each.start, now, *starts.values()]))
            for each in self.planned.constraints
            if each.things
        )
        has_work = len(left_out) < len(pending) if pending else is_near(now, now)
        if not (has_work or has_prohibition):
            return None
        return replace(self.status(as_planned=True), done=(*self.done, *left_out))

    def status(self, detail: str = "", *, as_planned: bool = False) -> RequestStatus:
        """Return the status message. Its stamp is set when it is published."""
        return RequestStatus(
            stamp=0.0,
            request=self.planned if as_planned else self.request,
            phase=Phase.WORKING if self.pending else Phase.KEEPING,
            detail=detail,
            begun=tuple(self.begun),
            done=tuple(self.done),
            used=dict(self.used),
            unmet=tuple(self.unmet),
            speaker=self.speaker,
            order_id=self.order_id,
        )

    def constraints_of_kind(self, *kinds: ConstraintKind) -> list[Constraint]:
        return [constraint for constraint in self.request.constraints if constraint.kind in kinds]

    def time_constraints(self, subtask_name: str) -> list[Constraint]:
        timed = self.constraints_of_kind(ConstraintKind.DEADLINE, ConstraintKind.WINDOW)
        return [each for each in timed if subtask_name in each.subtasks or not each.subtasks]

    def may_start(self, subtask_name: str, time: float) -> bool:
        """Whether the subtask's window has opened, and the subtasks before it are done."""
        pending = {subtask.name for subtask in self.pending}
        for order in self.constraints_of_kind(ConstraintKind.ORDER):
            if subtask_name in order.subtasks:
                earlier = order.subtasks[: order.subtasks.index(subtask_name)]
                if not pending.isdisjoint(earlier):
                    return False
        return all(constraint.start <= time for constraint in self.time_constraints(subtask_name))

    def kept_for_now(self, now: float, longest_seconds: float) -> set[Literal]:
        """Return what is to stay as it is, such as a heater that is to be turned off later.

        That holds only for a turn that comes within `longest_seconds` of accepting the request.
        """
        limit = self.accepted_at + longest_seconds
        if now >= limit:
            return set()
        starts = start_times(self.planned)
        return {
            literal
            for subtask in self.pending
            if starts[subtask.name] <= limit and not self.may_start(subtask.name, now)
            for literal in self.kept_until_turn.get(subtask.name, ())
        }

    def has_successor(self, subtask_name: str) -> bool:
        """Whether an order puts another subtask after this one. That one may undo it."""
        orders = self.constraints_of_kind(ConstraintKind.ORDER)
        return any(subtask_name in order.subtasks[:-1] for order in orders)

    def prohibitions(self, respect_seconds: float = 0.0) -> list[Prohibition]:
        """Return the prohibitions. One with no end lasts `respect_seconds` past the closing."""
        found = []
        for constraint, states in zip(self.request.constraints, self.forbidden, strict=True):
            if not constraint.things:
                continue
            if not constraint.end and self.closed_at is not None:
                end = max(constraint.start, self.closed_at) + respect_seconds
                constraint = replace(constraint, end=end)
            found.append(Prohibition(constraint, states))
        return found

    def earliest_end(self, respect_seconds: float) -> float:
        """Return the earliest time at which the request can be called met."""
        constraints = self.request.constraints
        ends = [each.end for each in constraints if each.things and each.end]
        if not self.request.subtasks:
            # There is no goal for a constraint with no end to last until, so it gets a fixed time.
            starts = (each.start for each in constraints if not each.end)
            ends += [max(start, self.accepted_at) + respect_seconds for start in starts]
        return max(ends, default=self.accepted_at)

    def add_unmet(self, what: str) -> bool:
        """Record a way in which the request is not met. Return whether it is a new one."""
        if what in self.unmet:
            return False
        self.unmet.append(what)
        return True

    def give_up(self, subtask: Subtask, cause: str) -> None:
        self.add_unmet(f"{subtask.description}: {cause}")
        self.planned = without_subtasks(self.planned, {subtask.name})


class RequestedSubtask(NamedTuple):
    accepted: AcceptedRequest
    subtask: Subtask


@dataclass
class RequestStore:
    """All that the monitor keeps about requests."""

    # The open requests, and the closed ones whose results and prohibitions are still respected.
    all: list[AcceptedRequest] = field(default_factory=list)
    # The timetable that is in force.
    forest: Forest = field(default_factory=Forest)
    # How many requests have arrived. The next one's id is the next number.
    count: int = 0
    # The standing orders that are lasting prohibitions. The order book saves them.
    lasting: list[StandingOrder] = field(default_factory=list)

    @property
    def open(self) -> list[AcceptedRequest]:
        return [accepted for accepted in self.all if accepted.is_open]

    def stage_for(self, subgoal: Subgoal) -> Stage | None:
        """Find the stage with this subgoal. A newer timetable may give it another condition."""
        for stage in self.forest.stages:
            other = stage.subgoal
            is_same_goal = other.rule == subgoal.rule and other.goal == subgoal.goal
            if is_same_goal and other.description == subgoal.description:
                return stage
        return None

    def find_subtask(self, full_name: str) -> RequestedSubtask | None:
        """Find a subtask of an open request by the name that the timetable gives it."""
        request_id, _, name = full_name.partition("/")
        for accepted in self.open:
            for subtask in accepted.request.subtasks:
                if accepted.request.id == request_id and subtask.name == name:
                    return RequestedSubtask(accepted, subtask)
        return None

    def request_for(self, subgoal: Subgoal) -> AcceptedRequest | None:
        """Return the open request that this subgoal is a stage of, if there is one."""
        stage = self.stage_for(subgoal)
        found = self.find_subtask(stage.subtask) if stage else None
        return found.accepted if found else None

    def note_changes(self, subgoal: Subgoal, changes: Sequence[Literal]) -> None:
        """Record what a step is about to change, if its subgoal is a stage of a request."""
        if accepted := self.request_for(subgoal):
            accepted.changes_made = list(dict.fromkeys([*accepted.changes_made, *changes]))

    def requested_literals(self) -> set[Literal]:
        """Return what people have asked for. It is no hazard, and the robot must not undo it."""
        literals: set[Literal] = set()
        for accepted in self.all:
            for name, wanted in accepted.wanted.items():
                may_be_undone = name in accepted.done and accepted.has_successor(name)
                if not (may_be_undone and accepted.is_open):
                    literals.update(wanted)
        return literals

    def has_asked_for(self, literal: Literal) -> bool:
        return literal in self.requested_literals()
