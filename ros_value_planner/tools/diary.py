"""The robot's diary: what it did on each day, written for the people who live with it."""

import datetime
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import (
    EventKind,
    ExecutionEvent,
    GoalOrigin,
    MonitorStatus,
)
from ros_value_planner.messages.household import Preferences
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.clock import clock_text, parse_date
from ros_value_planner.world.day.day_file import BETWEEN_MEALS
from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact

MAX_ENTRIES = 5000
# Chores that follow each other within this time share one line.
_SAME_LINE_SECONDS = 600.0
_PRESENCE_WORDS = {
    (Presence.ASLEEP, True): "went to sleep",
    (Presence.ASLEEP, False): "got up",
    (Presence.AWAY, True): "went out",
    (Presence.AWAY, False): "came home",
}
_PAST = {
    **{verb: verb for verb in ("put", "shut", "set", "let", "cut", "read")},
    **{"bring": "brought", "make": "made", "take": "took", "throw": "threw", "leave": "left"},
    **{"keep": "kept", "go": "went", "give": "gave", "get": "got", "have": "had", "do": "did"},
    **{"mop": "mopped", "stop": "stopped", "tell": "told", "feed": "fed", "run": "ran"},
    **{"sweep": "swept", "hang": "hung", "find": "found", "see": "saw", "draw": "drew"},
}
_SECOND_VERB = re.compile(
    r"( and on the way | and (?=(?:put|turn|close|open|wipe|start|take)\b))(\w+)"
)


class _Entry(NamedTuple):
    stamp: float
    text: str
    # What the day's summary counts this as, in the singular. It is empty if it is not counted.
    counts_as: str = ""
    # Whether the text is a deed that can follow "I", and can share a line with others.
    is_chore: bool = False


class Diary:
    """Collects the entries from a run's messages. It keeps the latest MAX_ENTRIES."""

    def __init__(self) -> None:
        self._entries: deque[_Entry] = deque(maxlen=MAX_ENTRIES)
        # Each is a stamp with the household's time then. A new one follows a jump of the clock.
        self._clock: list[tuple[float, Moment]] = []
        self._presence: set[Fact] | None = None
        self._people: set[str] = set()
        self._kinds: Counter[str] = Counter()
        self._learnt: set[str] | None = None
        # This grows whenever the diary changes.
        self.revision = 0

    def add(self, record: object) -> None:
        """Take one message. Those that the diary has no use for are ignored."""
        match record:
            case MonitorStatus():
                self._note_time(record)
            case Scene():
                self._note_people(record)
            case ExecutionEvent(kind=EventKind.SUBGOAL_ENDED):
                self._note_work(record)
            case RequestStatus():
                self._note_request(record)
            case Preferences():
                self._note_preferences(record)

    def days(self, latest: int = MAX_ENTRIES) -> list[dict[str, Any]]:
        """Return the `latest` days, each with its `date`, `summary` and `entries`, as JSON data."""
        if not self._clock:
            return []
        timed = [(self._moment(entry.stamp), entry) for entry in sorted(self._entries)]
        groups = itertools.groupby(timed, key=lambda pair: pair[0].date)
        by_date = [(date, list(group)) for date, group in groups]
        return [
            {
                "date": f"{date:%A} {date.day} {date:%B}" if date != _NO_DATE else "",
                "summary": self._plain(_summary(entry for _, entry in entries)),
                "entries": self._lines(entries),
            }
            for date, entries in by_date[-latest:]
        ]

    def _write(self, entry: _Entry) -> None:
        self._entries.append(entry)
        self.revision += 1

    def _moment(self, stamp: float) -> Moment:
        earlier = (pair for pair in reversed(self._clock) if pair[0] <= stamp)
        known_stamp, moment = next(earlier, self._clock[0])
        return moment.later(stamp - known_stamp)

    def _note_time(self, status: MonitorStatus) -> None:
        if self._clock and not status.date:
            return
        try:
            moment = Moment(parse_date(status.date), status.time_of_day)
        except ValueError:  # A bag of the first release has no dates.
            moment = Moment(_NO_DATE, status.time_of_day)
        if not self._clock or abs(self._moment(status.stamp).seconds - moment.seconds) > 60:
            self._clock = [*self._clock[-100:], (status.stamp, moment)]

    def _note_people(self, scene: Scene) -> None:
        self._kinds = Counter(re.sub(r"_\d+$", "", thing.name) for thing in scene.objects)
        presence = {fact for fact in scene.facts if (fact.name, True) in _PRESENCE_WORDS}
        marked = (fact for fact in scene.facts if fact.name == BETWEEN_MEALS)
        self._people.update(fact.arguments[0] for fact in (*presence, *marked) if fact.arguments)
        # How things stand at the start is no event.
        if self._presence is not None and self._clock:
            for fact in sorted(presence ^ self._presence):
                words = _PRESENCE_WORDS[Presence(fact.name), fact in presence]
                is_assumed = (fact, fact in presence) in scene.assumed
                text = f"{' '.join(fact.arguments)} {'probably ' if is_assumed else ''}{words}"
                self._write(_Entry(scene.stamp, text))
        self._presence = presence

    def _note_work(self, event: ExecutionEvent) -> None:
        origins = GoalOrigin.DECISION, GoalOrigin.NEED, GoalOrigin.HAZARD, GoalOrigin.COURTESY
        subgoal = event.subgoal
        if event.origin not in origins and not (event.decision_id and not event.origin):
            return
        if event.outcome is Outcome.FAILED:
            self._write(_Entry(event.stamp, f"I could not {subgoal.description}", "failure"))
        if event.outcome is not Outcome.SUCCEEDED:
            return
        deed = _in_the_past(subgoal.description)
        named = (name for literal in subgoal.goal for name in literal.fact.arguments)
        if event.origin is GoalOrigin.HAZARD:
            self._write(_Entry(event.stamp, f"I {deed}, to be safe", "hazard"))
        elif person := next((name for name in named if name in self._people), None):
            self._write(_Entry(event.stamp, f"I {deed}", f"thing brought to {person}"))
        else:
            self._write(_Entry(event.stamp, deed, "chore", is_chore=True))

    def _note_request(self, status: RequestStatus) -> None:
        # A subtask from a file may have nothing but its name.
        work = " and ".join(
            f"see to '{each.name}'" if each.description in ("", each.name) else each.description
            for each in status.request.subtasks
        )
        if work and status.phase is Phase.MET:
            self._write(_Entry(status.stamp, f"As asked, I {_in_the_past(work)}", "request"))
        elif work and status.phase is Phase.NOT_MET:
            self._write(_Entry(status.stamp, f"I was asked to {work}, and failed", "failure"))

    def _note_preferences(self, learnt: Preferences) -> None:
        sayings = [preference.says for preference in learnt.preferences]
        for says in sayings:
            if self._learnt is not None and says not in self._learnt:
                self._write(_Entry(learnt.stamp, f"Noted: {says}", "lesson"))
        self._learnt = set(sayings)

    def _lines(self, entries: list[tuple[Moment, _Entry]]) -> list[dict[str, str]]:
        lines: list[tuple[Moment, list[_Entry]]] = []
        for moment, entry in entries:
            last = lines[-1][1][-1] if lines else None
            is_soon = last is not None and entry.stamp - last.stamp <= _SAME_LINE_SECONDS
            if last and is_soon and last.is_chore and entry.is_chore:
                lines[-1][1].append(entry)
            else:
                lines.append((moment, [entry]))
        return [
            {"time": clock_text(moment.time_of_day // 60 * 60), "text": self._sentence(parts)}
            for moment, parts in lines
        ]

    def _sentence(self, parts: list[_Entry]) -> str:
        text = f"I {'; '.join(part.text for part in parts)}" if parts[0].is_chore else parts[0].text
        text = self._plain(text)
        return f"{text[0].upper()}{text[1:]}."

    def _plain(self, text: str) -> str:
        """Write `cup_1` as "the cup" if the home has one cup, and otherwise as "cup 1"."""

        def name(match: re.Match[str]) -> str:
            kind, number = match[1], match[2]
            if match[0] in self._people and not number:
                return match[0].replace("_", " ").title()
            if number and self._kinds[kind] == 1:
                return f"the {kind.replace('_', ' ')}"
            return match[0].replace("_", " ")

        return re.sub(r"\b(\w+?)(_\d+)?\b", name, text)


_NO_DATE = datetime.date(1970, 1, 1)


def _in_the_past(description: str) -> str:
    verb, space, rest = description.partition(" ")
    return _past_of(verb) + _SECOND_VERB.sub(lambda m: m[1] + _past_of(m[2]), space + rest)


def _past_of(verb: str) -> str:
    if verb in _PAST:
        return _PAST[verb]
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ied"
    return f"{verb.removesuffix('e')}ed"


def _summary(entries: Iterable[_Entry]) -> str:
    counts = Counter(entry.counts_as for entry in entries if entry.counts_as)
    parts = []
    for what, count in counts.most_common():
        noun, space, rest = what.partition(" ")
        parts.append(f"{count} {noun}{'s' if count > 1 else ''}{space}{rest}")
    return f"{', '.join(parts)}." if parts else "Nothing needed doing."
