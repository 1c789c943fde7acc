"""Runs the product's own nodes on the simulated clock, with a simulation set up by a benchmark."""

import io
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from rich.console import Console

from ros_value_planner.app.settings import GrounderSettings, MonitorSettings, ReasonerSettings
from ros_value_planner.app.wiring.cores import NODES, build_monitor, build_planner, task_config
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.language.interface import LanguageModel
from ros_value_planner.language.loading import is_no_model, is_url, load_model
from ros_value_planner.messages.bus import Core
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.subgoals import Subgoal

# A model call takes a fixed time on the simulated clock. This real timeout is long, so that a busy
# machine does not change the results.
MODEL_SECONDS = 600


@cache
def shared_model(name: str) -> LanguageModel | None:
    """Return this worker's copy of the model.

    It uses one thread, because each core has a worker.
    """
    if not (is_no_model(name) or is_url(name)):
        import torch

        torch.set_num_threads(1)
    return load_model(name, MODEL_SECONDS)


def quiet_narrator(simulated: bool) -> Narrator:
    """Return a narrator that keeps its log but prints nothing."""
    return Narrator(Terminal(Console(file=io.StringIO())), simulated)


def reasoner_without_rest(
    options: Mapping[str, Any], model: LanguageModel | None, answers: AnswerStore | None = None
) -> Reasoner:
    """Build a reasoner whose persona has no `min_rate`.

    Only gain is scored, so no method should rest to save effort.
    """
    name = model.name if model else "none"
    options = {"model": name, "model_timeout": MODEL_SECONDS, **options}
    reasoner = build_reasoner(ReasonerSettings.among(options), model, answers=answers)
    reasoner.persona = replace(reasoner.persona, min_rate=0.0)
    return reasoner


def simulate(
    believed: Home,
    simulation: Simulation,
    reasoner: Reasoner,
    options: Mapping[str, Any],
    slowness: float = 1.0,
    memory: SceneGraph | None = None,
    faults: FaultInjector | None = None,
) -> dict[str, Any]:
    """Run the nodes, and return what `run --json` would print.

    The nodes start from the home `believed`, which may differ from the simulation's true state.
    """
    # These settings stop the monitor from choosing goals, because the reasoner's choices are
    # measured.
    options = {"hazards_interrupt": False, "battery_reserve": 0, "answer_timeout": 0, **options}
    narrator = quiet_narrator(simulated=True)
    cores: dict[str, Core] = {
        name: NODES[name].build(NODES[name].settings.among(options))
        for name in ("pddl_grounder", "execution_monitor")
    }
    cores |= {
        "value_reasoner": reasoner,
        "scene_graph": memory or SceneGraph(believed, None),
        "embedded_robot": EmbeddedRobot(simulation, 1, faults),
        "narrator": narrator,
    }
    run_in_process(cores, slowness)
    return narrator.log.as_json()


def run_task(
    domain: Domain,
    goal: Subgoal,
    spots: SearchPlaces,
    options: Mapping[str, Any],
    cores: Mapping[str, Core],
) -> dict[str, Any]:
    """Pursue one goal as `execute` does, and return the JSON result.

    `cores` must include a scene graph and a robot. Any of them may end the run.
    """
    settings = MonitorSettings.among({"answer_timeout": 0, **options})
    config = task_config(settings, domain, goal, spots)
    planner = build_planner(GrounderSettings.among(options))
    grounder = Grounder(domain, planner, config.house_rules, config.safety_rules)
    narrator = quiet_narrator(simulated=False)
    own: dict[str, Core] = {
        "pddl_grounder": grounder,
        "execution_monitor": build_monitor(settings, config),
    }
    run_in_process({**cores, **own, "narrator": narrator})
    return narrator.log.as_json()
