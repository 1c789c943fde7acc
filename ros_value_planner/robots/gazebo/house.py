"""A home as bodies in space."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ros_value_planner.errors import Place, UnsupportedError
from ros_value_planner.robots.gazebo import furniture
from ros_value_planner.robots.gazebo.bodies import Body, Frame, Joints, Part, Point, Spot
from ros_value_planner.robots.gazebo.catalogue import Build, Catalogue, FurnitureLook, Shape, rgb
from ros_value_planner.robots.gazebo.floor_plan import (
    HALF_WALL,
    Link,
    Passage,
    Rectangle,
    plan_floor,
)
from ros_value_planner.robots.gazebo.furniture import DOORWAY, WALL_HEIGHT, Order
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State, Universe

MAX_ROOMS, MAX_OBJECTS = 16, 400
_WALLS = "linen", "lemonchiffon", "honeydew", "lavender", "azure", "mistyrose"
_FLOORS = "#b99d78", "#c9c6bd", "#c7a272", "#a9a3b5", "#a8c4c9", "#bfa78f"
_SPARE_SPOTS, _SPOTS_FOR_SERVING = 2, 10


@dataclass(frozen=True)
class House:
    rooms: Mapping[str, Rectangle]
    passages: tuple[Passage, ...]
    # A room's own body is its floor and walls.
    bodies: Mapping[str, Body]
    room_of: Mapping[str, str]
    # The fixtures that are floors, or lie flat on one, and for each room its bare floor.
    floors: tuple[str, ...]
    floor_of: Mapping[str, str]
    items: Mapping[str, tuple[Part, ...]]
    # How things stand at the start.
    positions: Mapping[str, Point]
    joints: Joints
    start: Frame

    def room_at(self, x: float, y: float) -> str | None:
        return next((name for name, room in self.rooms.items() if room.holds(x, y)), None)

    def bodies_in(self, *rooms: str) -> list[Body]:
        """With their walls and doors."""
        names = [name for name, room in self.room_of.items() if room in rooms]
        doors = [p.door for p in self.passages if p.door and set(p.rooms) & set(rooms)]
        return [self.bodies[name] for name in (*rooms, *names, *doors)]


def with_floors(home: State, words: Vocabulary, catalogue: Catalogue) -> State:
    """A room is given a floor if it has none, so that what is dropped there is somewhere."""
    objects, type_ = home.universe.objects, home.domain.predicates[words.on_top][1]
    bare = (look for look in catalogue.furniture if look.build is Build.FLOOR and not look.parts)
    kinds = [kind for look in bare for kind in look.kinds]
    placed = (fact.arguments for fact in home.facts if fact.name == words.in_room)
    floored = {room for name, room in placed if objects[name].kind in kinds}
    added = {
        room: SceneObject(f"{room}_{kind}", type_, kind)
        for room in home.universe.members[words.room_type]
        for kind in kinds[:1]
        if room not in floored and f"{room}_{kind}" not in objects
    }
    facts = {Fact(words.in_room, (floor.name, room)) for room, floor in added.items()}
    universe = Universe(home.domain, (*objects.values(), *added.values()))
    return replace(home, universe=universe, facts=home.facts | facts)


def build_house(home: State, words: Vocabulary, catalogue: Catalogue, place: Place) -> House:
    return _Builder(home, words, catalogue, place).build()


class _Builder:
    def __init__(self, home: State, words: Vocabulary, catalogue: Catalogue, place: Place) -> None:
        self._home, self._words, self._catalogue, self._place = home, words, catalogue, place
        self._rooms = home.universe.members[words.room_type]
        items = home.universe.members[words.item_type]
        self._room_of = {a: b for a, b in self._pairs(words.in_room) if a not in items}
        self._items = {
            name: furniture.item_parts(catalogue.item_look(self._kind(name)), catalogue.stains)
            for name in items
        }
        relations = words.on_top, words.inside
        self._lying = [fact for fact in sorted(home.facts) if fact.name in relations]

    def build(self) -> House:
        if len(self._rooms) > MAX_ROOMS or len(self._home.universe.objects) > MAX_OBJECTS:
            raise self._refusal(f"the limit is {MAX_ROOMS} rooms and {MAX_OBJECTS} objects")
        looks = {name: self._look(name) for name in self._room_of}
        flat = [name for name, look in looks.items() if look.build is Build.FLOOR]
        pieces: dict[str, list[Body]] = {room: [] for room in self._rooms}
        for name, look in looks.items():
            if name not in flat:
                body = furniture.piece(look, self._order(name), self._catalogue)
                pieces[self._room_of[name]].append(body)
        if (plan := plan_floor(pieces, self._links())) is None:
            raise self._refusal("no floor plan on one storey was found for its passages")
        bodies = {body.name: body for placed in plan.furniture.values() for body in placed}
        shut = self._catalogue.predicates.shut
        bodies |= {
            p.door: furniture.door(p.door, shut).placed(p.frame) for p in plan.passages if p.door
        }
        for index, name in enumerate(self._rooms):
            bodies[name] = _shell(name, plan.rooms[name], plan.passages, index)
        joints = {
            body.joint(mover): mover.position_for(self._has(body.name, mover.state))
            for body in bodies.values()
            for mover in body.movers
        }
        clearings = {
            name: _clearings(room, plan.furniture[name], plan.passages)
            for name, room in plan.rooms.items()
        }
        (start_room,) = (room for room in self._rooms if self._has(room, self._words.robot_in))
        start = Frame(*next(clearings[start_room]))
        floors = {name: self._middle(plan.rooms[self._room_of[name]]) for name in flat}
        bodies |= {name: self._flat(name, looks[name], floors[name]) for name in flat}
        spots = {
            (name, self._words.on_top): _on_floor(clearings[self._room_of[name]]) for name in flat
        }
        positions = dict(self._positions(bodies, joints, spots))
        bare = {self._room_of[name]: name for name in flat if not looks[name].parts}
        where = plan.rooms, plan.passages, bodies, self._room_of, tuple(flat), bare
        return House(*where, self._items, positions, joints, start)

    def _positions(
        self,
        bodies: Mapping[str, Body],
        joints: Joints,
        spots: dict[tuple[str, str], Iterator[Point]],
    ) -> Iterator[tuple[str, Point]]:
        for relation, (item, holder) in self._lying:
            if (holder, relation) not in spots and (body := bodies.get(holder)):
                decks = [deck for deck in body.decks if deck.relation == relation]
                points = [body.point(spot, d.mover, joints) for d in decks for spot in d.spots]
                spots[holder, relation] = iter(points)
            if (spot := next(spots.get((holder, relation), iter(())), None)) is None:
                raise self._refusal(f"there is no room for {Fact(relation, (item, holder))}")
            yield item, (*spot[:2], spot[2] + self._items[item][0].size[2] / 2)
        if lost := self._items.keys() - {fact.arguments[0] for fact in self._lying}:
            raise self._refusal(f"{min(lost)} is not on or in anything")

    def _look(self, name: str) -> FurnitureLook:
        build = Build.TABLE if self._has(name, self._words.has_top) else Build.BLOCK
        if self._has(name, self._words.has_inside):
            build = Build.CABINET
        return self._catalogue.furniture_look(self._kind(name)) or FurnitureLook(build=build)

    def _order(self, name: str) -> Order:
        words, says = self._words, self._catalogue.predicates
        wanted = Counter(fact.name for fact in self._lying if fact.arguments[1] == name)
        for relation, belongs in (
            (words.on_top, words.belongs_on),
            (words.inside, words.belongs_in),
        ):
            comers = [item for item, holder in self._pairs(belongs) if holder == name]
            wanted[relation] += sum(
                Fact(relation, (i, name)) not in self._home.facts for i in comers
            )
        for relation, trait in ((words.on_top, words.has_top), (words.inside, words.has_inside)):
            wanted[relation] += _SPARE_SPOTS * self._has(name, trait)
        on_top, domain = words.on_top, self._home.domain
        if domain.predicates[says.served][1] in domain.lineages[self._home.universe.types[name]]:
            on_top, wanted[says.served] = says.served, _SPOTS_FOR_SERVING
        inside = words.inside * self._has(name, words.has_inside)
        return Order(
            name,
            on_top,
            inside,
            self._may(name, says.shut),
            self._may(name, says.switched_on),
            wanted,
        )

    def _links(self) -> list[Link]:
        ways = [Link((a, b), None) for a, b in self._pairs(self._words.opening)]
        ways += [Link((a, b), door) for door, a, b in self._pairs(self._words.doorway)]
        count = Counter(way.rooms[0] for way in ways)
        # Of each pair, the one whose door swings into the quieter room.
        return [
            w for w in ways if (count[w.rooms[0]], w.rooms[0]) > (count[w.rooms[1]], w.rooms[1])
        ]

    def _flat(self, name: str, look: FurnitureLook, middle: Spot) -> Body:
        """Until it is stained, its patch has the colour of the floor."""
        floor = rgb(_FLOORS[[*self._rooms].index(self._room_of[name]) % len(_FLOORS)])
        stains = (*self._catalogue.stains.items(),)
        patch = Part((0.6, 0.8, 0.002), (0, 0, 0.001), floor, Shape.CYLINDER, False, stains)
        parts = furniture.drawn(look.parts) or [patch]
        return Body(name, tuple(parts), work_at=(0, 0, 0.04), frame=Frame(*middle))

    def _middle(self, room: Rectangle) -> Spot:
        return (room.west + room.east) / 2, (room.south + room.north) / 2

    def _may(self, name: str, state: str) -> bool:
        affordance = self._words.states.get(state)
        return bool(affordance and self._has(name, affordance))

    def _has(self, name: str, trait: str) -> bool:
        return Fact(trait, (name,)) in self._home.facts

    def _kind(self, name: str) -> str:
        return self._home.universe.objects[name].kind

    def _pairs(self, predicate: str) -> list[tuple[str, ...]]:
        return sorted(fact.arguments for fact in self._home.facts if fact.name == predicate)

    def _refusal(self, cause: str) -> UnsupportedError:
        return UnsupportedError(self._place, f"cannot be built in Gazebo: {cause}")


def _shell(name: str, room: Rectangle, passages: tuple[Passage, ...], index: int) -> Body:
    floor, wall = rgb(_FLOORS[index % len(_FLOORS)]), rgb(_WALLS[index % len(_WALLS)])
    parts = [Part.between((room.west, room.south, -0.05), (room.east, room.north, 0), floor, False)]
    for side, length in room.sides():
        doorways = (side.to_local((p.frame.x, p.frame.y, 0)) for p in passages if name in p.rooms)
        gaps = [
            y + end for x, y, _ in doorways if abs(x) < 1e-6 for end in (-DOORWAY / 2, DOORWAY / 2)
        ]
        ends = [-length / 2, *sorted(gaps), length / 2]
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            low, high = side.to_world((0, start, 0)), side.to_world((HALF_WALL, end, WALL_HEIGHT))
            parts.append(Part.between(low, high, wall))
    return Body(name, tuple(parts))


def _clearings(
    room: Rectangle, bodies: list[Body], passages: tuple[Passage, ...]
) -> Iterator[Spot]:
    """Places on the floor, each as far as can be from everything, and from those before it."""
    busy = [Rectangle.ahead_of(b.frame, -b.size[0], b.swing * 1.3, b.size[1]) for b in bodies]
    busy += [passage.area(1.1) for passage in passages]
    edges = shapely.union_all([shapely.box(*room).boundary, *itertools.starmap(shapely.box, busy)])
    xs, ys = np.mgrid[room.west : room.east : 0.1, room.south : room.north : 0.1].reshape(2, -1)
    space = np.asarray(shapely.distance(edges, shapely.points(xs, ys)))
    while space[best := space.argmax()] > 0.2:
        yield float(xs[best]), float(ys[best])
        space = np.minimum(space, np.hypot(xs - xs[best], ys - ys[best]) * 0.8)


def _on_floor(clearings: Iterator[Spot]) -> Iterator[Point]:
    return ((x, y, 0.0) for x, y in clearings)
