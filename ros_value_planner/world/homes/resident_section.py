"""Checking the section `residents` of a home file, and loading the personas that it names."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, user_path
from ros_value_planner.world.day.residents import Resident
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.values_file import load_values


def check_residents(residents: Mapping[str, Resident], home: Home, document: Document) -> None:
    """Raise InputError for the first name that the home does not have."""

    def check(what: str, name: str | None, known: Collection[str], *path: str | int) -> None:
        if name is not None and name not in known:
            raise InputError(document.place("residents", *path), unknown(what, name, known))

    defaults = home.new_object_defaults
    universe = home.state.universe
    rooms = universe.members[defaults.words.room_type] if defaults.words else []
    things = {word for thing in universe.objects.values() for word in (thing.name, thing.kind)}
    for name, resident in residents.items():
        check("resident", name, defaults.day.people(home.state), name)
        check("room", resident.sleeps_in, rooms, name, "sleeps_in")
        for index, habit in enumerate(resident.habits or ()):
            for thing in (habit.room, habit.at, *habit.uses, *habit.dirties, *habit.turns_on):
                check("object or kind", thing, things, name, "habits", index)
            for need in habit.meets:
                check("need", need, universe.domain.functions, name, "habits", index)


def load_personas(
    residents: Mapping[str, Resident], knowledge: Knowledge, document: Document
) -> tuple[Persona, ...]:
    """Load the persona of each resident who has one, and give it the resident's name."""
    given = {name: resident.persona for name, resident in residents.items() if resident.persona}
    dimensions = load_values(knowledge).dimensions if given else {}
    personas = []
    for name, text in given.items():
        place = document.place("residents", name, "persona")
        beside_home = Path(document.source).parent / user_path(text)
        try:
            persona = load_persona(str(beside_home) if beside_home.suffix else text, dimensions)
        except InputError as error:
            raise InputError(place, str(error)) from None
        if not persona.weights:
            cause = "this has no weights; make a file of them with `value-planner persona`"
            raise InputError(place, cause)
        personas.append(replace(persona, name=name))
    return tuple(personas)
