"""Reading PDDL domain and problem files."""

from dataclasses import dataclass, replace
from pathlib import Path

from ros_value_planner.errors import InputError, UnsupportedError, unknown
from ros_value_planner.files import MAX_NESTING
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.pddl.actions import read_action
from ros_value_planner.world.pddl.domain import Action, Axiom, Domain
from ros_value_planner.world.pddl.formulas import Leniency, Scope, typed_words
from ros_value_planner.world.pddl.model import ROOT_TYPE, TOTAL_COST, Formula, leaves
from ros_value_planner.world.pddl.syntax import (
    Definition,
    Expression,
    Group,
    Word,
    as_group,
    as_word,
    mentions,
    read_definition,
)
from ros_value_planner.world.state import State, Universe

_USUAL_METRICS = (TOTAL_COST.name, "total-time")


@dataclass(frozen=True)
class Problem:
    """A PDDL problem: an initial state and a goal, with the reader's warnings."""

    name: str
    state: State
    goal: Formula
    warnings: tuple[str, ...]


def read_domain(path: Path, additions: Path | None = None) -> Domain:
    """Read a domain file. Raise InputError if it is wrong or uses an unsupported feature.

    The sections of `additions` are added to it. An action there replaces one of the same name.
    """
    definition = read_definition(path, "domain")
    if additions:
        _add_sections(definition, read_definition(additions, "domain"))
    leniency = Leniency(may_borrow=True)
    # The domain is built in steps, because each section is checked against the earlier ones.
    parents = _read_types(definition.items(":types"))
    domain = Domain(definition.name, parents, constants={}, predicates={}, functions={}, actions={})
    scope = Scope(domain, {}, leniency)
    domain = replace(
        domain,
        constants=scope.declarations(definition.items(":constants"), variables=False),
        predicates=_read_signatures(scope, definition.items(":predicates")),
        functions=_read_signatures(scope, _without_number_types(definition.items(":functions"))),
    )
    sections = definition.sections[":action"] + definition.sections[":durative-action"]
    uses_cost = next((part for part in sections if mentions(part, TOTAL_COST.name)), None)
    if uses_cost and TOTAL_COST.name not in domain.functions:
        leniency.warn("cost", uses_cost.place, f"{TOTAL_COST} is not declared under :functions")
        domain = replace(domain, functions={**domain.functions, TOTAL_COST.name: ()})
    strata = _read_strata(
        Scope(domain, domain.constants, leniency), definition.sections[":derived"]
    )
    domain = replace(domain, strata=strata)
    actions: dict[str, Action] = {}
    for section in sections:
        action = read_action(Scope(domain, domain.constants, leniency), section)
        if actions.setdefault(action.name, action) != action:
            raise InputError(section.place, f"the action '{action.name}' is defined twice")
    return replace(domain, actions=actions, borrowed=leniency.borrowed, warnings=leniency.warnings)


def _add_sections(definition: Definition, additions: Definition) -> None:
    def name_of(action: Group) -> str:
        return as_word(action.items[1], "a name") if len(action.items) > 1 else ""

    keywords = ":action", ":durative-action"
    replaced = {name_of(each) for keyword in keywords for each in additions.sections[keyword]}
    for keyword in keywords:
        sections = definition.sections[keyword]
        sections[:] = [each for each in sections if name_of(each) not in replaced]
    for keyword, sections in additions.sections.items():
        definition.sections[keyword] += sections


def read_problem(path: Path, domain: Domain) -> Problem:
    """Read a problem file. Raise InputError if it is wrong or uses an unsupported feature."""
    definition = read_definition(path, "problem")
    leniency = Leniency(may_borrow=False)
    reference = definition.only(":domain")
    domain_name = as_word(reference, "the domain's name")
    if domain_name != domain.name:
        leniency.warn(
            "domain", reference.place, f"this is for '{domain_name}', not '{domain.name}'"
        )
    scope = Scope(domain, _read_objects(definition, domain, leniency), leniency)
    facts, quantities = _read_initial_state(scope, definition.items(":init"))
    for metric in definition.sections[":metric"]:
        _check_metric(metric, scope, leniency)
    objects = [SceneObject(name, type_, kind=type_) for name, type_ in scope.types.items()]
    state = State(Universe(domain, objects), facts, quantities)
    goal = scope.condition(definition.only(":goal"))
    return Problem(definition.name, state, goal, domain.warnings + leniency.warnings)


def _check_metric(metric: Group, scope: Scope, leniency: Leniency) -> None:
    """Warn about a metric that the planners ignore. Raise InputError if it is malformed."""
    direction, measure = metric.operands(2)
    measured = measure.head if isinstance(measure, Group) else measure.text
    if as_word(direction, "minimize or maximize") == "minimize" and measured in _USUAL_METRICS:
        return
    timed = replace(scope.domain, functions={**scope.domain.functions, "total-time": ()})
    replace(scope, domain=timed).number(measure)
    leniency.warn("metric", metric.place, "plans take no account of this metric")


def _read_objects(definition: Definition, domain: Domain, leniency: Leniency) -> dict[str, str]:
    """Return the type of each object of the problem, and of each constant of the domain."""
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


def _read_initial_state(
    scope: Scope, items: list[Expression]
) -> tuple[frozenset[Fact], dict[Fact, float]]:
    truth: dict[Fact, bool] = {}
    quantities: dict[Fact, float] = {}
    for item in items:
        group = as_group(item, "a fact in parentheses")
        if group.head == "=":
            target, value = group.operands(2)
            term = scope.term(target)
            number = scope.number(value)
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
    return frozenset(fact for fact, holds in truth.items() if holds), quantities


def _read_types(items: list[Expression]) -> dict[str, str]:
    """Read `:types`, and return the parent of each type."""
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
            cause = (
                f"the type '{name.text}' is its own ancestor, or has over {MAX_NESTING} ancestors"
            )
            raise InputError(name.place, cause)
    return parents


def _without_number_types(items: list[Expression]) -> list[Expression]:
    """Remove each `- number` from `:functions`, and refuse any other result type."""
    for item in items:
        if isinstance(item, Word) and item.text not in ("-", "number", "-number"):
            raise UnsupportedError(item.place, "functions that return objects are not supported")
    return [item for item in items if isinstance(item, Group)]


def _read_signatures(scope: Scope, items: list[Expression]) -> dict[str, tuple[str, ...]]:
    signatures: dict[str, tuple[str, ...]] = {}
    for item in items:
        group = as_group(item, "(name ?x - type ...)")
        if not group.head:
            raise InputError(group.place, "expected a name after '('")
        # Read one variable at a time, because a name may occur twice, as in (in ?obj ?obj).
        signature = tuple(
            scope.declarations([name, Word("-", name.place), type_], variables=True)[name.text]
            for name, type_ in typed_words(group.items[1:])
        )
        if signatures.setdefault(group.head, signature) != signature:
            raise InputError(group.place, f"'{group.head}' is declared twice, differently")
    return signatures


def _read_strata(scope: Scope, sections: list[Group]) -> tuple[tuple[Axiom, ...], ...]:
    """Read the `:derived` sections, and group the axioms into strata.

    Axioms that depend on each other are in one stratum, which comes after the strata that it uses.
    """
    if not sections:
        return ()
    import networkx  # Importing it takes 0.2 s, and most domains do not need it.

    axioms = [_read_axiom(scope, section) for section in sections]
    uses: networkx.DiGraph[str] = networkx.DiGraph()
    uses.add_nodes_from(axiom.head.name for axiom in axioms)
    for axiom in axioms:
        used = (literal.fact.name for literal in _literals(axiom))
        uses.add_edges_from([(name, axiom.head.name) for name in used if name in uses])
    groups = networkx.condensation(uses)
    group_of = groups.graph.get("mapping", {})
    for axiom, section in zip(axioms, sections, strict=True):
        for (name, _), positive in _literals(axiom):
            if not positive and group_of.get(name) == group_of[axiom.head.name]:
                cause = f"'{axiom.head.name}' depends on its own negation, through '{name}'"
                raise InputError(section.place, cause)
    return tuple(
        tuple(axiom for axiom in axioms if group_of[axiom.head.name] == group)
        for group in networkx.topological_sort(groups)
    )


def _literals(axiom: Axiom) -> list[Literal]:
    return [leaf for leaf in leaves(axiom.body) if isinstance(leaf, Literal)]


def _read_axiom(scope: Scope, section: Group) -> Axiom:
    declaration, body = section.operands(2)
    head = as_group(declaration, "(predicate ?x - type ...)")
    predicates = scope.domain.predicates
    if head.head not in predicates:
        raise InputError(head.place, unknown("predicate", head.head, predicates))
    variables = scope.declarations(head.items[1:], variables=True)
    if len(variables) != len(predicates[head.head]):
        cause = f"'{head.head}' takes {len(predicates[head.head])} argument(s)"
        raise InputError(head.place, cause)
    condition = scope.extended(variables).condition(body)
    return Axiom(Fact(head.head, tuple(variables)), variables, condition)
