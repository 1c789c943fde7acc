"""The robot's URDF, and the names and dimensions from it that the controllers need."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from ros_value_planner.files import config_folder, read_text
from ros_value_planner.robots.gazebo.bodies import Point

# The names of links.
BASE = "base_link"
HAND = "hand"

# The names of joints.
WHEELS = ("left_wheel", "right_wheel")
FINGERS = ("left_finger", "right_finger")
TURRET = "turret"
LIFT = "lift"
TELESCOPE = ("arm_1", "arm_2", "arm_3")

# Dimensions, in metres.
BASE_RADIUS = 0.24
WHEEL_RADIUS = 0.06
WHEEL_SEPARATION = 0.38
HEIGHT = 1.5
FINGER_TRAVEL = 0.11

# The range of the point between the fingers, measured from the centre of the base.
# The minimums are reached with every joint at zero.
MIN_REACH = 0.1
MAX_REACH = MIN_REACH + 0.9
MIN_HAND_HEIGHT = 0.01
MAX_HAND_HEIGHT = MIN_HAND_HEIGHT + 1.42

# The hook moves handles and switches. This is its offset from the point between the fingers.
HOOK_AHEAD = 0.17
HOOK_ABOVE = 0.15


@dataclass(frozen=True)
class Joint:
    """A joint of the URDF."""

    name: str
    kind: str
    parent: str
    child: str
    origin: Point
    axis: Point


@dataclass(frozen=True)
class Description:
    """The URDF file, with its text and its joints."""

    path: Path
    text: str
    joints: tuple[Joint, ...]

    @property
    def movable_joints(self) -> list[str]:
        return [joint.name for joint in self.joints if joint.kind != "fixed"]


def load_description() -> Description:
    """Read the bundled robot.urdf."""
    path = config_folder() / "robot.urdf"
    text = read_text(path)
    elements = ElementTree.fromstring(text).findall("joint")
    return Description(path, text, joints=tuple(_read_joint(element) for element in elements))


def _read_joint(element: ElementTree.Element) -> Joint:
    attributes = {child.tag: child.attrib for child in element}

    def vector(tag: str) -> Point:
        text = attributes.get(tag, {}).get("xyz", "0 0 0")
        x, y, z = map(float, text.split())
        return x, y, z

    return Joint(
        name=element.attrib["name"],
        kind=element.attrib["type"],
        parent=attributes["parent"]["link"],
        child=attributes["child"]["link"],
        origin=vector("origin"),
        axis=vector("axis"),
    )
