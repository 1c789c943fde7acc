"""Building each node's core. Heavy libraries are imported only by the core that needs them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from ros_value_planner.analysis.configuration import configuration_of
from ros_value_planner.analysis.journal import Journal
from ros_value_planner.analysis.narrator import Narrator
from ros_value_planner.analysis.terminal import Terminal, console_on
from ros_value_planner.execution.charter import Charter, Limits
from ros_value_planner.execution.monitor import Monitor
from ros_value_planner.execution.safety import NO_ERRANDS, load_safety
from ros_value_planner.execution.strategy import Strategy
from ros_value_planner.execution.triggers import read_triggers
from ros_value_planner.files import noting_texts
from ros_value_planner.grounding.grounder import Grounder
from ros_value_planner.grounding.planner import Planner
from ros_value_planner.language.loading import is_absent, load_model
from ros_value_planner.memory.shapes import Embedder
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Core, forever
from ros_value_planner.messages.records import Configuration, Subgoal
from ros_value_planner.reasoning.requests.terms import load_terms
from ros_value_planner.values.rules import NO_VALUES
from ros_value_planner.values.values_file import load_values
from ros_value_planner.wiring.onlookers import build_page, build_player, build_recorder
from ros_value_planner.wiring.robots import (
    build_bridge,
    build_embedded,
    build_gazebo,
    build_pyrobosim,
)
from ros_value_planner.wiring.settings import (
    BridgeSettings,
    GazeboSettings,
    GrounderSettings,
    MonitorSettings,
    NarratorSettings,
    PageSettings,
    PlayerSettings,
    ReasonerSettings,
    RecorderSettings,
    RobotSettings,
    SceneGraphSettings,
    Settings,
    SimulatorSettings,
)
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.spots import Spots


class _Standby:
    async def run(self, bus: Bus) -> None:
        bus.inform("a problem file sets the goal, so there is nothing to decide")
        await forever()


def scene_encoder(settings: SceneGraphSettings) -> Embedder | None:
    if is_absent(settings.encoder):
        return None
    from ros_value_planner.language.sentences import SentenceEncoder
    from ros_value_planner.memory.encoder import load_encoder

    return load_encoder(SentenceEncoder(settings.encoder), settings.weights_file())


def _scene_graph(settings: SceneGraphSettings) -> Core:
    from ros_value_planner.memory.scene_graph import SceneGraph
    from ros_value_planner.memory.traces import RecallLimits

    home, spots = settings.starting_point(), settings.spots()
    files = settings.state_file("belief"), settings.memory_file()
    limits = settings.recalled_scenes, settings.recall_distance, settings.memory_megabytes
    return SceneGraph(home, scene_encoder(settings), *files, spots, RecallLimits(*limits))


def _reasoner(settings: ReasonerSettings) -> Core:
    if settings.task():
        return _Standby()
    from ros_value_planner.wiring.reasoners import build_reasoner, saved_persona

    reasoner = build_reasoner(settings, load_model(settings.model, settings.model_timeout))
    return replace(reasoner, saved_persona=saved_persona(settings, reasoner.values))


def build_planner(settings: GrounderSettings) -> Planner:
    limits = settings.planner_timeout, settings.planner_megabytes
    return Planner(*limits, settings.engine, settings.improve_seconds)


def build_grounder(settings: GrounderSettings) -> Grounder:
    rules = settings.rules_of_the_house(), settings.safety_rules()
    return Grounder(settings.pddl_domain(), build_planner(settings), *rules)


def _limits(settings: MonitorSettings) -> Limits:
    return Limits(**{limit.name: getattr(settings, limit.name) for limit in fields(Limits)})


def task_charter(settings: MonitorSettings, domain: Domain, goal: Subgoal, spots: Spots) -> Charter:
    matrix = settings.error_matrix()
    rules = settings.rules_of_the_house(), settings.safety_rules(domain)
    policy = Strategy(matrix, judge_timeout=0)  # no model is loaded for a task
    return Charter(
        domain, NO_VALUES, *rules, matrix, policy, NO_ERRANDS, _limits(settings), goal, spots
    )


def _charter(settings: MonitorSettings) -> Charter:
    if task := settings.task():
        goal = Subgoal(description=f"solve {task.name}", condition=condition_text(task.goal))
        return task_charter(settings, task.state.domain, goal, settings.spots())
    knowledge, matrix = settings.knowledge(), settings.error_matrix()
    return Charter(
        knowledge.domain,
        load_values(knowledge),
        settings.rules_of_the_house(),
        settings.safety_rules(),
        matrix,
        Strategy(matrix, settings.judge_timeout),
        load_safety(knowledge),
        _limits(settings),
        spots=settings.spots(),
        waits=knowledge.vocabulary.waits,
        robot_in=knowledge.vocabulary.robot_in,
        terms=load_terms(knowledge),
    )


def build_monitor(settings: MonitorSettings, charter: Charter | None = None) -> Monitor:
    charter = charter or _charter(settings)
    triggers, state_file = read_triggers(settings.pause_topics), settings.state_file("monitor")
    return Monitor(
        charter,
        settings.minutes,
        settings.start_seconds(),
        triggers,
        state_file,
        settings.start_paused,
        settings.launch_id,
        settings.awaits_capabilities,
        settings.first_request(),
        settings.ends_with_request,
    )


def _narrator(settings: NarratorSettings) -> Core:
    return Narrator(Terminal(console_on(sys.stdout)), settings.simulated, Journal())


@dataclass(frozen=True)
class _Described:
    core: Core
    configuration: Configuration

    async def run(self, bus: Bus) -> None:
        bus.publish(ports.CONFIGURATION, replace(self.configuration, stamp=bus.now()))
        await self.core.run(bus)


class NodeSpec(NamedTuple):
    settings: type[Settings]
    build: Callable[[Any], Core]

    def described(self, name: str, settings: Settings) -> Core:
        """A core that first publishes what it was built from."""
        with noting_texts() as texts:
            core = self.build(settings)
        return _Described(core, configuration_of(name, settings.model_dump(mode="json"), texts))


NODES = {
    "scene_graph": NodeSpec(SceneGraphSettings, _scene_graph),
    "value_reasoner": NodeSpec(ReasonerSettings, _reasoner),
    "pddl_grounder": NodeSpec(GrounderSettings, build_grounder),
    "execution_monitor": NodeSpec(MonitorSettings, build_monitor),
    "embedded_robot": NodeSpec(RobotSettings, build_embedded),
    "pyrobosim_robot": NodeSpec(SimulatorSettings, build_pyrobosim),
    "gazebo_robot": NodeSpec(GazeboSettings, build_gazebo),
    "robot_bridge": NodeSpec(BridgeSettings, build_bridge),
    "narrator": NodeSpec(NarratorSettings, _narrator),
    "recorder": NodeSpec(RecorderSettings, build_recorder),
    "live_page": NodeSpec(PageSettings, build_page),
    "bag_player": NodeSpec(PlayerSettings, build_player),
}
SIMULATION = (*ports.PLANNER_NODES, "embedded_robot")
