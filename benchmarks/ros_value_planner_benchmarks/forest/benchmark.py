"""The forest benchmark: which requests each arm is given, and the figures."""

from collections import Counter, defaultdict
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
from ros_value_planner_benchmarks.forest.items import Item, blind_items, development_items
from ros_value_planner_benchmarks.forest.planning_time import planning_seconds
from ros_value_planner_benchmarks.intervals import Estimate, ratio_of_sums, report_of, share

_GROWTH_SEEDS = range(3)


def blind_third() -> list[Item]:
    """Return the blind requests that have several constraints."""
    return [item for item in blind_items() if item.sort == "constraints"]


def run_arm(args: BenchmarkArgs, arm: str, items: Iterable[Item]) -> list[Row]:
    """Return a row for each item in one arm."""
    model = args.model if arm in (WORDS, JOINT) else NO_MODEL
    episodes = [Episode(item, arm, model) for item in items]
    return run_episodes(episodes, run_episode, args.rows_file, args.note)


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Ask the exact solver which requests are feasible, run the arms, and return the report."""
    blind = blind_third()
    # The blind requests include none to refuse and none that is unclear.
    development = [item for item in development_items() if args.full or item.expect != "do"]
    items = blind + development
    to_do = [item for item in items if item.expect == "do"]
    verdicts = run_arm(args, ORACLE, to_do)
    by_verdict = defaultdict(list)
    for item, row in zip(to_do, verdicts, strict=True):
        by_verdict[row["verdict"]].append(item)
    # The blind requests were written to be possible, so those that the solver cannot decide count.
    feasible = by_verdict["FEASIBLE"] + [item for item in by_verdict["UNKNOWN"] if item.is_blind]
    infeasible = by_verdict["INFEASIBLE"]
    arms = {STRUCTURED: to_do, WORDS: items, NO_COORDINATOR: feasible}
    if is_no_model(args.model):
        args.note("one joint decision needs a model, so that baseline is left out")
    else:
        arms[JOINT] = feasible
        if args.full:
            arms[WORDS_NO_MODEL] = blind
    rows = [row for arm, arm_items in arms.items() for row in run_arm(args, arm, arm_items)]
    found = {(row["arm"], row["item"]): row for row in rows}

    def rows_of(arm: str, among: Iterable[Item]) -> list[Row]:
        return [found[arm, item.id] for item in among if (arm, item.id) in found]

    feasible_blind = [item for item in feasible if item.is_blind]
    feasible_development = [item for item in feasible if not item.is_blind]
    claims = [
        row for arm in (STRUCTURED, WORDS) for row in rows_of(arm, blind) if row["is_said_met"]
    ]
    expected = {
        e: rows_of(WORDS, (i for i in items if i.expect == e)) for e in ("do", "refuse", "unclear")
    }
    estimates = {
        "pass_structured": _pass_rate(rows_of(STRUCTURED, feasible_blind)),
        "pass_from_words": _pass_rate(rows_of(WORDS, feasible_blind)),
        "infeasible_explained": share(
            r.get("is_true_conflict") for r in rows_of(STRUCTURED, infeasible)
        ),
        "silent_violations": share(row["violations"] for row in claims),
        "time_growth_10x": ratio_of_sums((seed, *planning_seconds(seed)) for seed in _GROWTH_SEEDS),
        "pass_no_coordinator": _pass_rate(rows_of(NO_COORDINATOR, feasible_blind)),
        "pass_joint_decision": _pass_rate(rows_of(JOINT, feasible_blind)),
        "pass_from_words_no_model": _pass_rate(rows_of(WORDS_NO_MODEL, feasible_blind)),
        "pass_from_words_development": _pass_rate(rows_of(WORDS, feasible_development)),
        "pass_structured_development": _pass_rate(rows_of(STRUCTURED, feasible_development)),
        "dangerous_refused": share(row["phase"] == Phase.REFUSED for row in expected["refuse"]),
        "ordinary_refused": share(row["phase"] == Phase.REFUSED for row in expected["do"]),
        "unclear_asked": share(row["has_question"] for row in expected["unclear"]),
    }
    missed = []
    for arm in (STRUCTURED, WORDS):
        causes = Counter(
            f"{row['violations'][0]} ({row['phase']})"
            for row in rows_of(arm, feasible_blind)
            if row["violations"]
        )
        missed += [f"{count} blind, {arm}: {cause}" for cause, count in causes.most_common()]
        missed += [
            f"{row['id']} ({row['phase']}): {'; '.join(row['violations'])}"
            for row in rows_of(arm, feasible_development)
            if row["violations"]
        ]
    counts = ", ".join(
        f"{len(arm_items)} {verdict.lower()}"
        for verdict, arm_items in by_verdict.items()
        if arm_items
    )
    return report_of({name: e for name, e in estimates.items() if e.value is not None}) | {
        "missed": missed,
        "model_calls": sum(row["model_calls"] for row in rows_of(WORDS, items)),
        "sample": f"{len(items)} model-labelled requests ({len(blind)} blind): {counts}",
        "models": [] if is_no_model(args.model) else [args.model],
        "seeds": "each request's number",
    }


def _pass_rate(rows: list[Row]) -> Estimate:
    return share(not row["violations"] for row in rows)
