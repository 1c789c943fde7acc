"""Reading values.yaml."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ros_value_planner.errors import unknown
from ros_value_planner.files import (
    AnyCase,
    Document,
    Name,
    Section,
    VersionedFile,
    config_folder,
    read_yaml,
)
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Or, conjuncts
from ros_value_planner.world.pddl.snippets import Snippets
from ros_value_planner.world.values.rules import (
    MAX_GOAL_LITERALS,
    NO_VALUES,
    Question,
    Restore,
    Rule,
    Status,
    Synergy,
    Values,
)

Gains = dict[Name, Annotated[float, Field(ge=-1e6, le=1e6)]]
Losses = dict[Name, Annotated[float, Field(ge=0, le=1e6)]]


class Quantified(Section):
    """An entry that declares variables under `for`."""

    variables: str = Field("", alias="for")


class Conditional(Quantified):
    """An entry that has variables and a condition on them."""

    when: str = "()"


class StatusEntry(Conditional):
    """An entry under `status`."""

    reads: str
    start: float = Field(alias="from")
    full: float = Field(alias="to")
    loss: Losses = Field(default_factory=dict)
    per_hour: float = 0
    keep_above: float | None = None


class SynergyEntry(Section):
    """An entry under a rule's `synergies`."""

    when: str
    gains: Gains


class RuleEntry(Conditional):
    """An entry under `rules`."""

    goal: str
    gains: Gains
    loss: Losses = Field(default_factory=dict)
    synergies: tuple[SynergyEntry, ...] = ()
    repeat: float = Field(0.8, ge=0, le=1)
    recovery_minutes: float | None = Field(None, gt=0)
    needs: Name | None = None
    restore: Annotated[Restore, AnyCase] = Restore.NEVER
    interrupts: bool = False
    do: str
    because: str


class OutcomeEntry(Conditional):
    """An entry under `outcomes`."""

    goal: str
    repeat: float = Field(0.8, ge=0, le=1)
    recovery_minutes: float | None = Field(None, gt=0)
    needs: Name | None = None
    do: str
    because: str


class QuestionEntry(Conditional):
    """An entry under `questions`."""

    only_unfamiliar: bool = False
    ask: str
    then: str
    says: str
    belongs: tuple[Name, ...] = ()


class ValuesFile(VersionedFile):
    """The format of values.yaml."""

    extends_bundled: bool = False
    dimensions: dict[Name, str] = Field(default_factory=dict)
    status: dict[Name, StatusEntry] = Field(default_factory=dict)
    settle_when: str | None = None
    leave_alone: Conditional | None = None
    recovery_minutes: float | None = Field(None, gt=0)
    rules: dict[Name, RuleEntry] = Field(default_factory=dict)
    # The bundled rules that do not apply.
    without: tuple[Name, ...] = ()
    questions: dict[Name, QuestionEntry] = Field(default_factory=dict)
    outcomes: dict[Name, OutcomeEntry] = Field(default_factory=dict)


_DEFAULTS = replace(NO_VALUES, exempt_when=Or(()), recovery_seconds=120 * 60)


def load_values(knowledge: Knowledge) -> Values:
    return read_values(read_yaml(knowledge.path("values.yaml")), knowledge.domain)


def read_values(document: Document, domain: Domain) -> Values:
    """Read a file of values, on top of the bundled one if it has `extends_bundled`."""
    file = document.parse(ValuesFile)
    values = _DEFAULTS
    if file.extends_bundled:
        values = read_values(read_yaml(config_folder() / "values.yaml"), domain)
    scope = Scope(domain, domain.constants)

    def snippets(entry: Quantified, *path: str) -> Snippets:
        return Snippets(scope, document, *path, declared=entry.variables)

    top = snippets(Quantified())
    dimensions = values.dimensions | file.dimensions
    if not dimensions:
        raise top.error("dimensions", "give at least one dimension, under 'dimensions:'")
    status = values.status | {
        name: _read_status(entry, snippets(entry, "status", name), dimensions)
        for name, entry in file.status.items()
    }
    if not (file.rules or file.extends_bundled):
        raise top.error("rules", "give at least one rule, under 'rules:'")
    for name in file.without:
        if name not in values.rules:
            raise top.error("without", unknown("bundled rule", name, values.rules))
    rules = {name: rule for name, rule in values.rules.items() if name not in file.without} | {
        name: _read_rule(name, entry, snippets(entry, "rules", name), dimensions, status)
        for name, entry in file.rules.items()
    }
    questions = {question.name: question for question in values.questions} | {
        name: _read_question(name, entry, snippets(entry, "questions", name))
        for name, entry in file.questions.items()
    }
    outcomes = dict(values.outcomes)
    for name, outcome in file.outcomes.items():
        entry = RuleEntry.model_validate(outcome.model_dump(by_alias=True) | {"gains": {}})
        outcomes[name] = _read_rule(
            name, entry, snippets(entry, "outcomes", name), dimensions, status
        )
    values = replace(
        values,
        outcomes=outcomes,
        dimensions=dimensions,
        status=status,
        rules=rules,
        questions=tuple(questions.values()),
    )
    if file.settle_when:
        values = replace(values, settle_when=top.condition("settle_when", file.settle_when))
    if file.leave_alone:
        exempt = snippets(file.leave_alone, "leave_alone")
        when = exempt.condition("when", file.leave_alone.when)
        values = replace(values, exempt_variables=exempt.variables, exempt_when=when)
    if file.recovery_minutes:
        values = replace(values, recovery_seconds=file.recovery_minutes * 60)
    return values


def _checked_amounts(
    key: str, amounts: dict[str, float], snippets: Snippets, dimensions: Collection[str]
) -> dict[str, float]:
    for dimension in amounts:
        if dimension not in dimensions:
            raise snippets.error(key, unknown("dimension", dimension, dimensions))
    return amounts


def _read_status(entry: StatusEntry, snippets: Snippets, dimensions: Collection[str]) -> Status:
    if entry.start == entry.full:
        raise snippets.error("to", "'from' and 'to' must differ")
    return Status(
        variables=snippets.variables,
        reads=snippets.term("reads", entry.reads),
        start=entry.start,
        full=entry.full,
        loss=_checked_amounts("loss", entry.loss, snippets, dimensions),
        per_hour=entry.per_hour,
        floor=-math.inf if entry.keep_above is None else entry.keep_above,
        condition=snippets.condition("when", entry.when),
    )


def _read_rule(
    name: str,
    entry: RuleEntry,
    snippets: Snippets,
    dimensions: Collection[str],
    status: Mapping[str, Status],
) -> Rule:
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
    synergies = tuple(
        Synergy(
            snippets.condition("synergies", synergy.when),
            _checked_amounts("synergies", synergy.gains, snippets, dimensions),
        )
        for synergy in entry.synergies
    )
    return Rule(
        name=name,
        variables=snippets.variables,
        condition=snippets.condition("when", entry.when),
        goal=goal,
        gains=_checked_amounts("gains", entry.gains, snippets, dimensions),
        repeat=entry.repeat,
        needs=needs,
        loss=_checked_amounts("loss", entry.loss, snippets, dimensions),
        synergies=synergies,
        restore=entry.restore,
        do=snippets.sentence("do", entry.do),
        because=snippets.sentence("because", entry.because),
        interrupts=entry.interrupts,
        recovery_seconds=entry.recovery_minutes and 60 * entry.recovery_minutes,
    )


def _read_question(name: str, entry: QuestionEntry, snippets: Snippets) -> Question:
    then = snippets.condition("then", entry.then)
    if not (isinstance(then, Literal) and then.positive and then.fact.arguments):
        raise snippets.error("then", "expected one fact about an object, such as (perishable ?i)")
    return Question(
        name=name,
        variables=snippets.variables,
        condition=snippets.condition("when", entry.when),
        only_unfamiliar=entry.only_unfamiliar,
        ask=snippets.sentence("ask", entry.ask),
        then=then.fact,
        says=snippets.sentence("says", entry.says),
        belongs=entry.belongs,
    )
