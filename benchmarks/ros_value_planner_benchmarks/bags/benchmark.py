"""Bags: reading public ones, replaying our own, and what analysis costs."""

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
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.tools.analysed import analysed
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.pages.report import Report
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.bags.copies import copy_bag
from ros_value_planner_benchmarks.episodes import Row, run_episodes

PUBLIC, REPLAY, DAY, MEMORY = "public", "replay", "day", "memory"
_RUNS, _MINUTES, _FAULTS, _HOURS = 20, 4, 0.15, 24
_IMAGES, _GROWTH = 100, 10
_MATCHED = "topics", "first_ns", "last_ns"
_COMMAND_SECONDS = 3600
# The child reports its own peak: what wait4 reports starts from that of its parent.
_MEASURED = (
    "import atexit, sys; from ros_value_planner.app.commands.main import main; "
    "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); main()"
)


@dataclass(frozen=True)
class Episode:
    kind: str
    name: str
    # For `run`; or for a public bag, its folder and what is expected of it.
    arguments: tuple[Any, ...]

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.name}"


def _command(folder: Path, *arguments: object) -> tuple[dict[str, Any], int]:
    """Its result, and its peak memory in kilobytes."""
    # With -P, a clone in the current folder does not hide the installed package.
    command = [sys.executable, "-P", "-c", _MEASURED, *map(str, arguments), "--json"]
    # There is a worker for each core.
    environment = os.environ | {"ROS_HOME": str(folder), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=_COMMAND_SECONDS
    )
    if done.returncode:
        raise ValuePlannerError(
            f"{arguments[0]} failed: {done.stdout[-500:] or done.stderr[-500:]}"
        )
    return json.loads(done.stdout), int(done.stderr.rpartition("VmHWM:")[2].split()[0])


def _public(folder: Path, expected: dict[str, Any]) -> Row:
    try:
        result = analysed(Bag(folder / expected["bag"])).result
    except ValuePlannerError as error:
        return {"matched": False, "error": str(error)}
    return {"matched": not result["partial"] and all(result[k] == expected[k] for k in _MATCHED)}


def _replay(folder: Path, bag: Path, live: dict[str, Any]) -> Row:
    again, analysis = _command(folder, "replay", bag)[0], _command(folder, "analyze", bag)[0]
    row: Row = {key: again[key] for key in ("decisions", "changed", "reordered")}
    row |= again["model_calls"]
    return row | {"differing": [k for k in live if k != "notes" and analysis.get(k) != live[k]]}


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return round(time.process_time() - began, 3)


def _day(bag: Path, live: dict[str, Any]) -> Row:
    def decode() -> None:
        with AnyReader([bag]) as reader:
            for connection, _, data in reader.messages():
                reader.deserialize(data, connection.msgtype)

    def report() -> None:
        page = Report()
        row["report_megabytes"] = round(len(page.html(analysed(Bag(bag), also=page.take))) / 1e6, 1)

    row: Row = {"hours": round(live["seconds"] / 3600, 2), "decisions": live["decisions"]}
    row["megabytes"] = round(sum(file.stat().st_size for file in bag.iterdir()) / 1e6, 1)
    row["analyze"] = _seconds(lambda: json.dumps(analysed(Bag(bag)).result))
    row["decode"], row["report"] = _seconds(decode), _seconds(report)
    return row


def _memory(folder: Path, bag: Path, storage: StoragePlugin) -> Row:
    peaks = []
    for images in (_IMAGES, _GROWTH * _IMAGES):
        with tempfile.TemporaryDirectory(dir=folder) as place:
            copy_bag(bag, copy := Path(place, "copy"), storage, images)
            peaks.append(_command(folder, "analyze", copy, "--html", folder / "report.html")[1])
    return {"kilobytes": peaks}


def run_episode(episode: Episode) -> Row:
    row = {"id": episode.id, "kind": episode.kind}
    if episode.kind == PUBLIC:
        return row | _public(*episode.arguments)
    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        folder, bag = Path(name), Path(name, "bag")
        arguments = "--record", bag, "--encoder", NO_MODEL, *episode.arguments
        live, _ = _command(folder, "run", *arguments)
        if episode.kind == REPLAY:
            return row | _replay(folder, bag, live)
        if episode.kind == DAY:
            return row | _day(bag, live)
        return row | _memory(folder, bag, StoragePlugin[episode.name])


def _recorded_runs(full: bool, model: str) -> list[Episode]:
    personas, episodes = sorted(p.stem for p in (config_folder() / "personas").iterdir()), []
    for seed in range(_RUNS):
        used, is_over_ros = model if full or seed % 4 == 0 else NO_MODEL, seed % 4 == 1
        arguments: tuple[Any, ...] = ("--seed", seed, "--minutes", _MINUTES, "--model", used)
        arguments += ("--persona", personas[seed % len(personas)], "--faults", _FAULTS)
        arguments += ("--lasting", 0.3, *["--in-process"] * (not is_over_ros))
        episodes.append(Episode(REPLAY, f"{seed}/{used}", arguments))
    return episodes


def run(args: BenchmarkArgs) -> dict[str, Any]:
    folder, plain = args.data / "rosbag2", ("--in-process", "--model", NO_MODEL)
    expected = read_json(folder / "expected.json").data
    # A short search leaves the day's messages alike, and takes a fraction of the time.
    hasty = () if args.full else ("--set", "search_tries=100")
    episodes = [
        Episode(DAY, "full" if args.full else "hasty", (*plain, "--minutes", 60 * _HOURS, *hasty)),
        *_recorded_runs(args.full, args.model),
        *(Episode(MEMORY, kind.name, (*plain, "--minutes", _MINUTES)) for kind in StoragePlugin),
        *(Episode(PUBLIC, entry["bag"], (folder / "bags", entry)) for entry in expected),
    ]
    rows = run_episodes(episodes, run_episode, args.rows_file, args.note)
    public, replays, (day,), memory = (
        [row for row in rows if row["kind"] == kind] for kind in (PUBLIC, REPLAY, DAY, MEMORY)
    )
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
