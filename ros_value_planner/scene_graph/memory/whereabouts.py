"""Estimates where a missing thing is, from common sense, past sightings and recent searches."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ros_value_planner.messages.memory import Whereabouts
from ros_value_planner.scene_graph.memory.sightings import LOOKED, Sightings
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.spots import Spot, Spots
from ros_value_planner.world.state import State

# Views of a spot within this time count as one look. After it, a thing may have been put there.
STALE_SECONDS = 1800.0
# The strength of two priors, in looks: common sense against the sightings of a kind, and those
# against the sightings of one object.
_COMMON_SENSE_LOOKS = 8.0
_KIND_LOOKS = 0.7
# The weight of the model's guesses against common sense.
_HUNCH_SHARE = 0.5


class ObjectLocator:
    """Learns from observations where things usually are, and ranks the places to search."""

    def __init__(self, spots: Spots, sightings: Sightings, belief: State) -> None:
        self._spots = spots
        self.sightings = sightings
        self._viewed_at: dict[Fact, float] = {}
        # When the latest look at each spot began, and what it has shown.
        self._looks: dict[Fact, tuple[float, set[str]]] = {}
        self._in_view: list[Fact] = []
        self._all_spots: list[Spot] | None = None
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

    def best_guesses(self, state: State, now: float) -> tuple[Whereabouts, ...]:
        """Return the most likely place of each missing thing that has a place left to search."""
        missing = self._spots.missing(state)
        spots = self._spots.of(state) if missing else []
        guesses = []
        for thing in missing:
            guesses += self._rank_spots(thing, spots, state, {}, now)[:1]
        return tuple(guesses)

    def rank_places(
        self, thing: str, state: State, hunches: Mapping[str, float], now: float
    ) -> list[Whereabouts]:
        """Return the places where the thing may be, the most likely first.

        `hunches` gives the model's probability for each kind of furniture.
        """
        return self._rank_spots(thing, self._spots.of(state), state, hunches, now)

    def _rank_spots(
        self,
        thing: str,
        spots: Sequence[Spot],
        state: State,
        hunches: Mapping[str, float],
        now: float,
    ) -> list[Whereabouts]:
        objects = state.universe.objects
        weights = self._spots.weights(thing, spots, state)
        kinds = [objects[spot.holder].kind for spot in spots]
        spots_per_kind = Counter(kinds)
        total = sum(weights)
        chances = {}
        for spot, kind, weight in zip(spots, kinds, weights, strict=True):
            rate = weight / total
            if hunches:
                rate += _HUNCH_SHARE * (hunches.get(kind, 0.0) / spots_per_kind[kind] - rate)
            (place_kind, thing_kind), (place, _) = _sighting_keys(spot, thing, state)
            rate = self.sightings.rate(place_kind, thing_kind, rate, _COMMON_SENSE_LOOKS)
            rate = self.sightings.rate(place, thing, rate, _KIND_LOOKS)
            if chance := rate * self._staleness(spot, thing, now):
                chances[spot.holding(thing)] = chance
        total = sum(chances.values())
        guesses = (Whereabouts(thing, place, chance / total) for place, chance in chances.items())
        return sorted(guesses, key=lambda guess: -guess.chance)

    def _staleness(self, spot: Spot, thing: str, now: float) -> float:
        """Return a factor from 0, for a spot that was just searched, to 1, for one never seen."""
        if (viewed := self._viewed_at.get(spot.at)) is None:
            return 1.0
        is_searched = viewed >= self._missing_since.get(thing, now) and now - viewed < STALE_SECONDS
        if is_searched or spot.at in self._in_view:
            return 0.0
        return 1 - math.exp(-max(now - viewed, 1.0) / STALE_SECONDS)

    def _count(self, spot: Spot, thing: str, state: State) -> None:
        for place, seen in _sighting_keys(spot, thing, state):
            self.sightings.count(place, seen)


def _sighting_keys(spot: Spot, thing: str, state: State) -> tuple[tuple[str, str], tuple[str, str]]:
    """Return the (place, thing) key for their kinds, and the key for the objects themselves."""
    objects = state.universe.objects
    of_kind = f"{spot.at.name} any {objects[spot.holder].kind}", thing and objects[thing].kind
    return of_kind, (f"{spot.at.name} {spot.holder}", thing)
