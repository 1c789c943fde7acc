"""Reads an item's reference information: one route with dates, and the listings of its cities."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

Listing = Mapping[str, Any]


class Leg(NamedTuple):
    """One journey between two cities."""

    start: str
    end: str
    day: date


class Road(NamedTuple):
    """The price and duration of a leg by car or taxi."""

    # For one vehicle.
    fare: int
    minutes: int


def minutes_in(duration: str) -> int:
    parts = re.findall(r"(\d+) (hour|min)", duration)
    return sum(int(count) * (60 if unit == "hour" else 1) for count, unit in parts)


@dataclass(frozen=True)
class Offers:
    """What can be booked for one item."""

    reference: Mapping[str, Any]

    def legs(self) -> list[Leg]:
        """Return the legs in order.

        Each has a heading for its flights, even if it has no flights.
        """
        headings = (re.fullmatch(r"Flight from (.+) to (.+) on (.+)", h) for h in self.reference)
        legs = (
            Leg(found[1], found[2], date.fromisoformat(found[3])) for found in headings if found
        )
        return sorted(legs, key=lambda leg: leg.day)

    def flights(self, leg: Leg) -> list[Listing]:
        return self._listed(f"Flight from {leg.start} to {leg.end} on {leg.day}", "Flight Number")

    def road(self, vehicle: str, leg: Leg) -> Road | None:
        offer = self.reference.get(f"{vehicle.capitalize()} from {leg.start} to {leg.end}", "")
        found = re.search(r"duration: (.+?),.* cost: (\d+)", offer)
        return Road(int(found[2]), minutes_in(found[1])) if found else None

    def lodgings(self, city: str) -> list[Listing]:
        return self._listed(f"Accommodations in {city}", "NAME")

    def restaurants(self, city: str) -> list[Listing]:
        return self._listed(f"Restaurants in {city}", "Name")

    def attractions(self, city: str) -> list[Listing]:
        return self._listed(f"Attractions in {city}", "Name")

    def _listed(self, heading: str, name: str) -> list[Listing]:
        """Return the listings under a heading whose names are unique.

        A plan gives only names, so a name that two listings share cannot be booked.
        """
        listings = self.reference.get(heading)
        if not isinstance(listings, list):
            return []
        uses = Counter(listing[name] for listing in listings)
        return [listing for listing in listings if uses[listing[name]] == 1]
