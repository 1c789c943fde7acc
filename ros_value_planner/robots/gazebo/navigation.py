"""Plans paths for the base, and finds places from which the arm can reach its targets."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo.bodies import Point2D
from ros_value_planner.robots.gazebo.description import BASE_RADIUS

# The centre of the base stays this far from obstacles.
INFLATION_RADIUS = BASE_RADIUS + 0.07
# The base may stop this far from its goal.
GOAL_TOLERANCE = 0.035
# The distance between the candidates for a place to stand.
_GRID = 0.05
_MIN_ARM_CLEARANCE = 0.01
# Costs are in metres of driving. This one is paid for each straight segment of a path.
_SEGMENT_COST = 0.5
# This one is paid for each metre of clearance that a held item lacks.
_TIGHT_FIT_COST = 100.0
# The indices of two of the nodes in the visibility graph.
_START_NODE = 0
_GOAL_NODE = 1


@dataclass(frozen=True)
class Reach:
    """A point that the arm must reach from the base, along a line that avoids the obstacles."""

    point: Point2D
    min_distance: float
    max_distance: float
    obstacles: Sequence[BaseGeometry] = ()
    # The hand stops this far before the point.
    standoff: float = 0.0
    # The radius of the item that the hand holds.
    load_radius: float = 0.0


def inflate(outlines: Iterable[BaseGeometry]) -> BaseGeometry:
    """Return the area around these obstacles in which the centre of the base must not be."""
    shapes = shapely.buffer(list(outlines), INFLATION_RADIUS, join_style="mitre", mitre_limit=1.5)
    return shapely.union_all(shapes)


class FreeSpace:
    """The part of `area` that is clear of `obstacles`, and that can be reached from `start`."""

    def __init__(
        self, area: BaseGeometry, obstacles: Iterable[BaseGeometry], start: Point2D
    ) -> None:
        self._start = start
        regions = shapely.get_parts(shapely.difference(area, inflate(obstacles)))
        self._free = min(regions, key=shapely.Point(start).distance, default=shapely.Polygon())
        # The margin lets points and lines on the boundary count as inside, despite rounding.
        self._free_with_margin = self._free.buffer(1e-3, join_style="mitre")
        shapely.prepare(self._free_with_margin)

    def is_path_clear(self, path: Sequence[Point2D]) -> bool:
        """Return whether the base can drive from the start through these waypoints."""
        line = shapely.LineString([self._entry_point(), *path])
        return bool(self._free.buffer(GOAL_TOLERANCE, join_style="mitre").covers(line))

    def nearest_point(self, point: Point2D, within: BaseGeometry) -> Point2D | None:
        """Return the free point in `within` that is nearest to `point`, if there is one."""
        region = self._free.intersection(within)
        return None if region.is_empty else _nearest_point(region, point)

    def plan_path(self, goal: Point2D) -> list[Point2D]:
        """Return the waypoints of the cheapest path to the goal, found on a visibility graph.

        If the base is too near to an obstacle, the first waypoint moves it away.
        """
        if math.dist(self._start, goal) < GOAL_TOLERANCE:
            return []
        corners = np.unique(shapely.get_coordinates(self._free.simplify(1e-4)), axis=0)
        nodes = np.vstack([self._entry_point(), goal, corners])
        first, second = np.triu_indices(len(nodes), 1)
        lines = shapely.linestrings(np.stack([nodes[first], nodes[second]], axis=1))
        is_free = shapely.covers(self._free_with_margin, lines)
        # A cost of zero means that there is no edge.
        costs = np.zeros((len(nodes), len(nodes)))
        costs[first, second] = np.where(is_free, shapely.length(lines) + _SEGMENT_COST, 0.0)
        _, next_node = dijkstra(costs, directed=False, indices=_GOAL_NODE, return_predecessors=True)
        path = [_START_NODE]
        while next_node[path[-1]] >= 0:
            path.append(next_node[path[-1]])
        return [(float(x), float(y)) for x, y in nodes[path]]

    def base_position_for(self, reaches: Sequence[Reach], within: BaseGeometry) -> Point2D | None:
        """Return the best place in `within` from which the arm can make all these reaches.

        The best place needs little driving, and leaves room for the held item. Returns None if
        there is no such place.
        """
        candidates = self._candidates_in_range(reaches, within)
        if len(candidates) == 0:
            return None
        travel = np.hypot(*(candidates - self._start).T)
        costs = np.where(travel > 0, travel + _SEGMENT_COST, 0.0)
        for reach in reaches:
            clearance = _arm_clearance(candidates, reach)
            needed = reach.load_radius + GOAL_TOLERANCE / 2
            costs += _TIGHT_FIT_COST * np.maximum(needed - clearance, 0)
            costs[clearance < _MIN_ARM_CLEARANCE] = math.inf
        if not np.isfinite(costs).any():
            return None
        x, y = candidates[costs.argmin()]
        return float(x), float(y)

    def _candidates_in_range(self, reaches: Sequence[Reach], within: BaseGeometry) -> np.ndarray:
        """Return the start and the free grid points that are at a good distance for every reach."""
        x, y = reaches[0].point
        radius = reaches[0].max_distance
        mesh = np.mgrid[x - radius : x + radius : _GRID, y - radius : y + radius : _GRID]
        points = mesh.reshape(2, -1).T
        points = points[shapely.contains_xy(self._free_with_margin, *points.T)]
        if shapely.dwithin(self._free, shapely.Point(self._start), GOAL_TOLERANCE):
            points = np.vstack([self._start, points])
        points = points[shapely.contains_xy(within, *points.T)]
        for reach in reaches:
            distances = np.hypot(*(points - reach.point).T)
            is_far_enough = distances >= reach.min_distance + GOAL_TOLERANCE
            is_near_enough = distances <= reach.max_distance - GOAL_TOLERANCE
            points = points[is_far_enough & is_near_enough]
        return np.asarray(points)

    def _entry_point(self) -> Point2D:
        """Return the free point that is nearest to the start."""
        return self._start if self._free.is_empty else _nearest_point(self._free, self._start)


def _nearest_point(region: BaseGeometry, point: Point2D) -> Point2D:
    x, y = shapely.get_coordinates(shapely.shortest_line(region, shapely.Point(point)))[0]
    return float(x), float(y)


def _arm_clearance(base_positions: np.ndarray, reach: Reach) -> np.ndarray:
    """Return, for each base position, how near the extended arm comes to an obstacle."""
    obstacles = np.array(reach.obstacles, dtype=object)
    is_near = shapely.dwithin(obstacles, shapely.Point(reach.point), reach.max_distance)
    obstacles = obstacles[is_near]
    if len(obstacles) == 0:
        return np.full(len(base_positions), math.inf)
    offsets = base_positions - reach.point
    hands = reach.point + offsets * reach.standoff / np.hypot(*offsets.T)[:, None]
    arms = shapely.linestrings(np.stack([base_positions, hands], axis=1))
    return np.asarray(shapely.distance(shapely.union_all(obstacles), arms))
