"""A home file has no geometry. This finds rectangles for its rooms, and places along their walls.

The search has a fixed seed, so one home always gets one plan.
"""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import networkx

from ros_value_planner.robots.gazebo.bodies import Body, Frame
from ros_value_planner.robots.gazebo.furniture import DOORWAY

# Each room has its own half of a wall.
HALF_WALL = 0.05
_GRID, _NARROWEST, _SHARED_WALL = 0.5, 3.5, 2.0
_STANDING_ROOM, _GAP = 0.85, 0.06
_TRIES, _PLANS_COMPARED, _ROUNDS = 60, 8, 14


class Rectangle(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    @classmethod
    def ahead_of(cls, frame: Frame, near: float, far: float, width: float) -> "Rectangle":
        corners = frame.to_world((near, -width / 2, 0)), frame.to_world((far, width / 2, 0))
        (west, east), (south, north), _ = map(sorted, zip(*corners, strict=True))
        return cls(west, south, east, north)

    def shared_with(self, other: "Rectangle") -> tuple[float, float]:
        """The width and the height of the overlap. One is negative if they are apart."""
        return (
            min(self.east, other.east) - max(self.west, other.west),
            min(self.north, other.north) - max(self.south, other.south),
        )

    def overlaps(self, other: "Rectangle") -> bool:
        return min(self.shared_with(other)) > 1e-6

    def holds(self, x: float, y: float) -> bool:
        return self.west <= x <= self.east and self.south <= y <= self.north

    def sides(self) -> Iterator[tuple[Frame, float]]:
        """The middle of each, facing inwards, and its length."""
        x, y = (self.west + self.east) / 2, (self.south + self.north) / 2
        width, height = self.east - self.west, self.north - self.south
        yield Frame(x, self.north, -math.pi / 2), width
        yield Frame(self.west, y, 0), height
        yield Frame(self.east, y, math.pi), height
        yield Frame(x, self.south, math.pi / 2), width


class Link(NamedTuple):
    rooms: tuple[str, str]
    door: str | None


@dataclass(frozen=True)
class Passage:
    """Its frame is in the middle of the doorway, and faces the second room."""

    rooms: tuple[str, str]
    door: str | None
    frame: Frame

    def area(self, depth: float, width: float = DOORWAY) -> Rectangle:
        return Rectangle.ahead_of(self.frame, -depth, depth, width)


@dataclass(frozen=True)
class FloorPlan:
    rooms: dict[str, Rectangle]
    passages: tuple[Passage, ...]
    furniture: dict[str, list[Body]]


def plan_floor(furniture: Mapping[str, Sequence[Body]], links: Sequence[Link]) -> FloorPlan | None:
    """A room that its furniture does not fit is made larger. None if no plan is found."""
    rng, doors = random.Random(0), Counter(room for link in links for room in link.rooms)
    half_perimeters = {
        room: max(2 * _NARROWEST, (sum(b.size[1] for b in bodies) + 1.6 * doors[room] + 4) / 2)
        for room, bodies in furniture.items()
    }
    for _ in range(_ROUNDS):
        cramped = {room for room in furniture if doors[room] > 2}
        if rooms := arranged(half_perimeters, links, rng):
            passages = tuple(passages_between(rooms, links))
            placed = {r: _furnished(rooms[r], furniture[r], passages) for r in furniture}
            if not (cramped := {r for r in furniture if len(placed[r]) < len(furniture[r])}):
                return FloorPlan(rooms, passages, placed)
        half_perimeters |= {room: half_perimeters[room] + _GRID for room in cramped}
    return None


def arranged(
    half_perimeters: Mapping[str, float],
    links: Sequence[Link],
    rng: random.Random,
    aspect: float = 1.0,
) -> dict[str, Rectangle] | None:
    """Rooms that are linked share a wall. The whole is about `aspect` times as wide as deep."""
    tries = (_arrangement(half_perimeters, links, rng, aspect) for _ in range(_TRIES))
    found = itertools.islice(filter(None, tries), round(_PLANS_COMPARED * aspect**2))
    return min(found, key=lambda rooms: _area_around(rooms, aspect), default=None)


def _area_around(rooms: Mapping[str, Rectangle], aspect: float) -> float:
    wests, souths, easts, norths = zip(*rooms.values(), strict=True)
    width, height = max(easts) - min(wests), max(norths) - min(souths)
    return float(width * height + 0.3 * (width - aspect * height) ** 2)


def _arrangement(
    half_perimeters: Mapping[str, float], links: Sequence[Link], rng: random.Random, aspect: float
) -> dict[str, Rectangle] | None:
    graph: networkx.MultiGraph[str] = networkx.MultiGraph()
    graph.add_nodes_from(half_perimeters)
    graph.add_edges_from(link.rooms for link in links)
    placed: dict[str, Rectangle] = {}
    while waiting := [room for room in half_perimeters if room not in placed]:
        room = max(waiting, key=lambda r: (len(placed.keys() & graph[r]), len(graph[r])))
        cells = math.ceil(half_perimeters[room] / _GRID - 1e-6)
        least = max(round(_NARROWEST / _GRID), cells // 3)
        width = rng.randint(least, cells - least) * _GRID
        height = cells * _GRID - width
        needs = {n: _SHARED_WALL * len(graph[room][n]) for n in graph[room] if n in placed}
        beside = [placed[name] for name in [*needs][:1] or placed]
        options = [
            option
            for neighbour in beside
            for option in _around(neighbour, width, height)
            if not any(option.overlaps(other) for other in placed.values())
            and all(_wall_between(option, placed[name]) >= need for name, need in needs.items())
        ]
        if placed and not options:
            return None
        placed[room] = min(
            options or [Rectangle(0, 0, width, height)],
            key=lambda option: _area_around(placed | {room: option}, aspect) * rng.uniform(1, 1.1),
        )
    return placed


def _around(room: Rectangle, width: float, height: float) -> Iterator[Rectangle]:
    def steps(start: float, end: float) -> list[float]:
        return [start + index * _GRID for index in range(round((end - start) / _GRID) + 1)]

    xs, ys = steps(room.west - width, room.east), steps(room.south - height, room.north)
    corners = [*itertools.product(xs, (ys[0], ys[-1])), *itertools.product((xs[0], xs[-1]), ys)]
    return (Rectangle(x, y, x + width, y + height) for x, y in corners)


def _wall_between(first: Rectangle, second: Rectangle) -> float:
    gap, length = sorted(first.shared_with(second))
    return length if gap == 0 else 0.0


def passages_between(rooms: Mapping[str, Rectangle], links: Sequence[Link]) -> Iterator[Passage]:
    for link in links:
        twins = [other for other in links if set(other.rooms) == set(link.rooms)]
        share = (twins.index(link) + 0.5) / len(twins)
        first, second = (rooms[name] for name in link.rooms)
        width, height = first.shared_with(second)
        x = max(first.west, second.west) + share * width
        y = max(first.south, second.south) + share * height
        if width:
            yaw = math.copysign(math.pi / 2, second.south - first.south)
        else:
            yaw = math.pi * (second.west < first.west)
        yield Passage(link.rooms, link.door, Frame(x, y, yaw))


def _furnished(room: Rectangle, bodies: Sequence[Body], passages: Sequence[Passage]) -> list[Body]:
    """Those that fit, each with room to stand in front of it and to open it."""
    taken: list[Rectangle] = []
    swept = [passage.area(1.05, DOORWAY + 0.1) for passage in passages]
    kept_free = [passage.area(1.5, DOORWAY + 0.5) for passage in passages]
    placed = []
    for body in sorted(bodies, key=lambda b: -(b.size[0] + b.swing) * b.size[1]):
        depth, width = body.size
        for frame in _along_walls(room, depth, width):
            outline = Rectangle.ahead_of(frame, -depth, 0, width + _GAP)
            front = Rectangle.ahead_of(frame, 0, body.swing + _STANDING_ROOM, max(width, 0.7))
            if not (
                any(outline.overlaps(other) for other in (*taken, *kept_free))
                or any(front.overlaps(other) for other in taken)
                or any(
                    Rectangle.ahead_of(frame, 0, body.swing + 0.1, width).overlaps(s) for s in swept
                )
            ):
                taken.append(outline)
                kept_free.append(front)
                swept += [Rectangle.ahead_of(frame, 0, body.swing + 0.1, width)] * bool(body.swing)
                placed.append(body.placed(frame))
                break
    return placed


def _along_walls(room: Rectangle, depth: float, width: float) -> Iterator[Frame]:
    for side, length in room.sides():
        span = length - max(width, 0.5) - 0.5
        for index in range(math.floor(span / 0.05) + 1):
            x, y, _ = side.to_world((HALF_WALL + 0.02 + depth, index * 0.05 - span / 2, 0))
            yield Frame(x, y, side.yaw)
