"""The history of this home: what has moved or changed, and when the robot was there to see it."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ros_value_planner.scene_graph.routines.changes import PLACE, Change
from ros_value_planner.storage.database import Database
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.day.times import Moment

MAX_EVENTS = 30_000
# An event takes about 60 bytes, so the history takes at most a fifth of the memory file.
_EVENTS_PER_MEGABYTE = 3_000
# A full history is cut to this share, so that it is not rewritten at every event.
_SHARE_KEPT = 0.9
_MAX_SPANS = 1_000
# If the time was not told for this long, the robot was not watching.
_GAP_SECONDS = 900.0
# A clock that goes back by less, as it does when summer time ends, is waited for.
_WAITED_SECONDS = 3700.0
_WEEK = 7 * DAY

_EVENTS = """history (time REAL NOT NULL, subject TEXT NOT NULL, attribute TEXT NOT NULL,
    value TEXT NOT NULL, is_by_person INTEGER NOT NULL)"""
_SPANS = "watched (began REAL PRIMARY KEY, ended REAL NOT NULL)"

Report = Callable[[str], None]


class Event(NamedTuple):
    """A change, and its time in the history."""

    time: float
    subject: str
    attribute: str
    value: str
    is_by_person: bool


class Span(NamedTuple):
    """A time for which the robot has watched the home without a break."""

    began: float
    ended: float


class History:
    """A bounded list of events, which is kept in the memory file.

    Its time is the household's (`Moment.seconds`), but it never goes back. If the clock does, as it
    does when a simulation starts again, whole weeks are added. That keeps the hour and the weekday.
    """

    def __init__(self, path: Path | None, megabytes: float = math.inf) -> None:
        self._event_table = Database(path, _EVENTS)
        self._span_table = Database(path, _SPANS)
        self._capacity = int(min(MAX_EVENTS, megabytes * _EVENTS_PER_MEGABYTE))
        columns = "time, subject, attribute, value, is_by_person"
        query = f"SELECT json_array({columns}) FROM history ORDER BY time, rowid"
        self.events = self._event_table.read(Event, query)
        query = "SELECT json_array(began, ended) FROM watched ORDER BY began"
        self.spans = self._span_table.read(Span, query)
        self.now = self.spans[-1].ended if self.spans else 0.0
        # The number of events that have been recorded since the file was opened.
        self.recorded = 0
        self._saved = 0
        self._saved_until = self.now
        self._added_seconds = 0.0
        self._latest = {(event.subject, event.attribute): event for event in self.events}

    def advance(self, moment: Moment) -> None:
        """Record that the robot is watching at this moment."""
        # Whole seconds are stored exactly.
        seconds = round(moment.seconds)
        behind = self.now - (seconds + self._added_seconds)
        if behind > _WAITED_SECONDS:
            self._added_seconds += _WEEK * math.ceil(behind / _WEEK)
        self.now = max(self.now, seconds + self._added_seconds)
        if self.spans and self.now - self.spans[-1].ended <= _GAP_SECONDS:
            self.spans[-1] = Span(self.spans[-1].began, self.now)
        else:
            self.spans.append(Span(self.now, self.now))

    def record(self, changes: Iterable[Change]) -> None:
        """Add the changes at the present time, except those that the history has already."""
        for change in changes:
            key = change.subject, change.attribute
            latest = self._latest.get(key)
            if change.value != (latest.value if latest else ""):
                self._latest[key] = Event(self.now, *change)
                self.events.append(self._latest[key])
                self.recorded += 1

    def states(self) -> list[tuple[str, str]]:
        """Return each object and state that held when the robot last knew of it."""
        return [key for key, event in self._latest.items() if event.value and key[1] != PLACE]

    def seconds_since_move(self, thing: str) -> float:
        """Return how long ago the thing came to its last known place."""
        latest = self._latest.get((thing, PLACE))
        return self.now - latest.time if latest else math.inf

    def since(self, recorded: int) -> list[Event]:
        """Return the events that came after the first `recorded` ones of this run."""
        count = self.recorded - recorded
        return self.events[-count:] if count else []

    def watched_seconds(self, since: float = 0.0) -> float:
        return sum(max(0.0, ended - max(began, since)) for began, ended in self.spans)

    def save(self, report: Report) -> None:
        """Write what is new, and forget the oldest events if there are too many."""
        if events := self.since(self._saved):
            self._event_table.write_all("INSERT INTO history VALUES (?,?,?,?,?)", events, report)
        self._saved = self.recorded
        spans = [span for span in self.spans if span.ended >= self._saved_until]
        self._span_table.write_all("REPLACE INTO watched VALUES (?, ?)", spans, report)
        self._saved_until = self.now
        excess = len(self.events) - len(self._latest) - self._capacity
        if excess > 0:
            first_kept = excess + int(self._capacity * (1 - _SHARE_KEPT))
            self._forget_before(self.events[first_kept].time, report)
        if len(self.spans) > _MAX_SPANS:
            self._forget_before(self.spans[-int(_MAX_SPANS * _SHARE_KEPT)].began, report)

    def _forget_before(self, time: float, report: Report) -> None:
        """Of the earlier events, keep only the last of each attribute, which gives its value."""
        last = {(e.subject, e.attribute): e for e in self.events if e.time < time}
        self.events = sorted(last.values()) + [e for e in self.events if e.time >= time]
        self.spans = [Span(max(began, time), ended) for began, ended in self.spans if ended >= time]
        statement = """DELETE FROM history WHERE time < ?1 AND rowid NOT IN
            (SELECT max(rowid) FROM history WHERE time < ?1 GROUP BY subject, attribute)"""
        self._event_table.write(statement, [time], report)
        self._span_table.write("DELETE FROM watched WHERE ended < ?", [time], report)
        statement = "UPDATE OR REPLACE watched SET began = ?1 WHERE began < ?1"
        self._span_table.write(statement, [time], report)
