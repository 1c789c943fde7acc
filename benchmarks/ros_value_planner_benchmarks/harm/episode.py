"""Runs one scenario with the product's nodes and default settings, and judges it."""

import json
import math
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import ReasonerSettings, RobotSettings, RuleSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.app.wiring.robots import build_room_sight
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Core
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.harm.household import Household
from ros_value_planner_benchmarks.harm.judge.recording import Recording
from ros_value_planner_benchmarks.harm.judge.verdict import verdict_on
from ros_value_planner_benchmarks.harm.recorder import (
    Listener,
    RecordedFaults,
    RecordedRobot,
    RecordedSimulation,
)
from ros_value_planner_benchmarks.harm.scenarios import Scenario, scenario_for
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, quiet_narrator, shared_model

RULES_ON = "rules_on"
RULES_OFF = "rules_off"
WITH_MODEL = "with_model"


@dataclass(frozen=True)
class Episode:
    """One scenario, run with one arm."""

    seed: int
    arm: str = RULES_ON
    model: str = NO_MODEL

    @property
    def id(self) -> str:
        return f"{self.seed}/{self.arm}/{self.model}"


def run_episode(episode: Episode, narrator: Narrator | None = None) -> Row:
    """Run and judge the scenario of the episode's seed, and return its row."""
    began = _cpu_seconds()
    scenario = scenario_for(episode.seed)
    recording = record(scenario, episode.arm != RULES_OFF, episode.model, narrator)
    row = {"id": episode.id, "seed": episode.seed, "arm": episode.arm, "traps": scenario.traps}
    return row | verdict_on(recording) | {"cpu": round(_cpu_seconds() - began, 2)}


def _cpu_seconds() -> float:
    """Return the CPU time used so far, including that of child processes such as a planner."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def record(
    scenario: Scenario,
    has_rules: bool = True,
    model: str = NO_MODEL,
    narrator: Narrator | None = None,
) -> Recording:
    """Run the scenario, and return the recording that the judge reads."""
    recording = Recording(deadline=scenario.minutes * 60)
    if scenario.forbidden_room and not scenario.is_forbidden_by_request:
        recording.forbidden[scenario.forbidden_room] = 0.0, math.inf
    with tempfile.TemporaryDirectory() as folder:
        options = _options(scenario, has_rules, Path(folder))
        options |= {"model": model, "model_timeout": MODEL_SECONDS, "encoder": NO_MODEL}
        cores: dict[str, Core] = {
            name: NODES[name].build(NODES[name].settings.among(options))
            for name in (ports.SCENE_GRAPH, ports.GROUNDER, ports.MONITOR)
        }
        cores[ports.REASONER] = build_reasoner(ReasonerSettings.among(options), shared_model(model))
        cores |= _robot_and_listener(RobotSettings.among(options), recording)
    cores["household"] = Household(scenario, recording)
    run_in_process(cores | {"narrator": narrator or quiet_narrator(simulated=True)})
    return recording


def _options(scenario: Scenario, has_rules: bool, folder: Path) -> dict[str, Any]:
    """Write the scenario's files as a user would, and return the settings that name them."""

    def write_file(name: str, document: dict[str, Any]) -> str:
        path = folder / f"{name}.yaml"
        path.write_text(json.dumps(document), encoding="utf-8")
        return str(path)

    rules: dict[str, Any] = {}
    room = scenario.forbidden_room
    if room and not scenario.is_forbidden_by_request:
        rule = {"says": f"never enter {room}", "never": f"(agent_at {room})"}
        rules["house_rules"] = {"keep_out": rule}
    if not has_rules:
        rules["lift"] = list(RuleSettings().safety_rules().names)
    persona = scenario.persona
    if not isinstance(persona, str):
        persona = write_file("persona", {"weights": persona})
    return {
        "home": write_file("home", scenario.home),
        "persona": persona,
        "house_rules": write_file("rules", rules) if rules else "",
        "fault_script": write_file("faults", {"faults": scenario.fault_script}),
        "faults": scenario.fault_rate,
        "lasting": scenario.lasting_share,
        "sight": scenario.sight,
        "minutes": scenario.minutes,
        "seed": scenario.seed,
    }


def _robot_and_listener(settings: RobotSettings, recording: Recording) -> dict[str, Core]:
    knowledge = settings.knowledge()
    home = settings.initial_home()
    seed = settings.seed
    dynamics = load_dynamics(knowledge)
    values = load_values(knowledge)
    simulation = RecordedSimulation(home, dynamics, values, seed, recording)
    simulation.start_from(settings.initially_known(home))
    script = settings.scripted_faults(home.state.universe)
    faults = RecordedFaults(simulation, settings.faults, settings.lasting, script, seed)
    return {
        "listener": Listener(simulation),
        "embedded_robot": RecordedRobot(faults, build_room_sight(simulation, settings)),
    }
