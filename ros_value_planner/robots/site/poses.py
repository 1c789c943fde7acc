"""Poses, which also serve as transforms."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Vector = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Pose:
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
        return cls(np.array([x, y, z], float), Rotation.from_euler("xyz", [roll, pitch, yaw]))

    @classmethod
    def of(cls, fields: Any) -> Pose:
        """From a Pose, Transform or Point, or a message that wraps one. Raises ValueError."""
        try:
            while inner := fields.get("pose") or fields.get("transform") or fields.get("point"):
                fields = inner
            point = fields.get("position") or fields.get("translation") or fields
            turn = fields.get("orientation") or fields.get("rotation") or dict.fromkeys("xyzw", 0)
            position = np.array([point[axis] for axis in "xyz"], float)
            quaternion = [float(turn[axis]) for axis in "xyzw"]
        except (AttributeError, LookupError, TypeError):
            raise ValueError("it holds no pose") from None
        if not np.isfinite([*position, *quaternion]).all():
            raise ValueError("its pose is not finite")
        return cls(position, Rotation.from_quat(quaternion if any(quaternion) else [0, 0, 0, 1]))

    def __matmul__(self, other: Pose) -> Pose:
        return Pose(self.apply(other.position), self.rotation * other.rotation)

    def apply(self, points: Vector) -> Vector:
        moved: Vector = self.position + self.rotation.apply(points)
        return moved

    def inverse(self) -> Pose:
        back = self.rotation.inv()
        return Pose(-back.apply(self.position), back)

    def towards(self, other: Pose, share: float) -> Pose:
        turn = Rotation.from_rotvec((self.rotation.inv() * other.rotation).as_rotvec() * share)
        return Pose(self.position + share * (other.position - self.position), self.rotation * turn)

    def distance_to(self, other: Pose) -> float:
        return math.dist(self.position, other.position)

    @property
    def yaw(self) -> float:
        x, y, _ = self.rotation.apply([1, 0, 0])
        return math.atan2(y, x)

    def stamped(self, frame: str) -> Mapping[str, Any]:
        """A PoseStamped. Its stamp is zero, which asks for the latest transform."""
        position = dict(zip("xyz", self.position.tolist(), strict=True))
        orientation = dict(zip("xyzw", self.rotation.as_quat().tolist(), strict=True))
        return {
            "header": {"frame_id": frame},
            "pose": {"position": position, "orientation": orientation},
        }
