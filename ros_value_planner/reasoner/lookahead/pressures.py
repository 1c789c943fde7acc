"""How the internal status would go on, and what it would cost meanwhile."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import Update
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.rules import Status, Values, Want

HOUR = 3600


class Gauge(NamedTuple):
    """One status of one object. Its course is known from `base`, the level it had at time 0."""

    status: Status
    term: Fact
    per_second: float
    loss_per_second: float

    def pressure(self, base: float, time: float) -> float:
        return self.status.pressure_at(base + self.per_second * time)

    def strain(self, base: float, start: float, end: float) -> float:
        """The integral of the pressure over time."""
        status = self.status
        slope = self.per_second / (status.full - status.start)
        if not slope or math.isnan(base):
            return status.pressure_at(base) * (end - start)
        first = (base - status.start) / (status.full - status.start)
        return (_area(first + slope * end) - _area(first + slope * start)) / slope

    def runs_out(self, base: float) -> float:
        """When it falls through its floor."""
        if self.per_second < 0 and math.isfinite(margin := base - self.status.floor):
            return margin / -self.per_second
        return math.inf


def _area(share: float) -> float:
    return 0.0 if share < 0 else share * share / 2 if share < 1 else share - 0.5


class Reset(NamedTuple):
    """An action turns a gauge's level x into `scale` * x + `offset`."""

    gauge: int
    scale: float
    offset: float


class Gauges:
    def __init__(self, values: Values, weights: dict[str, float], state: State) -> None:
        self.all = [
            Gauge(s, s.reads.bind(binding), s.per_hour / HOUR, weigh(s.loss, weights) / 60)
            for s in values.status.values()
            for binding in state.universe.completions({}, s.variables)
        ]
        self.levels = tuple(state.value(gauge.term) for gauge in self.all)
        self._state = state
        functions = {gauge.term.name for gauge in self.all}
        self._resetting = {
            action.name
            for action in state.domain.actions.values()
            for effect in action.all_effects
            if isinstance(effect.change, Update) and effect.change.term.name in functions
        }
        self._resets: dict[Fact, tuple[Reset, ...]] = {}

    def scaling(self, want: Want) -> int:
        """The gauge that scales this want's gains, or -1."""
        status = want.rule.needs
        term = status and status.reads.bind(want.binding)
        return next(
            (i for i, g in enumerate(self.all) if g.status is status and g.term == term), -1
        )

    def resets(self, action: Fact) -> tuple[Reset, ...]:
        if action.name not in self._resetting:
            return ()
        if action not in self._resets:
            self._resets[action] = tuple(self._probe(action))
        return self._resets[action]

    def _probe(self, action: Fact) -> Iterator[Reset]:
        def results(level: float) -> dict[Fact, float]:
            levels = {**self._state.quantities, **{gauge.term: level for gauge in self.all}}
            return changes_of(action, replace(self._state, quantities=levels)).quantities

        from_zero, from_one = results(0.0), results(1.0)
        for index, gauge in enumerate(self.all):
            if gauge.term in from_zero and gauge.term in from_one:
                offset = from_zero[gauge.term]
                yield Reset(index, from_one[gauge.term] - offset, offset)
