"""Deciding from the belief whether the condition of a standing order holds."""

from dataclasses import dataclass

from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.state import State


@dataclass(frozen=True)
class Trigger:
    """A condition and its opposite. Neither holds while a fact that decides them is unknown."""

    condition: Formula
    opposite: Formula

    @classmethod
    def parse(cls, text: str, state: State) -> "Trigger":
        """Raise InputError if the condition does not fit the home."""
        return cls(parse_goal((), text, state), parse_goal((), f"(not {text}\n)", state))

    def truth_in(self, state: State) -> bool | None:
        """Return whether the condition holds, or None if that is not known."""
        if state.holds(self.condition):
            return True
        return False if state.holds(self.opposite) else None
