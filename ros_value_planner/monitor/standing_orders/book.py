"""The list of standing orders: saving it, publishing it, and withdrawing orders from it."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.standing_orders import (
    ALL_ORDERS,
    Firing,
    FiringOutcome,
    OrdersReport,
    Reminder,
    StandingOrder,
    StandingOrders,
    WithdrawOrder,
)
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.requests.recurrence import wall_time

MAX_ORDERS = 100
FIRINGS_KEPT = 20
_ENDED_KEPT = 20
_REMINDER_SHOWN_SECONDS = 3600.0


@dataclass
class Entry:
    """An order, and what is needed to go on with it. Its fields are keys in the state file."""

    order: StandingOrder
    # When the order was given, or else when it was last due.
    last_due: datetime.datetime
    # What its condition was last known to be. It is None if that has never been known.
    was_true: bool | None = None
    # The speaker has confirmed how the words of its task are read.
    is_confirmed: bool = False
    # When its reminder was due, if the person was out and has not yet come home.
    unheard: datetime.datetime | None = None

    @property
    def open_firing(self) -> Firing | None:
        return next((each for each in self.order.firings if not each.outcome.is_final), None)

    def add_firing(self, firing: Firing) -> None:
        """Add a firing, or replace the one that is open and was due at the same time."""
        firings = list(self.order.firings)
        earlier = self.open_firing
        if earlier and earlier.due == firing.due:
            firings[firings.index(earlier)] = firing
        else:
            firings.append(firing)
        if len(firings) > FIRINGS_KEPT:
            firings.remove(next(each for each in firings if each.outcome.is_final))
        self.order = replace(
            self.order,
            firings=tuple(firings),
            kept=self.order.kept + (firing.outcome is FiringOutcome.KEPT),
            not_kept=self.order.not_kept + (firing.outcome is FiringOutcome.NOT_KEPT),
            missed=self.order.missed + (firing.outcome is FiringOutcome.MISSED),
        )


@dataclass
class SavedOrders:
    """What the state file holds about standing orders."""

    entries: list[Entry] = field(default_factory=list)
    # How many orders have been given. The next one's id is the next number.
    count: int = 0
    # When this was saved. The robot was running then.
    saved_at: datetime.datetime | None = None


class OrderBook:
    """Owns the orders and the recent reminders. Call `commit` after changing an entry.

    `on_withdrawn` is called with the id of each order that is withdrawn.
    """

    def __init__(self, context: MonitorContext, on_withdrawn: Callable[[str], None]) -> None:
        self._context = context
        self._on_withdrawn = on_withdrawn
        self._checkpoint: Checkpoint[SavedOrders] = Checkpoint(
            context.state_file, "standing_orders", SavedOrders, durable=True
        )
        self._saved = self._checkpoint.load() or SavedOrders()
        self._reminders: list[Reminder] = []
        self._publish()
        context.bus.serve(ports.LIST_ORDERS, self._serve_list)
        context.bus.serve(ports.WITHDRAW_ORDER, self._serve_withdraw)

    @property
    def entries(self) -> list[Entry]:
        return self._saved.entries

    @property
    def active(self) -> tuple[StandingOrder, ...]:
        return tuple(entry.order for entry in self.entries if entry.order.is_active)

    @property
    def saved_at(self) -> datetime.datetime | None:
        return self._saved.saved_at

    def now(self) -> datetime.datetime:
        return wall_time(self._context.clock.moment())

    def find(self, order_id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.order.id == order_id), None)

    def add(self, entry: Entry) -> None:
        """Add a new order, and give it its id."""
        self._saved.count += 1
        entry.order = replace(entry.order, id=str(self._saved.count))
        self.entries.append(entry)
        self.commit()

    def withdraw(self, order_id: str) -> TriggerResponse:
        """Remove one order, or all of them, and say what was removed."""
        chosen = [entry for entry in self.entries if order_id in (ALL_ORDERS, entry.order.id)]
        if not chosen:
            which = "" if order_id == ALL_ORDERS else f" '{order_id[:20]}'"
            return TriggerResponse(False, f"there is no standing order{which}")
        orders = [entry.order for entry in chosen]
        ids = {order.id for order in orders}
        self.entries[:] = [entry for entry in self.entries if entry.order.id not in ids]
        self._reminders = [each for each in self._reminders if each.order_id not in ids]
        self.commit()
        for order in orders:
            self._on_withdrawn(order.id)
        said = (f"standing order {order.id} was withdrawn ({order.says})" for order in orders)
        return TriggerResponse(True, "; ".join(said))

    def remind(self, order: StandingOrder, text: str) -> None:
        """Give a reminder. It is published with the next `commit`."""
        reminder = Reminder(self._context.bus.now(), order.id, order.terms.person, text)
        self._reminders.append(reminder)

    def forget_old_reminders(self) -> None:
        oldest = self._context.bus.now() - _REMINDER_SHOWN_SECONDS
        if self._reminders and self._reminders[0].stamp < oldest:
            self._reminders = [each for each in self._reminders if each.stamp >= oldest]
            self._publish()

    def commit(self) -> None:
        """Save the orders, and publish them."""
        ended = [
            entry
            for entry in self.entries
            if not (entry.order.is_active or entry.open_firing or entry.unheard)
        ]
        for entry in ended[:-_ENDED_KEPT]:
            self.entries.remove(entry)
        self.save()
        self._publish()

    def save(self) -> None:
        self._saved.saved_at = self.now()
        self._checkpoint.save(lambda: self._saved, self._context.bus.report_fallback)

    def _message(self) -> StandingOrders:
        orders = tuple(entry.order for entry in self.entries)
        return StandingOrders(self._context.bus.now(), orders, tuple(self._reminders))

    def _publish(self) -> None:
        self._context.requests.lasting = [order for order in self.active if order.terms.lasting]
        self._context.bus.publish(ports.STANDING_ORDERS, self._message())

    async def _serve_list(self, _: Empty) -> OrdersReport:
        return OrdersReport(self._message())

    async def _serve_withdraw(self, call: WithdrawOrder) -> TriggerResponse:
        return self.withdraw(call.id)
