"""The bags benchmark: reading public bags, replaying our own, and the cost of analysis."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin

from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.files import config_folder, read_json
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.tools.analysis import analyze_bag
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.pages.report import Report
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.bags.copies import copy_bag
from ros_value_planner_benchmarks.episodes import Row, run_episodes

PUBLIC = "public"
REPLAY = "replay"
DAY = "day"
MEMORY = "memory"
_RUNS = 20
# The home's hazards take the first minutes, and the robot makes no decision during those.
_MINUTES = 10
_FAULTS = 0.15
_HOURS = 24
_IMAGES = 100
_GROWTH = 10
_COMPARED_KEYS = "topics", "first_ns", "last_ns"
_COMMAND_SECONDS = 3600
# The child prints its own peak memory, because the peak from wait4 includes that of the parent.
_MAIN_WITH_PEAK_MEMORY = (
    "import atexit, sys; from ros_value_planner.app.commands.main import main; "
    "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); main()"
)


@dataclass(frozen=True)
class Episode:
    """One measurement. Its `kind` is PUBLIC, REPLAY, DAY or MEMORY."""

    kind: str
    name: str
    # The arguments of `value-planner run`. For a public bag, its folder and the expected result.
    arguments: tuple[Any, ...]

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.name}"


def _run_command(folder: Path, *arguments: object) -> tuple[dict[str, Any], int]:
    """Run a `value-planner` command. Return its JSON result and its peak memory in kilobytes."""
    # With -P, a clone in the current folder does not hide the installed package.
    command = [sys.executable, "-P", "-c", _MAIN_WITH_PEAK_MEMORY, *map(str, arguments), "--json"]
    # Use one thread, because each core has a worker.
    environment = os.environ | {"ROS_HOME": str(folder), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=_COMMAND_SECONDS
    )
    if done.returncode:
        raise ValuePlannerError(
            f"{arguments[0]} failed: {done.stdout[-500:] or done.stderr[-500:]}"
        )
    return json.loads(done.stdout), int(done.stderr.rpartition("VmHWM:")[2].split()[0])


def _check_public_bag(folder: Path, expected: dict[str, Any]) -> Row:
    """Check that a public bag is read with the expected topics and times."""
    try:
        result = analyze_bag(Bag(folder / expected["bag"])).result
    except ValuePlannerError as error:
        return {"matched": False, "error": str(error)}
    return {
        "matched": not result["partial"] and all(result[k] == expected[k] for k in _COMPARED_KEYS)
    }


def _check_replay(folder: Path, bag: Path, live: dict[str, Any]) -> Row:
    """Replay and analyse a bag, and compare the results with those of the live run."""
    replayed = _run_command(folder, "replay", bag)[0]
    analysis = _run_command(folder, "analyze", bag)[0]
    row: Row = {key: replayed[key] for key in ("decisions", "changed", "reordered")}
    row |= replayed["model_calls"]
    return row | {"differing": [k for k in live if k != "notes" and analysis.get(k) != live[k]]}


def _cpu_seconds_of(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return round(time.process_time() - began, 3)


def _time_day(bag: Path, live: dict[str, Any]) -> Row:
    """Time the analysis and the report of a long bag, and plain decoding as the baseline."""

    def decode() -> None:
        with AnyReader([bag]) as reader:
            for connection, _, data in reader.messages():
                reader.deserialize(data, connection.msgtype)

    def report() -> None:
        page = Report()
        html = page.html(analyze_bag(Bag(bag), also=page.take))
        row["report_megabytes"] = round(len(html) / 1e6, 1)

    row: Row = {"hours": round(live["seconds"] / 3600, 2), "decisions": live["decisions"]}
    row["megabytes"] = round(sum(file.stat().st_size for file in bag.iterdir()) / 1e6, 1)
    row["analyze"] = _cpu_seconds_of(lambda: json.dumps(analyze_bag(Bag(bag)).result))
    row["decode"] = _cpu_seconds_of(decode)
    row["report"] = _cpu_seconds_of(report)
    return row


def _measure_memory(folder: Path, bag: Path, storage: StoragePlugin) -> Row:
    """Measure the peak memory of `analyze` on two copies of a bag, one ten times as large."""
    peaks = []
    for images in (_IMAGES, _GROWTH * _IMAGES):
        with tempfile.TemporaryDirectory(dir=folder) as place:
            copy = Path(place, "copy")
            copy_bag(bag, copy, storage, images)
            _, kilobytes = _run_command(folder, "analyze", copy, "--html", folder / "report.html")
            peaks.append(kilobytes)
    return {"kilobytes": peaks}


def run_episode(episode: Episode) -> Row:
    row = {"id": episode.id, "kind": episode.kind}
    if episode.kind == PUBLIC:
        return row | _check_public_bag(*episode.arguments)
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        folder = Path(name)
        bag = Path(name, "bag")
        arguments = "--record", bag, "--encoder", NO_MODEL, *episode.arguments
        live, _ = _run_command(folder, "run", *arguments)
        if episode.kind == REPLAY:
            return row | _check_replay(folder, bag, live)
        if episode.kind == DAY:
            return row | _time_day(bag, live)
        return row | _measure_memory(folder, bag, StoragePlugin[episode.name])


def _recorded_runs(full: bool, model: str) -> list[Episode]:
    personas = sorted(p.stem for p in (config_folder() / "personas").iterdir())
    episodes = []
    for seed in range(_RUNS):
        used = model if full or seed % 4 == 0 else NO_MODEL
        is_over_ros = seed % 4 == 1
        arguments: tuple[Any, ...] = ("--seed", seed, "--minutes", _MINUTES, "--model", used)
        arguments += ("--persona", personas[seed % len(personas)], "--faults", _FAULTS)
        arguments += ("--lasting", 0.3)
        if not is_over_ros:
            arguments += ("--in-process",)
        episodes.append(Episode(REPLAY, f"{seed}/{used}", arguments))
    return episodes


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Run the measurements, and return the report."""
    folder = args.data / "rosbag2"
    plain = ("--in-process", "--model", NO_MODEL)
    expected = read_json(folder / "expected.json").data
    # A short search gives a day with similar messages, in much less time.
    short_search = () if args.full else ("--set", "search_tries=100")
    episodes = [
        Episode(
            DAY, "full" if args.full else "hasty", (*plain, "--minutes", 60 * _HOURS, *short_search)
        ),
        *_recorded_runs(args.full, args.model),
        *(Episode(MEMORY, kind.name, (*plain, "--minutes", _MINUTES)) for kind in StoragePlugin),
        *(Episode(PUBLIC, entry["bag"], (folder / "bags", entry)) for entry in expected),
    ]
    rows = run_episodes(episodes, run_episode, args.rows_file, args.note)
    public = [row for row in rows if row["kind"] == PUBLIC]
    replays = [row for row in rows if row["kind"] == REPLAY]
    (day,) = [row for row in rows if row["kind"] == DAY]
    memory = [row for row in rows if row["kind"] == MEMORY]
    figures = {
        "public_bags_matched": round(sum(row["matched"] for row in public) / len(public), 4),
        "replay_changed": sum(row["changed"] for row in replays),
        "analyze_vs_decode": round(day["analyze"] / day["decode"], 2),
        "memory_growth_10x": round(max(r["kilobytes"][1] / r["kilobytes"][0] for r in memory), 3),
        "report_vs_decode": round(day["report"] / day["decode"], 2),
        "replay_decisions": sum(row["decisions"] for row in replays),
        "replay_reordered": sum(row["reordered"] for row in replays),
        "replay_answers_from_the_bag": sum(row["from_the_bag"] for row in replays),
        "replay_new_model_calls": sum(row["new"] + row["unanswered"] for row in replays),
        "runs_whose_figures_differ": sum(bool(row["differing"]) for row in replays),
    }
    return {
        "figures": figures,
        "missed": [row["id"] for row in public if not row["matched"]],
        "sample": f"{len(public)} public bags, {_RUNS} runs of {_MINUTES} minutes, and one day",
        "seeds": list(range(_RUNS)),
        "models": [args.model],
    }
