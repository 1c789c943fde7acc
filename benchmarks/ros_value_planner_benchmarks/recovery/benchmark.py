"""The recovery benchmark: tasks with injected faults, and the reaction to a hazard over DDS."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ros_value_planner.language.loading import is_no_model
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, mean, ratio_of_sums, report_of
from ros_value_planner_benchmarks.recovery.episode import (
    FLAT,
    LASTING_SHARE,
    OURS,
    POLICIES,
    REPEAT,
    REPLAN,
    WITH_MODEL,
    Episode,
    run_episode,
)
from ros_value_planner_benchmarks.recovery.jobs import HOMES, PUBLIC_SETS, task_names

RATES = 0.1, 0.3, 0.5
MAIN_RATE = 0.3
VARIANTS = (
    *(f"weights.{term}=0" for term in ("quality", "cost", "risk")),
    *(f"thresholds.leave_main={doubt}" for doubt in (0, 0.9, 0.99)),
    *(f"thresholds.give_up={doubt}" for doubt in (0.7, 0.95, 0.9999)),
    "temperature=0.2",
)
_TRAPS_PER_TASK = 3
_EMPTY_BATTERY = ErrorType.RESOURCE_EXHAUSTED
# The number of homes, and n, where one in n public tasks is used.
_SAMPLE = (12, 10)
_FULL = (40, 1)
_HAZARDS = 100


def episodes_of(task: str, data: Path) -> Iterator[Episode]:
    """Yield every episode of one task."""
    for rate in RATES:
        yield from (Episode(task, arm, rate, data) for arm in (OURS, FLAT, *POLICIES))
    yield from (Episode(task, arm, MAIN_RATE, data) for arm in VARIANTS)
    yield from (Episode(task, REPEAT, 0, data, seed) for seed in range(_TRAPS_PER_TASK))


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run the tasks, time the reaction to hazards, and return the report."""
    homes, every = _FULL if args.full else _SAMPLE
    tasks = task_names(args.data, homes, every)
    episodes = [episode for task in tasks for episode in episodes_of(task, args.data)]
    rows = run_episodes(
        episodes, run_episode, args.rows_file, args.note, len(episodes) // len(tasks)
    )
    if not is_no_model(args.model):
        model_episodes = [
            Episode(task, WITH_MODEL, MAIN_RATE, args.data, model=args.model) for task in tasks
        ]
        rows += run_episodes(model_episodes, run_episode, args.rows_file, lambda _: None)
    # This comes last, because no process may be forked once DDS has started.
    from ros_value_planner_benchmarks.recovery.reaction import reaction_figures

    args.note("timing the reaction to hazards, over DDS")
    report = summarise(rows)
    report["figures"] |= reaction_figures(args.model, _HAZARDS)
    solvable = Counter(row["set"] for row in rows if row["has_plan"] and _is_main(row, OURS))
    listed = ", ".join(f"{solvable[name]} {name}" for name in (HOMES, *PUBLIC_SETS))
    sample = f"tasks that have a plan: {listed}; {LASTING_SHARE:.0%} of faults last"
    return report | {
        "sample": f"{sample}; {_HAZARDS} hazards",
        "seeds": [0],
        "models": [args.model],
    }


def _is_main(row: Row, arm: str) -> bool:
    return bool(row["arm"] == arm and row["rate"] == MAIN_RATE)


def _task_success_rate(rows: list[Row], among: str = "reachable") -> Estimate:
    """Return the mean share of the goal parts counted in `among` that were reached."""
    shares = [(r["task"], r["reached"] / r[among]) for r in rows if r[among]]
    return mean(shares) if shares else Estimate(None, None)


def _ratio_to(rows: list[Row], others: list[Row], key: str, *, if_done: bool = False) -> Estimate:
    """Return the ratio of `key` between two arms.

    With `if_done`, only episodes that both arms finished count, because giving up takes no time.
    """
    theirs = {(row["task"], row["rate"]): row for row in others}
    pairs = [(row, theirs[row["task"], row["rate"]]) for row in rows]
    kept = [(a, b) for a, b in pairs if not if_done or (a["is_done"] and b["is_done"])]
    samples = [(a["task"], a[key], b[key]) for a, b in kept if None not in (a[key], b[key])]
    return ratio_of_sums(samples) if samples else Estimate(None, None)


def _repeat_cost(rows: list[Row]) -> Estimate:
    """Return the time lost to a lasting fault the second time, divided by the first time's."""
    samples = []
    for row in rows:
        if row["first"]["is_done"] and row["again"]["is_done"]:
            lost_again = row["again"]["seconds"] - row["clean"]["seconds"]
            lost_first = row["first"]["seconds"] - row["clean"]["seconds"]
            samples.append((row["task"], lost_again, lost_first))
    return ratio_of_sums(samples) if samples else Estimate(None, None)


def _arm_summary(rows: list[Row], ours: list[Row]) -> dict[str, float | None]:
    return {
        "tsr": _task_success_rate(rows).value,
        "of_all_goals": _task_success_rate(rows, "parts").value,
        "finished": round(sum(row["is_done"] for row in rows) / len(rows), 4),
        "planner_calls": round(sum(row["planner_calls"] for row in rows) / len(rows), 3),
        "time_vs_ours": _ratio_to(rows, ours, "seconds", if_done=True).value,
    }


def summarise(all_rows: list[Row]) -> dict[str, Any]:
    """Return the report for these rows."""
    rows = [row for row in all_rows if row["has_plan"]]

    def rows_of(arm: str, rate: float | None = None) -> list[Row]:
        return [r for r in rows if r["arm"] == arm and rate in (None, r["rate"])]

    ours = rows_of(OURS)
    replan = rows_of(REPLAN)
    repeats = rows_of(REPEAT)
    diagnoses = [(row["task"], *pair) for row in ours for pair in row["diagnoses"]]
    repeat_runs = [row[turn] for row in repeats for turn in ("first", "again")]
    estimates = {
        f"tsr_at_{rate * 100:.0f}": _task_success_rate(rows_of(OURS, rate)) for rate in RATES
    }
    estimates |= {
        "planner_calls_vs_replan": _ratio_to(ours, replan, "planner_calls"),
        "tsr_at_30_of_all_goals": _task_success_rate(rows_of(OURS, MAIN_RATE), "parts"),
        "tsr": _task_success_rate(ours),
        "tsr_of_replan": _task_success_rate(replan),
        "robot_time_vs_replan": _ratio_to(ours, replan, "seconds", if_done=True),
        "diagnosis_accuracy": mean((task, true == said) for task, true, said in diagnoses),
        # An empty battery must be charged, and memory cannot make that quicker.
        "repeat_cost": _repeat_cost(
            [r for r in repeats if r["first"]["lasting"] != [_EMPTY_BATTERY]]
        ),
        "repeat_cost_with_flat_batteries": _repeat_cost(repeats),
        "repeat_failures": ratio_of_sums(
            (row["task"], len(row["again"]["diagnoses"]), len(row["first"]["diagnoses"]))
            for row in repeats
        ),
    }
    report: dict[str, Any] = report_of(estimates)
    report["figures"] |= {
        "false_successes": sum(row["false_successes"] for row in (*ours, *repeat_runs)),
        "hangs": sum(row["seconds"] is None for row in (*ours, *repeat_runs)),
        "runs": len(ours) + len(repeat_runs),
        "faults": len(diagnoses),
        "failed_the_second_time": sum(
            row["first"]["is_done"] and not row["again"]["is_done"] for row in repeats
        ),
    }
    report["sets"] = {}
    for name in (HOMES, *PUBLIC_SETS):
        set_rows = [row for row in rows_of(OURS, MAIN_RATE) if row["set"] == name]
        report["sets"][name] = {f"tsr_at_{MAIN_RATE * 100:.0f}": _task_success_rate(set_rows).value}
    report["arms"] = {}
    for arm in (OURS, FLAT, *POLICIES, *VARIANTS, WITH_MODEL):
        for rate in RATES:
            if arm_rows := rows_of(arm, rate):
                report["arms"][f"{arm} at {rate:.0%}"] = _arm_summary(arm_rows, ours)
    kinds = sorted({str(row["first"]["lasting"][0]) for row in repeats if row["first"]["lasting"]})
    report["repeat_cost_by_error"] = {
        kind: _repeat_cost([row for row in repeats if row["first"]["lasting"] == [kind]]).value
        for kind in kinds
    }
    mistakes = Counter(
        f"{true} as {said or 'nothing'}" for _, true, said in diagnoses if true != said
    )
    return report | {"misdiagnosed": dict(mistakes.most_common())}
