"""When not everything can be met: which parts conflict, and the cheapest way to give way."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ros_value_planner.reasoner.scheduling.forest_builder import ForestBuilder
from ros_value_planner.reasoner.scheduling.problem import (
    TIMED,
    Clause,
    Part,
    Rule,
    SchedulingProblem,
)
from ros_value_planner.world.requests.model import Constraint, ConstraintKind
from ros_value_planner.world.requests.request_file import time_text
from ros_value_planner.world.values.persona import weigh

_MINUTE, _TEN_MINUTES, _HUNDREDTH = 60.0, 600.0, 0.01
# To give up part of a quiet time costs at least this share of giving up all of it.
_LEAST_SHARE = 0.25
_MAX_CONCESSIONS = 60
_BRANCHING_DEPTH = 2


class WayOut(NamedTuple):
    cost: float
    says: tuple[str, ...]
    case: SchedulingProblem


@dataclass(frozen=True)
class Conflicts:
    grove: ForestBuilder
    # An offer must hold at this pace.
    pace: float
    # If so, only time and whole subtasks may give way: nobody has agreed to more.
    is_under_way: bool

    def core(self, case: SchedulingProblem) -> list[Part]:
        """Parts that cannot all be met, though they can without any one of them."""
        for part in case.parts():
            growth = self.grove.grow(smaller := case.without(part), 1.0)
            if not (growth.holds or growth.coordination.is_cut_short):
                case = smaller
        return case.parts()

    def ways_out(self, case: SchedulingProblem, core: list[Part], depth: int = 0) -> list[WayOut]:
        """One for each part of the conflict that can give way, the cheapest first."""
        ways, stubborn = list[WayOut](), list[Part]()
        for part in filter(lambda part: self._may_yield(case, part), core):
            if self._holds(case.without(part)):
                ways.append(self._least(case, part, case.without(part)))
            else:
                stubborn.append(part)
        # Another conflict is left without these. Deep down, only the likeliest is followed.
        stubborn.sort(key=lambda part: self._dropped(case, part).cost)
        for part in stubborn[: len(core) if depth < _BRANCHING_DEPTH else not ways]:
            rest = case.without(part)
            if depth < _MAX_CONCESSIONS and self.grove.effort.slots_left > 0:
                for more in self.ways_out(rest, self.core(rest), depth + 1)[:1]:
                    way = self._least(case, part, more.case)
                    ways.append(WayOut(way.cost + more.cost, (*way.says, *more.says), way.case))
        return sorted(ways, key=lambda way: way.cost)

    def _may_yield(self, case: SchedulingProblem, part: Part) -> bool:
        if isinstance(part, Clause) and self.is_under_way:
            return case.constraints[part].kind in TIMED and bool(case.constraints[part].end)
        return not isinstance(part, Rule)

    def _holds(self, case: SchedulingProblem) -> bool:
        # What is kept as it is may be too tight for the slower pace by itself.
        return self.grove.grow(case, self.pace).holds or self.grove.grow(case, 1.0).holds

    def _loss(self, name: str) -> float:
        return weigh(self.grove.shop.terms.loss(name), self.grove.weights)

    def _dropped(self, case: SchedulingProblem, part: Part) -> WayOut:
        if isinstance(part, Clause):
            cost = self._loss(case.constraints[part].kind)
            return WayOut(cost, (f"drop '{case.says(part)}'",), case.without(part))
        assert isinstance(part, str)
        options = self.grove.proposals(self.grove.goal(case.subtasks[part].goal))
        gain = max((weigh(option.gains, self.grove.weights) for option in options), default=0.0)
        says = f"leave out '{case.says(part)}'"
        return WayOut(self._loss("subtask") + max(gain, 0.0), (says,), case.without(part))

    def _least(self, case: SchedulingProblem, part: Part, rest: SchedulingProblem) -> WayOut:
        """`rest` holds, and lacks `part`. As much of it as can be is put back."""
        dropped = self._dropped(case, part)._replace(case=rest)
        if not isinstance(part, Clause):
            return dropped
        ways = list(self._loosenings(part, case.constraints[part], rest))
        return min(ways, key=lambda way: way.cost, default=dropped)

    def _loosenings(
        self, clause: Clause, old: Constraint, rest: SchedulingProblem
    ) -> Iterator[WayOut]:
        clock, terms, loss = self.grove.clock, self.grove.shop.terms, self._loss(old.kind)
        pace = self.pace if self.grove.grow(rest, self.pace).holds else 1.0
        growth = self.grove.grow(rest, pace)

        def least(field: str, step: float, most: float) -> Constraint | None:
            def moved(steps: int) -> Constraint:
                return replace(old, **{field: round(getattr(old, field) + steps * step, 6)})

            def holds(steps: int) -> bool:
                return self.grove.grow(rest.changing(clause, moved(steps)), pace).holds

            steps = _fewest(holds, math.ceil(most / abs(step)))
            return moved(steps) if steps else None

        def way(new: Constraint, cost: float, how: str) -> WayOut:
            return WayOut(cost, (f"'{old.says}': {how}",), rest.changing(clause, new))

        if old.kind == ConstraintKind.BUDGET:
            steps = (step for slot in growth.check.table.slots for step in slot.steps)
            used = terms.uses(steps, self.grove.shop.state).get(old.resource, 0.0)
            most = used + self.grove.spent[clause.request].get(old.resource, 0.0) - old.amount
            if new := least("amount", _HUNDREDTH, most):
                share = (new.amount - old.amount) / (old.amount or new.amount)
                yield way(new, loss * share, f"allow {terms.in_words(old.resource, new.amount)}")
        elif old.kind in TIMED:
            ends = (growth.check.table.finishes.get(name, 0.0) for name in old.subtasks)
            late = max(ends, default=0.0) + max(0.0, old.start - clock) - old.end
            if old.end and (new := least("end", _MINUTE, late + _TEN_MINUTES)):
                cost = loss * (new.end - old.end) / _TEN_MINUTES
                yield way(new, cost, f"allow until {time_text(new.end, clock)}")
            if not self.is_under_way and (new := least("start", -_MINUTE, old.start - clock)):
                cost = loss * (old.start - new.start) / _TEN_MINUTES
                yield way(new, cost, f"start at {time_text(new.start, clock)}")
        elif old.end:
            span = old.end - max(old.start, clock)
            if new := least("end", -_MINUTE, span - _MINUTE):
                share = max(_LEAST_SHARE, (old.end - new.end) / span)
                yield way(new, loss * share, f"end it at {time_text(new.end, clock)}")


def _fewest(holds: Callable[[int], bool], most: int) -> int | None:
    if most < 1 or not holds(most):
        return None
    too_few = 0
    while most - too_few > 1:
        middle = (most + too_few) // 2
        too_few, most = (too_few, middle) if holds(middle) else (middle, most)
    return most
