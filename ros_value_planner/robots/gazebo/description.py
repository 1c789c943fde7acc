"""The robot's URDF, and the measures that its controllers take from it."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from ros_value_planner.files import config_folder, read_text
from ros_value_planner.robots.gazebo.bodies import Point

BASE, HAND = "base_link", "hand"
WHEELS, FINGERS = ("left_wheel", "right_wheel"), ("left_finger", "right_finger")
TURRET, LIFT, TELESCOPE = "turret", "lift", ("arm_1", "arm_2", "arm_3")

BASE_RADIUS, WHEEL_RADIUS, TRACK, HEIGHT = 0.24, 0.06, 0.38, 1.5
# The point between the fingers, from the base's middle, with every joint at zero.
NEAREST, LOWEST = 0.1, 0.01
# The hook that works handles and switches is this far ahead of that point, and this far above.
HOOK_AHEAD, HOOK_ABOVE = 0.17, 0.15
FARTHEST, HIGHEST, FINGER_TRAVEL = NEAREST + 0.9, LOWEST + 1.42, 0.11


@dataclass(frozen=True)
class Joint:
    name: str
    kind: str
    parent: str
    child: str
    origin: Point
    axis: Point


@dataclass(frozen=True)
class Description:
    path: Path
    text: str
    joints: tuple[Joint, ...]

    @property
    def moving(self) -> list[str]:
        return [joint.name for joint in self.joints if joint.kind != "fixed"]


def load_description() -> Description:
    path = config_folder() / "robot.urdf"
    text = read_text(path)
    return Description(
        path, text, tuple(map(_joint, ElementTree.fromstring(text).findall("joint")))
    )


def _joint(element: ElementTree.Element) -> Joint:
    given = {child.tag: child.attrib for child in element}

    def vector(tag: str) -> Point:
        x, y, z = map(float, given.get(tag, {}).get("xyz", "0 0 0").split())
        return x, y, z

    ends = given["parent"]["link"], given["child"]["link"]
    return Joint(
        element.attrib["name"], element.attrib["type"], *ends, vector("origin"), vector("axis")
    )
