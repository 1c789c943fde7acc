"""Keeping the belief's facts about the time of day and about people up to date."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ros_value_planner.messages.observations import Observation
from ros_value_planner.scene_graph.day.presence import PresenceTracker
from ros_value_planner.scene_graph.day.usual_times import UsualTimes
from ros_value_planner.world.day.day_file import BETWEEN_MEALS, SLEPT_IN
from ros_value_planner.world.day.residents import Presence, Resident
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State

DAY_SOURCE = "the time of day"
# People go to bed and get up a little earlier or later than usual, so the robot keeps out of their
# bedrooms for this much longer.
_BEDROOM_MARGIN_SECONDS = 1800.0
# Hunger that falls by this much shows that the person has eaten.
_MEAL_RELIEF = 0.15
# Someone who has eaten this shortly before a mealtime has had that meal.
_EARLY_MEAL_SECONDS = 5400.0
_MINUTES_BETWEEN_SAVES = 15
_PRESENCE_PREDICATES = frozenset(map(str, Presence))


class DayFacts:
    """Works out the periods, who is away, asleep or busy, the mealtimes and the rooms slept in."""

    def __init__(self, home: Home, words: Vocabulary, memory_file: Path | None) -> None:
        self._home = home
        self._day = home.new_object_defaults.day
        self._in_room = words.in_room
        self._usual = UsualTimes(memory_file)
        self._presence = PresenceTracker(self._day, home.residents, self._usual)
        # The household's time, and the robot time at which it was told. It is None until then.
        self._told: tuple[Moment, float] | None = None
        self._ate_at: dict[str, Moment] = {}
        self._absent: set[str] = set()
        self._minutes_counted = 0

    def moment(self, now: float) -> Moment | None:
        """Return the household's time, or None if the monitor has not told it yet."""
        return self._told[0].later(now - self._told[1]) if self._told else None

    def restore(self, belief: State, assumed: Iterable[Literal], now: float) -> None:
        """Take the states that sensors had reported before a restart as reported now."""
        for fact in belief.facts.difference(literal.fact for literal in assumed):
            if fact.name in _PRESENCE_PREDICATES:
                self._presence.note_report(fact, True, now)

    def set_time(
        self, moment: Moment, now: float, belief: State, report: Callable[[str], None]
    ) -> None:
        """Record the household's time, and learn from the minute that has passed."""
        is_new_minute = self._told is None or self._told[0].seconds // 60 != moment.seconds // 60
        self._told = moment, now
        if is_new_minute:
            for person in self._day.people(belief):
                self._presence.learn(person, moment, now)
            self._minutes_counted += 1
            if self._minutes_counted % _MINUTES_BETWEEN_SAVES == 0:
                self._usual.save(report)

    def note_speaker(self, person: str, now: float) -> None:
        """Someone who speaks to the robot is awake, but may be speaking from elsewhere."""
        self._presence.note_report(Fact(Presence.ASLEEP, (person,)), False, now)

    def note_observation(
        self, observation: Observation, before: State, after: State, now: float
    ) -> None:
        """Record what a sensor has said about people."""
        people = self._day.people(after)
        if not people:
            return
        told = dict(observation.literals)
        for person in people:
            for state in Presence:
                fact = Fact(state, (person,))
                if fact in observation.unknown:
                    self._presence.note_report(fact, None, now)
                elif fact in told or state in observation.covers:
                    self._presence.note_report(fact, told.get(fact, False), now)
            hunger = Fact(self._day.file.hunger, (person,))
            moment = self.moment(now)
            if moment and before.value(hunger) - after.value(hunger) > _MEAL_RELIEF:
                self._ate_at[person] = moment
        for fact, holds in observation.literals:
            if holds and fact.name == self._in_room and fact.arguments[0] in people:
                self._presence.note_seen(fact.arguments[0], now)

    def changes(self, belief: State, now: float) -> Observation:
        """Return what must change in the belief. What is only expected of people is `assumed`."""
        moment = self.moment(now)
        if moment is None:
            return Observation(now)
        derived = self._day.periods_at(moment)
        assumed: list[Literal] = []
        slept_in: set[str] = set()
        for person in self._day.people(belief):
            states = self._presence.states(person, moment, now)
            assumed += [Literal(Fact(state, (person,)), state in states) for state in Presence]
            assumed += self._comings_and_goings(person, states, belief)
            derived.append(Literal(Fact(BETWEEN_MEALS, (person,)), self._has_eaten(person, moment)))
            if Presence.AWAY not in states:
                slept_in.update(self._rooms_slept_in(person, states, belief, moment, now))
        was_slept_in = (binding["?r"] for binding in belief.join([Fact(SLEPT_IN, ("?r",))], {}))
        rooms = sorted(slept_in.union(was_slept_in))
        derived += [Literal(Fact(SLEPT_IN, (room,)), room in slept_in) for room in rooms]
        return Observation(
            stamp=now,
            literals=_news(derived, belief),
            assumed=_news(assumed, belief),
            source=DAY_SOURCE,
        )

    def _resident(self, person: str) -> Resident:
        return self._home.residents.get(person, Resident())

    def _has_eaten(self, person: str, moment: Moment) -> bool:
        """Whether the person's latest mealtime is over, or the person has eaten in it."""
        began = self._day.mealtime_began(self._resident(person), moment)
        if began is None:
            return True
        ate_at = self._ate_at.get(person)
        return ate_at is not None and began.later(-_EARLY_MEAL_SECONDS) <= ate_at <= moment

    def _rooms_of(self, person: str, state: State) -> list[str]:
        return [at["?r"] for at in state.join([Fact(self._in_room, (person, "?r"))], {})]

    def _comings_and_goings(
        self, person: str, states: set[Presence], belief: State
    ) -> Iterator[Literal]:
        """Someone who is away is in no room, and comes back to the room in the home file."""
        rooms = self._rooms_of(person, belief)
        if Presence.AWAY in states:
            self._absent.add(person)
            yield from (Literal(Fact(self._in_room, (person, room)), False) for room in rooms)
        elif person in self._absent or Fact(Presence.AWAY, (person,)) in belief.facts:
            self._absent.discard(person)
            usual_rooms = [] if rooms else self._rooms_of(person, self._home.state)
            yield from (Literal(Fact(self._in_room, (person, room))) for room in usual_rooms)

    def _rooms_slept_in(
        self, person: str, states: set[Presence], belief: State, moment: Moment, now: float
    ) -> list[str]:
        """Return where the person is asleep, and any bedroom to which they may have gone unseen."""
        presence = self._presence
        rooms = self._rooms_of(person, belief)
        bedrooms = self._day.bedrooms(self._resident(person), belief, self._in_room)
        if Presence.ASLEEP in states:
            return rooms if rooms and presence.is_seen(person, now) else rooms + bedrooms
        margins = -_BEDROOM_MARGIN_SECONDS, 0.0, _BEDROOM_MARGIN_SECONDS
        moments = map(moment.later, margins)
        if not any(presence.is_expected(person, Presence.ASLEEP, each) for each in moments):
            return []
        is_seen_awake = presence.sensed(person, Presence.ASLEEP, now) is False
        return [room for room in bedrooms if not (is_seen_awake and room in rooms)]


def _news(literals: Iterable[Literal], belief: State) -> tuple[Literal, ...]:
    """Return the literals that the belief lacks, except those that the robot's own actions set."""
    domain = belief.domain
    types = belief.universe.types
    return tuple(
        literal
        for literal in literals
        if not belief.holds(literal)
        and literal.fact.name not in domain.changeable | domain.derived
        and not domain.find_error(literal.fact, types)
    )
