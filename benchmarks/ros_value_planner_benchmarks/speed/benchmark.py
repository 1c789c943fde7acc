"""The speed benchmark's episodes and figures."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.tools import time_spent
from ros_value_planner.tools.analysis import analyze_bag
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, ratio_of_sums, report_of
from ros_value_planner_benchmarks.speed import timed_run
from ros_value_planner_benchmarks.speed.homes import BUILDING, HOME, LARGE, write_home
from ros_value_planner_benchmarks.speed.updates import update_cost

HOUR = "hour"
SHORT = "short"
WITH_MODEL = "model"
UPDATES = "updates"
REAL_TIME = "real_time"
_FIRST_SEED = 500
_MINUTES = 15
_SHORT_MINUTES = 5
# For each size of home, the most subgoals of a run that the baseline also plans.
_COMPARED = {HOME: 1_000, LARGE: 2}
_COMMAND_SECONDS = 2 * 3600


@dataclass(frozen=True)
class Episode:
    """One measurement in a generated home with this many objects."""

    kind: str
    objects: int
    seed: int
    model: str = NO_MODEL

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.objects}/{self.seed}/{self.model}"


def _run_module(*arguments: object, **environment: str) -> Any:
    """Run a module in a new Python process, and return the JSON that it prints."""
    done = subprocess.run(
        # With -P, a clone in the current folder does not hide the installed package.
        [sys.executable, "-P", "-m", *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | environment,
        timeout=_COMMAND_SECONDS,
    )
    if done.returncode:
        raise ValuePlannerError(f"a run failed: {done.stderr[-500:] or done.stdout[-500:]}")
    return json.loads(done.stdout)


def _real_time(episode: Episode) -> Row:
    """Run the four nodes over DDS in real time, as a user would, and analyse the bag."""
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        home = write_home(Path(name), episode.objects, episode.seed)
        bag = Path(name, "bag")
        options = "--home", home, "--seed", episode.seed, "--model", episode.model, "--record", bag
        pace = "--speed", 1, "--minutes", _MINUTES
        _run_module("ros_value_planner", "run", *options, *pace, "--json", ROS_HOME=name)
        result = analyze_bag(Bag(bag)).result
    return {"time": result["time"], "decisions": result["decisions"], "model": result["model"]}


def run_episode(episode: Episode) -> Row:
    objects = episode.objects
    seed = episode.seed
    if episode.kind == UPDATES:
        row = update_cost(objects, seed)
    elif episode.kind == REAL_TIME:
        row = _real_time(episode)
    else:
        minutes = {HOUR: 60, WITH_MODEL: _MINUTES, SHORT: _SHORT_MINUTES}[episode.kind]
        compared = _COMPARED[objects] if episode.kind == HOUR else 0
        arguments = json.dumps([objects, seed, minutes, episode.model, compared])
        row = _run_module(timed_run.__name__, arguments, OMP_NUM_THREADS="1")
    return row | {"id": episode.id, "kind": episode.kind, "objects": objects, "seed": seed}


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run the episodes, and return the report."""
    seeds = range(_FIRST_SEED, _FIRST_SEED + (6 if args.full else 2))
    episodes = [Episode(HOUR, objects, seed) for objects in (LARGE, HOME) for seed in seeds]
    episodes += [Episode(UPDATES, objects, seeds[0]) for objects in (HOME, LARGE, BUILDING)]
    episodes.append(Episode(SHORT, BUILDING, seeds[0]))
    if is_no_model(args.model):
        args.note("with no model, token_ratio and robot_idle_share are left out")
    else:
        episodes += [
            Episode(WITH_MODEL, n, seed, args.model) for n in (HOME, LARGE) for seed in seeds
        ]
    found = run_episodes(episodes, run_episode, args.rows_file, args.note)
    real_time_episodes = []
    if not is_no_model(args.model):
        real_time_seeds = seeds[: 3 if args.full else 1]
        real_time_episodes = [
            Episode(REAL_TIME, HOME, seed, args.model) for seed in real_time_seeds
        ]
    found += run_episodes(
        real_time_episodes, run_episode, args.rows_file, args.note, sequential=True
    )

    def rows_of(kind: str, objects: int = HOME) -> list[Row]:
        return [row for row in found if (row["kind"], row["objects"]) == (kind, objects)]

    small = rows_of(HOUR)
    large = rows_of(HOUR, LARGE)
    estimates = {
        f"grounding_speedup_{HOME}": _speedup(small),
        f"grounding_speedup_{LARGE}": _speedup(large),
        "plan_length_ratio": _plan_length(small + large),
    }
    growths = _growth(small, large, "")
    if with_model := rows_of(WITH_MODEL):
        growths |= _growth(with_model, rows_of(WITH_MODEL, LARGE), "_with_model")
        estimates["robot_idle_share"] = _idle_share(rows_of(REAL_TIME))
        estimates["token_ratio"] = ratio_of_sums(
            (row["seed"], row["tokens"], row["whole_state_tokens"] * len(row["decisions"]))
            for row in with_model
        )
    worst = max(growths.values(), key=lambda estimate: estimate.value or 0.0)
    estimates |= {"decision_growth_10x": worst, **growths}
    arms = {f"an hour with {rows[0]['objects']} objects": _summary(rows) for rows in (small, large)}
    arms[f"{_SHORT_MINUTES} minutes with {BUILDING} objects"] = _summary(rows_of(SHORT, BUILDING))
    for row in (row for row in found if row["kind"] == UPDATES):
        sizes = {key: round(row[key]) for key in ("bytes", "whole_bytes")}
        arms[f"an update with {row['objects']} objects"] = sizes | {
            "ms": _mean_milliseconds([row["seconds"]])
        }
    return report_of(estimates) | {
        "arms": arms,
        "sample": (
            f"{len(seeds)} generated homes of each size, "
            f"{len(real_time_episodes)} of them in real time"
        ),
        "models": [] if is_no_model(args.model) else [args.model],
        "seeds": list(seeds),
    }


def _speedup(rows: list[Row]) -> Estimate:
    """Return the baseline's planning time divided by the product's.

    The baseline plans once for each plan that is followed. The product's time includes the critic's
    calls too.
    """
    return ratio_of_sums(
        (
            row["seed"],
            fmean(entry["seconds"] for entry in row["compared"]) * row["plans"],
            sum(row["hits"]) + sum(row["misses"]),
        )
        for row in rows
    )


def _plan_length(rows: list[Row]) -> Estimate:
    compared = (entry for row in rows for entry in row["compared"] if entry["steps"])
    return ratio_of_sums((i, entry["ours"], entry["steps"]) for i, entry in enumerate(compared))


def _growth(small: list[Row], large: list[Row], suffix: str) -> dict[str, Estimate]:
    """Return by what factor decision time and peak memory grow in a home ten times as large."""
    pairs = list(zip(large, small, strict=True))
    time = ratio_of_sums(
        (a["seed"], fmean(a["decisions"]), fmean(b["decisions"])) for a, b in pairs
    )
    memory = ratio_of_sums((a["seed"], a["megabytes"], b["megabytes"]) for a, b in pairs)
    return {f"decision_time_10x{suffix}": time, f"peak_memory_10x{suffix}": memory}


def _idle_share(rows: list[Row]) -> Estimate:
    """Return the share of working time in which the robot waits for the planner's nodes.

    Time with nothing to do is left out.
    """
    uses = time_spent.MODEL, time_spent.PLANNER, time_spent.REST
    waits = ((row, sum(row["time"][use] for use in uses)) for row in rows)
    return ratio_of_sums((r["seed"], wait, wait + r["time"][time_spent.ROBOT]) for r, wait in waits)


def _summary(rows: list[Row]) -> dict[str, Any]:
    def joined(key: str) -> list[Any]:
        return [entry for row in rows for entry in row[key]]

    summary: dict[str, Any] = {key: sum(row[key] for row in rows) for key in ("reached", "failed")}
    for key in "decisions", "hits", "misses":
        summary |= {key: len(joined(key)), f"{key}_ms": _mean_milliseconds(joined(key))}
    summary["baseline_ms"] = _mean_milliseconds([entry["seconds"] for entry in joined("compared")])
    summary["baseline_unsolved"] = sum(not entry["steps"] for entry in joined("compared"))
    return summary | {"megabytes": round(max(row["megabytes"] for row in rows))}


def _mean_milliseconds(seconds: list[float]) -> float | None:
    return round(1000 * fmean(seconds), 1) if seconds else None
