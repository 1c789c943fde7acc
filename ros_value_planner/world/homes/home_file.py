"""Our own home format."""

import difflib
import re
from collections.abc import Iterator

from pydantic import Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.happenings import DelayedEntry, read_happening
from ros_value_planner.world.homes.builder import Home, HomeBuilder
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.knowledge import Kind, KindGroup, Knowledge, Share, with_kinds
from ros_value_planner.world.pddl.formulas import Scope

_MISSPELT = 0.75


class Robot(Section):
    room: Name
    battery: Share = 1.0


class Contents(Section):
    on_top: tuple[Name, ...] = ()
    inside: tuple[Name, ...] = ()


class Passage(Section):
    between: tuple[Name, ...] = Field(min_length=2, max_length=2)
    seconds: float = Field(10, gt=0, le=3600)
    door: Name | None = None


class HomeFile(VersionedFile):
    robot: Robot
    rooms: dict[Name, dict[Name, Contents] | None]
    passages: tuple[Passage, ...] = ()
    states: dict[Name, tuple[Name, ...] | None] = Field(default_factory=dict)
    needs: dict[Name, dict[Name, Share]] = Field(default_factory=dict)
    belongs: dict[Name, Name] = Field(default_factory=dict)
    kinds: tuple[KindGroup, ...] = ()
    script: tuple[DelayedEntry, ...] = ()


def kind_of(name: str) -> str:
    return re.sub(r"_\d+$", "", name)


def read_home_file(document: Document, knowledge: Knowledge) -> Home:
    return _HomeReader(document, knowledge).read()


class _HomeReader:
    def __init__(self, document: Document, knowledge: Knowledge) -> None:
        self._document = document
        self._file = document.parse(HomeFile)
        self._kinds = with_kinds(knowledge.kinds, self._file.kinds, knowledge.domain, document)
        self._newcomers = NewObjectDefaults.of(knowledge, self._kinds)
        self._builder, self._safety_traits = HomeBuilder(knowledge), knowledge.traits
        self._unfamiliar: dict[str, None] = {}

    def read(self) -> Home:
        file, builder, place = self._file, self._builder, self._document.place
        for room, fixtures in file.rooms.items():
            builder.add_room(room, kind_of(room), place("rooms", room))
            for fixture, contents in (fixtures or {}).items():
                self._furnish(room, fixture, contents)
        for index, passage in enumerate(file.passages):
            self._connect(passage, place("passages", index))
        builder.start_robot(file.robot.room, file.robot.battery, place("robot", "room"))
        notes = builder.notes_on_reach(file.robot.room)
        if self._unfamiliar:
            notes.append(f"of no known kind, so left to the model: {', '.join(self._unfamiliar)}")
        for state, names in file.states.items():
            notes += self._set_state(state, names or ())
        for name, levels in file.needs.items():
            for need, level in levels.items():
                builder.set(Fact(need, (name,)), level, place("needs", name, need))
        for item, holder in file.belongs.items():
            builder.keep_at(item, holder, place("belongs", item))
        scope = Scope(builder.domain, builder.types)
        script = tuple(
            read_happening(entry, scope, self._document, "script", index)
            for index, entry in enumerate(file.script)
        )
        return Home(builder.state(), tuple(notes), script, newcomers=self._newcomers)

    def _add(self, name: str, place: Place) -> None:
        kind = kind_of(name)
        if kind not in self._kinds:
            cause = unknown("kind", kind, self._kinds)
            raise InputError(place, f"{name}: {cause} (new kinds go under 'kinds:')")
        self._builder.add(name, kind, self._kinds[kind], place)

    def _add_item(self, name: str, place: Place) -> None:
        kind = kind_of(name)
        if kind in self._kinds:
            return self._add(name, place)
        close = difflib.get_close_matches(kind, self._kinds, 1, _MISSPELT)
        # Swapped letters are a slip. Any other near miss may be a thing of its own, such as a cap.
        if close and sorted(close[0]) == sorted(kind):
            return self._add(name, place)
        if not self._safety_traits.names_kind(kind):
            self._unfamiliar[f"{kind} (not {close[0]}?)" if close else kind] = None
        return self._builder.add(name, kind, Kind(type=self._builder.words.item_type), place)

    def _furnish(self, room: str, fixture: str, contents: Contents) -> None:
        builder, path = self._builder, ("rooms", room, fixture)
        place = self._document.place(*path)
        self._add(fixture, place)
        if builder.types[fixture] == builder.words.item_type:
            raise InputError(
                place, f"'{fixture}' is an item: list it on_top of or inside something"
            )
        builder.install(fixture, room, place)
        if contents.inside and not builder.has(fixture, builder.words.has_inside):
            raise InputError(place, f"'{fixture}' has no inside; did you mean 'on_top'?")
        for key, items in contents:
            for index, item in enumerate(items):
                place = self._document.place(*path, key, index)
                self._add_item(item, place)
                builder.put(item, fixture, key == "inside", place)

    def _connect(self, passage: Passage, place: Place) -> None:
        if passage.door:
            self._add(passage.door, place)
        first, second = passage.between
        if first == second:
            raise InputError(place, "a passage joins two different rooms")
        self._builder.connect((first, second), passage.door, passage.seconds, place)

    def _set_state(self, state: str, names: tuple[str, ...]) -> Iterator[str]:
        builder, place = self._builder, self._document.place
        if state not in builder.words.states:
            raise InputError(place("states", state), unknown("state", state, builder.words.states))
        for index, name in enumerate(names):
            builder.state_that(Fact(state, (name,)), place("states", state, index))
            if (affordance := builder.words.states[state]) and not builder.has(name, affordance):
                yield f"{name} is {state} but not {affordance}, so the robot cannot change that"
