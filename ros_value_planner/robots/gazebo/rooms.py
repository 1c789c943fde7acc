"""Builds the floor and the walls of a room, and finds free places on its floor."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from ros_value_planner.robots.gazebo.bodies import Body, Part, Point
from ros_value_planner.robots.gazebo.catalogue import parse_colour
from ros_value_planner.robots.gazebo.floor_plan import HALF_WALL_THICKNESS, Passage, Rectangle
from ros_value_planner.robots.gazebo.parts import DOORWAY_WIDTH, WALL_HEIGHT

_WALL_COLOURS = ("linen", "lemonchiffon", "honeydew", "lavender", "azure", "mistyrose")
_FLOOR_COLOURS = ("#b99d78", "#c9c6bd", "#c7a272", "#a9a3b5", "#a8c4c9", "#bfa78f")
_MIN_FLOOR_CLEARANCE = 0.2


def floor_colour(room_index: int) -> Point:
    return parse_colour(_FLOOR_COLOURS[room_index % len(_FLOOR_COLOURS)])


def build_room(name: str, room: Rectangle, passages: Sequence[Passage], room_index: int) -> Body:
    """Return a room's floor and walls, with a gap for each passage. The index sets the colours."""
    wall_colour = parse_colour(_WALL_COLOURS[room_index % len(_WALL_COLOURS)])
    floor = Part.between(
        (room.west, room.south, -0.05),
        (room.east, room.north, 0),
        floor_colour(room_index),
        is_solid=False,
    )
    parts = [floor]
    doorways = [passage.frame for passage in passages if name in passage.rooms]
    for side, length in room.sides():
        gap_edges = []
        for doorway in doorways:
            distance, along, _ = side.to_local((doorway.x, doorway.y, 0))
            if abs(distance) < 1e-6:
                gap_edges += [along - DOORWAY_WIDTH / 2, along + DOORWAY_WIDTH / 2]
        edges = [-length / 2, *sorted(gap_edges), length / 2]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            low = side.to_world((0, start, 0))
            high = side.to_world((HALF_WALL_THICKNESS, end, WALL_HEIGHT))
            parts.append(Part.between(low, high, wall_colour))
    return Body(name, tuple(parts))


def free_floor_spots(
    room: Rectangle, furniture: Sequence[Body], passages: Sequence[Passage]
) -> Iterator[Point]:
    """Yield points on the floor, each as far as possible from obstacles and from earlier points."""
    occupied = [
        Rectangle.ahead_of(body.frame, -body.size[0], body.swing * 1.3, body.size[1])
        for body in furniture
    ]
    occupied += [passage.area(1.1) for passage in passages]
    walls = shapely.box(*room).boundary
    obstacles = shapely.union_all([walls, *(shapely.box(*area) for area in occupied)])
    xs, ys = np.mgrid[room.west : room.east : 0.1, room.south : room.north : 0.1].reshape(2, -1)
    clearance = np.asarray(shapely.distance(obstacles, shapely.points(xs, ys)))
    while clearance.max() > _MIN_FLOOR_CLEARANCE:
        best = clearance.argmax()
        yield float(xs[best]), float(ys[best]), 0.0
        clearance = np.minimum(clearance, np.hypot(xs - xs[best], ys - ys[best]) * 0.8)
