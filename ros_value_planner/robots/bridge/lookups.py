"""The functions by which an expression asks about the robot's surroundings."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from ros_value_planner.errors import unknown
from ros_value_planner.files import folded
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.robots.bridge.expressions import (
    Functions,
    NotYetError,
    UnreadableError,
    number,
)
from ros_value_planner.robots.site.frames import FrameError, Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.robots.site.site_file import Region, Site
from ros_value_planner.world.facts import Amounts

Stamped = Mapping[str, Any]

# A thing is put down this far from an edge, and from other things.
_EDGE, _GAP = 0.08, 0.15
_SPOTS_PER_SIDE = 25


@dataclass
class Lookups:
    site: Site = field(default_factory=Site)
    base: str = ""
    frames: Frames = field(default_factory=Frames)
    sighted: Callable[[], Mapping[str, Pose]] = dict
    messages: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    parameters: Amounts = field(default_factory=dict)
    # The gripper hides a thing just when it is being lifted.
    _last_seen: dict[str, Pose] = field(default_factory=dict, init=False)
    # So that a step retreats from the spot at which it let go.
    _spots: dict[Region, Stamped] = field(default_factory=dict, init=False)

    def functions(self) -> Functions:
        poses = self.pose, self.seen, self.spot, self.offset, self.facing, self.in_frame
        own: tuple[Callable[..., Any], ...] = (*poses, self.latest, self.retry)
        return {function.__name__: function for function in own}

    def pose(self, name: str) -> Stamped:
        if (saved := self.site.poses.get(folded(str(name)))) is None:
            raise UnreadableError(unknown("pose", str(name), self.site.poses))
        return saved[0].stamped(saved[1])

    def seen(self, name: str) -> Stamped:
        if (pose := self.sighted().get(name) or self._last_seen.get(name)) is None:
            raise NotYetError(f"{name} has not been seen", ErrorType.OBJECT_NOT_FOUND)
        self._last_seen[name] = pose
        return pose.stamped(self.site.frame)

    def spot(self, name: str, inside: Any = None) -> Stamped:
        """The free place on it, or in it, that is nearest to where the robot stands for it."""
        if (region := self.site.region_of(name, inside)) is None:
            raise UnreadableError(f"{name} has no region in the site file")
        if region not in self._spots:
            self._spots[region] = self._free_spot(region)
        return self._spots[region]

    def _free_spot(self, region: Region) -> Stamped:
        name = region.holder
        area = region.outline.buffer(-_EDGE) or region.outline.representative_point()
        left, low, right, high = area.bounds
        axes = np.linspace(left, right, _SPOTS_PER_SIDE), np.linspace(low, high, _SPOTS_PER_SIDE)
        spots = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        spots = spots[shapely.intersects_xy(area, spots[:, 0], spots[:, 1])]
        for other in self.sighted().values():
            if not (region.is_inside or region.distance_to(other.position)):
                spots = spots[np.linalg.norm(spots - other.position[:2], axis=1) >= _GAP]
        if not len(spots):
            raise UnreadableError(f"there is no room on {name}")
        standing = None if region.is_inside else self.site.standing_at(name)
        near = standing.position[:2] if standing else spots.mean(axis=0)
        x, y = spots[np.linalg.norm(spots - near, axis=1).argmin()]
        return Pose.at(x, y, region.height).stamped(self.site.frame)

    def offset(
        self,
        pose: Stamped,
        x: Any = 0,
        y: Any = 0,
        z: Any = 0,
        roll: Any = 0,
        pitch: Any = 0,
        yaw: Any = 0,
    ) -> Stamped:
        """Along the pose's own axes."""
        shift = Pose.at(*map(number, (x, y, z, roll, pitch, yaw)))
        return (Pose.of(pose) @ shift).stamped(_frame_of(pose))

    def facing(self, pose: Stamped, degrees: Any = 0) -> Stamped:
        """The same point, level, with its x axis pointing away from the robot."""
        point = Pose.of(pose).position
        east, north, _ = point - self._locate(self.base, _frame_of(pose)).position
        yaw = math.atan2(north, east) + math.radians(number(degrees))
        return Pose.at(point[0], point[1], point[2], yaw=yaw).stamped(_frame_of(pose))

    def in_frame(self, pose: Stamped, frame: str) -> Stamped:
        return (self._locate(_frame_of(pose), frame) @ Pose.of(pose)).stamped(frame)

    def latest(self, topic: str) -> Mapping[str, Any]:
        if topic not in self.messages:
            raise NotYetError(f"nothing has come on '{topic}'")
        return self.messages[topic]

    def retry(self, name: str) -> float:
        return self.parameters.get(name, 0.0)

    def _locate(self, frame: str, within: str) -> Pose:
        try:
            return self.frames.locate(frame, within)
        except FrameError as error:
            raise NotYetError(str(error)) from None


class Anywhere(Lookups):
    """For checking that a message has the right shape."""

    def pose(self, name: str) -> Stamped:
        return Pose.at().stamped("map")

    def seen(self, name: str) -> Stamped:
        return self.pose(name)

    def spot(self, name: str, inside: Any = None) -> Stamped:
        return self.pose(name)

    def _locate(self, frame: str, within: str) -> Pose:
        return Pose.at()


def _frame_of(pose: Stamped) -> str:
    return str(pose["header"]["frame_id"])
