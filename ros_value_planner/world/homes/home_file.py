"""Reading a home in this package's own YAML format. docs/homes.md describes it."""

import difflib
import re

from pydantic import Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.world.events import DelayedEventEntry, read_world_event
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.homes.builder import Home, HomeBuilder
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.knowledge import Kind, KindGroup, Knowledge, Share, with_kinds
from ros_value_planner.world.pddl.formulas import Scope

# An unknown kind that is at least this similar to a known one may be a misspelling.
_MISSPELLING_SIMILARITY = 0.75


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
        self._file = document.parse(HomeFile)
        self._kinds = with_kinds(knowledge.kinds, self._file.kinds, knowledge.domain, document)
        self._newcomers = NewObjectDefaults.of(knowledge, self._kinds)
        self._builder = HomeBuilder(knowledge)
        self._safety_traits = knowledge.traits
        self._unfamiliar: dict[str, None] = {}

    def read(self) -> Home:
        file = self._file
        builder = self._builder
        place = self._document.place
        for room, fixtures in file.rooms.items():
            builder.add_room(room, kind_of(room), place("rooms", room))
            for fixture, contents in (fixtures or {}).items():
                self._add_fixture(room, fixture, contents)
        for index, passage in enumerate(file.passages):
            self._connect(passage, place("passages", index))
        builder.start_robot(file.robot.room, file.robot.battery, place("robot", "room"))
        notes = builder.unreachable_room_notes(file.robot.room)
        if self._unfamiliar:
            notes.append(f"of no known kind, so left to the model: {', '.join(self._unfamiliar)}")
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
        return Home(builder.state(), tuple(notes), script, new_object_defaults=self._newcomers)

    def _add(self, name: str, place: Place) -> None:
        kind = kind_of(name)
        if kind not in self._kinds:
            raise self._unknown_kind_error(name, place)
        self._builder.add(name, kind, self._kinds[kind], place)

    def _add_item(self, name: str, place: Place) -> None:
        """Add an item. Unlike a fixture, it may be of an unknown kind."""
        kind = kind_of(name)
        if kind in self._kinds:
            self._add(name, place)
            return
        similar = difflib.get_close_matches(kind, self._kinds, n=1, cutoff=_MISSPELLING_SIMILARITY)
        # Swapped letters are a typo. Another similar word may be a real kind: a cap is not a cup.
        if similar and sorted(similar[0]) == sorted(kind):
            raise self._unknown_kind_error(name, place)
        if not self._safety_traits.names_kind(kind):
            self._unfamiliar[f"{kind} (not {similar[0]}?)" if similar else kind] = None
        self._builder.add(name, kind, Kind(type=self._builder.words.item_type), place)

    def _unknown_kind_error(self, name: str, place: Place) -> InputError:
        cause = unknown("kind", kind_of(name), self._kinds)
        return InputError(place, f"{name}: {cause} (new kinds go under 'kinds:')")

    def _add_fixture(self, room: str, fixture: str, contents: Contents) -> None:
        builder = self._builder
        path = ("rooms", room, fixture)
        place = self._document.place(*path)
        self._add(fixture, place)
        if builder.types[fixture] == builder.words.item_type:
            raise InputError(
                place, f"'{fixture}' is an item: list it on_top of or inside something"
            )
        builder.place_fixture(fixture, room, place)
        if contents.inside and not builder.has(fixture, builder.words.has_inside):
            raise InputError(place, f"'{fixture}' has no inside; did you mean 'on_top'?")
        for key, items in contents:
            for index, item in enumerate(items):
                place = self._document.place(*path, key, index)
                self._add_item(item, place)
                builder.place_item(item, fixture, key == "inside", place)

    def _connect(self, passage: Passage, place: Place) -> None:
        if passage.door:
            self._add(passage.door, place)
        first, second = passage.between
        if first == second:
            raise InputError(place, "a passage joins two different rooms")
        self._builder.connect((first, second), passage.door, passage.seconds, place)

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
