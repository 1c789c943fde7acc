"""Standing orders and reminders, as JSON and as lines for the terminal."""

import datetime
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from ros_value_planner.messages.standing_orders import (
    FiringOutcome,
    Reminder,
    StandingOrder,
    StandingOrders,
)
from ros_value_planner.tools.request_log import Line
from ros_value_planner.world.requests.order_terms import date_time_text

_TROUBLES = FiringOutcome.MISSED, FiringOutcome.NOT_KEPT
_TROUBLES_SHOWN = 3


@dataclass
class OrderLog:
    """The latest list of standing orders, and every reminder that has been given."""

    orders: tuple[StandingOrder, ...] = ()
    reminders: list[Reminder] = field(default_factory=list)

    def add(self, message: StandingOrders) -> list[Reminder]:
        """Take the latest list, and return the reminders that are new in it."""
        self.orders = message.orders
        known = set(self.reminders)
        new = [reminder for reminder in message.reminders if reminder not in known]
        self.reminders += new
        return new

    def as_json(self, started_at: float | None) -> dict[str, Any]:
        reminders = [
            reminder_json(each) | {"time": round(each.stamp - (started_at or 0.0), 3)}
            for each in self.reminders
        ]
        return {"standing_orders": list(map(order_json, self.orders)), "reminders": reminders}


def order_json(order: StandingOrder) -> dict[str, Any]:
    """Return an order as JSON data. Its terms leave out the fields that are empty."""
    terms = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in vars(order.terms).items()
        if value
    }
    return {
        "id": order.id,
        "text": order.text,
        "speaker": order.speaker,
        "says": order.says,
        "terms": terms,
        "is_active": order.is_active,
        "next": order.next or None,
        "kept": order.kept,
        "not_kept": order.not_kept,
        "missed": order.missed,
        "firings": [asdict(firing) for firing in order.firings],
    }


def reminder_json(reminder: Reminder) -> dict[str, Any]:
    return {"order": reminder.order_id, "person": reminder.person, "text": reminder.text}


def reminder_line(reminder: Reminder) -> Line:
    return "reminder", reminder.text, "bold yellow"


def order_lines(order: StandingOrder) -> Iterator[Line]:
    """Yield the terminal lines for an order: what it says, what is next, and what went wrong."""
    says = order.says if order.is_active else f"{order.says} (it has ended)"
    yield f"order {order.id}", says, "bold magenta" if order.is_active else "dim"
    if order.next:
        yield "next", _time_text(order.next), "dim"
    if order.firings:
        counts = f"{order.kept} kept, {order.not_kept} not kept, {order.missed} missed"
        yield "so far", counts, "dim"
    troubles = [firing for firing in order.firings if firing.outcome in _TROUBLES]
    for firing in troubles[-_TROUBLES_SHOWN:]:
        label = firing.outcome.replace("_", " ")
        yield label, f"{_time_text(firing.due)}: {firing.detail}", "bold red"


def _time_text(text: str) -> str:
    return date_time_text(datetime.datetime.fromisoformat(text))
