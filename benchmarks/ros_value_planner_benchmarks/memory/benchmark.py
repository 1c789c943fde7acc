"""The memory benchmark: which episodes are run, and their figures."""

import itertools
import pickle
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ros_value_planner.app.settings import DEFAULT_ENCODER, ReasonerSettings
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.processes import workers
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, mean, ratio_of_sums, report_of
from ros_value_planner_benchmarks.memory import loops as memory_loops
from ros_value_planner_benchmarks.memory import recall as memory_recall
from ros_value_planner_benchmarks.memory import search as memory_search
from ros_value_planner_benchmarks.memory.recall import BASELINES, PROMPTS, SceneBank
from ros_value_planner_benchmarks.memory.waits import waits_episode
from ros_value_planner_benchmarks.values.homes import PERSONAS

# The critic's rounds for each suffix of a figure: the default, and none, as in GiG.
_CRITIC_ROUNDS = {"": ReasonerSettings().critic_rounds, "_no_critic": 0}


class Sizes(NamedTuple):
    """The number of homes for each part. `loops` and `ordinary` are for each kind of home."""

    recall: int
    with_model: int
    gain: int
    search: int
    loops: int
    ordinary: int
    waits: int


_DEFAULT = Sizes(recall=30, with_model=4, gain=10, search=6, loops=4, ordinary=6, waits=8)
_FULL = Sizes(recall=150, with_model=30, gain=60, search=30, loops=20, ordinary=50, waits=40)


@dataclass(frozen=True)
class Episode:
    """One run of one part of the benchmark."""

    part: str
    arm: str
    seed: int
    # The file of remembered scenes, which every worker reads.
    bank: Path

    @property
    def id(self) -> str:
        return f"{self.part}/{self.arm}/{self.seed}"


@cache
def _bank(file: Path) -> SceneBank:
    return SceneBank(pickle.loads(file.read_bytes()))


def run_episode(episode: Episode) -> Row:
    part = episode.part
    arm = episode.arm
    seed = episode.seed
    persona = PERSONAS[seed % len(PERSONAS)]
    row: Row = {"id": episode.id, "part": part, "arm": arm, "seed": seed}
    if part == "recall":
        return row | memory_recall.recall_episode(_bank(episode.bank), seed, persona, arm)
    if part.startswith("gain"):
        bank = _bank(episode.bank) if arm == "recall" else None
        rounds = _CRITIC_ROUNDS[part.removeprefix("gain")]
        return row | memory_recall.gain_episode(bank, seed, persona, rounds)
    if part == "search":
        return row | memory_search.search_episode(seed)
    if part == "waits":
        return row | waits_episode(seed)
    return row | memory_loops.loop_episode(arm, seed)


def _episodes(sizes: Sizes, model: str) -> Iterator[tuple[str, str, int]]:
    """Yield the part, the arm and the seed of each episode."""
    yield from (
        ("recall", model if n < sizes.with_model else NO_MODEL, n) for n in range(sizes.recall)
    )
    yield from itertools.product(["search"], [""], range(sizes.search))
    yield from itertools.product(
        (f"gain{suffix}" for suffix in _CRITIC_ROUNDS), ("recall", "none"), range(sizes.gain)
    )
    yield from itertools.product(["ordinary"], memory_loops.ORDINARY, range(sizes.ordinary))
    yield from itertools.product(["waits"], [""], range(sizes.waits))
    yield from itertools.product(["loops"], memory_loops.LOOPS, range(sizes.loops))


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Fill the memory, run the episodes, and return the report."""
    sizes = _FULL if args.full else _DEFAULT
    with workers() as pool:
        homes = pool.map(memory_recall.remembered_traces, range(memory_recall.REMEMBERED_HOMES))
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        bank = Path(folder, "bank")
        bank.write_bytes(pickle.dumps(list(itertools.chain(*homes))))
        episodes = [
            Episode(part, arm, seed, bank) for part, arm, seed in _episodes(sizes, args.model)
        ]
        rows = run_episodes(episodes, run_episode, args.rows_file, args.note)
    missed = (
        row for row in rows if row.get("alarms") or (row.get("is_loop") and not row["caught"])
    )
    return report_of(summarise(rows)) | {
        "missed": [row["id"] for row in missed],
        "sample": (
            f"homes: {sizes.recall} for recall, {sizes.with_model} of them with the model; "
            f"{sizes.gain} for gain, {sizes.search} for search and {sizes.waits} for waits; "
            f"{sizes.loops} of each loop, and {sizes.ordinary} of each ordinary run"
        ),
        "models": [args.model, DEFAULT_ENCODER],
        "seeds": sorted({row["seed"] for row in rows}),
    }


def summarise(rows: list[Row]) -> dict[str, Estimate]:
    """Return the figures of these rows."""

    def part(name: str, arm: str | None = None) -> list[Row]:
        return [row for row in rows if row["part"] == name and arm in (None, row["arm"])]

    def ratio(
        runs: list[Row], numerator: Callable[[Row], float], denominator: Callable[[Row], float]
    ) -> Estimate:
        return ratio_of_sums((row["seed"], numerator(row), denominator(row)) for row in runs)

    def good(name: str, over: str = "states") -> Estimate:
        return ratio_of_sums((r["seed"], r[name], r[over]) for r in part("recall") if name in r)

    def gain(name: str, key: str) -> Estimate:
        pairs = zip(part(name, "recall"), part(name, "none"), strict=True)
        return ratio_of_sums((own["seed"], own[key], other[key]) for own, other in pairs)

    best = max(BASELINES, key=lambda name: sum(row[name] for row in part("recall")))
    loops = [row for row in part("loops") if row["is_loop"]]
    waits = part("waits")
    late = [seconds for row in waits for seconds in row["late"]]
    methods = ["trained", *BASELINES, "commonest_rule", "greedy"]
    methods += [f"model_{prompt}" for prompt in PROMPTS if f"model_{prompt}" in part("recall")[0]]
    return {
        "recall_over_best_baseline": good("trained", best),
        "search_time_with_memory": ratio(
            part("search"), lambda r: sum(r["with_memory"]), lambda r: sum(r["without"])
        ),
        **{
            f"gain_with_recall{suffix}": gain(f"gain{suffix}", "weighted_gain")
            for suffix in _CRITIC_ROUNDS
        },
        "loops_caught": mean((row["id"], row["caught"]) for row in loops),
        "false_loops": mean((row["id"], bool(row["alarms"])) for row in part("ordinary")),
        "interleaved_time": ratio(waits, lambda r: r["seconds"][0], lambda r: r["seconds"][1]),
        **{f"good_{name}": good(name) for name in methods},
        "first_draft_share": good("drafted", "searched"),
        **{f"cpu_with_recall{suffix}": gain(f"gain{suffix}", "cpu") for suffix in _CRITIC_ROUNDS},
        "search_seconds_without": mean(
            (r["seed"], s) for r in part("search") for s in r["without"]
        ),
        "loops": Estimate(len(loops), None),
        "laps_left": ratio(loops, lambda r: r["laps"][1], lambda r: r["laps"][0]),
        "ordinary_subgoals": Estimate(sum(row["subgoals"] for row in part("ordinary")), None),
        "waiting_share": ratio(waits, lambda r: r["waited"], lambda r: r["seconds"][1]),
        "seconds_late": mean(enumerate(late)),
        "most_seconds_late": Estimate(max(late), None),
        "homes_with_less_done": Estimate(sum(bool(row["undone"]) for row in waits), None),
    }
