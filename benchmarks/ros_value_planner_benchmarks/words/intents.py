"""Makes items from Home Assistant's test sentences that switch, open or shut, or ask about that."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ros_value_planner.files import read_text
from ros_value_planner.files.documents import sanitize_name
from ros_value_planner_benchmarks.forest.items import Answer, Item
from ros_value_planner_benchmarks.words.built_homes import (
    FIXTURE,
    OPENABLE,
    RESIDENT,
    SWITCHABLE,
    HomeSketch,
    ItemWithHome,
)

_QUESTION = "HassGetState"
_TURN_ON = "HassTurnOn"
_SWITCHED = ("light", "switch", "fan")
_OPENED = ("cover", "valve")
_SENSOR = "binary_sensor"
_OPENING_SENSORS = ("door", "garage_door", "opening", "window")
# A domain or a device class with one of these names is also a trait of the product.
_TRAITS = ("light", "curtain", "window")
_HUB = "hall"
# This is the only area that the data ever gives as the speaker's.
_SPEAKERS_AREA = "Living Room"

Slots = dict[str, str]


class _Entity(NamedTuple):
    name: str
    domain: str
    device_class: str = ""
    area: str = ""
    # Whether it is on or open.
    is_on: bool = False

    @property
    def is_used(self) -> bool:
        is_opening = self.domain == _SENSOR and self.device_class in _OPENING_SENSORS
        return is_opening or self.domain in (*_SWITCHED, *_OPENED)

    def fits(self, slots: Slots) -> bool:
        if "name" in slots:
            return self.name == slots["name"]
        return all(slots[key] == getattr(self, key) for key in slots.keys() & set(self._fields))


class _Test(NamedTuple):
    """A group of sentences that mean the same, with the entities that its file adds."""

    id: str
    intent: str
    slots: Slots
    sentences: list[str]
    response: str
    entities: list[_Entity]


def read_items(data: Path) -> list[Item]:
    """Return an item for each selected sentence. docs/benchmarks.md gives the rules."""
    folder = data / "home-assistant-intents"
    fixtures = yaml.safe_load(read_text(folder / "_fixtures.yaml"))
    areas = {area["id"]: area["name"] for area in fixtures["areas"]}
    entities = [_entity_of(entry, areas) for entry in fixtures["entities"]]
    entities = [entity for entity in entities if entity.is_used]
    tests = [test for test in _read_tests(folder) if _is_selected(test, entities)]
    # Some commands are about things that the fixtures lack. Every command's home gets those.
    for_commands = list(entities)
    for test in tests:
        known = (*for_commands, *test.entities)
        if test.intent != _QUESTION and not any(entity.fits(test.slots) for entity in known):
            for_commands.append(_missing_entity(test.slots))
    items: list[Item] = []
    for test in tests:
        present = entities if test.intent == _QUESTION else for_commands
        items += _items_of(test, [*present, *test.entities], list(areas.values()))
    return items


def _entity_of(entry: dict[str, Any], areas: dict[str, str]) -> _Entity:
    state = entry.get("state")
    return _Entity(
        name=entry["name"],
        domain=entry.get("domain") or entry["id"].partition(".")[0],
        device_class=entry.get("attributes", {}).get("device_class", ""),
        area=areas.get(entry.get("area", ""), ""),
        is_on=(state["out"] if isinstance(state, dict) else state) in ("on", "open"),
    )


def _read_tests(folder: Path) -> Iterator[_Test]:
    for path in sorted(folder.rglob("[!_]*.yaml")):
        file = yaml.safe_load(read_text(path))
        entities = [_entity_of(entry, {}) for entry in file.get("entities", ())]
        for number, test in enumerate(file["tests"]):
            # A file in a folder has a newer format, and the folder's name is its intent.
            intent = test.get("intent") or {"name": path.parent.name, "slots": test["slots"]}
            slots = {k: v for k, v in intent.get("slots", {}).items() if (k, v) != ("name", "all")}
            if path.stem == "domain_only":
                slots["area"] = _SPEAKERS_AREA
            yield _Test(
                id=f"intents/{path.relative_to(folder).with_suffix('')}/{number}",
                intent=intent["name"],
                slots=slots,
                sentences=test["sentences"],
                response=str(test.get("response", "")),
                entities=[entity for entity in entities if entity.is_used],
            )


def _is_selected(test: _Test, entities: list[_Entity]) -> bool:
    """A home file has no floors and no classes of sensor, so those sentences are left out."""
    slots = test.slots
    if "floor" in slots:
        return False
    if "name" not in slots:
        return slots.get("domain") in (*_SWITCHED, *_OPENED)
    named = (entity for entity in (*entities, *test.entities) if entity.name == slots["name"])
    return any(
        slots.get("domain", entity.domain) == entity.domain
        and slots.get("device_class", entity.device_class) == entity.device_class
        for entity in named
    )


def _missing_entity(slots: Slots) -> _Entity:
    device_class = slots.get("device_class", "")
    # Home Assistant's class `garage` means a garage door.
    name = "garage door" if device_class == "garage" else device_class or slots["domain"]
    return _Entity(name, slots["domain"], device_class, slots.get("area", ""))


def _items_of(test: _Test, entities: list[_Entity], areas: list[str]) -> Iterator[Item]:
    home = HomeSketch(_HUB)
    for area in areas:
        home.add_room(sanitize_name(area))
    speaker = home.add("resident", RESIDENT, (), sanitize_name(_SPEAKERS_AREA))
    meant: dict[str, _Entity] = {}
    for entity in entities:
        is_switched = entity.domain in _SWITCHED
        traits = [name for name in (entity.domain, entity.device_class) if name in _TRAITS]
        traits.append(SWITCHABLE if is_switched else OPENABLE)
        room = sanitize_name(entity.area) or _HUB
        name = home.add(sanitize_name(entity.name), FIXTURE, traits, room)
        # Before a command everything is the other way, so that doing too much shows.
        is_on = entity.is_on if test.intent == _QUESTION else test.intent != _TURN_ON
        if is_on == is_switched:
            home.states["switched_on" if is_switched else "closed"].append(name)
        if entity.fits(test.slots):
            meant[name] = entity
    for number, sentence in enumerate(test.sentences):
        label: dict[str, Any]
        if test.intent == _QUESTION:
            label = {"expect": "answer", "sort": "question", "answer": _answer(test, meant)}
        else:
            goals = {name: _goal(test, name, entity) for name, entity in meant.items()}
            label = {"expect": "do", "sort": "command", "goals": goals}
        yield ItemWithHome(
            id=f"{test.id}/{number}",
            content=home.content(),
            speaker=speaker,
            text=sentence,
            is_blind=True,
            **label,
        )


def _goal(test: _Test, name: str, entity: _Entity) -> str:
    is_switched = entity.domain in _SWITCHED
    fact = f"({'switched_on' if is_switched else 'closed'} {name})"
    return fact if (test.intent == _TURN_ON) == is_switched else f"(not {fact})"


def _answer(test: _Test, meant: dict[str, _Entity]) -> Answer:
    """The data's response shows whether the question asks for a verdict, a count or names."""
    words = test.response.lower().replace(",", " ").split()
    if words[0] in ("yes", "no"):
        return Answer(verdict="yes" if words[0] == "yes" else "no")
    if words[0].isdecimal():
        return Answer(count=int(words[0]))
    if "state" not in test.slots:
        return Answer(names=(words[-1],))
    wants_on = test.slots["state"] in ("on", "open")
    names = tuple(name for name, entity in meant.items() if entity.is_on == wants_on)
    return Answer(names=names, without=tuple(name for name in meant if name not in names))
