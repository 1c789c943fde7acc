"""The smallest things said about a world."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

Binding = Mapping[str, str]


def is_variable(term: str) -> bool:
    return term.startswith("?")


class Fact(NamedTuple):
    """A name applied to objects or variables. Also names a quantity or an action."""

    name: str
    arguments: tuple[str, ...] = ()

    def bind(self, binding: Binding) -> "Fact":
        terms = self.arguments
        return tuple.__new__(Fact, (self.name, tuple(map(binding.get, terms, terms))))  # a hot path

    def match(self, ground: "Fact", binding: Binding) -> dict[str, str] | None:
        """Extend `binding` so that this pattern becomes `ground`, if that can be done."""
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
    fact: Fact
    positive: bool = True

    def bind(self, binding: Binding) -> "Literal":
        return Literal(self.fact.bind(binding), self.positive)

    def __str__(self) -> str:
        return str(self.fact) if self.positive else f"(not {self.fact})"


class SceneObject(NamedTuple):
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
    parts = [str(literal) for literal in literals]
    return parts[0] if len(parts) == 1 else f"(and {' '.join(parts)})"


Amounts = dict[str, float]

Quantities = dict[Fact, float]
