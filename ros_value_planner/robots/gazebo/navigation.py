"""Where the base may go: routes, and places from which the arm can work."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo.bodies import Spot
from ros_value_planner.robots.gazebo.description import BASE_RADIUS

CLEARANCE = BASE_RADIUS + 0.07
# How far the base may be from where it was sent.
SLACK = 0.035
_GRID, _ARM_CLEARANCE = 0.05, 0.01
# In metres of driving: for setting off at all, and for each metre by which a load lacks room.
_STARTING_COST, _SQUEEZE_COST = 0.5, 100.0


@dataclass(frozen=True)
class Reach:
    """A spot that must be between `near` and `far` from the base, with the way to it clear."""

    spot: Spot
    near: float
    far: float
    obstacles: Sequence[BaseGeometry] = ()
    # The hand stops this much before the spot, and holds something of this radius.
    short: float = 0.0
    load: float = 0.0


def widened(outlines: Iterable[BaseGeometry]) -> BaseGeometry:
    """Where the middle of the base must not be."""
    shapes = shapely.buffer([*outlines], CLEARANCE, join_style="mitre", mitre_limit=1.5)
    return shapely.union_all(shapes)


class FreeSpace:
    """The part of `area` that is clear of `obstacles`, and can be got to from `start`."""

    def __init__(self, area: BaseGeometry, obstacles: Iterable[BaseGeometry], start: Spot) -> None:
        self._start, here = start, shapely.Point(start)
        parts = shapely.get_parts(shapely.difference(area, widened(obstacles)))
        self._free = min(parts, key=here.distance, default=shapely.Polygon())
        self._exact = self._free.buffer(1e-3, join_style="mitre")
        shapely.prepare(self._exact)

    def allows(self, route: Sequence[Spot]) -> bool:
        line = shapely.LineString([self._entry(), *route])
        return bool(self._free.buffer(SLACK, join_style="mitre").covers(line))

    def nearest(self, spot: Spot, within: BaseGeometry) -> Spot | None:
        region = self._free.intersection(within)
        return None if region.is_empty else _nearest(region, spot)

    def route(self, goal: Spot) -> list[Spot]:
        """The shortest. If the base is too near to something, it first backs away."""
        if math.dist(self._start, goal) < SLACK:
            return []
        corners = np.unique(shapely.get_coordinates(self._free.simplify(1e-4)), axis=0)
        nodes = np.vstack([self._entry(), goal, corners])
        first, second = np.triu_indices(len(nodes), 1)
        lines = shapely.linestrings(np.stack([nodes[first], nodes[second]], axis=1))
        lengths = np.zeros((len(nodes), len(nodes)))
        costs = shapely.length(lines) + _STARTING_COST
        lengths[first, second] = costs * shapely.covers(self._exact, lines)
        _, towards_goal = dijkstra(lengths, directed=False, indices=1, return_predecessors=True)
        indices = [0]
        while towards_goal[indices[-1]] >= 0:
            indices.append(towards_goal[indices[-1]])
        return [(float(x), float(y)) for x, y in nodes[indices]]

    def stance(self, reaches: Sequence[Reach], within: BaseGeometry) -> Spot | None:
        """The handiest place from which all are met."""
        (x, y), far = reaches[0].spot, reaches[0].far
        grid = np.mgrid[x - far : x + far : _GRID, y - far : y + far : _GRID].reshape(2, -1).T
        spots = grid[shapely.contains_xy(self._exact, *grid.T)]
        if shapely.dwithin(self._free, shapely.Point(self._start), SLACK):
            spots = np.vstack([self._start, spots])
        spots = spots[shapely.contains_xy(within, *spots.T)]
        for reach in reaches:
            distances = np.hypot(*(spots - reach.spot).T)
            spots = spots[(reach.near + SLACK <= distances) & (distances <= reach.far - SLACK)]
        travel = np.hypot(*(spots - self._start).T)
        costs = travel + _STARTING_COST * (travel > 0)
        for reach in reaches if len(spots) else ():
            room = _room_on_the_way(spots, reach)
            costs += _SQUEEZE_COST * np.maximum(reach.load + SLACK / 2 - room, 0)
            costs[room < _ARM_CLEARANCE] = math.inf
        if not np.isfinite(costs).any():
            return None
        x, y = spots[costs.argmin()]
        return float(x), float(y)

    def _entry(self) -> Spot:
        return self._start if self._free.is_empty else _nearest(self._free, self._start)


def _nearest(region: BaseGeometry, spot: Spot) -> Spot:
    x, y = shapely.get_coordinates(shapely.shortest_line(region, shapely.Point(spot)))[0]
    return float(x), float(y)


def _room_on_the_way(spots: np.ndarray, reach: Reach) -> np.ndarray:
    obstacles = np.array(reach.obstacles, dtype=object)
    obstacles = obstacles[shapely.dwithin(obstacles, shapely.Point(reach.spot), reach.far)]
    if not len(obstacles):
        return np.full(len(spots), math.inf)
    offsets = spots - reach.spot
    ends = reach.spot + offsets * reach.short / np.hypot(*offsets.T)[:, None]
    lines = shapely.linestrings(np.stack([spots, ends], axis=1))
    return np.asarray(shapely.distance(shapely.union_all(obstacles), lines))
