"""Reading values.yaml."""

from typing import Annotated

from pydantic import Field

from ros_value_planner.errors import unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile, read_yaml
from ros_value_planner.values.rules import MAX_GOAL_LITERALS, Rule, Status, Values
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import conjuncts
from ros_value_planner.world.pddl.snippets import Snippets


class StatusEntry(Section):
    variables: str = Field("", alias="for")
    reads: str
    start: float = Field(alias="from")
    full: float = Field(alias="to")


class RuleEntry(Section):
    variables: str = Field("", alias="for")
    when: str = "()"
    goal: str
    gains: dict[Name, Annotated[float, Field(ge=-1e6, le=1e6)]]
    repeat: float = Field(0.8, ge=0, le=1)
    needs: Name | None = None
    restore: bool = False
    do: str
    because: str


class Exemption(Section):
    variables: str = Field("", alias="for")
    when: str = "()"


class ValuesFile(VersionedFile):
    dimensions: dict[Name, str] = Field(min_length=1)
    status: dict[Name, StatusEntry] = Field(default_factory=dict)
    settle_when: str = "()"
    leave_alone: Exemption = Exemption()
    recovery_minutes: float = Field(120, gt=0)
    rules: dict[Name, RuleEntry]


def load_values(knowledge: Knowledge) -> Values:
    return read_values(read_yaml(knowledge.path("values.yaml")), knowledge.domain)


def read_values(document: Document, domain: Domain) -> Values:
    file = document.parse(ValuesFile)
    scope = Scope(domain, domain.constants)
    status = {
        name: _status(entry, Snippets(scope, document, "status", name, declared=entry.variables))
        for name, entry in file.status.items()
    }
    rules = {}
    for name, entry in file.rules.items():
        snippets = Snippets(scope, document, "rules", name, declared=entry.variables)
        for dimension in entry.gains:
            if dimension not in file.dimensions:
                raise snippets.error("gains", unknown("dimension", dimension, file.dimensions))
        rules[name] = _rule(name, entry, snippets, status)
    exemption = Snippets(scope, document, "leave_alone", declared=file.leave_alone.variables)
    return Values(
        file.dimensions,
        status,
        rules,
        Snippets(scope, document, declared="").condition("settle_when", file.settle_when),
        exemption.variables,
        exemption.condition("when", file.leave_alone.when),
        file.recovery_minutes * 60,
    )


def _status(entry: StatusEntry, snippets: Snippets) -> Status:
    if entry.start == entry.full:
        raise snippets.error("to", "'from' and 'to' must differ")
    reads = snippets.term("reads", entry.reads)
    return Status(snippets.variables, reads, entry.start, entry.full)


def _rule(name: str, entry: RuleEntry, snippets: Snippets, status: dict[str, Status]) -> Rule:
    parts = list(conjuncts(snippets.condition("goal", entry.goal)))
    goal = tuple(part for part in parts if isinstance(part, Literal))
    if len(goal) != len(parts) or not 1 <= len(goal) <= MAX_GOAL_LITERALS:
        raise snippets.error(
            "goal", f"a goal is 1 to {MAX_GOAL_LITERALS} literals, joined by 'and'"
        )
    if entry.needs and entry.needs not in status:
        raise snippets.error("needs", unknown("status", entry.needs, status))
    needs = status[entry.needs] if entry.needs else None
    if needs and (missing := sorted(needs.variables.keys() - snippets.variables.keys())):
        cause = f"the status '{entry.needs}' is about {missing[0]}; declare it under 'for'"
        raise snippets.error("needs", cause)
    return Rule(
        name,
        snippets.variables,
        snippets.condition("when", entry.when),
        goal,
        entry.gains,
        entry.repeat,
        needs,
        entry.restore,
        snippets.sentence("do", entry.do),
        snippets.sentence("because", entry.because),
    )
