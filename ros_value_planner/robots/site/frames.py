"""The tree of coordinate frames, from /tf. tf2 itself has no wheel."""

import bisect
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.messages.fields import NANOSECONDS
from ros_value_planner.robots.site.poses import Pose

TF_TYPE = "tf2_msgs/msg/TFMessage"
_KEPT_SECONDS = 10.0


class FrameError(Exception):
    pass


def stamp_of(message: Mapping[str, Any]) -> float:
    stamp = message["header"]["stamp"]
    return float(stamp["sec"] + stamp["nanosec"] / NANOSECONDS)


@dataclass
class _Joint:
    parent: str
    is_static: bool
    stamps: list[float] = field(default_factory=list)
    # Kept as they came, since few of them are ever looked up.
    transforms: list[Mapping[str, Any]] = field(default_factory=list)

    def add(self, stamp: float, transform: Mapping[str, Any]) -> None:
        if self.is_static or (self.stamps and stamp < self.stamps[-1] - _KEPT_SECONDS):
            self.stamps, self.transforms = [], []  # a simulator's clock may start again
        index = bisect.bisect(self.stamps, stamp)
        self.stamps.insert(index, stamp)
        self.transforms.insert(index, transform)
        old = bisect.bisect_left(self.stamps, self.stamps[-1] - _KEPT_SECONDS)
        del self.stamps[:old], self.transforms[:old]

    def at(self, stamp: float, child: str) -> Pose:
        if self.is_static or not stamp:
            return Pose.of(self.transforms[-1])
        first, last = self.stamps[0], self.stamps[-1]
        if not first <= stamp <= last:
            gap = f"{stamp - last:.1f} s behind" if stamp > last else "newer than"
            raise FrameError(f"the transform from {self.parent} to {child} is {gap} its stamp")
        index = bisect.bisect_left(self.stamps, stamp)
        after = Pose.of(self.transforms[index])
        if self.stamps[index] == stamp:
            return after
        share = (stamp - self.stamps[index - 1]) / (self.stamps[index] - self.stamps[index - 1])
        return Pose.of(self.transforms[index - 1]).towards(after, share)


class Frames:
    def __init__(self) -> None:
        self._joints: dict[str, _Joint] = {}

    def take(self, message: Mapping[str, Any], *, is_static: bool) -> None:
        for entry in message.get("transforms", ()):
            parent, child = _bare(entry["header"]["frame_id"]), _bare(entry["child_frame_id"])
            joint = self._joints.get(child)
            if joint is None or (joint.parent, joint.is_static) != (parent, is_static):
                joint = self._joints[child] = _Joint(parent, is_static)
            joint.add(stamp_of(entry), entry["transform"])

    def locate(self, frame: str, within: str, stamp: float = 0.0) -> Pose:
        """The pose of `frame` at that time; with no stamp, the latest."""
        mine, theirs = self._path(frame, within)
        try:
            return self._along(theirs, stamp).inverse() @ self._along(mine, stamp)
        except ValueError:
            raise FrameError(f"the transform from {within} to {frame} is not finite") from None

    def newest(self, frame: str, within: str) -> float:
        """The time up to which the way between them is known."""
        joints = (self._joints[name] for part in self._path(frame, within) for name in part)
        return min((joint.stamps[-1] for joint in joints if not joint.is_static), default=math.inf)

    def _path(self, frame: str, within: str) -> tuple[list[str], list[str]]:
        """The frames from each, up to their common ancestor."""
        mine, theirs = self._lineage(_bare(frame)), self._lineage(_bare(within))
        if mine[-1] != theirs[-1]:
            raise FrameError(f"there is no transform from {within} to {frame or 'an empty frame'}")
        shared = set(mine) & set(theirs)
        return [f for f in mine if f not in shared], [f for f in theirs if f not in shared]

    def _lineage(self, frame: str) -> list[str]:
        lineage = [frame]
        while joint := self._joints.get(lineage[-1]):
            if joint.parent in lineage:
                raise FrameError(f"the frames form a loop at {joint.parent}")
            lineage.append(joint.parent)
        return lineage

    def _along(self, frames: list[str], stamp: float) -> Pose:
        pose = Pose.at()
        for frame in frames:
            pose = self._joints[frame].at(stamp, frame) @ pose
        return pose


def _bare(frame: str) -> str:
    return frame.removeprefix("/")
