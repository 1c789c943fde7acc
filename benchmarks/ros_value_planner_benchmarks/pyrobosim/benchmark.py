"""The pyrobosim benchmark: the sample of runs, and its figures."""

from typing import Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.world.homes.pyrobosim_world import load_world
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.intervals import ratio_of_sums, report_of
from ros_value_planner_benchmarks.pyrobosim.episode import MINUTES, Episode, run_episode

FAILURE_RATE = 0.2

_SEEDS = 10
_FULL_SEEDS = 30


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run every world with every seed, and return the report."""
    folder = args.data / "pyrobosim" / "worlds"
    worlds = sorted(folder.absolute().glob("*world*.yaml"))
    if not worlds:
        raise InputError(
            Place(str(folder)), "has no pyrobosim worlds; give the sets' folder as --data"
        )
    load_world(worlds[0], 0)  # If pyrobosim is missing, report that once.
    seeds = range(_FULL_SEEDS if args.full else _SEEDS)
    episodes = [Episode(world, seed, FAILURE_RATE) for world in worlds for seed in seeds]
    rows = run_episodes(episodes, run_episode, args.rows_file, args.note)

    def success(among: list[Row]) -> Any:
        return ratio_of_sums((row["id"], row["reached"], row["subgoals"]) for row in among)

    report: dict[str, Any] = report_of({"pyrobosim_success": success(rows)})
    for name in ("subgoals", "false_successes", "steps", "faults"):
        report["figures"][name] = sum(row[name] for row in rows)
    report["sets"] = {
        w.stem: success([r for r in rows if r["world"] == w.stem]).value for w in worlds
    }
    sample = f"{len(worlds)} worlds x {len(seeds)} seeds, {MINUTES} minutes"
    sample += f", {FAILURE_RATE:.0%} failures"
    return report | {"sample": sample, "seeds": list(seeds), "models": []}
