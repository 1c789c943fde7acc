"""Building each node's core. Heavy libraries are imported only by the core that needs them."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, NamedTuple

from rich.console import Console

from ros_value_planner.analysis.journal import Journal
from ros_value_planner.analysis.narrator import Narrator
from ros_value_planner.analysis.terminal import Terminal
from ros_value_planner.execution.charter import Charter, Limits
from ros_value_planner.execution.monitor import Monitor
from ros_value_planner.execution.safety import NO_ERRANDS, load_safety
from ros_value_planner.execution.strategy import Strategy
from ros_value_planner.execution.triggers import read_triggers
from ros_value_planner.grounding.grounder import Grounder
from ros_value_planner.grounding.planner import Planner
from ros_value_planner.language.loading import is_absent, load_model
from ros_value_planner.memory.scene_graph import SceneGraph
from ros_value_planner.messages.bus import Bus, Core, forever
from ros_value_planner.messages.records import Subgoal
from ros_value_planner.robots.dynamics import STILL, load_dynamics
from ros_value_planner.robots.embedded import EmbeddedRobot
from ros_value_planner.robots.faults import Faults
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.values.rules import NO_VALUES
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
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.household import with_examples
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.pddl.reader import Problem
from ros_value_planner.world.pddl.text import condition_text

_LOG_WIDTH = 120


class _Standby:
    async def run(self, bus: Bus) -> None:
        bus.inform("a problem file sets the goal, so there is nothing to decide")
        await forever()


def _home_of(task: Problem) -> Home:
    return Home(task.state, task.warnings, is_strictly_typed=not task.warnings)


def _scene_graph(settings: SceneGraphSettings) -> Core:
    task = settings.task()
    home = _home_of(task) if task else load_home(settings.home, settings.knowledge())
    files = settings.state_file("belief"), settings.memory_file()
    if is_absent(settings.encoder):
        return SceneGraph(home, None, *files)
    from ros_value_planner.language.sentences import SentenceEncoder
    from ros_value_planner.memory.encoder import SceneEncoder

    return SceneGraph(home, SceneEncoder(SentenceEncoder(settings.encoder)).embed, *files)


def _reasoner(settings: ReasonerSettings) -> Core:
    if settings.task():
        return _Standby()
    from ros_value_planner.wiring.reasoners import build_reasoner

    return build_reasoner(settings, load_model(settings.model, settings.model_timeout))


def build_planner(settings: GrounderSettings) -> Planner:
    return Planner(settings.planner_timeout, settings.planner_megabytes, settings.engine)


def _grounder(settings: GrounderSettings) -> Core:
    return Grounder(settings.pddl_domain(), build_planner(settings), settings.rules_of_the_house())


def build_monitor(settings: MonitorSettings) -> Monitor:
    limits = Limits(**{limit.name: getattr(settings, limit.name) for limit in fields(Limits)})
    matrix, rules = settings.error_matrix(), settings.rules_of_the_house()
    if task := settings.task():
        goal = Subgoal(description=f"solve {task.name}", condition=condition_text(task.goal))
        policy = Strategy(matrix, judge_timeout=0)  # no model is loaded for a task
        charter = Charter(
            task.state.domain, NO_VALUES, rules, matrix, policy, NO_ERRANDS, limits, goal
        )
    else:
        knowledge, policy = settings.knowledge(), Strategy(matrix, settings.judge_timeout)
        values, safety = load_values(knowledge), load_safety(knowledge)
        charter = Charter(knowledge.domain, values, rules, matrix, policy, safety, limits)
    triggers, state_file = read_triggers(settings.pause_topics), settings.state_file("monitor")
    return Monitor(charter, settings.minutes, settings.start_seconds(), triggers, state_file)


def _robot(settings: RobotSettings) -> Core:
    if task := settings.task():
        simulation = Simulation(_home_of(task), STILL, NO_VALUES, settings.seed)
    else:
        knowledge = settings.knowledge()
        home, dynamics = load_home(settings.home, knowledge), load_dynamics(knowledge)
        state = with_examples(home.state, settings.household_examples(), knowledge)
        home = replace(home, state=state)
        simulation = Simulation(home, dynamics, load_values(knowledge), settings.seed)
    script = settings.scripted_faults(simulation.state.universe)
    faults = Faults(simulation, settings.faults, settings.lasting, script, settings.seed)
    return EmbeddedRobot(simulation, settings.speed, faults, settings.lease)


def _narrator(settings: NarratorSettings) -> Core:
    width = None if Console().is_terminal else _LOG_WIDTH
    return Narrator(Terminal(Console(width=width)), settings.simulated, Journal())


class NodeSpec(NamedTuple):
    settings: type[Settings]
    build: Callable[[Any], Core]


NODES = {
    "scene_graph": NodeSpec(SceneGraphSettings, _scene_graph),
    "value_reasoner": NodeSpec(ReasonerSettings, _reasoner),
    "pddl_grounder": NodeSpec(GrounderSettings, _grounder),
    "execution_monitor": NodeSpec(MonitorSettings, build_monitor),
    "embedded_robot": NodeSpec(RobotSettings, _robot),
    "narrator": NodeSpec(NarratorSettings, _narrator),
}
SIMULATION = tuple(name for name in NODES if name != "narrator")
