"""Going through an order of tasks, to find what it is worth against doing nothing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ros_value_planner.reasoner.lookahead.legs import Leg, Legs
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.values.ledger import added

# Each rule's count of payments takes a byte of one integer, so that a point is cheap to keep.
_ZERO_COUNT = 128
# What runs by itself is best begun early, while there is other work to fill the time.
_EAGERNESS = 0.4


class Terms(NamedTuple):
    horizon: float
    # What a second of work costs the persona.
    price: float
    # The share of a gain that is lost for each second that it is put off.
    discount: float
    thinking_seconds: float


class Point(NamedTuple):
    """Where the robot would be before the task at `place` of an order."""

    place: int
    bits: int
    time: float
    score: float
    counts: int
    levels: tuple[float, ...]
    # When the first status would fall through its floor.
    deadline: float


@dataclass
class Account:
    """The legs of a walk, up to `limit`, and what they bring by dimension."""

    limit: float = math.inf
    legs: list[Leg] = field(default_factory=list)
    gains: dict[str, float] = field(default_factory=dict)
    averted: dict[str, float] = field(default_factory=dict)


class Walker:
    def __init__(self, legs: Legs, tallies: Mapping[str, float], terms: Terms) -> None:
        self.terms = terms
        # These cannot come first, as the robot is soon needed elsewhere.
        self.too_long: set[Task] = set()
        self._legs, self._gauges = legs, legs.gauges.all
        self._tallies = [tallies.get(rule, 0.0) - _ZERO_COUNT for rule in legs.rules]
        counts = int.from_bytes(bytes([_ZERO_COUNT] * len(legs.rules)))
        levels = legs.gauges.levels
        self.start = Point(0, legs.start, 0.0, 0.0, counts, levels, self._deadline(levels))

    def walk(
        self, order: Sequence[Task], known: Sequence[Point] = (), account: Account | None = None
    ) -> list[Point]:
        """The point after each leg, from the last of `known` on. It ends where time runs out.

        A task that is not called for when its turn comes is passed over.
        """
        points = list(known) or [self.start]
        place, bits, time, score, counts, levels, deadline = points[-1]
        horizon, price, discount, thinking = self.terms
        leg_of, with_errand, tallies = self._legs.leg, self._legs.with_errand, self._tallies
        last = len(order) - 1
        while place <= last:
            task = order[place]
            spare = task.shares & order[place + 1].shares if place < last else 0
            leg = leg_of(task, bits, spare)
            place += 1
            if leg is None or (not time and task in self.too_long):
                continue
            while place <= last and order[place].errand:
                if (joined := with_errand(leg, order[place], bits)) is None:
                    break
                leg, place = joined, place + 1
            start = time + thinking
            end = start + leg.seconds
            if end + leg.waits > horizon or (
                end > deadline and not self._is_rescue(leg, levels, end)
            ):
                break
            gain = 0.0
            for rule, sign, gains, weighted, repeat, gauge in leg.payments:
                tally = tallies[rule] + (counts >> 8 * rule & 255) - (sign < 0)
                share = sign * repeat**tally if tally > 0 else sign
                if gauge >= 0:
                    share *= self._gauges[gauge].pressure(levels[gauge], end)
                counts += sign << 8 * rule
                gain += share * weighted
                if account:
                    account.gains = added(account.gains, gains, share)
            score += gain * (1 - discount * end) - price * leg.seconds
            if leg.starts:
                score += gain * _EAGERNESS * (0.5 - start / horizon)
            score += leg.saving * (horizon - start) - leg.delay_cost
            if leg.resets:
                levels, relief = self._reset(leg, levels, end, account)
                score, deadline = score + relief, self._deadline(levels)
            if account:
                account.legs.append(leg)
                for loss, sign, after in leg.reliefs:
                    minutes = (horizon - start - after) / 60
                    account.averted = added(account.averted, loss, sign * minutes)
            bits, time = bits ^ leg.flips, end
            points.append(Point(place, bits, time, score, counts, levels, deadline))
            if account and len(account.legs) >= account.limit:
                break
        return points

    def performed(self, order: Sequence[Task]) -> list[Task]:
        """`order`, without the tasks that would be passed over or come too late."""
        account = Account()
        self.walk(order, account=account)
        return [task for leg in account.legs for task in leg.tasks]

    def _deadline(self, levels: Sequence[float]) -> float:
        ends = (gauge.runs_out(level) for gauge, level in zip(self._gauges, levels, strict=True))
        return min(ends, default=math.inf)

    def _is_rescue(self, leg: Leg, levels: tuple[float, ...], end: float) -> bool:
        return bool(leg.resets) and self._deadline(self._reset(leg, levels, end, None)[0]) > end

    def _reset(
        self, leg: Leg, levels: tuple[float, ...], time: float, account: Account | None
    ) -> tuple[tuple[float, ...], float]:
        bases, relief, horizon = list(levels), 0.0, self.terms.horizon
        for index, scale, offset in leg.resets:
            gauge, before = self._gauges[index], bases[index]
            drift = gauge.per_second * time
            bases[index] = (scale * (before + drift) if scale else 0.0) + offset - drift
            eased = gauge.strain(before, time, horizon) - gauge.strain(bases[index], time, horizon)
            relief += gauge.loss_per_second * eased
            if account:
                account.averted = added(account.averted, gauge.status.loss, eased / 60)
        return tuple(bases), relief
