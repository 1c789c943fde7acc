"""Building each node's core. Heavy libraries are imported only by the core that needs them."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple

from rich.console import Console

from ros_value_planner.analysis.narrator import Narrator
from ros_value_planner.analysis.terminal import Terminal
from ros_value_planner.execution.monitor import Monitor
from ros_value_planner.execution.run_state import Limits
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.memory.scene_graph import SceneGraph
from ros_value_planner.messages.bus import Core
from ros_value_planner.reasoning.advisor import Advisor, load_prompts
from ros_value_planner.reasoning.reasoner import Reasoner
from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.robots.embedded import EmbeddedRobot
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.values.persona import load_persona
from ros_value_planner.values.values_file import load_values
from ros_value_planner.wiring.settings import (
    GrounderSettings,
    MonitorSettings,
    NarratorSettings,
    ReasonerSettings,
    RobotSettings,
    SceneGraphSettings,
    Settings,
)
from ros_value_planner.world.homes.loading import load_home

_LOG_WIDTH = 120


def _scene_graph(settings: SceneGraphSettings) -> Core:
    home = load_home(settings.home, settings.knowledge())
    if settings.encoder.lower() == NO_MODEL:
        return SceneGraph(home, None)
    from ros_value_planner.language.sentences import SentenceEncoder
    from ros_value_planner.memory.encoder import SceneEncoder

    return SceneGraph(home, SceneEncoder(SentenceEncoder(settings.encoder)).embed)


def _reasoner(settings: ReasonerSettings) -> Core:
    knowledge = settings.knowledge()
    values = load_values(knowledge)
    persona = load_persona(settings.persona, values.dimensions)
    advisor = None
    if settings.model.lower() != NO_MODEL:
        prompts = load_prompts(knowledge)
        from ros_value_planner.language.local_model import LocalModel

        advisor = Advisor(LocalModel(settings.model), prompts, settings.model_timeout)
    return Reasoner(
        knowledge.domain, values, persona, advisor, settings.tolerance, settings.grounder_timeout
    )


def _grounder(settings: GrounderSettings) -> Core:
    domain = settings.knowledge().domain
    from ros_value_planner.grounding.grounder import Grounder

    return Grounder(domain, settings.planner_timeout)


def _monitor(settings: MonitorSettings) -> Core:
    knowledge = settings.knowledge()
    limits = Limits(**{limit.name: getattr(settings, limit.name) for limit in fields(Limits)})
    return Monitor(knowledge.domain, load_values(knowledge), limits, settings.minutes)


def _robot(settings: RobotSettings) -> Core:
    knowledge = settings.knowledge()
    home, dynamics = load_home(settings.home, knowledge), load_dynamics(knowledge)
    simulation = Simulation(home, dynamics, load_values(knowledge), settings.seed)
    return EmbeddedRobot(simulation, settings.speed)


def _narrator(settings: NarratorSettings) -> Core:
    width = None if Console().is_terminal else _LOG_WIDTH
    return Narrator(Terminal(Console(width=width)), settings.simulated)


class NodeSpec(NamedTuple):
    settings: type[Settings]
    build: Callable[[Any], Core]


NODES = {
    "scene_graph": NodeSpec(SceneGraphSettings, _scene_graph),
    "value_reasoner": NodeSpec(ReasonerSettings, _reasoner),
    "pddl_grounder": NodeSpec(GrounderSettings, _grounder),
    "execution_monitor": NodeSpec(MonitorSettings, _monitor),
    "embedded_robot": NodeSpec(RobotSettings, _robot),
    "narrator": NodeSpec(NarratorSettings, _narrator),
}
SIMULATION = tuple(name for name in NODES if name != "narrator")
