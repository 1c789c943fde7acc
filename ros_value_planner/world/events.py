"""Events that happen in a simulated home without the robot, and how they are read from YAML."""

from dataclasses import dataclass

from pydantic import Field

from ros_value_planner.files import Document, Section
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Effect, Formula, Number, Variables
from ros_value_planner.world.pddl.snippets import Snippets


class WorldEventEntry(Section):
    """An event as it is written in a file."""

    variables: str = Field("", alias="for")
    when: str = "()"
    then: str
    says: str = ""


class DelayedEventEntry(WorldEventEntry):
    """An event that happens `after` some seconds."""

    after: float = Field(0, ge=0)


@dataclass(frozen=True, eq=False)
class WorldEvent:
    """An event: its effects apply to each binding of `variables` for which `condition` holds."""

    variables: Variables
    condition: Formula
    effects: tuple[Effect, ...]
    says: str
    after: Number = 0.0


def read_world_event(
    entry: WorldEventEntry, scope: Scope, document: Document, *path: str | int
) -> WorldEvent:
    """Parse the PDDL in the entry, which is at `path` in the document."""
    snippets = Snippets(scope, document, *path, declared=entry.variables)
    return WorldEvent(
        variables=snippets.variables,
        condition=snippets.condition("when", entry.when),
        effects=snippets.effects("then", entry.then),
        says=snippets.sentence("says", entry.says),
        after=entry.after if isinstance(entry, DelayedEventEntry) else 0.0,
    )
