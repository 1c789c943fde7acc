"""Estimates where a missing thing is, from common sense, sightings, routines and past searches."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from ros_value_planner.messages.memory import Whereabouts
from ros_value_planner.storage.database import Database
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.search_places import SearchPlace, SearchPlaces
from ros_value_planner.world.state import State

# Views of a spot within this time count as one look. After it, a thing may have been put there.
STALE_SECONDS = 1800.0
# The strength of two priors, in looks: common sense against the sightings of a kind, and those
# against the sightings of one object.
_COMMON_SENSE_LOOKS = 8.0
_KIND_LOOKS = 0.7
# The weight of the model's guesses against common sense.
_HUNCH_SHARE = 0.5
# The counts keep this weight however sure the routine network is, so that no place is ruled out.
_MIN_COUNTS_SHARE = 0.01
_NO_PREDICTIONS: Mapping[Fact, float] = MappingProxyType({})


class Sightings:
    """How often each thing was seen at each place. Both may be one object or a whole kind."""

    def __init__(self, path: Path | None) -> None:
        self._database = Database(path, _TABLE)
        self._counts: dict[str, dict[str, float]] = defaultdict(dict)
        self._unsaved: set[tuple[str, str]] = set()
        query = "SELECT json_array(place, thing, count) FROM sightings"
        for place, thing, count in self._database.read(tuple[str, str, float], query):
            self._counts[place][thing] = count

    def count(self, place: str, thing: str) -> None:
        """Count one sighting of the thing at the place."""
        counts = self._counts[place]
        counts[thing] = counts.get(thing, 0.0) + 1
        self._unsaved.add((place, thing))
        if counts.get(LOOKED, 0.0) > _MAX_LOOKS:
            self._unsaved.update((place, known) for known in counts)
            self._counts[place] = {t: n / 2 for t, n in counts.items() if n / 2 > _MIN_COUNT}

    def rate(self, place: str, thing: str, expected: float, looks: float) -> float:
        """Return the share of looks that found the thing at the place, smoothed with a prior.

        The prior counts as `looks` more looks, which found the thing at the rate `expected`.
        """
        counts = self._counts.get(place, {})
        return (counts.get(thing, 0.0) + looks * expected) / (counts.get(LOOKED, 0.0) + looks)

    def save(self, report: Callable[[str], None]) -> None:
        """Write the changed counts. A failure is passed to `report`."""
        if self._unsaved:
            rows = [(p, t, self._counts[p].get(t, 0.0)) for p, t in sorted(self._unsaved)]
            self._database.write_all("REPLACE INTO sightings VALUES (?, ?, ?)", rows, report)
            self._unsaved.clear()


class ObjectLocator:
    """Learns from observations where things usually are, and ranks the places to search."""

    def __init__(self, spots: SearchPlaces, sightings: Sightings, belief: State) -> None:
        self._spots = spots
        self.sightings = sightings
        self._viewed_at: dict[Fact, float] = {}
        # When the latest look at each spot began, and what it has shown.
        self._looks: dict[Fact, tuple[float, set[str]]] = {}
        self._in_view: list[Fact] = []
        self._all_spots: list[SearchPlace] | None = None
        self._missing_since = dict.fromkeys(spots.missing(belief), -math.inf)

    def record_view(
        self, before: State, after: State, covered: Collection[str], now: float
    ) -> None:
        """Record the spots that an observation shows, and what is at each.

        An observation that covers a predicate has looked at all the spots of that predicate.
        """
        since = self._missing_since
        self._missing_since = {t: since.get(t, now) for t in self._spots.missing(after)}
        if self._all_spots is None or self._spots.may_differ(before, after):
            self._all_spots = self._spots.of(after)
        spots = [s for s in self._all_spots if s.at.name in covered or s.is_in_view(after)]
        # The place where the robot put a thing says nothing about the household's habits.
        held = (fact for fact in before.facts if fact.name in self._spots.also_placed_by)
        carried = {fact.arguments[0] for fact in held if len(fact.arguments) == 1}
        for spot in spots:
            began, shown = self._looks.get(spot.at, (-math.inf, set()))
            if now - began > STALE_SECONDS:
                shown = set()
                self._looks[spot.at] = now, shown
                self._count(spot, LOOKED, after)
            for thing in set(spot.contents(after)) - shown:
                shown.add(thing)
                if thing not in carried:
                    self._count(spot, thing, after)
        self._in_view = [spot.at for spot in spots]
        self._viewed_at |= dict.fromkeys(self._in_view, now)

    def best_guesses(
        self, state: State, now: float, predicted: Mapping[Fact, float] = _NO_PREDICTIONS
    ) -> tuple[Whereabouts, ...]:
        """Return the most likely place of each missing thing that has a place left to search."""
        missing = self._spots.missing(state)
        spots = self._spots.of(state) if missing else []
        guesses = []
        for thing in missing:
            guesses += self._rank_spots(thing, spots, state, {}, now, predicted)[:1]
        return tuple(guesses)

    def rank_places(
        self,
        thing: str,
        state: State,
        hunches: Mapping[str, float],
        now: float,
        predicted: Mapping[Fact, float] = _NO_PREDICTIONS,
    ) -> list[Whereabouts]:
        """Return the places where the thing may be, the most likely first.

        `hunches` gives the model's probability for each kind of furniture. `predicted` gives the
        routine network's for some places, and what it leaves over is shared out by the counts.
        """
        return self._rank_spots(thing, self._spots.of(state), state, hunches, now, predicted)

    def _rank_spots(
        self,
        thing: str,
        spots: Sequence[SearchPlace],
        state: State,
        hunches: Mapping[str, float],
        now: float,
        predicted: Mapping[Fact, float],
    ) -> list[Whereabouts]:
        rates = self._sighting_rates(thing, spots, state, hunches)
        by_routine = [predicted.get(spot.holding(thing), 0.0) for spot in spots]
        if any(by_routine):
            scale = max(1 - sum(by_routine), _MIN_COUNTS_SHARE) / sum(rates)
            rates = [chance + scale * rate for chance, rate in zip(by_routine, rates, strict=True)]
        chances = {
            spot.holding(thing): chance
            for spot, rate in zip(spots, rates, strict=True)
            if (chance := rate * self._staleness(spot, thing, now))
        }
        total = sum(chances.values())
        guesses = (Whereabouts(thing, place, chance / total) for place, chance in chances.items())
        return sorted(guesses, key=lambda guess: -guess.chance)

    def _sighting_rates(
        self, thing: str, spots: Sequence[SearchPlace], state: State, hunches: Mapping[str, float]
    ) -> list[float]:
        """Return how often a look at each spot should find the thing, whatever the time."""
        objects = state.universe.objects
        weights = self._spots.weights(thing, spots, state)
        kinds = [objects[spot.holder].kind for spot in spots]
        spots_per_kind = Counter(kinds)
        total = sum(weights)
        rates = []
        for spot, kind, weight in zip(spots, kinds, weights, strict=True):
            rate = weight / total
            if hunches:
                rate += _HUNCH_SHARE * (hunches.get(kind, 0.0) / spots_per_kind[kind] - rate)
            (place_kind, thing_kind), (place, _) = _sighting_keys(spot, thing, state)
            rate = self.sightings.rate(place_kind, thing_kind, rate, _COMMON_SENSE_LOOKS)
            rates.append(self.sightings.rate(place, thing, rate, _KIND_LOOKS))
        return rates

    def _staleness(self, spot: SearchPlace, thing: str, now: float) -> float:
        """Return a factor from 0, for a spot that was just searched, to 1, for one never seen."""
        if (viewed := self._viewed_at.get(spot.at)) is None:
            return 1.0
        is_searched = viewed >= self._missing_since.get(thing, now) and now - viewed < STALE_SECONDS
        if is_searched or spot.at in self._in_view:
            return 0.0
        return 1 - math.exp(-max(now - viewed, 1.0) / STALE_SECONDS)

    def _count(self, spot: SearchPlace, thing: str, state: State) -> None:
        for place, seen in _sighting_keys(spot, thing, state):
            self.sightings.count(place, seen)


def _sighting_keys(
    spot: SearchPlace, thing: str, state: State
) -> tuple[tuple[str, str], tuple[str, str]]:
    """Return the (place, thing) key for their kinds, and the key for the objects themselves."""
    objects = state.universe.objects
    of_kind = f"{spot.at.name} any {objects[spot.holder].kind}", thing and objects[thing].kind
    return of_kind, (f"{spot.at.name} {spot.holder}", thing)


# This is used in place of a thing's name to count the looks themselves.
LOOKED = ""

_TABLE = "sightings (place TEXT, thing TEXT, count REAL NOT NULL, PRIMARY KEY (place, thing))"

# After this many looks, a place's counts are halved, so that a changed habit becomes visible.
_MAX_LOOKS = 400

_MIN_COUNT = 0.2
