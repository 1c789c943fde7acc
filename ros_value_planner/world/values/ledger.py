"""Counting gains.

Meeting a want earns its rule's gains, less for each time the rule has paid lately. Undoing a want
gives the latest payment back, so nothing is earned by opening a door in order to close it. A hazard
or a need loses value for as long as it waits.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Values, Want


def worth(want: Want, state: State, tally: float) -> dict[str, float]:
    share = want.pressure(state) * want.rule.repeat ** max(tally, 0.0)
    gains = dict(want.rule.gains)
    for synergy in want.rule.synergies:
        if state.holds(synergy.condition, want.binding):
            gains = added(gains, synergy.gains)
    return added({}, gains, share)


def added(
    first: Mapping[str, float], second: Mapping[str, float], times: float = 1.0
) -> dict[str, float]:
    names = {**first, **second}
    return {name: first.get(name, 0.0) + times * second.get(name, 0.0) for name in names}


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
            gains = added(gains, worth(want, before, min(tally, tally + sign)), sign)
    return gains, counts


class Ledger:
    """`gains` and `tallies` include the steps since the last settlement, as they now stand.

    `losses` have been taken off `gains` already.
    """

    def __init__(self, values: Values) -> None:
        self._values = values
        self._settled_gains = self.gains = dict.fromkeys(values.dimensions, 0.0)
        self.losses = dict.fromkeys(values.dimensions, 0.0)
        self._settled_tallies = self.tallies = dict[str, float]()
        self._hazards: tuple[frozenset[Fact] | None, list[Want]] = None, []
        # Whether each fact that the robot has changed since the last settlement was true then.
        self._unsettled: dict[Fact, bool] = {}

    def carry_over(
        self, gains: Mapping[str, float], losses: Mapping[str, float], tallies: Mapping[str, float]
    ) -> None:
        """Go on from another ledger's totals."""
        self._settled_gains = self.gains = added(self.gains, gains)
        self._settled_tallies = self.tallies = dict(tallies)
        self.losses = added(self.losses, losses)

    def enter(self, before: State, after: State) -> None:
        """Count the robot's doing. The world may change between calls; that earns nothing."""
        for fact in before.facts ^ after.facts:
            self._unsettled.setdefault(fact, fact in before.facts)
        were_true = {fact for fact, was_true in self._unsettled.items() if was_true}
        settled = replace(before, facts=after.facts.difference(self._unsettled) | were_true)
        gains, counts = _payments(self._values, self._settled_tallies, settled, after)
        self.gains = added(self._settled_gains, gains)
        self.tallies = added(self._settled_tallies, counts)
        if after.holds(self._values.settle_when):
            self._settled_gains, self._settled_tallies = self.gains, self.tallies
            self._unsettled.clear()

    def pass_time(self, seconds: float, state: State) -> None:
        """`state` is how things stood meanwhile."""
        seconds = max(seconds, 0.0)
        rates = self._loss_per_minute(state)
        self.losses = added(self.losses, rates, seconds / 60)
        self.gains = added(self.gains, rates, -seconds / 60)
        self._settled_gains = added(self._settled_gains, rates, -seconds / 60)
        fading = 0.5 ** (seconds / self._values.recovery_seconds)
        self.tallies, self._settled_tallies = (
            {rule: tally * fading for rule, tally in tallies.items()}
            for tallies in (self.tallies, self._settled_tallies)
        )

    def _loss_per_minute(self, state: State) -> dict[str, float]:
        values, rates = self._values, dict[str, float]()
        if self._hazards[0] != state.facts:
            losing = [rule for rule in values.rules.values() if rule.loss]
            self._hazards = state.facts, values.wants(state, losing) if losing else []
        for want in self._hazards[1]:
            rates = added(rates, want.rule.loss)
        for name, pressure in values.pressures(state):
            rates = added(rates, values.status[name.name].loss, pressure)
        return rates
