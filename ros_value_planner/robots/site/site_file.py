"""Reads a site file, which says where the rooms, the poses and the furniture are."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import shapely
from pydantic import AfterValidator, Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile, user_path
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.world.state import Universe

MAX_METRES = 1000
# A detected centre may be this far below the surface that the thing stands on.
_BELOW_SURFACE_METRES = 0.05

_Metres = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]
_Point = Annotated[tuple[_Metres, ...], Field(min_length=2, max_length=2)]


def _polygon(corners: tuple[_Point, ...]) -> shapely.Polygon:
    """Make a polygon. Two points are opposite corners of a rectangle."""
    if len(corners) == 2:
        (left, bottom), (right, top) = corners
        return shapely.box(left, bottom, right, top)
    return shapely.Polygon(corners)


def _checked_outline(corners: tuple[_Point, ...]) -> tuple[_Point, ...]:
    polygon = _polygon(corners)
    if not polygon.is_valid or not polygon.area:
        raise ValueError("this outline crosses itself, or has no area; give its corners in order")
    return corners


_Outline = Annotated[
    tuple[_Point, ...], Field(min_length=2, max_length=1000), AfterValidator(_checked_outline)
]


class PoseEntry(Section):
    """One entry of `poses`."""

    x: _Metres
    y: _Metres
    z: _Metres = 0
    roll: float = 0
    pitch: float = 0
    yaw: float = 0
    frame: str = ""


class RegionEntry(Section):
    """One entry of `tops` or `insides`."""

    outline: _Outline
    height: _Metres
    clearance: float = Field(0.3, gt=0, le=MAX_METRES)


class SiteFile(VersionedFile):
    """The format of a site file. docs/robot-file.md describes it."""

    frame: str = "map"
    map: str = ""
    rooms: dict[Name, _Outline] = Field(default_factory=dict)
    poses: dict[Name, PoseEntry] = Field(default_factory=dict)
    tops: dict[Name, RegionEntry] = Field(default_factory=dict)
    insides: dict[Name, RegionEntry] = Field(default_factory=dict)
    masses: dict[Name, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Region:
    """The space on top of a fixture, or inside it, in which items can be."""

    # The name of the fixture.
    holder: str
    is_inside: bool
    outline: shapely.Polygon
    height: float
    clearance: float

    @property
    def section(self) -> str:
        """The section of the site file that lists this region."""
        return "insides" if self.is_inside else "tops"

    def distance_to(self, point: Vector) -> float:
        """Return the distance to a point in three dimensions. It is zero inside the region."""
        below = self.height - _BELOW_SURFACE_METRES - point[2]
        above = point[2] - self.height - self.clearance
        horizontal = self.outline.distance(shapely.Point(point[:2]))
        return float(np.hypot(horizontal, max(below, above, 0)))

    def corners(self) -> Vector:
        return np.array([(x, y, self.height) for x, y in self.outline.exterior.coords])


@dataclass(frozen=True)
class Site:
    """The contents of a site file, as shapes and poses."""

    document: Document = field(default_factory=lambda: Document("", {}, {}))
    frame: str = "map"
    map: Path | None = None
    rooms: dict[str, shapely.Polygon] = field(default_factory=dict)
    # Each value is a pose and the frame that it is in.
    poses: dict[str, tuple[Pose, str]] = field(default_factory=dict)
    regions: tuple[Region, ...] = ()
    masses: dict[str, float] = field(default_factory=dict)

    def room_at(self, point: Vector) -> str | None:
        """Return the room that contains the point. Of rooms that overlap, return the smallest."""
        x, y = point[:2]
        names = [name for name, room in self.rooms.items() if shapely.intersects_xy(room, x, y)]
        return min(names, key=lambda name: self.rooms[name].area, default=None)

    def region_at(self, point: Vector) -> Region | None:
        """Return the region that contains the point. Of stacked shelves, return the highest."""
        regions = [region for region in self.regions if region.distance_to(point) == 0]
        return max(regions, key=lambda region: (region.height, -region.outline.area), default=None)

    def region_of(self, holder: str, is_inside: bool | None = None) -> Region | None:
        """Return a fixture's top or its inside. If `is_inside` is None, the top is preferred."""
        for region in self.regions:
            if region.holder == holder and is_inside in (None, region.is_inside):
                return region
        return None

    def standing_pose(self, name: str) -> Pose | None:
        """Return where the robot stands for this name: its saved pose, if in the site's frame."""
        pose, frame = self.poses.get(name, (None, ""))
        return pose if frame == self.frame else None

    def check_names(self, universe: Universe) -> None:
        """Raise InputError if a room or a region's fixture is not one of the universe's objects."""
        keys = [("rooms", name) for name in self.rooms]
        keys += [(region.section, region.holder) for region in self.regions]
        for section, name in keys:
            if name not in universe.types:
                cause = unknown("object", name, universe.types)
                raise InputError(self.document.place(section, name), cause)


def path_relative_to(document: Document, name: str) -> Path:
    """Return the path of a file that a document names. It is relative to the document."""
    return Path(document.source).parent / user_path(name)


def read_site(document: Document) -> Site:
    """Read a site file. Raises InputError."""
    file = document.parse(SiteFile)
    poses = {
        name: (Pose.at(**entry.model_dump(exclude={"frame"})), entry.frame or file.frame)
        for name, entry in file.poses.items()
    }
    return Site(
        document=document,
        frame=file.frame,
        map=path_relative_to(document, file.map) if file.map else None,
        rooms={name: _polygon(outline) for name, outline in file.rooms.items()},
        poses=poses,
        regions=_regions(file.tops, is_inside=False) + _regions(file.insides, is_inside=True),
        masses=file.masses,
    )


def _regions(entries: dict[str, RegionEntry], *, is_inside: bool) -> tuple[Region, ...]:
    return tuple(
        Region(name, is_inside, _polygon(entry.outline), entry.height, entry.clearance)
        for name, entry in entries.items()
    )
