"""The figures of routines, on the test days of HOMER+."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.household.homer_days import HOUSEHOLDS, read_household
from ros_value_planner_benchmarks.household.homer_episode import (
    NO_EDGES,
    PRODUCT,
    TABLE,
    WANTED,
    Episode,
    run_episode,
)
from ros_value_planner_benchmarks.household.homer_search import (
    COUNTS,
    LAST_SEEN_THEN_COUNTS,
    NETWORK,
    PERFECT,
    PLACES,
    SECONDS,
)

_FULL_SEEDS = 3


def routine_figures(args: BenchmarkArgs) -> dict[str, Any]:
    """Return the sample, the figures and the arms. Raise InputError if the data is missing."""
    folder = args.data / "homer-plus"
    days = sum(len(read_household(folder, name).test) for name in HOUSEHOLDS)
    seeds = range(_FULL_SEEDS if args.full else 1)
    episodes = [Episode(folder, name, seed) for seed in seeds for name in HOUSEHOLDS]
    rows = run_episodes(episodes, run_episode, args.rows_file, args.note)
    trainings = f"{len(seeds)} seeds" if args.full else "one seed"
    sample = f"{days} test days in {len(HOUSEHOLDS)} households of HOMER+, with {trainings}"
    return {"sample": sample} | summary(rows)


def summary(rows: Sequence[Row]) -> dict[str, Any]:
    """Pool the counts of all rows, and return the figures and the arms."""
    f1 = {arm: _f1(_total(row["moves"][arm] for row in rows)) for arm in rows[0]["moves"]}
    samples = dict.fromkeys(sample for row in rows for sample in row["searches"])
    costs = {s: _total(row["searches"].get(s, {}) for row in rows) for s in samples}
    needs = _total(row["needs"] for row in rows)
    wanted = costs[f"{SECONDS} to find {WANTED}"]
    tried = costs[f"{PLACES} to find {WANTED}"]
    figures = {
        "prediction_over_baseline": _ratio(f1[PRODUCT], max(f1[TABLE], f1[NO_EDGES])),
        "search_over_counts": _ratio(wanted[NETWORK], wanted[COUNTS]),
        "search_over_last_seen": _ratio(wanted[NETWORK], wanted[LAST_SEEN_THEN_COUNTS]),
        "best_search_over_counts": _ratio(wanted[PERFECT], wanted[COUNTS]),
        "places_tried_over_counts": _ratio(tried[NETWORK], tried[COUNTS]),
        "needs_that_came_true": _ratio(needs["right"], needs["stated"]),
    }
    arms: dict[str, Any] = {"F1 of moves": {arm: round(value, 3) for arm, value in f1.items()}}
    for row in rows:
        by_arm = {arm: round(_f1(counts), 3) for arm, counts in row["moves"].items()}
        arms[f"F1 of moves, {row['id']}"] = by_arm
    for sample, total in costs.items():
        count = total.pop("searches")
        means = {arm: round(value / count, 2) for arm, value in total.items()}
        arms[sample] = means | {"searches": round(count)}
    arms["things put ready"] = dict(needs)
    return {"figures": figures, "arms": arms}


def _total(parts: Iterable[Mapping[str, float]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for part in parts:
        total.update(part)
    return total


def _f1(counts: Mapping[str, float]) -> float:
    return 2 * counts["right"] / max(counts["predicted"] + counts["true"], 1)


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 3) if whole else None
