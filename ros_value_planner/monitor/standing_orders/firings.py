"""Carrying out a standing order that is due, and recording what came of it."""

import asyncio
import datetime
from collections.abc import Sequence
from dataclasses import replace

from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.messages.standing_orders import Firing, FiringOutcome
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.requests.server import RequestServer
from ros_value_planner.monitor.standing_orders.book import Entry, OrderBook
from ros_value_planner.world.clock import DAY, local_date, seconds_since_midnight
from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.order_terms import date_time_text

# A firing that cannot start within this time is missed.
GRACE = datetime.timedelta(minutes=15)
WAS_OFF = "the robot was off"
# Two orders can set each other off, and a sensor can flicker.
MAX_FIRINGS_IN_AN_HOUR = 12
_HOUR = datetime.timedelta(hours=1)
# A person who comes home later than this is not told a reminder again.
_REPEATED_WITHIN = datetime.timedelta(hours=12)


class Firings:
    """Turns each firing into a reminder or a request.

    Whoever passes an entry to one of these methods must commit the book afterwards.
    """

    def __init__(self, context: MonitorContext, book: OrderBook, server: RequestServer) -> None:
        self._context = context
        self._book = book
        self._server = server
        # For each order's id, the task that has its request read and scheduled.
        self._starting: dict[str, asyncio.Task[None]] = {}
        # For each order's id, the latest reason why its firing could not start.
        self._obstacles: dict[str, str] = {}
        self._is_stopped = False
        server.listen(self._on_status)

    def start(self) -> None:
        """Close each firing whose request did not survive the last stop."""
        open_orders = {accepted.order_id for accepted in self._context.requests.open}
        for entry in list(self._book.entries):
            firing = entry.open_firing
            is_working = firing and firing.outcome is FiringOutcome.WORKING
            if firing and is_working and entry.order.id not in open_orders:
                self._fail(entry, firing, FiringOutcome.NOT_KEPT, "the robot stopped first")
                self._book.commit()

    def stop(self) -> None:
        """A firing that has not been accepted yet stays due, for the next start."""
        self._is_stopped = True
        for task in self._starting.values():
            task.cancel()
        if self._book.entries:
            self._book.save()

    def note_due(self, entry: Entry, due: datetime.datetime, cause_if_late: str) -> None:
        """Record that the order is due. `attend_to` then starts it."""
        firing = Firing(due.isoformat(), FiringOutcome.DUE)
        recent = [each for each in entry.order.firings if due - _HOUR < _due(each) <= due]
        started = sum(each.outcome is not FiringOutcome.MISSED for each in recent)
        if earlier := entry.open_firing:
            if earlier.due != firing.due:
                self._fail(entry, firing, FiringOutcome.MISSED, "its last firing has not ended")
        elif started >= MAX_FIRINGS_IN_AN_HOUR:
            cause = f"it has fired {MAX_FIRINGS_IN_AN_HOUR} times within an hour"
            self._fail(entry, firing, FiringOutcome.MISSED, cause)
        else:
            self._obstacles[entry.order.id] = cause_if_late
            entry.add_firing(firing)

    def note_missed(self, entry: Entry, times: Sequence[datetime.datetime], cause: str) -> None:
        """Record times that are long past, with one fallback for all of them."""
        for time in times:
            entry.add_firing(Firing(time.isoformat(), FiringOutcome.MISSED, cause))
        if times:
            when = f"at {date_time_text(times[0])}"
            if len(times) > 1:
                when = f"{len(times)} times, first {when}"
            self._report(entry, f"was missed {when}: {cause}")

    def note_missed_event(self, entry: Entry, since: datetime.datetime) -> None:
        """Record that the order's condition became true at some time after the robot stopped."""
        cause = f"it happened while {WAS_OFF}, after {date_time_text(since)}"
        entry.add_firing(Firing(self._book.now().isoformat(), FiringOutcome.MISSED, cause))
        self._report(entry, f"was missed: {cause}")
        if entry.order.terms.reminder:
            self._remind(entry, "I missed this reminder while I was off")

    def attend_to(self, entry: Entry) -> None:
        """Start the order's firing if it is due and can start, or give it up if it is too late."""
        self._repeat_reminder(entry)
        order = entry.order
        firing = entry.open_firing
        if not firing or firing.outcome is not FiringOutcome.DUE or order.id in self._starting:
            return
        if self._lateness(_due(firing)) > GRACE:
            self._fail(entry, firing, FiringOutcome.MISSED, self._obstacles.get(order.id, WAS_OFF))
            if order.terms.reminder:
                self._remind(entry, f"I missed this reminder at {date_time_text(_due(firing))}")
        elif order.terms.reminder:
            self._remind(entry, "A reminder")
            is_out = self._is_out(order.terms.person)
            entry.unheard = _due(firing) if is_out else None
            detail = "it was given while the person was out" if is_out else "it was given"
            entry.add_firing(replace(firing, outcome=FiringOutcome.KEPT, detail=detail))
        elif standstill := self._context.status.standstill:
            self._obstacles[order.id] = f"the robot could not start, as {standstill}"
        else:
            self._starting[order.id] = asyncio.create_task(self._submit(entry, firing))

    async def _submit(self, entry: Entry, firing: Firing) -> None:
        order = entry.order
        goal = RequestGoal(
            text=order.terms.task,
            subtasks=order.subtasks,
            constraints=order.constraints,
            choices=order.terms.choices,
            speaker=order.speaker,
        )
        try:
            await self._server.take_firing(
                goal, order.id, self._deadline(entry, firing), is_confirmed=entry.is_confirmed
            )
        finally:
            del self._starting[order.id]

    def _deadline(self, entry: Entry, firing: Firing) -> float:
        """Return when the work is due on the household's clock, or 0 if it has no deadline."""
        if not entry.order.terms.by:
            return 0.0
        seconds_late = (self._book.now() - _due(firing)).total_seconds()
        due = int(self._context.clock.household_time()) - seconds_late
        return due + ((seconds_since_midnight(entry.order.terms.by) - due) % DAY or DAY)

    def _on_status(self, status: RequestStatus) -> None:
        entry = self._book.find(status.order_id) if status.is_firing else None
        firing = entry.open_firing if entry else None
        if not (entry and firing) or (self._is_stopped and firing.outcome is FiringOutcome.DUE):
            return
        firing = replace(firing, request_id=status.request.id)
        # An answer says that there was nothing to do.
        if status.phase in (Phase.MET, Phase.ANSWERED):
            entry.add_firing(replace(firing, outcome=FiringOutcome.KEPT, detail=status.detail))
        elif status.phase.is_final:
            detail = f"{status.phase.replace('_', ' ')}: {status.detail}"
            self._fail(entry, firing, FiringOutcome.NOT_KEPT, detail)
        elif status.phase in (Phase.WORKING, Phase.KEEPING) and firing.outcome is FiringOutcome.DUE:
            entry.add_firing(replace(firing, outcome=FiringOutcome.WORKING))
        else:
            return
        self._book.commit()

    def _lateness(self, due: datetime.datetime) -> datetime.timedelta:
        """The hour that summer time skips does not count, so a time in it fires when it ends."""
        clock = self._context.clock
        robot_time = self._context.bus.now()
        lateness = self._book.now() - due
        if clock.start_time is None and local_date(robot_time) == clock.date():
            return min(lateness, datetime.timedelta(seconds=robot_time - due.timestamp()))
        return lateness

    def _repeat_reminder(self, entry: Entry) -> None:
        if entry.unheard is None:
            return
        if self._book.now() - entry.unheard > _REPEATED_WITHIN:
            entry.unheard = None
        elif not self._is_out(entry.order.terms.person):
            self._remind(entry, f"A reminder from {entry.unheard:%H:%M}, when you were out")
            entry.unheard = None

    def _is_out(self, person: str) -> bool:
        """A reminder that is for nobody in particular can be heard by anyone at home."""
        day = self._context.day
        away = day.people_who_are(Presence.AWAY)
        if person:
            return person in away
        return bool(away) and not (day.people_up() or day.people_who_are(Presence.ASLEEP))

    def _remind(self, entry: Entry, opening: str) -> None:
        terms = entry.order.terms
        name = terms.person.replace("_", " ").title()
        self._book.remind(entry.order, f"{f'{name}! ' if name else ''}{opening}: {terms.reminder}")

    def _fail(self, entry: Entry, firing: Firing, outcome: FiringOutcome, cause: str) -> None:
        entry.add_firing(replace(firing, outcome=outcome, detail=cause))
        when = date_time_text(_due(firing))
        self._report(entry, f"was {outcome.replace('_', ' ')} at {when}: {cause}")

    def _report(self, entry: Entry, what: str) -> None:
        order = entry.order
        self._context.bus.report_fallback(f"standing order {order.id} ({order.says}) {what}")


def _due(firing: Firing) -> datetime.datetime:
    return datetime.datetime.fromisoformat(firing.due)
