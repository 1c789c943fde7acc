"""Finding a home by name or path, and reading it in whichever format it has."""

from dataclasses import replace
from enum import StrEnum, auto
from pathlib import Path

from ros_value_planner.files import bundled_or_path, read_yaml
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.home_file import read_home_file
from ros_value_planner.world.homes.pyrobosim_world import is_pyrobosim_world, read_pyrobosim
from ros_value_planner.world.homes.virtualhome import read_virtualhome
from ros_value_planner.world.knowledge import Knowledge, Vocabulary
from ros_value_planner.world.search_places import SearchPlaces


def load_home(name: str, knowledge: Knowledge) -> Home:
    """Load a bundled home by its name, or a file by its path. Raise InputError if it is wrong."""
    path = bundled_or_path(name, "homes", "home")
    return replace(_read_home(path, knowledge), source=str(path.resolve()))


def _read_home(path: Path, knowledge: Knowledge) -> Home:
    if path.suffix.lower() == ".json":
        return read_virtualhome(path, knowledge)
    document = read_yaml(path)
    if is_pyrobosim_world(document):
        return read_pyrobosim(path, knowledge)
    return read_home_file(document, knowledge)


class Sight(StrEnum):
    """How much the robot can see: the whole home, or only the room that it is in."""

    HOME = auto()
    ROOM = auto()


def unseen(home: Home, words: Vocabulary, spots: SearchPlaces) -> Home:
    """Return the home as the robot knows it before it has looked around.

    The robot knows the layout, the objects and where they belong. It does not know where items are,
    or any object's state. Everything that can be closed is assumed to be closed.
    """
    state = home.state
    sensed = {*words.states, *spots.predicates}
    shut = tuple(
        Literal(Fact(name, fact.arguments))
        for name in sorted(spots.obstructions)
        for fact in sorted(state.facts)
        if fact.name == words.states.get(name)
    )
    facts = frozenset(fact for fact in state.facts if fact.name not in sensed)
    fixed = words.battery, words.travel_time
    levels = {term: level for term, level in state.quantities.items() if term.name in fixed}
    known = replace(state, facts=facts, quantities=levels).with_literals(shut)
    return replace(home, state=known, assumed=shut)
