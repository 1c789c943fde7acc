"""Prevents an older observation from overwriting a newer one.

Stamps come from the sensors' clocks, which may be wrong. So a stamp in the future is trusted only
until a better clock contradicts it.
"""

import asyncio
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ros_value_planner.messages.observations import Observation
from ros_value_planner.storage.database import Database
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State

# Two clocks that differ by at most this many seconds are considered equal.
_CLOCK_TOLERANCE = 1.0
# If two stamps are both in the future, the later one wins for this long after it arrives.
_FUTURE_HOLD_SECONDS = 5.0
_TABLE = "stamps (belief TEXT, subject TEXT, times TEXT NOT NULL, PRIMARY KEY (belief, subject))"
# The subject of a stamp is a fact, a quantity, or one of these two markers with the name of a
# predicate or an object as its argument.
_WHOLE_PREDICATE = ":covers"
_OBJECT = ":object"


class _Report(NamedTuple):
    """The times of the latest observation of one subject."""

    stamp: float
    # When it arrived, in robot time.
    received: float
    # When a stamp in the future stops winning. This is on the event loop's clock, which runs even
    # if robot time stands still.
    held_until: float


@dataclass(frozen=True)
class FilteredObservation:
    """An observation without its outdated parts."""

    observation: Observation
    # Names the dropped parts that would have changed the belief. Empty if there are none.
    warning: str
    has_clock_restarted: bool


class ObservationOrder:
    """Keeps the stamp of the latest report of each fact, quantity, object and covered predicate."""

    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _TABLE) if path else None
        self._belief_key = ""
        self._reports: dict[str, dict[Fact, _Report]] = defaultdict(dict)
        self._now = 0.0

    def load(self, belief_key: str) -> None:
        """Load the stamps that were saved with this belief."""
        self._belief_key = belief_key
        if self._database:
            query = "SELECT '[' || subject || ',' || times || ']' FROM stamps WHERE belief = ?"
            rows = self._database.read(tuple[Fact, tuple[float, float]], query, belief_key)
            self._reports.clear()
            for subject, (stamp, received) in rows:
                self._reports[subject.name][subject] = _Report(stamp, received, -math.inf)
                self._now = max(self._now, received)

    def is_object_outdated(self, name: str, stamp: float, now: float) -> bool:
        """Return whether an observation that is newer than `stamp` has listed this object."""
        latest = self._reports[_OBJECT].get(_object_subject(name))
        loop_time = asyncio.get_running_loop().time()
        return latest is not None and _is_older(stamp, latest, now, loop_time)

    def filter_outdated(
        self,
        observation: Observation,
        belief: State,
        assumed: Iterable[Literal],
        now: float,
        report: Callable[[str], None],
    ) -> FilteredObservation:
        """Return the observation without its outdated parts, and record the stamp of the rest."""
        has_clock_restarted = self._detect_clock_restart(now, report)
        loop_time = asyncio.get_running_loop().time()

        def is_outdated(subject: Fact) -> bool:
            latest = self._reports[subject.name].get(subject)
            return latest is not None and _is_older(observation.stamp, latest, now, loop_time)

        def is_current(fact: Fact) -> bool:
            return not (is_outdated(fact) or is_outdated(_cover_subject(fact.name)))

        covers = [p for p in observation.covers if not is_outdated(_cover_subject(p))]
        complete = tuple(p for p in covers if not any(map(is_outdated, self._reports[p])))
        # If a newer observation reported some facts of a covered predicate, the cover cannot be
        # used. The other facts of that predicate are then denied one by one.
        partly_covered = set(observation.covers).difference(complete)
        literals = (*observation.literals, *_denials(observation, partly_covered, belief, assumed))
        current = replace(
            observation,
            objects=tuple(
                o for o in observation.objects if not is_outdated(_object_subject(o.name))
            ),
            covers=complete,
            literals=tuple(literal for literal in literals if is_current(literal.fact)),
            unknown=tuple(filter(is_current, observation.unknown)),
            quantities={t: v for t, v in observation.quantities.items() if not is_outdated(t)},
            assumed=tuple(literal for literal in observation.assumed if is_current(literal.fact)),
        )
        outdated = _conflicting_parts(replace(observation, literals=literals), current, belief)
        current = _without_origins_of(_subjects(observation) - _subjects(current), current)
        subjects = [fact for fact in _subjects(current) if fact.name not in complete]
        subjects += [_cover_subject(predicate) for predicate in covers]
        subjects += [_object_subject(thing.name) for thing in current.objects]
        latest = _Report(observation.stamp or now, now, loop_time + _FUTURE_HOLD_SECONDS)
        self._record(subjects, latest, report)
        warning = _warning_text(observation, outdated, now)
        return FilteredObservation(current, warning, has_clock_restarted)

    def _detect_clock_restart(self, now: float, report: Callable[[str], None]) -> bool:
        """Return whether the clock has restarted. If it has, forget every stamp."""
        # A simulated clock reads 0 until the first message on /clock arrives.
        has_restarted = 0 < now < self._now - _CLOCK_TOLERANCE
        if has_restarted:
            self._reports.clear()
            if self._database:
                statement = "DELETE FROM stamps WHERE belief = ?"
                self._database.write_all(statement, [(self._belief_key,)], report)
        self._now = now or self._now
        return has_restarted

    def _record(self, subjects: list[Fact], latest: _Report, report: Callable[[str], None]) -> None:
        for subject in subjects:
            self._reports[subject.name][subject] = latest
        if self._database and subjects:
            times = json.dumps([latest.stamp, latest.received])
            rows = [(self._belief_key, json.dumps(subject), times) for subject in subjects]
            self._database.write_all("REPLACE INTO stamps VALUES (?, ?, ?)", rows, report)


def _is_older(stamp: float, latest: _Report, now: float, loop_time: float) -> bool:
    """Return whether an observation with this stamp is older than the latest report."""
    if stamp == 0 or stamp >= latest.stamp:
        return False
    horizon = now + _CLOCK_TOLERANCE
    if latest.stamp <= horizon:
        return True
    # The latest stamp is in the future, but nothing is sensed after it arrives. So compare with the
    # time of arrival.
    if stamp <= horizon:
        return stamp < latest.received - _CLOCK_TOLERANCE
    return loop_time < latest.held_until


def _without_origins_of(dropped: set[Fact], observation: Observation) -> Observation:
    """Remove the dropped facts from the origins that the observation carries."""
    if not dropped:
        return observation
    texts = {str(fact) for fact in dropped}
    origins = []
    for origin in observation.origins:
        kept = tuple(fact for fact in origin.facts if fact not in texts)
        origins.append(replace(origin, facts=kept))
    return replace(observation, origins=tuple(origins))


def _cover_subject(predicate: str) -> Fact:
    return Fact(_WHOLE_PREDICATE, (predicate,))


def _object_subject(name: str) -> Fact:
    return Fact(_OBJECT, (name,))


def _subjects(observation: Observation) -> set[Fact]:
    """Return the facts and quantities that the observation mentions."""
    facts = {fact for fact, _ in (*observation.literals, *observation.assumed)}
    return facts.union(observation.unknown, observation.quantities)


def _denials(
    observation: Observation, predicates: set[str], belief: State, assumed: Iterable[Literal]
) -> list[Literal]:
    """Return a negative literal for each believed fact of the predicates that was not observed."""
    if not predicates:
        return []
    believed = belief.facts.union(belief.unknown, (fact for fact, _ in assumed))
    left_out = {fact for fact in believed if fact.name in predicates} - _subjects(observation)
    return [Literal(fact, False) for fact in sorted(left_out)]


def _warning_text(observation: Observation, outdated: tuple[str, ...], now: float) -> str:
    if not outdated:
        return ""
    rest = f" and {len(outdated) - 1} more" if len(outdated) > 1 else ""
    return (
        f"left out {outdated[0]}{rest} from {observation.source}, as a newer observation differs: "
        f"its stamp is {observation.stamp:.1f}, and the clock is at {now:.1f}"
    )


def _conflicting_parts(
    complete: Observation, current: Observation, belief: State
) -> tuple[str, ...]:
    """Return the parts of `complete` that `current` lacks and that differ from the belief."""
    kept = _subjects(current)
    literals = (
        literal
        for literal in (*complete.literals, *complete.assumed)
        if literal.fact not in kept and not belief.holds(literal)
    )
    unknown = (f for f in complete.unknown if f not in kept and f not in belief.unknown)
    terms = (
        term
        for term, level in complete.quantities.items()
        if term not in kept and belief.quantities.get(term) != level
    )
    return tuple(map(str, (*literals, *unknown, *terms)))
