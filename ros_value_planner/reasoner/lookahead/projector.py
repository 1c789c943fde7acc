"""Projecting an order of tasks, to find what it is worth compared with doing nothing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ros_value_planner.reasoner.lookahead.legs import Leg, LegPlanner
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.values.ledger import add_loss, added, payment_share

# Each rule's count of payments takes one byte of an integer, so that a point is cheap to keep.
# A count may be negative, so this value of the byte stands for zero.
_ZERO_COUNT = 128
_BYTE = 255
# An appliance is best started early, while there is other work to fill the time. A leg that starts
# one gains half of this share more at the beginning of the horizon, and as much less at its end.
_EARLY_START_BONUS = 0.4


class Scoring(NamedTuple):
    """The numbers that turn gains and times into a score."""

    # How many seconds are looked ahead.
    horizon: float
    # What a second of work costs the persona.
    cost_per_second: float
    # The share of a gain that is lost for each second that it is delayed.
    discount: float
    # The time that a decision takes, before each leg.
    thinking_seconds: float


class Point(NamedTuple):
    """The projected state and score before the task at `next_index` of an order."""

    next_index: int
    bits: int
    time: float
    score: float
    # How often each rule has paid so far, one byte for each.
    counts: int
    # The level of each status trend, extended back to time 0.
    levels: tuple[float, ...]
    # When the first status would fall below its floor.
    deadline: float


@dataclass
class Breakdown:
    """The legs of a projection, with their gains and averted losses by dimension."""

    # The projection stops after this many legs.
    max_legs: float = math.inf
    legs: list[Leg] = field(default_factory=list)
    gains: dict[str, float] = field(default_factory=dict)
    averted: dict[str, float] = field(default_factory=dict)


class Projector:
    """Goes through an order of tasks leg by leg, and adds up the score."""

    def __init__(self, legs: LegPlanner, tallies: Mapping[str, float], scoring: Scoring) -> None:
        self.scoring = scoring
        # These tasks cannot come first, because the robot is soon needed at an appliance.
        self.too_long: set[Task] = set()
        self._legs = legs
        self._trends = legs.trends.all
        self._tallies = [tallies.get(rule, 0.0) - _ZERO_COUNT for rule in legs.rule_indices]
        self._start = Point(
            next_index=0,
            bits=legs.start,
            time=0.0,
            score=0.0,
            counts=int.from_bytes(bytes([_ZERO_COUNT] * len(legs.rule_indices))),
            levels=legs.trends.levels,
            deadline=self._deadline(legs.trends.levels),
        )

    def project(
        self, order: Sequence[Task], known: Sequence[Point] = (), breakdown: Breakdown | None = None
    ) -> list[Point]:
        """Return the starting point and the point after each leg, until time runs out.

        It continues from the last of the `known` points, and fills in `breakdown` if one is given.
        A task that is not open when its turn comes is skipped.

        This is the inner loop of every decision, so it keeps what it needs in local variables.
        """
        points = list(known) or [self._start]
        index, bits, time, score, counts, levels, deadline = points[-1]
        horizon, cost_per_second, discount, thinking_seconds = self.scoring
        leg_of = self._legs.leg
        with_errand = self._legs.with_errand
        tallies = self._tallies
        last = len(order) - 1
        while index <= last:
            task = order[index]
            unrestored = task.shareable & order[index + 1].shareable if index < last else 0
            leg = leg_of(task, bits, unrestored)
            index += 1
            if leg is None or (not time and task in self.too_long):
                continue
            while index <= last and order[index].errand:
                joined = with_errand(leg, order[index], bits)
                if joined is None:
                    break
                leg = joined
                index += 1

            start = time + thinking_seconds
            end = start + leg.seconds
            if end + leg.wait_seconds > horizon:
                break
            if end > deadline and not self._restores_status(leg, levels, end):
                break

            gain = 0.0
            for rule, sign, gains, weighted, repeat, trend in leg.payments:
                shift = 8 * rule
                tally = tallies[rule] + ((counts >> shift) & _BYTE)
                counts += sign << shift
                pressure = 1.0
                if trend is not None:
                    pressure = self._trends[trend].pressure(levels[trend], end)
                share = payment_share(sign, repeat, tally, pressure)
                gain += share * weighted
                if breakdown:
                    breakdown.gains = added(breakdown.gains, gains, share)
            score += gain * (1 - discount * end) - cost_per_second * leg.seconds
            if leg.starts_wait:
                score += gain * _EARLY_START_BONUS * (0.5 - start / horizon)
            score += leg.saving_per_second * (horizon - start) - leg.delay_cost
            if leg.level_changes:
                levels, averted = self._change_levels(leg, levels, end, breakdown)
                score += averted
                deadline = self._deadline(levels)

            bits ^= leg.flips
            time = end
            points.append(Point(index, bits, time, score, counts, levels, deadline))
            if breakdown:
                breakdown.legs.append(leg)
                for loss, sign, after_seconds in leg.loss_changes:
                    seconds = horizon - start - after_seconds
                    breakdown.averted = add_loss(breakdown.averted, loss, sign * seconds)
                if len(breakdown.legs) >= breakdown.max_legs:
                    break
        return points

    def score(self, order: Sequence[Task]) -> float:
        return self.project(order)[-1].score

    def breakdown(self, order: Sequence[Task], max_legs: float = math.inf) -> Breakdown:
        breakdown = Breakdown(max_legs)
        self.project(order, breakdown=breakdown)
        return breakdown

    def performed(self, order: Sequence[Task]) -> list[Task]:
        """Return `order` without the tasks that would be skipped or come too late."""
        return [task for leg in self.breakdown(order).legs for task in leg.tasks]

    def _deadline(self, levels: Sequence[float]) -> float:
        pairs = zip(self._trends, levels, strict=True)
        return min((trend.time_at_floor(level) for trend, level in pairs), default=math.inf)

    def _restores_status(self, leg: Leg, levels: tuple[float, ...], end: float) -> bool:
        """Return whether every status is above its floor after the leg, as after recharging."""
        if not leg.level_changes:
            return False
        new_levels, _ = self._change_levels(leg, levels, end, None)
        return self._deadline(new_levels) > end

    def _change_levels(
        self, leg: Leg, levels: tuple[float, ...], time: float, breakdown: Breakdown | None
    ) -> tuple[tuple[float, ...], float]:
        """Return the levels after a leg that ends at `time`, and the weighted loss it averts."""
        new_levels = list(levels)
        averted = 0.0
        horizon = self.scoring.horizon
        for index, scale, offset in leg.level_changes:
            trend = self._trends[index]
            before = new_levels[index]
            drift = trend.per_second * time
            # A level may be unknown (NaN), and an action that sets it must still give a number.
            kept = scale * (before + drift) if scale else 0.0
            after = new_levels[index] = kept + offset - drift
            seconds = trend.pressure_seconds(before, time, horizon)
            seconds -= trend.pressure_seconds(after, time, horizon)
            averted += trend.loss_per_second * seconds
            if breakdown:
                breakdown.averted = add_loss(breakdown.averted, trend.status.loss, seconds)
        return tuple(new_levels), averted
