"""The soak benchmark's sample and figures."""

from collections.abc import Sequence
from operator import methodcaller
from typing import Any

from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Episode, Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, report_of, share
from ros_value_planner_benchmarks.soak.idle import IdleRun
from ros_value_planner_benchmarks.soak.kills import KillRun
from ros_value_planner_benchmarks.soak.long_run import LongRun
from ros_value_planner_benchmarks.soak.stops import StopRuns

_KILLS_OR_STOPS_PER_SEED = 10


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run the four kinds of episode, one after another, and return the report."""

    def rows_of(episodes: Sequence[Episode]) -> list[Row]:
        """Run episodes in a new worker, so that nothing earlier has used its memory."""
        return run_episodes(
            episodes, methodcaller("run"), args.rows_file, args.note, sequential=True
        )

    days = 30 if args.full else 3
    seeds = range(10 if args.full else 1)
    seconds = 240 if args.full else 30
    (long_run,) = rows_of([LongRun(days)])
    (idle_run,) = rows_of([IdleRun(seconds)])
    kill_runs = rows_of([KillRun(seed, _KILLS_OR_STOPS_PER_SEED) for seed in seeds])
    stop_runs = rows_of([StopRuns(seed, _KILLS_OR_STOPS_PER_SEED) for seed in seeds])
    return report(long_run, idle_run, kill_runs, stop_runs) | {"seeds": list(seeds), "models": []}


def report(
    long_run: Row, idle_run: Row, kill_runs: list[Row], stop_runs: list[Row]
) -> dict[str, Any]:
    """Return the report for these rows."""
    kills = [kill | {"id": row["id"]} for row in kill_runs for kill in row["kills"]]
    stops = [stop | {"id": row["id"]} for row in stop_runs for stop in row["stops"]]
    first = long_run["megabytes"][0]
    last = long_run["megabytes"][-1]
    # Memory growth is undefined if the robot stopped working, because then it needs no memory.
    lost_days = [day for day, reached in enumerate(long_run["reached"], 1) if not reached]
    figures = {
        "memory_growth": None if lost_days else round(last / first, 4),
        "unclean_stops": sum(bool(stop["unclean"]) for stop in stops),
        "idle_cpu": max(idle_run["shares"].values()),
        "first_day_megabytes": first,
        "stops_with_a_traceback": sum(bool(stop["traceback"]) for stop in stops),
        "longest_stop_seconds": max(stop["seconds"] for stop in stops),
        "longest_recovery_seconds": max(kill["seconds"] for kill in kills),
    }
    estimates = {name: Estimate(value, None) for name, value in figures.items()}
    estimates["kills_survived"] = share(not kill["findings"] for kill in kills)
    early = sum(stop["was_starting"] for stop in stops)
    missed = [f"{long_run['id']}: no subgoal was reached on day {day}" for day in lost_days]
    for kill in kills:
        missed += [f"{kill['id']}, {kill['node']}: {finding}" for finding in kill["findings"]]
    for stop in stops:
        label = f"{stop['id']}, {stop['way']} at {stop['moment']} s"
        missed += [f"{label}: {finding}" for finding in stop["unclean"]]
    return report_of(estimates) | {
        "idle_cpu_by_node": idle_run["shares"],
        "missed": missed,
        "sample": (
            f"{len(long_run['megabytes'])} days of {long_run['steps']} steps "
            f"and {long_run['faults']} faults; "
            f"{len(kills)} kills in {sum(row['steps'] for row in kill_runs)} steps; "
            f"{len(stops)} stops, {early} of them during the start"
        ),
    }
