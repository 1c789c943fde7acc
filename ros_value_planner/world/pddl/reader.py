"""Reading domain and problem files."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from ros_value_planner.errors import InputError, Place, UnsupportedError, unknown
from ros_value_planner.files import MAX_NESTING, read_text
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.pddl.formulas import Scope, typed_words
from ros_value_planner.world.pddl.model import (
    ROOT_TYPE,
    TRUE,
    Action,
    Arithmetic,
    Domain,
    Formula,
    Number,
    Update,
)
from ros_value_planner.world.pddl.syntax import (
    Expression,
    Group,
    Word,
    as_group,
    as_word,
    parse_one,
)
from ros_value_planner.world.state import State, Universe

TOTAL_COST = Fact("total-cost")

_SECTIONS = {
    "domain": (":requirements", ":types", ":constants", ":predicates", ":functions", ":action"),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric"),
}
_UNSUPPORTED = {
    ":constraints": "trajectory constraints",
    ":derived": "derived predicates",
    ":durative-action": "durative actions",
    ":event": "PDDL+ events",
    ":process": "PDDL+ processes",
}


@dataclass(frozen=True)
class Problem:
    state: State
    goal: Formula


@dataclass(frozen=True)
class Definition:
    """A file's `(define (domain|problem NAME) ...)`, split into sections."""

    kind: str
    name: str
    place: Place
    sections: dict[str, list[Group]]

    def items(self, section: str) -> list[Expression]:
        return [item for group in self.sections[section] for item in group.items[1:]]

    def only(self, section: str) -> Expression:
        items = self.items(section)
        if len(items) != 1:
            place = items[1].place if items else self.place
            raise InputError(place, f"expected ({section} ...) with one entry; found {len(items)}")
        return items[0]


def read_definition(path: Path, expected: str | None = None) -> Definition:
    root = as_group(parse_one(read_text(path), Place(str(path))), "(define ...)")
    header = root.items[1] if root.head == "define" and len(root.items) > 1 else None
    if not isinstance(header, Group) or header.head not in _SECTIONS:
        raise InputError(root.place, f"expected (define ({expected or 'domain'} NAME) ...)")
    if expected not in (None, header.head):
        raise InputError(header.place, f"expected a {expected}; this file is a {header.head}")
    sections: dict[str, list[Group]] = defaultdict(list)
    for item in root.items[2:]:
        section = as_group(item, "a section in parentheses")
        if section.head in _UNSUPPORTED:
            raise UnsupportedError(item.place, f"{_UNSUPPORTED[section.head]} are not supported")
        if section.head not in _SECTIONS[header.head]:
            raise InputError(item.place, unknown("section", section.head, _SECTIONS[header.head]))
        sections[section.head].append(section)
    return Definition(header.head, as_word(header.operands(1)[0], "a name"), root.place, sections)


def read_domain(path: Path) -> Domain:
    definition = read_definition(path, "domain")
    domain = Domain(definition.name, _parents(definition.items(":types")), {}, {}, {}, {})
    scope = Scope(domain, {})
    domain = replace(
        domain,
        constants=scope.declarations(definition.items(":constants"), variables=False),
        predicates=_signatures(scope, definition.items(":predicates")),
        functions=_signatures(scope, _without_number_types(definition.items(":functions"))),
    )
    scope = Scope(domain, domain.constants)
    actions: dict[str, Action] = {}
    for section in definition.sections[":action"]:
        action = _action(scope, section)
        if actions.setdefault(action.name, action) is not action:
            raise InputError(section.place, f"the action '{action.name}' is defined twice")
    return replace(domain, actions=actions)


def read_problem(path: Path, domain: Domain) -> Problem:
    definition = read_definition(path, "problem")
    declared = Scope(domain, {}).declarations(definition.items(":objects"), variables=False)
    scope = Scope(domain, {**domain.constants, **declared})
    facts: set[Fact] = set()
    quantities: dict[Fact, float] = {}
    for item in definition.items(":init"):
        group = as_group(item, "a fact in parentheses")
        if group.head == "=":
            term, value = group.operands(2)
            number = scope.number(Word(as_word(value, "a number"), value.place))
            assert isinstance(number, float)
            quantities[scope.fact(term, "function")] = number
        elif group.head == "not":
            scope.fact(group.operands(1)[0])
        elif group.head == "at" and isinstance(group.items[-1], Group):
            raise UnsupportedError(group.place, "timed initial literals are not supported")
        else:
            facts.add(scope.fact(group))
    for metric in definition.sections[":metric"]:
        direction, measure = metric.operands(2)
        by_cost = isinstance(measure, Group) and measure.head == TOTAL_COST.name
        if as_word(direction, "minimize") != "minimize" or not by_cost:
            raise UnsupportedError(metric.place, "the only metric is: minimize (total-cost)")
    universe = Universe(domain, (SceneObject(n, t, t) for n, t in scope.types.items()))
    goal = scope.condition(definition.only(":goal"))
    return Problem(State(universe, frozenset(facts), quantities), goal)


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
        if isinstance(item, Word) and item.text not in ("-", "number"):
            raise UnsupportedError(item.place, "functions must be of type number")
    return [item for item in items if isinstance(item, Group)]


def _signatures(scope: Scope, items: list[Expression]) -> dict[str, tuple[str, ...]]:
    signatures: dict[str, tuple[str, ...]] = {}
    for item in items:
        group = as_group(item, "(name ?x - type ...)")
        if not group.head:
            raise InputError(group.place, "expected a name after '('")
        signature = tuple(scope.declarations(group.items[1:], variables=True).values())
        if signatures.setdefault(group.head, signature) != signature:
            raise InputError(group.place, f"'{group.head}' is declared twice, differently")
    return signatures


def _action(scope: Scope, section: Group) -> Action:
    if len(section.items) < 2:
        raise InputError(section.place, "expected the action's name")
    empty = Group(section.place)
    keys = (":parameters", ":precondition", ":effect")
    parts: dict[str, Expression] = {}
    stream = iter(section.items[2:])
    for key in stream:
        name = as_word(key, " or ".join(keys))
        if name not in keys:
            raise InputError(key.place, unknown("keyword", name, keys))
        value = next(stream, None)
        if value is None or name in parts:
            raise InputError(key.place, f"expected {name} once, followed by its value")
        parts[name] = value
    parameters = scope.variables(parts.get(":parameters", empty))
    scope = scope.extended(parameters)
    precondition = scope.condition(parts.get(":precondition", empty))

    effects = []
    costs: list[Number] = []
    for effect in scope.effects(parts.get(":effect", empty)):
        match effect.change:
            case Update(term, Arithmetic("+", left, cost)) if term == left == TOTAL_COST:
                if effect.variables or effect.condition != TRUE:
                    raise UnsupportedError(section.place, "conditional costs are not supported")
                costs.append(cost)
            case _:
                effects.append(effect)
    # As PDDL has it: with costs, an action that names none is free; without, each costs 1.
    default_cost = 0.0 if TOTAL_COST.name in scope.domain.functions else 1.0
    total = reduce(lambda a, b: Arithmetic("+", a, b), costs) if costs else default_cost
    name = as_word(section.items[1], "the action's name")
    return Action(name, parameters, precondition, tuple(effects), total)
