"""A state and a goal as a unified-planning problem.

Everything gets a generated name, so that no user's name can clash with another or with PDDL itself.
"""

import itertools
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from unified_planning import model as up
from unified_planning.environment import get_environment

from ros_value_planner.errors import Place, UnsupportedError
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import (
    EQUALS,
    TRUE,
    Action,
    And,
    Arithmetic,
    Comparison,
    Exists,
    ForAll,
    Formula,
    Or,
    Update,
    Variables,
)
from ros_value_planner.world.state import State

Terms = Mapping[str, Any]


class _SparseProblem(up.Problem):  # type: ignore[misc]
    @property
    def initial_values(self) -> Any:
        """Only what was set. The base class lists every false fact too, which takes seconds."""
        return self.explicit_initial_values

    @cached_property
    def kind(self) -> Any:
        """It is asked for five times in one solve, and the problem is complete by then."""
        return super().kind


class Translation:
    def __init__(self, state: State, goal: Formula) -> None:
        self._state = state
        self._domain = domain = state.domain
        self._environment = get_environment()
        self._build = self._environment.expression_manager
        self._serial = itertools.count()
        self.problem = _SparseProblem("task")

        self._types: dict[str, Any] = {}
        for name, lineage in sorted(domain.lineages.items(), key=lambda entry: len(entry[1])):
            parent = self._types[lineage[1]] if lineage[1:] else None
            self._types[name] = self._environment.type_manager.UserType(self._name("t"), parent)
        self._objects = {
            name: self.problem.add_object(self._name("o"), self._types[type_])
            for name, type_ in state.universe.types.items()
        }
        self._fluents: dict[tuple[str, str], Any] = {}
        self._originals = {entry.name: name for name, entry in self._objects.items()}

        costs = dict(self._actions())
        self.problem.add_quality_metric(up.metrics.MinimizeActionCosts(costs))
        self.problem.add_goal(self._condition(goal, self._objects))
        self._set_initial_values()

    def actions_of(self, plan: Any) -> list[Fact]:
        return [
            Fact(
                self._originals[step.action.name],
                tuple(self._originals[value.object().name] for value in step.actual_parameters),
            )
            for step in plan.actions
        ]

    def _name(self, prefix: str) -> str:
        return f"{prefix}{next(self._serial)}"

    def _unsupported(self, feature: str) -> UnsupportedError:
        return UnsupportedError(Place(f"domain '{self._domain.name}'"), f"{feature} not supported")

    def _atom(self, fact: Fact, terms: Terms, role: str = "predicate") -> Any:
        """`role` is "predicate", "function", or "defined": whether a function has a value."""
        if (role, fact.name) not in self._fluents:
            signatures = self._domain.predicates if role == "predicate" else self._domain.functions
            kinds = self._environment.type_manager
            value_type, default = (
                (kinds.IntType(), 0) if role == "function" else (kinds.BoolType(), False)
            )
            signature = [
                up.Parameter(f"x{index}", self._types[type_])
                for index, type_ in enumerate(signatures[fact.name])
            ]
            fluent = up.Fluent(self._name("f"), value_type, signature)
            self.problem.add_fluent(fluent, default_initial_value=default)
            self._fluents[role, fact.name] = fluent
        return self._fluents[role, fact.name](*(terms[term] for term in fact.arguments))

    def _variables(self, variables: Variables) -> dict[str, Any]:
        return {name: up.Variable(self._name("v"), self._types[t]) for name, t in variables.items()}

    def _condition(self, formula: Formula, terms: Terms) -> Any:
        build = self._build
        match formula:
            case Literal(fact, positive):
                if fact.name == EQUALS:
                    atom = build.Equals(*(terms[term] for term in fact.arguments))
                else:
                    atom = self._atom(fact, terms)
                return atom if positive else build.Not(atom)
            case And(parts):
                return build.And(self._condition(part, terms) for part in parts)
            case Or(parts):
                return build.Or(self._condition(part, terms) for part in parts)
            case Exists(variables, body) | ForAll(variables, body):
                inner = self._variables(variables)
                condition = self._condition(body, {**terms, **inner})
                quantify = build.Exists if isinstance(formula, Exists) else build.Forall
                return quantify(condition, *inner.values()) if inner else condition
            case Comparison():
                raise self._unsupported("planning with numeric conditions is")

    def _actions(self) -> Iterator[tuple[Any, Any]]:
        for action in self._domain.actions.values():
            types = ((self._name("x"), self._types[t]) for t in action.parameters.values())
            translated = up.InstantaneousAction(self._name("a"), OrderedDict(types))
            self._originals[translated.name] = action.name
            terms = self._objects | dict(zip(action.parameters, translated.parameters, strict=True))
            translated.add_precondition(self._condition(action.precondition, terms))
            cost = self._cost(action, translated, terms)
            for effect in action.effects:
                # No condition or cost reads a changing number, so updates cannot matter to a plan.
                if isinstance(effect.change, Literal):
                    inner = self._variables(effect.variables)
                    scope = terms | inner
                    condition = effect.condition
                    translated.add_effect(
                        self._atom(effect.change.fact, scope),
                        effect.change.positive,
                        True if condition == TRUE else self._condition(condition, scope),
                        forall=inner.values(),
                    )
            if translated.effects:
                self.problem.add_action(translated)
                yield translated, cost

    def _cost(self, action: Action, translated: Any, terms: Terms) -> Any:
        cost = action.cost
        if isinstance(cost, Arithmetic):
            raise self._unsupported(f"arithmetic in the cost of '{action.name}' is")
        if not isinstance(cost, Fact):
            return self._build.Int(self._whole(cost))
        changes = (e.change for other in self._domain.actions.values() for e in other.effects)
        if any(isinstance(change, Update) and change.term.name == cost.name for change in changes):
            raise self._unsupported(f"a cost that actions change ('{cost.name}') is")
        translated.add_precondition(self._atom(cost, terms, "defined"))
        return self._atom(cost, terms, "function")

    def _whole(self, cost: float) -> int:
        """Fast Downward takes whole costs only. Rounding affects which plan is found, no more."""
        if not 0 <= cost < 1e6:
            raise self._unsupported(f"an action cost of {cost:g} is")
        return round(cost)

    def _set_initial_values(self) -> None:
        assign = self.problem.set_initial_value
        for fact in sorted(self._state.facts):
            if ("predicate", fact.name) in self._fluents:
                assign(self._atom(fact, self._objects), True)
        for term, value in sorted(self._state.quantities.items()):
            if ("function", term.name) in self._fluents:
                assign(self._atom(term, self._objects, "function"), self._whole(value))
                assign(self._atom(term, self._objects, "defined"), True)
