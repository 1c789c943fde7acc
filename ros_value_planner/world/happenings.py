"""Events that happen in a simulated home without the robot, and how they are read from YAML."""

from dataclasses import dataclass

from pydantic import Field

from ros_value_planner.files import Document, Section
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Effect, Formula, Number, Variables
from ros_value_planner.world.pddl.snippets import Snippets


class HappeningEntry(Section):
    """An event as it is written in a file."""

    variables: str = Field("", alias="for")
    when: str = "()"
    then: str
    says: str = ""


class DelayedEntry(HappeningEntry):
    """An event that happens `after` some seconds."""

    after: float = Field(0, ge=0)


@dataclass(frozen=True, eq=False)
class Happening:
    """An event: its effects apply to each binding of `variables` for which `condition` holds."""

    variables: Variables
    condition: Formula
    effects: tuple[Effect, ...]
    says: str
    after: Number = 0.0


def read_happening(
    entry: HappeningEntry, scope: Scope, document: Document, *path: str | int
) -> Happening:
    """Parse the PDDL in the entry, which is at `path` in the document."""
    snippets = Snippets(scope, document, *path, declared=entry.variables)
    return Happening(
        variables=snippets.variables,
        condition=snippets.condition("when", entry.when),
        effects=snippets.effects("then", entry.then),
        says=snippets.sentence("says", entry.says),
        after=entry.after if isinstance(entry, DelayedEntry) else 0.0,
    )
