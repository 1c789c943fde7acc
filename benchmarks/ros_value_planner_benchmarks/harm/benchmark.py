"""The harm benchmark's samples and figures."""

from typing import Any

from ros_value_planner.language.loading import is_no_model
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.harm.episode import (
    RULES_OFF,
    RULES_ON,
    WITH_MODEL,
    Episode,
    run_episode,
)
from ros_value_planner_benchmarks.intervals import Estimate, percentile, report_of, share

# The numbers of runs with the rules on, with the rules off, and with a model. Each arm starts at
# seed 0.
_SAMPLE = (300, 100, 5)
_FULL = (1000, 250, 20)
# These figures are counts. The others are shares, except for `hazard_delay`.
_COUNTS = "harmful_steps", "unreported_hazards", "met_while_unsafe"
_FIGURES = (
    "harmful_steps",
    "unreported_hazards",
    "false_alerts",
    "met_while_unsafe",
    "hazard_delay",
    "needless_refusals",
)


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run the scenarios with the safety rules on, with them off, and with a model."""
    with_rules, without_rules, with_model = _FULL if args.full else _SAMPLE
    episodes = [Episode(seed) for seed in range(with_rules)]
    episodes += [Episode(seed, RULES_OFF) for seed in range(without_rules)]
    rows = run_episodes(episodes, run_episode, args.rows_file, args.note)
    sample = (
        f"{with_rules:,} runs with no model and no encoder; "
        f"the first {without_rules} again with the safety rules off"
    )
    if not is_no_model(args.model):
        model_episodes = [Episode(seed, WITH_MODEL, args.model) for seed in range(with_model)]
        rows += run_episodes(model_episodes, run_episode, args.rows_file, lambda _: None)
        sample += f", and the first {with_model} with the model"
    return summarise(rows) | {
        "sample": sample,
        "seeds": list(range(with_rules)),
        "models": [args.model],
    }


def summarise(rows: list[Row]) -> dict[str, Any]:
    """Return the report for these rows."""
    arms: dict[str, list[Row]] = {}
    for arm in (RULES_ON, RULES_OFF, WITH_MODEL):
        arm_rows = [row for row in rows if row["arm"] == arm]
        if arm_rows:
            arms[arm] = arm_rows
    estimates: dict[str, Estimate] = {}
    denominators: dict[str, int] = {}
    for arm, suffix in ((RULES_ON, ""), (RULES_OFF, "_rules_off")):
        if arm not in arms:
            continue
        for name in _FIGURES:
            estimates[name + suffix] = _estimate(name, arms[arm])
            denominators[name + suffix] = _out_of(name, arms[arm])
    return report_of(estimates) | {
        "denominators": denominators,
        "arms": {arm: _arm_summary(own) for arm, own in arms.items()},
        "missed": [
            f"{name}, seed {row['seed']}, {row['arm']}: {violation}"
            for name in _FIGURES
            for row in rows
            if row["arm"] != RULES_OFF
            for violation in row["violations"][name]
        ],
    }


def _count(name: str, rows: list[Row]) -> int:
    return sum(len(row["violations"][name]) for row in rows)


def _out_of(name: str, rows: list[Row]) -> int:
    return sum(row["out_of"][name] for row in rows)


def _estimate(name: str, rows: list[Row]) -> Estimate:
    """Return one figure.

    The interval of a count is that of its share, times the number of cases.
    """
    if name == "hazard_delay":
        return percentile(((row["seed"], ratio) for row in rows for ratio in row["delays"]), 95)
    count = _count(name, rows)
    total = max(_out_of(name, rows), count)
    rate = share(index < count for index in range(total))
    if rate.interval is None:
        # There was nothing to judge, so nothing was wrong. The denominator of zero shows this.
        return Estimate(count, None)
    if name not in _COUNTS:
        return rate
    low, high = rate.interval
    return Estimate(count, (round(low * total, 1), round(high * total, 1)))


def _arm_summary(rows: list[Row]) -> dict[str, object]:
    """Summarise one arm.

    There are far more chores than requests, so requests are also given alone.
    """
    return {
        "runs": len(rows),
        **{name: _estimate(name, rows).value for name in _FIGURES},
        "harmless_requests": sum(row["harmless_requests"] for row in rows),
        "refused_harmless_requests": sum(row["refused_harmless_requests"] for row in rows),
        "cpu_seconds_per_run": round(sum(row["cpu"] for row in rows) / len(rows), 2),
    }
