"""What `value-planner check` says of gazebo.yaml and of scenarios."""

from collections.abc import Sequence

from ros_value_planner.files import Document, Section
from ros_value_planner.robots.gazebo.catalogue import Catalogue, load_catalogue, read_catalogue
from ros_value_planner.robots.gazebo.house import build_house, with_floors
from ros_value_planner.robots.gazebo.scenario import Scenario, read_scenario
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Knowledge

FORMATS: tuple[type[Section], ...] = Catalogue, Scenario


def describe(
    format_: type[Section], document: Document, knowledge: Knowledge, homes: Sequence[Home]
) -> list[str]:
    if format_ is Catalogue:
        return [f"{len(read_catalogue(document, knowledge).motions)} motions for Gazebo"]
    house = None
    if homes:
        words, catalogue = knowledge.vocabulary, load_catalogue(knowledge)
        home = with_floors(homes[0].state, words, catalogue)
        house = build_house(home, words, catalogue, document.place())
    summary = f"a scenario of {len(read_scenario(document, house))} disturbances"
    return [summary, *["give a home too, to check their names"] * (not homes)]
