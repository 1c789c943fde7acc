"""Building the robots' cores."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_yaml, user_path
from ros_value_planner.messages.bus import Core
from ros_value_planner.robots.dynamics import STILL, load_dynamics
from ros_value_planner.robots.embedded import EmbeddedRobot
from ros_value_planner.robots.faults import Faults
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.values.ledger import Ledger
from ros_value_planner.values.rules import NO_VALUES
from ros_value_planner.values.values_file import load_values
from ros_value_planner.wiring.settings import BridgeSettings, RobotSettings, SimulatorSettings
from ros_value_planner.world.homes.household import with_examples
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.newcomers import Newcomers
from ros_value_planner.world.homes.pyrobosim_world import load_world, read_phrasebook

if TYPE_CHECKING:
    from ros_value_planner.robots.bridge.bridge import Bridge


def build_embedded(settings: RobotSettings) -> Core:
    home = settings.starting_point()
    if settings.task():
        simulation = Simulation(home, STILL, NO_VALUES, settings.seed)
    else:
        knowledge = settings.knowledge()
        state = with_examples(home.state, settings.household_examples(), knowledge)
        home, dynamics = replace(home, state=state), load_dynamics(knowledge)
        simulation = Simulation(home, dynamics, load_values(knowledge), settings.seed)
    script = settings.scripted_faults(simulation.state.universe)
    faults = Faults(simulation, settings.faults, settings.lasting, script, settings.seed)
    return EmbeddedRobot(simulation, settings.speed, faults, settings.lease)


def build_pyrobosim(settings: SimulatorSettings, world: Any = None) -> Core:
    knowledge = settings.knowledge()
    home = load_home(settings.home, knowledge).state
    state = with_examples(home, settings.household_examples(), knowledge)
    world = world or load_world(user_path(settings.home), settings.seed)
    from ros_value_planner.robots.pyrobosim_robot import PyrobosimRobot, inject_failures

    file, _ = read_phrasebook(read_yaml(knowledge.path("pyrobosim.yaml")), knowledge)
    inject_failures(world.robots[0], settings.faults, settings.seed)
    ledger, pace = Ledger(load_values(knowledge)), (settings.speed, settings.lease)
    return PyrobosimRobot(world, state, knowledge.vocabulary, file, ledger, *pace)


def build_bridge(settings: BridgeSettings, *, dry_run: bool = False) -> "Bridge":
    from ros_value_planner.robots.bridge.bridge import Bridge
    from ros_value_planner.robots.bridge.outstanding import journal_in
    from ros_value_planner.robots.bridge.robot import read_robot

    if not settings.robot:
        raise InputError(Place("robot"), "give a robot file")
    home, newcomers = settings.starting_point(), Newcomers()
    if not settings.task():
        knowledge = settings.knowledge()
        newcomers = Newcomers(knowledge.vocabulary, {**knowledge.kinds, **home.own_kinds})
    robot = read_robot(read_yaml(user_path(settings.robot)), home.state.universe)
    journal = None if dry_run else journal_in(settings.state_file("robot"))
    return Bridge(
        robot, home.state, newcomers, settings.rules_of_the_house(), settings.lease, journal
    )
