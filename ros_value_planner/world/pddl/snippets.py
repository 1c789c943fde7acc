"""Reading the pieces of PDDL that occur in YAML files and in messages."""

import re
from collections.abc import Mapping, Sequence

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.formulas import Leniency, Scope
from ros_value_planner.world.pddl.model import And, Effect, Formula
from ros_value_planner.world.pddl.syntax import Expression, parse_all, parse_one
from ros_value_planner.world.state import State

_VARIABLE = re.compile(r"\?\w+")


def fill_in(sentence: str, names: Mapping[str, str]) -> str:
    """Replace each variable in a sentence, such as ?f, by its entry in `names`."""
    return _VARIABLE.sub(lambda match: names[match[0].lower()], sentence)


def variables_in(sentence: str) -> set[str]:
    """Return the variables that `fill_in` would replace."""
    return set(_VARIABLE.findall(sentence.lower()))


def parse_goal(literals: Sequence[Literal], condition: str, state: State) -> Formula:
    """Combine a message's literals and its PDDL condition, which may be empty, into one formula."""
    if not condition.strip():
        return And(tuple(literals))
    scope = Scope(state.domain, state.universe.types, Leniency(may_borrow=False))
    return And((*literals, scope.condition(parse_one(condition, Place("condition")))))


class Snippets:
    """Reads the fields of one YAML entry, in the scope of the variables that its `for` declares."""

    def __init__(self, scope: Scope, document: Document, *path: str | int, declared: str) -> None:
        self._document = document
        self._path = path
        items = parse_all(declared, document.place(*path, "for"))
        self.variables = scope.declarations(items, variables=True)
        self.scope = scope.extended(self.variables)

    def condition(self, key: str, text: str) -> Formula:
        return self.scope.condition(self._parse(key, text))

    def effects(self, key: str, text: str) -> tuple[Effect, ...]:
        return self.scope.effects(self._parse(key, text))

    def term(self, key: str, text: str) -> Fact:
        return self.scope.fact(self._parse(key, text), "function")

    def sentence(self, key: str, text: str) -> str:
        """Return the text, after checking that each variable in it is declared."""
        for variable in _VARIABLE.findall(text.lower()):
            if variable not in self.variables:
                raise self.error(key, unknown("variable", variable, self.variables))
        return text

    def error(self, key: str, cause: str) -> InputError:
        """Return an error that points at the line of this key."""
        return InputError(self._document.place(*self._path, key), cause)

    def _parse(self, key: str, text: str) -> Expression:
        return parse_one(text, self._document.place(*self._path, key))
