"""Subgoals, and the functions that create, extend and compare them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ros_value_planner.world.facts import Literal, conjunction_text
from ros_value_planner.world.pddl.model import conjuncts
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.values.house_rules import HOUSE_RULE, Breach
from ros_value_planner.world.values.rules import Values, Want

# In a goal that is set aside, this stands for every rule. No rule can have it as its name.
ANY_RULE = "in a loop"
# The label in the `rule` of a request's stage. To recognise a stage, use the goal's origin.
REQUESTED = "request"


@dataclass(frozen=True)
class Subgoal:
    """A state to bring about, with the rule that asks for it and the reason in words.

    The state is the literals in `goal`, together with `condition`, which is PDDL text.
    """

    rule: str = ""
    goal: tuple[Literal, ...] = ()
    description: str = ""
    purpose: str = ""
    condition: str = ""

    @property
    def ends_breach(self) -> bool:
        """Whether it ends a breach of a house rule. Unlike a value rule's, it has no literals."""
        return self.rule == HOUSE_RULE and not self.goal


def subgoal_for(want: Want) -> Subgoal:
    """Return the subgoal that meets a want."""
    return Subgoal(
        rule=want.rule.name,
        goal=want.goal,
        description=fill_in(want.rule.do, want.binding),
        purpose=fill_in(want.rule.because, want.binding),
    )


def subgoal_for_breach(breach: Breach) -> Subgoal:
    """Return the subgoal that ends a breach of a house rule."""
    return Subgoal(
        rule=HOUSE_RULE,
        description=f"keep {breach.ban}",
        purpose=f"{breach.ban} is broken, or soon would be",
        condition=breach.remedy,
    )


def with_conditions(subgoal: Subgoal, conditions: Iterable[object]) -> Subgoal:
    """Return the subgoal with more conditions for its end. Each must print as PDDL."""
    parts = [subgoal.condition] if subgoal.condition else []
    parts += [str(condition) for condition in conditions]
    return replace(subgoal, condition=conjunction_text(parts) if parts else "")


def settle_conditions(values: Values) -> list[str]:
    """Return the conditions under which gains are settled (`settle_when`), as PDDL text."""
    return [condition_text(part) for part in conjuncts(values.settle_when)]


def covers(subgoal: Subgoal, other: Subgoal) -> bool:
    """Whether `subgoal` is `other`, perhaps with errands added."""
    if subgoal.rule == ANY_RULE:
        return not set(subgoal.goal).isdisjoint(other.goal)
    if not other.goal:
        return other.purpose == subgoal.purpose and other.condition in subgoal.condition
    return subgoal.rule == other.rule and set(other.goal) <= set(subgoal.goal)
