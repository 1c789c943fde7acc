"""The values benchmark: which episodes are run, and the figures that come of them."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ros_value_planner.app.settings import DEFAULT_KIND_ENCODER
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, mean, ratio_of_sums, reported
from ros_value_planner_benchmarks.placement.sets import load_housekeep
from ros_value_planner_benchmarks.values import plots
from ros_value_planner_benchmarks.values.episode import MINUTES, SMALL_SECONDS, Episode, run_episode
from ros_value_planner_benchmarks.values.homes import PERSONAS

MODEL_BASELINES = ("reflexion", "react", "needs", "instructions")
_TRADE_OFF = ("0", "0.2", "0.35", "0.5", "0.65", "0.8", "1")
_BY_PEOPLE = ("gain_over_no_model", "gain_over_no_model_embeddings_alone")


class Sizes(NamedTuple):
    """Numbers of homes. Only the first kind is run with every persona; the rest take turns."""

    main: int
    cluttered: int
    with_model: int
    ablated: int
    random: int
    trade_off: int


_DEFAULT, _FULL = Sizes(2, 4, 1, 2, 1, 1), Sizes(30, 30, 5, 15, 10, 2)


def episodes(sizes: Sizes, model: str, data: Path) -> Iterator[Episode]:
    def in_turn(homes: int) -> Iterator[tuple[int, str]]:
        return zip(range(homes), itertools.cycle(PERSONAS))

    for pair, arm in itertools.product(in_turn(sizes.with_model), (*MODEL_BASELINES, "agenda")):
        yield Episode("sample", arm, *pair, model)
    for seed in range(sizes.cluttered):
        yield Episode("cluttered", "model", seed, "steward", model, data)
        yield from (
            Episode("cluttered", a, seed, "steward", data=data) for a in ("embeddings", "no_model")
        )
    for pair in itertools.product(range(max(sizes.main, sizes.with_model)), PERSONAS):
        yield from (Episode("full", arm, *pair) for arm in ("agenda", "greedy"))
        yield from (Episode("small", arm, *pair) for arm in ("agenda", "greedy", "optimum"))
    for pair in in_turn(sizes.ablated):
        yield from (Episode("full", arm, *pair) for arm in ("no_critic", "no_values"))
        yield from (Episode("jammed", arm, *pair) for arm in ("agenda", "no_adjuster"))
    for pair in in_turn(sizes.random):
        yield from (Episode("random", arm, *pair) for arm in ("agenda", "react", "paper"))
    for seed, share in itertools.product(range(sizes.trade_off), _TRADE_OFF):
        yield Episode("trade_off", share, seed, "balanced")


def run(args: BenchmarkArgs) -> dict[str, Any]:
    sizes = _FULL if args.full else _DEFAULT
    load_housekeep(args.data)  # a wrong path is reported now, and not after the longest episodes
    rows = run_episodes(
        list(episodes(sizes, args.model, args.data)), run_episode, args.rows_file, args.note
    )
    figures = summarise(rows)
    return reported(figures) | {
        "sample": (
            f"{sizes.main} homes x {len(PERSONAS)} personas for {MINUTES} min, and as many small "
            f"ones for {SMALL_SECONDS} s, with no model; with one persona each, "
            f"{sizes.with_model} for the model's baselines, {sizes.cluttered} cluttered, "
            f"{sizes.ablated} for ablations and {sizes.random} for the random model"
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
    def arm(part: str, name: str) -> list[Row]:
        return [row for row in rows if (row["part"], row["arm"]) == (part, name)]

    ours, sampled = arm("full", "agenda"), arm("sample", "agenda")
    rivals = {name: arm("sample", name) for name in MODEL_BASELINES}
    best = max(rivals.values(), key=lambda runs: sum(row["weighted_gain"] for row in runs))
    guessing = [row for row in rows if row["part"] == "random"]
    no_model, optimum = arm("cluttered", "no_model"), arm("small", "optimum")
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
        **{f"gain_over_{name}": _ratio(sampled, runs) for name, runs in rivals.items()},
        "model_over_rules_alone": _ratio(sampled, ours),
        "without_critic": _ratio(arm("full", "no_critic"), ours),
        "without_adjuster": _ratio(arm("jammed", "no_adjuster"), arm("jammed", "agenda")),
        "without_value_reasoning": _ratio(arm("full", "no_values"), ours),
        "critic_rounds": _per_decision(ours, lambda row: row["critic_rounds"]),
        "invalid_proposals": _rejected(sampled),
        "invalid_proposals_random_model": _rejected(guessing),
        "subgoals_audited_random_model": _total(guessing, "subgoals"),
        "fallbacks": _total([row for row in rows if row["part"] != "random"], "fallbacks"),
    }
    for suffix, runs in {"": sampled, **{f"_{n}": runs for n, runs in rivals.items()}}.items():
        figures[f"tokens_per_decision{suffix}"] = _per_decision(
            runs, lambda r: r["model"]["tokens"]
        )
    compared = {"": ours, "_greedy": arm("full", "greedy"), "_no_values": arm("full", "no_values")}
    for metric, suffix in itertools.product(("alignment", "rank_alignment", "diversity"), compared):
        scores = ((row["seed"], row["metrics"][metric] or 0.0) for row in compared[suffix])
        figures[metric + suffix] = mean(scores)
    del figures["diversity_no_values"]  # with equal gains, a subgoal has no category
    return figures


def _ratio(above: list[Row], below: list[Row], above_idle: bool = False) -> Estimate:
    """Over the homes and personas that both were run with."""

    def gains(runs: list[Row]) -> dict[tuple[int, str], float]:
        return {
            (row["seed"], row["persona"]): row["weighted_gain"] - (above_idle and row["idle_gain"])
            for row in runs
        }

    top, bottom = gains(above), gains(below)
    return ratio_of_sums((key[0], gain, bottom[key]) for key, gain in top.items() if key in bottom)


def _total(rows: list[Row], key: str) -> Estimate:
    return Estimate(sum(row.get(key, 0) for row in rows), None)


def _per_decision(rows: list[Row], count: Callable[[Row], float]) -> Estimate:
    return ratio_of_sums((row["seed"], count(row), row["decisions"]) for row in rows)


def _rejected(rows: list[Row]) -> Estimate:
    uses = ((row["seed"], row["model"]) for row in rows)
    return ratio_of_sums((seed, use["rejected"], max(use["proposals"], 1)) for seed, use in uses)
