"""Turns a travel query in words into constraints."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from ros_value_planner.language.interface import LanguageModel
from ros_value_planner_benchmarks.travelplanner import query_facts
from ros_value_planner_benchmarks.travelplanner.preferences import Preferences


@dataclass(frozen=True)
class Trip:
    """The constraints that were read from a query."""

    origin: str
    # A city, or a state.
    destination: str
    first_day: date
    last_day: date
    city_count: int | None
    people: int
    budget: float
    room_types: frozenset[str]
    house_rules: frozenset[str]
    cuisines: frozenset[str]
    banned_modes: frozenset[str]
    # The questions that keywords could not answer. The model answered them, if there was one.
    unclear: tuple[str, ...]


def read_trip(query: str, states: Mapping[str, str], model: LanguageModel | None) -> Trip:
    """Read a query. Raises UnreadableQueryError if it lacks places, dates or a budget."""
    preferences = Preferences(query, model)
    origin, destination = query_facts.places(query, states)
    first_day, last_day = query_facts.dates(query)
    return Trip(
        origin=origin,
        destination=destination,
        first_day=first_day,
        last_day=last_day,
        city_count=query_facts.city_count(query),
        people=query_facts.people(query),
        budget=query_facts.budget(query),
        room_types=preferences.room_types(),
        house_rules=preferences.house_rules(),
        cuisines=preferences.cuisines(),
        banned_modes=preferences.banned_modes(),
        unclear=tuple(preferences.unclear),
    )
