"""Learnt preferences, and the pieces of work that each is about."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Self

from ros_value_planner.world.clock import DAY, is_between
from ros_value_planner.world.day.day_file import Day
from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import FOUND, Restore, Rule

# Work that mainly serves this dimension keeps the home safe, so no preference applies to it.
SAFETY_DIMENSION = "environmental_security"
_HEALTH_DIMENSION = "physiological_security"


class Days(StrEnum):
    """The days of the week to which a preference applies."""

    ALL = ""
    WEEKDAYS = auto()
    WEEKENDS = auto()


@dataclass(frozen=True)
class Occasion:
    """One piece of the robot's own work, described by all that a person might mind about it."""

    rule: str
    # The dimension in which the rule gains most.
    dimension: str
    # The thing that is worked on, and its kind.
    thing: str
    kind: str
    # The resident that the work is for, if its goal names one.
    recipient: str
    # The room in which the work ends, and the residents who are there.
    room: str
    company: tuple[str, ...]
    busy: tuple[str, ...]
    time_of_day: float
    is_weekend: bool


@dataclass(frozen=True)
class WorkScope:
    """A sort of work. An empty field matches anything, and equal hours mean the whole day."""

    rule: str = ""
    dimension: str = ""
    # An object's name, or a kind.
    thing: str = ""
    recipient: str = ""
    room: str = ""
    # A resident who is in the room of the work, and one who is busy.
    beside: str = ""
    while_busy: str = ""
    start: float = 0.0
    end: float = 0.0
    days: Days = Days.ALL

    def covers(self, occasion: Occasion) -> bool:
        days = Days.WEEKENDS if occasion.is_weekend else Days.WEEKDAYS
        return (
            self.rule in ("", occasion.rule)
            and self.dimension in ("", occasion.dimension)
            and self.thing in ("", occasion.thing, occasion.kind)
            and self.recipient in ("", occasion.recipient)
            and self.room in ("", occasion.room)
            and self.beside in ("", *occasion.company)
            and self.while_busy in ("", *occasion.busy)
            and self.days in (Days.ALL, days)
            and is_between(occasion.time_of_day, (self.start, self.end))
        )

    def includes(self, other: "WorkScope") -> bool:
        """Whether all work in the other scope is certain to be in this one."""
        names = "rule", "dimension", "thing", "recipient", "room", "beside", "while_busy", "days"
        if any(getattr(self, name) not in ("", getattr(other, name)) for name in names):
            return False
        length = (self.end - self.start) % DAY or DAY
        other_length = (other.end - other.start) % DAY or DAY
        return length == DAY or (other.start - self.start) % DAY + other_length <= length


@dataclass(frozen=True)
class Preference:
    """Something that the robot has learnt about what the household wants."""

    id: str = ""
    scope: WorkScope = field(default_factory=WorkScope)
    # The gains of work in the scope are multiplied by this. With 0, that work is not done.
    factor: float = 1.0
    # Where the thing of the scope is kept, if that is what was learnt.
    place: str = ""
    says: str = ""
    # What it was learnt from, in words.
    evidence: str = ""


def main_dimension(rule: Rule) -> str:
    """Return the dimension in which the rule gains most. It is empty if the rule has no gains."""
    amounts = [rule.gains, *(synergy.gains for synergy in rule.synergies if not rule.gains)]
    gains = dict(itertools.chain.from_iterable(each.items() for each in amounts))
    return max(gains, key=gains.__getitem__, default="")


def is_protected(rule: Rule) -> bool:
    """Whether the rule keeps the home or the robot safe, so that nothing learnt may weaken it."""
    is_vital = rule.needs is not None and rule.needs.floor > float("-inf")
    is_restored = rule.restore is not Restore.NEVER
    # Food that is left out spoils, for example.
    averts_harm = any(rule.loss.get(name, 0) > 0 for name in (SAFETY_DIMENSION, _HEALTH_DIMENSION))
    is_for_safety = averts_harm or main_dimension(rule) == SAFETY_DIMENSION
    return rule.interrupts or is_vital or is_restored or is_for_safety


@dataclass(frozen=True)
class Occasions:
    """Describes pieces of work in one state, at one moment."""

    state: State
    moment: Moment
    words: Vocabulary
    people: frozenset[str]

    @classmethod
    def of(cls, state: State, moment: Moment, words: Vocabulary, day: Day) -> Self:
        return cls(state, moment, words, frozenset(day.people(state)))

    def describe(self, rule: Rule, goal: Iterable[Literal]) -> Occasion:
        """Describe the work of reaching this goal, which the rule asks for."""
        objects = self.state.universe.objects
        named = (name for literal in goal for name in literal.fact.arguments if name in objects)
        names = list(dict.fromkeys(named))
        thing = next((name for name in names if name not in self.people), "")
        recipient = next((name for name in names if name in self.people), "")
        room = next(filter(None, map(self._room_of, [recipient, *names])), "")
        people = sorted(self.people)
        return Occasion(
            rule=rule.name.removeprefix(FOUND),
            dimension=main_dimension(rule),
            thing=thing,
            kind=objects[thing].kind if thing else "",
            recipient=recipient,
            room=room,
            company=tuple(name for name in people if room and self._room_of(name) == room),
            busy=tuple(name for name in people if Fact(Presence.BUSY, (name,)) in self.state.facts),
            time_of_day=self.moment.time_of_day,
            is_weekend=self.moment.is_weekend,
        )

    def _room_of(self, name: str) -> str:
        rooms = self.state.join([Fact(self.words.in_room, (name, "?room"))], {})
        return next((binding["?room"] for binding in rooms), "")
