"""Draws forbidden rooms as a mask for Nav2's keepout filter."""

import array
import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import shapely
from scipy import ndimage

from ros_value_planner.robots.site.site_file import Site

_RESOLUTION_METRES = 0.05
_MAX_CELLS_PER_SIDE = 2000
_LETHAL_COST = 100
# Nav2 turns 99 into a cost just below that of a collision.
_MARGIN_COST = 99
# Beyond the robot's radius, the cost falls to nothing over this distance.
_FADE_METRES = 0.3


class Grid(NamedTuple):
    """The position and size of an occupancy grid."""

    left: float
    bottom: float
    resolution: float
    columns: int
    rows: int

    @classmethod
    def of_map(cls, message: Mapping[str, Any]) -> Self | None:
        """Return the grid of an OccupancyGrid, or None if the message has none."""
        info = message.get("info")
        if not (info and info["width"] and info["height"] and info["resolution"] > 0):
            return None
        corner = info["origin"]["position"]
        return cls(corner["x"], corner["y"], info["resolution"], info["width"], info["height"])

    @classmethod
    def around(cls, site: Site) -> Self:
        """Return a grid that covers the site's rooms."""
        left, bottom, right, top = shapely.total_bounds(list(site.rooms.values()))
        width = right - left
        height = top - bottom
        resolution = max(_RESOLUTION_METRES, max(width, height) / _MAX_CELLS_PER_SIDE)
        columns = math.ceil(width / resolution)
        return cls(left, bottom, resolution, columns, math.ceil(height / resolution))


def draw_mask(site: Site, rooms: Collection[str], grid: Grid, radius: float) -> dict[str, Any]:
    """Return the `info` and `data` of an OccupancyGrid in which these rooms are lethal.

    Nav2 does not inflate a mask, so its paths would touch the rooms. They therefore get a margin.
    It is costly and not lethal, so that it never traps the robot or closes a narrow passage.
    """
    x, y = np.meshgrid(
        grid.left + (np.arange(grid.columns) + 0.5) * grid.resolution,
        grid.bottom + (np.arange(grid.rows) + 0.5) * grid.resolution,
    )
    is_forbidden = np.zeros(x.shape, bool)
    # Where rooms overlap, the smaller one counts, so it is drawn last.
    for name, outline in sorted(site.rooms.items(), key=lambda room: -room[1].area):
        is_forbidden[shapely.contains_xy(outline, x, y)] = name in rooms
    costs = np.zeros(x.shape, np.int8)
    if is_forbidden.any():
        distance = ndimage.distance_transform_edt(~is_forbidden) * grid.resolution
        costs[:] = np.interp(distance, [radius, radius + _FADE_METRES], [_MARGIN_COST, 0])
        costs[is_forbidden] = _LETHAL_COST
    info = {
        "resolution": grid.resolution,
        "width": grid.columns,
        "height": grid.rows,
        "origin": {"position": {"x": grid.left, "y": grid.bottom}},
    }
    return {"info": info, "data": array.array("b", costs.tobytes())}
