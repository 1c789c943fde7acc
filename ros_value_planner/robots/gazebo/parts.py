"""Builds the parts of items, doors and decorations."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ros_value_planner.robots.gazebo.bodies import Body, MovingPart, Part, Point
from ros_value_planner.robots.gazebo.catalogue import ItemAppearance, PartEntry

DOORWAY_WIDTH = 1.0
WALL_HEIGHT = 1.5
BOARD_THICKNESS = 0.02
METAL_COLOUR = (0.25, 0.25, 0.27)
_WOOD_COLOUR = (0.62, 0.42, 0.25)
# The collision box of an item is scaled down to this, seen from above.
_MAX_ITEM_RADIUS = 0.095


def decorations(entries: Iterable[PartEntry], width_scale: float = 1.0) -> list[Part]:
    """Return parts that are drawn but do not collide. `width_scale` spreads them sideways."""
    parts = []
    for entry in entries:
        x, y, z = entry.at
        part = Part(
            size=entry.size,
            centre=(x, y * width_scale, z),
            colour=entry.colour,
            shape=entry.shape,
            is_solid=False,
            state_colours=tuple(entry.when.items()),
        )
        parts.append(part)
    return parts


def item_parts(appearance: ItemAppearance, stains: Mapping[str, Point]) -> tuple[Part, ...]:
    """Return the parts of an item. The first is its collision box.

    Every item collides as a box, because nothing would stop a round one from rolling.
    """
    x, y, z = appearance.size
    scale = min(1.0, 2 * _MAX_ITEM_RADIUS / math.hypot(x, y))
    collision_box = Part(size=(x * scale, y * scale, z), centre=(0, 0, 0), colour=None)
    state_colours = {**stains, **appearance.when}
    visible = Part(
        size=appearance.size,
        centre=(0, 0, 0),
        colour=appearance.colour,
        shape=appearance.shape,
        is_solid=False,
        state_colours=tuple(state_colours.items()),
    )
    return (collision_box, visible, *decorations(appearance.parts))


def room_door(name: str, shut_predicate: str) -> Body:
    """Return a door between two rooms, with a handle on the front and a push plate on the back."""
    door = hinged_door(
        shut_predicate,
        width=DOORWAY_WIDTH - 0.02,
        bottom=0.03,
        top=WALL_HEIGHT - 0.03,
        x=-0.02,
        colour=_WOOD_COLOUR,
    )
    push_plate = Part((0.05, 0.1, 0.2), (-0.03, -0.04, 0.85), METAL_COLOUR, is_solid=False)
    push_point = (-0.07, -0.04, 0.85)
    door = replace(door, parts=(*door.parts, push_plate), handles=(*door.handles, push_point))
    return Body(name, parts=(), moving_parts=(door,))


def hinged_door(
    shut_predicate: str, *, width: float, bottom: float, top: float, x: float, colour: Point
) -> MovingPart:
    """Return a board that has its hinge on the left and a handle on the right. Its back is at x."""
    left = width / 2 - BOARD_THICKNESS
    right = -left
    handle_height = min(0.85, top - 0.1)
    board = Part.between((x, right, bottom), (x + 0.03, left, top), colour)
    handle_centre = (x + 0.05, right + 0.04, handle_height)
    handle = Part((0.05, 0.025, 0.14), handle_centre, METAL_COLOUR, is_solid=False)
    return MovingPart(
        predicate=shut_predicate,
        true_position=0,
        travel=math.pi / 2,
        axis=(0, 0, 1),
        parts=(board, handle),
        handles=((x + 0.08, right + 0.02, handle_height),),
        hinge=(x + 0.015, left, 0),
    )
