"""Turning a request that has been read into a standing order, and saying what will happen."""

import datetime
from dataclasses import dataclass, replace

from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.messages.standing_orders import StandingOrder
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.requests.intake import ClearRequest, NotAcceptedError
from ros_value_planner.monitor.standing_orders.book import MAX_ORDERS, Entry, OrderBook
from ros_value_planner.monitor.standing_orders.triggers import Trigger
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.requests.model import Constraint, ConstraintKind, OrderTerms
from ros_value_planner.world.requests.order_terms import date_time_text, occasion_text
from ros_value_planner.world.requests.recurrence import Recurrence
from ros_value_planner.world.requests.request_file import (
    with_absolute_times,
    with_descriptions,
    with_times_of_day,
)
from ros_value_planner.world.requests.settings_file import RequestSettings

# The work is tried in a window of this length, so that a rule's hours cannot simply be waited out.
_TRIAL_SECONDS = 3600.0


@dataclass(frozen=True)
class OrderTaker:
    """Checks new orders, and enters them in the book. Its methods may raise NotAcceptedError."""

    context: MonitorContext
    settings: RequestSettings
    book: OrderBook

    def draft(self, clear: ClearRequest) -> Entry:
        """Return the order that the request gives. It is not yet in the book."""
        status = clear.status
        request = status.request
        now = self.book.now()
        belief = self.context.belief.state
        terms = request.standing
        if terms.reminder and not terms.person:
            terms = replace(terms, person=status.speaker)
        next_time = None
        if terms.is_timed:
            terms = replace(terms, starts=terms.starts or now.isoformat(timespec="minutes"))
            next_time = Recurrence(terms).after(now)
            if next_time is None:
                raise NotAcceptedError(status, Phase.UNCLEAR, "all of its times have passed")
        order = StandingOrder(
            id="", text=request.text, speaker=status.speaker, terms=terms, next=_text(next_time)
        )
        if not terms.task:
            daily = replace(request, constraints=tuple(map(with_times_of_day, request.constraints)))
            daily = with_descriptions(daily, DAY, self.settings)
            order = replace(order, subtasks=daily.subtasks, constraints=daily.constraints)
        return Entry(
            order=replace(order, says=f"{occasion_text(terms)}: {_what_text(order)}"),
            last_due=now,
            was_true=Trigger.parse(terms.when, belief).truth_in(belief) if terms.when else None,
            is_confirmed=clear.is_confirmed,
        )

    def first_firing(self, clear: ClearRequest, order: StandingOrder) -> ClearRequest | None:
        """Return the order's work as a request for its first time, or None if it has no work."""
        request = clear.status.request
        if not request.subtasks:
            return None
        start = self.context.clock.household_time()
        end = 0.0
        if order.next:
            start += (datetime.datetime.fromisoformat(order.next) - self.book.now()).total_seconds()
            end = start + _TRIAL_SECONDS
        constraints = [
            with_absolute_times(with_times_of_day(c), start) for c in request.constraints
        ]
        if not any(each.kind == ConstraintKind.WINDOW for each in constraints):
            constraints.append(Constraint(ConstraintKind.WINDOW, start=start, end=end))
        timed = replace(request, constraints=tuple(constraints), standing=OrderTerms())
        timed = with_descriptions(timed, start, self.settings)
        return clear._replace(status=replace(clear.status, request=timed))

    def enter(self, clear: ClearRequest, entry: Entry, warning: str) -> RequestStatus:
        """Enter the order, unless the book has it already, and return the request's last status."""
        status = clear.status
        same = (each for each in self.book.active if _essence(each) == _essence(entry.order))
        if order := next(same, None):
            opening = f"that is standing order {order.id} already"
            entry = self.book.find(order.id) or entry
        elif len(self.book.active) >= MAX_ORDERS:
            cause = f"there are {MAX_ORDERS} standing orders; withdraw one first"
            raise NotAcceptedError(status, Phase.REFUSED, cause)
        elif clear.goal.is_trial:
            forecast = self._forecast("it would be a standing order", entry, status, warning)
            raise NotAcceptedError(status, Phase.FEASIBLE, forecast)
        else:
            self.book.add(entry)
            opening = f"standing order {entry.order.id}"
        detail = self._forecast(opening, entry, status, warning)
        if clear.goal.is_trial:
            raise NotAcceptedError(status, Phase.FEASIBLE, detail)
        return replace(status, phase=Phase.STANDING, detail=detail, order_id=entry.order.id)

    def _forecast(self, opening: str, entry: Entry, status: RequestStatus, warning: str) -> str:
        order = entry.order
        notes = (note[:1].upper() + note[1:] for note in status.request.notes)
        sentences = [f"{opening}, {order.says}."]
        if order.next:
            time = date_time_text(datetime.datetime.fromisoformat(order.next))
            sentences.append(f"The next time is {time}.")
        if entry.was_true:
            sentences.append("That is so already, so I wait until it happens again.")
        if order.terms.lasting:
            sentences.append("It holds until it is withdrawn.")
        sentences += [f"{note}." for note in notes if "is taken" in note]
        if warning:
            sentences.append(f"As things are now, {warning}.")
        if self.context.state_file is None:
            sentences.append("There is no state folder, so it ends when the robot stops.")
        return " ".join(sentences)


def _what_text(order: StandingOrder) -> str:
    terms = order.terms
    if terms.reminder:
        return f"remind {terms.person or 'you'}: {terms.reminder}"
    if terms.task:
        return f"{terms.task} ({', '.join(terms.choices)})" if terms.choices else terms.task
    # A goal from a file has only its key as a description, which says too little in a list.
    descriptions = [
        f"{each.name} {each.goal}" if each.description == each.name else each.description
        for each in order.subtasks
    ]
    return "; ".join([*descriptions, *(constraint.says for constraint in order.constraints)])


def _essence(order: StandingOrder) -> object:
    """Return what is the same if an order is given twice, as `--request` does at each start."""
    return replace(order.terms, starts=""), order.next, order.subtasks, order.constraints


def _text(time: datetime.datetime | None) -> str:
    return time.isoformat() if time else ""
