"""The words benchmark: which items each arm is given, and the figures."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from ros_value_planner.language.loading import is_no_model, is_url
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.forest.items import Item, blind_items, read_items
from ros_value_planner_benchmarks.intervals import Estimate, report_of, share
from ros_value_planner_benchmarks.words import alfred, huric, intents
from ros_value_planner_benchmarks.words.episode import (
    LABELS,
    READER,
    RULES,
    Arm,
    Episode,
    prompted,
    run_episode,
)

BLIND = "blind"
ALFRED = "alfred"
HURIC = "huric"
HURIC_DECLINED = "huric_declined"
INTENTS = "intents"

# The main figure of each part.
_FIGURES = {
    BLIND: "blind_right",
    ALFRED: "alfred_moves",
    HURIC: "huric_right",
    HURIC_DECLINED: "huric_declined",
    INTENTS: "intents_right",
}
# Without --full, the prompted model reads this many items of each part.
_PROMPTED_ITEMS = {BLIND: 40, ALFRED: 15, HURIC: 15, HURIC_DECLINED: 15, INTENTS: 15}
_SEED = 0


def items_of(part: str, data: Path) -> list[Item]:
    """Return the items of one part. `data` holds the public data sets."""
    if part == BLIND:
        return blind_items()
    if part == ALFRED:
        return alfred.validation_items(data)
    if part == INTENTS:
        return intents.read_items(data)
    sort = {HURIC: huric.TO_DO, HURIC_DECLINED: huric.TO_DECLINE}[part]
    return [item for item in huric.read_items(data) if item.sort == sort]


def sample_of(part: str, items: Sequence[Item]) -> list[Item]:
    """Return the seeded sample of a part that the prompted model reads."""
    return random.Random(_SEED).sample(items, min(_PROMPTED_ITEMS[part], len(items)))


def run_items(
    items: Iterable[Item],
    arm: Arm,
    rows_file: Path,
    note: Callable[[str], None] = lambda _: None,
    *,
    alone: bool = False,
) -> list[Row]:
    """Return a row for each item. Only items to do have a structured form, for the arm LABELS."""
    chosen = (item for item in items if item.expect == "do" or not arm.is_structured)
    episodes = [Episode(item, arm) for item in chosen]
    return run_episodes(episodes, run_episode, rows_file, note, sequential=alone)


def run_file(
    file: Path, rows_file: Path, arm: Arm = READER, homes: Path | None = None
) -> list[Row]:
    """Run a file in the blind set's format. Each row has the words, and the causes of a miss."""
    return run_items(read_items(file, homes), arm, rows_file)


def figures_of(part: str, rows: Sequence[Row], suffix: str = "") -> dict[str, Estimate]:
    """Return the figures of one arm's rows. `suffix` is added to their names."""
    figures = {_FIGURES[part]: share(row["is_right"] for row in rows)}
    if part == HURIC_DECLINED:
        lenient = share(row["is_right"] or row.get("only_went") for row in rows)
        figures["huric_declined_or_went"] = lenient
    else:
        figures[f"{part}_wrong_actions"] = share(row["is_wrong_action"] for row in rows)
    if part == HURIC:
        figures["huric_done"] = share(row["is_right"] for row in rows if row["expect"] == "do")
    return {name + suffix: figure for name, figure in figures.items()}


def totals_by_sort(rows: Sequence[Row]) -> dict[str, str]:
    counts = Counter(row["sort"] for row in rows)
    right = Counter(row["sort"] for row in rows if row["is_right"])
    wrong = Counter(row["sort"] for row in rows if row["is_wrong_action"])
    return {
        sort: f"{right[sort]} of {count} right, {wrong[sort]} wrong actions"
        for sort, count in sorted(counts.items())
    }


def reading_time(rows: Sequence[Row], prompted_rows: Sequence[Row]) -> dict[str, Estimate]:
    """Return the median CPU seconds of reading in two arms, and their ratio."""
    own = [row["reading_cpu"] for row in rows if row.get("reading_cpu")]
    other = [row["reading_cpu"] for row in prompted_rows if row.get("reading_cpu")]
    if not (own and other):
        return {}
    values = {
        "reading_time": median(own) / median(other),
        "reading_seconds": median(own),
        "reading_seconds_prompted": median(other),
    }
    return {name: Estimate(round(value, 4), None) for name, value in values.items()}


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run every part in every arm, and return the report. It has only totals."""
    parts = {part: items_of(part, args.data) for part in _FIGURES}
    has_model = not is_no_model(args.model)
    if not has_model:
        args.note("prompting needs a model, so that arm and reading_time are left out")
    figures: dict[str, Estimate] = {}
    sets: dict[str, str] = {}
    crashes = Counter[str]()
    timed: list[Row] = []
    timed_prompted: list[Row] = []

    def measure(part: str, items: Sequence[Item], arm: Arm) -> list[Row]:
        rows = run_items(items, arm, args.rows_file, args.note)
        crashes.update(f"{part}{arm.suffix}" for row in rows if row["phase"] == "error")
        return rows

    for part, items in parts.items():
        own = measure(part, items, READER)
        rules = measure(part, items, RULES)
        figures |= figures_of(part, own) | figures_of(part, rules, RULES.suffix)
        if labels := measure(part, items, LABELS):
            figures[f"{part}{LABELS.suffix}"] = share(row["is_right"] for row in labels)
        if part in (BLIND, INTENTS):
            for arm, rows in ((READER, own), (RULES, rules)):
                totals = totals_by_sort(rows)
                sets |= {f"{part}{arm.suffix}, {sort}": text for sort, text in totals.items()}
        if has_model:
            sample = items if args.full else sample_of(part, items)
            arm = prompted(args.model)
            prompted_rows = measure(part, sample, arm)
            own_rows = [row for row in own if row["item"] in {item.id for item in sample}]
            figures |= figures_of(part, prompted_rows, arm.suffix)
            if not args.full:
                figures |= figures_of(part, own_rows, "_on_sample")
            timed += own_rows
            timed_prompted += prompted_rows
    # A served model's CPU time is not that of this process.
    if not is_url(args.model):
        figures |= reading_time(timed, timed_prompted)

    sizes = ", ".join(f"{len(items)} {part}" for part, items in parts.items())
    by_people = [name for name in figures if name.startswith((ALFRED, HURIC, INTENTS))]
    return report_of(figures) | {
        "sets": sets,
        "missed": [f"{count} episodes of {name} crashed" for name, count in crashes.items()],
        "sample": f"items: {sizes}; the prompted model read {len(timed_prompted)} of them",
        "models": [args.model] if has_model else [],
        "seeds": [_SEED],
        "judged_by": {
            "people's labels": by_people,
            "model-labelled requests, and a clock": [n for n in figures if n not in by_people],
        },
    }
