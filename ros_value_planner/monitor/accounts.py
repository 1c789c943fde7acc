"""The monitor's bookkeeping: the value that it has gained, and the goals that it has set aside."""

import math
from collections.abc import Iterable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.decisions import with_findings
from ros_value_planner.messages.execution import ValueLedger
from ros_value_planner.monitor.belief import Belief
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import ANY_RULE, Subgoal
from ros_value_planner.world.values.ledger import Ledger
from ros_value_planner.world.values.rules import Values

_SET_ASIDE_SECONDS = 600
# A broken house rule matters more than a chore, so it is tried again sooner.
_HOUSE_RULE_SET_ASIDE_SECONDS = 30


class ValueAccount:
    """Keeps the ledger of gains up to date with the belief, and publishes it."""

    def __init__(self, bus: Bus, values: Values, belief: Belief) -> None:
        self._bus = bus
        self._belief = belief
        self._own_values = values
        # The value rules, with those that the model has found.
        self.values = values
        self.ledger = Ledger(values)
        # Losses have been counted up to this time. Since then, this state has held.
        self._counted_until = bus.now()
        self._state_since = belief.state

    def count_findings(self) -> None:
        """Also pay for what the belief's appraisals find worth doing."""
        self.values = with_findings(self._own_values, self._belief.appraisals)
        self.ledger.use(self.values)

    def count_losses(self) -> None:
        """Count what hazards and needs have cost since the last call."""
        now = self._bus.now()
        self.ledger.pass_time(now - self._counted_until, self._state_since)
        self._counted_until = now
        # Without the guesses, a thing that is out of sight would count as out of place.
        self._state_since = self._belief.state_with_guesses()

    def credit(self, before: State, after: State) -> None:
        """Count a change that the robot has made."""
        self.count_losses()
        self.ledger.enter(before, after)
        self.publish()

    def publish(self, *, final: bool = False) -> None:
        message = ValueLedger(
            stamp=self._bus.now(),
            gains=dict(self.ledger.gains),
            losses=dict(self.ledger.losses),
            tallies=dict(self.ledger.tallies),
            final=final,
        )
        self._bus.publish(ports.LEDGER, message)


class SetAsideGoals:
    """Goals that failed or were cancelled. The reasoner may not propose them for a while."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._until: dict[Subgoal, float] = {}
        self._hazard_remedies: tuple[Subgoal, ...] = ()

    def add(self, subgoal: Subgoal) -> None:
        seconds = _HOUSE_RULE_SET_ASIDE_SECONDS if subgoal.ends_breach else _SET_ASIDE_SECONDS
        self._until[subgoal] = self._bus.now() + seconds

    def set_hazard_remedies(self, remedies: Iterable[Subgoal]) -> None:
        """Set aside the failed remedies of hazards. The monitor tries these again by itself."""
        self._hazard_remedies = tuple(Subgoal(ANY_RULE, remedy.goal) for remedy in remedies)

    def clear(self) -> None:
        self._until.clear()

    def __contains__(self, subgoal: Subgoal) -> bool:
        now = self._bus.now()
        return any(other.goal == subgoal.goal and end > now for other, end in self._until.items())

    def current(self) -> tuple[Subgoal, ...]:
        """Return the goals that are set aside now, and forget those whose time is over."""
        now = self._bus.now()
        self._until = {subgoal: end for subgoal, end in self._until.items() if end > now}
        return (*self._until, *self._hazard_remedies)

    def seconds_until_retry(self) -> float:
        """Return the time until the next goal may be tried again."""
        remaining = (end - self._bus.now() for end in self._until.values())
        return min((seconds for seconds in remaining if seconds > 0), default=math.inf)

    def saved(self) -> tuple[tuple[Subgoal, float], ...]:
        return tuple(self._until.items())

    def restore(self, saved: Iterable[tuple[Subgoal, float]]) -> None:
        self._until = dict(saved)
