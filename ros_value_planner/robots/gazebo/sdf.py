"""Writes a house as an SDF world. It uses only simple shapes, so Gazebo downloads nothing."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import shapely
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo.bodies import Body, Frame, MovingPart, Part, Point, Point2D
from ros_value_planner.robots.gazebo.catalogue import Shape
from ros_value_planner.robots.gazebo.floor_plan import Passage, Rectangle
from ros_value_planner.robots.gazebo.house import House

WORLD = "home"
STEP_SECONDS = 0.01
# These model names have a dot, which the name of an object in the home cannot have.
ROBOT = "the.robot"
CAMERA = "the.camera"

CAMERA_TOPIC = "/camera"
CAMERA_PITCH = 1.2
FRAME_WIDTH = 640
FRAME_HEIGHT = 420
_FRAME_SECONDS = 0.5

# A crate is the obstacle with which a scenario blocks a passage.
CRATE = Part(size=(0.5, 0.7, 0.6), centre=(0, 0, 0), colour=(0.85, 0.45, 0.1))
# A crate stands this far from its doorway, on the side to which no door opens.
CRATE_OFFSET = -0.35

ITEM_MASS = 0.2
_CRATE_MASS = 30
_FURNITURE_MASS = 50
_MOVING_PART_MASS = 2.0
_JOINT_EFFORT = 200


class StateVisual(NamedTuple):
    """A visual whose colour shows a state of its owner."""

    name: str
    owner: str
    part: Part


def crates(house: House) -> dict[str, Point]:
    """Return a crate for each passage, and where it is parked: outside, to the north."""
    north = max(room.north for room in house.rooms.values())
    return {f"crate.{i}": (i, north + 6, CRATE.size[2] / 2) for i in range(len(house.passages))}


def passage_of(house: House, crate: str) -> Passage:
    """Return the passage that this crate can block."""
    return house.passages[list(crates(house)).index(crate)]


def crate_for(house: House, passage: Passage) -> str:
    """Return the crate that can block this passage."""
    return list(crates(house))[house.passages.index(passage)]


def crate_outline(house: House, crate: str, at: Point2D) -> BaseGeometry:
    """Return the crate's outline when it stands at this point, aligned with its passage."""
    depth, width, _ = CRATE.size
    frame = Frame(*at, yaw=passage_of(house, crate).frame.yaw)
    return shapely.box(*Rectangle.ahead_of(frame, -depth / 2, depth / 2, width))


def to_linear_rgb(colour: Point) -> list[float]:
    """Convert an sRGB colour to the linear amounts of light that Gazebo expects."""
    return [level**2.2 for level in colour]


def state_visuals(house: House) -> Iterator[StateVisual]:
    """Yield each visual whose colour depends on a state."""
    links = [(name, "body", parts) for name, parts in house.items.items()]
    for body in house.bodies.values():
        links.append((body.name, "body", body.parts))
        for moving_part in body.moving_parts:
            links.append((body.name, _link_name(moving_part), moving_part.parts))
    for owner, link, parts in links:
        for index, part in enumerate(parts):
            if part.state_colours:
                yield StateVisual(f"{owner}/{link}/look_{index}", owner, part)


def world_text(house: House, description: Path, *, with_camera: bool) -> str:
    """Return the SDF of the house, with the robot whose URDF file is `description`."""
    root = _element("sdf", version="1.9")
    world = _add(root, "world", name=WORLD)
    _add(world, "physics", {"max_step_size": STEP_SECONDS, "real_time_factor": 0}, type="ignored")
    _add_systems(world, with_camera=with_camera)
    _add_house(world, house)
    for name, position in crates(house).items():
        _add_loose_model(world, name, position, [CRATE], _CRATE_MASS)
    robot = {"uri": description.absolute(), "name": ROBOT, "pose": _pose(house.robot_start)}
    _add(world, "include", robot)
    if with_camera:
        _add_camera(world)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode")


def empty_world_text(house: House) -> str:
    """Return the SDF of the house with no robot. It runs in real time, and has sensors."""
    root = _element("sdf", version="1.9")
    world = _add(root, "world", name=WORLD)
    _add(world, "physics", {"max_step_size": 0.003, "real_time_factor": 1}, type="ignored")
    _add_system(world, "physics", "Physics", {})
    _add_system(world, "user-commands", "UserCommands", {})
    _add_system(world, "scene-broadcaster", "SceneBroadcaster", {})
    _add_system(world, "sensors", "Sensors", {"render_engine": "ogre2"})
    _add_system(world, "imu", "Imu", {})
    _add_house(world, house)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode")


def _add_house(world: Element, house: House) -> None:
    _add_surroundings(world, house)
    for body in house.bodies.values():
        _add_body(world, body, house)
    for name, parts in house.items.items():
        _add_loose_model(world, name, house.start_positions[name], parts, ITEM_MASS)


def _add_system(world: Element, file: str, name: str, settings: dict[str, Any]) -> None:
    filename = f"gz-sim-{file}-system"
    _add(world, "plugin", settings, filename=filename, name=f"gz::sim::systems::{name}")


def _add_systems(world: Element, *, with_camera: bool) -> None:
    add_system = partial(_add_system, world)
    engine = {"filename": "gz-physics-bullet-featherstone-plugin"}
    add_system("physics", "Physics", {"engine": engine})
    add_system("user-commands", "UserCommands", {})
    # With this rate, poses are published at every step, however fast the simulation runs.
    add_system("scene-broadcaster", "SceneBroadcaster", {"dynamic_pose_hertz": 10**9})
    add_system("apply-link-wrench", "ApplyLinkWrench", {})
    if with_camera:
        add_system("sensors", "Sensors", {"render_engine": "ogre2"})


def _add_surroundings(world: Element, house: House) -> None:
    """Add the sky, the sun and the ground."""
    sky = {"ambient": (1, 1, 1), "background": (0.8, 0.87, 0.93), "shadows": False, "grid": False}
    _add(world, "scene", sky)
    sun = {
        "diffuse": (1, 1, 0.95),
        "intensity": 1.3,
        "direction": (0.3, 0.5, -0.8),
        "cast_shadows": False,
    }
    _add(world, "light", sun, name="sun", type="directional")
    ground = Part((200, 200, 1), (0, 0, -0.5), colour=None)
    lawn = Part((200, 200, 0.1), (0, 0, -0.07), colour=(0.55, 0.68, 0.48), is_solid=False)
    _add_body(world, Body("the.ground", (ground, lawn)), house)


def _add_camera(world: Element) -> None:
    model = _add(world, "model", {"static": True}, name=CAMERA)
    link = _add(model, "link", name="body")
    image = {"width": FRAME_WIDTH, "height": FRAME_HEIGHT, "format": "R8G8B8"}
    camera = {"horizontal_fov": 0.95, "image": image, "clip": {"near": 0.5, "far": 60}}
    sensor = {"topic": CAMERA_TOPIC, "update_rate": 1 / _FRAME_SECONDS, "camera": camera}
    _add(link, "sensor", sensor, name="camera", type="camera")


def _link_name(moving_part: MovingPart) -> str:
    return f"{moving_part.predicate}_part"


def _pose(frame: Frame) -> tuple[float, ...]:
    return (frame.x, frame.y, 0, 0, 0, frame.yaw)


def _add_body(world: Element, body: Body, house: House) -> None:
    settings = {"static": not body.moving_parts, "pose": _pose(body.frame)}
    model = _add(world, "model", settings, name=body.name)
    _add_link(model, "body", body.parts, _FURNITURE_MASS, inertia_box=(1, 1, 1))
    if body.moving_parts:
        _add(model, "joint", {"parent": "world", "child": "body"}, name="anchor", type="fixed")
    for moving_part in body.moving_parts:
        _add_moving_part(model, moving_part, house.start_joints[body.joint(moving_part)])


def _add_moving_part(model: Element, moving_part: MovingPart, start: float) -> None:
    """Add a link and its joint, with the joint at the position `start`.

    Gazebo takes every joint in the file to be at zero. So the link is written where it is at the
    start, and the joint's limits are shifted to match.
    """
    name = _link_name(moving_part)
    link = _add_link(model, name, moving_part.parts, _MOVING_PART_MASS, inertia_box=(0.5, 0.5, 0.5))
    translation = moving_part.transform((0, 0, 0), start)
    angle = start if moving_part.hinge else 0
    rotation = [angle * component for component in moving_part.axis]
    _add(link, "pose", (*translation, *rotation))
    _add(link, "gravity", False)

    origin = moving_part.hinge or (0, 0, 0)
    limit = {
        "lower": -start - 0.01,
        "upper": moving_part.travel - start + 0.01,
        "effort": _JOINT_EFFORT,
    }
    joint = {
        "parent": "body",
        "child": name,
        "pose": (*origin, 0, 0, 0),
        "axis": {"xyz": moving_part.axis, "limit": limit},
    }
    joint_type = "revolute" if moving_part.hinge else "prismatic"
    _add(model, "joint", joint, name=moving_part.predicate, type=joint_type)


def _add_loose_model(
    world: Element, name: str, position: Point, parts: Sequence[Part], mass: float
) -> None:
    """Add a model that is free to move: an item or a crate."""
    model = _add(world, "model", {"pose": (*position, 0, 0, 0)}, name=name)
    x, y, z = (max(side, 0.08) for side in parts[0].size)
    _add_link(model, "body", parts, mass, inertia_box=(x, y, z))


def _add_link(
    model: Element, name: str, parts: Sequence[Part], mass: float, *, inertia_box: Point
) -> Element:
    """Add a link that has the inertia of a uniform box of the size `inertia_box`."""
    x, y, z = (mass * side**2 / 12 for side in inertia_box)
    inertial = {"mass": mass, "inertia": {"ixx": y + z, "iyy": x + z, "izz": x + y}}
    link = _add(model, "link", {"inertial": inertial}, name=name)
    # With any torsional friction, this physics engine lets nothing turn on the spot.
    friction = {"bullet": {"friction": 1, "rolling_friction": 0}, "torsional": {"coefficient": 0}}
    for index, part in enumerate(parts):
        pitch = math.pi / 2 if part.shape is Shape.DISC else 0
        shape = {"pose": (*part.centre, 0, pitch, 0), "geometry": _geometry(part)}
        if part.is_solid:
            collision = shape | {"surface": {"friction": friction}}
            _add(link, "collision", collision, name=f"solid_{index}")
        if part.colour:
            rgba = (*to_linear_rgb(part.colour), 1)
            visual = shape | {"material": {"ambient": rgba, "diffuse": rgba}}
            _add(link, "visual", visual, name=f"look_{index}")
    return link


def _geometry(part: Part) -> dict[str, Any]:
    x, y, z = part.size
    match part.shape:
        case Shape.BOX:
            return {"box": {"size": part.size}}
        case Shape.CYLINDER:
            return {"cylinder": {"radius": x / 2, "length": z}}
        case Shape.DISC:
            return {"cylinder": {"radius": z / 2, "length": x}}
        case Shape.BALL:
            return {"ellipsoid": {"radii": (x / 2, y / 2, z / 2)}}


def _element(tag: str, content: Any = None, **attributes: str) -> Element:
    """Return an XML element. A dict becomes its children, and a tuple becomes a row of numbers."""
    element = Element(tag, attributes)
    if isinstance(content, dict):
        element.extend(_element(child_tag, value) for child_tag, value in content.items())
    elif isinstance(content, tuple):
        element.text = " ".join(f"{number:.6g}" for number in content)
    elif isinstance(content, bool):
        element.text = str(content).lower()
    elif content is not None:
        element.text = str(content)
    return element


def _add(parent: Element, tag: str, content: Any = None, **attributes: str) -> Element:
    """Append a new element to `parent`, and return the new element."""
    child = _element(tag, content, **attributes)
    parent.append(child)
    return child
