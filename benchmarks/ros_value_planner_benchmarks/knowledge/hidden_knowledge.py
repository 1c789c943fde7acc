"""Runs in which the robot lacks some value rules and kinds of item that the scorer has."""

import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.files import config_folder
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.knowledge.arms import Arm, shared_answers
from ros_value_planner_benchmarks.simulated_run import reasoner_without_rest, shared_model, simulate
from ros_value_planner_benchmarks.values.homes import FULL_OBJECTS, read_content

_MINUTES = 20


def write_reduced_config(folder: Path, seed: int) -> None:
    """Write values.yaml without a third of its rules, and kinds.yaml without half of its items."""
    rng = random.Random(f"hidden {seed}")
    values = yaml.safe_load((config_folder() / "values.yaml").read_bytes())
    for name in rng.sample(sorted(values["rules"]), round(len(values["rules"]) / 3)):
        del values["rules"][name]
    kinds = yaml.safe_load((config_folder() / "kinds.yaml").read_bytes())
    items = [name for entry in kinds["kinds"] if entry["type"] == "item" for name in entry["names"]]
    hidden = set(rng.sample(items, len(items) // 2))
    for entry in kinds["kinds"]:
        entry["names"] = [name for name in entry["names"] if name not in hidden]
    kinds["kinds"] = [entry for entry in kinds["kinds"] if entry["names"]]
    for name, content in (("values.yaml", values), ("kinds.yaml", kinds)):
        (folder / name).write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")


@dataclass(frozen=True)
class HiddenKnowledge:
    """A run in a generated home. With no arm, the robot has neither a model nor an encoder."""

    id: str
    arm: Arm | None
    seed: int
    is_hidden: bool

    def run(self) -> Row:
        whole = DomainSettings().knowledge()
        content = generate_home(FULL_OBJECTS, self.seed, whole)
        simulation = Simulation(read_content(content, whole), NO_DYNAMICS, load_values(whole), 0)
        arm = self.arm
        with tempfile.TemporaryDirectory() as folder:
            if self.is_hidden:
                write_reduced_config(Path(folder), self.seed)
            options = {"minutes": _MINUTES, "config": folder}
            options |= arm.options if arm else {"kind_encoder": NO_MODEL}
            reasoner = reasoner_without_rest(
                options, arm and shared_model(arm.model), arm and shared_answers(arm)
            )
            believed = read_content(content, reasoner.knowledge)
            result = simulate(believed, simulation, reasoner, options)
        return {
            "weighted_gain": result["weighted_gain"],
            "subgoals": [
                f"{entry['description']}: {entry['outcome']}" for entry in result["subgoals"]
            ],
            "fallbacks": result["fallbacks"],
        }
