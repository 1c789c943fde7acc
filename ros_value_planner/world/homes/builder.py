"""Putting a home into the domain's words, whatever file it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import MAX_OBJECTS, TOO_MANY_OBJECTS
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.happenings import Happening
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.knowledge import Kind, Knowledge
from ros_value_planner.world.state import State, Universe


@dataclass(frozen=True)
class Home:
    state: State
    notes: tuple[str, ...] = ()
    script: tuple[Happening, ...] = ()
    is_strictly_typed: bool = True
    # It includes the kinds that the home's file defines for itself.
    newcomers: NewObjectDefaults = field(default_factory=NewObjectDefaults)
    # What is only taken to be so, until it has been seen.
    assumed: tuple[Literal, ...] = ()
    # The path of the file that it was read from.
    source: str = ""


class HomeBuilder:
    """Each method takes the place in the file to blame if the domain refuses what it is told."""

    def __init__(self, knowledge: Knowledge) -> None:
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
        self._belongings: dict[str, tuple[str, bool]] = {}

    def add(self, name: str, kind_name: str, kind: Kind, place: Place) -> None:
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

    def state_that(self, fact: Fact, place: Place) -> None:
        if fault := self.domain.fault_in(fact, self.types):
            raise InputError(place, fault)
        self._facts.add(fact)

    def set(self, term: Fact, value: float, place: Place) -> None:
        if fault := self.domain.fault_in(term, self.types, "function"):
            raise InputError(place, fault)
        self._quantities[term] = value

    def has(self, name: str, trait: str) -> bool:
        return Fact(trait, (name,)) in self._facts

    def start_robot(self, room: str, battery: float, place: Place) -> None:
        self.state_that(Fact(self.words.robot_in, (room,)), place)
        self.set(Fact(self.words.battery), battery, place)

    def install(self, name: str, room: str, place: Place) -> None:
        self.state_that(Fact(self.words.in_room, (name, room)), place)
        self._room_of[name] = room

    def put(self, item: str, holder: str, inside: bool, place: Place) -> None:
        relation = self.words.inside if inside else self.words.on_top
        self.state_that(Fact(relation, (item, holder)), place)
        self._placements[item] = holder, inside

    def connect(self, rooms: tuple[str, str], door: str | None, time: float, place: Place) -> None:
        if self._quantities.get(Fact(self.words.travel_time, rooms), time) != time:
            raise InputError(place, f"{' and '.join(rooms)} are joined twice, with two times")
        for way in (rooms, rooms[::-1]):
            link = Fact(self.words.doorway, (door, *way)) if door else Fact(self.words.opening, way)
            self.state_that(link, place)
            self.set(Fact(self.words.travel_time, way), time, place)
        self._floor_plan[rooms[0]] = [*self._floor_plan[rooms[0]], rooms[1]]

    def keep_at(self, item: str, holder: str, place: Place) -> None:
        """Say where an item belongs, in place of what its kind suggests."""
        inside = self.has(holder, self.words.has_inside)
        if fault := self.domain.fault_in(self._belonging(item, holder, inside), self.types):
            raise InputError(place, fault)
        if not (inside or self.has(holder, self.words.has_top)):
            raise InputError(place, f"nothing can be put on or in '{holder}'")
        self._belongings[item] = holder, inside

    def notes_on_reach(self, start: str) -> list[str]:
        import networkx

        plan: networkx.Graph[str] = networkx.Graph(self._floor_plan)
        cut_off = set(plan) - networkx.node_connected_component(plan, start)
        return [f"no passage leads the robot to: {', '.join(sorted(cut_off))}"] if cut_off else []

    def state(self) -> State:
        holders: dict[str, list[str]] = {}
        for name in self._room_of:
            holders.setdefault(self._kinds[name][0], []).append(name)
        facts = set(self._facts)
        for item in self._placements:
            if spot := self._belongings.get(item) or self._usual_spot(item, holders):
                facts.add(self._belonging(item, *spot))
        return State(Universe(self.domain, self._objects), frozenset(facts), self._quantities)

    def _usual_spot(self, item: str, holders: dict[str, list[str]]) -> tuple[str, bool] | None:
        """Where it is, if that suits its kind; else the best kind of place, in this room if any."""
        suitable = self._kinds[item][1].belongs
        holder, _ = self._placements[item]
        if self._kinds[holder][0] in suitable:
            return self._placements[item]
        for kind_name in suitable:
            if options := holders.get(kind_name):
                best = min(options, key=lambda name: self._room_of[name] != self._room_of[holder])
                return best, self.has(best, self.words.has_inside)
        return None

    def _belonging(self, item: str, holder: str, inside: bool) -> Fact:
        return Fact(self.words.belongs_in if inside else self.words.belongs_on, (item, holder))
