"""Reading a site file: where the rooms, the poses and the furniture are."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import shapely
from pydantic import AfterValidator, Field

from ros_value_planner.errors import unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile, user_path
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.world.state import Universe

MAX_METRES = 1000
# A detected centre may be this far below the surface that the thing stands on.
_SINKING = 0.05

_Metres = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]
_Point = Annotated[tuple[_Metres, ...], Field(min_length=2, max_length=2)]


def _polygon(corners: tuple[_Point, ...]) -> shapely.Polygon:
    if len(corners) == 2:
        (left, low), (right, high) = corners
        return shapely.box(left, low, right, high)
    return shapely.Polygon(corners)


def _checked_outline(corners: tuple[_Point, ...]) -> tuple[_Point, ...]:
    if not (_polygon(corners).is_valid and _polygon(corners).area):
        raise ValueError("this outline crosses itself, or has no area; give its corners in order")
    return corners


_Outline = Annotated[
    tuple[_Point, ...], Field(min_length=2, max_length=1000), AfterValidator(_checked_outline)
]


class PoseEntry(Section):
    x: _Metres
    y: _Metres
    z: _Metres = 0
    roll: float = 0
    pitch: float = 0
    yaw: float = 0
    frame: str = ""


class RegionEntry(Section):
    outline: _Outline
    height: _Metres
    clearance: float = Field(0.3, gt=0, le=MAX_METRES)


class SiteFile(VersionedFile):
    frame: str = "map"
    map: str = ""
    rooms: dict[Name, _Outline] = Field(default_factory=dict)
    poses: dict[Name, PoseEntry] = Field(default_factory=dict)
    tops: dict[Name, RegionEntry] = Field(default_factory=dict)
    insides: dict[Name, RegionEntry] = Field(default_factory=dict)
    masses: dict[Name, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Region:
    holder: str
    is_inside: bool
    outline: shapely.Polygon
    height: float
    clearance: float

    def distance_to(self, point: Vector) -> float:
        vertical = max(
            self.height - _SINKING - point[2], point[2] - self.height - self.clearance, 0
        )
        return float(np.hypot(self.outline.distance(shapely.Point(point[:2])), vertical))

    def corners(self) -> Vector:
        return np.array([(x, y, self.height) for x, y in self.outline.exterior.coords])


@dataclass(frozen=True)
class Site:
    document: Document = field(default_factory=lambda: Document("", {}, {}))
    frame: str = "map"
    map: Path | None = None
    rooms: dict[str, shapely.Polygon] = field(default_factory=dict)
    # Each with its frame.
    poses: dict[str, tuple[Pose, str]] = field(default_factory=dict)
    regions: tuple[Region, ...] = ()
    masses: dict[str, float] = field(default_factory=dict)

    def room_at(self, point: Vector) -> str | None:
        """Of rooms that overlap, the smallest."""
        around = (n for n, room in self.rooms.items() if shapely.intersects_xy(room, *point[:2]))
        return min(around, key=lambda name: self.rooms[name].area, default=None)

    def region_at(self, point: Vector) -> Region | None:
        """Of shelves above one another, the highest that is under the point."""
        around = (region for region in self.regions if not region.distance_to(point))
        return max(around, key=lambda r: (r.height, -r.outline.area), default=None)

    def region_of(self, holder: str, is_inside: bool | None = None) -> Region | None:
        fitting = (
            r for r in self.regions if r.holder == holder and is_inside in (None, r.is_inside)
        )
        return next(fitting, None)

    def standing_at(self, name: str) -> Pose | None:
        pose, frame = self.poses.get(name, (None, ""))
        return pose if frame == self.frame else None

    def strangers_to(self, universe: Universe) -> Iterator[tuple[tuple[str, str], str]]:
        """Each room or region that is not among these objects: its key, and what is wrong."""
        keys = [("rooms", name) for name in self.rooms]
        keys += [("insides" if r.is_inside else "tops", r.holder) for r in self.regions]
        for key in keys:
            if key[1] not in universe.types:
                yield key, unknown("object", key[1], universe.types)


def beside(document: Document, name: str) -> Path:
    """A file that another names, relative to that one."""
    return Path(document.source).parent / user_path(name)


def read_site(document: Document) -> Site:
    file = document.parse(SiteFile)
    poses = {
        name: (Pose.at(**entry.model_dump(exclude={"frame"})), entry.frame or file.frame)
        for name, entry in file.poses.items()
    }
    regions = tuple(
        Region(name, is_inside, _polygon(entry.outline), entry.height, entry.clearance)
        for is_inside, entries in ((False, file.tops), (True, file.insides))
        for name, entry in entries.items()
    )
    rooms = {name: _polygon(outline) for name, outline in file.rooms.items()}
    grid = beside(document, file.map) if file.map else None
    return Site(document, file.frame, grid, rooms, poses, regions, file.masses)
