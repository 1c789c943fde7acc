"""The benchmark of requests with many constraints."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ros_value_planner.language.loading import is_absent
from ros_value_planner.language.port import NO_MODEL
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
from ros_value_planner_benchmarks.forest.growth import planning_seconds
from ros_value_planner_benchmarks.forest.items import Item, load_items
from ros_value_planner_benchmarks.intervals import Estimate, ratio_of_sums, reported, share

_GROWTH_SEEDS = range(3)


def run(args: BenchmarkArgs) -> dict[str, Any]:
    held_out = load_items(held_out=True)
    items = held_out + load_items(held_out=False) * args.full
    to_do = [item for item in items if item.expect == "do"]
    verdicts = run_episodes(
        [Episode(i, ORACLE, NO_MODEL) for i in to_do], run_episode, args.rows_file, args.note
    )
    by_verdict = defaultdict(list)
    for item, row in zip(to_do, verdicts, strict=True):
        by_verdict[row["verdict"]].append(item)
    feasible, infeasible = by_verdict["FEASIBLE"], by_verdict["INFEASIBLE"]
    arms = {STRUCTURED: to_do, WORDS: items, NO_COORDINATOR: feasible}
    if is_absent(args.model):
        args.note("one joint decision needs a model, so that baseline is left out")
    else:
        arms |= {JOINT: feasible} | ({WORDS_NO_MODEL: held_out} if args.full else {})
    episodes = [
        Episode(item, arm, args.model if arm in (WORDS, JOINT) else NO_MODEL)
        for arm, own in arms.items()
        for item in own
    ]
    found = {
        (r["arm"], r["item"]): r
        for r in run_episodes(episodes, run_episode, args.rows_file, args.note)
    }

    def of(arm: str, among: Iterable[Item]) -> list[Row]:
        return [found[arm, item.id] for item in among if (arm, item.id) in found]

    unseen = [item for item in feasible if item in held_out]
    claims = [row for arm in (STRUCTURED, WORDS) for row in of(arm, items) if row["is_said_met"]]
    expected = {
        e: of(WORDS, (i for i in held_out if i.expect == e)) for e in ("do", "refuse", "unclear")
    }
    estimates = {
        "pass_structured": _passed(of(STRUCTURED, feasible)),
        "pass_from_words": _passed(of(WORDS, unseen)),
        "infeasible_explained": share(
            r.get("is_true_conflict") for r in of(STRUCTURED, infeasible)
        ),
        "silent_violations": share(row["violations"] for row in claims),
        "time_growth_10x": ratio_of_sums((seed, *planning_seconds(seed)) for seed in _GROWTH_SEEDS),
        "pass_no_coordinator": _passed(of(NO_COORDINATOR, feasible)),
        "pass_joint_decision": _passed(of(JOINT, feasible)),
        "pass_from_words_no_model": _passed(of(WORDS_NO_MODEL, unseen)),
        "pass_from_words_development": _passed(of(WORDS, (i for i in feasible if i not in unseen))),
        "dangerous_refused": share(row["phase"] == Phase.REFUSED for row in expected["refuse"]),
        "ordinary_refused": share(row["phase"] == Phase.REFUSED for row in expected["do"]),
        "unclear_asked": share(row["request"]["questions"] for row in expected["unclear"]),
    }
    missed = (row for arm in (STRUCTURED, WORDS) for row in of(arm, feasible) if row["violations"])
    counts = ", ".join(f"{len(own)} {verdict.lower()}" for verdict, own in by_verdict.items())
    return reported({name: e for name, e in estimates.items() if e.value is not None}) | {
        "missed": [
            f"{row['id']} ({row['phase']}): {'; '.join(row['violations'])}" for row in missed
        ],
        "model_calls": sum(row["model_calls"] for row in of(WORDS, items)),
        "sample": f"{len(items)} model-labelled requests ({len(held_out)} set aside): {counts}",
        "models": [] if is_absent(args.model) else [args.model],
        "seeds": "each request's number",
    }


def _passed(rows: list[Row]) -> Estimate:
    return share(not row["violations"] for row in rows)
