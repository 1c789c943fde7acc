"""The subtasks of a trip: each leg, and the lodging, meals and sights of each city.

No subtask knows the budget, or what the others choose.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import ceil
from typing import NamedTuple

from ros_value_planner.reasoner.scheduling.behavior_forest import SubtaskSpec
from ros_value_planner_benchmarks.travelplanner.offers import Leg, Listing, Offers, minutes_in
from ros_value_planner_benchmarks.travelplanner.preferences import DRIVING, FLIGHT, TAXI
from ros_value_planner_benchmarks.travelplanner.reading import Trip

_SEATS = {DRIVING: 5, TAXI: 4}
_MEALS = "breakfast", "lunch", "dinner"
_SHORTLIST = 5
_SIGHTS_A_DAY = 2


class Entry(NamedTuple):
    """One line of the itinerary. Days count from 0."""

    day: int
    field: str
    text: str


@dataclass(frozen=True)
class Subplan:
    """One way to do a subtask. `objection` says why it is not allowed, if it is not."""

    summary: str
    entries: tuple[Entry, ...]
    cost: float = 0.0
    quality: float = 0.0
    objection: str | None = None
    mode: str | None = None
    # Those of the wanted cuisines that it serves.
    cuisines: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return f"{self.summary}, ${self.cost:.0f}"


class _Stay(NamedTuple):
    city: str
    arrival: int
    departure: int

    @property
    def full_days(self) -> range:
        return range(self.arrival + 1, self.departure)


def briefs(trip: Trip, offers: Offers) -> list[SubtaskSpec[Subplan]]:
    """Return the brief for the tree of each subtask."""

    def brief(name: str, subplans: Iterator[Subplan]) -> SubtaskSpec[Subplan]:
        return SubtaskSpec(name, lambda: subplans, lambda s: s.objection, lambda s: s.quality)

    legs = offers.legs()
    found = [brief(f"travel to {leg.end}", _rides(trip, offers, leg)) for leg in legs]
    for there, onward in pairwise(legs):
        arrival = (there.day - trip.first_day).days
        departure = (onward.day - trip.first_day).days
        stay = _Stay(there.end, arrival, departure)
        found += [
            brief(f"lodging in {stay.city}", _lodgings(trip, offers, stay)),
            brief(f"meals in {stay.city}", _menus(trip, offers, stay)),
            brief(f"sights in {stay.city}", _tours(offers, stay)),
        ]
    return found


def _rides(trip: Trip, offers: Offers, leg: Leg) -> Iterator[Subplan]:
    """Yield each way to travel this leg. A quicker ride has a higher quality."""

    def ride(mode: str, title: str, cost: float, minutes: int) -> Subplan:
        text = f"{title}, from {leg.start} to {leg.end}"
        entry = Entry((leg.day - trip.first_day).days, "transportation", text)
        objection = f"they want no {mode}" if mode in trip.banned_modes else None
        return Subplan(mode, (entry,), cost=cost, quality=-minutes, objection=objection, mode=mode)

    for flight in offers.flights(leg):
        title = f"Flight Number: {flight['Flight Number']}"
        cost = flight["Price"] * trip.people
        yield ride(FLIGHT, title, cost, minutes_in(flight["ActualElapsedTime"]))
    for mode, seats in _SEATS.items():
        if road := offers.road(mode, leg):
            yield ride(mode, mode.capitalize(), road.fare * ceil(trip.people / seats), road.minutes)


def _lodgings(trip: Trip, offers: Offers, stay: _Stay) -> Iterator[Subplan]:
    nights = range(stay.arrival, stay.departure)

    def objection(lodging: Listing) -> str | None:
        if lodging["minimum nights"] > len(nights):
            return "the stay is too short"
        if lodging["room type"] not in trip.room_types:
            return "the wrong type of room"
        rules = (f"No {rule}" for rule in sorted(trip.house_rules))
        return next((rule.lower() for rule in rules if rule in lodging["house_rules"]), None)

    for lodging in offers.lodgings(stay.city):
        name = f"{lodging['NAME']}, {stay.city}"
        stars = lodging["review rate number"]
        yield Subplan(
            f"{lodging['room type'].lower()} rated {stars:g}",
            tuple(Entry(night, "accommodation", name) for night in nights),
            lodging["price"] * ceil(trip.people / lodging["maximum occupancy"]) * len(nights),
            stars,
            objection(lodging),
        )


def _menus(trip: Trip, offers: Offers, stay: _Stay) -> Iterator[Subplan]:
    """Yield choices of restaurants for a stay.

    A full day has three meals. Dinner on arrival and breakfast on departure may be skipped.
    """
    needed = [(day, meal) for day in stay.full_days for meal in _MEALS]
    slots = [*needed, (stay.arrival, "dinner"), (stay.departure, "breakfast")]
    shortlist = _shortlist(trip, offers.restaurants(stay.city), max(_SHORTLIST, len(slots)))
    for size in range(len(needed), len(slots) + 1):
        for chosen in combinations(shortlist, size):
            served = frozenset[str]().union(*(place.cuisines for place in chosen))
            stars = sum(place.stars for place in chosen)
            yield Subplan(
                " ".join((f"{size} meals", *sorted(served))),
                tuple(
                    Entry(*slot, f"{place.name}, {stay.city}")
                    for slot, place in zip(slots, chosen, strict=False)
                ),
                sum(place.price for place in chosen) * trip.people,
                # A wanted cuisine outweighs any ratings.
                len(served) + stars / (stars + 1),
                cuisines=served,
            )


class _Restaurant(NamedTuple):
    name: str
    price: float
    stars: float
    cuisines: frozenset[str]


def _shortlist(trip: Trip, listings: list[Listing], count: int) -> list[_Restaurant]:
    """Return the best rated, the cheapest, and the cheapest for each mix of the wanted cuisines."""
    places = [
        _Restaurant(
            listing["Name"],
            listing["Average Cost"],
            listing["Aggregate Rating"],
            trip.cuisines & set(listing["Cuisines"].split(", ")),
        )
        for listing in listings
    ]
    by_price = sorted(places, key=lambda place: place.price)
    bargains = [
        place
        for rank, place in enumerate(by_price)
        if rank < count or not any(place.cuisines <= other.cuisines for other in by_price[:rank])
    ]
    return list(dict.fromkeys(sorted(places, key=lambda place: -place.stars)[:count] + bargains))


def _tours(offers: Offers, stay: _Stay) -> Iterator[Subplan]:
    """Yield one plan for the sights.

    They are free and unrated, so they are taken in listed order.
    """
    # An itinerary puts semicolons between sights.
    names = [sight["Name"] for sight in offers.attractions(stay.city) if ";" not in sight["Name"]]
    days = stay.full_days
    if len(names) >= len(days):
        daily = (names[turn :: len(days)][:_SIGHTS_A_DAY] for turn in range(len(days)))
        texts = ("".join(f"{name}, {stay.city};" for name in sights) for sights in daily)
        entries = (Entry(day, "attraction", text) for day, text in zip(days, texts, strict=True))
        yield Subplan("the first sights listed", tuple(entries))
