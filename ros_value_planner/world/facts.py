"""The basic values of the world model: facts, literals, objects and plan steps."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

# The object that each variable stands for.
Binding = Mapping[str, str]


def is_variable(term: str) -> bool:
    return term.startswith("?")


class Fact(NamedTuple):
    """A name applied to objects or variables. It can also name a quantity or an action."""

    name: str
    arguments: tuple[str, ...] = ()

    def bind(self, binding: Binding) -> "Fact":
        """Replace each variable that `binding` has by its object."""
        terms = self.arguments
        # This is called very often, and tuple.__new__ is faster than the constructor.
        return tuple.__new__(Fact, (self.name, tuple(map(binding.get, terms, terms))))

    def match(self, ground: "Fact", binding: Binding) -> dict[str, str] | None:
        """Extend `binding` so that this pattern equals `ground`. Return None if it cannot."""
        if self.name != ground.name:
            return None
        extended = dict(binding)
        for term, value in zip(self.arguments, ground.arguments, strict=True):
            if (extended.setdefault(term, value) if is_variable(term) else term) != value:
                return None
        return extended

    def __str__(self) -> str:
        return f"({' '.join((self.name, *self.arguments))})"


class Literal(NamedTuple):
    """A fact or its negation."""

    fact: Fact
    positive: bool = True

    def bind(self, binding: Binding) -> "Literal":
        return Literal(self.fact.bind(binding), self.positive)

    def __str__(self) -> str:
        return str(self.fact) if self.positive else f"(not {self.fact})"


class SceneObject(NamedTuple):
    """An object, with its PDDL type (such as item) and its kind (such as cup)."""

    name: str
    type: str
    kind: str


class Step(NamedTuple):
    """An action in a plan. Times are seconds from the plan's start."""

    action: Fact
    start: float
    duration: float

    @property
    def end(self) -> float:
        return self.start + self.duration


def conjunction_text(literals: Iterable[Literal | str]) -> str:
    """Return PDDL text that says that all of these hold."""
    parts = [str(literal) for literal in literals]
    return parts[0] if len(parts) == 1 else f"(and {' '.join(parts)})"


# Numbers by name, such as gains by value dimension.
Amounts = dict[str, float]

# The values of PDDL functions, such as (battery).
Quantities = dict[Fact, float]
