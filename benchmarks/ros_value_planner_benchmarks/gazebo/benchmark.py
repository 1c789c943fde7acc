"""The Gazebo benchmark: runs in the bundled home, with and without disturbances."""

import contextlib
import json
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import yaml

from ros_value_planner.app.settings import GazeboSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.robots import build_gazebo
from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.robots.gazebo.installation import find_gazebo
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, run_episodes
from ros_value_planner_benchmarks.gazebo.judge import Judge
from ros_value_planner_benchmarks.intervals import ratio_of_sums, report_of
from ros_value_planner_benchmarks.simulated_run import quiet_narrator

_PERSONAS = "balanced", "carer", "guardian", "hedonist", "steward"
_SAMPLE_SEEDS = 2
_SAMPLE_MINUTES = 6
_FULL_SEEDS = 10
_FULL_MINUTES = 15
_DISTURBANCE_INTERVAL = 120
_BLOCKED_SECONDS = 30
_COUNTS = "subgoals", "reached", "steps", "failed_steps", "false_successes", "collisions"
_POLL_SECONDS = 0.2
_MAX_SLOWDOWN = 10


@dataclass(frozen=True)
class Episode:
    """One run in Gazebo. The seed also chooses the persona."""

    seed: int
    minutes: int
    is_disturbed: bool

    @property
    def id(self) -> str:
        return f"{self.seed}|{self.minutes}|{self.is_disturbed}"


def _disturbances(episode: Episode) -> list[dict[str, Any]]:
    """Return the episode's disturbances, which take five kinds in turn.

    Four kinds affect what the robot is doing. The fifth moves a random item to a random surface.
    """
    settings = GazeboSettings()
    rng = random.Random(episode.seed)
    home = settings.initial_home().state
    vocabulary = settings.knowledge().vocabulary
    things = sorted(fact.arguments[0] for fact in home.facts if fact.name == vocabulary.on_top)
    surfaces = sorted(fact.arguments[0] for fact in home.facts if fact.name == vocabulary.has_top)
    disturbances = []
    for index, at in enumerate(
        range(_DISTURBANCE_INTERVAL // 2, episode.minutes * 60, _DISTURBANCE_INTERVAL)
    ):
        kinds: list[dict[str, Any]] = [
            {"move": "any"},
            {"shut": "any"},
            {"block": "any", "seconds": _BLOCKED_SECONDS},
            {"knock": "any"},
            {"move": rng.choice(things), "to": rng.choice(surfaces)},
        ]
        disturbances.append({"at": at} | kinds[(index + episode.seed // 2) % len(kinds)])
    return disturbances if episode.is_disturbed else []


def run_episode(episode: Episode) -> Row:
    persona = _PERSONAS[episode.seed % len(_PERSONAS)]
    disturbances = _disturbances(episode)
    options = {"seed": episode.seed, "minutes": episode.minutes, "persona": persona}
    options |= {"model": NO_MODEL, "encoder": NO_MODEL, "awaits_capabilities": True}
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        path = Path(folder, "scenario.yaml")
        path.write_text(yaml.safe_dump({"disturbances": disturbances}), "utf-8")
        robot = build_gazebo(GazeboSettings.among(options | {"scenario": str(path)}))
    cores = {n: NODES[n].build(NODES[n].settings.among(options)) for n in ports.PLANNER_NODES}
    judge = Judge(robot)
    narrator = quiet_narrator(simulated=True)
    robot.start()
    try:
        run_in_process(cores | {"robot": robot, "judge": judge, "narrator": narrator})
    finally:
        robot.home.gazebo.close()
    row = {"id": episode.id, "seed": episode.seed, "persona": persona}
    row |= {"disturbed": episode.is_disturbed, "least_gap": round(judge.least_gap, 3)}
    injected = len(disturbances) - len(robot.home.disturbance_injector.overdue())
    row |= {"disturbances_due": len(disturbances), "disturbances": injected}
    return row | {name: judge.counts[name] for name in _COUNTS} | {"failures": judge.failures}


def cpu_per_sim_second(minutes: int) -> float:
    """Return the CPU seconds that the robot's node and Gazebo use for each simulated second.

    It is measured in a run of five processes over DDS, and includes their start.
    """
    options = f"--robot gazebo --minutes {minutes} --model none --encoder none --json"
    command = [sys.executable, "-P", "-m", "ros_value_planner", "run", *options.split()]
    used: dict[int, float] = {}
    deadline = time.monotonic() + _MAX_SLOWDOWN * 60 * minutes
    with tempfile.TemporaryFile() as result:
        run = psutil.Popen(
            command, stdin=subprocess.DEVNULL, stdout=result, stderr=subprocess.DEVNULL
        )
        try:
            while run.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(psutil.Error):
                    nodes = [child for child in run.children() if "gazebo_robot" in child.cmdline()]
                    for node in nodes:
                        for process in (node, *node.children(recursive=True)):
                            times = process.cpu_times()
                            used[process.pid] = times.user + times.system
                time.sleep(_POLL_SECONDS)
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                run.terminate()
        result.seek(0)
        if run.poll() != 0:
            cause = json.loads(result.read() or "{}").get("error", "it did not end in time")
            raise ValuePlannerError(f"the run over DDS failed: {cause}")
    return sum(used.values()) / (60 * minutes)


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run the episodes, measure the CPU use, and return the report."""
    find_gazebo()  # If Gazebo is missing, report that once and not in every episode.
    seeds = _FULL_SEEDS if args.full else _SAMPLE_SEEDS
    minutes = _FULL_MINUTES if args.full else _SAMPLE_MINUTES
    episodes = [Episode(seed, minutes, arm) for seed in range(seeds) for arm in (False, True)]
    rows = run_episodes(episodes, run_episode, args.rows_file, args.note)

    def success(is_disturbed: bool) -> Any:
        among = (row for row in rows if row["disturbed"] == is_disturbed)
        return ratio_of_sums((row["id"], row["reached"], row["subgoals"]) for row in among)

    report: dict[str, Any] = report_of(
        {"subgoal_success": success(False), "subgoal_success_disturbed": success(True)}
    )
    figures = report["figures"]
    figures |= {
        n: sum(row[n] for row in rows) for n in (*_COUNTS, "disturbances_due", "disturbances")
    }
    figures["least_gap"] = min(row["least_gap"] for row in rows)
    args.note("measuring the CPU in a run over DDS")
    figures["cpu_per_sim_second"] = round(cpu_per_sim_second(minutes), 3)
    sample = f"{seeds} seeds x {minutes} minutes, undisturbed and disturbed"
    return report | {"sample": sample, "seeds": list(range(seeds)), "models": []}
