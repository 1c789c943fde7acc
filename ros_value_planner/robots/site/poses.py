"""A pose in three dimensions, and its conversion from and to ROS message fields."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Vector = NDArray[np.float64]

_NO_ROTATION = (0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Pose:
    """A position and a rotation. It is also a transform: `a @ b` is `b` moved by `a`."""

    position: Vector
    rotation: Rotation

    @classmethod
    def at(
        cls,
        x: float = 0,
        y: float = 0,
        z: float = 0,
        roll: float = 0,
        pitch: float = 0,
        yaw: float = 0,
    ) -> Pose:
        """Make a pose from metres and radians."""
        return cls(np.array([x, y, z], float), Rotation.from_euler("xyz", [roll, pitch, yaw]))

    @classmethod
    def of(cls, fields: Any) -> Pose:
        """Read a Pose, Transform or Point, or a message that wraps one. Raises ValueError."""
        try:
            while inner := fields.get("pose") or fields.get("transform") or fields.get("point"):
                fields = inner
            point = fields.get("position") or fields.get("translation") or fields
            rotation = fields.get("orientation") or fields.get("rotation")
            position = np.array([point[axis] for axis in "xyz"], float)
            quaternion = [float(rotation[axis]) for axis in "xyzw"] if rotation else _NO_ROTATION
        except (AttributeError, LookupError, TypeError):
            raise ValueError("it holds no pose") from None
        if not np.isfinite([*position, *quaternion]).all():
            raise ValueError("its pose is not finite")
        return cls(position, Rotation.from_quat(quaternion if any(quaternion) else _NO_ROTATION))

    def __matmul__(self, other: Pose) -> Pose:
        return Pose(self.apply(other.position), self.rotation * other.rotation)

    def apply(self, points: Vector) -> Vector:
        """Transform one point, or an array with one point in each row."""
        moved: Vector = self.position + self.rotation.apply(points)
        return moved

    def inverse(self) -> Pose:
        rotation = self.rotation.inv()
        return Pose(-rotation.apply(self.position), rotation)

    def interpolate(self, other: Pose, fraction: float) -> Pose:
        """Return the pose that is this fraction of the way to `other`."""
        difference = self.rotation.inv() * other.rotation
        rotation = self.rotation * Rotation.from_rotvec(difference.as_rotvec() * fraction)
        position = self.position + fraction * (other.position - self.position)
        return Pose(position, rotation)

    def distance_to(self, other: Pose) -> float:
        return math.dist(self.position, other.position)

    @property
    def yaw(self) -> float:
        x, y, _ = self.rotation.apply([1, 0, 0])
        return math.atan2(y, x)

    def stamped(self, frame: str) -> Mapping[str, Any]:
        """Return the fields of a PoseStamped. Its zero stamp asks for the latest transform."""
        position = dict(zip("xyz", self.position.tolist(), strict=True))
        orientation = dict(zip("xyzw", self.rotation.as_quat().tolist(), strict=True))
        return {
            "header": {"frame_id": frame},
            "pose": {"position": position, "orientation": orientation},
        }
