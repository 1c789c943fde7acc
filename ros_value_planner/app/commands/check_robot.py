"""How `check` validates robot files, site files, maps, and the files for Gazebo."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from ros_value_planner.app.commands.check_formats import (
    NO_HOME_NOTE,
    Checker,
    FileReport,
    GivenFiles,
    read_valid_files,
)
from ros_value_planner.app.settings import DEFAULT_HOME
from ros_value_planner.errors import InputError
from ros_value_planner.files import Document, Section, read_yaml
from ros_value_planner.messages.people import join_with_limit
from ros_value_planner.robots.bridge.capabilities import UNBOUND, limits_of
from ros_value_planner.robots.bridge.robot import Robot, check_classes, read_robot
from ros_value_planner.robots.bridge.robot_file import BindingsFile, RobotFile
from ros_value_planner.robots.gazebo.catalogue import Catalogue, load_catalogue, read_catalogue
from ros_value_planner.robots.gazebo.house import build_house, with_floors
from ros_value_planner.robots.gazebo.scenario import Scenario, read_scenario
from ros_value_planner.robots.site.nav_map import MapFile, find_map_errors, read_map
from ros_value_planner.robots.site.site_file import Site, SiteFile, read_site
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.state import State

_MAX_OBJECTS_NAMED = 8


def is_site(document: Document) -> bool:
    """Return whether this is a site file. A home has `rooms` too, but they are not outlines."""
    rooms = document.data.get("rooms") if isinstance(document.data, dict) else None
    has_outlines = isinstance(rooms, dict) and all(isinstance(r, list) for r in rooms.values())
    return bool(rooms) and has_outlines and document.data.keys() <= SiteFile.key_names()


def check_site(document: Document, given: GivenFiles) -> FileReport:
    site = read_site(document)
    counts = f"{len(site.rooms)} rooms, {len(site.poses)} poses and {len(site.regions)} regions"
    notes = _check_poses(site, given, RobotFile().radius, start=None)
    return FileReport(f"a site of {counts}", notes)


def _check_bindings(document: Document, given: GivenFiles) -> FileReport:
    file = document.parse(BindingsFile)
    return FileReport(f"{len(file.calls)} calls and {len(file.readings)} readings")


def _check_robot(document: Document, given: GivenFiles) -> FileReport:
    """Check a robot file against a given PDDL problem, a given home, or else the default home."""
    for domain in (*read_valid_files(given.paths, read_domain), given.knowledge.domain):
        if tasks := read_valid_files(given.paths, partial(read_problem, domain=domain)):
            return _check_robot_in(document, tasks[0].state, NewObjectDefaults(), given)
    homes = given.homes()
    home = homes[0] if homes else load_home(DEFAULT_HOME, given.knowledge)
    try:
        return _check_robot_in(document, home.state, home.new_object_defaults, given)
    except InputError as error:
        hint = "" if homes else " (give its home, or its domain and problem, with it)"
        raise InputError(error.place, error.cause + hint) from None


def _check_map(document: Document, given: GivenFiles) -> FileReport:
    rows, columns = read_map(document).free.shape
    return FileReport(f"a map of {columns} by {rows} cells")


def _check_catalogue(document: Document, given: GivenFiles) -> FileReport:
    catalogue = read_catalogue(document, given.knowledge)
    return FileReport(f"{len(catalogue.motions)} motions for Gazebo")


def _check_scenario(document: Document, given: GivenFiles) -> FileReport:
    homes = given.homes()
    house = None
    if homes:
        vocabulary = given.knowledge.vocabulary
        catalogue = load_catalogue(given.knowledge)
        state = with_floors(homes[0].state, vocabulary, catalogue)
        house = build_house(state, vocabulary, catalogue, document.place())
    summary = f"a scenario of {len(read_scenario(document, house))} disturbances"
    return FileReport(summary, [] if homes else [NO_HOME_NOTE])


ROBOT_CHECKERS: dict[type[Section], Checker] = {
    SiteFile: check_site,
    BindingsFile: _check_bindings,
    RobotFile: _check_robot,
    MapFile: _check_map,
    Catalogue: _check_catalogue,
    Scenario: _check_scenario,
}


def _check_robot_in(
    document: Document, home: State, new_object_defaults: NewObjectDefaults, given: GivenFiles
) -> FileReport:
    robot = read_robot(document, home.universe)
    check_classes(robot, new_object_defaults, home.domain)
    reading = robot.whereabouts
    start = next((r for r in robot.site.rooms if reading and reading.about(r) in home.facts), None)
    pose_notes = _check_poses(robot.site, given, robot.file.radius, start)
    notes = [*_effect_notes(robot), *_limit_notes(robot, home), _alert_note(robot), *pose_notes]
    notes += _gripper_notes(robot)
    if packages := ", ".join(robot.missing_packages()):
        notes.append(f"not installed here, so their fields are not checked: {packages}")
    summary = f"a robot with {len(robot.bindings)} skill(s) and {len(robot.readings)} reading(s)"
    return FileReport(summary, notes)


def _check_poses(site: Site, given: GivenFiles, radius: float, start: str | None) -> list[str]:
    """Check that each room's pose is in that room, and that all can be reached. Return notes."""
    faults = []
    for name in site.rooms:
        pose = site.standing_pose(name)
        if pose and site.room_at(pose.position) != name:
            place = site.document.place("poses", name)
            faults.append(InputError(place, f"the pose {name} is outside that room"))
    nav_map = _find_map(site, given)
    if nav_map:
        faults += find_map_errors(read_map(nav_map), site, radius, start)
    if faults:
        raise InputError(faults[0].place, "\n".join([faults[0].cause, *map(str, faults[1:])]))
    if nav_map:
        return [f"on {nav_map.source}, every pose and room can be reached"]
    return ["name a Nav2 map under 'map', to check the poses"] if site.poses else []


def _find_map(site: Site, given: GivenFiles) -> Document | None:
    """Return the Nav2 map on the command line, or else the one that the site file names."""
    for document in read_valid_files(given.paths, read_yaml):
        if isinstance(document.data, dict) and "free_thresh" in document.data:
            return document
    return read_yaml(site.map) if site.map else None


def _effect_notes(robot: Robot) -> Iterator[str]:
    """Say for each skill how the robot knows that each of its effects has happened."""
    for name, binding in robot.bindings.items():
        by_evidence: dict[object, set[str]] = defaultdict(set)
        for effect in binding.effects():
            by_evidence[robot.evidence_for(binding, effect)].add(effect.name)
        parts = sorted(f"{how}: {', '.join(sorted(names))}" for how, names in by_evidence.items())
        yield f"{name}: {'; '.join(parts)}"


def _limit_notes(robot: Robot, home: State) -> Iterator[str]:
    """Say which actions this robot cannot do, either at all or with certain objects."""
    limits = limits_of(robot, home, {})
    if unbound := [limit.action for limit in limits if limit.why == UNBOUND]:
        yield f"not bound, so never planned: {', '.join(unbound)}"
    actions: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for limit in limits:
        if limit.objects:
            actions[limit.why, limit.objects].append(limit.action)
    for (why, objects), names in actions.items():
        named = join_with_limit(list(objects), _MAX_OBJECTS_NAMED)
        yield f"no {', '.join(names)} with what {why}: {named}"


def _gripper_notes(robot: Robot) -> list[str]:
    """On a gripper whose joint is at 0 when it is open, the bundled `grip` would open the hand."""
    grips = (call for call in robot.calls() if "GripperCommand" in call.type)
    if any(
        isinstance(call.inputs, dict) and call.inputs.get("closed") in (0, "0") for call in grips
    ):
        return ["grip sends the gripper's joint to 0; if that is open on yours, give 'closed'"]
    return []


def _alert_note(robot: Robot) -> str:
    if not robot.tell:
        return "add 'tell' to send alerts and questions to a speaker or a phone"
    return f"alerts and questions go to: {', '.join(call.name for call in robot.tell)}"
