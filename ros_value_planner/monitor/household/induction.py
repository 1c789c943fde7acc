"""Finding the simplest sorts of work that explain a household's objections.

This is rule induction by minimum description length. Each sort of work has a cost, which is lower
if it is a natural reading of the objections that it covers, and higher for each piece of work in it
that people have accepted. The cheapest set that covers every objection is found greedily.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.monitor.household.evidence import Evidence, Reaction
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.values.preferences import Days, Occasion, WorkScope

_HOUR = 3600.0
# Hours reach this far beyond the objections that they cover, to the nearest half hour.
_HOURS_MARGIN = 1.25 * _HOUR
# Objections that are further apart in the day than this are not about the same hours.
_LONGEST_GAP = 4 * _HOUR

# All costs are in nats. Every sort of work costs this much, so one wide sort beats several narrow.
_SCOPE_COST = 2.5
_ACCEPTED_COST = 0.7
_APPROVED_COST = 3.0
_ACCEPTED_HALF_LIFE = 14 * DAY


class _Reading(NamedTuple):
    """What it costs to take one kind of objection in each way."""

    # It was about every thing, and not only about things of that kind.
    any_thing: float
    # It was about the work at all times, about those hours, or about a person being there or busy.
    always: float
    hours: float
    beside: float
    busy: float


_READINGS = {
    Reaction.NEVER: _Reading(any_thing=0.6, always=0.0, hours=1.2, beside=0.9, busy=0.8),
    Reaction.NOT_NOW: _Reading(any_thing=-0.3, always=1.5, hours=0.0, beside=0.3, busy=-0.3),
    Reaction.VETOED: _Reading(any_thing=0.3, always=0.4, hours=0.0, beside=0.5, busy=0.2),
    Reaction.UNDONE: _Reading(any_thing=0.8, always=0.0, hours=0.6, beside=0.8, busy=0.8),
}


class Explanation(NamedTuple):
    """A sort of work that is unwanted, the objections that it explains, and its cost."""

    scope: WorkScope
    objections: tuple[Evidence, ...]
    cost: float


class Induction:
    """Explains objections, given the work that was `welcome` and the sorts that were `denied`."""

    def __init__(
        self, welcome: Sequence[Evidence], denied: Sequence[WorkScope], now: float
    ) -> None:
        self._welcome = welcome
        self._denied = denied
        self._now = now

    def explain(self, objections: Sequence[Evidence]) -> list[Explanation]:
        """Return sorts of work that together cover every objection."""
        candidates = {scope for each in objections for scope in _scopes_of(each, objections)}
        priced = [self._priced(scope, objections) for scope in sorted(candidates, key=repr)]
        priced = [each for each in priced if not self._is_denied(each.scope)]
        unexplained = set(objections)
        chosen = []
        while useful := [each for each in priced if not unexplained.isdisjoint(each.objections)]:
            best = min(useful, key=lambda e: e.cost / len(unexplained.intersection(e.objections)))
            chosen.append(best)
            unexplained.difference_update(best.objections)
        for explanation in list(chosen):
            others = (each.objections for each in chosen if each is not explanation)
            if set(itertools.chain(*others)).issuperset(explanation.objections):
                chosen.remove(explanation)
        return chosen

    def rivals(self, explanation: Explanation) -> list[Explanation]:
        """Return the other sorts of work that would explain the same objections."""
        objections = explanation.objections
        scopes = dict.fromkeys(_scopes_of(objections[-1], objections))
        priced = (self._priced(scope, objections) for scope in scopes)
        return [
            rival
            for rival in priced
            if rival.objections == objections
            and rival.scope != explanation.scope
            and not self._is_denied(rival.scope)
        ]

    def _is_denied(self, scope: WorkScope) -> bool:
        return any(scope.includes(denied) for denied in self._denied)

    def _priced(self, scope: WorkScope, objections: Sequence[Evidence]) -> Explanation:
        covered = tuple(each for each in objections if scope.covers(each.occasion))
        readings = [_reading_cost(scope, each.reaction) for each in covered]
        cost = _SCOPE_COST + _breadth_cost(scope) + sum(readings) / len(readings) ** 0.5
        # Whoever says "never" takes back their earlier patience with that very work.
        refused = [each for each in covered if each.reaction is Reaction.NEVER]
        for each in self._welcome:
            if scope.covers(each.occasion) and not any(_overrules(no, each) for no in refused):
                weight = _ACCEPTED_COST if each.reaction is Reaction.ACCEPTED else _APPROVED_COST
                cost += weight * 0.5 ** (max(self._now - each.time, 0) / _ACCEPTED_HALF_LIFE)
        return Explanation(scope, covered, max(cost, 0.1))


def _overrules(objection: Evidence, welcome: Evidence) -> bool:
    said, done = objection.occasion, welcome.occasion
    return (said.rule, said.kind) == (done.rule, done.kind) and welcome.time <= objection.time


def _breadth_cost(scope: WorkScope) -> float:
    """Return the cost of reaching beyond one rule, and of conditions that people seldom mean."""
    cost = 0.0
    if not scope.rule:
        cost += 1.2 if scope.thing else 1.6 if scope.recipient else 2.2
    if scope.room:
        cost += 0.8
    if scope.days:
        cost += 0.7
    return cost


def _reading_cost(scope: WorkScope, reaction: Reaction) -> float:
    reading = _READINGS[reaction]
    cost = 0.0 if scope.thing else reading.any_thing
    has_hours = scope.start != scope.end
    if has_hours:
        cost += reading.hours
    if scope.beside:
        cost += reading.beside
    if scope.while_busy:
        cost += reading.busy
    if has_hours and (scope.beside or scope.while_busy):
        cost += 0.8
    if not (has_hours or scope.beside or scope.while_busy):
        cost += reading.always
    return cost


def _scopes_of(objection: Evidence, objections: Sequence[Evidence]) -> Iterator[WorkScope]:
    """Yield each sort of work that this objection may be about."""
    occasion = objection.occasion
    days = Days.WEEKENDS if occasion.is_weekend else Days.WEEKDAYS
    for work, setting in itertools.product(_sorts_of(objection), _settings_of(objection)):
        scope = replace(
            work, room=setting.room, beside=setting.beside, while_busy=setting.while_busy
        )
        alike = [each.occasion for each in objections if scope.covers(each.occasion)]
        spans = [(0.0, 0.0), hours_around(occasion, ()), hours_around(occasion, alike)]
        for (start, end), on_days in itertools.product(dict.fromkeys(spans), (Days.ALL, days)):
            is_everything = not (
                scope.rule or scope.thing or setting != WorkScope() or start != end
            )
            if not is_everything:
                yield replace(scope, start=start, end=end, days=on_days)


def _sorts_of(objection: Evidence) -> Iterator[WorkScope]:
    """Yield the work itself, and then ever wider sorts. One person's wish binds nobody else's."""
    occasion = objection.occasion
    anything = WorkScope(recipient=occasion.recipient)
    things = [occasion.kind, occasion.thing]
    # Whoever puts one thing back says nothing about other things.
    if objection.reaction is not Reaction.UNDONE:
        things.append("")
    for thing in dict.fromkeys(things):
        yield replace(anything, rule=occasion.rule, thing=thing)
        yield replace(anything, thing=thing)


def _settings_of(objection: Evidence) -> Iterator[WorkScope]:
    occasion = objection.occasion
    yield WorkScope()
    if occasion.room:
        yield WorkScope(room=occasion.room)
    for person in occasion.company:
        if objection.speaker in ("", person) and person != occasion.recipient:
            yield WorkScope(beside=person)
    for person in occasion.busy:
        if objection.speaker in ("", person):
            yield WorkScope(while_busy=person)


def hours_around(occasion: Occasion, alike: Sequence[Occasion]) -> tuple[float, float]:
    """Return the hours that cover this occasion, and the others that are near it in the day."""
    start = end = occasion.time_of_day
    for later in sorted((each.time_of_day - start) % DAY for each in alike):
        if occasion.time_of_day + later - end <= _LONGEST_GAP:
            end = occasion.time_of_day + later
    for earlier in sorted((occasion.time_of_day - each.time_of_day) % DAY for each in alike):
        if start - (occasion.time_of_day - earlier) <= _LONGEST_GAP:
            start = occasion.time_of_day - earlier
    start, end = (
        _HOUR / 2 * round(t / (_HOUR / 2)) for t in (start - _HOURS_MARGIN, end + _HOURS_MARGIN)
    )
    return (0.0, 0.0) if end - start >= DAY else (start % DAY, end % DAY)
