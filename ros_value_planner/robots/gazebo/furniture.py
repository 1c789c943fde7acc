"""Building a piece of furniture, a door or an item from its look."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ros_value_planner.robots.gazebo.bodies import PITCH, Body, Deck, Mover, Part, Point
from ros_value_planner.robots.gazebo.catalogue import (
    Build,
    Catalogue,
    FurnitureLook,
    ItemLook,
    PartEntry,
    Shape,
)

DOORWAY, WALL_HEIGHT = 1.0, 1.5
_BOARD, _SHELF_SPACING, _PLINTH = 0.02, 0.35, 0.13
_TUB_DEPTH, _SWITCH_TRAVEL = 0.1, 0.05
# A wider door cannot be opened from one place, and a higher shelf is out of reach.
_WIDEST_LEAF, _WIDEST, _HIGHEST_SHELF = 0.94, 3.2, 1.25
_METAL, _WOOD, _WHITE = (0.25, 0.25, 0.27), (0.62, 0.42, 0.25), (0.95, 0.95, 0.95)
_LARGEST_HALF_DIAGONAL = 0.095
_HIGHEST_WORK, _IN_FRONT = 1.07, (0.17, 0.0, 1.0)


@dataclass(frozen=True)
class Order:
    """What a piece must offer."""

    name: str
    on_top: str
    # The predicate for what it holds within, if it holds anything so.
    inside: str
    opens: bool
    has_switch: bool
    # How many things it should have room for, by predicate.
    room_for: Mapping[str, int]


def drawn(entries: Iterable[PartEntry], widening: float = 1.0) -> list[Part]:
    return [
        Part(
            e.size,
            (e.at[0], e.at[1] * widening, e.at[2]),
            e.colour,
            e.shape,
            False,
            (*e.when.items(),),
        )
        for e in entries
    ]


def item_parts(look: ItemLook, stains: Mapping[str, Point]) -> tuple[Part, ...]:
    """It collides as a box, as nothing would stop a round one rolling."""
    x, y, z = look.size
    scale = min(1.0, 2 * _LARGEST_HALF_DIAGONAL / math.hypot(x, y))
    changes = (*{**stains, **look.when}.items(),)
    main = Part(look.size, (0, 0, 0), look.colour, look.shape, False, changes)
    return Part((x * scale, y * scale, z), (0, 0, 0), None), main, *drawn(look.parts)


def door(name: str, shut: str) -> Body:
    leaf = _leaf(shut, DOORWAY - 0.02, 0.03, WALL_HEIGHT - 0.03, _WOOD, -0.02)
    push_plate = (-0.07, -0.04, 0.85)
    plate = Part((0.05, 0.1, 0.2), (-0.03, *push_plate[1:]), _METAL, is_solid=False)
    mover = replace(leaf, parts=(*leaf.parts, plate), grips=(*leaf.grips, push_plate))
    return Body(name, (), movers=(mover,))


def _leaf(shut: str, width: float, bottom: float, top: float, colour: Point, x: float) -> Mover:
    left, right, height = width / 2 - _BOARD, _BOARD - width / 2, min(0.85, top - 0.1)
    board = Part.between((x, right, bottom), (x + 0.03, left, top), colour)
    handle = Part((0.05, 0.025, 0.14), (x + 0.05, right + 0.04, height), _METAL, is_solid=False)
    grip, hinge = (x + 0.08, right + 0.02, height), (x + 0.015, left, 0)
    return Mover(shut, 0, math.pi / 2, (0, 0, 1), (board, handle), (grip,), hinge)


def piece(look: FurnitureLook, order: Order, catalogue: Catalogue) -> Body:
    """It is made wider, or else taller, until there is room for what it should hold."""
    _, width, height = look.size
    has_leaf = look.build is Build.CABINET and order.opens
    while True:
        body = _Joiner(look, order, catalogue, width, height).build()
        spots = [deck.relation for deck in body.decks for _ in deck.spots]
        if all(spots.count(name) >= n for name, n in order.room_for.items() if name in spots):
            return body
        if width + PITCH <= (_WIDEST_LEAF if has_leaf else _WIDEST) + 1e-6:
            width += PITCH
        elif look.build is Build.CABINET and height < _HIGHEST_SHELF:
            height += _SHELF_SPACING
        else:
            return body


class _Joiner:
    def __init__(
        self, look: FurnitureLook, order: Order, catalogue: Catalogue, width: float, height: float
    ) -> None:
        self._look, self._order, self._catalogue = look, order, catalogue
        self._depth, self._half, self._height = look.size[0], width / 2, height
        self._shut, self._front = catalogue.predicates.shut, look.front or look.colour
        self._parts = drawn(look.parts, width / look.size[1])
        self._decks: list[Deck] = []
        self._movers: list[Mover] = []
        self._swing = 0.0

    def build(self) -> Body:
        look, order = self._look, self._order
        {
            Build.BLOCK: self._block,
            Build.TABLE: self._table,
            Build.CABINET: self._cabinet,
            Build.DRAWER: self._drawer,
            Build.TUB: self._tub,
            Build.PANEL: self._panel,
            Build.ORNAMENT: self._ornament,
        }[look.build]()
        if order.has_switch:
            self._switch()
        on_top = -min(self._depth / 2, 0.2), 0.0, self._height + 0.03
        work_at = look.work_at or (on_top if self._height < _HIGHEST_WORK else _IN_FRONT)
        size = self._depth, 2 * self._half
        made = tuple(self._parts), tuple(self._decks), tuple(self._movers)
        return Body(order.name, *made, size, self._swing, work_at)

    def _slab(self, bottom: float, top: float, colour: Point | None, solid: bool = True) -> None:
        low, high = (-self._depth, -self._half, bottom), (0.0, self._half, top)
        self._parts.append(Part.between(low, high, colour, solid))

    def _top(self, colour: Point) -> None:
        back, height = self._look.back - self._depth, self._height
        self._decks.append(Deck(self._order.on_top, (back, -self._half), (0, self._half), height))
        stains, size = (*self._catalogue.stains.items(),), min(-back, 2 * self._half) * 0.6
        at = back / 2, 0, height + 0.001
        self._parts.append(Part((size, size, 0.002), at, colour, Shape.CYLINDER, False, stains))

    def _block(self) -> None:
        self._slab(0.01, self._height, None)
        self._slab(0, self._height - 0.04, self._look.colour, False)
        self._slab(self._height - 0.04, self._height, self._front, False)
        self._top(self._front)

    def _table(self) -> None:
        """Nothing gets under it, where it could not be picked up."""
        colour, height = self._look.colour, self._height
        self._slab(0.01, height, None)
        self._slab(height - 0.05, height, self._front, False)
        for x in (-0.05, 0.05 - self._depth):
            for y in (0.05 - self._half, self._half - 0.05):
                at = x, y, (height - 0.05) / 2
                self._parts.append(Part((0.06, 0.06, height - 0.05), at, colour, is_solid=False))
        self._top(self._front)

    def _ornament(self) -> None:
        self._slab(0.01, self._height, None)
        low, high = (-self._depth, -self._half), (0, self._half)
        if self._order.room_for.get(self._order.on_top):
            self._decks.append(Deck(self._order.on_top, low, high, self._height))

    def _sides(self, bottom: float, top: float) -> None:
        depth, half, colour = self._depth, self._half, self._look.colour
        for low, high in (
            ((-depth, -half), (0, _BOARD - half)),
            ((-depth, half - _BOARD), (0, half)),
            ((-depth, _BOARD - half), (_BOARD - depth, half - _BOARD)),
        ):
            corners = (low[0], low[1], bottom), (high[0], high[1], top)
            self._parts.append(Part.between(*corners, colour))

    def _cabinet(self) -> None:
        order, height, colour = self._order, self._height, self._look.colour
        count = max(1, int((min(height, _HIGHEST_SHELF + 0.35) - _PLINTH) / _SHELF_SPACING + 1e-6))
        spacing = min((height - _PLINTH) / count, 1.2 * _SHELF_SPACING)
        lowest = max(_PLINTH, min(height, 1.5) - count * spacing)
        self._slab(0.01, lowest, colour)
        self._sides(lowest, height - _BOARD)
        self._slab(height - _BOARD, height, colour)
        low, high = (-self._depth, _BOARD - self._half), (0, self._half - _BOARD)
        for level in (lowest + index * spacing for index in reversed(range(count))):
            if level > lowest:
                self._parts.append(Part.between((*low, level - _BOARD), (*high, level), colour))
            relation = order.inside or order.on_top
            self._decks.append(Deck(relation, low, high, level, spacing - _BOARD, 0.03, rows=1))
        if height <= _HIGHEST_SHELF:
            self._top(colour)
        if order.opens:
            leaf = _leaf(self._shut, 2 * self._half + _BOARD, 0.04, height, self._front, 0.008)
            self._movers.append(replace(leaf, parts=(*leaf.parts, *drawn(self._look.front_parts))))
            self._swing = 2 * self._half

    def _drawer(self) -> None:
        height, level, colour = self._height, self._height - 0.28, self._look.colour
        self._slab(0.01, level - 0.03, colour)
        self._sides(level - 0.03, height - _BOARD)
        self._slab(height - _BOARD, height, colour)
        self._top(colour)
        back, half = 0.04 - self._depth, self._half - 0.03
        tray = [Part.between((back, -half, level - _BOARD), (0, half, level), colour)]
        tray += _rim((back, -half), (0, half), level, level + 0.03, colour)
        face = (0.005, -self._half, level - 0.03), (0.025, self._half, height - 0.03)
        tray.append(Part.between(*face, self._front, False))
        tray.append(Part((0.04, 0.16, 0.02), (0.04, 0, level + 0.1), _METAL, is_solid=False))
        self._swing = min(-back - 0.03, 0.36)
        grips = ((0.06, 0.0, level + 0.1),)
        mover = Mover(self._shut, 0, self._swing, (1, 0, 0), tuple(tray), grips)
        self._movers.append(mover)
        low, high = (back, _BOARD - half), (-_BOARD, half - _BOARD)
        self._decks.append(Deck(self._order.inside, low, high, level, 0.26, rows=1, mover=mover))

    def _tub(self) -> None:
        order, height, half, depth = self._order, self._height, self._half, self._depth
        level = max(height - (0.22 if order.opens else _TUB_DEPTH), 0.02)
        low, high = (-depth, -half), (0, half)
        self._slab(0.01, level, self._look.colour)
        self._parts += _rim(low, high, level, height, self._look.colour)
        inner = (_BOARD - depth, _BOARD - half), (-_BOARD, half - _BOARD)
        bed = Part.between((*inner[0], level), (*inner[1], level + 0.002), self._front, False)
        self._parts.append(replace(bed, when=(*self._catalogue.stains.items(),)))
        relation = order.inside or order.on_top
        self._decks.append(Deck(relation, *inner, level, 0.22 if order.opens else 0.45, 0.27))
        if order.opens:
            top = height + 0.005
            lid = Part.between((0.01 - depth, -half, top), (0.01, half, top + _BOARD), self._front)
            hinge, grips = (0.01 - depth, 0.0, top + _BOARD), ((0.03, 0.0, top),)
            self._movers.append(Mover(self._shut, 0, math.pi / 2, (0, -1, 0), (lid,), grips, hinge))

    def _panel(self) -> None:
        """It slides sideways, off an opening in the right half."""
        self._ornament()
        height, half = self._height, self._half
        sheet = Part.between((-0.01, -half, 0.55), (0.01, 0, height), self._front, False)
        parts = (sheet, *drawn(self._look.front_parts))
        grips = ((0.04, -half / 2, 0.9),)
        self._movers.append(Mover(self._shut, 0, half, (0, 1, 0), parts, grips))

    def _switch(self) -> None:
        at = 0.015, 0.0, min(max(self._height - 0.1, 0.3), 0.9)
        if self._swing:  # the door takes up the front
            at = -0.04, 0.05 - self._half, self._height + 0.02
        knob = Part((0.03, 0.04, 0.04), at, _WHITE, is_solid=False)
        state, grips = self._catalogue.predicates.switched_on, ((at[0] + 0.02, *at[1:]),)
        self._movers.append(Mover(state, _SWITCH_TRAVEL, _SWITCH_TRAVEL, (0, 1, 0), (knob,), grips))


def _rim(
    low: tuple[float, float], high: tuple[float, float], bottom: float, top: float, colour: Point
) -> list[Part]:
    (back, right), (front, left) = low, high
    return [
        Part.between((x0, y0, bottom), (x1, y1, top), colour)
        for x0, y0, x1, y1 in (
            (back, right, front, right + _BOARD),
            (back, left - _BOARD, front, left),
            (back, right + _BOARD, back + _BOARD, left - _BOARD),
            (front - _BOARD, right + _BOARD, front, left - _BOARD),
        )
    ]
