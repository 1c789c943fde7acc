"""Works out a robot's capabilities: the steps that it cannot do, and each skill's deadline."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import shapely

from ros_value_planner.messages.robot import Limit
from ros_value_planner.robots.bridge.calls import Call
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.expressions import EvaluationError, Expression, as_bool
from ros_value_planner.robots.bridge.robot import Binding, Evidence, Robot
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.robots.site.site_file import Region
from ros_value_planner.world.facts import Amounts, Fact, SceneObject, is_variable
from ros_value_planner.world.pddl.domain import Action
from ros_value_planner.world.state import State, Universe

UNBOUND = "no skill is bound to it"
# How long a person has to say that the robot may go on without a `before_next` call.
WAIVER_SECONDS = 30.0


class _Exclusion(NamedTuple):
    """A reason why some objects cannot be the value of an action's parameter."""

    parameter: str
    why: str
    applies_to: Callable[[SceneObject], bool]


def limits_of(robot: Robot, belief: State, sighted: Mapping[str, Pose]) -> tuple[Limit, ...]:
    """Return what the planner must leave out, given the robot file and the detected poses."""
    universe = belief.universe
    limits = [
        Limit(name, why=UNBOUND) for name in universe.domain.actions if name not in robot.bindings
    ]
    for name, binding in robot.bindings.items():
        if needs := binding.entry.needs:
            limits.append(Limit(name, needs=needs, why=f"it needs {needs}"))
        exclusions = itertools.chain(
            _lookup_exclusions(robot, binding),
            _physical_exclusions(robot, binding, belief, sighted),
            _sensing_exclusions(robot, binding),
        )
        for parameter, why, applies_to in exclusions:
            members = universe.members[binding.action.parameters[parameter]]
            objects = tuple(member for member in members if applies_to(universe.objects[member]))
            if objects:
                limits.append(Limit(name, parameter, objects, why=why))
    return tuple(dict.fromkeys(limits))


def limits_for_missing_servers(
    robot: Robot, endpoints: Endpoints, universe: Universe
) -> tuple[Limit, ...]:
    """Return what the planner must leave out while some of the robot's servers are missing."""
    limits: list[Limit] = []
    for name, binding in robot.bindings.items():
        for call in binding.all_calls:
            if server := endpoints.missing_server(call, name):
                limits += _limits_without_server(call, binding.action, server, universe)
    return tuple(dict.fromkeys(limits))


def skill_deadlines(robot: Robot) -> Amounts:
    """Return the longest time that each skill can take, in seconds.

    A skill may first have to make an earlier step's `before_next` calls. Each call may wait
    `within` seconds for its inputs to be seen, and the skill waits as long for its effects.
    """

    def seconds_for(binding: Binding, calls: tuple[Call, ...]) -> float:
        return sum(call.entry.deadline + binding.entry.within for call in calls)

    bindings = robot.bindings
    before = max((seconds_for(each, each.before_next) for each in bindings.values()), default=0)
    before += WAIVER_SECONDS if before else 0
    return {
        name: before + seconds_for(binding, binding.calls + binding.stop) + binding.entry.within
        for name, binding in bindings.items()
    }


def _lookup_exclusions(robot: Robot, binding: Binding) -> Iterator[_Exclusion]:
    """Exclude the objects for which `pose`, `spot` or `seen` would have no answer."""
    for expression in binding.expressions():
        for function, argument in expression.lookups:
            if argument not in binding.action.parameters:
                continue
            if function == "pose":
                yield _without_pose(robot, argument)
            elif function == "spot":
                yield _without_region(robot, argument)
            elif function == "seen":
                yield _undetectable(robot, argument)


def _physical_exclusions(
    robot: Robot, binding: Binding, belief: State, sighted: Mapping[str, Pose]
) -> Iterator[_Exclusion]:
    """Exclude the objects that the robot cannot lift or reach."""
    masses = robot.site.masses

    def is_too_heavy(thing: SceneObject) -> bool:
        return masses.get(thing.name, masses.get(thing.kind, 0)) > robot.file.payload

    def is_out_of_reach(thing: SceneObject) -> bool:
        return not _is_in_reach(robot, thing.name, belief, sighted)

    for parameter in binding.entry.lifts:
        yield _Exclusion(parameter, "is too heavy", is_too_heavy)
    for parameter in binding.entry.reaches:
        yield _Exclusion(parameter, "is out of reach", is_out_of_reach)


def _sensing_exclusions(robot: Robot, binding: Binding) -> Iterator[_Exclusion]:
    """Exclude the objects for which an effect of the action could not be checked."""
    for effect in binding.effects():
        evidence = robot.evidence_for_predicate(binding, effect.name)
        subjects = [each.subject for each in robot.readings if each.subject.name == effect.name]
        for index, term in enumerate(effect.arguments):
            if term not in binding.action.parameters:
                continue
            if evidence is Evidence.CHECKED_BY_LOOKING:
                # The first argument is the item, and the second is the fixture that holds it.
                yield _undetectable(robot, term) if index == 0 else _without_region(robot, term)
            elif evidence is Evidence.SENSED:
                sensed = {subject.arguments[index] for subject in subjects}
                if not any(is_variable(name) for name in sensed):
                    yield _without_sensor(term, effect.name, sensed)


def _without_pose(robot: Robot, parameter: str) -> _Exclusion:
    poses = robot.site.poses
    return _Exclusion(parameter, "has no saved pose", lambda thing: thing.name not in poses)


def _without_region(robot: Robot, parameter: str) -> _Exclusion:
    site = robot.site
    return _Exclusion(parameter, "has no region", lambda thing: not site.region_of(thing.name))


def _undetectable(robot: Robot, parameter: str) -> _Exclusion:
    detections = robot.file.detections
    kinds = set(detections.classes.values()) if detections else set()
    return _Exclusion(parameter, "cannot be detected", lambda thing: thing.kind not in kinds)


def _without_sensor(parameter: str, predicate: str, sensed: set[str]) -> _Exclusion:
    why = f"has no sensor for {predicate}"
    return _Exclusion(parameter, why, lambda thing: thing.name not in sensed)


def _region_holding(robot: Robot, name: str, belief: State) -> Region | None:
    detections = robot.file.detections
    if detections is None:
        return None
    for region in robot.site.regions:
        predicate = detections.inside if region.is_inside else detections.on
        if predicate and Fact(predicate, (name, region.holder)) in belief.facts:
            return region
    return None


def _is_in_reach(robot: Robot, name: str, belief: State, sighted: Mapping[str, Pose]) -> bool:
    """Return whether the hand can get to an object. One of unknown position counts as in reach."""
    site = robot.site
    shape: shapely.Geometry
    if pose := sighted.get(name):
        region = site.region_at(pose.position)
        height = float(pose.position[2])
        shape = shapely.Point(pose.position[:2])
    else:
        region = site.region_of(name) or _region_holding(robot, name, belief)
        if region is None:
            return True
        height = region.height
        shape = region.outline
    standing = site.standing_pose(region.holder) if region else None
    distance = shape.distance(shapely.Point(standing.position[:2])) if standing else -math.inf
    reach = robot.file.reach
    return reach.lowest <= height <= reach.highest and distance <= reach.radius


def _limits_without_server(
    call: Call, action: Action, server: str, universe: Universe
) -> list[Limit]:
    """Exclude only those objects for which the call is certain to be made."""
    whole_action = Limit(action.name, why=f"its server '{server}' is missing")
    if call.when is None:
        return [whole_action]
    # A limit can name at most two parameters.
    parameters = [name for name in action.parameters if name in call.when.names][:2]
    members = [universe.members[action.parameters[name]] for name in parameters]
    excluded = [
        objects
        for objects in itertools.product(*members)
        if _certainly_holds(call.when, dict(zip(parameters, objects, strict=True)))
    ]
    if not excluded:
        return []
    if not parameters:
        return [whole_action]
    why = f"needs the server '{server}', which is missing"
    if len(parameters) == 1:
        return [Limit(action.name, parameters[0], tuple(name for (name,) in excluded), why=why)]
    partners: dict[str, list[str]] = defaultdict(list)
    for first, second in excluded:
        partners[first].append(second)
    return [
        Limit(
            action.name,
            parameter=parameters[0],
            objects=(first,),
            why=why,
            other_parameter=parameters[1],
            other_objects=tuple(others),
        )
        for first, others in partners.items()
    ]


def _certainly_holds(condition: Expression, arguments: Mapping[str, str]) -> bool:
    """Return False also if the condition needs a result or a sensor, which are not known yet."""
    try:
        return as_bool(condition.evaluate(arguments, {}))
    except EvaluationError:
        return False
