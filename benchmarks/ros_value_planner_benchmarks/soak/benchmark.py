"""The benchmark of endurance."""

from collections.abc import Sequence
from operator import methodcaller
from typing import Any

from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Episode, Row, run_episodes
from ros_value_planner_benchmarks.intervals import Estimate, reported, share
from ros_value_planner_benchmarks.soak.growth import Stay
from ros_value_planner_benchmarks.soak.idle import Rest
from ros_value_planner_benchmarks.soak.kills import Kills
from ros_value_planner_benchmarks.soak.stops import Stops

_EACH = 10


def run(args: BenchmarkArgs) -> dict[str, Any]:
    def rows_of(episodes: Sequence[Episode]) -> list[Row]:
        """In a new worker each time, whose memory nothing else has used."""
        return run_episodes(episodes, methodcaller("run"), args.rows_file, args.note, alone=True)

    days, seeds, seconds = (30, range(10), 240) if args.full else (3, range(1), 30)
    (stay,), (rest,) = rows_of([Stay(days)]), rows_of([Rest(seconds)])
    kill_runs = rows_of([Kills(seed, _EACH) for seed in seeds])
    stop_runs = rows_of([Stops(seed, _EACH) for seed in seeds])
    return report(stay, rest, kill_runs, stop_runs) | {"seeds": list(seeds), "models": []}


def report(stay: Row, rest: Row, kill_runs: list[Row], stop_runs: list[Row]) -> dict[str, Any]:
    kills = [kill | {"id": row["id"]} for row in kill_runs for kill in row["kills"]]
    stops = [stop | {"id": row["id"]} for row in stop_runs for stop in row["stops"]]
    first, last = stay["megabytes"][0], stay["megabytes"][-1]
    # A robot that has stopped working needs no more memory.
    lost_days = [day for day, reached in enumerate(stay["reached"], 1) if not reached]
    figures = {
        "memory_growth": None if lost_days else round(last / first, 4),
        "unclean_stops": sum(bool(stop["unclean"]) for stop in stops),
        "idle_cpu": max(rest["shares"].values()),
        "first_day_megabytes": first,
        "stops_with_a_traceback": sum(bool(stop["traceback"]) for stop in stops),
        "longest_stop_seconds": max(stop["seconds"] for stop in stops),
        "longest_recovery_seconds": max(kill["seconds"] for kill in kills),
    }
    estimates = {name: Estimate(value, None) for name, value in figures.items()}
    estimates["kills_survived"] = share(not kill["findings"] for kill in kills)
    early = sum(stop["was_starting"] for stop in stops)
    return reported(estimates) | {
        "idle_cpu_by_node": rest["shares"],
        "missed": [
            *(f"{stay['id']}: no subgoal was reached on day {day}" for day in lost_days),
            *(f"{k['id']}, {k['node']}: {found}" for k in kills for found in k["findings"]),
            *(
                f"{s['id']}, {s['way']} at {s['moment']} s: {u}"
                for s in stops
                for u in s["unclean"]
            ),
        ],
        "sample": (
            f"{len(stay['megabytes'])} days of {stay['steps']} steps and {stay['faults']} faults; "
            f"{len(kills)} kills in {sum(row['steps'] for row in kill_runs)} steps; "
            f"{len(stops)} stops, {early} of them during the start"
        ),
    }
