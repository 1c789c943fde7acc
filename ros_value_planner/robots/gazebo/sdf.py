"""Writing a house as an SDF world. It uses plain shapes only, so nothing is downloaded."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import shapely
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo.bodies import Body, Frame, Mover, Part, Point, Spot
from ros_value_planner.robots.gazebo.catalogue import Shape
from ros_value_planner.robots.gazebo.floor_plan import Passage, Rectangle
from ros_value_planner.robots.gazebo.house import House

WORLD, STEP_SECONDS, ITEM_MASS = "home", 0.01, 0.2
# No object's name has a dot.
ROBOT, CAMERA, CAMERA_TOPIC = "the.robot", "the.camera", "/camera"
CRATE = Part((0.5, 0.7, 0.6), (0, 0, 0), (0.85, 0.45, 0.1))
# From its doorway, on the side to which no door opens.
CRATE_SETBACK = -0.35
FRAME_SECONDS, CAMERA_PITCH = 0.5, 1.2
FRAME_WIDTH, FRAME_HEIGHT = 640, 420
_MOVER_MASS, _EFFORT = 2.0, 200
_SYSTEMS = {
    "physics": "Physics",
    "user-commands": "UserCommands",
    "scene-broadcaster": "SceneBroadcaster",
    "apply-link-wrench": "ApplyLinkWrench",
}


def crates(house: House) -> dict[str, Point]:
    """One for each passage, and where it waits: outside, to the north."""
    north = max(room.north for room in house.rooms.values())
    return {f"crate.{i}": (i, north + 6, CRATE.size[2] / 2) for i in range(len(house.passages))}


def passage_of(house: House, crate: str) -> Passage:
    return house.passages[[*crates(house)].index(crate)]


def crate_outline(house: House, crate: str, at: Spot) -> BaseGeometry:
    (depth, width, _), frame = CRATE.size, Frame(*at, passage_of(house, crate).frame.yaw)
    return shapely.box(*Rectangle.ahead_of(frame, -depth / 2, depth / 2, width))


def linear(colour: Point) -> list[float]:
    """Gazebo takes amounts of light, where a colour's name gives sRGB."""
    return [level**2.2 for level in colour]


def painted(house: House) -> Iterator[tuple[str, str, Part]]:
    """Each part that shows a state, with its visual's name and its owner."""
    links = [(name, "body", parts) for name, parts in house.items.items()]
    for body in house.bodies.values():
        links.append((body.name, "body", body.parts))
        links += [(body.name, _link_of(mover), mover.parts) for mover in body.movers]
    for name, link, parts in links:
        yield from ((f"{name}/{link}/look_{i}", name, p) for i, p in enumerate(parts) if p.when)


def world_text(house: House, description: Path, *, with_camera: bool) -> str:
    world = _element("world", name=WORLD)
    _add(world, "physics", {"max_step_size": STEP_SECONDS, "real_time_factor": 0}, type="ignored")
    systems = _SYSTEMS | ({"sensors": "Sensors"} if with_camera else {})
    settings = {
        "physics": {"engine": {"filename": "gz-physics-bullet-featherstone-plugin"}},
        "scene-broadcaster": {"dynamic_pose_hertz": 10**9},  # at every step, however fast
        "sensors": {"render_engine": "ogre2"},
    }
    for file, name in systems.items():
        names = {"filename": f"gz-sim-{file}-system", "name": f"gz::sim::systems::{name}"}
        _add(world, "plugin", settings.get(file, {}), **names)
    sky = {"ambient": (1, 1, 1), "background": (0.8, 0.87, 0.93), "shadows": False}
    _add(world, "scene", sky | {"grid": False})
    sun = {
        "diffuse": (1, 1, 0.95),
        "intensity": 1.3,
        "direction": (0.3, 0.5, -0.8),
        "cast_shadows": False,
    }
    _add(world, "light", sun, name="sun", type="directional")
    ground = Part((200, 200, 1), (0, 0, -0.5), None)
    lawn = Part((200, 200, 0.1), (0, 0, -0.07), (0.55, 0.68, 0.48), is_solid=False)
    _add_body(world, Body("the.ground", (ground, lawn)), house)
    for body in house.bodies.values():
        _add_body(world, body, house)
    for name, parts in house.items.items():
        _add_loose(world, name, house.positions[name], parts, ITEM_MASS)
    for name, at in crates(house).items():
        _add_loose(world, name, at, [CRATE], 30)
    pose = house.start.x, house.start.y, 0, 0, 0, house.start.yaw
    _add(world, "include", {"uri": description.absolute(), "name": ROBOT, "pose": pose})
    if with_camera:
        _add_camera(world)
    root = _element("sdf", version="1.9")
    root.append(world)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode")


def _add_camera(world: Element) -> None:
    model = _add(world, "model", {"static": True}, name=CAMERA)
    image = {"width": FRAME_WIDTH, "height": FRAME_HEIGHT, "format": "R8G8B8"}
    camera = {"horizontal_fov": 0.95, "image": image, "clip": {"near": 0.5, "far": 60}}
    sensor = {"topic": CAMERA_TOPIC, "update_rate": 1 / FRAME_SECONDS, "camera": camera}
    _add(_add(model, "link", name="body"), "sensor", sensor, name="camera", type="camera")


def _link_of(mover: Mover) -> str:
    return f"{mover.state}_part"


def _add_body(world: Element, body: Body, house: House) -> None:
    pose = body.frame.x, body.frame.y, 0, 0, 0, body.frame.yaw
    model = _add(world, "model", {"static": not body.movers, "pose": pose}, name=body.name)
    _add_link(model, "body", body.parts, 50, (1, 1, 1))
    if body.movers:
        _add(model, "joint", {"parent": "world", "child": "body"}, name="anchor", type="fixed")
    for mover in body.movers:
        # Gazebo takes a joint to be at zero in the file, so one that is not is drawn where it is.
        start, origin = house.joints[body.joint(mover)], mover.hinge or (0, 0, 0)
        link = _add_link(model, _link_of(mover), mover.parts, _MOVER_MASS, (0.5, 0.5, 0.5))
        turn = [start * share * bool(mover.hinge) for share in mover.axis]
        _add(link, "pose", (*mover.moved((0, 0, 0), start), *turn))
        _add(link, "gravity", False)
        limit = {"lower": -start - 0.01, "upper": mover.travel - start + 0.01, "effort": _EFFORT}
        joint = {"parent": "body", "child": _link_of(mover), "pose": (*origin, 0, 0, 0)}
        kind = "revolute" if mover.hinge else "prismatic"
        axis = {"axis": {"xyz": mover.axis, "limit": limit}}
        _add(model, "joint", joint | axis, name=mover.state, type=kind)


def _add_loose(world: Element, name: str, at: Point, parts: Iterable[Part], mass: float) -> None:
    model, parts = _add(world, "model", {"pose": (*at, 0, 0, 0)}, name=name), list(parts)
    x, y, z = (max(side, 0.08) for side in parts[0].size)
    _add_link(model, "body", parts, mass, (x, y, z))


def _add_link(
    model: Element, name: str, parts: Iterable[Part], mass: float, size: Point
) -> Element:
    x, y, z = (mass * side**2 / 12 for side in size)
    inertial = {"mass": mass, "inertia": {"ixx": y + z, "iyy": x + z, "izz": x + y}}
    link = _add(model, "link", {"inertial": inertial}, name=name)
    # With any torsional friction, this engine lets nothing turn on the spot.
    friction = {"bullet": {"friction": 1, "rolling_friction": 0}, "torsional": {"coefficient": 0}}
    for index, part in enumerate(parts):
        pose = (*part.at, 0, math.pi / 2 * (part.shape is Shape.DISC), 0)
        shape = {"pose": pose, "geometry": _geometry(part)}
        if part.is_solid:
            _add(
                link,
                "collision",
                shape | {"surface": {"friction": friction}},
                name=f"solid_{index}",
            )
        if part.colour:
            material = dict.fromkeys(("ambient", "diffuse"), (*linear(part.colour), 1))
            _add(link, "visual", shape | {"material": material}, name=f"look_{index}")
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
    element = Element(tag, attributes)
    if isinstance(content, dict):
        element.extend(_element(*child) for child in content.items())
    elif isinstance(content, tuple):
        element.text = " ".join(f"{number:.6g}" for number in content)
    elif content is not None:
        element.text = str(content).lower() if isinstance(content, bool) else str(content)
    return element


def _add(parent: Element, tag: str, content: Any = None, **attributes: str) -> Element:
    parent.append(child := _element(tag, content, **attributes))
    return child
