"""How gains are paid and losses are counted.

Meeting a want earns its rule's gains, and earns less for each time that the rule has paid recently.
Undoing a want gives the latest payment back, so nothing is earned by opening a door in order to
close it. A hazard or a need loses value for as long as it lasts.

The functions here are the only arithmetic of paying. The `Ledger` applies them to what has
happened, and the reasoner's lookahead applies them to what it expects to happen.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.rules import Rule, Status, Values, Want

# The sign of a payment. When one change does both, what is undone is counted before what is met.
UNDONE = -1
MET = 1


def added(
    first: Mapping[str, float], second: Mapping[str, float], times: float = 1.0
) -> dict[str, float]:
    """Return `first + times * second`, name by name. A missing name counts as zero."""
    names = {**first, **second}
    return {name: first.get(name, 0.0) + times * second.get(name, 0.0) for name in names}


def full_gains(rule: Rule, synergies_hold: Iterable[bool]) -> dict[str, float]:
    """Return the rule's gains, plus the gains of each of its synergies that holds."""
    gains = rule.gains
    for synergy, holds in zip(rule.synergies, synergies_hold, strict=True):
        if holds:
            gains = added(gains, synergy.gains)
    return gains


def payment_share(sign: int, repeat: float, tally: float, pressure: float) -> float:
    """Return the share of a rule's full gains that is paid. It is negative if `sign` is UNDONE.

    `tally` is how often the rule has paid recently, and each of those payments multiplies the share
    by `repeat`. `pressure` is that of the status that the rule needs, or 1 if it needs none.
    """
    if sign == UNDONE:
        tally -= 1  # The latest payment is given back, and the tally was lower when it was made.
    if tally > 0:
        return sign * pressure * math.pow(repeat, tally)
    return sign * pressure


def add_loss(
    total: Mapping[str, float], loss_per_minute: Mapping[str, float], seconds: float
) -> dict[str, float]:
    """Return `total` plus what is lost in this many seconds. Negative seconds subtract it."""
    return added(total, loss_per_minute, seconds / 60)


def weighted_loss_per_second(
    loss_per_minute: Mapping[str, float], weights: Mapping[str, float]
) -> float:
    return weigh(loss_per_minute, weights) / 60


def seconds_at_full_pressure(
    status: Status, level: float, per_second: float, start: float, end: float
) -> float:
    """Return the integral of a status's pressure from `start` to `end`, for use with `add_loss`.

    The status has `level` at time 0, and changes by `per_second`. The ledger reaches the same sum
    in small steps, because it is told the level again and again.
    """
    slope = per_second / (status.full - status.start)
    if not slope or math.isnan(level):
        return status.pressure_at(level) * (end - start)
    first = (level - status.start) / (status.full - status.start)
    return (_ramp_area(first + slope * end) - _ramp_area(first + slope * start)) / slope


def _ramp_area(x: float) -> float:
    """Return the area up to `x` under a line that rises from 0 at 0 to 1 at 1, and stays there."""
    if x < 0:
        return 0.0
    if x < 1:
        return x * x / 2
    return x - 0.5


def payment(want: Want, state: State, tally: float, sign: int = MET) -> dict[str, float]:
    """Return what is paid, by dimension, for meeting or undoing a want from this state."""
    rule = want.rule
    synergies_hold = [state.holds(synergy.condition, want.binding) for synergy in rule.synergies]
    share = payment_share(sign, rule.repeat, tally, want.pressure(state))
    return added({}, full_gains(rule, synergies_hold), share)


class Ledger:
    """The running totals of what the robot has gained and lost.

    The totals are *settled* whenever the values' `settle_when` holds, such as a free hand. The
    steps since then are counted as one change, and are counted again after each step.

    `gains` and `tallies` include those steps. `losses` have already been subtracted from `gains`.
    """

    def __init__(self, values: Values) -> None:
        self._values = values
        self.gains = dict.fromkeys(values.dimensions, 0.0)
        self.losses = dict.fromkeys(values.dimensions, 0.0)
        self.tallies: dict[str, float] = {}
        self._settled_gains = self.gains
        self._settled_tallies = self.tallies
        # Whether each fact that the robot has changed since the last settlement was true then.
        self._unsettled: dict[Fact, bool] = {}
        # The open wants that lose value, and the facts in which they were found.
        self._losing_wants: list[Want] = []
        self._losing_wants_facts: frozenset[Fact] | None = None

    def use(self, values: Values) -> None:
        """Pay by these rules from now on."""
        self._values = values

    def carry_over(
        self, gains: Mapping[str, float], losses: Mapping[str, float], tallies: Mapping[str, float]
    ) -> None:
        """Continue from the totals of another ledger."""
        self.gains = added(self.gains, gains)
        self.losses = added(self.losses, losses)
        self.tallies = dict(tallies)
        self._settled_gains = self.gains
        self._settled_tallies = self.tallies

    def enter(self, before: State, after: State) -> None:
        """Count a change that the robot made. What changes between two calls earns nothing."""
        for fact in before.facts ^ after.facts:
            self._unsettled.setdefault(fact, fact in before.facts)
        were_true = {fact for fact, was_true in self._unsettled.items() if was_true}
        settled = replace(before, facts=after.facts.difference(self._unsettled) | were_true)
        gains, counts = self._payments(settled, after)
        self.gains = added(self._settled_gains, gains)
        self.tallies = added(self._settled_tallies, counts)
        if after.holds(self._values.settle_when):
            self._settled_gains = self.gains
            self._settled_tallies = self.tallies
            self._unsettled.clear()

    def pass_time(self, seconds: float, state: State) -> None:
        """Count the losses of this many seconds spent in `state`, and let the tallies fade."""
        seconds = max(seconds, 0.0)
        loss = self._loss_per_minute(state)
        self.losses = add_loss(self.losses, loss, seconds)
        self.gains = add_loss(self.gains, loss, -seconds)
        self._settled_gains = add_loss(self._settled_gains, loss, -seconds)
        self.tallies = self._faded(self.tallies, seconds)
        self._settled_tallies = self._faded(self._settled_tallies, seconds)

    def _faded(self, tallies: Mapping[str, float], seconds: float) -> dict[str, float]:
        half_life = self._values.recovery_seconds_of
        return {name: n * 0.5 ** (seconds / half_life(name)) for name, n in tallies.items()}

    def _payments(self, before: State, after: State) -> tuple[dict[str, float], Counter[str]]:
        """Return what a change adds to the settled gains, and to the settled tallies."""
        gains: dict[str, float] = {}
        counts: Counter[str] = Counter()
        undone = self._values.met_between(after, before)
        met = self._values.met_between(before, after)
        for sign, wants in ((UNDONE, undone), (MET, met)):
            for want in wants:
                name = want.rule.name
                tally = self._settled_tallies.get(name, 0.0) + counts[name]
                gains = added(gains, payment(want, before, tally, sign))
                counts[name] += sign
        return gains, counts

    def _loss_per_minute(self, state: State) -> dict[str, float]:
        values = self._values
        if self._losing_wants_facts != state.facts:
            losing_rules = [rule for rule in values.rules.values() if rule.loss]
            self._losing_wants = values.wants(state, losing_rules)
            self._losing_wants_facts = state.facts
        loss: dict[str, float] = {}
        for want in self._losing_wants:
            loss = added(loss, want.rule.loss)
        for status, pressure in values.pressures(state):
            if pressure:
                loss = added(loss, values.status[status.name].loss, pressure)
        return loss
