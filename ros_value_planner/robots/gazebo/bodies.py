"""Walls, doors and furniture, as boxes and joints.

A piece's origin is on the floor, at the middle of its front. Its x points into the room.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo.catalogue import Shape
from ros_value_planner.world.facts import Fact

Point = tuple[float, float, float]
Spot = tuple[float, float]
# By name, as in "fridge_1/closed".
Joints = Mapping[str, float]

# From the middle of one item to the next.
PITCH = 0.22
# The share of its travel by which a joint may be off a position, and still be at it.
_PLAY = 0.05


class Frame(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def to_world(self, point: Point) -> Point:
        x, y, z = point
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.x + cos * x - sin * y, self.y + sin * x + cos * y, z

    def to_local(self, point: Point) -> Point:
        return Frame(yaw=-self.yaw).to_world((point[0] - self.x, point[1] - self.y, point[2]))


@dataclass(frozen=True)
class Part:
    size: Point
    at: Point
    # One with no colour is not drawn.
    colour: Point | None
    shape: Shape = Shape.BOX
    is_solid: bool = True
    # Its colour while each of these predicates holds of its owner.
    when: tuple[tuple[str, Point], ...] = ()

    @classmethod
    def between(cls, low: Point, high: Point, colour: Point | None, solid: bool = True) -> Part:
        (x0, y0, z0), (x1, y1, z1) = low, high
        middle = (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2
        return cls((abs(x1 - x0), abs(y1 - y0), abs(z1 - z0)), middle, colour, is_solid=solid)

    def colour_in(self, facts: Container[Fact], owner: str) -> Point | None:
        return next((to for name, to in self.when if Fact(name, (owner,)) in facts), self.colour)

    @property
    def corners(self) -> list[Point]:
        x, y, z = (
            (at - size / 2, at + size / 2) for at, size in zip(self.at, self.size, strict=True)
        )
        return list(itertools.product(x, y, z))


@dataclass(frozen=True, eq=False)
class Mover:
    """What slides along an axis, or turns about one: a door, a drawer, a lid or a switch.

    Its parts and grips are given as they are with the joint at zero.
    """

    # The predicate that its position shows, and where the joint is while that holds.
    state: str
    holds_at: float
    travel: float
    axis: Point
    parts: tuple[Part, ...]
    grips: tuple[Point, ...]
    hinge: Point | None = None

    def position_for(self, holds: bool) -> float:
        return self.holds_at if holds else self.travel - self.holds_at

    def is_at(self, position: float, wanted: float) -> bool:
        return abs(position - wanted) < _PLAY * self.travel

    def moved(self, point: Point, position: float) -> Point:
        (x, y, z), (ax, ay, az) = point, self.axis
        if self.hinge is None:
            return x + ax * position, y + ay * position, z + az * position
        hx, hy, hz = self.hinge
        if az:
            return Frame(hx, hy, az * position).to_world((x - hx, y - hy, z))
        z, x, _ = Frame(hz, hx, ay * position).to_world((z - hz, x - hx, 0))
        return x, y, z


@dataclass(frozen=True)
class Deck:
    """A level area on which things are put. `relation` is the predicate that says so."""

    relation: str
    low: Spot
    high: Spot
    height: float
    headroom: float = 0.45
    # How far a thing is lifted to get it out.
    lift: float = 0.24
    rows: int = 2
    mover: Mover | None = None

    @property
    def spots(self) -> list[Point]:
        (back, right), (front, left) = self.low, self.high
        counts = (int((span + 0.01) / PITCH) for span in (front - back, left - right))
        rows, columns = (max(count, 1) for count in counts)
        rows = min(rows, self.rows)
        step, width = min((front - back) / rows, 1.1 * PITCH), (left - right) / columns
        return [
            (front - step * (row + 0.5), right + width * (column + 0.5), self.height)
            for row in range(rows)
            for column in range(columns)
        ]

    def carries(self, point: Point) -> bool:
        x, y, z = point
        is_over = self.low[0] <= x <= self.high[0] and self.low[1] <= y <= self.high[1]
        return is_over and 0 < z - self.height < self.headroom


class Solid(NamedTuple):
    outline: BaseGeometry
    bottom: float
    top: float


@dataclass(frozen=True, eq=False)
class Body:
    name: str
    parts: tuple[Part, ...]
    decks: tuple[Deck, ...] = ()
    movers: tuple[Mover, ...] = ()
    # Depth and width, and how much floor must stay free in front of it.
    size: Spot = (0.0, 0.0)
    swing: float = 0.0
    work_at: Point = (0.0, 0.0, 0.0)
    frame: Frame = field(default_factory=Frame)

    def placed(self, frame: Frame) -> Body:
        return replace(self, frame=frame)

    def mover(self, state: str) -> Mover | None:
        return next((mover for mover in self.movers if mover.state == state), None)

    def joint(self, mover: Mover) -> str:
        return f"{self.name}/{mover.state}"

    def point(self, local: Point, mover: Mover | None, joints: Joints) -> Point:
        moved = mover.moved(local, joints[self.joint(mover)]) if mover else local
        return self.frame.to_world(moved)

    def deck_under(self, point: Point, joints: Joints) -> Deck | None:
        local = self.frame.to_local(point)
        for deck in self.decks:
            shift = -joints[self.joint(deck.mover)] if deck.mover else 0
            if deck.carries(deck.mover.moved(local, shift) if deck.mover else local):
                return deck
        return None

    def free_spots(
        self, relation: str, joints: Joints, taken: Collection[Point]
    ) -> list[tuple[Point, Deck]]:
        def is_free(x: float, y: float, z: float) -> bool:
            level = (point[:2] for point in taken if 0 < point[2] - z < PITCH)
            return all(math.dist(other, (x, y)) > 0.88 * PITCH for other in level)

        decks = [deck for deck in self.decks if deck.relation == relation]
        spots = ((self.point(s, deck.mover, joints), deck) for deck in decks for s in deck.spots)
        return [(spot, deck) for spot, deck in spots if is_free(*spot)]

    @cached_property
    def fixed_solids(self) -> list[Solid]:
        return [self._solid(part.corners) for part in self.parts if part.is_solid]

    def solids(self, joints: Joints) -> Iterator[Solid]:
        yield from self.fixed_solids
        for mover in self.movers:
            yield from self.moving_solids(mover, round(joints[self.joint(mover)], 2))

    def moving_solids(self, mover: Mover, position: float) -> list[Solid]:
        return _moving_solids(self, mover, position)

    def _solid(self, corners: list[Point]) -> Solid:
        points = [self.frame.to_world(corner) for corner in corners]
        heights = [z for _, _, z in points]
        outline = shapely.convex_hull(shapely.multipoints([point[:2] for point in points]))
        return Solid(outline, min(heights), max(heights))


@lru_cache(maxsize=4096)
def _moving_solids(body: Body, mover: Mover, position: float) -> list[Solid]:
    return [
        body._solid([mover.moved(corner, position) for corner in part.corners])
        for part in mover.parts
        if part.is_solid
    ]
