"""Finds what the Gazebo robot cannot do, so that the planner can be told."""

from collections.abc import Iterator

from ros_value_planner.messages.robot import Limit
from ros_value_planner.robots.gazebo.live_home import LiveHome
from ros_value_planner.robots.gazebo.skills import Skills
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State


def current_limits(home: LiveHome, skills: Skills, belief: State) -> Iterator[Limit]:
    """Yield a limit for each action that has no motion, an extra condition, or full places."""
    for action in belief.domain.actions:
        entry = home.catalogue.motions.get(action)
        if entry is None:
            yield Limit(action, why="it has no motion")
            continue
        if entry.needs:
            yield Limit(action, needs=entry.needs)
        if entry.do in skills.put_relations:
            full = tuple(_full_places(home, skills, belief, skills.put_relations[entry.do]))
            if full:
                yield Limit(action, parameter=entry.at, objects=full, why="is full")


def _full_places(home: LiveHome, skills: Skills, belief: State, relation: str) -> Iterator[str]:
    """Yield the fixtures where the domain allows an item in this relation, but no spot is free."""
    vocabulary = home.vocabulary
    traits = {vocabulary.on_top: vocabulary.has_top, vocabulary.inside: vocabulary.has_inside}
    trait = traits.get(relation)
    for name in home.house.room_of:
        body = home.house.bodies[name]
        if trait:
            is_allowed = Fact(trait, (name,)) in belief.facts
        else:
            is_allowed = any(surface.relation == relation for surface in body.surfaces)
        if is_allowed and not skills.free_spots(body, relation):
            yield name
