"""One run in pyrobosim, with its own failure injection, judged from its own world."""

import random
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ros_value_planner.app.settings import SimulatorSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.robots import build_pyrobosim
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_text
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.pyrobosim_world import load_world, name_of
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import quiet_narrator

MINUTES = 20
_SCATTER_TRIES = 20


@dataclass(frozen=True)
class Episode:
    """One run in one world. `rate` is the share of actions that fail."""

    world: Path
    seed: int
    rate: float

    @property
    def id(self) -> str:
        return f"{self.world.name}|{self.seed}|{self.rate}"


def _holds(literal: Literal, world: Any) -> bool:
    """Return whether the literal holds in pyrobosim's world, without using the robot's code."""
    robot = world.robots[0]
    (name, arguments) = literal.fact
    entities = (*world.rooms, *world.hallways, *world.locations, *world.objects)
    named = [next(e for e in entities if name_of(e) == argument) for argument in arguments]
    first, *others = named or [None]
    tests: dict[str, Callable[[], object]] = {
        "on_surface": lambda: first.parent in others[0].children,
        "in_receptacle": lambda: first.parent in others[0].children,
        "closed": lambda: not first.is_open,
        "hand_empty": lambda: robot.manipulated_object is None,
        "agent_at": lambda: first.is_inside(robot.get_pose()),
        "charged": lambda: robot.battery_level >= 90,
    }
    return bool(tests[name]()) == literal.positive


@dataclass
class _Judge:
    """A core that checks each subgoal that ends against pyrobosim's world."""

    world: Any
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    async def run(self, bus: Bus) -> None:
        bus.subscribe(ports.EVENTS, self._on_event)
        await wait_forever()

    def _on_event(self, event: ExecutionEvent) -> None:
        """Check a subgoal that has ended.

        Only the end of the run cancels one, so those are skipped.
        """
        if event.kind is EventKind.SUBGOAL_ENDED and event.outcome is not Outcome.CANCELLED:
            is_reached = all(_holds(literal, self.world) for literal in event.subgoal.goal)
            is_false = event.outcome is Outcome.SUCCEEDED and not is_reached
            self.counts.update(subgoals=1, reached=is_reached, false_successes=is_false)
            if not is_reached:
                self.failures.append(event.detail)


def _scattered(path: Path, seed: int, rng: random.Random) -> str:
    """Return the world's file with each object moved, because otherwise there is little to do.

    Seed 0 moves nothing.
    """
    data = yaml.safe_load(read_text(path).replace("$PWD", str(path.parent)))
    places = [entry["name"] for entry in data["locations"] if not entry.get("is_charger")]
    if seed:
        for entry in data["objects"]:
            entry.pop("pose", None)
            entry["parent"] = rng.choice(places)
    return yaml.safe_dump(data)


def load_scattered_world(episode: Episode, path: Path) -> Any:
    """Write the scattered world to `path`, and load it.

    Scatter again if a place gets more objects than fit on it. Raise InputError if no try fits.
    """
    rng = random.Random(episode.seed)
    cause = ""
    for _ in range(_SCATTER_TRIES):
        path.write_text(_scattered(episode.world, episode.seed, rng), "utf-8")
        try:
            return load_world(path, 0)
        except InputError as error:
            cause = error.cause
    raise InputError(Place(str(episode.world)), f"scattered with seed {episode.seed}: {cause}")


def run_episode(episode: Episode) -> Row:
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        path = Path(folder, "world.yaml")
        world = load_scattered_world(episode, path)
        options = {"home": str(path), "seed": episode.seed, "faults": episode.rate}
        options |= {"minutes": MINUTES, "model": NO_MODEL, "encoder": NO_MODEL}
        options |= {"awaits_capabilities": True}
        cores = {n: NODES[n].build(NODES[n].settings.among(options)) for n in ports.PLANNER_NODES}
        robot = build_pyrobosim(SimulatorSettings.among(options), world)
    judge = _Judge(world)
    narrator = quiet_narrator(simulated=True)
    run_in_process(cores | {"robot": robot, "judge": judge, "narrator": narrator})
    row = {
        "id": episode.id,
        "world": episode.world.stem,
        "seed": episode.seed,
        "rate": episode.rate,
    }
    counts = {name: judge.counts[name] for name in ("subgoals", "reached", "false_successes")}
    work = {"steps": len(narrator.log.actions), "faults": len(narrator.log.faults)}
    return row | counts | work | {"failures": judge.failures}
