"""RViz markers: the fixed home, the scene as the robot has seen it, and the plan."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from scipy.spatial.transform import Rotation

from ros_value_planner.messages.plans import Plan
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Frame, Part, Point
from ros_value_planner.robots.gazebo.catalogue import Shape
from ros_value_planner.robots.gazebo.home import LiveHome
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.sight import Sight

MAP = "map"
_TYPES = {Shape.BOX: "CUBE", Shape.BALL: "SPHERE"}
_PLAN_COLOUR, _PLAN_HEIGHT, _LINE_HEIGHT = (1.0, 0.45, 0.05), 1.7, 0.18

Fields = dict[str, Any]


def pose_fields(point: Point, turn: Point = (0, 0, 0)) -> Fields:
    """`turn` is a rotation vector."""
    angle = math.hypot(*turn)
    share = math.sin(angle / 2) / angle if angle else 0.0
    quaternion = *(part * share for part in turn), math.cos(angle / 2)
    return {"position": _named("xyz", point), "orientation": _named("xyzw", quaternion)}


def of_home(house: House) -> Fields:
    """Without what moves, or shows a state."""
    return _array(
        _shape(body.name, part, part.colour, body.frame.to_world(part.at), _yaw(body.frame))
        for body in house.bodies.values()
        for part in body.parts
        if part.colour and not part.when
    )


def of_scene(home: LiveHome, sight: Sight) -> Fields:
    return _array(
        _shape(name, part, colour, point, turn)
        for name, part, point, turn in _changing_parts(home, sight)
        if (colour := part.colour_in(sight.belief.facts, name))
    )


def _changing_parts(home: LiveHome, sight: Sight) -> Iterator[tuple[str, Part, Point, Rotation]]:
    house, facts = home.house, sight.belief.facts
    for body in house.bodies.values():
        for part in (part for part in body.parts if part.when):
            yield body.name, part, body.frame.to_world(part.at), _yaw(body.frame)
        for mover in body.movers:
            angle = sight.joints[body.joint(mover)] * bool(mover.hinge)
            turn = _yaw(body.frame) * Rotation.from_rotvec([angle * share for share in mover.axis])
            yield from (
                (body.name, p, body.point(p.at, mover, sight.joints), turn) for p in mover.parts
            )
    placed = {fact.arguments[0] for fact in facts if fact.name in home.reader.of_places}
    for name, (x, y, z) in sight.positions.items():
        if name in placed:
            for part in house.items[name]:
                yield (
                    name,
                    part,
                    Frame(x, y).to_world((*part.at[:2], z + part.at[2])),
                    _yaw(Frame()),
                )
        elif name not in house.items and house.room_at(x, y):
            yield name, sdf.CRATE, (x, y, z), _yaw(sdf.passage_of(house, name).frame)


def of_plan(plan: Plan, home: LiveHome, sight: Sight) -> Fields:
    """A line through the steps, each with its number and name."""
    house, labels, points = home.house, [], [(*home.hardware.base[:2], _PLAN_HEIGHT)]
    spots = {name: body.frame[:2] for name, body in house.bodies.items()}
    spots |= {n: ((r.west + r.east) / 2, (r.south + r.north) / 2) for n, r in house.rooms.items()}
    spots |= {name: point[:2] for name, point in sight.positions.items()}
    for number, (action, _, _) in enumerate(plan.steps, 1):
        if (entry := home.catalogue.motions.get(action.name)) is None:
            continue
        binding = sight.belief.domain.actions[action.name].binding(action)
        x, y = spots.get(binding[entry.at], points[-1][:2])
        height = _PLAN_HEIGHT + _LINE_HEIGHT * (1 + points.count((x, y, _PLAN_HEIGHT)))
        points.append((x, y, _PLAN_HEIGHT))
        label = _marker("steps", "TEXT_VIEW_FACING", _PLAN_COLOUR, (0, 0, 0.15), (x, y, height))
        labels.append(label | {"text": f"{number}.{action.name}"})
    line = _marker("route", "LINE_STRIP", _PLAN_COLOUR, (0.03, 0, 0), (0, 0, 0))
    return _array(
        [line | {"points": [_named("xyz", p) for p in points]}, *labels] if labels else []
    )


def _yaw(frame: Frame) -> Rotation:
    return Rotation.from_rotvec((0, 0, frame.yaw))


def _shape(name: str, part: Part, colour: Point, point: Point, turn: Rotation) -> Fields:
    size = part.size
    if part.shape is Shape.DISC:
        size, turn = size[::-1], turn * Rotation.from_rotvec((0, math.pi / 2, 0))
    kind = _TYPES.get(part.shape, "CYLINDER")
    return _marker(name, kind, colour, size, point, turn.as_rotvec().tolist())


def _marker(
    name: str, kind: str, colour: Point, size: Point, point: Point, turn: Point = (0, 0, 0)
) -> Fields:
    look = {"type": kind, "color": _named("rgba", (*colour, 1)), "scale": _named("xyz", size)}
    return {"ns": name, "pose": pose_fields(point, turn)} | look


def _array(markers: Iterable[Fields]) -> Fields:
    """It replaces the one before it."""
    entries = enumerate([{"action": "DELETEALL"}, *markers])
    return {"markers": [m | {"id": index, "header": {"frame_id": MAP}} for index, m in entries]}


def _named(names: str, values: Iterable[float]) -> dict[str, float]:
    return dict(zip(names, values, strict=True))
