"""A request that the robot has taken on, and the record of how it is going."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ros_value_planner.messages.requests import Forest, Phase, RequestStatus, Stage
from ros_value_planner.world.facts import Amounts, Literal
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
    without_subtasks,
)
from ros_value_planner.world.subgoals import Subgoal


@dataclass
class AcceptedRequest:
    # As it was agreed; and as it is planned, which differs once it has slipped.
    request: Request
    planned: Request
    accepted_at: float
    # The states that each of its constraints rules out, by the constraint's place.
    forbidden: list[list[str]] = field(default_factory=list)
    begun: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    used: Amounts = field(default_factory=dict)
    unmet: list[str] = field(default_factory=list)
    # What has been brought about for each subtask, or soon will be.
    wanted: dict[str, list[Literal]] = field(default_factory=dict)
    last_done_at: float = 0.0
    closed_at: float | None = None
    # What its steps have changed, so that it can answer for a hazard that comes of that.
    changes_made: list[Literal] = field(default_factory=list)

    @property
    def pending(self) -> list[Subtask]:
        return [subtask for subtask in self.planned.subtasks if subtask.name not in self.done]

    @property
    def is_at_work(self) -> bool:
        """One that has only constraints is so for as long as it is open."""
        return self.closed_at is None and bool(self.pending or not self.request.subtasks)

    def status(self, stamp: float, detail: str = "", *, as_planned: bool = False) -> RequestStatus:
        phase = Phase.WORKING if self.pending else Phase.KEEPING
        progress = tuple(self.begun), tuple(self.done), dict(self.used), tuple(self.unmet)
        request = self.planned if as_planned else self.request
        return RequestStatus(stamp, request, phase, detail, *progress)

    def of_kind(self, *kinds: ConstraintKind) -> list[Constraint]:
        return [entry for entry in self.request.constraints if entry.kind in kinds]

    def timing(self, name: str) -> list[Constraint]:
        timed = self.of_kind(ConstraintKind.DEADLINE, ConstraintKind.WINDOW)
        return [entry for entry in timed if name in entry.subtasks or not entry.subtasks]

    def is_released(self, name: str, clock: float) -> bool:
        pending = {subtask.name for subtask in self.pending}
        orders = (o.subtasks for o in self.of_kind(ConstraintKind.ORDER) if name in o.subtasks)
        is_next = all(pending.isdisjoint(order[: order.index(name)]) for order in orders)
        return is_next and all(entry.start <= clock for entry in self.timing(name))

    def is_followed(self, name: str) -> bool:
        return any(name in order.subtasks[:-1] for order in self.of_kind(ConstraintKind.ORDER))

    def prohibitions(self, respect_seconds: float) -> list[tuple[Constraint, list[str]]]:
        """One with no end of its own is respected for a while after the request has closed."""
        found = []
        for entry, states in zip(self.request.constraints, self.forbidden, strict=True):
            if entry.things and (entry.end or self.closed_at is None):
                found.append((entry, states))
            elif entry.things:
                end = max(entry.start, self.closed_at or 0.0) + respect_seconds
                found.append((replace(entry, end=end), states))
        return found

    def ends_at(self, respect_seconds: float) -> float:
        """The earliest time at which it can be said to be met."""
        bans = [entry for entry in self.request.constraints if entry.things]
        ends = [entry.end for entry in bans if entry.end]
        if not self.request.subtasks:  # there is no goal for an open-ended one to last until
            starts = (entry.start for entry in self.request.constraints if not entry.end)
            ends += [max(start, self.accepted_at) + respect_seconds for start in starts]
        return max(ends, default=self.accepted_at)

    def fall_short(self, what: str) -> bool:
        """Whether that is news."""
        if is_news := what not in self.unmet:
            self.unmet.append(what)
        return is_news

    def give_up(self, subtask: Subtask, cause: str) -> None:
        self.fall_short(f"{subtask.description}: {cause}")
        self.planned = without_subtasks(self.planned, {subtask.name})


@dataclass
class RequestStore:
    """All that the monitor keeps of requests. It is saved with the run's progress."""

    # The open ones, and those that are still respected.
    commissions: list[AcceptedRequest] = field(default_factory=list)
    forest: Forest = field(default_factory=Forest)
    count: int = 0

    @property
    def open(self) -> list[AcceptedRequest]:
        return [entry for entry in self.commissions if entry.closed_at is None]

    def stage_for(self, subgoal: Subgoal) -> Stage | None:
        """By its goal and words, as a newer timetable may tidy up in another way."""
        key = subgoal.rule, subgoal.goal, subgoal.description
        alike = (
            s
            for s in self.forest.stages
            if (s.subgoal.rule, s.subgoal.goal, s.subgoal.description) == key
        )
        return next(alike, None)

    def note_changes(self, subgoal: Subgoal, changes: Sequence[Literal]) -> None:
        """Record what a step of this stage is to change."""
        if commission := self.commission_for(subgoal):
            commission.changes_made = list(dict.fromkeys([*commission.changes_made, *changes]))

    def commission_for(self, subgoal: Subgoal) -> AcceptedRequest | None:
        """Return the open request that this subgoal is a stage of, if there is one."""
        stage = self.stage_for(subgoal)
        owner = self.owner(stage.subtask) if stage else None
        return owner[0] if owner else None

    def owner(self, full_name: str) -> tuple[AcceptedRequest, Subtask] | None:
        id_, _, name = full_name.partition("/")
        found = ((c, s) for c in self.open if c.request.id == id_ for s in c.request.subtasks)
        return next((pair for pair in found if pair[1].name == name), None)
