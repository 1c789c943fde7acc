"""What a bound robot cannot do, for the planner to leave out."""

import math
from collections.abc import Callable, Iterator, Mapping

import shapely

from ros_value_planner.messages.robot import Limit
from ros_value_planner.robots.bridge.calls import Call
from ros_value_planner.robots.bridge.robot import Binding, Evidence, Robot
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.robots.site.site_file import Region
from ros_value_planner.world.facts import Amounts, Fact, SceneObject, is_variable
from ros_value_planner.world.state import State

UNBOUND = "no skill is bound to it"

_Test = tuple[str, str, Callable[[SceneObject], object]]


def limits_of(robot: Robot, belief: State, sighted: Mapping[str, Pose]) -> tuple[Limit, ...]:
    universe = belief.universe
    limits = [
        Limit(name, why=UNBOUND) for name in universe.domain.actions if name not in robot.bindings
    ]
    for name, binding in robot.bindings.items():
        if needs := binding.entry.needs:
            limits.append(Limit(name, needs=needs, why=f"it needs {needs}"))
        for parameter, why, is_beyond in _tests(robot, binding, belief, sighted):
            members = universe.members[binding.action.parameters[parameter]]
            if objects := tuple(m for m in members if is_beyond(universe.objects[m])):
                limits.append(Limit(name, parameter, objects, why=why))
    return tuple(dict.fromkeys(limits))


def deadlines_of(robot: Robot) -> Amounts:
    """A call may first wait `within` for what it needs to be seen, and so may the effects."""

    def seconds(binding: Binding, *calls: Call) -> float:
        return sum(call.entry.deadline + binding.entry.within for call in calls)

    owed = max((seconds(b, *b.before_next) for b in robot.bindings.values()), default=0)
    return {
        name: owed + seconds(binding, *binding.calls, *binding.stop) + binding.entry.within
        for name, binding in robot.bindings.items()
    }


def _tests(
    robot: Robot, binding: Binding, belief: State, sighted: Mapping[str, Pose]
) -> Iterator[_Test]:
    site, seeing = robot.site, robot.file.detections
    kinds = set(seeing.classes.values()) if seeing else set()
    lacks: dict[str, tuple[str, Callable[[SceneObject], object]]] = {
        "pose": ("has no saved pose", lambda thing: thing.name not in site.poses),
        "spot": ("has no region", lambda thing: not site.region_of(thing.name)),
        "seen": ("cannot be detected", lambda thing: thing.kind not in kinds),
    }
    for expression in binding.expressions():
        for function, subject in expression.lookups:
            if function in lacks and subject in binding.action.parameters:
                yield subject, *lacks[function]

    def is_heavy(thing: SceneObject) -> bool:
        return site.masses.get(thing.name, site.masses.get(thing.kind, 0)) > robot.file.payload

    for parameter in binding.entry.lifts:
        yield parameter, "is too heavy", is_heavy
    for parameter in binding.entry.reaches:
        yield (
            parameter,
            "is out of reach",
            lambda t: not _is_in_reach(robot, t.name, belief, sighted),
        )
    for effect in binding.effects():
        evidence = robot.evidence(binding, effect.name)
        for index, term in enumerate(effect.arguments):
            if term not in binding.action.parameters:
                continue
            if evidence is Evidence.CHECKED_BY_LOOKING:
                yield term, *lacks["spot" if index else "seen"]
            elif evidence is Evidence.SENSED:
                named = {
                    r.subject.arguments[index]
                    for r in robot.readings
                    if r.subject.name == effect.name
                }
                if not any(map(is_variable, named)):
                    yield term, f"has no sensor for {effect.name}", _is_not_among(named)


def _is_not_among(names: set[str]) -> Callable[[SceneObject], bool]:
    return lambda thing: thing.name not in names


def _region_holding(robot: Robot, name: str, belief: State) -> Region | None:
    seeing = robot.file.detections
    for region in robot.site.regions:
        relation = seeing and (seeing.inside if region.is_inside else seeing.on)
        if relation and Fact(relation, (name, region.holder)) in belief.facts:
            return region
    return None


def _is_in_reach(robot: Robot, name: str, belief: State, sighted: Mapping[str, Pose]) -> bool:
    """What has not been seen, and neither has a region nor is in one, is taken to be."""
    site, reach = robot.site, robot.file.reach
    shape: shapely.Geometry
    if pose := sighted.get(name):
        region, height = site.region_at(pose.position), float(pose.position[2])
        shape = shapely.Point(pose.position[:2])
    elif region := site.region_of(name) or _region_holding(robot, name, belief):
        height, shape = region.height, region.outline
    else:
        return True
    standing = site.standing_at(region.holder) if region else None
    distance = shape.distance(shapely.Point(standing.position[:2])) if standing else -math.inf
    return reach.lowest <= height <= reach.highest and distance <= reach.radius
