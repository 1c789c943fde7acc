"""Deciding whether a resident is away, asleep or busy.

A sensor's word comes first, then the home file's schedule, then what was learnt, and last the usual
night. Where they differ, it takes the view under which the robot disturbs nobody.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ros_value_planner.scene_graph.day.usual_times import UsualTimes
from ros_value_planner.world.day.day_file import Day
from ros_value_planner.world.day.residents import Presence, Resident
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact

# A person who was seen or heard this recently is taken to be still at home and awake.
FRESH_SECONDS = 600.0
# How long a sensor's report is believed if it is not repeated. Someone who was awake may since have
# gone to bed unseen, but a sensor of who is at home reports every change.
_BELIEVED_SECONDS = {
    (Presence.ASLEEP, True): 10 * 3600.0,
    (Presence.ASLEEP, False): FRESH_SECONDS,
    (Presence.BUSY, True): 4 * 3600.0,
    (Presence.BUSY, False): FRESH_SECONDS,
    (Presence.AWAY, True): math.inf,
    (Presence.AWAY, False): math.inf,
}
# A state is expected if it has held in this share of such times. Sleep is expected sooner.
_EXPECTED_FROM = {Presence.ASLEEP: 0.25, Presence.BUSY: 0.6, Presence.AWAY: 0.8}


class _Report(NamedTuple):
    holds: bool
    # This is in robot time.
    time: float


class PresenceTracker:
    """Keeps what sensors have said of each resident, and fills in the rest."""

    def __init__(self, day: Day, residents: Mapping[str, Resident], usual: UsualTimes) -> None:
        self._day = day
        self._residents = residents
        self._usual = usual
        self._reports: dict[Fact, _Report] = {}
        self._seen_at: dict[str, float] = {}

    def note_report(self, state: Fact, holds: bool | None, now: float) -> None:
        """Record what a sensor says. With None, it says that it does not know."""
        if holds is None:
            self._reports.pop(state, None)
        else:
            self._reports[state] = _Report(holds, now)

    def note_seen(self, person: str, now: float) -> None:
        """Record that the person has been seen in the home."""
        self._seen_at[person] = now

    def is_seen(self, person: str, now: float) -> bool:
        """Return whether a sensor has just said which room the person is in."""
        return now - self._seen_at.get(person, -math.inf) <= FRESH_SECONDS

    def sensed(self, person: str, state: Presence, now: float) -> bool | None:
        """Return whether the person is in this state by the sensors, or None if they cannot say."""
        report = self._reports.get(Fact(state, (person,)))
        seen_at = self._seen_at.get(person, -math.inf)
        is_seen_since = seen_at > (report.time if report else -math.inf)
        if state is Presence.AWAY and is_seen_since:
            is_known = self.is_seen(person, now) or report is not None
            return False if is_known else None
        if report and now - report.time <= _BELIEVED_SECONDS[state, report.holds]:
            return report.holds
        return None

    def is_expected(self, person: str, state: Presence, moment: Moment) -> bool:
        """Return whether the person is usually in this state at such a moment."""
        if spells := self._residents.get(person, Resident()).spells(state):
            return any(spell.contains(moment) for spell in spells)
        share = self._usual.share(Fact(state, (person,)), moment)
        if share is not None:
            return share >= _EXPECTED_FROM[state]
        return state is Presence.ASLEEP and self._day.is_usual_night(moment)

    def states(self, person: str, moment: Moment, now: float) -> set[Presence]:
        """Return the states that the person is taken to be in."""
        sensed = {state: self.sensed(person, state, now) for state in Presence}
        if certain := {state for state, holds in sensed.items() if holds}:
            return {Presence.AWAY} if Presence.AWAY in certain else certain
        unsensed = (state for state, holds in sensed.items() if holds is None)
        expected = [state for state in unsensed if self.is_expected(person, state, moment)]
        return set(expected[:1])

    def learn(self, person: str, moment: Moment, now: float) -> None:
        """Count this minute for each state that the sensors know."""
        for state in Presence:
            if (holds := self.sensed(person, state, now)) is not None:
                self._usual.count_minute(Fact(state, (person,)), moment, holds=holds)
