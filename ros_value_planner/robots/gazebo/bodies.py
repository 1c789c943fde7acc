"""The geometry of walls, doors and furniture, as simple shapes and joints.

The origin of a piece of furniture is on the floor, at the middle of its front. Its x axis points
into the room. Lengths are in metres and angles are in radians.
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
Point2D = tuple[float, float]
# Joint positions by name, such as "fridge_1/closed".
Joints = Mapping[str, float]

# The distance between the centres of two items that lie side by side.
ITEM_SPACING = 0.22
# A joint is at a position if it is within this share of its travel.
_JOINT_TOLERANCE = 0.05


class Frame(NamedTuple):
    """A coordinate frame on the floor: a position and a rotation about the vertical axis."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def to_world(self, point: Point) -> Point:
        x, y, z = point
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.x + cos * x - sin * y, self.y + sin * x + cos * y, z

    def to_local(self, point: Point) -> Point:
        x, y, z = point
        return Frame(yaw=-self.yaw).to_world((x - self.x, y - self.y, z))


@dataclass(frozen=True)
class Part:
    """One simple shape of a body or an item."""

    size: Point
    centre: Point
    # A part without a colour is not drawn.
    colour: Point | None
    shape: Shape = Shape.BOX
    # Only solid parts collide.
    is_solid: bool = True
    # Each entry is a predicate, and the part's colour while that holds for the part's owner.
    state_colours: tuple[tuple[str, Point], ...] = ()

    @classmethod
    def between(
        cls, low: Point, high: Point, colour: Point | None, *, is_solid: bool = True
    ) -> Part:
        """Return the box that has these two opposite corners."""
        x0, y0, z0 = low
        x1, y1, z1 = high
        size = (abs(x1 - x0), abs(y1 - y0), abs(z1 - z0))
        centre = ((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2)
        return cls(size, centre, colour, is_solid=is_solid)

    def colour_in(self, facts: Container[Fact], owner: str) -> Point | None:
        """Return the colour that the part has while these facts hold."""
        for predicate, colour in self.state_colours:
            if Fact(predicate, (owner,)) in facts:
                return colour
        return self.colour

    @property
    def corners(self) -> list[Point]:
        """The eight corners of the part's bounding box."""
        xs, ys, zs = (
            (middle - side / 2, middle + side / 2)
            for middle, side in zip(self.centre, self.size, strict=True)
        )
        return list(itertools.product(xs, ys, zs))


@dataclass(frozen=True, eq=False)
class MovingPart:
    """A door, a drawer, a lid or a switch, which slides along an axis or turns about it.

    Its parts and handles are given for the joint position zero.
    """

    # The predicate that the joint's position shows, such as "closed".
    predicate: str
    # The joint's position while the predicate holds.
    true_position: float
    travel: float
    axis: Point
    parts: tuple[Part, ...]
    # The first handle is on the front. A room's door has a second one on the back.
    handles: tuple[Point, ...]
    # This is None for a sliding joint.
    hinge: Point | None = None

    def position_for(self, holds: bool) -> float:
        """Return the end of the joint's travel at which the predicate has this value."""
        return self.true_position if holds else self.travel - self.true_position

    def is_at(self, position: float, wanted: float) -> bool:
        return abs(position - wanted) < _JOINT_TOLERANCE * self.travel

    def transform(self, point: Point, position: float) -> Point:
        """Return where a point of this part is, in its body's frame, at this joint position."""
        x, y, z = point
        axis_x, axis_y, axis_z = self.axis
        if self.hinge is None:
            return x + axis_x * position, y + axis_y * position, z + axis_z * position
        hinge_x, hinge_y, hinge_z = self.hinge
        if axis_z:
            return Frame(hinge_x, hinge_y, axis_z * position).to_world(
                (x - hinge_x, y - hinge_y, z)
            )
        # A rotation about the y axis is the same calculation in the z-x plane.
        z, x, _ = Frame(hinge_z, hinge_x, axis_y * position).to_world((z - hinge_z, x - hinge_x, 0))
        return x, y, z


@dataclass(frozen=True)
class Surface:
    """A level area for items, such as a table top, a shelf or the bottom of a drawer."""

    # The predicate that relates an item on this surface to the body.
    relation: str
    # The back right corner and the front left corner.
    low: Point2D
    high: Point2D
    height: float
    headroom: float = 0.45
    # How far an item is lifted to take it out.
    lift: float = 0.24
    max_rows: int = 2
    # The drawer that the surface moves with, if there is one.
    moving_part: MovingPart | None = None

    @property
    def spots(self) -> list[Point]:
        """The grid of points at which items are put, with the front row first."""
        back, right = self.low
        front, left = self.high
        rows = min(_items_along(front - back), self.max_rows)
        columns = _items_along(left - right)
        row_depth = min((front - back) / rows, 1.1 * ITEM_SPACING)
        column_width = (left - right) / columns
        return [
            (front - row_depth * (row + 0.5), right + column_width * (column + 0.5), self.height)
            for row in range(rows)
            for column in range(columns)
        ]

    def supports(self, point: Point) -> bool:
        """Return whether an item at this point, in the body's frame, lies on the surface."""
        x, y, z = point
        is_over = self.low[0] <= x <= self.high[0] and self.low[1] <= y <= self.high[1]
        return is_over and 0 < z - self.height < self.headroom


def _items_along(length: float) -> int:
    return max(int((length + 0.01) / ITEM_SPACING), 1)


class Solid(NamedTuple):
    """An obstacle in the world frame: its outline seen from above, and its range of heights."""

    outline: BaseGeometry
    bottom: float
    top: float


@dataclass(frozen=True, eq=False)
class Body:
    """Something that stays in its place: a piece of furniture, a door, or a room's walls."""

    name: str
    parts: tuple[Part, ...]
    surfaces: tuple[Surface, ...] = ()
    moving_parts: tuple[MovingPart, ...] = ()
    # The depth and the width.
    size: Point2D = (0.0, 0.0)
    # How much floor its door or drawer needs in front of it.
    swing: float = 0.0
    # Where the hand goes to work at it.
    work_at: Point = (0.0, 0.0, 0.0)
    frame: Frame = field(default_factory=Frame)

    def placed_at(self, frame: Frame) -> Body:
        return replace(self, frame=frame)

    def moving_part(self, predicate: str) -> MovingPart | None:
        """Return the moving part whose position shows this predicate, if there is one."""
        return next((part for part in self.moving_parts if part.predicate == predicate), None)

    def joint(self, moving_part: MovingPart) -> str:
        """Return the name of the moving part's joint."""
        return f"{self.name}/{moving_part.predicate}"

    def to_world(self, point: Point, moving_part: MovingPart | None, joints: Joints) -> Point:
        """Return the world position of a point of this body, or of one of its moving parts."""
        if moving_part:
            point = moving_part.transform(point, joints[self.joint(moving_part)])
        return self.frame.to_world(point)

    def surface_under(self, point: Point, joints: Joints) -> Surface | None:
        """Return the surface that supports an item at this world position, if there is one."""
        in_body_frame = self.frame.to_local(point)
        for surface in self.surfaces:
            local = in_body_frame
            if drawer := surface.moving_part:
                local = drawer.transform(local, -joints[self.joint(drawer)])
            if surface.supports(local):
                return surface
        return None

    def free_spots(
        self, relation: str, joints: Joints, item_positions: Collection[Point]
    ) -> list[tuple[Point, Surface]]:
        """Return the world position and the surface of each empty spot for this relation."""
        free = []
        for surface in self.surfaces:
            if surface.relation != relation:
                continue
            for local in surface.spots:
                spot = self.to_world(local, surface.moving_part, joints)
                if not any(_occupies(item, spot) for item in item_positions):
                    free.append((spot, surface))
        return free

    @cached_property
    def fixed_solids(self) -> list[Solid]:
        return [_solid(self.frame, part.corners) for part in self.parts if part.is_solid]

    def solids(self, joints: Joints) -> Iterator[Solid]:
        """Yield the body's obstacles, with its joints at these positions."""
        yield from self.fixed_solids
        for moving_part in self.moving_parts:
            # The position is rounded so that the cache is useful.
            yield from self.moving_solids(moving_part, round(joints[self.joint(moving_part)], 2))

    def moving_solids(self, moving_part: MovingPart, position: float) -> list[Solid]:
        """Return the obstacles of one moving part at this joint position."""
        return _moving_solids(self, moving_part, position)


def _occupies(item: Point, spot: Point) -> bool:
    is_on_same_level = 0 < item[2] - spot[2] < ITEM_SPACING
    return is_on_same_level and math.dist(item[:2], spot[:2]) <= 0.88 * ITEM_SPACING


def _solid(frame: Frame, corners: list[Point]) -> Solid:
    points = [frame.to_world(corner) for corner in corners]
    heights = [z for _, _, z in points]
    outline = shapely.convex_hull(shapely.multipoints([point[:2] for point in points]))
    return Solid(outline, min(heights), max(heights))


@lru_cache(maxsize=4096)
def _moving_solids(body: Body, moving_part: MovingPart, position: float) -> list[Solid]:
    return [
        _solid(body.frame, [moving_part.transform(corner, position) for corner in part.corners])
        for part in moving_part.parts
        if part.is_solid
    ]
