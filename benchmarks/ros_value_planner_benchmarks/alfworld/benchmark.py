"""The ALFWorld benchmark. The robot learns only from the `valid_seen` games, played first."""

import json
import lzma
import os
import select
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ros_value_planner.errors import InputError, Place, UnsupportedError, ValuePlannerError
from ros_value_planner.files import read_yaml
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.bus import Core
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.reasoner.monitor_advice import Judge
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.pddl.reader import read_domain
from ros_value_planner.world.search_places import read_search_places
from ros_value_planner_benchmarks.alfworld.player import MAX_STEPS, Player
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.episodes import Row, resumable_rows, run_episodes
from ros_value_planner_benchmarks.intervals import mean, report_of
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, run_task, shared_model

ARMS = "", "no_memory", "no_model", "no_lookahead", "no_memory_no_model"
SEEN = "valid_seen"
UNSEEN = "valid_unseen"
PYTHON_VARIABLE = "VALUE_PLANNER_ALFWORLD_PYTHON"
_ENGINE_SECONDS = 120
_FOLDER = Path(__file__).parent
_MEMORY = "memory.sqlite"


@dataclass(frozen=True)
class Episode:
    """One game, played with one arm. If it `learns`, it adds to the shared memory file."""

    id: str
    arm: str
    model: str
    # The folder of the memory file.
    experience: Path
    # Only the engine is given this.
    game: dict[str, str] = field(repr=False)
    learns: bool = False


@cache
def _recovery_advisor(model: str) -> Judge:
    return Judge(ModelClient(shared_model(model), MODEL_SECONDS), Prompts(load_knowledge()))


def _python() -> Path:
    return Path(os.environ.get(PYTHON_VARIABLE) or Path(sys.prefix, "alfworld", "bin", "python"))


@cache
def _engine() -> "subprocess.Popen[str]":
    """Start this worker's engine process, which ends when its input is closed."""
    command = _python(), "-I", _FOLDER / "engine.py"
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _ask(**request: str) -> tuple[str, bool]:
    """Send a request to the engine. Return the game's reply, and whether the game is won."""
    engine = _engine()
    assert engine.stdin is not None
    assert engine.stdout is not None
    print(json.dumps(request), file=engine.stdin, flush=True)
    is_ready = select.select([engine.stdout], [], [], _ENGINE_SECONDS)[0]
    line = engine.stdout.readline() if is_ready else ""
    if not line:
        raise ValuePlannerError("ALFWorld's engine did not answer")
    words, is_won = json.loads(line)
    return words, is_won


def play(episode: Episode) -> Row:
    """Play one game, and return its row."""
    arm = episode.arm
    domain = read_domain(_FOLDER / "domain.pddl")
    spots = read_search_places(read_yaml(_FOLDER / "search.yaml"), domain)
    is_won = False

    def send(command: str) -> tuple[str, bool]:
        nonlocal is_won
        words, is_won = _ask(command=command)
        return words, is_won

    with tempfile.TemporaryDirectory(prefix="value-planner-") as name:
        file = Path(name, "game.tw-pddl")
        file.write_text(json.dumps(episode.game), encoding="utf-8")
        intro, _ = _ask(file=str(file))
        player = Player(intro, send, domain)
        folder = episode.experience
        if not episode.learns:
            folder = shutil.copytree(folder, Path(name, "experience"))
        memory = None if "no_memory" in arm else folder / _MEMORY
        cores: dict[str, Core] = {
            "scene_graph": SceneGraph(Home(player.start), None, None, memory, spots),
            "robot": player,
        }
        if "no_model" not in arm:
            cores["value_reasoner"] = _recovery_advisor(episode.model)
        options = {"weighs_travel": arm != "no_lookahead", "minutes": 60, "improve_seconds": 4}
        result = run_task(domain, player.task, spots, options, cores)
    return {
        "id": episode.id,
        "arm": arm,
        "won": is_won,
        "commands": player.commands,
        "fallbacks": result["fallbacks"],
    }


def _games(data: Path, split: str) -> dict[str, dict[str, str]]:
    file = data / "alfworld" / f"{split}.jsonl.xz"
    try:
        with lzma.open(file, "rt", encoding="utf-8") as lines:
            return {entry["id"]: entry["game"] for entry in map(json.loads, lines)}
    except (OSError, EOFError, lzma.LZMAError, ValueError, KeyError) as error:
        raise InputError(Place(str(file)), f"cannot be read: {error}") from None


def run(args: BenchmarkArgs) -> dict[str, Any]:
    """Play the seen games to fill the memory, then the unseen games, and return the report."""
    seen = _games(args.data, SEEN)
    unseen = _games(args.data, UNSEEN)
    if not _python().exists():
        cause = f"ALFWorld is not installed: run `make alfworld`, or set {PYTHON_VARIABLE}"
        raise UnsupportedError(Place(str(_python())), cause)
    experience = args.rows_file.with_name("alfworld_experience")
    if not resumable_rows(args.rows_file):
        # Training starts again, so the robot must forget what an earlier run has learned.
        for suffix in ("", "-wal", "-shm"):
            old = experience / f"{_MEMORY}{suffix}"
            if os.path.isfile(old):
                old.unlink()
    training = [
        Episode(f"{SEEN}/{name}", "no_model", args.model, experience, game, learns=True)
        for name, game in seen.items()
    ]
    training_rows = run_episodes(training, play, args.rows_file, args.note, sequential=True)
    sample = list(unseen)[:: 1 if args.full else 4]
    episodes = [
        Episode(f"{UNSEEN}/{arm}/{name}", arm, args.model, experience, unseen[name])
        for arm in ARMS
        for name in (sample if arm else unseen)
    ]
    rows = run_episodes(episodes, play, args.rows_file, args.note, chunk_size=4)
    figures = {}
    for arm in ARMS:
        arm_rows = [row for row in rows if row["arm"] == arm]
        suffix = f"_{arm}" if arm else ""
        figures[f"alfworld_unseen{suffix}"] = mean((row["id"], row["won"]) for row in arm_rows)
        figures[f"steps{suffix}"] = mean((row["id"], len(row["commands"])) for row in arm_rows)
    sampled = [row for row in rows if row["id"].removeprefix(f"{UNSEEN}//") in sample]
    figures["alfworld_unseen_on_the_sample"] = mean((row["id"], row["won"]) for row in sampled)
    figures["steps_on_the_sample"] = mean((row["id"], len(row["commands"])) for row in sampled)
    figures["alfworld_seen_while_learning"] = mean((row["id"], row["won"]) for row in training_rows)
    figures["fallbacks"] = mean((row["id"], len(row["fallbacks"])) for row in rows)
    return report_of(figures) | {
        "missed": [row["id"] for row in rows if not (row["arm"] or row["won"])],
        "sample": (
            f"{len(unseen)} unseen games of at most {MAX_STEPS} steps, and {len(sample)} of them "
            f"for each ablation, after {len(seen)} seen ones"
        ),
        "models": [args.model],
        "seeds": [0],
    }
