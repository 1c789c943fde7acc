"""Keeping an older observation from overwriting what a newer one has told.

Stamps come from the sensors' clocks, which may be wrong. A stamp that lies in the future is
therefore trusted only for as long as no better clock contradicts it.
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

# Two clocks that differ by no more than this many seconds are taken to agree.
_CLOCK_TOLERANCE = 1.0
# For this many seconds after it came, a stamp in the future outranks an earlier one in the future.
_FUTURE_HOLD_SECONDS = 5.0
_TABLE = "stamps (belief TEXT, subject TEXT, times TEXT NOT NULL, PRIMARY KEY (belief, subject))"
# The subject of a stamp is a fact, a quantity, or one of these with a name for its argument.
_WHOLE_PREDICATE, _OBJECT = ":covers", ":object"


class _Told(NamedTuple):
    stamp: float
    # When it came, in robot time.
    received: float
    # The end of its hold, on the event loop's clock, which runs even if robot time stands still.
    held_until: float


@dataclass(frozen=True)
class Sifted:
    observation: Observation
    # It names what was left out and would have changed the belief. It is empty if nothing was.
    remark: str
    has_clock_restarted: bool


class ObservationOrder:
    """The stamp of the latest observation of each fact, quantity, object and covered predicate."""

    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _TABLE) if path else None
        self._belief_key = ""
        self._told: dict[str, dict[Fact, _Told]] = defaultdict(dict)
        self._now = 0.0

    def load(self, belief_key: str) -> None:
        """Go on from the stamps that were saved with this belief."""
        self._belief_key = belief_key
        if self._database:
            query = "SELECT '[' || subject || ',' || times || ']' FROM stamps WHERE belief = ?"
            rows = self._database.read(tuple[Fact, tuple[float, float]], query, belief_key)
            self._told.clear()
            for subject, (stamp, received) in rows:
                self._told[subject.name][subject] = _Told(stamp, received, -math.inf)
                self._now = max(self._now, received)

    def sift(
        self,
        observation: Observation,
        belief: State,
        assumed: Iterable[Literal],
        now: float,
        report: Callable[[str], None],
    ) -> Sifted:
        """Return the observation without its outdated parts, and note the stamp of the rest."""
        has_clock_restarted = self._follow_clock(now, report)
        moment = asyncio.get_running_loop().time()

        def is_outranked(subject: Fact) -> bool:
            told = self._told[subject.name].get(subject)
            return told is not None and _is_older(observation.stamp, told, now, moment)

        def is_current(fact: Fact) -> bool:
            return not (is_outranked(fact) or is_outranked(Fact(_WHOLE_PREDICATE, (fact.name,))))

        covers = [p for p in observation.covers if not is_outranked(Fact(_WHOLE_PREDICATE, (p,)))]
        whole = tuple(p for p in covers if not any(map(is_outranked, self._told[p])))
        # Where a newer observation has told of some of a predicate's facts, the rest are denied
        # one by one.
        partial = set(observation.covers).difference(whole)
        literals = (*observation.literals, *_denials(observation, partial, belief, assumed))
        current = replace(
            observation,
            objects=tuple(o for o in observation.objects if not is_outranked(_about(o.name))),
            covers=whole,
            literals=tuple(literal for literal in literals if is_current(literal.fact)),
            unknown=tuple(filter(is_current, observation.unknown)),
            quantities={t: v for t, v in observation.quantities.items() if not is_outranked(t)},
            assumed=tuple(literal for literal in observation.assumed if is_current(literal.fact)),
        )
        outdated = _outdated(replace(observation, literals=literals), current, belief)
        if skipped := {str(f) for f in _subjects(observation) - _subjects(current)}:
            origins = (
                replace(origin, facts=tuple(f for f in origin.facts if f not in skipped))
                for origin in observation.origins
            )
            current = replace(current, origins=tuple(origins))
        subjects = [fact for fact in _subjects(current) if fact.name not in whole]
        subjects += [Fact(_WHOLE_PREDICATE, (predicate,)) for predicate in covers]
        subjects += [_about(thing.name) for thing in current.objects]
        told = _Told(observation.stamp or now, now, moment + _FUTURE_HOLD_SECONDS)
        self._note(subjects, told, report)
        return Sifted(current, _remark(observation, outdated, now), has_clock_restarted)

    def _follow_clock(self, now: float, report: Callable[[str], None]) -> bool:
        """Say whether the clock has started again, and if so forget every stamp."""
        # A simulated clock reads 0 until /clock is heard.
        has_restarted = 0 < now < self._now - _CLOCK_TOLERANCE
        if has_restarted:
            self._told.clear()
            if self._database:
                statement = "DELETE FROM stamps WHERE belief = ?"
                self._database.write_all(statement, [(self._belief_key,)], report)
        self._now = now or self._now
        return has_restarted

    def _note(self, subjects: list[Fact], told: _Told, report: Callable[[str], None]) -> None:
        for subject in subjects:
            self._told[subject.name][subject] = told
        if self._database and subjects:
            times = json.dumps([told.stamp, told.received])
            rows = [(self._belief_key, json.dumps(subject), times) for subject in subjects]
            self._database.write_all("REPLACE INTO stamps VALUES (?, ?, ?)", rows, report)


def _is_older(stamp: float, told: _Told, now: float, moment: float) -> bool:
    if stamp == 0 or stamp >= told.stamp:
        return False
    horizon = now + _CLOCK_TOLERANCE
    if told.stamp <= horizon:
        return True
    if stamp <= horizon:  # What was told cannot have been sensed after it came.
        return stamp < told.received - _CLOCK_TOLERANCE
    return moment < told.held_until


def _about(name: str) -> Fact:
    return Fact(_OBJECT, (name,))


def _subjects(observation: Observation) -> set[Fact]:
    facts = {fact for fact, _ in (*observation.literals, *observation.assumed)}
    return facts.union(observation.unknown, observation.quantities)


def _denials(
    observation: Observation, predicates: set[str], belief: State, assumed: Iterable[Literal]
) -> list[Literal]:
    """Return what covering these predicates says of the facts that the observation leaves out."""
    if not predicates:
        return []
    believed = belief.facts.union(belief.unknown, (fact for fact, _ in assumed))
    left_out = {fact for fact in believed if fact.name in predicates} - _subjects(observation)
    return [Literal(fact, False) for fact in sorted(left_out)]


def _remark(observation: Observation, outdated: tuple[str, ...], now: float) -> str:
    if not outdated:
        return ""
    rest = f" and {len(outdated) - 1} more" if len(outdated) > 1 else ""
    return (
        f"left out {outdated[0]}{rest} from {observation.source}, as a newer observation differs: "
        f"its stamp is {observation.stamp:.1f}, and the clock is at {now:.1f}"
    )


def _outdated(whole: Observation, current: Observation, belief: State) -> tuple[str, ...]:
    """Return the parts of `whole` that `current` lacks, and that differ from the belief."""
    kept = _subjects(current)
    literals = (
        literal
        for literal in (*whole.literals, *whole.assumed)
        if literal.fact not in kept and not belief.holds(literal)
    )
    unknown = (f for f in whole.unknown if f not in kept and f not in belief.unknown)
    terms = (
        term
        for term, level in whole.quantities.items()
        if term not in kept and belief.quantities.get(term) != level
    )
    return tuple(map(str, (*literals, *unknown, *terms)))
