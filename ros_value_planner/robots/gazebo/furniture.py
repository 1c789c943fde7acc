"""Builds a piece of furniture from its entry in the catalogue."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ros_value_planner.robots.gazebo.bodies import (
    ITEM_SPACING,
    Body,
    MovingPart,
    Part,
    Point,
    Point2D,
    Surface,
)
from ros_value_planner.robots.gazebo.catalogue import (
    BuildType,
    Catalogue,
    FurnitureAppearance,
    Shape,
)
from ros_value_planner.robots.gazebo.parts import (
    BOARD_THICKNESS,
    METAL_COLOUR,
    decorations,
    hinged_door,
)

_SHELF_SPACING = 0.35
_PLINTH_HEIGHT = 0.13
_TUB_DEPTH = 0.1
_SWITCH_TRAVEL = 0.05
_SWITCH_COLOUR = (0.95, 0.95, 0.95)
_MAX_WIDTH = 3.2
# The robot cannot open a wider door from one place.
_MAX_DOOR_WIDTH = 0.94
# A higher shelf is out of reach.
_MAX_SHELF_HEIGHT = 1.25
# If a piece is higher than this, the hand works in front of it and not above it.
_MAX_WORK_HEIGHT = 1.07
_WORK_POINT_IN_FRONT = (0.17, 0.0, 1.0)


@dataclass(frozen=True)
class Requirements:
    """What the home file requires of one piece of furniture."""

    name: str
    # The predicate for an item on its top.
    on_top: str
    # The predicate for an item inside it. This is empty if it has no inside.
    inside: str
    opens: bool
    has_switch: bool
    # How many items it should have room for, by predicate.
    capacity: Mapping[str, int]


def build_furniture(
    appearance: FurnitureAppearance, requirements: Requirements, catalogue: Catalogue
) -> Body:
    """Build a piece. It is made wider, and then taller, until it has the required capacity."""
    _, width, height = appearance.size
    is_cabinet = appearance.build is BuildType.CABINET
    max_width = _MAX_DOOR_WIDTH if is_cabinet and requirements.opens else _MAX_WIDTH
    while True:
        body = _FurnitureBuilder(appearance, requirements, catalogue, width, height).build()
        if _has_capacity(body, requirements.capacity):
            return body
        if width + ITEM_SPACING <= max_width + 1e-6:
            width += ITEM_SPACING
        elif is_cabinet and height < _MAX_SHELF_HEIGHT:
            height += _SHELF_SPACING
        else:
            return body


def _has_capacity(body: Body, capacity: Mapping[str, int]) -> bool:
    """Return whether there are enough spots for each relation that the body has a surface for."""
    spots = Counter(surface.relation for surface in body.surfaces for _ in surface.spots)
    return all(count >= capacity.get(relation, 0) for relation, count in spots.items())


class _FurnitureBuilder:
    """Collects the parts, surfaces and joints of one piece of a given width and height."""

    def __init__(
        self,
        appearance: FurnitureAppearance,
        requirements: Requirements,
        catalogue: Catalogue,
        width: float,
        height: float,
    ) -> None:
        self._appearance = appearance
        self._requirements = requirements
        self._predicates = catalogue.predicates
        self._stains = tuple(catalogue.stains.items())
        self._depth = appearance.size[0]
        self._half_width = width / 2
        self._height = height
        self._colour = appearance.colour
        self._front_colour = appearance.front or appearance.colour
        self._parts = decorations(appearance.parts, width_scale=width / appearance.size[1])
        self._surfaces: list[Surface] = []
        self._moving_parts: list[MovingPart] = []
        self._swing = 0.0

    def build(self) -> Body:
        builders = {
            BuildType.BLOCK: self._build_block,
            BuildType.TABLE: self._build_table,
            BuildType.CABINET: self._build_cabinet,
            BuildType.DRAWER: self._build_drawer,
            BuildType.TUB: self._build_tub,
            BuildType.PANEL: self._build_panel,
            BuildType.ORNAMENT: self._build_ornament,
        }
        builders[self._appearance.build]()
        if self._requirements.has_switch:
            self._add_switch()
        return Body(
            name=self._requirements.name,
            parts=tuple(self._parts),
            surfaces=tuple(self._surfaces),
            moving_parts=tuple(self._moving_parts),
            size=(self._depth, 2 * self._half_width),
            swing=self._swing,
            work_at=self._appearance.work_at or self._default_work_point(),
        )

    def _default_work_point(self) -> Point:
        if self._height >= _MAX_WORK_HEIGHT:
            return _WORK_POINT_IN_FRONT
        return (-min(self._depth / 2, 0.2), 0.0, self._height + 0.03)

    def _build_block(self) -> None:
        self._add_slab(0.01, self._height, colour=None)
        self._add_slab(0, self._height - 0.04, self._colour, is_solid=False)
        self._add_slab(self._height - 0.04, self._height, self._front_colour, is_solid=False)
        self._add_top_surface(self._front_colour)

    def _build_table(self) -> None:
        """A table collides as a block, because an item under it could not be picked up."""
        leg_height = self._height - 0.05
        self._add_slab(0.01, self._height, colour=None)
        self._add_slab(leg_height, self._height, self._front_colour, is_solid=False)
        leg_size = (0.06, 0.06, leg_height)
        for x in (-0.05, 0.05 - self._depth):
            for y in (0.05 - self._half_width, self._half_width - 0.05):
                centre = (x, y, leg_height / 2)
                self._parts.append(Part(leg_size, centre, self._colour, is_solid=False))
        self._add_top_surface(self._front_colour)

    def _build_ornament(self) -> None:
        """An ornament is an invisible block, of which only the decorations are drawn."""
        self._add_slab(0.01, self._height, colour=None)
        on_top = self._requirements.on_top
        if self._requirements.capacity.get(on_top):
            low = (-self._depth, -self._half_width)
            high = (0, self._half_width)
            self._surfaces.append(Surface(on_top, low, high, self._height))

    def _build_cabinet(self) -> None:
        height = self._height
        usable_height = min(height, _MAX_SHELF_HEIGHT + 0.35) - _PLINTH_HEIGHT
        shelf_count = max(1, int(usable_height / _SHELF_SPACING + 1e-6))
        spacing = min((height - _PLINTH_HEIGHT) / shelf_count, 1.2 * _SHELF_SPACING)
        lowest = max(_PLINTH_HEIGHT, min(height, 1.5) - shelf_count * spacing)
        self._add_case(floor_level=lowest)

        low = (-self._depth, BOARD_THICKNESS - self._half_width)
        high = (0, self._half_width - BOARD_THICKNESS)
        relation = self._requirements.inside or self._requirements.on_top
        headroom = spacing - BOARD_THICKNESS
        for index in reversed(range(shelf_count)):
            level = lowest + index * spacing
            if level > lowest:
                self._parts.append(_box(low, high, level - BOARD_THICKNESS, level, self._colour))
            shelf = Surface(relation, low, high, level, headroom=headroom, lift=0.03, max_rows=1)
            self._surfaces.append(shelf)
        if height <= _MAX_SHELF_HEIGHT:
            self._add_top_surface(self._colour)

        if self._requirements.opens:
            door = hinged_door(
                self._predicates.shut,
                width=2 * self._half_width + BOARD_THICKNESS,
                bottom=0.04,
                top=height,
                x=0.008,
                colour=self._front_colour,
            )
            door_parts = (*door.parts, *decorations(self._appearance.front_parts))
            self._moving_parts.append(replace(door, parts=door_parts))
            self._swing = 2 * self._half_width

    def _build_drawer(self) -> None:
        level = self._height - 0.28
        self._add_case(floor_level=level - 0.03)
        self._add_top_surface(self._colour)

        back = 0.04 - self._depth
        half = self._half_width - 0.03
        bottom = _box((back, -half), (0, half), level - BOARD_THICKNESS, level, self._colour)
        rim = _rim((back, -half), (0, half), level, level + 0.03, self._colour)
        front = Part.between(
            (0.005, -self._half_width, level - 0.03),
            (0.025, self._half_width, self._height - 0.03),
            self._front_colour,
            is_solid=False,
        )
        handle = Part((0.04, 0.16, 0.02), (0.04, 0, level + 0.1), METAL_COLOUR, is_solid=False)
        self._swing = min(-back - 0.03, 0.36)
        drawer = MovingPart(
            predicate=self._predicates.shut,
            true_position=0,
            travel=self._swing,
            axis=(1, 0, 0),
            parts=(bottom, *rim, front, handle),
            handles=((0.06, 0.0, level + 0.1),),
        )
        self._moving_parts.append(drawer)
        inside = Surface(
            relation=self._requirements.inside,
            low=(back, BOARD_THICKNESS - half),
            high=(-BOARD_THICKNESS, half - BOARD_THICKNESS),
            height=level,
            headroom=0.26,
            max_rows=1,
            moving_part=drawer,
        )
        self._surfaces.append(inside)

    def _build_tub(self) -> None:
        """A tub is loaded from above. It has a lid if it must open."""
        has_lid = self._requirements.opens
        half = self._half_width
        level = max(self._height - (0.22 if has_lid else _TUB_DEPTH), 0.02)
        self._add_slab(0.01, level, self._colour)
        self._parts += _rim((-self._depth, -half), (0, half), level, self._height, self._colour)

        low = (BOARD_THICKNESS - self._depth, BOARD_THICKNESS - half)
        high = (-BOARD_THICKNESS, half - BOARD_THICKNESS)
        bottom = _box(low, high, level, level + 0.002, self._front_colour)
        self._parts.append(replace(bottom, is_solid=False, state_colours=self._stains))
        relation = self._requirements.inside or self._requirements.on_top
        headroom = 0.22 if has_lid else 0.45
        self._surfaces.append(Surface(relation, low, high, level, headroom=headroom, lift=0.27))

        if has_lid:
            back = 0.01 - self._depth
            underside = self._height + 0.005
            top = underside + BOARD_THICKNESS
            lid = MovingPart(
                predicate=self._predicates.shut,
                true_position=0,
                travel=math.pi / 2,
                axis=(0, -1, 0),
                parts=(_box((back, -half), (0.01, half), underside, top, self._front_colour),),
                handles=((0.03, 0.0, underside),),
                hinge=(back, 0.0, top),
            )
            self._moving_parts.append(lid)

    def _build_panel(self) -> None:
        """A panel, such as a curtain, covers the right half of the piece and slides to the left."""
        self._build_ornament()
        half = self._half_width
        sheet = Part.between(
            (-0.01, -half, 0.55), (0.01, 0, self._height), self._front_colour, is_solid=False
        )
        panel = MovingPart(
            predicate=self._predicates.shut,
            true_position=0,
            travel=half,
            axis=(0, 1, 0),
            parts=(sheet, *decorations(self._appearance.front_parts)),
            handles=((0.04, -half / 2, 0.9),),
        )
        self._moving_parts.append(panel)

    def _add_slab(
        self, bottom: float, top: float, colour: Point | None, *, is_solid: bool = True
    ) -> None:
        """Add a box that has the full depth and width of the piece."""
        low = (-self._depth, -self._half_width, bottom)
        high = (0.0, self._half_width, top)
        self._parts.append(Part.between(low, high, colour, is_solid=is_solid))

    def _add_case(self, floor_level: float) -> None:
        """Add a base, two sides, a back and a top, which leave the front open."""
        back = -self._depth
        half = self._half_width
        inner_half = half - BOARD_THICKNESS
        ceiling = self._height - BOARD_THICKNESS
        self._add_slab(0.01, floor_level, self._colour)
        for low, high in (
            ((back, -half), (0, -inner_half)),
            ((back, inner_half), (0, half)),
            ((back, -inner_half), (back + BOARD_THICKNESS, inner_half)),
        ):
            self._parts.append(_box(low, high, floor_level, ceiling, self._colour))
        self._add_slab(ceiling, self._height, self._colour)

    def _add_top_surface(self, colour: Point) -> None:
        """Make the top a surface for items, with a round patch that shows stains."""
        back = self._appearance.back - self._depth
        half = self._half_width
        on_top = self._requirements.on_top
        self._surfaces.append(Surface(on_top, (back, -half), (0, half), self._height))
        diameter = min(-back, 2 * half) * 0.6
        patch = Part(
            size=(diameter, diameter, 0.002),
            centre=(back / 2, 0, self._height + 0.001),
            colour=colour,
            shape=Shape.CYLINDER,
            is_solid=False,
            state_colours=self._stains,
        )
        self._parts.append(patch)

    def _add_switch(self) -> None:
        if self._swing:  # A door or a drawer takes up the front, so the switch goes on the top.
            x, y, z = -0.04, 0.05 - self._half_width, self._height + 0.02
        else:
            x, y, z = 0.015, 0.0, min(max(self._height - 0.1, 0.3), 0.9)
        switch = MovingPart(
            predicate=self._predicates.switched_on,
            true_position=_SWITCH_TRAVEL,
            travel=_SWITCH_TRAVEL,
            axis=(0, 1, 0),
            parts=(Part((0.03, 0.04, 0.04), (x, y, z), _SWITCH_COLOUR, is_solid=False),),
            handles=((x + 0.02, y, z),),
        )
        self._moving_parts.append(switch)


def _box(low: Point2D, high: Point2D, bottom: float, top: float, colour: Point) -> Part:
    """Return a solid box over the rectangle from `low` to `high`."""
    return Part.between((*low, bottom), (*high, top), colour)


def _rim(low: Point2D, high: Point2D, bottom: float, top: float, colour: Point) -> list[Part]:
    """Return four boards along the edges of the rectangle from `low` to `high`."""
    back, right = low
    front, left = high
    inner_right = right + BOARD_THICKNESS
    inner_left = left - BOARD_THICKNESS
    return [
        _box((back, right), (front, inner_right), bottom, top, colour),
        _box((back, inner_left), (front, left), bottom, top, colour),
        _box((back, inner_right), (back + BOARD_THICKNESS, inner_left), bottom, top, colour),
        _box((front - BOARD_THICKNESS, inner_right), (front, inner_left), bottom, top, colour),
    ]
