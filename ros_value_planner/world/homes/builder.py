"""Building a home's initial state from rooms, fixtures and items, for any file format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import MAX_OBJECTS, TOO_MANY_OBJECTS
from ros_value_planner.world.day.residents import Resident
from ros_value_planner.world.events import WorldEvent
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.knowledge import Kind, Knowledge
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.values.persona import Persona


@dataclass(frozen=True)
class Home:
    """A home's initial state, with notes for the user and the events that will happen in it."""

    state: State
    notes: tuple[str, ...] = ()
    script: tuple[WorldEvent, ...] = ()
    is_strictly_typed: bool = True
    # The defaults for objects that are seen later. They include the home file's own kinds.
    new_object_defaults: NewObjectDefaults = field(default_factory=NewObjectDefaults)
    # What is assumed to be true until the robot has seen it.
    assumed: tuple[Literal, ...] = ()
    # The path of the file that it was read from.
    source: str = ""
    # What the file says about each resident's day.
    residents: Mapping[str, Resident] = field(default_factory=dict)
    # The persona of each resident who has one, under the resident's name.
    personas: tuple[Persona, ...] = ()


class HomeBuilder:
    """Collects a home's objects and facts, and checks each against the domain.

    A method raises InputError at its `place` argument if the domain does not allow what it adds.
    """

    def __init__(self, knowledge: Knowledge, defaults: NewObjectDefaults) -> None:
        self._defaults = defaults
        self.words = knowledge.vocabulary
        self.domain = knowledge.domain
        self._safety_traits = knowledge.traits
        self.types: dict[str, str] = dict(self.domain.constants)
        self._objects: list[SceneObject] = []
        self._kinds: dict[str, tuple[str, Kind]] = {}
        self._facts = {Fact(name) for name in self.words.robot_starts}
        self._quantities: dict[Fact, float] = {}
        self._floor_plan: dict[str, Iterable[str]] = {}
        self._room_of: dict[str, str] = {}
        self._placements: dict[str, tuple[str, bool]] = {}
        self._belongs_at: dict[str, tuple[str, bool]] = {}

    def add(self, name: str, kind_name: str, kind: Kind, place: Place) -> None:
        """Add an object, with the traits and needs of its kind."""
        if name in self.types:
            raise InputError(place, f"'{name}' appears twice; each object is in one place")
        if len(self.types) >= MAX_OBJECTS:
            raise InputError(place, TOO_MANY_OBJECTS)
        self.types[name] = kind.type
        self._kinds[name] = kind_name, kind
        self._objects.append(SceneObject(name, kind.type, kind_name))
        implied = self._safety_traits.of(kind_name, kind.type, kind.traits, self.domain)
        self._facts.update(Fact(trait, (name,)) for trait in (*kind.traits, *implied))
        self._quantities.update({Fact(need, (name,)): level for need, level in kind.needs.items()})

    def add_room(self, name: str, kind_name: str, place: Place) -> None:
        self.add(name, kind_name, Kind(type=self.words.room_type), place)
        self._floor_plan[name] = []

    def add_fact(self, fact: Fact, place: Place) -> None:
        if fault := self.domain.find_error(fact, self.types):
            raise InputError(place, fault)
        self._facts.add(fact)

    def set_quantity(self, term: Fact, value: float, place: Place) -> None:
        if fault := self.domain.find_error(term, self.types, "function"):
            raise InputError(place, fault)
        self._quantities[term] = value

    def has(self, name: str, trait: str) -> bool:
        return Fact(trait, (name,)) in self._facts

    def start_robot(self, room: str, battery: float, place: Place) -> None:
        self.add_fact(Fact(self.words.robot_in, (room,)), place)
        self.set_quantity(Fact(self.words.battery), battery, place)

    def place_fixture(self, name: str, room: str, place: Place) -> None:
        """Place an object directly in a room."""
        self.add_fact(Fact(self.words.in_room, (name, room)), place)
        self._room_of[name] = room

    def place_item(self, item: str, holder: str, inside: bool, place: Place) -> None:
        """Place an item inside a fixture, or on top of it."""
        relation = self.words.inside if inside else self.words.on_top
        self.add_fact(Fact(relation, (item, holder)), place)
        self._placements[item] = holder, inside

    def connect(self, rooms: tuple[str, str], door: str | None, time: float, place: Place) -> None:
        """Join two rooms in both directions. `time` is the travel time in seconds."""
        if self._quantities.get(Fact(self.words.travel_time, rooms), time) != time:
            raise InputError(place, f"{' and '.join(rooms)} are joined twice, with two times")
        for way in (rooms, rooms[::-1]):
            link = Fact(self.words.doorway, (door, *way)) if door else Fact(self.words.opening, way)
            self.add_fact(link, place)
            self.set_quantity(Fact(self.words.travel_time, way), time, place)
        self._floor_plan[rooms[0]] = [*self._floor_plan[rooms[0]], rooms[1]]

    def set_belongs_at(self, item: str, holder: str, place: Place) -> None:
        """Say where an item belongs. This overrides the default for its kind."""
        inside = self.has(holder, self.words.has_inside)
        if fault := self.domain.find_error(self._belongs_fact(item, holder, inside), self.types):
            raise InputError(place, fault)
        if not (inside or self.has(holder, self.words.has_top)):
            raise InputError(place, f"nothing can be put on or in '{holder}'")
        self._belongs_at[item] = holder, inside

    def unreachable_room_notes(self, start: str) -> list[str]:
        """Return a note about the rooms that cannot be reached from `start`, if there are any."""
        import networkx

        plan: networkx.Graph[str] = networkx.Graph(self._floor_plan)
        cut_off = set(plan) - networkx.node_connected_component(plan, start)
        return [f"no passage leads the robot to: {', '.join(sorted(cut_off))}"] if cut_off else []

    def state(self) -> State:
        """Return the finished state, in which each item belongs somewhere if a place suits it."""
        holders: dict[str, list[str]] = {}
        for name in self._room_of:
            if self.types[name] != self.words.item_type:
                holders.setdefault(self._kinds[name][0], []).append(name)
        facts = self._facts | self._defaults.unfamiliar_marks(self._objects, self.domain)
        for item in self._placements:
            placement = self._belongs_at.get(item) or self._default_placement(item, holders)
            if placement:
                holder, inside = placement
                facts.add(self._belongs_fact(item, holder, inside))
        return State(Universe(self.domain, self._objects), frozenset(facts), self._quantities)

    def _default_placement(
        self, item: str, holders: dict[str, list[str]]
    ) -> tuple[str, bool] | None:
        """Return the fixture at which an item belongs by its kind, and whether inside it.

        That is its current place, if this suits its kind. Otherwise it is a fixture of the best
        kind that the home has, preferably in the same room.
        """
        suitable = self._kinds[item][1].belongs
        holder, _ = self._placements[item]
        if self._kinds[holder][0] in suitable:
            return self._placements[item]
        for kind_name in suitable:
            if options := holders.get(kind_name):
                best = min(options, key=lambda name: self._room_of[name] != self._room_of[holder])
                return best, self.has(best, self.words.has_inside)
        return None

    def _belongs_fact(self, item: str, holder: str, inside: bool) -> Fact:
        return Fact(self.words.belongs_in if inside else self.words.belongs_on, (item, holder))
