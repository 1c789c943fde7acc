"""Converts a camera's detections to the site's frame, and says what the camera could see."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ros_value_planner.files import fold_case
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.robot_file import CameraEntry, DetectionsEntry
from ros_value_planner.robots.site.frames import FrameError, Frames, stamp_of
from ros_value_planner.robots.site.poses import Pose, Vector

MAX_DETECTIONS = 200
# Two detections that are this close are of the same object.
_DUPLICATE_METRES = 0.04
# An object at the edge of the picture is cut off, and the detector may miss it. So only this
# fraction of the field of view is trusted.
_RELIABLE_FRACTION = 0.9


class Detection(NamedTuple):
    """An object of this kind was detected at this pose, in the site's frame."""

    kind: str
    pose: Pose


@dataclass(frozen=True)
class CameraView:
    """What one camera detected in one picture, and where the camera was."""

    stamp: float
    detections: list[Detection]
    camera: CameraEntry
    # Its x axis is the line of sight.
    camera_pose: Pose
    # Where localisation put the origin of the odometry frame at that moment.
    odom: Pose | None

    def covers(self, points: Vector) -> bool:
        """Return whether all points are in range and well inside the picture. It ignores walls."""
        forward, left, up = np.atleast_2d(self.camera_pose.inverse().apply(points)).T
        level_distance = np.hypot(forward, left)
        horizontal = np.degrees(np.abs(np.arctan2(left, forward))).max()
        vertical = np.degrees(np.abs(np.arctan2(up, level_distance))).max()
        return bool(
            horizontal <= self.camera.horizontal / 2 * _RELIABLE_FRACTION
            and vertical <= self.camera.vertical / 2 * _RELIABLE_FRACTION
            and np.hypot(level_distance, up).max() <= self.camera.range
        )


def read_view(
    message: Mapping[str, Any], camera: CameraEntry, robot: Robot, frames: Frames
) -> CameraView:
    """Read a Detection3DArray. Raises FrameError until the transforms at its stamp have come."""
    settings = robot.file.detections
    assert settings is not None
    site_frame = robot.site.frame
    stamp = stamp_of(message)
    frame = message["header"]["frame_id"]
    camera_frame = camera.frame or frame
    if camera_frame == site_frame:
        raise FrameError(f"they are in {frame}, so the robot file must give the camera's frame")
    camera_pose = frames.locate(camera_frame, site_frame, stamp)
    is_optical = "optical" in camera_frame if camera.optical is None else camera.optical
    if is_optical:  # By REP 103, z points forward and y points down in an optical frame.
        camera_pose = camera_pose @ Pose.at(pitch=-math.pi / 2) @ Pose.at(roll=math.pi / 2)
    odom = None
    with contextlib.suppress(FrameError):
        odom = frames.locate(robot.file.frames.odom, site_frame, stamp)
    entries = [entry for entry in message["detections"][:MAX_DETECTIONS] if entry["results"]]
    entries.sort(key=lambda entry: -_score(_best_result(entry)))
    to_site = frames.locate(frame, site_frame, stamp)
    return CameraView(
        stamp=stamp,
        detections=_read_detections(entries, settings, to_site),
        camera=camera,
        camera_pose=camera_pose,
        odom=odom,
    )


def _read_detections(
    entries: list[Mapping[str, Any]], settings: DetectionsEntry, to_site: Pose
) -> list[Detection]:
    """Keep the confident detections of known classes. Of duplicates, keep the first."""
    detections: list[Detection] = []
    for entry in entries:
        result = _best_result(entry)
        kind = settings.classes.get(fold_case(result["hypothesis"]["class_id"]))
        if kind and _score(result) >= settings.min_score:
            try:
                pose = to_site @ _pose_of(entry, result)
            except ValueError:  # A depth camera gives NaN where it has no depth.
                continue
            if all(pose.distance_to(other.pose) > _DUPLICATE_METRES for other in detections):
                detections.append(Detection(kind, pose))
    return detections


def _best_result(entry: Mapping[str, Any]) -> Any:
    return max(entry["results"], key=_score)


def _score(result: Mapping[str, Any]) -> Any:
    return result["hypothesis"]["score"]


def _pose_of(entry: Mapping[str, Any], result: Mapping[str, Any]) -> Pose:
    """Return the centre of the box. Some detectors fill in only the hypothesis's pose."""
    centre = Pose.of(entry["bbox"]["center"])
    return centre if centre.position.any() else Pose.of(result["pose"])
