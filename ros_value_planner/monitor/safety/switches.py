"""Who has set which switch: what the robot must attend, and what it leaves to a person."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import Restriction

# A step that has not been seen to work by then is taken not to have.
_EFFECT_SECONDS = 60.0
# A switch that is set back within this time, by a person who is there, is that person's choice.
_REVERSAL_SECONDS = 120.0
# A person who turns off the hob under the robot's cooking does not forbid cooking for good.
_OBJECTION_SECONDS = 900.0


@dataclass
class _Setting:
    """What the robot has set a switch to, or is setting it to."""

    value: bool
    sent_at: float
    # Otherwise it was only a means to some other end.
    is_purpose: bool = False
    # It is not known to have been set until this has a time.
    seen_at: float | None = None


class Switches:
    def __init__(self, rules: SafetyRules) -> None:
        self._rules = rules
        self._lit: dict[Fact, _Setting] = {}
        self._set_beside_people: dict[Fact, _Setting] = {}
        self._objections_end_at: dict[Literal, float] = {}
        # What a person has set back, and when.
        self.reversed_at: dict[Literal, float] = {}
        # What the robot has turned on, and has failed to turn off.
        self.stuck: frozenset[Fact] = frozenset()
        self.stuck_severity = 0.0

    @property
    def turned_on(self) -> frozenset[Fact]:
        """The hobs and taps that the robot has turned on, or is turning on, and must attend."""
        return frozenset(self._lit)

    def to_turn_off(self, belief: State) -> list[Fact]:
        """What any new plan must turn off."""
        return sorted(belief.facts.intersection(self._lit) - self.stuck)

    def take_over(self, turned_on: Iterable[Fact], now: float) -> None:
        self._lit = {fact: _Setting(True, now) for fact in turned_on}

    def note_step(
        self, changes: Iterable[Literal], goal: Iterable[Literal], belief: State, now: float
    ) -> None:
        """Record the changes that a step which is being sent should make."""
        purposes = set(goal)
        for change in changes:
            fact, value = change
            self._set_beside_people.pop(fact, None)
            self.reversed_at.pop(Literal(fact, not value), None)
            if value and self._rules.attendance_of(fact, belief):
                self._lit[fact] = _Setting(True, now)
            if (value or change in purposes) and self._rules.person_at(fact, belief):
                self._set_beside_people[fact] = _Setting(value, now, change in purposes)

    def forget_if_off(self, belief: State) -> None:
        """No step is under way, so what is off now will stay off."""
        self._lit = {f: s for f, s in self._lit.items() if not belief.holds(Literal(f, False))}

    def hand_over(self, fact: Fact) -> None:
        """Record that a person now has charge of what the robot turned on."""
        self._lit.pop(fact, None)

    def observe(self, belief: State, now: float) -> None:
        for fact, setting in list(self._lit.items()):
            if _is_undone(fact, setting, belief, now):
                del self._lit[fact]
        for fact, setting in list(self._set_beside_people.items()):
            if _is_undone(fact, setting, belief, now):
                del self._set_beside_people[fact]
                if setting.seen_at is not None and now - setting.seen_at <= _REVERSAL_SECONDS:
                    chosen = Literal(fact, not setting.value)
                    lasts = math.inf if setting.is_purpose else _OBJECTION_SECONDS
                    self.reversed_at[chosen], self._objections_end_at[chosen] = now, now + lasts
        self.reversed_at = {
            literal: time
            for literal, time in self.reversed_at.items()
            if belief.holds(literal) and self._rules.person_at(literal.fact, belief)
            if now < self._objections_end_at[literal]
        }

    def in_use(self, belief: State) -> set[Fact]:
        """The heaters and hobs that a person is using, and what one has turned back on."""
        turned_back_on = {fact for fact, is_on in self.reversed_at if is_on}
        kept = {fact for fact in turned_back_on if not self._rules.attendance_of(fact, belief)}
        return kept | (self._rules.in_use(belief).keys() - self._lit.keys())

    def left_to_people(self, belief: State) -> list[Restriction]:
        """Keep the robot from changing a switch that a person has chosen the state of."""
        return self._keeping({*map(Literal, self.in_use(belief)), *self.reversed_at}, belief)

    def set_back_since(self, time: float, belief: State) -> list[Restriction]:
        """A request outranks what a person chose before it, but not what one has chosen since."""
        return self._keeping({c for c, at in self.reversed_at.items() if at >= time}, belief)

    def _keeping(self, chosen: set[Literal], belief: State) -> list[Restriction]:
        return [
            _always(says, Literal(fact, not value), "a person's choice:")
            for fact, value in sorted(chosen)
            if (says := self._rules.person_at(fact, belief))
        ]

    def staying(self, belief: State) -> list[Restriction]:
        """Keep the robot beside what it has turned on and cannot turn off."""
        attended = (self._rules.attendance_of(fact, belief) for fact in sorted(self.stuck))
        return [
            _always(each.rule.name, Literal(each.beside.fact, False), "the safety rule")
            for each in attended
            if each
        ]


def _is_undone(fact: Fact, setting: _Setting, belief: State, now: float) -> bool:
    """Whether the switch is known not to be as the robot set it. Notes when it first is so."""
    if setting.seen_at is None and belief.holds(Literal(fact, setting.value)):
        setting.seen_at = now
    is_settled = setting.seen_at is not None or now > setting.sent_at + _EFFECT_SECONDS
    return is_settled and belief.holds(Literal(fact, not setting.value))


def _always(says: str, never: Literal, source: str) -> Restriction:
    return Restriction(says, str(never), 0.0, 0.0, source)
