"""The days that a simulated home's residents live: they sleep, go out, and use and leave things."""

import datetime
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.world.clock import DAY
from ros_value_planner.world.day.day_file import Day
from ros_value_planner.world.day.residents import Habit, Presence, Resident, Spell
from ros_value_planner.world.day.times import Moment, WeeklySpan
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes

# Each time of a schedule or a habit is moved by up to this much, differently on each day.
_JITTER_SECONDS = 900.0


class _Activity(NamedTuple):
    """A spell or a habit on one particular day. Its times are those of `Moment.seconds`."""

    start: float
    end: float
    what: Spell | Habit


@dataclass(frozen=True)
class ResidentWords:
    """The domain's names for what the residents' habits change."""

    vocabulary: Vocabulary
    switched_on: str
    dirty: str


class ResidentDays:
    """Moves each resident through the day. `habits` are for those who have none of their own."""

    def __init__(
        self,
        residents: Mapping[str, Resident],
        habits: Sequence[Habit],
        day: Day,
        words: ResidentWords,
        seed: int,
    ) -> None:
        self.day = day
        self._residents = residents
        self._usual_habits = habits
        self._words = words
        self._seed = seed
        self._activities: dict[tuple[str, datetime.date], list[_Activity]] = {}
        # What each resident is doing, and what they have turned on for it.
        self._states: dict[str, Presence | None] = {}
        self._habits: dict[str, _Activity | None] = {}
        self._turned_on: dict[str, list[Fact]] = {}
        self._last_room: dict[str, str] = {}
        self._began: Moment | None = None

    @property
    def predicates(self) -> set[str]:
        """The predicates that the residents change, and that a robot can sense."""
        words = self._words
        return {*map(str, Presence), words.vocabulary.in_room, words.switched_on, words.dirty}

    def state_of(self, person: str) -> Presence | None:
        return self._states.get(person)

    def is_anyone_up(self) -> bool:
        """Whether someone is at home and awake. A home with no residents counts as lived in."""
        up = (state in (None, Presence.BUSY) for state in self._states.values())
        return not self._states or any(up)

    def advance(self, state: State, moment: Moment) -> tuple[State, list[str]]:
        """Return the state at this moment, and a sentence for each thing that a resident did."""
        self._began = self._began or moment
        news: list[str] = []
        for person in self.day.people(state):
            presence, habit = self._doing(person, moment)
            if self._habits.get(person) and self._habits[person] != habit:
                state = self._end_habit(person, state)
            if presence != self._states.setdefault(person, None):
                state, sentence = self._change_presence(person, presence, state)
                news.append(sentence)
            if habit and habit != self._habits.get(person) and isinstance(habit.what, Habit):
                state, sentence = self._begin_habit(person, habit.what, state)
                news.append(sentence)
            self._habits[person] = habit
        return state, news

    def _doing(self, person: str, moment: Moment) -> tuple[Presence | None, _Activity | None]:
        """Return the person's state and habit. A habit from before the run is not taken up."""
        now = moment.seconds
        dates = (moment.date + datetime.timedelta(days) for days in (-1, 0, 1))
        current = [
            activity
            for date in dates
            for activity in self._activities_on(person, date)
            if activity.start <= now < activity.end
        ]
        states = {each.what.state for each in current if isinstance(each.what, Spell)}
        presence = next((state for state in Presence if state in states), None)
        if presence in (Presence.AWAY, Presence.ASLEEP) or self._began is None:
            return presence, None
        habits = (each for each in current if isinstance(each.what, Habit))
        begun = (each for each in habits if each.start > self._began.seconds)
        return presence, max(begun, key=lambda each: each.start, default=None)

    def _activities_on(self, person: str, date: datetime.date) -> list[_Activity]:
        if (person, date) not in self._activities:
            oldest = date - datetime.timedelta(3)
            self._activities = {k: v for k, v in self._activities.items() if k[1] > oldest}
            self._activities[person, date] = list(self._draw_day(person, date))
        return self._activities[person, date]

    def _draw_day(self, person: str, date: datetime.date) -> Iterator[_Activity]:
        """Draw the times of one day. They depend on the days since the start, not on the date."""
        resident = self._residents.get(person, Resident())
        days_passed = (date - self._began.date).days if self._began else 0
        rng = random.Random(f"{self._seed} {person} {days_passed}")
        spells = list(resident.schedule)
        if not resident.spells(Presence.ASLEEP):
            spells.append(Spell.model_construct(state=Presence.ASLEEP, between=self.day.file.night))
        habits = self._usual_habits if resident.habits is None else resident.habits
        midnight = Moment(date, 0.0)
        usual: list[Spell | Habit] = [*spells, *habits]
        for what in usual:
            start, end = _jittered(what, rng)
            happens = rng.random() < (what.chance if isinstance(what, Habit) else 1)
            if happens and midnight.weekday in what.days:
                yield _Activity(midnight.seconds + start, midnight.seconds + end, what)

    def _change_presence(
        self, person: str, presence: Presence | None, state: State
    ) -> tuple[State, str]:
        before = self._states[person]
        self._states[person] = presence
        literals = [Literal(Fact(each, (person,)), each is presence) for each in Presence]
        state = state.with_literals(literals)
        room = self._room_of(person, state) or self._last_room.get(person, "")
        self._last_room[person] = room
        if presence is Presence.AWAY:
            return self._moved(person, "", state), f"{person} goes out"
        if presence is Presence.ASLEEP:
            bedroom = self._bedroom(person, room, state)
            switches = (Fact(self._words.switched_on, (t,)) for t in self._all_in(bedroom, state))
            state = state.with_literals(Literal(switch, False) for switch in switches)
            return self._moved(person, bedroom, state), f"{person} goes to sleep in {bedroom}"
        state = self._moved(person, room, state)
        if before is Presence.AWAY:
            return state, f"{person} comes home"
        if before is Presence.ASLEEP:
            return state, f"{person} wakes up"
        return state, f"{person} is {'busy' if presence else 'free again'}"

    def _bedroom(self, person: str, room: str, state: State) -> str:
        """Return the room that the person sleeps in. With no bed in the home, it is this room."""
        resident = self._residents.get(person, Resident())
        bedrooms = self.day.bedrooms(resident, state, self._words.vocabulary.in_room)
        if room in bedrooms or not bedrooms:
            return room
        return bedrooms[self.day.people(state).index(person) % len(bedrooms)]

    def _begin_habit(self, person: str, habit: Habit, state: State) -> tuple[State, str]:
        """Do as much of the habit as this home allows."""
        rooms = state.universe.members[self._words.vocabulary.room_type]
        anchors = _named(habit.room, state)
        room = next((n if n in rooms else self._room_of(n, state) for n in anchors), "")
        sleepers = (name for name, each in self._states.items() if each is Presence.ASLEEP)
        if not room or room in (self._room_of(name, state) for name in sleepers):
            return state, ""
        state = self._moved(person, room, state)
        here = self._all_in(room, state)
        if surface := next((n for n in _named(habit.at or "", state) if n in here), None):
            for name in habit.uses:
                state = self._fetched(name, surface, state)
        devices = (name for word in habit.turns_on for name in _named(word, state) if name in here)
        switches = [Fact(self._words.switched_on, (name,)) for name in devices]
        self._turned_on[person] = switches
        needs = (Fact(need, (person,)) for need in habit.meets)
        levels = {need: 0.0 for need in needs if need in state.quantities}
        state = Changes(dict.fromkeys(switches, True), levels).applied_to(state)
        return state, f"{person} {habit.does}"

    def _end_habit(self, person: str, state: State) -> State:
        activity = self._habits[person]
        literals = [Literal(switch, False) for switch in self._turned_on.pop(person, ())]
        if activity and isinstance(activity.what, Habit):
            dirtied = (_named(word, state)[:1] for word in activity.what.dirties)
            facts = (Fact(self._words.dirty, tuple(names)) for names in dirtied if names)
            literals += map(Literal, facts)
        return state.with_literals(literals)

    def _fetched(self, word: str, surface: str, state: State) -> State:
        """Put the first such thing on the surface, unless it is held, dirty or in a wash."""
        words = self._words.vocabulary
        for thing in _named(word, state):
            patterns = (Fact(name, (thing, "?place")) for name in (words.on_top, words.inside))
            places = [each.bind(at) for each in patterns for at in state.join([each], {})]
            if places and Fact(self._words.dirty, (thing,)) not in state.facts:
                moved = Literal(Fact(words.on_top, (thing, surface)))
                return state.with_literals([*(Literal(place, False) for place in places), moved])
        return state

    def _moved(self, person: str, room: str, state: State) -> State:
        in_room = self._words.vocabulary.in_room
        literals = [Literal(Fact(in_room, (person, self._room_of(person, state))), False)]
        if room:
            literals.append(Literal(Fact(in_room, (person, room))))
        return state.with_literals(literals)

    def _room_of(self, name: str, state: State) -> str:
        rooms = state.join([Fact(self._words.vocabulary.in_room, (name, "?room"))], {})
        return next((at["?room"] for at in rooms), "")

    def _all_in(self, room: str, state: State) -> list[str]:
        things = state.join([Fact(self._words.vocabulary.in_room, ("?thing", room))], {})
        return [at["?thing"] for at in things]


def _named(word: str, state: State) -> list[str]:
    """Return the objects that have this name or this kind."""
    objects = state.universe.objects
    return [word] if word in objects else [n for n, each in objects.items() if each.kind == word]


def _jittered(span: WeeklySpan, rng: random.Random) -> tuple[float, float]:
    """Return the span's start and end in seconds after midnight. A short span moves less."""
    start = span.between[0] % DAY
    if span.duration == DAY:
        return start, start + DAY
    most = min(_JITTER_SECONDS, span.duration / 3)
    return start + rng.uniform(-most, most), start + span.duration + rng.uniform(-most, most)
