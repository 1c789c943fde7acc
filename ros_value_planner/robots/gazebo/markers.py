"""Builds RViz markers for the fixed home, the scene as the robot has seen it, and the plan."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scipy.spatial.transform import Rotation

from ros_value_planner.messages.plans import Plan
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Body, Joints, Part, Point
from ros_value_planner.robots.gazebo.catalogue import Shape
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.live_home import LiveHome
from ros_value_planner.robots.gazebo.perception import Perception

MAP_FRAME = "map"
_MARKER_TYPES = {
    Shape.BOX: "CUBE",
    Shape.BALL: "SPHERE",
    Shape.CYLINDER: "CYLINDER",
    Shape.DISC: "CYLINDER",
}
_PLAN_COLOUR = (1.0, 0.45, 0.05)
_PLAN_HEIGHT = 1.7
# The labels of steps at the same place are stacked this far apart.
_LABEL_SPACING = 0.18

# The fields of a ROS message, by name.
Fields = dict[str, Any]


class _PlacedPart(NamedTuple):
    """A part with its pose in the world."""

    owner: str
    part: Part
    position: Point
    rotation: Rotation


def pose_fields(position: Point, rotation_vector: Point = (0, 0, 0)) -> Fields:
    """Return a geometry_msgs/Pose."""
    angle = math.hypot(*rotation_vector)
    scale = math.sin(angle / 2) / angle if angle else 0.0
    x, y, z = (component * scale for component in rotation_vector)
    orientation = {"x": x, "y": y, "z": z, "w": math.cos(angle / 2)}
    return {"position": _xyz(position), "orientation": orientation}


def home_markers(house: House) -> Fields:
    """Return a MarkerArray of the parts that never move or change their colour."""
    return _marker_array(
        _part_marker(_place_fixed_part(body, part), part.colour)
        for body in house.bodies.values()
        for part in body.parts
        if part.colour and not part.state_colours
    )


def scene_markers(home: LiveHome, perception: Perception) -> Fields:
    """Return a MarkerArray of the parts that can change, as the robot last saw them."""
    parts: list[_PlacedPart] = []
    for body in home.house.bodies.values():
        parts += _changing_parts(body, perception.joints)
    parts += _item_and_crate_parts(home, perception)
    markers = []
    for placed in parts:
        if colour := placed.part.colour_in(perception.belief.facts, placed.owner):
            markers.append(_part_marker(placed, colour))
    return _marker_array(markers)


def plan_markers(plan: Plan, home: LiveHome, perception: Perception) -> Fields:
    """Return a MarkerArray with a line through the plan's steps, and a label for each step."""
    places = {name: body.frame[:2] for name, body in home.house.bodies.items()}
    places |= {name: room.centre for name, room in home.house.rooms.items()}
    places |= {name: point[:2] for name, point in perception.positions.items()}
    route = [home.hardware.base[:2]]
    labels = []
    for number, step in enumerate(plan.steps, start=1):
        action = step.action
        entry = home.catalogue.motions.get(action.name)
        if entry is None:
            continue
        binding = perception.belief.domain.actions[action.name].binding(action)
        x, y = places.get(binding[entry.at], route[-1])
        route.append((x, y))
        height = _PLAN_HEIGHT + _LABEL_SPACING * route.count((x, y))
        pose = pose_fields((x, y, height))
        label = _marker("steps", "TEXT_VIEW_FACING", _PLAN_COLOUR, scale=(0, 0, 0.15), pose=pose)
        label["text"] = f"{number}.{action.name}"
        labels.append(label)
    if not labels:
        return _marker_array([])
    origin = pose_fields((0, 0, 0))
    line = _marker("route", "LINE_STRIP", _PLAN_COLOUR, scale=(0.03, 0, 0), pose=origin)
    line["points"] = [_xyz((x, y, _PLAN_HEIGHT)) for x, y in route]
    return _marker_array([line, *labels])


def _place_fixed_part(body: Body, part: Part) -> _PlacedPart:
    return _PlacedPart(body.name, part, body.frame.to_world(part.centre), _about_z(body.frame.yaw))


def _changing_parts(body: Body, joints: Joints) -> Iterator[_PlacedPart]:
    """Yield the body's parts that move or change their colour."""
    for part in body.parts:
        if part.state_colours:
            yield _place_fixed_part(body, part)
    for moving_part in body.moving_parts:
        angle = joints[body.joint(moving_part)] if moving_part.hinge else 0.0
        opening = Rotation.from_rotvec([angle * component for component in moving_part.axis])
        rotation = _about_z(body.frame.yaw) * opening
        for part in moving_part.parts:
            position = body.to_world(part.centre, moving_part, joints)
            yield _PlacedPart(body.name, part, position, rotation)


def _item_and_crate_parts(home: LiveHome, perception: Perception) -> Iterator[_PlacedPart]:
    """Yield the parts of the items whose location is known, and the crates that are indoors."""
    house = home.house
    located_items = {
        fact.arguments[0]
        for fact in perception.belief.facts
        if fact.name in home.fact_reader.location_predicates
    }
    for name, (x, y, z) in perception.positions.items():
        if name in located_items:
            for part in house.items[name]:
                dx, dy, dz = part.centre
                yield _PlacedPart(name, part, (x + dx, y + dy, z + dz), _about_z(0.0))
        elif name not in house.items and house.room_at(x, y):
            yaw = sdf.passage_of(house, name).frame.yaw
            yield _PlacedPart(name, sdf.CRATE, (x, y, z), _about_z(yaw))


def _about_z(yaw: float) -> Rotation:
    return Rotation.from_rotvec((0, 0, yaw))


def _part_marker(placed: _PlacedPart, colour: Point) -> Fields:
    scale = placed.part.size
    rotation = placed.rotation
    if placed.part.shape is Shape.DISC:  # A disc is a cylinder that lies on its side.
        scale = scale[::-1]
        rotation = rotation * Rotation.from_rotvec((0, math.pi / 2, 0))
    pose = pose_fields(placed.position, rotation.as_rotvec().tolist())
    return _marker(placed.owner, _MARKER_TYPES[placed.part.shape], colour, scale=scale, pose=pose)


def _marker(namespace: str, type_: str, colour: Point, *, scale: Point, pose: Fields) -> Fields:
    red, green, blue = colour
    return {
        "ns": namespace,
        "pose": pose,
        "type": type_,
        "color": {"r": red, "g": green, "b": blue, "a": 1},
        "scale": _xyz(scale),
    }


def _marker_array(markers: Iterable[Fields]) -> Fields:
    """Return a MarkerArray that replaces all earlier markers on its topic."""
    return {
        "markers": [
            marker | {"id": index, "header": {"frame_id": MAP_FRAME}}
            for index, marker in enumerate([{"action": "DELETEALL"}, *markers])
        ]
    }


def _xyz(point: Point) -> Fields:
    x, y, z = point
    return {"x": x, "y": y, "z": z}
