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
from ros_value_planner.world.values.house_rules import LATE

# To plan a piece; to notice that an appliance has ended; to leave before a barrier's time begins.
_PLANNING_SECONDS, _NOTICING_SECONDS, _LEAVING_SECONDS = 3.0, 10.0, 65.0


@dataclass(frozen=True)
class Bounds:
    clock: float
    goals: Mapping[str, Check]
    releases: Mapping[str, float] = field(default_factory=dict)
    follows: Mapping[str, set[str]] = field(default_factory=dict)
    barriers: Sequence[Barrier] = ()
    # When the appliances that are running will end, where that is known.
    dues: Mapping[Fact, float] = field(default_factory=dict)
    # The multiple of its cost that a step is taken to last.
    pace: float = 1.0


class Manner(NamedTuple):
    order: tuple[str, ...]
    # Whether a piece may start though it keeps a more urgent one waiting.
    is_eager: bool = False
    # Whether an appliance is started only once every subplan has loaded it.
    shares: bool = True


class Slot(NamedTuple):
    subtask: str
    piece: Segment
    start: float
    end: float
    steps: tuple[Fact, ...] = ()
    before: int = 0
    after: int = 0
    used: int = 0


class Fault(NamedTuple):
    subtask: str
    cause: str
    # Another subtask that has a part in it.
    other: str = ""


@dataclass
class Timetable:
    manner: Manner
    slots: list[Slot] = field(default_factory=list)
    finishes: dict[str, float] = field(default_factory=dict)
    # The barrier that each subtask had to wait for.
    delays: dict[str, Barrier] = field(default_factory=dict)
    fault: Fault | None = None
    # The state at its end.
    bits: int = 0


def lay_out(
    shop: SegmentPlanner, plan: Mapping[str, Subplan], bounds: Bounds, manner: Manner
) -> Timetable:
    return _Layout(shop, plan, bounds, manner).table


class _Layout:
    def __init__(
        self, shop: SegmentPlanner, plan: Mapping[str, Subplan], bounds: Bounds, manner: Manner
    ) -> None:
        self._shop, self._bounds, self._manner = shop, bounds, manner
        self._now, self._bits = bounds.clock, shop.start
        self._left = {name: list(plan[name].pieces) for name in manner.order}
        self._running: dict[Fact, tuple[Operator, float, float]] = {}
        self._is_at_start = True
        self.table = Timetable(manner)
        for pieces in self._left.values():
            for piece in pieces:
                self._watch(piece.things, bounds.dues)
        while not self.table.fault:
            self._catch_up()
            self._leave_rooms()
            if self.table.fault or not self._left:
                break
            self._take_a_turn()
        self.table.bits = self._bits

    def _release(self, name: str) -> float:
        """Infinite while it has to wait for another."""
        earlier = (self.table.finishes.get(n, math.inf) for n in self._bounds.follows.get(name, ()))
        return max(self._now, self._bounds.releases.get(name, 0.0), *earlier)

    def _watch(self, things: frozenset[str], dues: Mapping[Fact, float]) -> None:
        for wait in self._shop.waits_among(things):
            if wait.action not in self._running and wait.needs.holds(self._bits):
                due = dues.get(wait.action, self._now + wait.seconds + _NOTICING_SECONDS)
                self._running[wait.action] = wait, self._now, max(due, self._now)

    def _catch_up(self) -> None:
        """End the waits that are due, and pass over the pieces that need nothing done."""
        ended = {}
        for action, (wait, began, due) in list(self._running.items()):
            if due <= self._now or not wait.needs.holds(self._bits):
                if wait.needs.holds(self._bits):
                    self._bits = wait.applied_to(self._bits)
                ended[action] = began, min(due, self._now)
                del self._running[action]
        count = -1
        while count != (count := len(self._left)):
            for name in [name for name in self._left if self._release(name) <= self._now]:
                self._pass_over(name, ended)

    def _pass_over(self, name: str, ended: Mapping[Fact, tuple[float, float]]) -> None:
        pieces, end = self._left[name], self._now
        while pieces and not self._is_open(pieces[0]):
            piece = pieces.pop(0)
            if piece.wait and piece.wait in ended:
                began, end = ended[piece.wait]
                self.table.slots.append(Slot(name, piece, began, end, (piece.wait,)))
            elif not (self._is_at_start or piece.wait or self._shop.is_needless(piece, self._bits)):
                # In another order it may be needed.
                self.table.slots.append(Slot(name, piece, end, end))
        if not pieces:
            del self._left[name]
            self.table.finishes[name] = end
            if not self._bounds.goals[name].holds(self._bits):
                self.table.fault = Fault(name, "its subplan does not lead to its goal")

    def _is_open(self, piece: Segment) -> bool:
        if piece.wait:
            return piece.wait in self._running
        shop, bits = self._shop, self._bits
        return not (shop.goal(piece).holds(bits) or shop.is_needless(piece, bits))

    def _leave_rooms(self) -> None:
        now, rooms = self._now, []
        for barrier in filter(self._is_a_room, self._bounds.barriers):
            notice = _LEAVING_SECONDS + self._long_way_out(barrier, self._bits)
            if barrier.start - notice <= now < barrier.end:
                rooms.append(barrier.check)
        if any(check.holds(self._bits) for check in rooms):
            piece = self._leaving(rooms)
            if sketch := self._shop.sketch(piece, self._bits):
                self._do(self._slot("", piece, sketch, now))
            else:
                self.table.fault = Fault("", "the robot would have nowhere to be")

    def _is_a_room(self, barrier: Barrier) -> bool:
        return not barrier.check.mask & ~self._shop.book.layout.position

    def _leaving(self, rooms: Iterable[Check]) -> Segment:
        goal = (part for check in rooms for part in self._shop.literals(check.negated()))
        return Segment(tuple(goal), frozenset())

    def _long_way_out(self, barrier: Barrier, bits: int) -> float:
        """How much longer than the usual allowance it would take to leave that room."""
        is_inside = self._is_a_room(barrier) and barrier.check.holds(bits)
        if not (is_inside and (sketch := self._shop.sketch(self._leaving([barrier.check]), bits))):
            return 0.0
        seconds = _PLANNING_SECONDS + sum(operator.seconds for operator in sketch.operators)
        return max(0.0, seconds - _LEAVING_SECONDS) * LATE

    def _take_a_turn(self) -> None:
        """Do the most urgent piece that can start now, or else let time pass."""
        soonest, stuck = math.inf, None
        for name, pieces in self._left.items():
            if pieces and pieces[0].wait in self._running:
                soonest = min(soonest, max(self._running[pieces[0].wait][2], self._release(name)))
            elif (release := self._release(name)) > self._now:
                soonest = min(soonest, release)
            elif not self._is_held_back(name):
                slot = self._place(name, pieces[0])
                if isinstance(slot, Fault):
                    stuck = stuck or slot
                elif slot.start <= self._now and (self._manner.is_eager or slot.end <= soonest):
                    self._do(slot)
                    return
                elif slot.start > self._now:
                    soonest = min(soonest, slot.start)
        if math.isinf(soonest):
            self.table.fault = stuck or Fault(next(iter(self._left)), "it would wait for itself")
        self._now, self._is_at_start = soonest, False

    def _is_held_back(self, name: str) -> bool:
        """It would start an appliance that another has yet to load."""
        wait = self._left[name][1].wait if len(self._left[name]) > 1 else None
        return bool(wait and self._manner.shares) and any(
            piece.wait == wait and self._release(other) <= self._now
            for other, pieces in self._left.items()
            for piece in pieces[2:]
        )

    def _place(self, name: str, piece: Segment) -> Slot | Fault:
        """At the first moment when it can be done, round the barriers if there is a way."""
        start, met = self._now, list[Barrier]()
        while True:
            if sketch := self._shop.sketch(piece, self._bits, met):
                slot = self._slot(name, piece, sketch, start)
                others = (barrier for barrier in self._bounds.barriers if barrier not in met)
                if (barrier := self._barrier_in(slot, sketch, others)) is None:
                    return slot
                met.append(barrier)
            elif not met:
                return Fault(name, "no way was found")
            elif math.isinf((barrier := min(met, key=lambda barrier: barrier.end)).end):
                return Fault(name, f"it goes against {met[-1].says}")
            else:
                start, met, self.table.delays[name] = barrier.end + 1, [], barrier

    def _slot(self, name: str, piece: Segment, sketch: QuickPlan, start: float) -> Slot:
        after, seconds = self._bits, _PLANNING_SECONDS
        for operator in sketch.operators:
            after = operator.applied_to(after)
            if operator.action in self._running:
                start = max(start, self._running[operator.action][2])
            else:
                seconds += operator.seconds * self._bounds.pace
        steps = tuple(operator.action for operator in sketch.operators)
        return Slot(name, piece, start, start + seconds, steps, self._bits, after, sketch.used)

    def _barrier_in(
        self, slot: Slot, sketch: QuickPlan, barriers: Iterable[Barrier]
    ) -> Barrier | None:
        """With the allowance that the monitor will make, when it checks the plan."""
        for barrier in (barrier for barrier in barriers if slot.start < barrier.end):
            bits, seconds, met_until = slot.before, _PLANNING_SECONDS, None
            for operator in sketch.operators:
                seconds += operator.seconds
                is_named = not barrier.things.isdisjoint(operator.action.arguments)
                was_inside, bits = barrier.check.holds(bits), operator.applied_to(bits)
                if barrier.check.holds(bits):
                    met_until = seconds + _LEAVING_SECONDS
                elif is_named or (was_inside and met_until):
                    met_until = seconds
            if met_until:
                clear_at = slot.start + met_until * LATE + self._lingering(slot, barrier)
                if clear_at + self._long_way_out(barrier, slot.after) > barrier.start:
                    return barrier
        return None

    def _lingering(self, slot: Slot, barrier: Barrier) -> float:
        """For how long what the piece has set going goes on meeting the barrier."""
        waits = [w for w in self._shop.waits_among(slot.piece.things) if w.needs.holds(slot.after)]
        if not self._is_a_room(barrier) and barrier.check.holds(slot.after):
            ending = (w for w in waits if not barrier.check.holds(w.applied_to(slot.after)))
            return min((wait.seconds * LATE for wait in ending), default=math.inf)
        using = (wait for wait in waits if not barrier.things.isdisjoint(wait.action.arguments))
        return max((wait.seconds for wait in using), default=0.0)

    def _do(self, slot: Slot) -> None:
        table, bounds = self.table, self._bounds
        table.slots.append(slot)
        self._now, self._bits, self._is_at_start = slot.end, slot.after, False
        self._watch(slot.piece.things, {})
        if slot.subtask in self._left:
            self._left[slot.subtask].pop(0)
        for name in table.finishes:
            goal = bounds.goals[name]
            is_undone = goal.holds(slot.before) and not goal.holds(slot.after)
            if is_undone and name not in bounds.follows.get(slot.subtask, ()):
                table.fault = Fault(name, "it would be undone", slot.subtask)
