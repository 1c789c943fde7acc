"""Things that happen in a simulated home without the robot."""

from dataclasses import dataclass

from pydantic import Field

from ros_value_planner.files import Document, Section
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Effect, Formula, Number, Variables
from ros_value_planner.world.pddl.snippets import Snippets


class HappeningEntry(Section):
    variables: str = Field("", alias="for")
    when: str = "()"
    then: str
    says: str = ""


class DelayedEntry(HappeningEntry):
    after: float = Field(0, ge=0)


@dataclass(frozen=True, eq=False)
class Happening:
    variables: Variables
    condition: Formula
    effects: tuple[Effect, ...]
    says: str
    after: Number = 0.0


def read_happening(
    entry: HappeningEntry, scope: Scope, document: Document, *path: str | int
) -> Happening:
    snippets = Snippets(scope, document, *path, declared=entry.variables)
    return Happening(
        snippets.variables,
        snippets.condition("when", entry.when),
        snippets.effects("then", entry.then),
        snippets.sentence("says", entry.says),
        entry.after if isinstance(entry, DelayedEntry) else 0.0,
    )
