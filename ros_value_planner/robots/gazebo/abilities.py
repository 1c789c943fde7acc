"""What the planner is told that the robot cannot do."""

from collections.abc import Iterator

from ros_value_planner.messages.robot import Limit
from ros_value_planner.robots.gazebo.home import LiveHome
from ros_value_planner.robots.gazebo.skills import Skills
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State


def limits_of(home: LiveHome, skills: Skills, belief: State) -> Iterator[Limit]:
    for name in belief.domain.actions:
        if (entry := home.catalogue.motions.get(name)) is None:
            yield Limit(name, why="it has no motion")
            continue
        if entry.needs:
            yield Limit(name, needs=entry.needs)
        relation = skills.relations.get(entry.do)
        if relation and (full := tuple(_full_places(home, skills, belief, relation))):
            yield Limit(name, entry.at, full, why="is full")


def _full_places(home: LiveHome, skills: Skills, belief: State, relation: str) -> Iterator[str]:
    """Of those where the domain lets a thing be put in this way."""
    words = home.words
    trait = {words.on_top: words.has_top, words.inside: words.has_inside}.get(relation)
    for body in (home.house.bodies[name] for name in home.house.room_of):
        has_deck = any(deck.relation == relation for deck in body.decks)
        is_offered = Fact(trait, (body.name,)) in belief.facts if trait else has_deck
        if is_offered and not skills.free_spots(body, relation):
            yield body.name
