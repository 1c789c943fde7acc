"""Reads a Nav2 map, and checks a site's poses and rooms against it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from pydantic import Field, model_validator
from scipy import ndimage

from ros_value_planner.errors import InputError
from ros_value_planner.files import Document, Section
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.robots.site.site_file import Site, path_relative_to

_MAX_CELLS = 25_000_000
# Pillow can read many more formats, but it starts other programs for some of them.
_FORMATS = "PPM", "PNG", "BMP", "JPEG"


class MapFile(Section):
    """The format of a Nav2 map's YAML file."""

    image: str
    mode: Literal["trinary", "scale", "raw"] = "trinary"
    resolution: float = Field(gt=0)
    origin: tuple[float, ...] = Field(min_length=3, max_length=3)
    negate: bool = False
    occupied_thresh: float
    free_thresh: float

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        """Ignore all other keys, as Nav2 does."""
        check: Callable[[Any], Any] = super()._known_keys_only  # type: ignore[assignment]
        if isinstance(data, dict):
            data = {key: value for key, value in data.items() if key in cls.key_names()}
        return check(data)


@dataclass(frozen=True)
class NavMap:
    """An occupancy grid. Row 0 has the lowest y. An unknown cell is neither free nor occupied."""

    origin: Pose
    resolution: float
    free: NDArray[np.bool_]
    occupied: NDArray[np.bool_]

    def cell_at(self, point: Vector) -> tuple[int, int] | None:
        """Return the row and column of a point, or None if it is off the map."""
        column, row, _ = np.floor(self.origin.inverse().apply(point) / self.resolution).astype(int)
        rows, columns = self.free.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def centres(self, cells: NDArray[np.bool_]) -> Vector:
        """Return the centre of each selected cell, in the map's frame."""
        rows, columns = np.nonzero(cells)
        points = np.column_stack([columns + 0.5, rows + 0.5, np.zeros(len(rows))])
        return self.origin.apply(points * self.resolution).reshape(-1, 3)


def read_map(document: Document) -> NavMap:
    """Read a map in the same way as nav2_map_server. Raises InputError."""
    file = document.parse(MapFile)
    try:
        with Image.open(path_relative_to(document, file.image), formats=_FORMATS) as image:
            if image.width * image.height > _MAX_CELLS:
                raise ValueError(f"it has more than {_MAX_CELLS:,} cells")
            pixels = np.asarray(_to_8_bits(image).convert("LA"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(document.place("image"), f"{file.image} cannot be read: {cause}") from None
    # An image starts with its top row, and a grid with its bottom row.
    grey = pixels[::-1, :, 0]
    alpha = pixels[::-1, :, 1]
    if file.mode == "raw":
        occupancy = grey / 100
        is_known = grey <= 100
    else:
        occupancy = grey / 255 if file.negate else 1 - grey / 255
        is_known = alpha == 255
    free = is_known & (occupancy <= file.free_thresh)
    occupied = is_known & (occupancy >= file.occupied_thresh) & ~free
    # Nav2's costmaps and AMCL ignore the yaw of the origin.
    x, y, _ = file.origin
    return NavMap(Pose.at(x, y), file.resolution, free, occupied)


def _to_8_bits(image: Image.Image) -> Image.Image:
    """Scale a 16-bit image down. Pillow would clip it, and turn every shade but black to white."""
    if not image.mode.startswith("I"):
        return image
    return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))


def find_map_errors(
    grid: NavMap, site: Site, radius: float, start: str | None
) -> Iterator[InputError]:
    """Yield an error for each pose and room that a robot of this radius cannot get to.

    The robot starts in the room `start`. Without one, it starts in the area with the most poses.
    """
    clearance = (ndimage.distance_transform_edt(~grid.occupied) - 0.5) * grid.resolution
    is_drivable = grid.free & ((clearance >= radius) | ~grid.occupied.any())
    # Each connected drivable area gets a number from 1. All other cells get 0.
    areas, _ = ndimage.label(is_drivable)
    centres = grid.centres(is_drivable)
    drivable_areas = areas[is_drivable]
    room_areas = {
        name: drivable_areas[shapely.contains_xy(room, centres[:, 0], centres[:, 1])]
        for name, room in site.rooms.items()
    }
    pose_cells = {
        name: grid.cell_at(pose.position)
        for name in site.poses
        if (pose := site.standing_pose(name))
    }
    pose_areas = [areas[cell] for cell in pose_cells.values() if cell and areas[cell]]
    start_area = _most_common_area(room_areas.get(start or "", ()), pose_areas, drivable_areas)
    from_start = f" from {start}" if start else ""
    unreachable = f"cannot be reached{from_start} by a robot of radius {radius:g} m"

    for name, cell in pose_cells.items():
        if cell is None:
            cause = "is off the map"
        elif grid.occupied[cell]:
            cause = "is inside a wall or an obstacle"
        elif not grid.free[cell]:
            cause = "is in unknown space"
        elif not areas[cell]:
            distance = clearance[cell]
            cause = f"is {distance:.2f} m from a wall, and the robot's radius is {radius:g} m"
        elif areas[cell] != start_area:
            cause = unreachable
        else:
            continue
        yield InputError(site.document.place("poses", name), f"the pose {name} {cause}")
    for name, found in room_areas.items():
        if start_area not in found:
            yield InputError(site.document.place("rooms", name), f"the room {name} {unreachable}")


def _most_common_area(*choices: ArrayLike) -> int:
    """Return the most common area number in the first choice that is not empty, or else -1."""
    for choice in choices:
        numbers, counts = np.unique(choice, return_counts=True)
        if len(numbers):
            return int(numbers[counts.argmax()])
    return -1
