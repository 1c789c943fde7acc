"""Counting gains.

Meeting a want earns its rule's gains, less for each time the rule has paid lately. Undoing a want
gives the latest payment back, so nothing is earned by opening a door in order to close it.
"""

from collections.abc import Mapping
from dataclasses import replace

from ros_value_planner.values.rules import Values, Want
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State


def worth(want: Want, state: State, tally: float) -> dict[str, float]:
    share = want.pressure(state) * want.rule.repeat ** max(tally, 0.0)
    return {dimension: gain * share for dimension, gain in want.rule.gains.items()}


class Ledger:
    def __init__(self, values: Values, tallies: Mapping[str, float] | None = None) -> None:
        self._values = values
        self.gains = dict.fromkeys(values.dimensions, 0.0)
        self.tallies = dict(tallies or {})
        # Whether each fact that the robot has changed since the last settlement was true then.
        self._unsettled: dict[Fact, bool] = {}

    def enter(self, before: State, after: State) -> None:
        """Count a change that is all the robot's doing."""
        for want in self._values.met_between(after, before):
            self._pay(want, before, -1)
        for want in self._values.met_between(before, after):
            self._pay(want, before, +1)

    def enter_step(self, before: State, after: State) -> None:
        """Count one action. The world may change between calls; that earns and costs nothing."""
        for fact in before.facts ^ after.facts:
            self._unsettled.setdefault(fact, fact in before.facts)
        if after.holds(self._values.settle_when):
            were_true = {fact for fact, was_true in self._unsettled.items() if was_true}
            facts = after.facts.difference(self._unsettled) | were_true
            self._unsettled.clear()
            self.enter(replace(before, facts=facts), after)

    def pass_time(self, seconds: float) -> None:
        fading = 0.5 ** (max(seconds, 0.0) / self._values.recovery_seconds)
        self.tallies = {rule: tally * fading for rule, tally in self.tallies.items()}

    def _pay(self, want: Want, state: State, sign: int) -> None:
        tally = self.tallies.get(want.rule.name, 0.0)
        self.tallies[want.rule.name] = tally + sign
        for dimension, gain in worth(want, state, min(tally, tally + sign)).items():
            self.gains[dimension] += sign * gain
