"""Finds a floor plan: a rectangle for each room, and a place along a wall for each fixture.

A home file has no geometry. The search has a fixed seed, so a home always gets the same plan.
"""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import networkx

from ros_value_planner.robots.gazebo.bodies import Body, Frame
from ros_value_planner.robots.gazebo.parts import DOORWAY_WIDTH

# Each of two neighbouring rooms has its own half of the wall between them.
HALF_WALL_THICKNESS = 0.05
# The sizes and positions of rooms are multiples of this.
_GRID = 0.5
_MIN_ROOM_SIDE = 3.5
# Two rooms must share this length of wall for each passage between them.
_WALL_PER_PASSAGE = 2.0
# The free floor that the robot needs in front of a piece of furniture.
_STANDING_DEPTH = 0.85
_FURNITURE_GAP = 0.06
_LAYOUT_TRIES = 60
_LAYOUTS_COMPARED = 8
_MAX_ENLARGEMENTS = 14


class Rectangle(NamedTuple):
    """A rectangle whose sides are parallel to the world's axes."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def ahead_of(cls, frame: Frame, near: float, far: float, width: float) -> "Rectangle":
        """Return the strip of this width from `near` to `far` along the frame's x axis."""
        x0, y0, _ = frame.to_world((near, -width / 2, 0))
        x1, y1, _ = frame.to_world((far, width / 2, 0))
        return cls(west=min(x0, x1), south=min(y0, y1), east=max(x0, x1), north=max(y0, y1))

    @property
    def centre(self) -> tuple[float, float]:
        return (self.west + self.east) / 2, (self.south + self.north) / 2

    def overlap_size(self, other: "Rectangle") -> tuple[float, float]:
        """Return the width and the height of the overlap. One is negative if they are apart."""
        return (
            min(self.east, other.east) - max(self.west, other.west),
            min(self.north, other.north) - max(self.south, other.south),
        )

    def overlaps_any(self, others: Iterable["Rectangle"]) -> bool:
        return any(min(self.overlap_size(other)) > 1e-6 for other in others)

    def holds(self, x: float, y: float) -> bool:
        """Return whether the point is inside the rectangle or on its edge."""
        return self.west <= x <= self.east and self.south <= y <= self.north

    def sides(self) -> Iterator[tuple[Frame, float]]:
        """Yield for each side a frame at its middle that faces inwards, and the side's length."""
        x, y = self.centre
        width = self.east - self.west
        height = self.north - self.south
        yield Frame(x, self.north, -math.pi / 2), width
        yield Frame(self.west, y, 0), height
        yield Frame(self.east, y, math.pi), height
        yield Frame(x, self.south, math.pi / 2), width


class Link(NamedTuple):
    """A connection between two rooms, before it has a position."""

    rooms: tuple[str, str]
    door: str | None


@dataclass(frozen=True)
class Passage:
    """A doorway between two rooms. Its frame is at its centre, and faces the second room."""

    rooms: tuple[str, str]
    door: str | None
    frame: Frame

    def area(self, depth: float, width: float = DOORWAY_WIDTH) -> Rectangle:
        """Return the floor area that extends `depth` into each of the two rooms."""
        return Rectangle.ahead_of(self.frame, -depth, depth, width)


@dataclass(frozen=True)
class FloorPlan:
    """The rooms, the passages, and the placed furniture of each room."""

    rooms: dict[str, Rectangle]
    passages: tuple[Passage, ...]
    furniture: dict[str, list[Body]]


def plan_floor(furniture: Mapping[str, Sequence[Body]], links: Sequence[Link]) -> FloorPlan | None:
    """Return a floor plan for each room's furniture, or None if none is found.

    A room is made larger for as long as its furniture or its passages do not fit.
    """
    rng = random.Random(0)
    passage_counts = Counter(room for link in links for room in link.rooms)
    half_perimeters = {}
    for room, bodies in furniture.items():
        wall_length = sum(body.size[1] for body in bodies) + 1.6 * passage_counts[room] + 4
        half_perimeters[room] = max(2 * _MIN_ROOM_SIDE, wall_length / 2)

    for _ in range(_MAX_ENLARGEMENTS):
        rooms = arrange_rooms(half_perimeters, links, rng)
        if rooms:
            passages = tuple(passages_between(rooms, links))
            placed = {
                room: _place_furniture(rooms[room], bodies, passages)
                for room, bodies in furniture.items()
            }
            too_small = [room for room in furniture if len(placed[room]) < len(furniture[room])]
            if not too_small:
                return FloorPlan(rooms, passages, placed)
        else:
            too_small = [room for room in furniture if passage_counts[room] > 2]
        for room in too_small:
            half_perimeters[room] += _GRID
    return None


def arrange_rooms(
    half_perimeters: Mapping[str, float],
    links: Sequence[Link],
    rng: random.Random,
    aspect: float = 1.0,
) -> dict[str, Rectangle] | None:
    """Return a rectangle for each room so that linked rooms share a wall, or None if that fails.

    Of several random layouts, this chooses a compact one that is about `aspect` times as wide as
    it is deep.
    """
    tries = (_random_layout(half_perimeters, links, rng, aspect) for _ in range(_LAYOUT_TRIES))
    layouts = itertools.islice(filter(None, tries), round(_LAYOUTS_COMPARED * aspect**2))
    return min(layouts, key=lambda rooms: _layout_cost(rooms, aspect), default=None)


def _layout_cost(rooms: Mapping[str, Rectangle], aspect: float) -> float:
    """Return the area of the bounding box, plus a penalty for the wrong aspect ratio."""
    wests, souths, easts, norths = zip(*rooms.values(), strict=True)
    width = max(easts) - min(wests)
    height = max(norths) - min(souths)
    return float(width * height + 0.3 * (width - aspect * height) ** 2)


def _random_layout(
    half_perimeters: Mapping[str, float], links: Sequence[Link], rng: random.Random, aspect: float
) -> dict[str, Rectangle] | None:
    """Place the rooms one by one, with random shapes. Return None if one of them has no place."""
    graph: networkx.MultiGraph[str] = networkx.MultiGraph()
    graph.add_nodes_from(half_perimeters)
    graph.add_edges_from(link.rooms for link in links)
    placed: dict[str, Rectangle] = {}

    def priority(room: str) -> tuple[int, int]:
        """The room with the most placed neighbours goes next, or else with the most neighbours."""
        return len(placed.keys() & graph[room]), len(graph[room])

    while len(placed) < len(half_perimeters):
        room = max((name for name in half_perimeters if name not in placed), key=priority)
        width, height = _random_size(half_perimeters[room], rng)
        shared_walls = {
            neighbour: _WALL_PER_PASSAGE * len(edges)
            for neighbour, edges in graph[room].items()
            if neighbour in placed
        }
        candidates = _room_positions(width, height, placed, shared_walls)
        if not candidates:
            return None
        placed[room] = min(
            candidates,
            key=lambda option: _layout_cost(placed | {room: option}, aspect) * rng.uniform(1, 1.1),
        )
    return placed


def _random_size(half_perimeter: float, rng: random.Random) -> tuple[float, float]:
    cells = math.ceil(half_perimeter / _GRID - 1e-6)
    min_cells = max(round(_MIN_ROOM_SIDE / _GRID), cells // 3)
    width = rng.randint(min_cells, cells - min_cells) * _GRID
    return width, cells * _GRID - width


def _room_positions(
    width: float, height: float, placed: Mapping[str, Rectangle], shared_walls: Mapping[str, float]
) -> list[Rectangle]:
    """Return the free positions at which a room shares enough wall with each of its neighbours."""
    if not placed:
        return [Rectangle(0, 0, width, height)]
    # It must touch every neighbour, so it is enough to search around one of them.
    anchors = [next(iter(shared_walls))] if shared_walls else list(placed)
    return [
        option
        for anchor in anchors
        for option in _rectangles_around(placed[anchor], width, height)
        if not option.overlaps_any(placed.values())
        and all(_shared_wall(option, placed[name]) >= need for name, need in shared_walls.items())
    ]


def _rectangles_around(room: Rectangle, width: float, height: float) -> Iterator[Rectangle]:
    """Yield each rectangle of this size that is on the grid and touches the room."""

    def grid_points(start: float, end: float) -> list[float]:
        return [start + index * _GRID for index in range(round((end - start) / _GRID) + 1)]

    xs = grid_points(room.west - width, room.east)
    ys = grid_points(room.south - height, room.north)
    south_and_north = itertools.product(xs, (ys[0], ys[-1]))
    west_and_east = itertools.product((xs[0], xs[-1]), ys)
    for x, y in itertools.chain(south_and_north, west_and_east):
        yield Rectangle(x, y, x + width, y + height)


def _shared_wall(first: Rectangle, second: Rectangle) -> float:
    """Return the length of the wall that two rooms share."""
    gap, length = sorted(first.overlap_size(second))
    return length if gap == 0 else 0.0


def passages_between(rooms: Mapping[str, Rectangle], links: Sequence[Link]) -> Iterator[Passage]:
    """Yield a passage for each link. Those between the same rooms are spread along the wall."""
    for link in links:
        parallel_links = [other for other in links if set(other.rooms) == set(link.rooms)]
        share = (parallel_links.index(link) + 0.5) / len(parallel_links)
        first, second = (rooms[name] for name in link.rooms)
        width, height = first.overlap_size(second)
        x = max(first.west, second.west) + share * width
        y = max(first.south, second.south) + share * height
        if width:  # The wall runs from west to east.
            yaw = math.copysign(math.pi / 2, second.south - first.south)
        else:
            yaw = math.pi if second.west < first.west else 0.0
        yield Passage(link.rooms, link.door, Frame(x, y, yaw))


def _place_furniture(
    room: Rectangle, bodies: Sequence[Body], passages: Sequence[Passage]
) -> list[Body]:
    """Place the bodies along the walls, largest first, and return those that fit.

    Each has enough space in front of it for the robot to stand there and open it.
    """
    footprints: list[Rectangle] = []
    swing_areas = [passage.area(1.05, DOORWAY_WIDTH + 0.1) for passage in passages]
    standing_areas = [passage.area(1.5, DOORWAY_WIDTH + 0.5) for passage in passages]
    placed = []
    for body in sorted(bodies, key=_floor_area, reverse=True):
        depth, width = body.size
        for frame in _positions_along_walls(room, depth, width):
            footprint = Rectangle.ahead_of(frame, -depth, 0, width + _FURNITURE_GAP)
            if footprint.overlaps_any(footprints) or footprint.overlaps_any(standing_areas):
                continue
            standing = Rectangle.ahead_of(frame, 0, body.swing + _STANDING_DEPTH, max(width, 0.7))
            swing = Rectangle.ahead_of(frame, 0, body.swing + 0.1, width)
            if standing.overlaps_any(footprints) or swing.overlaps_any(swing_areas):
                continue
            footprints.append(footprint)
            standing_areas.append(standing)
            if body.swing:
                swing_areas.append(swing)
            placed.append(body.placed_at(frame))
            break
    return placed


def _floor_area(body: Body) -> float:
    depth, width = body.size
    return (depth + body.swing) * width


def _positions_along_walls(room: Rectangle, depth: float, width: float) -> Iterator[Frame]:
    """Yield frames, 5 cm apart, at which a body of this size has its back to a wall."""
    distance_from_wall = HALF_WALL_THICKNESS + 0.02 + depth
    for side, length in room.sides():
        span = length - max(width, 0.5) - 0.5
        for index in range(math.floor(span / 0.05) + 1):
            x, y, _ = side.to_world((distance_from_wall, index * 0.05 - span / 2, 0))
            yield Frame(x, y, side.yaw)
