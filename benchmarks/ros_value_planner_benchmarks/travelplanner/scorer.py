"""TravelPlanner's eight common-sense rules and five hard rules, following its `evaluation/`.

This shares no code with the planner, and takes the constraints from the labels instead of from the
reader.
"""

from collections.abc import Mapping
from datetime import timedelta
from itertools import groupby, pairwise
from math import ceil
from typing import Any

from ros_value_planner_benchmarks.travelplanner.items import Item, Plan
from ros_value_planner_benchmarks.travelplanner.sandbox import (
    Record,
    Sandbox,
    Table,
    ends_of,
    mode_of,
    name_and_city,
    route_of,
)

_MEALS = "breakfast", "lunch", "dinner"
_FIELDS = *_MEALS, "transportation", "attraction", "accommodation"
_ROOMS = {
    "entire": {"Entire home/apt"},
    "private": {"Private room"},
    "shared": {"Shared room"},
    "not shared": {"Entire home/apt", "Private room"},
}


def broken_rules(plan: Plan, item: Item, sandbox: Sandbox) -> list[str]:
    """Return the names of the rules that the plan breaks. It passes if there are none."""
    if len(plan) < item.label.days:
        return ["delivered"]
    trip = _ScoredTrip(plan[: item.label.days], item, sandbox)
    return [rule for rule, is_kept in (trip.common_sense() | trip.hard()).items() if not is_kept]


def _lines(day: Mapping[str, Any], *fields: str) -> list[str]:
    """Return the entries of these fields of a day that are not empty."""
    texts = [day.get(field) or "" for field in fields]
    if fields == ("attraction",):
        texts = texts[0].split(";")
    return [text.strip() for text in texts if text.strip() not in ("", "-")]


def _are_distinct(texts: list[str]) -> bool:
    return len(set(map(name_and_city, texts))) == len(texts)


def _records(table: Table, texts: list[str]) -> list[Record]:
    """Return the record for each text that names exactly one."""
    matches = (table.matches(text) for text in texts)
    return [found[0] for found in matches if len(found) == 1]


class _ScoredTrip:
    """A plan, with its lines looked up in the database."""

    def __init__(self, days: Plan, item: Item, sandbox: Sandbox) -> None:
        self._days = days
        self._label = item.label
        self._sandbox = sandbox
        self._routes = [route_of(day) for day in days]
        self._meals = self._all(*_MEALS)
        self._sights = self._all("attraction")
        self._restaurants = _records(sandbox.restaurants, self._meals)
        self._lodgings = _records(sandbox.lodgings, self._all("accommodation"))
        self._modes = set(map(mode_of, self._all("transportation")))
        start = item.label.start
        people = item.label.people
        self._fares = [
            sandbox.fare(ride, start + timedelta(number), people, item.reference_information)
            for number, day in enumerate(days)
            for ride in _lines(day, "transportation")
        ]

    def common_sense(self) -> dict[str, bool]:
        return {
            "route": self._is_round_trip(),
            "repeated restaurant": _are_distinct(self._meals),
            "repeated attraction": _are_distinct(self._sights),
            "minimum nights": self._keeps_minimum_nights(),
            "mixed transport": "self-driving" not in self._modes or len(self._modes) == 1,
            "current city": all(map(self._is_in_place, self._days)),
            "listed": self._is_listed(),
            "complete": self._is_complete(),
        }

    def hard(self) -> dict[str, bool]:
        label = self._label
        lodgings = self._lodgings
        served = [r["Cuisines"] for r in self._restaurants if r["City"] != label.origin]
        return {
            "budget": self.cost() <= label.budget,
            "house rule": not label.house_rule
            or not any(f"No {label.house_rule}" in night["house_rules"] for night in lodgings),
            "room type": not label.room
            or all(night["room type"] in _ROOMS[label.room] for night in lodgings),
            "cuisine": all(any(wanted in menu for menu in served) for wanted in label.cuisines),
            "transport": not label.without or label.without not in self._modes,
        }

    def cost(self) -> float:
        people = self._label.people
        meals = sum(float(restaurant["Average Cost"]) for restaurant in self._restaurants)
        nights = sum(
            float(night["price"]) * ceil(people / float(night["maximum occupancy"]))
            for night in self._lodgings
        )
        return sum(fare or 0 for fare in self._fares) + meals * people + nights

    def _all(self, *fields: str) -> list[str]:
        return [line for day in self._days for line in _lines(day, *fields)]

    def _is_round_trip(self) -> bool:
        label = self._label
        routes = self._routes
        states = self._sandbox.states
        visited = [end for start, end in routes if start != end][:-1]
        return (
            routes[0][0] == routes[-1][1] == label.origin
            and all(today[1] == tomorrow[0] for today, tomorrow in pairwise(routes))
            and len({label.origin, *visited}) == len(visited) + 1 > 1
            and all(label.destination == (states.get(c) if label.days > 3 else c) for c in visited)
        )

    def _keeps_minimum_nights(self) -> bool:
        table = self._sandbox.lodgings
        nightly = (_records(table, _lines(day, "accommodation")) for day in self._days)
        return all(
            len(list(nights)) >= float(stay[0]["minimum nights"])
            for stay, nights in groupby(nightly)
            if stay
        )

    @staticmethod
    def _is_in_place(day: Mapping[str, Any]) -> bool:
        route = route_of(day)
        outings = _lines(day, *_MEALS) + _lines(day, "attraction")
        return (
            all(ends_of(ride) == route for ride in _lines(day, "transportation"))
            and all(name_and_city(outing)[1] in route for outing in outings)
            and all(name_and_city(bed)[1] == route[1] for bed in _lines(day, "accommodation"))
        )

    def _is_listed(self) -> bool:
        return (
            None not in self._fares
            and len(self._restaurants) == len(self._meals)
            and len(self._lodgings) == len(self._all("accommodation"))
            and all(map(self._sandbox.attractions.matches, self._sights))
        )

    def _is_complete(self) -> bool:
        def is_whole(day: Mapping[str, Any]) -> bool:
            start, end = route_of(day)
            is_moving = start != end or day is self._days[0]
            needed = ["transportation"] if is_moving else [*_MEALS, "attraction"]
            if day is not self._days[-1]:
                needed.append("accommodation")
            return all(field in day for field in _FIELDS) and all(_lines(day, f) for f in needed)

        cities = {city for route in self._routes for city in route} - {self._label.origin}
        filled = sum(value not in (None, "", "-") for day in self._days for value in day.values())
        return (
            len(cities) == self._label.cities
            and all(map(is_whole, self._days))
            and filled >= len(_FIELDS) * len(self._days) / 2
        )
