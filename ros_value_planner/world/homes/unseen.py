"""A home as it is known before anything in it has been seen."""

from dataclasses import replace
from enum import StrEnum, auto

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.spots import Spots


class Sight(StrEnum):
    """How much the robot can see: the whole home, or only the room that it is in."""

    HOME = auto()
    ROOM = auto()


def unseen(home: Home, words: Vocabulary, spots: Spots) -> Home:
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
