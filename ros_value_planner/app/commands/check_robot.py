"""What `check` says of a robot file, a site file and a map."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ros_value_planner.app.settings import DEFAULT_HOME
from ros_value_planner.errors import InputError
from ros_value_planner.files import Document, Section, read_yaml
from ros_value_planner.messages.wording import shortened
from ros_value_planner.robots.bridge.abilities import UNBOUND, limits_of
from ros_value_planner.robots.bridge.robot import Robot, check_classes, read_robot
from ros_value_planner.robots.bridge.robot_file import BindingsFile, RobotFile
from ros_value_planner.robots.site.nav_map import MapFile, faults_on, read_map
from ros_value_planner.robots.site.site_file import Site, SiteFile, read_site
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.reader import Problem
from ros_value_planner.world.state import State

ROBOT_FORMATS: tuple[type[Section], ...] = SiteFile, BindingsFile, RobotFile, MapFile
_NAMED = 8


def is_site(document: Document) -> bool:
    """A home has rooms too, but no outlines."""
    rooms = document.data.get("rooms") if isinstance(document.data, dict) else None
    has_outlines = isinstance(rooms, dict) and all(isinstance(r, list) for r in rooms.values())
    return bool(rooms) and has_outlines and document.data.keys() <= SiteFile.key_names()


def describe(
    format_: type[Section],
    document: Document,
    knowledge: Knowledge,
    homes: Sequence[Home],
    tasks: Sequence[Problem],
    others: Sequence[Document],
) -> list[str]:
    """What the file is, followed by any notes. The rest is what was given with it."""
    grid = next((d for d in others if isinstance(d.data, dict) and "free_thresh" in d.data), None)
    if format_ is MapFile:
        rows, columns = read_map(document).free.shape
        return [f"a map of {columns} by {rows} cells"]
    if format_ is SiteFile:
        return _describe_site(document, grid)
    if format_ is BindingsFile:
        file = document.parse(BindingsFile)
        return [f"{len(file.calls)} calls and {len(file.readings)} readings"]
    if tasks:
        return _describe_robot(document, tasks[0].state, NewObjectDefaults(), grid)
    home = homes[0] if homes else load_home(DEFAULT_HOME, knowledge)
    try:
        return _describe_robot(document, home.state, home.newcomers, grid)
    except InputError as error:
        hint = " (give its home, or its domain and problem, with it)" * (not homes)
        raise InputError(error.place, error.cause + hint) from None


def _describe_robot(
    document: Document, home: State, newcomers: NewObjectDefaults, grid: Document | None
) -> list[str]:
    robot = read_robot(document, home.universe)
    check_classes(robot, newcomers, home.domain)
    reading = robot.whereabouts
    start = next((r for r in robot.site.rooms if reading and reading.about(r) in home.facts), None)
    checked = _against_map(robot.site, grid, robot.file.radius, start)
    summary = f"a robot with {len(robot.bindings)} skill(s) and {len(robot.readings)} reading(s)"
    notes = *_effects(robot), *_limits(robot, home), _telling(robot), *checked, *_unchecked(robot)
    return [summary, *notes]


def _describe_site(document: Document, grid: Document | None) -> list[str]:
    site = read_site(document)
    counts = f"{len(site.rooms)} rooms, {len(site.poses)} poses and {len(site.regions)} regions"
    return [f"a site of {counts}", *_against_map(site, grid, RobotFile().radius, None)]


def _against_map(site: Site, grid: Document | None, radius: float, start: str | None) -> list[str]:
    faults = [
        InputError(site.document.place("poses", name), f"the pose {name} is outside that room")
        for name in site.rooms
        if (pose := site.standing_at(name)) and site.room_at(pose.position) != name
    ]
    if grid := grid or (read_yaml(site.map) if site.map else None):
        faults += faults_on(read_map(grid), site, radius, start)
    if faults:
        raise InputError(faults[0].place, "\n".join([faults[0].cause, *map(str, faults[1:])]))
    if grid:
        return [f"on {grid.source}, every pose and room can be reached"]
    return ["name a Nav2 map under 'map', to check the poses"] * bool(site.poses)


def _effects(robot: Robot) -> Iterator[str]:
    for name, binding in robot.bindings.items():
        by_evidence: dict[object, set[str]] = defaultdict(set)
        for effect in binding.effects():
            by_evidence[robot.evidence_for(binding, effect)].add(effect.name)
        parts = sorted(f"{how}: {', '.join(sorted(names))}" for how, names in by_evidence.items())
        yield f"{name}: {'; '.join(parts)}"


def _limits(robot: Robot, home: State) -> Iterator[str]:
    limits = limits_of(robot, home, {})
    if unbound := [limit.action for limit in limits if limit.why == UNBOUND]:
        yield f"not bound, so never planned: {', '.join(unbound)}"
    actions: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for limit in limits:
        if limit.objects:
            actions[limit.why, limit.objects].append(limit.action)
    for (why, objects), names in actions.items():
        yield f"no {', '.join(names)} with what {why}: {shortened(list(objects), _NAMED)}"


def _telling(robot: Robot) -> str:
    if not robot.tell:
        return "add 'tell' to send alerts and questions to a speaker or a phone"
    return f"alerts and questions go to: {', '.join(call.name for call in robot.tell)}"


def _unchecked(robot: Robot) -> list[str]:
    packages = ", ".join(robot.uninstalled())
    return [f"not installed here, so their fields are not checked: {packages}"] * bool(packages)
