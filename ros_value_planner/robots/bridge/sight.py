"""A camera's detections, in the site's frame, and what it could have seen."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ros_value_planner.files import folded
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.robots.bridge.robot_file import CameraEntry
from ros_value_planner.robots.site.frames import FrameError, Frames, stamp_of
from ros_value_planner.robots.site.poses import Pose, Vector

MAX_DETECTIONS = 200
# Two detections this close are of one thing.
_SAME_THING = 0.04
# At the edge of the picture a thing is cut off, and a detector may well miss it.
_RELIABLE_SHARE = 0.9


class Sighting(NamedTuple):
    kind: str
    pose: Pose


@dataclass(frozen=True)
class Glance:
    stamp: float
    sightings: list[Sighting]
    camera: CameraEntry
    # With its x axis along the line of sight.
    eye: Pose
    # Where localisation put the odometry's origin at that moment.
    odom: Pose | None

    def covers(self, points: Vector) -> bool:
        """Whether all are in range and well within the picture. Nothing is known of obstacles."""
        ahead, aside, above = np.atleast_2d(self.eye.inverse().apply(points)).T
        flat = np.hypot(ahead, aside)
        angles = np.degrees(np.abs([np.arctan2(aside, ahead), np.arctan2(above, flat)])).max(axis=1)
        widest = np.array([self.camera.horizontal, self.camera.vertical]) / 2 * _RELIABLE_SHARE
        return bool((angles <= widest).all() and np.hypot(flat, above).max() <= self.camera.range)


def glance_of(
    message: Mapping[str, Any], camera: CameraEntry, robot: Robot, frames: Frames
) -> Glance:
    """Raises FrameError until the transforms at its stamp have come."""
    seeing, site = robot.file.detections, robot.site
    assert seeing is not None
    stamp, frame = stamp_of(message), message["header"]["frame_id"]
    eye_frame = camera.frame or frame
    if eye_frame == site.frame:
        raise FrameError(f"they are in {frame}, so the robot file must give the camera's frame")
    eye = frames.locate(eye_frame, site.frame, stamp)
    is_optical = "optical" in eye_frame if camera.optical is None else camera.optical
    if is_optical:  # by REP 103, z is then forward and y down
        eye = eye @ Pose.at(pitch=-math.pi / 2) @ Pose.at(roll=math.pi / 2)
    odom = None
    with contextlib.suppress(FrameError):
        odom = frames.locate(robot.file.frames.odom, site.frame, stamp)
    best = [
        (max(entry["results"], key=lambda result: result["hypothesis"]["score"]), entry)
        for entry in message["detections"][:MAX_DETECTIONS]
        if entry["results"]
    ]
    sightings: list[Sighting] = []
    origin = frames.locate(frame, site.frame, stamp)
    for result, entry in sorted(best, key=lambda pair: -pair[0]["hypothesis"]["score"]):
        kind = seeing.classes.get(folded(result["hypothesis"]["class_id"]))
        if kind and result["hypothesis"]["score"] >= seeing.min_score:
            with contextlib.suppress(ValueError):  # a depth camera gives NaN where it has no depth
                pose = origin @ _pose_in(entry, result)
                if all(pose.distance_to(other.pose) > _SAME_THING for other in sightings):
                    sightings.append(Sighting(kind, pose))
    return Glance(stamp, sightings, camera, eye, odom)


def _pose_in(detection: Mapping[str, Any], result: Mapping[str, Any]) -> Pose:
    """Detectors fill in the box, the hypothesis's pose, or both."""
    centre = Pose.of(detection["bbox"]["center"])
    return centre if centre.position.any() else Pose.of(result["pose"])
