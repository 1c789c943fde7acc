"""Laying subplans out in time, for one robot and the appliances that work meanwhile."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ros_value_planner.planning.bits import Check
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.search_problem import QuickPlan
from ros_value_planner.reasoner.scheduling.segment_planner import (
    Barrier,
    Segment,
    SegmentPlanner,
    Subplan,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.values.house_rules import MAX_DURATION_FACTOR
from ros_value_planner.world.waits import RunningWait, is_running_in_bits

# The time that it takes to plan a segment.
_PLANNING_SECONDS = 3.0
# The time that it takes to notice that an appliance has ended.
_NOTICING_SECONDS = 10.0
# The robot leaves a room this long before a barrier closes it.
_LEAVING_SECONDS = 65.0


@dataclass(frozen=True)
class Bounds:
    """What a timetable must respect. Subtasks are given by their full names."""

    clock: float
    goals: Mapping[str, Check]
    # The earliest start of each subtask, and the subtasks that must end before it.
    releases: Mapping[str, float] = field(default_factory=dict)
    follows: Mapping[str, set[str]] = field(default_factory=dict)
    barriers: Sequence[Barrier] = ()
    # The waits that are running now, where their due time is known.
    running: Sequence[RunningWait] = ()
    # A step is expected to last this many times its cost.
    pace: float = 1.0
    # What the robot does first, to end the open hazards.
    urgent: Sequence[Segment] = ()
    # The date at `clock`, to name the days in messages.
    date: str = ""


class LayoutPolicy(NamedTuple):
    """How a timetable chooses among the segments that could start."""

    # The subtasks, the most urgent first.
    order: tuple[str, ...]
    # Whether a segment may start although it will keep a more urgent one waiting.
    is_eager: bool = False
    # Whether an appliance is started only when every subplan that uses it has loaded it.
    shares: bool = True


class Slot(NamedTuple):
    """A segment with its time. `subtask` is empty if it only leaves a room or ends a hazard."""

    subtask: str
    segment: Segment
    start: float
    end: float
    steps: tuple[Fact, ...] = ()
    # The states before and after it, and the bits that it uses and must restore.
    before: int = 0
    after: int = 0
    used: int = 0
    # It ends a hazard. The monitor does that by itself, so it becomes no stage.
    is_urgent: bool = False


class Fault(NamedTuple):
    """Why a timetable could not be completed."""

    subtask: str
    cause: str
    # Another subtask that is involved.
    other: str = ""


@dataclass
class Timetable:
    """The slots of a joint plan. If it has a fault, it ends where the fault occurred."""

    policy: LayoutPolicy
    slots: list[Slot] = field(default_factory=list)
    finishes: dict[str, float] = field(default_factory=dict)
    # The barrier that each subtask had to wait for.
    delays: dict[str, Barrier] = field(default_factory=dict)
    # The words of each barrier that has changed or delayed any plan.
    barriers_met: set[str] = field(default_factory=set)
    fault: Fault | None = None
    # The state at its end.
    bits: int = 0

    @property
    def steps(self) -> list[Fact]:
        return [step for slot in self.slots for step in slot.steps]


@dataclass(frozen=True)
class _ScheduledWait(RunningWait):
    operator: Operator
    start: float


def lay_out(
    planner: SegmentPlanner, plan: Mapping[str, Subplan], bounds: Bounds, policy: LayoutPolicy
) -> Timetable:
    """Lay out one subplan for each subtask, by simulating the robot from now on."""
    return _TimetableBuilder(planner, plan, bounds, policy).build()


class _TimetableBuilder:
    def __init__(
        self,
        planner: SegmentPlanner,
        plan: Mapping[str, Subplan],
        bounds: Bounds,
        policy: LayoutPolicy,
    ) -> None:
        self._planner = planner
        self._bounds = bounds
        self._policy = policy
        self._now = bounds.clock
        self._bits = planner.start
        # The segments that each unfinished subtask has left, the most urgent subtask first.
        self._remaining = {name: list(plan[name].segments) for name in policy.order}
        self._running: dict[Fact, _ScheduledWait] = {}
        self._is_at_start = True
        self._table = Timetable(policy)

    def build(self) -> Timetable:
        table = self._table
        known_dues = {wait.action: wait.due for wait in self._bounds.running}
        for segments in self._remaining.values():
            for segment in segments:
                self._track_waits(segment.things, known_dues)
        self._end_hazards()
        while not table.fault:
            self._drop_finished_segments(self._end_waits())
            self._leave_closing_rooms()
            if table.fault or not self._remaining:
                break
            self._advance()
        table.bits = self._bits
        return table

    def _end_hazards(self) -> None:
        """Do the urgent segments first. The monitor does not wait for one that has no plan."""
        for segment in self._bounds.urgent:
            self._drop_finished_segments(self._end_waits())
            closed = [
                barrier
                for barrier in self._bounds.barriers
                if barrier.start <= self._now
                and not barrier.things
                and not barrier.check.holds(self._bits)
            ]
            if self._is_open(segment) and (plan := self._planner.plan(segment, self._bits, closed)):
                self._commit(self._make_slot("", segment, plan, self._now)._replace(is_urgent=True))

    def _release_time(self, name: str) -> float:
        """Return when a subtask may continue. That is infinite until those before it have ended."""
        finishes = self._table.finishes
        earlier = (finishes.get(other, math.inf) for other in self._bounds.follows.get(name, ()))
        return max(self._now, self._bounds.releases.get(name, 0.0), *earlier)

    def _track_waits(self, things: frozenset[str], known_dues: Mapping[Fact, float]) -> None:
        """Start to track each wait on these things that is running now."""
        now = self._now
        for operator in self._planner.running_waits(things, self._bits):
            action = operator.action
            if action not in self._running:
                due = known_dues.get(action, now + operator.seconds + _NOTICING_SECONDS)
                self._running[action] = _ScheduledWait(action, max(due, now), operator, start=now)

    def _end_waits(self) -> dict[Fact, _ScheduledWait]:
        """End and return the waits that are due, or that have been stopped."""
        ended = {}
        for wait in list(self._running.values()):
            is_running = is_running_in_bits(wait.operator, self._bits)
            if is_running and not wait.is_due(self._now):
                continue
            if is_running:
                self._bits = wait.operator.applied_to(self._bits)
            ended[wait.action] = self._running.pop(wait.action)
        return ended

    def _drop_finished_segments(self, ended: Mapping[Fact, _ScheduledWait]) -> None:
        """Drop the segments that need no work. A subtask that ends may release another."""
        while True:
            count = len(self._remaining)
            released = [name for name in self._remaining if self._release_time(name) <= self._now]
            for name in released:
                self._drop_finished_of(name, ended)
            if len(self._remaining) == count:
                return

    def _drop_finished_of(self, name: str, ended: Mapping[Fact, _ScheduledWait]) -> None:
        table = self._table
        segments = self._remaining[name]
        end = self._now
        while segments and not self._is_open(segments[0]):
            segment = segments.pop(0)
            if segment.wait:
                if wait := ended.get(segment.wait):
                    end = min(wait.due, self._now)
                    table.slots.append(Slot(name, segment, wait.start, end, (wait.action,)))
            elif not self._is_at_start and not self._planner.is_needless(segment, self._bits):
                # It keeps an empty slot, because it may be needed in another order.
                table.slots.append(Slot(name, segment, end, end))
        if not segments:
            del self._remaining[name]
            table.finishes[name] = end
            if not self._bounds.goals[name].holds(self._bits):
                table.fault = Fault(name, "its subplan does not lead to its goal")

    def _is_open(self, segment: Segment) -> bool:
        if segment.wait:
            return segment.wait in self._running
        is_met = self._planner.holds(segment.goal, self._bits)
        return not is_met and not self._planner.is_needless(segment, self._bits)

    def _leave_closing_rooms(self) -> None:
        """Move the robot if it is in a room that a barrier has closed, or soon will."""
        closed = []
        for barrier in self._bounds.barriers:
            if self._planner.is_about_rooms(barrier.check):
                notice = _LEAVING_SECONDS + self._extra_seconds_to_leave(barrier, self._bits)
                if barrier.start - notice <= self._now < barrier.end:
                    closed.append(barrier.check)
                    self._table.barriers_met.add(barrier.says)
        if any(check.holds(self._bits) for check in closed):
            segment = self._leaving_segment(closed)
            if plan := self._planner.plan(segment, self._bits):
                self._commit(self._make_slot("", segment, plan, self._now))
            else:
                self._table.fault = Fault("", "the robot would have nowhere to be")

    def _leaving_segment(self, rooms: Iterable[Check]) -> Segment:
        goal = (literal for check in rooms for literal in self._planner.literals(check.negated()))
        return Segment(tuple(goal), frozenset())

    def _extra_seconds_to_leave(self, barrier: Barrier, bits: int) -> float:
        """Return how much longer than usual it would take to leave the barrier's room."""
        if not (self._planner.is_about_rooms(barrier.check) and barrier.check.holds(bits)):
            return 0.0
        plan = self._planner.plan(self._leaving_segment([barrier.check]), bits)
        if plan is None:
            return 0.0
        seconds = _PLANNING_SECONDS + sum(operator.seconds for operator in plan.operators)
        return max(0.0, seconds - _LEAVING_SECONDS) * MAX_DURATION_FACTOR

    def _advance(self) -> None:
        """Do the most urgent segment that can start now, or else let time pass."""
        next_event = math.inf
        first_fault = None
        for name, segments in self._remaining.items():
            release = self._release_time(name)
            if segments and segments[0].wait in self._running:
                next_event = min(next_event, max(self._running[segments[0].wait].due, release))
            elif release > self._now:
                next_event = min(next_event, release)
            elif not self._waits_for_other_loads(name):
                slot = self._earliest_slot(name, segments[0])
                if isinstance(slot, Fault):
                    first_fault = first_fault or slot
                elif slot.start > self._now:
                    next_event = min(next_event, slot.start)
                elif self._policy.is_eager or slot.end <= next_event:
                    self._commit(slot)
                    return
        if math.isinf(next_event):
            most_urgent = next(iter(self._remaining))
            self._table.fault = first_fault or Fault(most_urgent, "it would wait for itself")
        self._now = next_event
        self._is_at_start = False

    def _waits_for_other_loads(self, name: str) -> bool:
        """Return whether the subtask would now start an appliance that another has yet to load."""
        segments = self._remaining[name]
        wait = segments[1].wait if len(segments) > 1 else None
        if wait is None or not self._policy.shares:
            return False
        return any(
            segment.wait == wait and self._release_time(other) <= self._now
            for other, remaining in self._remaining.items()
            for segment in remaining[2:]
        )

    def _earliest_slot(self, name: str, segment: Segment) -> Slot | Fault:
        """Find the earliest slot for a segment. It avoids a barrier, or else waits for its end."""
        start = self._now
        avoided: list[Barrier] = []
        while True:
            plan = self._planner.plan(segment, self._bits, avoided)
            if plan:
                slot = self._make_slot(name, segment, plan, start)
                others = (barrier for barrier in self._bounds.barriers if barrier not in avoided)
                barrier = self._first_barrier_hit(slot, plan, others)
                if barrier is None:
                    return slot
                avoided.append(barrier)
                self._table.barriers_met.add(barrier.says)
                continue
            if not avoided:
                return Fault(name, "no way was found")
            first_to_end = min(avoided, key=lambda barrier: barrier.end)
            if math.isinf(first_to_end.end):
                return Fault(name, f"it goes against {avoided[-1].says}")
            self._table.delays[name] = first_to_end
            start = first_to_end.end + 1
            avoided = []

    def _make_slot(self, name: str, segment: Segment, plan: QuickPlan, start: float) -> Slot:
        """Give times to a plan. If it includes a running wait, it starts when that is due."""
        after = self._bits
        seconds = _PLANNING_SECONDS
        for operator in plan.operators:
            after = operator.applied_to(after)
            if operator.action in self._running:
                start = max(start, self._running[operator.action].due)
            else:
                seconds += operator.seconds * self._bounds.pace
        steps = tuple(operator.action for operator in plan.operators)
        end = start + seconds
        return Slot(name, segment, start, end, steps, self._bits, after, plan.used)

    def _first_barrier_hit(
        self, slot: Slot, plan: QuickPlan, barriers: Iterable[Barrier]
    ) -> Barrier | None:
        """Return a barrier that the slot would break, with the margin that the monitor will use."""
        for barrier in barriers:
            if slot.start >= barrier.end:
                continue
            if seconds := _seconds_until_clear(barrier, plan, slot.before):
                clear_at = (
                    slot.start
                    + seconds * MAX_DURATION_FACTOR
                    + self._seconds_left_running(slot, barrier)
                )
                if clear_at + self._extra_seconds_to_leave(barrier, slot.after) > barrier.start:
                    return barrier
        return None

    def _seconds_left_running(self, slot: Slot, barrier: Barrier) -> float:
        """Return for how long an appliance that the slot has started still breaks the barrier."""
        waits = self._planner.running_waits(slot.segment.things, slot.after)
        if not self._planner.is_about_rooms(barrier.check) and barrier.check.holds(slot.after):
            clearing = (w for w in waits if not barrier.check.holds(w.applied_to(slot.after)))
            return min((wait.seconds * MAX_DURATION_FACTOR for wait in clearing), default=math.inf)
        using = (wait for wait in waits if not barrier.things.isdisjoint(wait.action.arguments))
        return max((wait.seconds for wait in using), default=0.0)

    def _commit(self, slot: Slot) -> None:
        """Add a slot to the timetable, and check that it undoes no finished subtask."""
        table = self._table
        table.slots.append(slot)
        self._now = slot.end
        self._bits = slot.after
        self._is_at_start = False
        self._track_waits(slot.segment.things, {})
        if slot.subtask in self._remaining:
            self._remaining[slot.subtask].pop(0)
        for name in table.finishes:
            goal = self._bounds.goals[name]
            is_undone = goal.holds(slot.before) and not goal.holds(slot.after)
            if is_undone and name not in self._bounds.follows.get(slot.subtask, ()):
                table.fault = Fault(name, "it would be undone", slot.subtask)


def _seconds_until_clear(barrier: Barrier, plan: QuickPlan, bits: int) -> float:
    """Return how far into a plan it last touches the barrier, or 0 if it never does."""
    seconds = _PLANNING_SECONDS
    until_clear = 0.0
    for operator in plan.operators:
        seconds += operator.seconds
        uses_barred_thing = not barrier.things.isdisjoint(operator.action.arguments)
        was_inside = barrier.check.holds(bits)
        bits = operator.applied_to(bits)
        if barrier.check.holds(bits):
            until_clear = seconds + _LEAVING_SECONDS
        elif uses_barred_thing or (was_inside and until_clear):
            until_clear = seconds
    return until_clear
