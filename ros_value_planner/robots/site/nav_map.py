"""Reading a Nav2 map, and checking a site against it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from pydantic import Field
from scipy import ndimage

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import Document, Section
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.robots.site.site_file import Site, beside

_MAX_CELLS = 25_000_000
# Pillow reads many more, some of them by starting other programs.
_FORMATS = "PPM", "PNG", "BMP", "JPEG"


class MapFile(Section):
    image: str
    mode: Literal["trinary", "scale", "raw"] = "trinary"
    resolution: float = Field(gt=0)
    origin: tuple[float, ...] = Field(min_length=3, max_length=3)
    negate: bool = False
    occupied_thresh: float
    free_thresh: float


@dataclass(frozen=True)
class NavMap:
    """Row 0 is the lowest, as in an OccupancyGrid. A cell may be neither free nor occupied."""

    origin: Pose
    resolution: float
    free: NDArray[np.bool_]
    occupied: NDArray[np.bool_]

    def cell_at(self, point: Vector) -> tuple[int, int] | None:
        column, row, _ = np.floor(self.origin.inverse().apply(point) / self.resolution).astype(int)
        rows, columns = self.free.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def centres(self, cells: NDArray[np.bool_]) -> Vector:
        rows, columns = np.nonzero(cells)
        points = np.column_stack([columns + 0.5, rows + 0.5, np.zeros(len(rows))])
        return self.origin.apply(points * self.resolution).reshape(-1, 3)


def read_map(document: Document) -> NavMap:
    """As nav2_map_server does."""
    file = document.parse(MapFile)
    try:
        with Image.open(beside(document, file.image), formats=_FORMATS) as image:
            if image.width * image.height > _MAX_CELLS:
                raise ValueError(f"it has more than {_MAX_CELLS:,} cells")
            grey, alpha = np.moveaxis(np.asarray(_in_bytes(image).convert("LA"))[::-1], 2, 0)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(document.place("image"), f"{file.image} cannot be read: {cause}") from None
    if file.mode == "raw":
        occupancy, is_known = grey / 100, grey <= 100
    else:
        occupancy, is_known = grey / 255 if file.negate else 1 - grey / 255, alpha == 255
    free = is_known & (occupancy <= file.free_thresh)
    occupied = is_known & (occupancy >= file.occupied_thresh) & ~free
    x, y, yaw = file.origin
    return NavMap(Pose.at(x, y, yaw=yaw), file.resolution, free, occupied)


def _in_bytes(image: Image.Image) -> Image.Image:
    """Pillow would clip 16 bits to 8, and so make all but black white."""
    is_deep = image.mode.startswith("I")
    return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if is_deep else image


def faults_on(grid: NavMap, site: Site, radius: float, start: str | None) -> Iterator[InputError]:
    """Reach is judged from the room `start`; without one, from where most poses are."""
    clearance = (ndimage.distance_transform_edt(~grid.occupied) - 0.5) * grid.resolution
    parts, _ = ndimage.label(grid.free & ((clearance >= radius) | ~grid.occupied.any()))
    centres, labels = grid.centres(parts > 0), parts[parts > 0]
    in_room = {
        name: labels[shapely.contains_xy(room, centres[:, 0], centres[:, 1])]
        for name, room in site.rooms.items()
    }
    standing = {name: pose for name in site.poses if (pose := site.standing_at(name))}
    cells = {name: grid.cell_at(pose.position) for name, pose in standing.items()}
    of_poses = np.array([parts[cell] for cell in cells.values() if cell and parts[cell]], int)
    votes = next((v for v in (in_room.get(start or "", ()), of_poses, labels) if len(v)), [-1])
    home = np.unique(votes)[np.unique(votes, return_counts=True)[1].argmax()]
    unreachable = (
        f"cannot be reached{f' from {start}' * bool(start)} by a robot of radius {radius:g} m"
    )

    def fault(section: str, name: str, cause: str) -> InputError:
        place: Place = site.document.place(section, name)
        return InputError(place, f"the {section[:-1]} {name} {cause}")

    for name, cell in cells.items():
        if cell is None:
            yield fault("poses", name, "is off the map")
        elif grid.occupied[cell]:
            yield fault("poses", name, "is inside a wall or an obstacle")
        elif not grid.free[cell]:
            yield fault("poses", name, "is in unknown space")
        elif not parts[cell]:
            near = f"is {clearance[cell]:.2f} m from a wall, and the robot's radius is {radius:g} m"
            yield fault("poses", name, near)
        elif parts[cell] != home:
            yield fault("poses", name, unreachable)
    for name, found in in_room.items():
        if home not in found:
            yield fault("rooms", name, unreachable)
