"""Reads requests.yaml without the product's code: resource use, noise, and what machines take."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import yaml

from ros_value_planner.files import config_folder, read_text
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.state import State


@cache
def _settings() -> Any:
    return yaml.safe_load(read_text(config_folder() / "requests.yaml"))


def is_any(thing: str, kinds_or_traits: Iterable[str], state: State) -> bool:
    """Return whether the object has one of these kinds or traits."""
    kind = state.universe.objects[thing].kind
    return any(word == kind or Fact(word, (thing,)) in state.facts for word in kinds_or_traits)


def used_by(action: Fact, resource: str, state: State) -> float:
    """Return how much of the resource this action uses."""
    for entry in _settings()["uses"]:
        if entry["action"] == action.name and (
            "of" not in entry or any(is_any(name, entry["of"], state) for name in action.arguments)
        ):
            amounts = entry["amounts"]
            resources = _settings()["resources"]
            money = sum(resources[name]["price"] * amount for name, amount in amounts.items())
            return float((amounts | {"money": money}).get(resource, 0))
    return 0.0


def suits(item: str, fixture: str, state: State) -> bool:
    """Return whether the item may be put in this fixture, if the fixture is a machine."""
    return all(
        is_any(item, traits, state)
        for machine, traits in _settings()["suits"].items()
        if is_any(fixture, [machine], state)
    )


def noises_in(room: str, state: State) -> list[Fact]:
    """Return the facts that the robot can make true, and that mean a noise in `room`."""
    noise = _settings()["noise"]
    noises = []
    variable = noise["for"].split()[0]
    for fixture in state.universe.members["fixture"]:
        if Fact("in_room", (fixture, room)) in state.facts:
            is_noisy = parse_goal((), noise["when"].replace(variable, fixture), state)
            causes = Fact("running", (fixture,)), Fact("switched_on", (fixture,))
            for cause in causes:
                if state.with_literals(Literal(f, f == cause) for f in causes).holds(is_noisy):
                    noises.append(cause)
    return noises


def is_exempt(action: Fact, thing: str, state: State) -> bool:
    """Return whether `action` only makes an avoided `thing` safe, and so is allowed."""
    if action.name.startswith("switch_off"):
        return is_any(action.arguments[0], ("heat_source", "water_source"), state)
    return action.name == "mop_up" and action.arguments[0] == thing
