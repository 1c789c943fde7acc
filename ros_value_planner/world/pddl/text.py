"""Printing formulas as PDDL text."""

from decimal import Decimal

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import (
    And,
    Arithmetic,
    Comparison,
    Exists,
    ForAll,
    Formula,
    Number,
    Or,
    Variables,
)


def group(*parts: str) -> str:
    """Join the parts with spaces, in parentheses."""
    return f"({' '.join(parts)})"


def decimal(number: float) -> str:
    """Format a number with all its digits and no exponent, because PDDL has no exponents."""
    return f"{Decimal(repr(number)).normalize():f}"


class Printer:
    """Prints formulas. A subclass can override `atom` and `variables` to change the names."""

    def atom(self, fact: Fact, what: str, scope: Variables) -> str:
        """Print a predicate or a function term. `scope` has the variables declared around it."""
        return str(fact)

    def variables(self, variables: Variables) -> str:
        return " ".join(f"{name} - {type_}" for name, type_ in variables.items())

    def number(self, number: Number, scope: Variables) -> str:
        if isinstance(number, Arithmetic):
            left, right = self.number(number.left, scope), self.number(number.right, scope)
            return group(number.operator, left, right)
        return self.atom(number, "function", scope) if isinstance(number, Fact) else decimal(number)

    def condition(self, formula: Formula, scope: Variables) -> str:
        match formula:
            case Literal(fact, positive):
                atom = self.atom(fact, "predicate", scope)
                return atom if positive else group("not", atom)
            case And(parts) | Or(parts):
                word = "and" if isinstance(formula, And) else "or"
                return group(word, *(self.condition(part, scope) for part in parts))
            case Exists(variables, body) | ForAll(variables, body):
                word = "exists" if isinstance(formula, Exists) else "forall"
                inner = self.condition(body, {**scope, **variables})
                return group(word, group(self.variables(variables)), inner) if variables else inner
            case Comparison("!=", left, right):
                either = (Comparison("<", left, right), Comparison(">", left, right))
                return self.condition(Or(either), scope)
            case Comparison(relation, left, right):
                return group(relation, self.number(left, scope), self.number(right, scope))


def condition_text(formula: Formula) -> str:
    return Printer().condition(formula, {})
