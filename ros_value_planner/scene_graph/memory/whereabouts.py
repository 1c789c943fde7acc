"""Where a missing thing is likely to be: by common sense, by habit, and by where it is not."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ros_value_planner.messages.memory import Whereabouts
from ros_value_planner.scene_graph.memory.sightings import LOOKED, Sightings
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.spots import Spot, Spots
from ros_value_planner.world.state import State

# Views of a spot within this time are one look. After it, a thing may well have been put there.
STALE_SECONDS = 1800.0
# How many looks common sense is worth against a kind's habits, and those against one thing's.
_COMMON_SENSE_LOOKS, _KIND_LOOKS = 8.0, 0.7
_HUNCH_SHARE = 0.5


class Finder:
    def __init__(self, spots: Spots, sightings: Sightings, belief: State) -> None:
        self._spots, self.sightings = spots, sightings
        self._viewed_at: dict[Fact, float] = {}
        # When the latest look at each spot began, and what it has shown.
        self._looks: dict[Fact, tuple[float, set[str]]] = {}
        self._in_view: list[Fact] = []
        self._all_spots: list[Spot] | None = None
        self._missing_since = dict.fromkeys(spots.missing(belief), -math.inf)

    def note(self, before: State, after: State, covered: Collection[str], now: float) -> None:
        """For each observation. One that covers a predicate has looked at all of its spots."""
        since = self._missing_since
        self._missing_since = {t: since.get(t, now) for t in self._spots.missing(after)}
        if self._all_spots is None or self._spots.may_differ(before, after):
            self._all_spots = self._spots.of(after)
        spots = [s for s in self._all_spots if s.at.name in covered or s.is_in_view(after)]
        # Where the robot has put a thing says nothing of the household's habits.
        held = (fact for fact in before.facts if fact.name in self._spots.also_placed_by)
        carried = {fact.arguments[0] for fact in held if len(fact.arguments) == 1}
        for spot in spots:
            began, shown = self._looks.get(spot.at, (-math.inf, set()))
            if now - began > STALE_SECONDS:
                self._looks[spot.at] = began, shown = now, set()
                self._count(spot, LOOKED, after)
            for thing in set(spot.contents(after)) - shown:
                shown.add(thing)
                if thing not in carried:
                    self._count(spot, thing, after)
        self._in_view = [spot.at for spot in spots]
        self._viewed_at |= dict.fromkeys(self._in_view, now)

    def likeliest(self, state: State, now: float) -> tuple[Whereabouts, ...]:
        """One place for each missing thing that has any left."""
        missing = self._spots.missing(state)
        spots = self._spots.of(state) if missing else []
        return tuple(g for thing in missing for g in self._ranked(thing, spots, state, {}, now)[:1])

    def ranked(
        self, thing: str, state: State, hunches: Mapping[str, float], now: float
    ) -> list[Whereabouts]:
        return self._ranked(thing, self._spots.of(state), state, hunches, now)

    def _ranked(
        self,
        thing: str,
        spots: Sequence[Spot],
        state: State,
        hunches: Mapping[str, float],
        now: float,
    ) -> list[Whereabouts]:
        objects, weights = state.universe.objects, self._spots.weights(thing, spots, state)
        kinds = [objects[spot.holder].kind for spot in spots]
        alike, total, chances = Counter(kinds), sum(weights), {}
        for spot, kind, weight in zip(spots, kinds, weights, strict=True):
            rate = weight / total
            if hunches:
                rate += _HUNCH_SHARE * (hunches.get(kind, 0.0) / alike[kind] - rate)
            of_kind, own = _keys(spot, thing, state)
            rate = self.sightings.rate(*of_kind, rate, _COMMON_SENSE_LOOKS)
            rate = self.sightings.rate(*own, rate, _KIND_LOOKS)
            if chance := rate * self._unchecked(spot, thing, now):
                chances[spot.holding(thing)] = chance
        total = sum(chances.values())
        guesses = (Whereabouts(thing, place, chance / total) for place, chance in chances.items())
        return sorted(guesses, key=lambda guess: -guess.chance)

    def _unchecked(self, spot: Spot, thing: str, now: float) -> float:
        """From 0 for a spot that has just been searched, to 1 for one that was never seen."""
        if (viewed := self._viewed_at.get(spot.at)) is None:
            return 1.0
        is_searched = viewed >= self._missing_since.get(thing, now) and now - viewed < STALE_SECONDS
        if is_searched or spot.at in self._in_view:
            return 0.0
        return 1 - math.exp(-max(now - viewed, 1.0) / STALE_SECONDS)

    def _count(self, spot: Spot, thing: str, state: State) -> None:
        for place, seen in _keys(spot, thing, state):
            self.sightings.count(place, seen)


def _keys(spot: Spot, thing: str, state: State) -> tuple[tuple[str, str], tuple[str, str]]:
    """For the kinds of the two, and for the two themselves."""
    objects = state.universe.objects
    of_kind = f"{spot.at.name} any {objects[spot.holder].kind}", thing and objects[thing].kind
    return of_kind, (f"{spot.at.name} {spot.holder}", thing)
