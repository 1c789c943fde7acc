"""The states that people speak of, such as on or open, and what the belief says of them."""

from collections.abc import Mapping
from dataclasses import dataclass

from ros_value_planner.reasoner.requests.linking.chores import StateEntry
from ros_value_planner.reasoner.requests.linking.nouns import NounIndex
from ros_value_planner.reasoner.requests.reading.meaning import Role
from ros_value_planner.world.facts import Fact, Literal


@dataclass(frozen=True)
class States:
    """Looks states up in one scene. `entries` come from chores.yaml."""

    entries: Mapping[Role, StateEntry]
    nouns: NounIndex

    def literals(self, role: Role, thing: str) -> list[Literal]:
        """Return the literals that show this state. There are none if the thing cannot have it."""
        state = self.nouns.state
        affordances = self.nouns.vocabulary.states
        literals = []
        for own_role, entry in self.entries.items():
            for predicate in entry.holds if role in (own_role, entry.opposite) else ():
                fact = Fact(predicate, (thing,))
                affordance = affordances.get(predicate)
                is_able = not affordance or Fact(affordance, (thing,)) in state.facts
                is_valid = not state.domain.find_error(fact, state.universe.types)
                if is_valid and (is_able or fact in state.facts):
                    literals.append(Literal(fact, role is own_role))
        return literals

    def holds(self, role: Role, thing: str) -> bool | None:
        """Return whether the thing is in this state, or None if that is not known."""
        state = self.nouns.state
        literals = self.literals(role, thing)
        if not literals:
            has_inside = Fact(self.nouns.vocabulary.has_inside, (thing,)) in state.facts
            is_empty = self.nouns.with_contents([thing]) == {thing}
            return is_empty if role is Role.IS_EMPTY and has_inside else None
        if any(literal.fact in state.facts for literal in literals):
            return literals[0].positive
        if any(literal.fact in state.unknown for literal in literals):
            return None
        return not literals[0].positive

    def in_words(self, role: Role, thing: str) -> str:
        """Describe the thing as far as this state goes, as in "stove_1 is off"."""
        word = role.removeprefix("is_")
        holds = self.holds(role, thing)
        if holds is None:
            return f"I cannot tell whether {thing} is {word}"
        pairs = [(own, entry.opposite) for own, entry in self.entries.items()]
        opposite = dict([*pairs, *((second, first) for first, second in pairs)]).get(role)
        if not holds:
            word = opposite.removeprefix("is_") if opposite else f"not {word}"
        return f"{thing} is {word}"
