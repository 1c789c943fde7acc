"""Builds the geometry of a home: its rooms, doors, furniture and items."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ros_value_planner.errors import Place, UnsupportedError
from ros_value_planner.robots.gazebo.bodies import Body, Frame, Joints, Part, Point
from ros_value_planner.robots.gazebo.catalogue import (
    BuildType,
    Catalogue,
    FurnitureAppearance,
    Shape,
)
from ros_value_planner.robots.gazebo.floor_plan import (
    FloorPlan,
    Link,
    Passage,
    Rectangle,
    plan_floor,
)
from ros_value_planner.robots.gazebo.furniture import Requirements, build_furniture
from ros_value_planner.robots.gazebo.parts import decorations, item_parts, room_door
from ros_value_planner.robots.gazebo.rooms import build_room, floor_colour, free_floor_spots
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State, Universe

MAX_ROOMS = 16
MAX_OBJECTS = 400
# Furniture has room for this many items more than those that start there or belong there.
_SPARE_SPOTS = 2
_SPOTS_FOR_SERVING = 10


@dataclass(frozen=True)
class House:
    """The geometry of a home, and how everything stands at the start."""

    rooms: Mapping[str, Rectangle]
    passages: tuple[Passage, ...]
    # The furniture, the doors and the rooms. A room's body is its floor and its walls.
    bodies: Mapping[str, Body]
    # The room of each fixture.
    room_of: Mapping[str, str]
    # The fixtures that are floors, or that lie flat on a floor.
    floors: tuple[str, ...]
    # For each room, the fixture that is its bare floor.
    floor_of: Mapping[str, str]
    # The parts of each item. The first part is the item's collision box.
    items: Mapping[str, tuple[Part, ...]]
    start_positions: Mapping[str, Point]
    start_joints: Joints
    robot_start: Frame

    def room_at(self, x: float, y: float) -> str | None:
        return next((name for name, room in self.rooms.items() if room.holds(x, y)), None)

    def bodies_in(self, *rooms: str) -> list[Body]:
        """Return the walls, the furniture and the doors of these rooms."""
        fixtures = [name for name, room in self.room_of.items() if room in rooms]
        doors = [p.door for p in self.passages if p.door and set(p.rooms) & set(rooms)]
        return [self.bodies[name] for name in (*rooms, *fixtures, *doors)]

    def item_size(self, item: str) -> Point:
        """Return the size of the item's collision box."""
        return self.items[item][0].size

    @property
    def doors(self) -> list[str]:
        return [passage.door for passage in self.passages if passage.door]


def with_floors(home: State, words: Vocabulary, catalogue: Catalogue) -> State:
    """Add a floor to each room that has none, so that an item that is dropped there has a place."""
    floor_kinds = [
        kind
        for appearance in catalogue.furniture
        if appearance.build is BuildType.FLOOR and not appearance.parts
        for kind in appearance.kinds
    ]
    objects = home.universe.objects
    rooms_with_floor = {
        fact.arguments[1]
        for fact in home.facts
        if fact.name == words.in_room and objects[fact.arguments[0]].kind in floor_kinds
    }
    holder_type = home.domain.predicates[words.on_top][1]
    new_floors = []
    new_facts = set()
    for room in home.universe.members[words.room_type]:
        if room in rooms_with_floor or not floor_kinds:
            continue
        name = f"{room}_{floor_kinds[0]}"
        if name not in objects:
            new_floors.append(SceneObject(name, holder_type, floor_kinds[0]))
            new_facts.add(Fact(words.in_room, (name, room)))
    universe = Universe(home.domain, (*objects.values(), *new_floors))
    return replace(home, universe=universe, facts=home.facts | new_facts)


def build_house(home: State, words: Vocabulary, catalogue: Catalogue, place: Place) -> House:
    """Build the home's geometry. Raises UnsupportedError, naming `place`, if that is impossible."""
    return _HouseBuilder(home, words, catalogue, place).build()


class _HouseBuilder:
    def __init__(
        self, home: State, vocabulary: Vocabulary, catalogue: Catalogue, place: Place
    ) -> None:
        self._home = home
        self._vocabulary = vocabulary
        self._catalogue = catalogue
        self._place = place
        self._rooms = list(home.universe.members[vocabulary.room_type])
        # An item that rests on nothing cannot be picked up, so it is built as furniture.
        self._room_of = {pair[0]: pair[1] for pair in self._arguments_of(vocabulary.in_room)}
        items = [n for n in home.universe.members[vocabulary.item_type] if n not in self._room_of]
        self._items = {
            name: item_parts(catalogue.item_appearance(self._kind(name)), catalogue.stains)
            for name in items
        }
        self._appearances = {name: self._appearance(name) for name in self._room_of}
        self._floors = [
            name for name, entry in self._appearances.items() if entry.build is BuildType.FLOOR
        ]
        relations = (vocabulary.on_top, vocabulary.inside)
        self._item_locations = [fact for fact in sorted(home.facts) if fact.name in relations]

    def build(self) -> House:
        if len(self._rooms) > MAX_ROOMS or len(self._home.universe.objects) > MAX_OBJECTS:
            raise self._error(f"the limit is {MAX_ROOMS} rooms and {MAX_OBJECTS} objects")
        plan = plan_floor(self._furniture_by_room(), self._links())
        if plan is None:
            raise self._error("no floor plan on one storey was found for its passages")
        bodies = self._bodies(plan)
        joints = {
            body.joint(part): part.position_for(self._holds(part.predicate, body.name))
            for body in bodies.values()
            for part in body.moving_parts
        }
        floor_spots = {
            name: free_floor_spots(room, plan.furniture[name], plan.passages)
            for name, room in plan.rooms.items()
        }
        # The robot takes the best spot in its room before the items on the floor take theirs.
        (start_room,) = (r for r in self._rooms if self._holds(self._vocabulary.robot_in, r))
        start_x, start_y, _ = next(floor_spots[start_room])
        bare_floors = [name for name in self._floors if not self._appearances[name].parts]
        return House(
            rooms=plan.rooms,
            passages=plan.passages,
            bodies=bodies,
            room_of=self._room_of,
            floors=tuple(self._floors),
            floor_of={self._room_of[name]: name for name in bare_floors},
            items=self._items,
            start_positions=self._item_positions(bodies, joints, floor_spots),
            start_joints=joints,
            robot_start=Frame(start_x, start_y),
        )

    def _furniture_by_room(self) -> dict[str, list[Body]]:
        furniture: dict[str, list[Body]] = {room: [] for room in self._rooms}
        for name, appearance in self._appearances.items():
            if name not in self._floors:
                body = build_furniture(appearance, self._requirements(name), self._catalogue)
                furniture[self._room_of[name]].append(body)
        return furniture

    def _bodies(self, plan: FloorPlan) -> dict[str, Body]:
        """Return the placed furniture, doors, rooms and floors, by name."""
        bodies = {body.name: body for placed in plan.furniture.values() for body in placed}
        for passage in plan.passages:
            if passage.door:
                door = room_door(passage.door, self._catalogue.predicates.shut)
                bodies[passage.door] = door.placed_at(passage.frame)
        for index, name in enumerate(self._rooms):
            bodies[name] = build_room(name, plan.rooms[name], plan.passages, index)
        for name in self._floors:
            bodies[name] = self._floor_body(name, plan)
        return bodies

    def _floor_body(self, name: str, plan: FloorPlan) -> Body:
        """Return a flat fixture in the middle of its room.

        A bare floor is a round patch, which has the floor's colour until it is stained.
        """
        room = self._room_of[name]
        patch = Part(
            size=(0.6, 0.8, 0.002),
            centre=(0, 0, 0.001),
            colour=floor_colour(self._rooms.index(room)),
            shape=Shape.CYLINDER,
            is_solid=False,
            state_colours=tuple(self._catalogue.stains.items()),
        )
        parts = decorations(self._appearances[name].parts) or [patch]
        return Body(name, tuple(parts), work_at=(0, 0, 0.04), frame=Frame(*plan.rooms[room].centre))

    def _item_positions(
        self, bodies: Mapping[str, Body], joints: Joints, floor_spots: Mapping[str, Iterator[Point]]
    ) -> dict[str, Point]:
        """Give each item the next free spot on or in its holder, and return the items' centres."""
        # The key is a holder and a relation. The floors of one room share that room's spots.
        free_spots = {
            (name, self._vocabulary.on_top): floor_spots[self._room_of[name]]
            for name in self._floors
        }
        positions = {}
        for fact in self._item_locations:
            item, holder = fact.arguments
            key = (holder, fact.name)
            if key not in free_spots:
                spots = bodies[holder].free_spots(fact.name, joints, ()) if holder in bodies else []
                free_spots[key] = (point for point, _ in spots)
            spot = next(free_spots[key], None)
            if spot is None:
                raise self._error(f"there is no room for {fact}")
            x, y, z = spot
            item_height = self._items[item][0].size[2]
            positions[item] = (x, y, z + item_height / 2)
        if unplaced := self._items.keys() - positions.keys():
            raise self._error(f"{min(unplaced)} is not on or in anything")
        return positions

    def _appearance(self, name: str) -> FurnitureAppearance:
        """Return the fixture's entry in the catalogue, or else a plain cabinet, table or block."""
        if appearance := self._catalogue.furniture_appearance(self._kind(name)):
            return appearance
        shut = self._catalogue.predicates.shut
        if self._holds(self._vocabulary.has_inside, name) or self._can_be(shut, name):
            return FurnitureAppearance(build=BuildType.CABINET)
        if self._holds(self._vocabulary.has_top, name):
            return FurnitureAppearance(build=BuildType.TABLE)
        return FurnitureAppearance(build=BuildType.BLOCK)

    def _requirements(self, name: str) -> Requirements:
        vocabulary = self._vocabulary
        predicates = self._catalogue.predicates
        capacity = Counter(fact.name for fact in self._item_locations if fact.arguments[1] == name)
        for relation, belongs, trait in (
            (vocabulary.on_top, vocabulary.belongs_on, vocabulary.has_top),
            (vocabulary.inside, vocabulary.belongs_in, vocabulary.has_inside),
        ):
            for item, holder in self._arguments_of(belongs):
                if holder == name and not self._holds(relation, item, name):
                    capacity[relation] += 1
            if self._holds(trait, name):
                capacity[relation] += _SPARE_SPOTS

        # A resident is built with a table. An item on that table counts as served.
        domain = self._home.domain
        resident_type = domain.predicates[predicates.served][1]
        is_resident = resident_type in domain.supertypes[self._home.universe.types[name]]
        if is_resident:
            capacity[predicates.served] = _SPOTS_FOR_SERVING
        return Requirements(
            name=name,
            on_top=predicates.served if is_resident else vocabulary.on_top,
            inside=vocabulary.inside if self._holds(vocabulary.has_inside, name) else "",
            opens=self._can_be(predicates.shut, name),
            has_switch=self._can_be(predicates.switched_on, name),
            capacity=capacity,
        )

    def _links(self) -> list[Link]:
        """Return one link for each passage.

        The home lists each passage in both directions. This keeps the direction in which the door
        swings into the room that has fewer passages.
        """
        vocabulary = self._vocabulary
        links = [Link((a, b), None) for a, b in self._arguments_of(vocabulary.opening)]
        links += [Link((a, b), door) for door, a, b in self._arguments_of(vocabulary.doorway)]
        passage_counts = Counter(link.rooms[0] for link in links)

        def rank(room: str) -> tuple[int, str]:
            return passage_counts[room], room

        return [link for link in links if rank(link.rooms[0]) > rank(link.rooms[1])]

    def _can_be(self, state_predicate: str, name: str) -> bool:
        """Return whether the object has the trait that allows this state."""
        trait = self._vocabulary.states.get(state_predicate)
        return bool(trait and self._holds(trait, name))

    def _holds(self, predicate: str, *arguments: str) -> bool:
        return Fact(predicate, arguments) in self._home.facts

    def _kind(self, name: str) -> str:
        return self._home.universe.objects[name].kind

    def _arguments_of(self, predicate: str) -> list[tuple[str, ...]]:
        return sorted(fact.arguments for fact in self._home.facts if fact.name == predicate)

    def _error(self, cause: str) -> UnsupportedError:
        return UnsupportedError(self._place, f"cannot be built in Gazebo: {cause}")
