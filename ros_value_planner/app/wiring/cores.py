"""The table of all nodes, and the functions that build the planner's cores from their settings.

A core is a node's logic, without ROS. A heavy library is imported only by the core that needs it.
"""

import contextlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ros_value_planner.app.settings import (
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
from ros_value_planner.app.wiring.robots import (
    build_bridge,
    build_embedded,
    build_gazebo,
    build_pyrobosim,
)
from ros_value_planner.app.wiring.tools import build_page, build_player, build_recorder
from ros_value_planner.errors import InputError
from ros_value_planner.files import recording_reads
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Core, wait_forever
from ros_value_planner.messages.common import Configuration
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.core import Monitor
from ros_value_planner.monitor.goals.errands_file import load_errands
from ros_value_planner.monitor.recovery.policy import ScoringPolicy
from ros_value_planner.scene_graph.embedding.shapes import Embedder
from ros_value_planner.tools.configuration import configuration_of
from ros_value_planner.tools.journal import Journal
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal, console_on
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.requests.settings_file import load_request_settings
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.values_file import load_values


class _IdleReasoner:
    """Takes the reasoner's place when a PDDL problem gives the goal."""

    async def run(self, bus: Bus) -> None:
        bus.log_info("a problem file sets the goal, so there is nothing to decide")
        await wait_forever()


def _load_scene_encoder(settings: SceneGraphSettings) -> Embedder | None:
    if is_no_model(settings.encoder):
        return None
    from ros_value_planner.language.sentence_encoder import SentenceEncoder
    from ros_value_planner.scene_graph.embedding.encoder import load_encoder

    return load_encoder(SentenceEncoder(settings.encoder), settings.weights_file())


def _build_scene_graph(settings: SceneGraphSettings) -> Core:
    from ros_value_planner.scene_graph.core import SceneGraph
    from ros_value_planner.scene_graph.memory.traces import RecallLimits

    home = settings.initial_home()
    spots = settings.spots()
    return SceneGraph(
        home,
        _load_scene_encoder(settings),
        belief_file=settings.state_file("belief"),
        memory_file=settings.memory_file(),
        spots=spots,
        limits=RecallLimits(
            scenes=settings.recalled_scenes,
            distance=settings.recall_distance,
            megabytes=settings.memory_megabytes,
        ),
        learns_routines=settings.learns_routines,
    )


def _build_reasoner(settings: ReasonerSettings) -> Core:
    if settings.task():
        return _IdleReasoner()
    from ros_value_planner.app.wiring.appraisers import open_answers
    from ros_value_planner.app.wiring.reasoners import build_reasoner, build_saved_persona

    reasoner = build_reasoner(
        settings, settings.load_model(defer=True), answers=open_answers(settings)
    )
    return replace(reasoner, saved_persona=build_saved_persona(settings, reasoner.values))


def build_planner(settings: GrounderSettings) -> Planner:
    return Planner(
        settings.planner_timeout,
        settings.planner_megabytes,
        settings.engine,
        settings.improve_seconds,
    )


def build_grounder(settings: GrounderSettings) -> Grounder:
    house_rules = settings.rules_of_the_house()
    safety_rules = settings.safety_rules()
    defaults = None
    if not settings.has_task:
        # The grounder also plans in a domain of the user's own that the kinds do not fit.
        with contextlib.suppress(InputError):
            defaults = NewObjectDefaults.of(settings.knowledge())
    planner = build_planner(settings)
    return Grounder(settings.pddl_domain(), planner, house_rules, safety_rules, defaults)


def task_config(
    settings: MonitorSettings, domain: Domain, goal: Subgoal | None, spots: SearchPlaces
) -> MonitorConfig:
    """Configure the monitor for one goal, with no values, requests or model."""
    error_matrix = settings.error_matrix()
    return MonitorConfig(
        parameters=settings,
        sight=settings.sight,
        grounder_timeout=settings.grounder_timeout,
        domain=domain,
        house_rules=settings.rules_of_the_house(),
        safety_rules=settings.safety_rules(domain),
        error_matrix=error_matrix,
        recovery_policy=ScoringPolicy(error_matrix, judge_timeout=0),
        spots=spots,
        task=goal,
    )


def monitor_config(settings: MonitorSettings) -> MonitorConfig:
    """Load the monitor's files, for a PDDL problem if one is given, and otherwise for a home."""
    if task := settings.task():
        goal = Subgoal(description=f"solve {task.name}", condition=condition_text(task.goal))
        return task_config(settings, task.state.domain, goal, settings.spots())
    knowledge = settings.knowledge()
    config = task_config(settings, knowledge.domain, None, settings.spots())
    return replace(
        config,
        recovery_policy=ScoringPolicy(config.error_matrix, settings.judge_timeout),
        values=load_values(knowledge),
        errands=load_errands(knowledge),
        request_settings=load_request_settings(knowledge),
        waits=knowledge.vocabulary.waits,
        words=knowledge.vocabulary,
        day=knowledge.day,
    )


def build_monitor(settings: MonitorSettings, config: MonitorConfig | None = None) -> Monitor:
    return Monitor(
        config or monitor_config(settings),
        start_time=settings.start_seconds(),
        state_file=settings.state_file("monitor"),
        request=settings.first_request(),
        start_date=settings.first_date(),
    )


def _build_narrator(settings: NarratorSettings) -> Core:
    return Narrator(Terminal(console_on(sys.stdout)), settings.simulated, Journal())


@dataclass(frozen=True)
class _ConfigurationPublisher:
    """Publishes a core's configuration, and then runs the core."""

    core: Core
    configuration: Configuration

    async def run(self, bus: Bus) -> None:
        bus.publish(ports.CONFIGURATION, replace(self.configuration, stamp=bus.now()))
        await self.core.run(bus)


class NodeSpec(NamedTuple):
    """A node's class of settings, and the function that builds its core from them."""

    settings: type[Settings]
    build: Callable[[Any], Core]

    def described(self, name: str, settings: Settings) -> Core:
        """Build a core that first publishes its parameters and the files that it was built from."""
        with recording_reads() as texts:
            core = self.build(settings)
        configuration = configuration_of(name, settings.model_dump(mode="json"), texts)
        return _ConfigurationPublisher(core, configuration)

    def from_parameters(self, name: str, parameters: Mapping[str, Any]) -> Core:
        """Build such a core from ROS parameters. Raise InputError if one is not valid."""
        return self.described(name, self.settings.among(parameters))


NODES = {
    "scene_graph": NodeSpec(SceneGraphSettings, _build_scene_graph),
    "value_reasoner": NodeSpec(ReasonerSettings, _build_reasoner),
    "pddl_grounder": NodeSpec(GrounderSettings, build_grounder),
    "execution_monitor": NodeSpec(MonitorSettings, build_monitor),
    "embedded_robot": NodeSpec(RobotSettings, build_embedded),
    "pyrobosim_robot": NodeSpec(SimulatorSettings, build_pyrobosim),
    "gazebo_robot": NodeSpec(GazeboSettings, build_gazebo),
    "robot_bridge": NodeSpec(BridgeSettings, build_bridge),
    "narrator": NodeSpec(NarratorSettings, _build_narrator),
    "recorder": NodeSpec(RecorderSettings, build_recorder),
    "live_page": NodeSpec(PageSettings, build_page),
    "bag_player": NodeSpec(PlayerSettings, build_player),
}
# These nodes make up a run with the embedded robot.
SIMULATION = (*ports.PLANNER_NODES, "embedded_robot")
