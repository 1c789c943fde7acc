"""Subgoals, from wants and from each other."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ros_value_planner.world.facts import Literal, conjunction_text
from ros_value_planner.world.pddl.model import conjuncts
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.values.house_rules import HOUSE_RULE, Breach
from ros_value_planner.world.values.rules import Values, Want

# In place of a rule: a goal that is set aside whichever rule calls for it.
LOOP = "in a loop"
# In place of a rule: a stage of a request.
REQUESTED = "request"


@dataclass(frozen=True)
class Subgoal:
    rule: str = ""
    goal: tuple[Literal, ...] = ()
    description: str = ""
    purpose: str = ""
    condition: str = ""


def subgoal_for(want: Want) -> Subgoal:
    rule, binding = want.rule, want.binding
    return Subgoal(rule.name, want.goal, fill_in(rule.do, binding), fill_in(rule.because, binding))


def subgoal_to_end(breach: Breach) -> Subgoal:
    purpose = f"{breach.ban} is broken, or soon would be"
    return Subgoal(HOUSE_RULE, (), f"keep {breach.ban}", purpose, breach.remedy)


def requiring(subgoal: Subgoal, conditions: Iterable[object]) -> Subgoal:
    """`subgoal`, with these in PDDL to hold at its end as well."""
    parts = [*filter(None, [subgoal.condition]), *map(str, conditions)]
    return replace(subgoal, condition=conjunction_text(parts) if parts else "")


def settled(values: Values) -> list[str]:
    return [condition_text(part) for part in conjuncts(values.settle_when)]


def covers(subgoal: Subgoal, other: Subgoal) -> bool:
    """Whether `subgoal` is `other`, perhaps with errands added."""
    if subgoal.rule == LOOP:
        return not set(subgoal.goal).isdisjoint(other.goal)
    if not other.goal:
        return other.purpose == subgoal.purpose and other.condition in subgoal.condition
    return subgoal.rule == other.rule and set(other.goal) <= set(subgoal.goal)
