"""Reads HOMER+'s days: where each thing is put, what is switched or opened, and where people go.

The schedule and the names of the activities are skipped, because a robot could not sense them. The
files have no scene graphs, so each thing's place is rebuilt from the changes.
"""

import math
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ros_value_planner.errors import InputError, Place

ARCHIVE = "households_a_b.tar.xz"
HOUSEHOLDS = "HouseholdA", "HouseholdB"
RESIDENT = "resident"
IS_AT, IS_IN_ROOM, IS_CLOSED, IS_ON = "at", "room", "closed", "on"
OUTSIDE = "outside"
FLOOR = "floor"
FIRST_ROOM = "bedroom"

# VirtualHome numbers a room, and then all that stands in it.
_FIRST_NUMBERS = {"bathroom": 1, "dining_room": 41, "bedroom": 162, "home_office": 241}
ROOMS = (*_FIRST_NUMBERS, OUTSIDE)
# HOMER+ has added or moved this furniture, so its number does not give its room.
_ADDED_FURNITURE = {
    **dict.fromkeys(("fridge", "stove", "kitchen_cabinet", "trashbag", "shoe_rack"), "dining_room"),
    **dict.fromkeys(("toothbrush_holder", "towel_rack"), "bathroom"),
    "dresser": "bedroom",
    **dict.fromkeys(("cd_player", "filing_cabinet"), "home_office"),
}
_FIRST_ADDED_NUMBER = 1000

_ACTION = re.compile(r"\[(\w+)\]")
_OBJECT = re.compile(r"<(\w+)> \((\d+)\)")
_TIME = re.compile(r"(\d+(?:\.\d+)?)(?:$|<<)")
_EDGE = re.compile(r"\s+([+-]) (\w+) (?:ON|INSIDE) (\w+)")
_STATE = re.compile(r"\s+\(s\)(\d+)(\w+)\[(.*)\]->\[(.*)\]")


class Furniture(NamedTuple):
    """A piece of furniture, or a floor. Its top and its inside count as one place."""

    kind: str
    room: str

    @property
    def name(self) -> str:
        return f"{self.kind}_of_{self.room}"


class Happening(NamedTuple):
    """A thing is put somewhere, the resident enters a room, or a state begins or ends."""

    minute: float
    what: str
    subject: str | Furniture
    value: Furniture | str | bool


@dataclass
class Day:
    happenings: list[Happening] = field(default_factory=list)
    # Where each thing was taken from when it first moved on this day.
    first_places: dict[str, Furniture] = field(default_factory=dict)

    def places_at(self, minute: float, morning: Mapping[str, Furniture]) -> dict[str, Furniture]:
        """Return where each thing is at this minute."""
        return {**morning, **dict(self._moves(-math.inf, minute))}

    def next_moves(self, minute: float, within: float) -> dict[str, Furniture]:
        """Return where each thing is put next, if that happens within so many minutes."""
        return dict(reversed(self._moves(minute, minute + within)))

    def is_put(self, thing: str, furniture: str, minute: float, within: float) -> bool:
        """Return whether the thing is put on or in this furniture within so many minutes."""
        moves = self._moves(minute, minute + within)
        return any(moved == thing and place.name == furniture for moved, place in moves)

    def _moves(self, after: float, until: float) -> list[tuple[str, Furniture]]:
        return [
            (subject, value)
            for minute, _, subject, value in self.happenings
            if after < minute <= until and isinstance(subject, str) and isinstance(value, Furniture)
        ]


@dataclass(frozen=True)
class Household:
    training: list[Day]
    test: list[Day]
    # Where each thing is when a day begins. Every day of HOMER+ begins with the same scene.
    morning: dict[str, Furniture]


def read_household(folder: Path, name: str) -> Household:
    """Read one household from the archive in `folder`."""
    path = folder / ARCHIVE
    try:
        with tarfile.open(path) as archive:
            texts = {
                member.name: file.read().decode()
                for member in archive
                if member.name.startswith(name) and (file := archive.extractfile(member))
            }
    except (OSError, tarfile.TarError) as error:
        raise InputError(Place(str(path)), f"cannot be read: {error}") from None
    training = [texts[file] for file in sorted(texts) if "/scripts_train/" in file]
    test = [texts[file] for file in sorted(texts) if "/scripts_test/" in file]
    return parse_household(training, test)


def parse_household(training: Sequence[str], test: Sequence[str]) -> Household:
    """Parse the text of each day. The morning's scene is taken from the training days alone."""
    edges = (_EDGE.match(line) for text in training for line in text.splitlines())
    things = {edge[2] for edge in edges if edge}
    first_places: dict[str, Counter[Furniture]] = defaultdict(Counter)
    for text in training:
        for thing, place in _DayReader(things, {}).read(text).first_places.items():
            first_places[thing][place] += 1
    morning = {thing: seen.most_common(1)[0][0] for thing, seen in sorted(first_places.items())}
    days = [_DayReader(things, morning).read(text) for text in (*training, *test)]
    return Household(days[: len(training)], days[len(training) :], morning)


class _DayReader:
    def __init__(self, things: set[str], morning: dict[str, Furniture]) -> None:
        self._things = things
        self._places = dict(morning)
        self._day = Day()
        self._minute = 0.0
        self._room = FIRST_ROOM
        # The room of the furniture of each kind that an action has last named.
        self._rooms = dict(_ADDED_FURNITURE)
        self._walks_to = ""
        # What each thing has left, and what it has reached, in the present list of changes.
        self._edges: dict[str, dict[str, list[str]]] = {}

    def read(self, text: str) -> Day:
        for line in [*text.splitlines(), ""]:
            if edge := _EDGE.match(line):
                sign, thing, holder = edge.groups()
                self._edges.setdefault(thing, {"+": [], "-": []})[sign].append(holder)
            elif state := _STATE.match(line):
                self._change_state(*state.groups())
            else:
                self._move_things()
                self._read_action_or_time(line)
        return self._day

    def _read_action_or_time(self, line: str) -> None:
        if action := _ACTION.match(line):
            rooms = [self._room_of(name, int(number)) for name, number in _OBJECT.findall(line)]
            self._walks_to = rooms[0] if action[1] == "WALK" else ""
        elif time := _TIME.match(line):
            self._minute = max(self._minute, float(time[1]))
            if self._walks_to and self._walks_to != self._room:
                self._room = self._walks_to
                self._add(IS_IN_ROOM, RESIDENT, self._room)

    def _room_of(self, name: str, number: int) -> str:
        """Return the room of an object that an action names, or nothing if it is not known."""
        if name in ROOMS:
            return name
        if name in self._places:
            return self._places[name].room
        if number < _FIRST_ADDED_NUMBER and name not in _ADDED_FURNITURE:
            rooms = [room for room, first in _FIRST_NUMBERS.items() if first <= number]
            self._rooms[name] = rooms[-1]
        return self._rooms.get(name, "")

    def _change_state(self, number: str, name: str, before: str, after: str) -> None:
        room = self._room_of(name, int(number))
        for word, what in ("'CLOSED'", IS_CLOSED), ("'ON'", IS_ON):
            if room and (word in before) != (word in after):
                subject = name if name in self._things else Furniture(name, room)
                self._add(what, subject, word in after)

    def _move_things(self) -> None:
        """A thing that only leaves a place is in someone's hand, and keeps its place for now."""
        for thing, edges in self._edges.items():
            reached = self._place(edges["+"], "")
            left = self._place(edges["-"], reached.room if reached else self._room)
            if left:
                self._day.first_places.setdefault(thing, left)
            if reached and reached != self._places.get(thing):
                self._places[thing] = reached
                self._add(IS_AT, thing, reached)
        self._edges.clear()

    def _place(self, holders: list[str], room: str) -> Furniture | None:
        """A thing on another thing shares its place. One with only a room is on the floor."""
        rooms = [holder for holder in holders if holder in ROOMS]
        for holder in holders:
            if holder in self._things:
                return self._places.get(holder)
            if holder not in ROOMS:
                known = rooms[0] if rooms else room or self._rooms.get(holder, self._room)
                return Furniture(holder, _ADDED_FURNITURE.get(holder, known))
        return Furniture(FLOOR, rooms[0]) if rooms else None

    def _add(self, what: str, subject: str | Furniture, value: Furniture | str | bool) -> None:
        self._day.happenings.append(Happening(self._minute, what, subject, value))
