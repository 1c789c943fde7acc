"""Reading a home in this package's own YAML format. docs/homes.md describes it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pydantic import Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.world.day.residents import Resident
from ros_value_planner.world.events import DelayedEventEntry, read_world_event
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home, HomeBuilder
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.homes.notes import Remarks, unknown_kinds_note
from ros_value_planner.world.homes.resident_section import check_residents, load_personas
from ros_value_planner.world.homes.type_inference import (
    fitting_traits,
    fitting_type,
    fixture_type,
    required_types,
)
from ros_value_planner.world.knowledge import Kind, KindGroup, Knowledge, Share, with_kinds
from ros_value_planner.world.pddl.formulas import Scope


class Robot(Section):
    """Where the robot starts, and its battery level."""

    room: Name
    battery: Share = 1.0


class Contents(Section):
    """The items on and in one fixture."""

    on_top: tuple[Name, ...] = ()
    inside: tuple[Name, ...] = ()


class Passage(Section):
    """A way between two rooms, with or without a door."""

    between: tuple[Name, ...] = Field(min_length=2, max_length=2)
    seconds: float = Field(10, gt=0, le=3600)
    door: Name | None = None


class HomeFile(VersionedFile):
    """The format of a home file."""

    robot: Robot
    rooms: dict[Name, dict[Name, Contents] | None]
    passages: tuple[Passage, ...] = ()
    states: dict[Name, tuple[Name, ...] | None] = Field(default_factory=dict)
    needs: dict[Name, dict[Name, Share]] = Field(default_factory=dict)
    residents: dict[Name, Resident] = Field(default_factory=dict)
    belongs: dict[Name, Name] = Field(default_factory=dict)
    kinds: tuple[KindGroup, ...] = ()
    script: tuple[DelayedEventEntry, ...] = ()


def kind_of(name: str) -> str:
    """Return the kind in an object's name: `cup` for `cup_2`."""
    return re.sub(r"_\d+$", "", name)


def read_home_file(document: Document, knowledge: Knowledge) -> Home:
    return _HomeReader(document, knowledge).read()


class _HomeReader:
    def __init__(self, document: Document, knowledge: Knowledge) -> None:
        self._document = document
        self._knowledge = knowledge
        self._file = file = document.parse(HomeFile)
        self._domain = domain = knowledge.domain
        self._words = knowledge.vocabulary
        in_rooms = [name for things in file.rooms.values() for name in things or ()]
        kinds_in_rooms = set(map(kind_of, in_rooms))
        self._kinds = with_kinds(knowledge.kinds, file.kinds, domain, document, kinds_in_rooms)
        if person := knowledge.kinds.get(knowledge.day.file.person_type):
            # Whoever is listed under `residents` is known to be a person.
            self._kinds = self._kinds | {kind_of(name): person for name in file.residents}
        self._newcomers = NewObjectDefaults.of(knowledge, self._kinds)
        self._builder = HomeBuilder(knowledge, self._newcomers)
        self._fixture_type = fixture_type(self._words, domain)
        self._doors = {passage.door for passage in file.passages}
        self._states = {state: set(names or ()) for state, names in file.states.items()}
        needs = (Fact(need, (name,)) for name, levels in file.needs.items() for need in levels)
        self._required_types = required_types(self._stated_facts(), needs, domain)
        # The objects at which the file says that something belongs.
        storing_kinds = {kind for group in file.kinds for kind in group.belongs}
        self._stores = {name for name in in_rooms if kind_of(name) in storing_kinds}
        self._stores.update(file.belongs.values())
        self._remarks = Remarks()

    def read(self) -> Home:
        file = self._file
        builder = self._builder
        place = self._document.place
        for room, things in file.rooms.items():
            builder.add_room(room, kind_of(room), place("rooms", room))
            self._furnish(room, things or {})
        for index, passage in enumerate(file.passages):
            self._connect(passage, place("passages", index))
        builder.start_robot(file.robot.room, file.robot.battery, place("robot", "room"))
        notes = builder.unreachable_room_notes(file.robot.room)
        notes += self._unknown_kinds_notes()
        notes += self._remarks.notes()
        for state, names in file.states.items():
            notes += self._set_state(state, names or ())
        for name, levels in file.needs.items():
            for need, level in levels.items():
                builder.set_quantity(Fact(need, (name,)), level, place("needs", name, need))
        for item, holder in file.belongs.items():
            builder.set_belongs_at(item, holder, place("belongs", item))
        scope = Scope(builder.domain, builder.types)
        script = tuple(
            read_world_event(entry, scope, self._document, "script", index)
            for index, entry in enumerate(file.script)
        )
        home = Home(builder.state(), tuple(notes), script, new_object_defaults=self._newcomers)
        check_residents(file.residents, home, self._document)
        personas = load_personas(file.residents, self._knowledge, self._document)
        return replace(home, residents=file.residents, personas=personas)

    def _stated_facts(self) -> Iterator[Fact]:
        """Yield the states and the places of belonging, which show the types of their objects."""
        for state, names in self._states.items():
            yield from (Fact(state, (name,)) for name in names)
        for item, holder in self._file.belongs.items():
            yield Fact(self._words.belongs_on, (item, holder))

    def _furnish(self, room: str, things: dict[str, Contents]) -> None:
        """Add what is listed directly in a room, and all that is on and in those things."""
        builder = self._builder
        loose_items = []
        for name, contents in things.items():
            place = self._document.place("rooms", room, name)
            has_contents = bool(contents.on_top or contents.inside)
            if self._is_door_of_passage(name):
                if has_contents:
                    raise InputError(place, f"'{name}' is a passage's door, so it holds nothing")
                continue
            type_ = self._type_of(name, usual=self._fixture_type)
            is_item = type_ == self._words.item_type
            if self._is_a(type_, self._words.door_type):
                self._remarks.add("doors of no passage, so taken as fixtures", name)
                type_ = self._fixture_type
            elif is_item and has_contents:
                self._remarks.add("items that hold things, so taken as fixtures", name)
                type_ = self._fixture_type
            elif is_item:
                self._add(name, type_, place)
                loose_items.append(name)
                continue
            self._add(name, type_, place, has_things_inside=bool(contents.inside))
            builder.place_fixture(name, room, place)
            self._add_contents(room, name, contents)
        floors = (name for name in things if builder.has(name, self._words.floor or ""))
        floor = next(floors, None)
        for item in loose_items:
            self._place_loose_item(item, room, floor)

    def _place_loose_item(self, item: str, room: str, floor: str | None) -> None:
        place = self._document.place("rooms", room, item)
        if floor:
            self._remarks.add("items that rest on nothing, so taken to be on the floor", item)
            self._builder.place_item(item, floor, inside=False, place=place)
        else:
            self._remarks.add("items that rest on nothing, so the robot cannot pick them up", item)
            self._builder.place_fixture(item, room, place)

    def _add_contents(self, room: str, holder: str, contents: Contents) -> None:
        builder = self._builder
        has_inside = builder.has(holder, self._words.has_inside)
        if contents.inside and not has_inside:
            self._remarks.add("with no inside, so their contents are taken to be on top", holder)
        for key, names in contents:
            for index, name in enumerate(names):
                place = self._document.place("rooms", room, holder, key, index)
                type_ = self._type_of(name, usual=self._words.item_type)
                if self._is_a(type_, self._words.door_type):
                    type_ = self._fixture_type
                self._add(name, type_, place)
                if self._is_a(type_, self._domain.predicates[self._words.on_top][0]):
                    builder.place_item(name, holder, key == "inside" and has_inside, place)
                else:
                    self._remarks.add("not items, so taken to stand in the room", name)
                    builder.place_fixture(name, room, place)

    def _connect(self, passage: Passage, place: Place) -> None:
        if door := passage.door:
            type_ = self._type_of(door, usual=self._words.door_type)
            if not self._is_a(type_, self._words.door_type):
                self._remarks.add("in a passage, so taken as doors", door)
                type_ = self._words.door_type
            self._add(door, type_, place)
        first, second = passage.between
        if first == second:
            raise InputError(place, "a passage joins two different rooms")
        self._builder.connect((first, second), passage.door, passage.seconds, place)

    def _is_door_of_passage(self, name: str) -> bool:
        """Return whether a passage has this door. A room may then list it as well."""
        door_type = self._words.door_type
        return name in self._doors and self._is_a(self._type_of(name, door_type), door_type)

    def _is_a(self, type_: str, ancestor: str) -> bool:
        return ancestor in self._domain.supertypes[type_]

    def _type_of(self, name: str, usual: str) -> str:
        """Return the type of an object's kind, or else the type that the file requires of it."""
        if kind := self._kinds.get(kind_of(name)):
            return kind.type
        return fitting_type(self._required_types.get(name, set()), [usual], self._domain)

    def _add(self, name: str, type_: str, place: Place, has_things_inside: bool = False) -> None:
        """Add an object. Unless its kind has this type, it gets the traits that the file shows."""
        kind = self._kinds.get(kind_of(name))
        if kind is None or kind.type != type_:
            traits = [*(kind.traits if kind else ())]
            traits += self._shown_traits(name, type_, has_things_inside)
            update = {
                "traits": fitting_traits(traits, type_, self._domain),
                "needs": self._newcomers.usual_kind(type_).needs,
            }
            kind = Kind(type=type_).model_copy(update=update)
        self._builder.add(name, kind_of(name), kind, place)

    def _shown_traits(self, name: str, type_: str, has_things_inside: bool) -> list[str]:
        """Return the affordances that follow from what the file says about an object."""
        words = self._words
        # An item's state proves too little: a cooked thing need not be safe to heat again.
        if type_ == words.item_type:
            return []
        door_traits = self._newcomers.usual_kind(words.door_type).traits
        if type_ == words.door_type:
            return list(door_traits)
        states = (state for state, names in self._states.items() if name in names)
        traits = [trait for state in states if (trait := words.states.get(state))]
        opens_like_a_door = not set(traits).isdisjoint(door_traits)
        if has_things_inside or (name in self._stores and opens_like_a_door):
            traits.append(words.has_inside)
        elif name in self._stores:
            traits.append(words.has_top)
        return traits

    def _unknown_kinds_notes(self) -> list[str]:
        not_things = {*self._file.rooms, *self._domain.constants}
        kinds = dict.fromkeys(kind_of(n) for n in self._builder.types if n not in not_things)
        unknown_kinds = [kind for kind in kinds if kind not in self._newcomers.traits_by_kind]
        return [unknown_kinds_note(unknown_kinds, self._kinds)] if unknown_kinds else []

    def _set_state(self, state: str, names: tuple[str, ...]) -> list[str]:
        """Give objects a state. Return a note for each that the robot cannot change."""
        builder = self._builder
        place = self._document.place
        if state not in builder.words.states:
            raise InputError(place("states", state), unknown("state", state, builder.words.states))
        affordance = builder.words.states[state]
        notes = []
        for index, name in enumerate(names):
            builder.add_fact(Fact(state, (name,)), place("states", state, index))
            if affordance and not builder.has(name, affordance):
                notes.append(
                    f"{name} is {state} but not {affordance}, so the robot cannot change that"
                )
        return notes
