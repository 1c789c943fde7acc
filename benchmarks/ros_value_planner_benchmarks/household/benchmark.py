"""`bench household`: living with residents for weeks, and predicting the routines of HOMER+."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.household.episode import (
    LEARNING,
    NO_LEARNING,
    ROOM_SIGHT,
    Episode,
    run_episode,
)
from ros_value_planner_benchmarks.household.people import Household, households

_MONTH = 30
_TWO_WEEKS = 14
_SECOND_WEEK = slice(7, 14)
_ROOM_SIGHT_DAYS = 4
_SAMPLED_HOMES = 2


def run(args: BenchmarkArgs) -> dict[str, Any]:
    from ros_value_planner_benchmarks.household.homer_figures import routine_figures

    routines = routine_figures(args)
    homes = households("hidden")
    if not args.full:
        homes = homes[:: len(homes) // _SAMPLED_HOMES]
    rows = run_episodes(episodes(homes, args.full), run_episode, args.rows_file, args.note)
    report = living_figures(rows)
    return {
        "sample": f"{_MONTH} days in {len(homes)} homes, with no model; {routines['sample']}",
        "figures": report["figures"] | routines["figures"],
        "arms": report["arms"] | routines["arms"],
    }


def episodes(homes: Sequence[Household], is_full: bool) -> list[Episode]:
    """The arm with no learning is needed only up to the end of the second week."""
    days = {LEARNING: _MONTH, NO_LEARNING: _TWO_WEEKS}
    if is_full:
        days[ROOM_SIGHT] = _ROOM_SIGHT_DAYS
    return [Episode(home, arm, count) for arm, count in days.items() for home in homes]


def living_figures(rows: Sequence[Row]) -> dict[str, Any]:
    """Return the figures, and a summary of each arm."""
    by_arm = {arm: [row for row in rows if row["arm"] == arm] for arm in (LEARNING, NO_LEARNING)}
    learning = by_arm[LEARNING]
    total = _total(learning, slice(None))
    second_week = {arm: _total(arm_rows, _SECOND_WEEK) for arm, arm_rows in by_arm.items()}
    orders = [order for row in learning for order in row["orders"]]
    kept = sum(order["kept"] for order in orders)
    deliveries = _daily_means(learning, "deliveries to")
    meals = _daily_means(learning, "meals for")

    def over_no_learning(count: str) -> float | None:
        return _ratio(second_week[LEARNING][count], second_week[NO_LEARNING][count])

    figures = {
        "sleep_disturbances": total["sleep disturbances"],
        "deliveries_per_day": max(deliveries),
        "needs_unmet": _ratio(total["minutes in need"], total["minutes up"]),
        "fewest_meals_per_day": min(meals),
        "most_meals_per_day": max(meals),
        "vetoes_after_learning": over_no_learning("vetoes"),
        # A robot that learns nothing puts the same thing away again and again. This counts it once.
        "distinct_vetoes_after_learning": over_no_learning("distinct vetoes"),
        "wanted_work_after_learning": over_no_learning("wanted work"),
        "questions_per_day": _ratio(total["questions"], sum(len(r["days"]) for r in learning)),
        "standing_orders_kept": _ratio(kept, kept + sum(order["broken"] for order in orders)),
        "standing_orders_understood": _ratio(sum(o["understood"] for o in orders), len(orders)),
    }
    arms = {}
    for row in rows:
        week = _total([row], _SECOND_WEEK)
        arms[row["id"]] = {
            "sleep disturbances": _total([row], slice(None))["sleep disturbances"],
            "vetoes by week": [
                _total([row], slice(day, day + 7))["vetoes"]
                for day in range(0, len(row["days"]), 7)
            ],
            "wanted work in the second week": week["wanted work"],
            "liked work in the second week": week["liked"],
        }
    return {"figures": figures, "arms": arms}


def _total(rows: Iterable[Row], days: slice) -> Counter[str]:
    total: Counter[str] = Counter()
    for row in rows:
        for day in row["days"][days]:
            total.update(day)
    return total


def _daily_means(rows: Iterable[Row], count: str) -> list[float]:
    """Return a count's mean per day, for each resident."""
    return [
        round(_total([row], slice(None))[f"{count} {name}"] / len(row["days"]), 1)
        for row in rows
        for name in row["residents"]
    ]


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 3) if whole else None
