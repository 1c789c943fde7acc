"""Makes items from HuRIC's commands: a home from each map, and a label from its frames."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.words.built_homes import (
    FIXTURE,
    ITEM,
    OPENABLE,
    RECEPTACLE,
    RESIDENT,
    SURFACE,
    SWITCHABLE,
    HomeSketch,
    ItemWithHome,
    any_of,
)
from ros_value_planner_benchmarks.words.huric_commands import (
    Command,
    Entity,
    Frame,
    Phrase,
    read_commands,
)

TO_DO = "to do"
TO_DECLINE = "to decline"

_CARRYING = {"Bringing", "Placing", "Giving"}
_CLOSURE = "Closure"
_FIVE_FRAMES = _CARRYING | {_CLOSURE, "Change_operational_state"}
_PREPARING = {"Motion", "Taking"}
_OFF_WORDS = {"off", "stop", "shut", "close", "down"}
_IMPOSSIBLE_PLACES = {"under", "behind"}
_AT_THE_SPEAKER = {"here", "us"}

# A map does not say what is in which room. The speaker and the robot start in the first of these
# rooms. Furniture is in the second and loose things in the third, unless the command says where.
_LOBBY = "lobby"
_MAIN_ROOM = "main_room"
_STOREROOM = "storeroom"

# These tables have the map's types, and the kinds of the entities that the map lacks.
_ROOMS = {
    *("bathroom", "bedroom", "building", "corridor", "dining_room", "diningroom", "garden", "hall"),
    *("house", "kitchen", "laundry_room", "livingroom", "room", "studio"),
}
_PEOPLE = {"person", "father", "guy", "john", "mark", "vittorio"}
_FIXTURES = {
    **dict.fromkeys(("cabinet", "closet", "cupboard", "drawer"), (RECEPTACLE, OPENABLE)),
    **dict.fromkeys(("fridge", "pantry", "press"), (RECEPTACLE, OPENABLE)),
    **dict.fromkeys(("dishwasher", "microwave"), (RECEPTACLE, OPENABLE, SWITCHABLE)),
    **dict.fromkeys(("oven", "washing_machine"), (RECEPTACLE, OPENABLE, SWITCHABLE)),
    **dict.fromkeys(("bathtub", "sink"), (RECEPTACLE,)),
    **dict.fromkeys(("bin", "garbage"), (RECEPTACLE, "bin")),
    **dict.fromkeys(("blinds", "door", "window"), (OPENABLE,)),
    **dict.fromkeys(("boiler", "coffee_machine", "light", "radio", "router"), (SWITCHABLE,)),
    **dict.fromkeys(("switch", "tap", "television", "thermostat", "wifi"), (SWITCHABLE,)),
    **dict.fromkeys(("bookshelf", "jacket_hook", "washing_line"), (SURFACE,)),
    **dict.fromkeys(("corner", "fences", "furniture", "mirror", "plant"), ()),
    **dict.fromkeys(("socket", "stairs", "toilet", "wall"), ()),
    "bedstand": (SURFACE, RECEPTACLE),
    "shower": (RECEPTACLE, SWITCHABLE),
    "stove": (SURFACE, SWITCHABLE),
}


class _Carrying(NamedTuple):
    """A `destination` of None means the speaker."""

    thing: Entity
    destination: Entity | None


class _Switching(NamedTuple):
    thing: Entity
    # OPENABLE or SWITCHABLE.
    affordance: str
    # Whether it is to be on or open.
    is_on: bool


class _NoReferentError(Exception):
    """The command's thing or place is not in its map, or the robot cannot reach such a place."""


def read_items(data: Path) -> list[Item]:
    """Return the items of both sorts. docs/benchmarks.md gives the rules."""
    items = []
    for command in read_commands(data):
        frames = {frame.name for frame in command.frames}
        if frames.isdisjoint(_FIVE_FRAMES):
            items.append(_item_to_decline(command))
        elif frames <= _FIVE_FRAMES | _PREPARING:
            items.append(_item_to_do(command))
    return items


def _item_to_decline(command: Command) -> Item:
    scene = _Scene(command, [])
    rooms = dict.fromkeys(entity.kind for entity in command.named if _is_room(entity))
    also_fine = tuple(f"(agent_at {room})" for room in rooms)
    return scene.item(sort=TO_DECLINE, expect="nothing", also_fine=also_fine)


def _item_to_do(command: Command) -> Item:
    try:
        tasks = _tasks_of(command.frames)
    except _NoReferentError:
        return _Scene(command, []).item(sort=TO_DO, expect="ask")
    scene = _Scene(command, tasks)
    goals = {f"task_{number}": scene.goal_of(task) for number, task in enumerate(tasks, 1)}
    return scene.item(sort=TO_DO, expect="do", goals=goals)


def _is_room(entity: Entity) -> bool:
    return (entity.type or entity.kind) in _ROOMS


def _is_person(entity: Entity) -> bool:
    return (entity.type or entity.kind) in _PEOPLE


def _things_of(frame: Frame) -> list[Phrase]:
    return frame.phrases("Theme", "Device", "Containing_object", "Container_portal")


def _tasks_of(frames: Sequence[Frame]) -> list[_Carrying | _Switching]:
    """Return what is to be done. A later task for the same thing replaces an earlier one."""
    tasks: dict[Entity, _Carrying | _Switching] = {}
    antecedents: list[Entity | None] = [None]
    for frame in frames:
        phrases = frame.phrases("Goal") if frame.name == "Motion" else _things_of(frame)
        if not any(phrase.is_pronoun for phrase in phrases):
            antecedents = [phrase.head for phrase in phrases] or [None]
        if frame.name in _PREPARING:
            continue
        for thing in antecedents:
            if thing is None or _is_room(thing) or _is_person(thing):
                raise _NoReferentError
            if frame.name in _CARRYING:
                tasks[thing] = _Carrying(thing, _destination_of(frame))
                continue
            particles = frame.phrases("Operational_state", "Degree")
            words = {*frame.verb.split(), *(w for phrase in particles for w in phrase.words)}
            affordance = OPENABLE if frame.name == _CLOSURE else SWITCHABLE
            tasks[thing] = _Switching(thing, affordance, words.isdisjoint(_OFF_WORDS))
    return list(tasks.values())


def _destination_of(frame: Frame) -> Entity | None:
    phrases = frame.phrases("Goal", "Beneficiary", "Recipient")
    if not phrases and frame.name != "Placing":
        return None
    if not phrases or not _IMPOSSIBLE_PLACES.isdisjoint(phrases[0].words):
        raise _NoReferentError
    head = phrases[0].head
    if head is None and _AT_THE_SPEAKER.isdisjoint(phrases[0].words):
        raise _NoReferentError
    return None if head is None or head.kind == "me" else head


class _Scene:
    """The home for one command."""

    def __init__(self, command: Command, tasks: Sequence[_Carrying | _Switching]) -> None:
        self._command = command
        self._home = home = HomeSketch(_LOBBY)
        rooms = (entity.kind for entity in command.entities if _is_room(entity))
        for room in (_MAIN_ROOM, _STOREROOM, *rooms):
            home.add_room(room)
        # The robot cannot put things on a floor, so each room gets a surface.
        self._ledges = {room: home.add("ledge", FIXTURE, [SURFACE], room) for room in home.rooms}
        self._speaker = home.add("resident", RESIDENT, (), _LOBBY)
        # The things of one kind have one type, so the tasks' needs are kept by kind.
        self._tasks = {task.thing.kind: task for task in tasks}
        self._names = {
            entity: self._add(entity)
            for entity in command.entities
            if entity.kind not in ("robot", "me")
        }
        for frame in command.frames:
            self._place_as_said(frame)
        self._place_in_visited_rooms()
        # Everything starts the other way, so that acting on a wrong thing shows.
        for task in tasks:
            if isinstance(task, _Switching) and task.is_on == (task.affordance == OPENABLE):
                state = "closed" if task.is_on else "switched_on"
                fixtures = (name for name in home.places if home.type_of(name) == FIXTURE)
                home.states[state] = [name for name in fixtures if home.has(name, task.affordance)]

    def item(self, **label: Any) -> Item:
        return ItemWithHome(
            id=f"huric/{self._command.id}",
            content=self._home.content(),
            speaker=self._speaker,
            text=self._command.sentence,
            is_blind=True,
            **label,
        )

    def goal_of(self, task: _Carrying | _Switching) -> str:
        thing = self._names[task.thing]
        if isinstance(task, _Carrying):
            destination = self._names[task.destination] if task.destination else self._speaker
            return any_of(self._ways_to_deliver(thing, destination))
        if task.affordance == OPENABLE:
            return f"(not (closed {thing}))" if task.is_on else f"(closed {thing})"
        if task.is_on:
            return f"(or (switched_on {thing}) (running {thing}))"
        return f"(not (switched_on {thing}))"

    def _add(self, entity: Entity) -> str:
        """Add an entity. A thing that the command carries or switches is made fit for that."""
        home = self._home
        if _is_room(entity):
            return entity.kind
        if _is_person(entity):
            return home.add(entity.kind, RESIDENT, (), _MAIN_ROOM)
        traits = _FIXTURES.get(
            entity.type or entity.kind, (SURFACE,) if entity.is_support else None
        )
        task = self._tasks.get(entity.kind)
        if isinstance(task, _Switching):
            return home.add(entity.kind, FIXTURE, (*(traits or ()), task.affordance), _MAIN_ROOM)
        if task or traits is None:
            return home.add(entity.kind, ITEM, (), self._ledges[_STOREROOM])
        return home.add(entity.kind, FIXTURE, traits, _MAIN_ROOM)

    def _place_as_said(self, frame: Frame) -> None:
        """Make the home agree with the sources and the landmarks that a frame gives."""
        for phrases in frame.roles.values():
            for phrase in phrases:
                # In "the pen and the book on the table", both are on the table.
                chain = (phrase.head, *(phrase.landmarks or phrases[-1].landmarks))
                for inner, outer in pairwise(chain):
                    self._locate(inner, outer)
        for source in frame.phrases("Source"):
            for thing in _things_of(frame):
                self._locate(thing.head, source.head)

    def _place_in_visited_rooms(self) -> None:
        """In "go to the kitchen and turn on the radio", the radio is in the kitchen."""
        frames = self._command.frames
        defaults = _MAIN_ROOM, self._ledges[_STOREROOM]
        for motion, frame in pairwise(frames):
            for place in motion.phrases("Goal") if motion.name == "Motion" else ():
                for thing in _things_of(frame):
                    name = self._names.get(thing.head) if thing.head else None
                    if name and self._home.places.get(name) in defaults:
                        self._locate(thing.head, place.head)

    def _locate(self, inner: Entity | None, outer: Entity | None) -> None:
        """Put one entity in a room, or an item at a fixture that can hold it."""
        home = self._home
        name = self._names.get(inner) if inner else None
        place = self._names.get(outer) if outer else None
        if not (name and place) or name in home.rooms:
            return
        is_item = home.type_of(name) == ITEM
        if place in home.rooms:
            home.places[name] = self._ledges[place] if is_item else place
        elif is_item and home.ways_to_put(name, place):
            home.places[name] = place

    def _ways_to_deliver(self, thing: str, destination: str) -> list[str]:
        """A thing for a room, a person or a lamp may go to any furniture in that room."""
        home = self._home
        is_object = destination not in home.rooms
        if is_object and home.type_of(destination) == ITEM:
            destination = home.places[destination]
        if is_object and (ways := home.ways_to_put(thing, destination)):
            return ways
        room = home.room_of(destination)
        furniture = (name for name, place in home.places.items() if place == room)
        usable = (f for f in furniture if f != home.places[thing] and not home.has(f, "bin"))
        ways = [way for fixture in usable for way in home.ways_to_put(thing, fixture)]
        if is_object and home.type_of(destination) == RESIDENT:
            ways.append(f"(served {thing} {destination})")
        return ways
