"""Plans one trip with the forest, using the coordinator or a baseline in its place."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ros_value_planner.language.interface import (
    InvalidReplyError,
    LanguageModel,
    enum_schema,
    object_schema,
)
from ros_value_planner.reasoner.scheduling.behavior_forest import (
    Coordination,
    SubtaskTree,
    coordinate,
)
from ros_value_planner_benchmarks.travelplanner.conflicts import checker
from ros_value_planner_benchmarks.travelplanner.offers import Leg
from ros_value_planner_benchmarks.travelplanner.reading import Trip
from ros_value_planner_benchmarks.travelplanner.subtasks import Subplan

Forest = Sequence[SubtaskTree[Subplan]]

_FIELDS = "transportation", "breakfast", "attraction", "lunch", "dinner", "accommodation"
_BEST_SHOWN = 2
_REPLY_TOKENS = 400


def is_asked_for(trip: Trip, legs: Sequence[Leg], states: Mapping[str, str]) -> bool:
    """Return whether the offered route matches the trip that was read from the query."""
    cities = [leg.end for leg in legs[:-1]]
    return (
        bool(cities)
        and (legs[0].start, legs[0].day) == (trip.origin, trip.first_day)
        and (legs[-1].end, legs[-1].day) == (trip.origin, trip.last_day)
        and trip.city_count in (None, len(cities))
        and all(trip.destination in (city, states.get(city)) for city in cities)
    )


def coordinated(trip: Trip, trees: Forest) -> Coordination[Subplan]:
    """Choose the subplans with the product's coordinator."""
    return coordinate(trees, checker(trip, trees))


def first_choices(trees: Forest) -> Coordination[Subplan]:
    """Take each tree's best subplan, with no coordination. This is a baseline."""
    return Coordination({tree.name: tree.options()[0] for tree in trees if tree.options()})


def joint_decision(trip: Trip, trees: Forest, model: LanguageModel) -> Coordination[Subplan]:
    """Let the model choose for every tree at once, with no feedback. This is a baseline."""
    all_menus = {tree.name: _menu(tree) for tree in trees}
    menus = {name: menu for name, menu in all_menus.items() if len(menu) > 1}
    choices = first_choices(trees).choices
    if not menus:
        return Coordination(choices)
    fixed = [f"{name}: {subplan}" for name, subplan in choices.items() if name not in menus]
    lines = [
        f"Plan a trip that costs at most ${trip.budget:.0f} in all. Prices are for everyone.",
        "Self-driving cannot be mixed with flights or taxis.",
        *(f"Some meal must be {cuisine}." for cuisine in sorted(trip.cuisines)),
        *(f"Already booked, {line}" for line in fixed if not line.endswith("$0")),
        "Pick one option for each part, and answer in JSON.",
        *(f"{name}: {' | '.join(menu)}" for name, menu in menus.items()),
    ]
    schema = object_schema(**{name: enum_schema(list(menu)) for name, menu in menus.items()})
    try:
        picks = model.write("\n".join(lines), schema, _REPLY_TOKENS).checked(schema)
    except InvalidReplyError as error:
        return Coordination({}, str(error))
    return Coordination(choices | {name: menus[name][pick] for name, pick in picks.items()})


def _menu(tree: SubtaskTree[Subplan]) -> dict[str, Subplan]:
    """Return the options to show the model.

    They are the best few, the cheapest for each mode of transport, and the cheapest with the most
    cuisines.
    """
    options = tree.options()
    by_price = sorted(options, key=lambda subplan: subplan.cost)
    cheapest: dict[str | None, Subplan] = {}
    for subplan in by_price:
        cheapest.setdefault(subplan.mode, subplan)
    varied = [max(by_price, key=lambda subplan: len(subplan.cuisines))] if options else []
    return {
        str(subplan): subplan for subplan in (*options[:_BEST_SHOWN], *varied, *cheapest.values())
    }


def itinerary(legs: Sequence[Leg], subplans: Iterable[Subplan]) -> list[dict[str, Any]]:
    """Return the plan in the form that TravelPlanner scores: one dictionary for each day."""
    moves = {(leg.day - legs[0].day).days: leg for leg in legs}
    days: list[dict[str, Any]] = []
    for day in range(max(moves) + 1):
        leg = moves[max(start for start in moves if start <= day)]
        where = f"from {leg.start} to {leg.end}" if day in moves else leg.end
        days.append({"days": day + 1, "current_city": where} | dict.fromkeys(_FIELDS, "-"))
    for subplan in subplans:
        for entry in subplan.entries:
            days[entry.day][entry.field] = entry.text
    return days
