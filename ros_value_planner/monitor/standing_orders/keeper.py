"""Watching the clock and the belief, to find out when each standing order is due."""

import asyncio
import datetime
from dataclasses import replace

from ros_value_planner.errors import InputError
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.standing_orders.book import Entry, OrderBook
from ros_value_planner.monitor.standing_orders.firings import GRACE, WAS_OFF, Firings
from ros_value_planner.monitor.standing_orders.triggers import Trigger
from ros_value_planner.world.day.times import WEEK
from ros_value_planner.world.requests.recurrence import Recurrence, parse_start

_MINUTE = 60.0
# The belief starts as it was saved. A change within this time is one from before the start.
_SETTLING_SECONDS = 10.0
# After a crash, this is how exactly it is known when the robot was last running.
_SAVE_INTERVAL = datetime.timedelta(minutes=5)
# A clock that has gone back further than this was wrong before, so its times count again.
_LONGEST_REPEAT = datetime.timedelta(days=1)


class OrderKeeper:
    """Hands each order to `firings` when its time comes, or its condition becomes true."""

    def __init__(self, context: MonitorContext, book: OrderBook, firings: Firings) -> None:
        self._context = context
        self._book = book
        self._firings = firings
        self._watch: asyncio.Task[None] | None = None
        self._stopped_at = book.saved_at
        self._started_at = book.now()
        self._settled_at = context.bus.now() + _SETTLING_SECONDS
        # The ids of the orders whose condition has not been known since the belief settled.
        self._unsettled = {order.id for order in book.active}
        self._triggers: dict[str, Trigger] = {}
        # The ids of the orders whose condition does not fit the home as it is now.
        self._unfit: set[str] = set()
        context.belief.scenes.listen(lambda _: self._on_change())
        context.status.listen(self._on_change)

    def start(self) -> None:
        """Report what was missed, and watch for as long as the calling task runs."""
        self._firings.start()
        self._check()
        self._watch = asyncio.create_task(self._watch_clock())
        if caller := asyncio.current_task():
            caller.add_done_callback(lambda _: self.stop())

    def stop(self) -> None:
        if self._watch is None:
            return
        self._watch.cancel()
        self._watch = None
        self._firings.stop()

    async def _watch_clock(self) -> None:
        """Every order's time is a whole minute. Looking each minute also follows a clock change."""
        bus = self._context.bus
        await bus.sleep(min(_SETTLING_SECONDS, self._seconds_to_next_minute()))
        while True:
            self._check()
            self._book.forget_old_reminders()
            saved_at = self._book.saved_at
            has_triggers = any(order.terms.when for order in self._book.active)
            if has_triggers and saved_at and abs(self._book.now() - saved_at) >= _SAVE_INTERVAL:
                self._book.save()
            seconds = self._seconds_to_next_minute()
            is_settling = bus.now() < self._settled_at
            await bus.sleep(min(seconds, _SETTLING_SECONDS) if is_settling else seconds)

    def _seconds_to_next_minute(self) -> float:
        return _MINUTE - self._context.clock.time_of_day() % _MINUTE + 0.001

    def _on_change(self) -> None:
        if self._watch:
            self._check()

    def _check(self) -> None:
        for entry in list(self._book.entries):
            before = replace(entry)
            if entry.order.is_active and entry.order.next:
                self._check_time(entry)
            elif entry.order.is_active and entry.order.terms.when:
                self._check_trigger(entry)
            self._firings.attend_to(entry)
            if entry != before:
                self._book.commit()

    def _check_time(self, entry: Entry) -> None:
        """The next time only moves forward, so the hour that autumn repeats fires nothing again."""
        order = entry.order
        now = self._book.now()
        next_time = datetime.datetime.fromisoformat(order.next)
        if entry.last_due - now > _LONGEST_REPEAT and not order.terms.once:
            entry.last_due = now
            self._context.bus.report_fallback(
                f"the clock has gone back by more than a day, so standing order {order.id} "
                "goes by the new time"
            )
        elif next_time <= now:
            times = (
                [next_time] if order.terms.once else Recurrence(order.terms).between(next_time, now)
            )
            cause = WAS_OFF if next_time <= self._started_at else "the clock has jumped"
            entry.last_due = times[-1]
            self._firings.note_missed(entry, times[:-1], cause)
            self._firings.note_due(entry, times[-1], cause)
        else:
            return
        following = None if order.terms.once else Recurrence(order.terms).after(now)
        entry.order = replace(
            entry.order, next=following.isoformat() if following else "", is_active=bool(following)
        )

    def _check_trigger(self, entry: Entry) -> None:
        order = entry.order
        is_true = self._truth_of(entry)
        if is_true is None:
            return
        is_from_before = order.id in self._unsettled
        if self._context.bus.now() >= self._settled_at:
            self._unsettled.discard(order.id)
        has_happened = is_true and entry.was_true is False
        entry.was_true = is_true
        now = self._book.now()
        terms = order.terms
        is_too_early = terms.starts and now < parse_start(terms.starts)
        if not has_happened or is_too_early or WEEK[now.weekday()] not in (terms.days or WEEK):
            return
        entry.last_due = now
        stopped_at = self._stopped_at or self._started_at
        if is_from_before and self._started_at - stopped_at > GRACE:
            self._firings.note_missed_event(entry, since=stopped_at)
        else:
            self._firings.note_due(entry, now, WAS_OFF)
        entry.order = replace(entry.order, is_active=not terms.once)

    def _truth_of(self, entry: Entry) -> bool | None:
        order = entry.order
        belief = self._context.belief.state
        if order.id not in self._triggers:
            try:
                self._triggers[order.id] = Trigger.parse(order.terms.when, belief)
            except InputError as error:
                if order.id not in self._unfit:
                    self._unfit.add(order.id)
                    self._context.bus.report_fallback(
                        f"standing order {order.id} cannot fire, as its condition does not fit "
                        f"the home as it is now: {error.cause}"
                    )
                return None
        return self._triggers[order.id].truth_in(belief)
