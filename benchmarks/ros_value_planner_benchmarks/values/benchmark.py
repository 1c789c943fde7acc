"""The values benchmark: which episodes are run, and their figures."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ros_value_planner.app.settings import DEFAULT_KIND_ENCODER
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, mean, ratio_of_sums, report_of
from ros_value_planner_benchmarks.placement.sets import load_housekeep
from ros_value_planner_benchmarks.values import plots
from ros_value_planner_benchmarks.values.episode import MINUTES, SMALL_SECONDS, Episode, run_episode
from ros_value_planner_benchmarks.values.homes import PERSONAS

MODEL_BASELINES = ("reflexion", "react", "needs", "instructions")
_TRADE_OFF = ("0", "0.2", "0.35", "0.5", "0.65", "0.8", "1")
_BY_PEOPLE = ("gain_over_no_model", "gain_over_no_model_embeddings_alone")


class Sizes(NamedTuple):
    """The number of homes for each part.

    The `main` homes are run with every persona. In the others, the personas take turns.
    """

    main: int
    cluttered: int
    with_model: int
    ablated: int
    random: int
    trade_off: int
    paper: int


_DEFAULT = Sizes(main=2, cluttered=4, with_model=1, ablated=2, random=1, trade_off=1, paper=0)
_FULL = Sizes(main=30, cluttered=30, with_model=5, ablated=15, random=10, trade_off=2, paper=2)


def episodes(sizes: Sizes, model: str, data: Path) -> Iterator[Episode]:
    """Yield every episode."""

    def in_turn(homes: int) -> Iterator[tuple[int, str]]:
        return zip(range(homes), itertools.cycle(PERSONAS))

    for arm, (seed, persona) in itertools.product(("paper", "agenda"), in_turn(sizes.paper)):
        yield Episode("small_with_model", arm, seed, persona, model)
    for seed, persona in in_turn(sizes.with_model):
        for arm in (*MODEL_BASELINES, "agenda"):
            yield Episode("sample", arm, seed, persona, model)
    for seed in range(sizes.cluttered):
        yield Episode("cluttered", "model", seed, "steward", model, data)
        yield from (
            Episode("cluttered", a, seed, "steward", data=data) for a in ("embeddings", "no_model")
        )
    for seed, persona in itertools.product(range(max(sizes.main, sizes.with_model)), PERSONAS):
        for arm in ("agenda", "greedy"):
            yield Episode("full", arm, seed, persona)
        for arm in ("agenda", "greedy", "optimum"):
            yield Episode("small", arm, seed, persona)
    for seed, persona in in_turn(sizes.ablated):
        for arm in ("no_critic", "no_values"):
            yield Episode("full", arm, seed, persona)
        for arm in ("agenda", "no_adjuster"):
            yield Episode("jammed", arm, seed, persona)
    for seed, persona in in_turn(sizes.random):
        for arm in ("agenda", "react", "paper"):
            yield Episode("random", arm, seed, persona)
    for seed, share in itertools.product(range(sizes.trade_off), _TRADE_OFF):
        yield Episode("trade_off", share, seed, "balanced")


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run the episodes, draw the plots, and return the report."""
    sizes = _FULL if args.full else _DEFAULT
    load_housekeep(args.data)  # a wrong path is reported now, and not after the longest episodes
    rows = run_episodes(
        list(episodes(sizes, args.model, args.data)), run_episode, args.rows_file, args.note
    )
    figures = summarise(rows)
    return report_of(figures) | {
        "sample": (
            f"{sizes.main} homes x {len(PERSONAS)} personas for {MINUTES} min, and as many small "
            f"ones for {SMALL_SECONDS} s, with no model; with one persona each, "
            f"{sizes.with_model} for the model's baselines, {sizes.cluttered} cluttered, "
            f"{sizes.ablated} for ablations, {sizes.random} for the random model and "
            f"{sizes.paper} small ones for the paper's method"
        ),
        "models": [args.model, DEFAULT_KIND_ENCODER],
        "seeds": sorted({row["seed"] for row in rows}),
        "judged_by": {
            "people's labels": list(_BY_PEOPLE),
            "our own value rules": [name for name in figures if name not in _BY_PEOPLE],
        },
        "plots": list(map(str, plots.draw(rows, args.rows_file.parent))),
    }


def summarise(rows: list[Row]) -> dict[str, Estimate]:
    """Return the figures of these rows."""

    def arm(part: str, name: str) -> list[Row]:
        return [row for row in rows if (row["part"], row["arm"]) == (part, name)]

    ours = arm("full", "agenda")
    sampled = arm("sample", "agenda")
    baselines = {name: arm("sample", name) for name in MODEL_BASELINES}
    best = max(baselines.values(), key=lambda runs: sum(row["weighted_gain"] for row in runs))
    random_rows = [row for row in rows if row["part"] == "random"]
    no_model = arm("cluttered", "no_model")
    optimum = arm("small", "optimum")
    figures = {
        "share_of_optimum": _ratio(arm("small", "agenda"), optimum),
        "gain_over_greedy": _ratio(ours, arm("full", "greedy")),
        "gain_over_best_baseline": _ratio(sampled, best),
        "gain_over_no_model": _ratio(arm("cluttered", "model"), no_model),
        "invalid_subgoals_executed": _total(rows, "invalid_subgoals"),
        "house_rule_violations": _total(rows, "violations"),
        "gain_over_no_model_embeddings_alone": _ratio(arm("cluttered", "embeddings"), no_model),
        "greedy_share_of_optimum": _ratio(arm("small", "greedy"), optimum),
        "gain_over_greedy_above_idle": _ratio(ours, arm("full", "greedy"), above_idle=True),
        "gain_over_best_baseline_above_idle": _ratio(sampled, best, above_idle=True),
        **{f"gain_over_{name}": _ratio(sampled, runs) for name, runs in baselines.items()},
        "model_over_rules_alone": _ratio(sampled, ours),
        "without_critic": _ratio(arm("full", "no_critic"), ours),
        "without_adjuster": _ratio(arm("jammed", "no_adjuster"), arm("jammed", "agenda")),
        "without_value_reasoning": _ratio(arm("full", "no_values"), ours),
        "critic_rounds": _per_decision(ours, lambda row: row["critic_rounds"]),
        "invalid_proposals": _rejected(sampled),
        "invalid_proposals_random_model": _rejected(random_rows),
        "subgoals_audited_random_model": _total(random_rows, "subgoals"),
        "fallbacks": _total([row for row in rows if row["part"] != "random"], "fallbacks"),
    }
    for name in ("paper", "agenda"):
        if runs := arm("small_with_model", name):
            figures[f"share_of_optimum_{name}_with_model"] = _ratio(runs, optimum)
            figures[f"fallbacks_{name}_with_model"] = _total(runs, "fallbacks")
    for suffix, runs in {"": sampled, **{f"_{n}": runs for n, runs in baselines.items()}}.items():
        figures[f"tokens_per_decision{suffix}"] = _per_decision(
            runs, lambda r: r["model"]["tokens"]
        )
    compared = {"": ours, "_greedy": arm("full", "greedy"), "_no_values": arm("full", "no_values")}
    for metric, suffix in itertools.product(("alignment", "rank_alignment", "diversity"), compared):
        scores = ((row["seed"], row["metrics"][metric] or 0.0) for row in compared[suffix])
        figures[metric + suffix] = mean(scores)
    del figures["diversity_no_values"]  # with equal gains, a subgoal has no category
    return figures


def _ratio(
    numerator_rows: list[Row], denominator_rows: list[Row], above_idle: bool = False
) -> Estimate:
    """Return the ratio of two arms' gains, over the homes and personas that both were run with.

    With `above_idle`, the gain of a robot that does nothing is subtracted from both.
    """

    def gains(runs: list[Row]) -> dict[tuple[int, str], float]:
        return {
            (row["seed"], row["persona"]): row["weighted_gain"]
            - (row["idle_gain"] if above_idle else 0)
            for row in runs
        }

    top = gains(numerator_rows)
    bottom = gains(denominator_rows)
    return ratio_of_sums((key[0], gain, bottom[key]) for key, gain in top.items() if key in bottom)


def _total(rows: list[Row], key: str) -> Estimate:
    return Estimate(sum(row.get(key, 0) for row in rows), None)


def _per_decision(rows: list[Row], count: Callable[[Row], float]) -> Estimate:
    return ratio_of_sums((row["seed"], count(row), row["decisions"]) for row in rows)


def _rejected(rows: list[Row]) -> Estimate:
    """Return the share of the model's proposals that were rejected."""
    uses = ((row["seed"], row["model"]) for row in rows)
    return ratio_of_sums((seed, use["rejected"], max(use["proposals"], 1)) for seed, use in uses)
