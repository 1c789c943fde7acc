"""The grammar of the literals that a model may write as a goal."""

import math
import re
from collections.abc import Iterable, Sequence

from ros_value_planner.language.interface import Schema
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.state import State


class LiteralGrammar:
    """Allows only literals that are well typed, about this scene, and that an action can change."""

    def __init__(self, state: State, passing: frozenset[str]) -> None:
        """`passing` names the predicates that hold only briefly, and so are not goals."""
        self._state = state
        self._relaxation = Relaxation(state)
        domain = state.domain
        members = state.universe.members
        lasting = {
            name: domain.predicates[name]
            for name in sorted(domain.changeable - passing)
            if name in domain.predicates and all(members[t] for t in domain.predicates[name])
        }
        # The state and the predicates, as text for a prompt.
        self.facts = " ".join(map(str, sorted(state.facts)))
        self.signatures = " ".join(str(Fact(name, tuple(t))) for name, t in lasting.items())
        atom = "|".join(
            " ".join([_either([name]), *(_either(members[type_]) for type_ in types)])
            for name, types in lasting.items()
        )
        pattern = rf"^(\(({atom})\)|\(not \(({atom})\)\))$"
        self.schema: Schema = {"type": "string", "pattern": pattern}

    def read(self, text: str) -> Literal:
        """Parse a literal. The text must already have been checked against the schema."""
        name, *arguments = re.findall(r"[^\s()]+", text.removeprefix("(not "))
        return Literal(Fact(name, tuple(arguments)), not text.startswith("(not "))

    def find_error(self, goal: Sequence[Literal]) -> str | None:
        """Return why these literals are not a useful goal, or None if they are."""
        if self._state.holds(And(tuple(goal))):
            return "it holds already"
        if len({literal.fact for literal in goal}) < len(goal):
            return "it contradicts itself"
        if math.isinf(self._relaxation.cost(goal)):
            return "no action leads to it"
        return None


def _either(names: Iterable[str]) -> str:
    """Return a pattern for any of the names. Servers refuse the hyphens that re.escape escapes."""
    escaped = (re.sub(r"([][\\.^$*+?{}|])", r"\\\1", name) for name in names)
    return f"({'|'.join(escaped)})"
