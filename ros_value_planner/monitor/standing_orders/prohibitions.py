"""The lasting prohibitions of standing orders, as constraints on the household's clock."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.messages.standing_orders import StandingOrder
from ros_value_planner.monitor.belief import RunClock
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.day.times import WEEK
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.requests.model import Constraint
from ros_value_planner.world.state import State


class LastingProhibition(NamedTuple):
    """One span of an order's `avoid` or `quiet`. `source` names the order."""

    source: str
    constraint: Constraint

    @property
    def as_rule(self) -> Constraint:
        """The constraint, described as a rule is."""
        return replace(self.constraint, says=f"{self.source} '{self.constraint.says}'")


def lasting_prohibitions(
    orders: Iterable[StandingOrder],
    clock: RunClock,
    state: State,
    words: Vocabulary,
    times: Iterable[float] = (),
) -> list[LastingProhibition]:
    """Return the prohibitions on the days around now, and around each of `times`."""
    now = clock.household_time()
    days = sorted({int(time // DAY) + step for time in (now, *times) for step in (-1, 0, 1)})
    first_weekday = clock.date().weekday() - int(now // DAY)
    found = []
    for order in orders:
        weekdays = order.terms.days or WEEK
        own_days = [day for day in days if WEEK[(first_weekday + day) % len(WEEK)] in weekdays]
        for constraint in order.constraints:
            # What the robot has in its hand must still be put down.
            things = tuple(
                thing
                for thing in constraint.things
                if thing in state.universe.objects
                and state.facts.isdisjoint(Fact(name, (thing,)) for name in words.passing)
            )
            is_always = not (order.terms.days or constraint.start)
            for start, end in [(0.0, 0.0)] if is_always else _spans(constraint, own_days):
                span = replace(constraint, things=things, start=start, end=end)
                found.append(LastingProhibition(f"standing order {order.id}", span))
    return found


def _spans(constraint: Constraint, days: Iterable[int]) -> Iterator[tuple[float, float]]:
    length = (constraint.end - constraint.start) % DAY or DAY
    for day in days:
        start = day * DAY + constraint.start % DAY
        if start + length > 0:
            yield max(start, 0.0), start + length
