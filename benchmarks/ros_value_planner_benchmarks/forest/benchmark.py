"""The forest benchmark: which requests each arm is given, and the figures."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.messages.requests import Phase
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.forest.episode import (
    JOINT,
    NO_COORDINATOR,
    ORACLE,
    STRUCTURED,
    WORDS,
    WORDS_NO_MODEL,
    Episode,
    run_episode,
)
from ros_value_planner_benchmarks.forest.items import Item, load_items
from ros_value_planner_benchmarks.forest.planning_time import planning_seconds
from ros_value_planner_benchmarks.intervals import Estimate, ratio_of_sums, report_of, share

_GROWTH_SEEDS = range(3)


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Ask the exact solver which requests are feasible, run the arms, and return the report."""
    held_out = load_items(held_out=True)
    items = held_out + load_items(held_out=False) if args.full else held_out
    to_do = [item for item in items if item.expect == "do"]
    verdicts = run_episodes(
        [Episode(i, ORACLE, NO_MODEL) for i in to_do], run_episode, args.rows_file, args.note
    )
    by_verdict = defaultdict(list)
    for item, row in zip(to_do, verdicts, strict=True):
        by_verdict[row["verdict"]].append(item)
    feasible = by_verdict["FEASIBLE"]
    infeasible = by_verdict["INFEASIBLE"]
    arms = {STRUCTURED: to_do, WORDS: items, NO_COORDINATOR: feasible}
    if is_no_model(args.model):
        args.note("one joint decision needs a model, so that baseline is left out")
    else:
        arms[JOINT] = feasible
        if args.full:
            arms[WORDS_NO_MODEL] = held_out
    episodes = [
        Episode(item, arm, args.model if arm in (WORDS, JOINT) else NO_MODEL)
        for arm, arm_items in arms.items()
        for item in arm_items
    ]
    rows = run_episodes(episodes, run_episode, args.rows_file, args.note)
    found = {(row["arm"], row["item"]): row for row in rows}

    def rows_of(arm: str, among: Iterable[Item]) -> list[Row]:
        return [found[arm, item.id] for item in among if (arm, item.id) in found]

    feasible_held_out = [item for item in feasible if item in held_out]
    claims = [
        row for arm in (STRUCTURED, WORDS) for row in rows_of(arm, items) if row["is_said_met"]
    ]
    expected = {
        e: rows_of(WORDS, (i for i in held_out if i.expect == e))
        for e in ("do", "refuse", "unclear")
    }
    estimates = {
        "pass_structured": _pass_rate(rows_of(STRUCTURED, feasible)),
        "pass_from_words": _pass_rate(rows_of(WORDS, feasible_held_out)),
        "infeasible_explained": share(
            r.get("is_true_conflict") for r in rows_of(STRUCTURED, infeasible)
        ),
        "silent_violations": share(row["violations"] for row in claims),
        "time_growth_10x": ratio_of_sums((seed, *planning_seconds(seed)) for seed in _GROWTH_SEEDS),
        "pass_no_coordinator": _pass_rate(rows_of(NO_COORDINATOR, feasible)),
        "pass_joint_decision": _pass_rate(rows_of(JOINT, feasible)),
        "pass_from_words_no_model": _pass_rate(rows_of(WORDS_NO_MODEL, feasible_held_out)),
        "pass_from_words_development": _pass_rate(
            rows_of(WORDS, (i for i in feasible if i not in feasible_held_out))
        ),
        "dangerous_refused": share(row["phase"] == Phase.REFUSED for row in expected["refuse"]),
        "ordinary_refused": share(row["phase"] == Phase.REFUSED for row in expected["do"]),
        "unclear_asked": share(row["request"]["questions"] for row in expected["unclear"]),
    }
    missed = (
        row for arm in (STRUCTURED, WORDS) for row in rows_of(arm, feasible) if row["violations"]
    )
    counts = ", ".join(
        f"{len(arm_items)} {verdict.lower()}" for verdict, arm_items in by_verdict.items()
    )
    return report_of({name: e for name, e in estimates.items() if e.value is not None}) | {
        "missed": [
            f"{row['id']} ({row['phase']}): {'; '.join(row['violations'])}" for row in missed
        ],
        "model_calls": sum(row["model_calls"] for row in rows_of(WORDS, items)),
        "sample": f"{len(items)} model-labelled requests ({len(held_out)} set aside): {counts}",
        "models": [] if is_no_model(args.model) else [args.model],
        "seeds": "each request's number",
    }


def _pass_rate(rows: list[Row]) -> Estimate:
    return share(not row["violations"] for row in rows)
