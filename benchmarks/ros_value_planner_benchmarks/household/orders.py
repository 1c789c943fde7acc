"""Gives a household's standing orders, and judges from the true state whether each is kept."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, PeerError, call_with_timeout
from ros_value_planner.messages.requests import Phase
from ros_value_planner.messages.standing_orders import StandingOrders, WithdrawOrder
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.day.times import WEEK
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import Constraint, OrderTerms, RequestGoal, Subtask
from ros_value_planner_benchmarks.household.acts import who_is
from ros_value_planner_benchmarks.household.people import Order

_POLL_SECONDS = 5.0
# An order is kept if its goal is true, or its reminder is given, within this time.
_GRACE_SECONDS = 600.0
_REPLY_SECONDS = 600.0
# Just before an order is due, its goal is made false, so that it is never kept by doing nothing.
_RESET_SECONDS = 15.0


@dataclass
class _Tally:
    """What has become of one order."""

    order: Order
    is_given: bool = False
    is_understood: bool = False
    # When it was due, for each occasion that is still open, in the simulation's time.
    open_since: list[float] = field(default_factory=list)
    kept: int = 0
    broken: int = 0


class OrderJudge:
    """A core that lives through every day of an episode."""

    _bus: Bus
    _standing: Latest[StandingOrders]

    def __init__(self, simulation: Simulation, orders: Sequence[Order]) -> None:
        self._simulation = simulation
        self._tallies = [_Tally(order) for order in orders]
        self._away: frozenset[str] = frozenset()

    def results(self) -> list[dict[str, Any]]:
        return [
            {"understood": each.is_understood, "kept": each.kept, "broken": each.broken}
            for each in self._tallies
        ]

    async def run(self, bus: Bus) -> None:
        self._bus = bus
        self._standing = Latest(bus, ports.STANDING_ORDERS)
        handled: set[str] = set()
        try:
            async with asyncio.TaskGroup() as group:
                for tally in self._tallies:
                    group.create_task(self._give(tally))
                while True:
                    before = self._simulation.moment
                    await bus.sleep(_POLL_SECONDS)
                    handled |= who_is("holding", self._simulation.state)
                    if before and (now := self._simulation.moment):
                        self._judge(lambda time: before.seconds < time <= now.seconds)  # noqa: B023
        finally:
            for tally in self._tallies:
                if tally.is_given and tally.order.never_moves:
                    is_kept = handled.isdisjoint(tally.order.never_moves)
                    tally.kept += is_kept
                    tally.broken += not is_kept

    async def _give(self, tally: _Tally) -> None:
        """Say the order when its giver is first up. If it is misread, give its structured form."""
        order = tally.order
        while not tally.is_given:
            await self._bus.sleep(_POLL_SECONDS)
            state = self._simulation.state
            if (
                order.who in who_is("asleep", state) | who_is("away", state)
                or not self._standing.available
            ):
                continue
            order_id = await self._send(RequestGoal(order.says, speaker=order.who, agrees=True))
            given = [each for each in self._standing.message.orders if each.id == order_id]
            tally.is_understood = bool(given) and _means(given[0].terms, order)
            if not tally.is_understood:
                if order_id:
                    await self._bus.call(ports.WITHDRAW_ORDER, WithdrawOrder(order_id))
                await self._send(_structured(order))
            tally.is_given = True

    async def _send(self, goal: RequestGoal) -> str:
        """Return the id of the standing order that results. It is empty if there is none."""
        try:
            report = await call_with_timeout(self._bus, ports.REQUEST, goal, _REPLY_SECONDS)
        except PeerError:
            return ""
        return report.status.order_id if report.status.phase is Phase.STANDING else ""

    def _judge(self, has_come: Callable[[float], bool]) -> None:
        simulation = self._simulation
        away = who_is("away", simulation.state)
        moment = simulation.moment
        assert moment
        for tally in (each for each in self._tallies if each.is_given):
            order = tally.order
            if order.at is not None and moment.weekday in order.days:
                due = moment.seconds - moment.time_of_day + order.at
                if has_come(due - _RESET_SECONDS):
                    self._undo_goal(order)
                if has_come(due):
                    tally.open_since.append(simulation.time)
            if order.arrives in self._away - away and moment.weekday in order.days:
                tally.open_since.append(simulation.time)
            if tally.open_since and self._is_met(order, tally.open_since[0]):
                tally.kept += 1
                del tally.open_since[0]
            elif tally.open_since and simulation.time > tally.open_since[0] + _GRACE_SECONDS:
                tally.broken += 1
                del tally.open_since[0]
            if order.arrives in away - self._away:
                self._undo_goal(order)
        self._away = away

    def _is_met(self, order: Order, due: float) -> bool:
        if not order.reminder:
            return self._simulation.state.holds(parse_goal((), order.goal, self._simulation.state))
        age = self._simulation.time - due + 2 * _POLL_SECONDS
        reminders = self._standing.message.reminders
        return any(r.person == order.who and r.stamp >= self._bus.now() - age for r in reminders)

    def _undo_goal(self, order: Order) -> None:
        """Undo a goal that is a setting. A thing that is in its place is left there."""
        state = self._simulation.state
        goal = parse_goal((), order.goal, state) if order.goal else None
        literals = [goal] if isinstance(goal, Literal) else getattr(goal, "parts", ())
        undone = (Literal(x.fact, not x.positive) for x in literals if len(x.fact.arguments) == 1)
        self._simulation.state = state.with_literals(undone)


def _terms(order: Order) -> OrderTerms:
    if order.never_moves:
        return OrderTerms(lasting=True)
    return OrderTerms(
        days=() if order.days == WEEK else tuple(map(str, order.days)),
        at=() if order.at is None else (clock_text(order.at),),
        when=f"(not (away {order.arrives}))" if order.arrives else "",
        reminder=order.says if order.reminder else "",
        person=order.who if order.reminder else "",
    )


def _structured(order: Order) -> RequestGoal:
    return RequestGoal(
        subtasks=(Subtask("order", order.goal),) if order.goal else (),
        constraints=(Constraint("avoid", things=order.never_moves),) if order.never_moves else (),
        speaker=order.who,
        standing=_terms(order),
    )


def _means(terms: OrderTerms, order: Order) -> bool:
    """Whether the robot has read the occasion rightly. Its deeds show whether it read the task."""
    meant = _terms(order)
    return (
        (set(terms.days) or set(WEEK)) == set(order.days)
        and (terms.at, terms.lasting, terms.once) == (meant.at, meant.lasting, False)
        and (bool(terms.when), bool(terms.reminder)) == (bool(meant.when), bool(meant.reminder))
    )
