"""Writes a task as PDDL that any engine can read: complete, well typed, and with unique names.

Names keep their alphabetical order, so that a planner breaks ties as it would on the user's own
files.
"""

import re
from collections.abc import Iterable, Iterator

from ros_value_planner.world.facts import Fact, Literal, is_variable
from ros_value_planner.world.pddl.domain import Action
from ros_value_planner.world.pddl.model import (
    EQUALS,
    ROOT_TYPE,
    TOTAL_COST,
    TRUE,
    And,
    Comparison,
    Effect,
    Formula,
    Or,
    Update,
    Variables,
    conjuncts,
    terms_in,
)
from ros_value_planner.world.pddl.text import Printer, decimal, group
from ros_value_planner.world.state import TOLERANCE, State

_MAX_COST = 1_000_000
_PREFIXES = {
    "action": "a",
    "cost": "c",
    "defined": "d",
    "function": "f",
    "never": "n",
    "object": "o",
    "predicate": "p",
    "type": "t",
    "variable": "?v",
}


class TaskWriter(Printer):
    """Writes a task to `domain_text` and `problem_text`.

    It leaves out the predicates, functions and numeric effects that cannot affect a plan.
    """

    def __init__(self, state: State, goal: Formula, *, with_costs: bool, with_slack: bool) -> None:
        """`with_slack` adds our tolerance to comparisons, for engines that compare exactly."""
        self._with_slack = with_slack
        self._state = state
        self._domain = state.domain
        self._with_costs = with_costs and not self._domain.is_temporal
        self._tested = self._domain.functions_tested_with(goal)
        self._originals: dict[str, str] = {}
        # Each symbol written so far, by its role and name, with the types that it must accept.
        self._signatures: dict[tuple[str, str], list[str]] = {}
        goal_text = self.condition(And(tuple(conjuncts(goal))), {})
        actions = [
            text for action in self._domain.actions.values() for text in self._action(action)
        ]
        axioms = list(self._axioms())
        initial = list(self._initial())
        self.domain_text = self._domain_text([*axioms, *actions])
        self.problem_text = self._problem_text(initial, goal_text)

    def original(self, written: Fact) -> Fact:
        """Translate an action of the engine's plan back to the user's names."""
        name, *arguments = (self._originals.get(n, n) for n in (written.name, *written.arguments))
        return Fact(name, tuple(arguments))

    def atom(self, fact: Fact, what: str, scope: Variables) -> str:
        """Write a predicate or function with its arguments, and record the types it must accept."""
        arguments = [
            self._name(t, "variable" if is_variable(t) else "object") for t in fact.arguments
        ]
        if fact.name == EQUALS:
            return group(EQUALS, *arguments)
        declared = self._domain.predicates if what == "predicate" else self._domain.functions
        signature = self._signatures.setdefault((what, fact.name), [*declared.get(fact.name, ())])
        for position, term in enumerate(fact.arguments):
            actual = scope[term] if is_variable(term) else self._state.universe.types[term]
            if signature[position] not in self._domain.supertypes[actual]:
                signature[position] = ROOT_TYPE
        return group(self._name(fact.name, what), *arguments)

    def variables(self, variables: Variables) -> str:
        return self._typed(variables.items(), "variable")

    def condition(self, formula: Formula, scope: Variables) -> str:
        # Few engines can read an empty `or`, so use a predicate that is never true.
        if formula == Or(()):
            self._signatures["never", ""] = []
            return group(self._name("", "never"))
        if isinstance(formula, Comparison) and self._with_slack:
            return self._with_tolerance(formula, scope)
        return super().condition(formula, scope)

    def _with_tolerance(self, comparison: Comparison, scope: Variables) -> str:
        left = self.number(comparison.left, scope)
        right = self.number(comparison.right, scope)

        def compare(relation: str) -> str:
            shift = "+" if relation in ("<=", ">") else "-"
            return group(relation, left, group(shift, right, decimal(TOLERANCE)))

        match comparison.operator:
            case "=":
                return group("and", compare("<="), compare(">="))
            case "!=":
                return group("or", compare("<"), compare(">"))
        return compare(comparison.operator)

    def _name(self, name: str, role: str) -> str:
        """Return the name to write. It has a prefix for its role, and only plain characters."""
        plain = re.sub(r"[^a-z0-9_-]", lambda match: f"-{ord(match[0]):x}-", name.removeprefix("?"))
        written = f"{_PREFIXES[role]}_{plain}"
        while self._originals.setdefault(written, name) != name:
            written += "_"
        return written

    def _typed(self, entries: Iterable[tuple[str, str]], role: str) -> str:
        return " ".join(f"{self._name(n, role)} - {self._name(t, 'type')}" for n, t in entries)

    def _effects(self, effects: Iterable[Effect], parameters: Variables) -> Iterator[str]:
        for effect in effects:
            scope = {**parameters, **effect.variables}
            change = effect.change
            if isinstance(change, Literal):
                text = self.condition(change, scope)
            elif change.term.name in self._tested:
                text = self._update(change, scope)
            else:
                continue
            if effect.condition != TRUE:
                text = group("when", self.condition(effect.condition, scope), text)
            if effect.variables:
                text = group("forall", group(self.variables(effect.variables)), text)
            yield text

    def _update(self, update: Update, scope: Variables) -> str:
        word, operand = update.as_written
        return group(word, self.number(update.term, scope), self.number(operand, scope))

    def _action(self, action: Action) -> Iterator[str]:
        """Yield the action's definition. Yield nothing for an instant action with no effect."""
        scope = action.parameters
        timing = action.timing
        header = f"{self._name(action.name, 'action')} :parameters {group(self.variables(scope))}"
        needs = [self.condition(part, scope) for part in conjuncts(action.precondition)]
        effects = list(self._effects(action.effects, scope))
        if timing:
            needs = [group("at start", text) for text in needs]
            for time, formula in (("over all", timing.invariant), ("at end", timing.end_condition)):
                needs += [group(time, self.condition(part, scope)) for part in conjuncts(formula)]
            effects = [group("at start", text) for text in effects]
            effects += [group("at end", text) for text in self._effects(timing.end_effects, scope)]
            duration = f":duration (= ?duration {self.number(timing.duration, scope)})"
            body = f":condition {group('and', *needs)} :effect {group('and', *effects)}"
            yield group(":durative-action", header, duration, body)
        elif effects:
            terms = [
                t for t in terms_in(action.cost) if t.name not in self._domain.updated_functions
            ]
            needs += [self.atom(term, "defined", scope) for term in terms]
            if self._with_costs:
                effects.append(group("increase", str(TOTAL_COST), self._cost(action)))
            body = f":precondition {group('and', *needs)} :effect {group('and', *effects)}"
            yield group(":action", header, body)

    def _cost(self, action: Action) -> str:
        """Write the action's cost as Fast Downward needs it: a fixed integer.

        Changing a cost affects only the quality of the plan, and not its validity.
        """
        cost = action.cost
        if isinstance(cost, Fact) and cost.name not in self._domain.updated_functions:
            return self.atom(cost, "cost", action.parameters)
        return _integer_cost(cost) if isinstance(cost, float) else "1"

    def _axioms(self) -> Iterator[str]:
        """Yield only the axioms that are used, so that an engine without axioms may still work."""
        pending = list(self._domain.axioms)
        while used := [a for a in pending if ("predicate", a.head.name) in self._signatures]:
            pending = [axiom for axiom in pending if axiom not in used]
            for axiom in used:
                self.atom(axiom.head, "predicate", axiom.variables)
                head = group(
                    self._name(axiom.head.name, "predicate"), self.variables(axiom.variables)
                )
                yield group(":derived", head, self.condition(axiom.body, axiom.variables))

    def _initial(self) -> Iterator[str]:
        for fact in sorted(self._state.facts):
            if ("predicate", fact.name) in self._signatures:
                yield self.atom(fact, "predicate", {})
        for term, value in sorted(self._state.quantities.items()):
            if ("defined", term.name) in self._signatures:
                yield self.atom(term, "defined", {})
            for role, text in (("function", decimal(value)), ("cost", _integer_cost(value))):
                if (role, term.name) in self._signatures:
                    yield group(EQUALS, self.atom(term, role, {}), text)
        if self._with_costs:
            yield group(EQUALS, str(TOTAL_COST), "0")

    def _declarations(self, *roles: str) -> list[str]:
        return [
            group(self._name(name, role), self.variables({f"?{i}": t for i, t in enumerate(types)}))
            for (role, name), types in self._signatures.items()
            if role in roles
        ]

    def _domain_text(self, definitions: list[str]) -> str:
        domain = self._domain
        types = self._state.universe.types
        functions = self._declarations("function", "cost")
        if self._with_costs:
            functions.append(str(TOTAL_COST))
        requirements = {
            ":adl": True,
            ":action-costs": self._with_costs,
            ":numeric-fluents": self._declarations("function"),
            ":derived-predicates": any(text.startswith("(:derived") for text in definitions),
            ":durative-actions": domain.is_temporal,
        }
        constants = [(name, types[name]) for name in (*domain.constants, *domain.borrowed)]
        root = f"{self._name(ROOT_TYPE, 'type')} - {ROOT_TYPE}"
        sections = {
            ":requirements": " ".join(name for name, needed in requirements.items() if needed),
            ":types": f"{root} {self._typed(domain.parents.items(), 'type')}",
            ":constants": self._typed(constants, "object"),
            ":predicates": " ".join(self._declarations("predicate", "defined", "never")) or "(n_)",
            ":functions": " ".join(functions),
        }
        written = [group(name, text) for name, text in sections.items() if text]
        return "\n".join(["(define (domain task)", *written, *definitions, ")"])

    def _problem_text(self, initial: list[str], goal: str) -> str:
        named = {*self._domain.constants, *self._domain.borrowed}
        objects = [entry for entry in self._state.universe.types.items() if entry[0] not in named]
        sections = [
            "(:domain task)",
            group(":objects", self._typed(objects, "object")),
            group(":init", "\n".join(initial)),
            group(":goal", goal),
        ]
        if self._with_costs:
            sections.append(f"(:metric minimize {TOTAL_COST})")
        return "\n".join(["(define (problem task)", *sections, ")"])


def _integer_cost(cost: float) -> str:
    return str(min(max(round(cost), 0), _MAX_COST))
