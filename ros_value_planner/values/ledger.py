"""Counting gains.

Meeting a want earns its rule's gains, less for each time the rule has paid lately. Undoing a want
gives the latest payment back, so nothing is earned by opening a door in order to close it.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from ros_value_planner.values.rules import Values, Want
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State


def worth(want: Want, state: State, tally: float) -> dict[str, float]:
    share = want.pressure(state) * want.rule.repeat ** max(tally, 0.0)
    return {dimension: gain * share for dimension, gain in want.rule.gains.items()}


def _payments(
    values: Values, tallies: Mapping[str, float], before: State, after: State
) -> tuple[dict[str, float], Counter[str]]:
    """What a change that is all the robot's doing adds to the gains, and to the tallies."""
    gains: dict[str, float] = {}
    counts: Counter[str] = Counter()
    undone, met = values.met_between(after, before), values.met_between(before, after)
    for sign, wants in ((-1, undone), (+1, met)):
        for want in wants:
            tally = tallies.get(want.rule.name, 0.0) + counts[want.rule.name]
            counts[want.rule.name] += sign
            earned = worth(want, before, min(tally, tally + sign))
            gains = _sum(gains, {dimension: sign * gain for dimension, gain in earned.items()})
    return gains, counts


def _sum(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    return {name: first.get(name, 0.0) + second.get(name, 0.0) for name in {**first, **second}}


class Ledger:
    """`gains` and `tallies` include the steps since the last settlement, as they now stand."""

    def __init__(self, values: Values, tallies: Mapping[str, float] | None = None) -> None:
        self._values = values
        self._settled_gains = self.gains = dict.fromkeys(values.dimensions, 0.0)
        self._settled_tallies = self.tallies = dict(tallies or {})
        # Whether each fact that the robot has changed since the last settlement was true then.
        self._unsettled: dict[Fact, bool] = {}

    def enter(self, before: State, after: State) -> None:
        """Count the robot's doing. The world may change between calls; that earns nothing."""
        for fact in before.facts ^ after.facts:
            self._unsettled.setdefault(fact, fact in before.facts)
        were_true = {fact for fact, was_true in self._unsettled.items() if was_true}
        settled = replace(before, facts=after.facts.difference(self._unsettled) | were_true)
        gains, counts = _payments(self._values, self._settled_tallies, settled, after)
        self.gains = _sum(self._settled_gains, gains)
        self.tallies = _sum(self._settled_tallies, counts)
        if after.holds(self._values.settle_when):
            self._settled_gains, self._settled_tallies = self.gains, self.tallies
            self._unsettled.clear()

    def pass_time(self, seconds: float) -> None:
        fading = 0.5 ** (max(seconds, 0.0) / self._values.recovery_seconds)
        self.tallies, self._settled_tallies = (
            {rule: tally * fading for rule, tally in tallies.items()}
            for tallies in (self.tallies, self._settled_tallies)
        )
