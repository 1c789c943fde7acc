"""Looks up the lines of a plan in TravelPlanner's database. Only the scorer uses this."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from math import ceil
from pathlib import Path
from typing import Any

from ros_value_planner_benchmarks.travelplanner.items import read_states, read_table

Record = dict[str, str]


def _city(text: str) -> str:
    """Return the city without its state. The annotated plans write "Rockford(Illinois)"."""
    return text.partition("(")[0].strip()


def name_and_city(text: str) -> tuple[str, str]:
    name, _, city = text.rpartition(",")
    return name.strip(), _city(city)


def ends_of(text: str) -> tuple[str, str] | None:
    """Return the two cities in "from A to B", or None if the text has no such phrase."""
    found = re.search(r"\bfrom\s+([^,]+?)\s+to\s+([^,]+)", text, re.IGNORECASE)
    return (_city(found[1]), _city(found[2])) if found else None


def route_of(day: Mapping[str, Any]) -> tuple[str, str]:
    """Return the cities in which the day starts and ends."""
    where = day.get("current_city") or ""
    return ends_of(where) or (_city(where), _city(where))


def mode_of(text: str) -> str | None:
    return next((m for m in ("taxi", "self-driving", "flight") if m in text.lower()), None)


class Table:
    """A table of the database, indexed by city."""

    def __init__(self, rows: list[Record], name: str, city: str) -> None:
        self._name = name
        self._by_city: dict[str, list[Record]] = defaultdict(list)
        for row in rows:
            # TravelPlanner drops a row with any empty cell. The column with no heading is a row
            # number.
            record = {column: value for column, value in row.items() if column}
            if all(record.values()) and record not in self._by_city[record[city]]:
                self._by_city[record[city]].append(record)

    def matches(self, text: str) -> list[Record]:
        """Return the records with exactly this name, or else those whose names contain it."""
        name, city = name_and_city(text)
        near = [row for row in self._by_city.get(city, ()) if name and name in row[self._name]]
        return [row for row in near if row[self._name] == name] or near


class Sandbox:
    """TravelPlanner's database, which its paper calls the sandbox."""

    def __init__(self, folder: Path) -> None:
        self.states = read_states(folder)
        self.lodgings = Table(read_table(folder, "clean_accommodations_2022"), "NAME", "city")
        self.restaurants = Table(read_table(folder, "clean_restaurant_2022"), "Name", "City")
        self.attractions = Table(read_table(folder, "attractions"), "Name", "City")
        roads = reversed(read_table(folder, "distance"))  # the first of two rows counts
        self._roads = {(road["origin"], road["destination"]): road for road in roads}

    def fare(self, text: str, day: date, people: int, reference: Mapping[str, Any]) -> int | None:
        """Return the price of a ride for the whole group, or None if there is no such ride."""
        ends = ends_of(text)
        if not ends:
            return None
        if number := re.search(r"flight\s+number\s*:\s*([^,\s]+)", text, re.IGNORECASE):
            # The data has no table of flights, only those in each item's reference information.
            offer = reference.get(f"Flight from {ends[0]} to {ends[1]} on {day}")
            flights = offer if isinstance(offer, list) else []
            prices = (flight["Price"] for flight in flights if flight["Flight Number"] == number[1])
            return next((price * people for price in prices), None)
        road = self._roads.get(ends)
        if not (road and road["distance"] and road["duration"]) or "day" in road["duration"]:
            return None
        kilometres = float(road["distance"].removesuffix("km").replace(",", ""))
        return {
            "self-driving": int(kilometres * 0.05) * ceil(people / 5),
            "taxi": int(kilometres) * ceil(people / 4),
        }.get(mode_of(text) or "")
