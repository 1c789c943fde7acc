"""Reading domain and problem files."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path

from ros_value_planner.errors import InputError, UnsupportedError, unknown
from ros_value_planner.files import MAX_NESTING
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.pddl.actions import read_action
from ros_value_planner.world.pddl.axioms import read_strata
from ros_value_planner.world.pddl.definition import Definition, read_definition
from ros_value_planner.world.pddl.domain import Action, Domain
from ros_value_planner.world.pddl.formulas import Leniency, Scope, typed_words
from ros_value_planner.world.pddl.model import ROOT_TYPE, TOTAL_COST, Formula
from ros_value_planner.world.pddl.syntax import Expression, Group, Word, as_group, as_word, mentions
from ros_value_planner.world.state import State, Universe

_USUAL_METRICS = (TOTAL_COST.name, "total-time")


@dataclass(frozen=True)
class Problem:
    name: str
    state: State
    goal: Formula
    warnings: tuple[str, ...]


def read_domain(path: Path) -> Domain:
    definition, leniency = read_definition(path, "domain"), Leniency(may_borrow=True)
    domain = Domain(definition.name, _parents(definition.items(":types")), {}, {}, {}, {})
    scope = Scope(domain, {}, leniency)
    domain = replace(
        domain,
        constants=scope.declarations(definition.items(":constants"), variables=False),
        predicates=_signatures(scope, definition.items(":predicates")),
        functions=_signatures(scope, _without_number_types(definition.items(":functions"))),
    )
    sections = definition.sections[":action"] + definition.sections[":durative-action"]
    uses_cost = next((part for part in sections if mentions(part, TOTAL_COST.name)), None)
    if uses_cost and TOTAL_COST.name not in domain.functions:
        leniency.warn("cost", uses_cost.place, f"{TOTAL_COST} is not declared under :functions")
        domain = replace(domain, functions={**domain.functions, TOTAL_COST.name: ()})
    strata = read_strata(Scope(domain, domain.constants, leniency), definition.sections[":derived"])
    domain = replace(domain, strata=strata)
    actions: dict[str, Action] = {}
    for section in sections:
        action = read_action(Scope(domain, domain.constants, leniency), section)
        if actions.setdefault(action.name, action) != action:
            raise InputError(section.place, f"the action '{action.name}' is defined twice")
    return replace(domain, actions=actions, borrowed=leniency.borrowed, warnings=leniency.warnings)


def read_problem(path: Path, domain: Domain) -> Problem:
    definition, leniency = read_definition(path, "problem"), Leniency(may_borrow=False)
    reference = definition.only(":domain")
    if (name := as_word(reference, "the domain's name")) != domain.name:
        leniency.warn("domain", reference.place, f"this is for '{name}', not '{domain.name}'")
    scope = Scope(domain, _objects(definition, domain, leniency), leniency)
    facts, quantities = _initial(scope, definition.items(":init"))
    for metric in definition.sections[":metric"]:
        direction, measure = metric.operands(2)
        measured = measure.head if isinstance(measure, Group) else measure.text
        if (
            as_word(direction, "minimize or maximize") != "minimize"
            or measured not in _USUAL_METRICS
        ):
            timed = replace(domain, functions={**domain.functions, "total-time": ()})
            replace(scope, domain=timed).number(measure)
            leniency.warn("metric", metric.place, "plans take no account of this metric")
    universe = Universe(domain, (SceneObject(n, t, t) for n, t in scope.types.items()))
    goal = scope.condition(definition.only(":goal"))
    warnings = domain.warnings + leniency.warnings
    return Problem(definition.name, State(universe, facts, quantities), goal, warnings)


def _objects(definition: Definition, domain: Domain, leniency: Leniency) -> dict[str, str]:
    items = definition.items(":objects")
    types = Scope(domain, {}, leniency).declarations(items, variables=False)
    for name, _ in typed_words(items):
        if domain.constants.get(name.text, types[name.text]) != types[name.text]:
            cause = f"'{name.text}' is a constant of type {domain.constants[name.text]} already"
            raise InputError(name.place, cause)
    for borrowed, place in domain.borrowed.items():
        if borrowed not in types:
            raise InputError(place, unknown("object", borrowed, {*types, *domain.constants}))
    return {**domain.constants, **types}


def _initial(scope: Scope, items: list[Expression]) -> tuple[frozenset[Fact], dict[Fact, float]]:
    truth: dict[Fact, bool] = {}
    quantities: dict[Fact, float] = {}
    for group in (as_group(item, "a fact in parentheses") for item in items):
        if group.head == "=":
            target, value = group.operands(2)
            term, number = scope.term(target), scope.number(value)
            if not isinstance(number, float):
                raise InputError(value.place, f"expected a number as the value of {term}")
            if quantities.setdefault(term, number) != number:
                raise InputError(group.place, f"{term} is given two values")
        elif group.head == "at" and isinstance(group.items[-1], Group):
            raise UnsupportedError(group.place, "timed initial literals are not supported")
        else:
            positive = group.head != "not"
            fact = scope.settable(group if positive else group.operands(1)[0])
            if truth.setdefault(fact, positive) != positive:
                raise InputError(group.place, f"{fact} is given as both true and false")
    if TOTAL_COST.name in scope.domain.functions:
        quantities.setdefault(TOTAL_COST, 0.0)
    return frozenset(itertools.compress(truth, truth.values())), quantities


def _parents(items: list[Expression]) -> dict[str, str]:
    parents: dict[str, str] = {}
    for name, parent in typed_words(items):
        if name.text == ROOT_TYPE:
            continue
        if parents.get(name.text, ROOT_TYPE) not in (ROOT_TYPE, parent.text):
            if parent.text == ROOT_TYPE:
                continue
            raise UnsupportedError(name.place, f"the type '{name.text}' has two parents")
        parents[name.text] = parent.text
    for parent_name in set(parents.values()) - {ROOT_TYPE}:
        parents.setdefault(parent_name, ROOT_TYPE)
    for name, _ in typed_words(items):
        ancestor = name.text
        for _ in range(MAX_NESTING):
            ancestor = parents.get(ancestor, ROOT_TYPE)
        if ancestor != ROOT_TYPE:
            cause = f"the type '{name.text}' is its own ancestor, or has over {MAX_NESTING}"
            raise InputError(name.place, cause)
    return parents


def _without_number_types(items: list[Expression]) -> list[Expression]:
    for item in items:
        if isinstance(item, Word) and item.text not in ("-", "number", "-number"):
            raise UnsupportedError(item.place, "functions that return objects are not supported")
    return [item for item in items if isinstance(item, Group)]


def _signatures(scope: Scope, items: list[Expression]) -> dict[str, tuple[str, ...]]:
    signatures: dict[str, tuple[str, ...]] = {}
    for item in items:
        group = as_group(item, "(name ?x - type ...)")
        if not group.head:
            raise InputError(group.place, "expected a name after '('")
        # One at a time: a signature may use a name twice, as in (in ?obj ?obj).
        signature = tuple(
            scope.declarations([name, Word("-", name.place), type_], variables=True)[name.text]
            for name, type_ in typed_words(group.items[1:])
        )
        if signatures.setdefault(group.head, signature) != signature:
            raise InputError(group.place, f"'{group.head}' is declared twice, differently")
    return signatures
