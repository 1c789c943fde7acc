"""The functions with which a robot file's expressions get poses and messages."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from ros_value_planner.errors import unknown
from ros_value_planner.files import fold_case
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.robots.bridge.expressions import (
    EvaluationError,
    Functions,
    NotYetKnownError,
    as_number,
)
from ros_value_planner.robots.site.frames import FrameError, Frames
from ros_value_planner.robots.site.poses import Pose
from ros_value_planner.robots.site.site_file import Region, Site
from ros_value_planner.world.facts import Amounts

PoseStamped = Mapping[str, Any]

# An item is put down at least this far from the edge, and this far from other items.
_EDGE_METRES = 0.08
_GAP_METRES = 0.15
_SPOTS_PER_SIDE = 25


@dataclass
class Lookups:
    """The functions for one step. Robot files use their names and their parameters' names."""

    site: Site = field(default_factory=Site)
    base_frame: str = ""
    frames: Frames = field(default_factory=Frames)
    sighted: Callable[[], Mapping[str, Pose]] = dict
    messages: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    parameters: Amounts = field(default_factory=dict)
    # Poses are remembered, because the gripper hides an item while it lifts it.
    _last_seen: dict[str, Pose] = field(default_factory=dict, init=False)
    # A step keeps its spot, so that the hand moves back from the place where it released the item.
    _spots: dict[Region, PoseStamped] = field(default_factory=dict, init=False)

    def functions(self) -> Functions:
        return {
            "pose": self.pose,
            "seen": self.seen,
            "spot": self.spot,
            "offset": self.offset,
            "facing": self.facing,
            "in_frame": self.in_frame,
            "latest": self.latest,
            "retry": self.retry,
        }

    def pose(self, name: str) -> PoseStamped:
        """Return a pose of the site file."""
        saved = self.site.poses.get(fold_case(str(name)))
        if saved is None:
            raise EvaluationError(unknown("pose", str(name), self.site.poses))
        pose, frame = saved
        return pose.stamped(frame)

    def seen(self, name: str) -> PoseStamped:
        """Return where an object was last detected."""
        pose = self.sighted().get(name) or self._last_seen.get(name)
        if pose is None:
            raise NotYetKnownError(f"{name} has not been seen", ErrorType.OBJECT_NOT_FOUND)
        self._last_seen[name] = pose
        return pose.stamped(self.site.frame)

    def spot(self, name: str, inside: Any = None) -> PoseStamped:
        """Return a free place on or in a fixture."""
        region = self.site.region_of(name, inside)
        if region is None:
            raise EvaluationError(f"{name} has no region in the site file")
        if region not in self._spots:
            self._spots[region] = self._free_spot(region)
        return self._spots[region]

    def _free_spot(self, region: Region) -> PoseStamped:
        """Return the free point nearest to where the robot stands, or else to the middle."""
        name = region.holder
        area = region.outline.buffer(-_EDGE_METRES) or region.outline.representative_point()
        left, bottom, right, top = area.bounds
        xs = np.linspace(left, right, _SPOTS_PER_SIDE)
        ys = np.linspace(bottom, top, _SPOTS_PER_SIDE)
        spots = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        spots = spots[shapely.intersects_xy(area, spots[:, 0], spots[:, 1])]
        for other in self.sighted().values():
            if not region.is_inside and region.distance_to(other.position) == 0:
                spots = spots[np.linalg.norm(spots - other.position[:2], axis=1) >= _GAP_METRES]
        if not len(spots):
            raise EvaluationError(f"there is no room on {name}")
        standing = None if region.is_inside else self.site.standing_pose(name)
        near = standing.position[:2] if standing else spots.mean(axis=0)
        x, y = spots[np.linalg.norm(spots - near, axis=1).argmin()]
        return Pose.at(x, y, region.height).stamped(self.site.frame)

    def offset(
        self,
        pose: PoseStamped,
        x: Any = 0,
        y: Any = 0,
        z: Any = 0,
        roll: Any = 0,
        pitch: Any = 0,
        yaw: Any = 0,
    ) -> PoseStamped:
        """Return the pose, moved along and turned about its own axes."""
        shift = Pose.at(
            x=as_number(x),
            y=as_number(y),
            z=as_number(z),
            roll=as_number(roll),
            pitch=as_number(pitch),
            yaw=as_number(yaw),
        )
        return (Pose.of(pose) @ shift).stamped(_frame_of(pose))

    def facing(self, pose: PoseStamped, degrees: Any = 0) -> PoseStamped:
        """Return a level pose at the same point, whose x axis points away from the robot."""
        point = Pose.of(pose).position
        dx, dy, _ = point - self._locate(self.base_frame, _frame_of(pose)).position
        yaw = math.atan2(dy, dx) + math.radians(as_number(degrees))
        return Pose.at(point[0], point[1], point[2], yaw=yaw).stamped(_frame_of(pose))

    def in_frame(self, pose: PoseStamped, frame: str) -> PoseStamped:
        """Return the same pose in another frame."""
        return (self._locate(_frame_of(pose), frame) @ Pose.of(pose)).stamped(frame)

    def latest(self, topic: str) -> Mapping[str, Any]:
        """Return the last message on a topic."""
        if topic not in self.messages:
            raise NotYetKnownError(f"nothing has come on '{topic}'")
        return self.messages[topic]

    def retry(self, name: str) -> float:
        """Return a parameter that recovery has set for this attempt, or 0."""
        return self.parameters.get(name, 0.0)

    def _locate(self, frame: str, within: str) -> Pose:
        try:
            return self.frames.locate(frame, within)
        except FrameError as error:
            raise NotYetKnownError(str(error)) from None


class PlaceholderLookups(Lookups):
    """Gives the origin for every pose, so that a call's fields can be checked without a robot."""

    def pose(self, name: str) -> PoseStamped:
        return Pose.at().stamped("map")

    def seen(self, name: str) -> PoseStamped:
        return self.pose(name)

    def spot(self, name: str, inside: Any = None) -> PoseStamped:
        return self.pose(name)

    def _locate(self, frame: str, within: str) -> Pose:
        return Pose.at()


def _frame_of(pose: PoseStamped) -> str:
    return str(pose["header"]["frame_id"])
