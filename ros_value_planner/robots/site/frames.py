"""The tree of coordinate frames, built from /tf. It replaces tf2, which has no Python wheel."""

import bisect
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.messages.fields import NANOSECONDS
from ros_value_planner.robots.site.poses import Pose

TF_TYPE = "tf2_msgs/msg/TFMessage"
_HISTORY_SECONDS = 10.0


class FrameError(Exception):
    """The transform between two frames is not known, or not for the requested time."""


def stamp_of(message: Mapping[str, Any]) -> float:
    """Return the stamp in a message's header, in seconds."""
    stamp = message["header"]["stamp"]
    return float(stamp["sec"] + stamp["nanosec"] / NANOSECONDS)


@dataclass
class _TransformHistory:
    """The recent transforms from a parent frame to one child frame, oldest first."""

    parent: str
    is_static: bool
    stamps: list[float] = field(default_factory=list)
    # They are kept as message fields, because few of them are ever looked up.
    transforms: list[Mapping[str, Any]] = field(default_factory=list)

    def add(self, stamp: float, transform: Mapping[str, Any]) -> None:
        # A simulator's clock may restart.
        has_jumped_back = bool(self.stamps) and stamp < self.stamps[-1] - _HISTORY_SECONDS
        if self.is_static or has_jumped_back:
            self.stamps = []
            self.transforms = []
        index = bisect.bisect(self.stamps, stamp)
        self.stamps.insert(index, stamp)
        self.transforms.insert(index, transform)
        expired = bisect.bisect_left(self.stamps, self.stamps[-1] - _HISTORY_SECONDS)
        del self.stamps[:expired]
        del self.transforms[:expired]

    def at(self, stamp: float, child: str) -> Pose:
        """Interpolate the transform at this time. A stamp of zero gives the latest one."""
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
        before = Pose.of(self.transforms[index - 1])
        interval = self.stamps[index] - self.stamps[index - 1]
        return before.interpolate(after, (stamp - self.stamps[index - 1]) / interval)


class Frames:
    """A buffer of recent transforms, like tf2's Buffer."""

    def __init__(self) -> None:
        # The key is the child frame.
        self._histories: dict[str, _TransformHistory] = {}

    def add_transforms(self, message: Mapping[str, Any], *, is_static: bool) -> None:
        """Store the transforms of a TFMessage."""
        for entry in message.get("transforms", ()):
            parent = _without_slash(entry["header"]["frame_id"])
            child = _without_slash(entry["child_frame_id"])
            history = self._histories.get(child)
            if history is None or history.parent != parent or history.is_static != is_static:
                history = _TransformHistory(parent, is_static)
                self._histories[child] = history
            history.add(stamp_of(entry), entry["transform"])

    def locate(self, frame: str, within: str, stamp: float = 0.0) -> Pose:
        """Return the pose of `frame` in the frame `within`. Raises FrameError.

        With no stamp, the latest transforms are used.
        """
        from_frame, from_within = self._paths_to_common_ancestor(frame, within)
        try:
            return self._compose(from_within, stamp).inverse() @ self._compose(from_frame, stamp)
        except ValueError:
            raise FrameError(f"the transform from {within} to {frame} is not finite") from None

    def latest_common_time(self, frame: str, within: str) -> float:
        """Return the latest time for which every transform between the two frames is known."""
        from_frame, from_within = self._paths_to_common_ancestor(frame, within)
        histories = [self._histories[name] for name in from_frame + from_within]
        return min((each.stamps[-1] for each in histories if not each.is_static), default=math.inf)

    def _paths_to_common_ancestor(self, frame: str, within: str) -> tuple[list[str], list[str]]:
        """Return the path up from each of the two frames, without their common ancestor."""
        first = self._path_to_root(_without_slash(frame))
        second = self._path_to_root(_without_slash(within))
        if first[-1] != second[-1]:
            raise FrameError(f"there is no transform from {within} to {frame or 'an empty frame'}")
        shared = set(first) & set(second)
        return (
            [name for name in first if name not in shared],
            [name for name in second if name not in shared],
        )

    def _path_to_root(self, frame: str) -> list[str]:
        path = [frame]
        while history := self._histories.get(path[-1]):
            if history.parent in path:
                raise FrameError(f"the frames form a loop at {history.parent}")
            path.append(history.parent)
        return path

    def _compose(self, path: list[str], stamp: float) -> Pose:
        pose = Pose.at()
        for frame in path:
            pose = self._histories[frame].at(stamp, frame) @ pose
        return pose


def _without_slash(frame: str) -> str:
    return frame.removeprefix("/")
