"""Tracking who has set each switch: the robot, which must attend it, or a person."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import Restriction

# A step whose effect is not seen within this time is assumed to have had none.
_EFFECT_SECONDS = 60.0
# A switch that is set back within this time, by a person who is there, is that person's choice.
_REVERSAL_SECONDS = 120.0
# A person who turns off the hob under the robot's cooking forbids cooking only for this long.
_OBJECTION_SECONDS = 900.0


@dataclass
class _Setting:
    """What the robot has set a switch to, or is setting it to."""

    value: bool
    sent_at: float
    # Whether this setting was the goal itself, and not only a step towards it.
    is_purpose: bool = False
    # When the setting was first observed. Until then, it may not have worked.
    seen_at: float | None = None


class _Reversal(NamedTuple):
    """A person has set a switch back, after the robot set it."""

    time: float
    respected_until: float


class Switches:
    """Knows what the robot has turned on, and which settings are a person's choice."""

    def __init__(self, rules: SafetyRules) -> None:
        self._rules = rules
        self._turned_on: dict[Fact, _Setting] = {}
        self._set_beside_people: dict[Fact, _Setting] = {}
        self._reversals: dict[Literal, _Reversal] = {}
        # What the robot has turned on, and has failed to turn off.
        self.stuck: frozenset[Fact] = frozenset()
        self.stuck_severity = 0.0

    @property
    def turned_on(self) -> frozenset[Fact]:
        """The hobs and taps that the robot has turned on, or is turning on, and must attend."""
        return frozenset(self._turned_on)

    def to_turn_off(self, belief: State) -> list[Fact]:
        """Return what any new plan must turn off."""
        return sorted(belief.facts.intersection(self._turned_on) - self.stuck)

    def reversals(self) -> set[tuple[Literal, float]]:
        """Return each setting that a person has restored, with the time of that."""
        return {(literal, reversal.time) for literal, reversal in self._reversals.items()}

    def set_stuck(self, stuck: frozenset[Fact], severity: float) -> None:
        """Record what the robot cannot turn off, and the severity of the worst such hazard."""
        self.stuck = stuck
        self.stuck_severity = severity

    def restore(self, turned_on: Iterable[Fact], now: float) -> None:
        self._turned_on = {fact: _Setting(True, now) for fact in turned_on}

    def note_step(
        self, changes: Iterable[Literal], goal: Iterable[Literal], belief: State, now: float
    ) -> None:
        """Record the changes that a step which is being sent should make."""
        purposes = set(goal)
        for change in changes:
            fact, value = change
            self._set_beside_people.pop(fact, None)
            self._reversals.pop(Literal(fact, not value), None)
            if value and self._rules.attendance_of(fact, belief):
                self._turned_on[fact] = _Setting(True, now)
            if (value or change in purposes) and self._rules.person_at(fact, belief):
                self._set_beside_people[fact] = _Setting(value, now, change in purposes)

    def forget_those_off(self, belief: State) -> None:
        """Forget the switches that are off. Call this only while no step is running."""
        self._turned_on = {
            f: s for f, s in self._turned_on.items() if not belief.holds(Literal(f, False))
        }

    def hand_over(self, fact: Fact) -> None:
        """Record that a person now has charge of what the robot turned on."""
        self._turned_on.pop(fact, None)

    def observe(self, belief: State, now: float) -> None:
        """Notice the switches that have changed. Call this for each scene."""
        for fact, setting in list(self._turned_on.items()):
            if _is_undone(fact, setting, belief, now):
                del self._turned_on[fact]
        for fact, setting in list(self._set_beside_people.items()):
            if _is_undone(fact, setting, belief, now):
                del self._set_beside_people[fact]
                if setting.seen_at is not None and now - setting.seen_at <= _REVERSAL_SECONDS:
                    chosen = Literal(fact, not setting.value)
                    lasts = math.inf if setting.is_purpose else _OBJECTION_SECONDS
                    self._reversals[chosen] = _Reversal(now, now + lasts)
        self._reversals = {
            literal: reversal
            for literal, reversal in self._reversals.items()
            if belief.holds(literal)
            and self._rules.person_at(literal.fact, belief)
            and now < reversal.respected_until
        }

    def in_use(self, belief: State) -> set[Fact]:
        """Return the heaters and hobs that a person is using, or has turned back on."""
        turned_back_on = {fact for fact, is_on in self._reversals if is_on}
        kept = {fact for fact in turned_back_on if not self._rules.attendance_of(fact, belief)}
        return kept | (self._rules.in_use(belief).keys() - self._turned_on.keys())

    def keep_peoples_choices(self, belief: State) -> list[Restriction]:
        """Keep the robot from changing a switch that a person has chosen the state of."""
        return self._keeping({*map(Literal, self.in_use(belief)), *self._reversals}, belief)

    def keep_choices_since(self, time: float, belief: State) -> list[Restriction]:
        """Keep only the choices since a request came. A request overrides earlier choices."""
        return self._keeping({literal for literal, at in self.reversals() if at >= time}, belief)

    def _keeping(self, chosen: set[Literal], belief: State) -> list[Restriction]:
        return [
            _always(says, Literal(fact, not value), "a person's choice:")
            for fact, value in sorted(chosen)
            if (says := self._rules.person_at(fact, belief))
        ]

    def stay_beside_stuck(self, belief: State) -> list[Restriction]:
        """Keep the robot beside what it has turned on and cannot turn off."""
        attended = (self._rules.attendance_of(fact, belief) for fact in sorted(self.stuck))
        return [
            _always(each.rule.name, Literal(each.beside.fact, False), "the safety rule")
            for each in attended
            if each
        ]


def _is_undone(fact: Fact, setting: _Setting, belief: State, now: float) -> bool:
    """Whether the switch is known not to be as the robot set it. It also sets `seen_at`."""
    if setting.seen_at is None and belief.holds(Literal(fact, setting.value)):
        setting.seen_at = now
    is_settled = setting.seen_at is not None or now > setting.sent_at + _EFFECT_SECONDS
    return is_settled and belief.holds(Literal(fact, not setting.value))


def _always(says: str, never: Literal, source: str) -> Restriction:
    return Restriction(says, str(never), 0.0, 0.0, source)
