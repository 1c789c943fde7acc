"""A travel query in words, as constraints."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from ros_value_planner.language.port import LanguageModel
from ros_value_planner_benchmarks.travelplanner import facts
from ros_value_planner_benchmarks.travelplanner.wishes import Wishes


@dataclass(frozen=True)
class Trip:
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
    # The questions that cue words left open, for the model if there was one.
    unclear: tuple[str, ...]


def read_trip(query: str, states: Mapping[str, str], model: LanguageModel | None) -> Trip:
    wishes = Wishes(query, model)
    return Trip(
        *facts.places(query, states),
        *facts.dates(query),
        facts.city_count(query),
        facts.people(query),
        facts.budget(query),
        wishes.room_types(),
        wishes.house_rules(),
        wishes.cuisines(),
        wishes.banned_modes(),
        tuple(wishes.unclear),
    )
