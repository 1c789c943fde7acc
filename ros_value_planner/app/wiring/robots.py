"""Building the cores of the simulators and of the robot bridge."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ros_value_planner.app.settings import (
    BridgeSettings,
    GazeboSettings,
    RobotSettings,
    SightSettings,
    SimulatorSettings,
)
from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.files import read_yaml, user_path
from ros_value_planner.messages.bus import Core
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.embedded.room_sight import RoomSight
from ros_value_planner.robots.simulator.dynamics import NO_DYNAMICS, load_dynamics
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.loading import Sight, load_home
from ros_value_planner.world.homes.placement_examples import with_examples
from ros_value_planner.world.homes.pyrobosim_world import load_world, read_phrasebook
from ros_value_planner.world.values.ledger import Ledger
from ros_value_planner.world.values.rules import NO_VALUES
from ros_value_planner.world.values.values_file import load_values

if TYPE_CHECKING:
    from ros_value_planner.robots.bridge.bridge import Bridge
    from ros_value_planner.robots.gazebo.robot import GazeboRobot


def build_embedded(settings: RobotSettings) -> Core:
    home = settings.initial_home()
    if settings.task():
        simulation = Simulation(home, NO_DYNAMICS, NO_VALUES, settings.seed)
    else:
        knowledge = settings.knowledge()
        state = with_examples(home.state, settings.household_examples(), knowledge)
        home = replace(home, state=state)
        dynamics = load_dynamics(knowledge)
        simulation = Simulation(home, dynamics, load_values(knowledge), settings.seed)
        simulation.add_resident_days(home.residents)
    script = settings.scripted_faults(simulation.state.universe)
    faults = FaultInjector(simulation, settings.faults, settings.lasting, script, settings.seed)
    sight = build_room_sight(simulation, settings)
    return EmbeddedRobot(simulation, settings.speed, faults, settings.lease, sight)


def build_room_sight(simulation: Simulation, settings: SightSettings) -> RoomSight | None:
    """Build what limits the robot's sight to its room. Return None if it sees the whole home."""
    if settings.sight is Sight.HOME:
        return None
    known = settings.initially_known(Home(simulation.state)).state
    return RoomSight(simulation, settings.knowledge().vocabulary, settings.spots(), known)


def build_pyrobosim(settings: SimulatorSettings, world: Any = None) -> Core:
    """Build the pyrobosim robot, in `world` if that is loaded already."""
    knowledge = settings.knowledge()
    home = load_home(settings.home, knowledge).state
    state = with_examples(home, settings.household_examples(), knowledge)
    world = world or load_world(user_path(settings.home), settings.seed)
    from ros_value_planner.robots.pyrobosim_robot import PyrobosimRobot, inject_failures

    file, _ = read_phrasebook(read_yaml(knowledge.path("pyrobosim.yaml")), knowledge)
    inject_failures(world.robots[0], settings.faults, settings.seed)
    ledger = Ledger(load_values(knowledge))
    return PyrobosimRobot(
        world, state, knowledge.vocabulary, file, ledger, settings.speed, settings.lease
    )


def build_gazebo(settings: GazeboSettings) -> "GazeboRobot":
    """Build the Gazebo robot. Raise UnsupportedError for a PDDL problem, or a missing screen."""
    from ros_value_planner.robots.gazebo.catalogue import load_catalogue
    from ros_value_planner.robots.gazebo.description import load_description
    from ros_value_planner.robots.gazebo.film import Film
    from ros_value_planner.robots.gazebo.house import build_house, with_floors
    from ros_value_planner.robots.gazebo.installation import find_gazebo
    from ros_value_planner.robots.gazebo.live_home import GazeboSetup, without_random_item_moves
    from ros_value_planner.robots.gazebo.robot import GazeboRobot
    from ros_value_planner.robots.gazebo.scenario import read_scenario

    if settings.task():
        raise UnsupportedError(Place("problem"), "Gazebo needs a home, and takes no PDDL problem")
    knowledge = settings.knowledge()
    home = settings.initial_home()
    vocabulary = knowledge.vocabulary
    catalogue = load_catalogue(knowledge)
    known = with_examples(home.state, settings.household_examples(), knowledge)
    home = replace(home, state=with_floors(known, vocabulary, catalogue))
    house = build_house(home.state, vocabulary, catalogue, Place(settings.home))
    dynamics = without_random_item_moves(load_dynamics(knowledge), vocabulary)
    simulation = Simulation(home, dynamics, load_values(knowledge), settings.seed)
    scenario = settings.scenario_file()
    film_file = settings.film_file()
    disturbances = read_scenario(read_yaml(scenario), house) if scenario else ()
    if settings.gui and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        raise UnsupportedError(Place("gui"), "there is no screen: DISPLAY is not set")
    film = Film(film_file) if film_file else None
    description = load_description()
    setting = GazeboSetup(
        find_gazebo(),
        house,
        description,
        catalogue,
        vocabulary,
        simulation,
        known,
        disturbances,
        seed=settings.seed,
        with_window=settings.gui,
        with_camera=film is not None,
    )
    return GazeboRobot(setting, film, settings.speed, settings.lease)


def build_bridge(settings: BridgeSettings, *, dry_run: bool = False) -> "Bridge":
    """Build the bridge to a real robot. With `dry_run`, it sends nothing and saves nothing."""
    from ros_value_planner.robots.bridge.bridge import Bridge
    from ros_value_planner.robots.bridge.journal import open_journal
    from ros_value_planner.robots.bridge.robot import read_robot

    if not settings.robot:
        raise InputError(Place("robot"), "give a robot file")
    home = settings.initial_home()
    robot = read_robot(read_yaml(user_path(settings.robot)), home.state.universe)
    journal = None if dry_run else open_journal(settings.state_file("robot"))
    house_rules = settings.rules_of_the_house()
    return Bridge(robot, home.state, home.new_object_defaults, house_rules, settings.lease, journal)
