"""Checking a plan against the safety rules."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ros_value_planner.world.facts import Binding, Fact, Literal, Step
from ros_value_planner.world.pddl.model import Comparison, Formula, leaves, required_literals
from ros_value_planner.world.plans import states_along
from ros_value_planner.world.safety.rules import (
    Breach,
    Prohibition,
    SafetyRules,
    with_unknown_as_true,
)
from ros_value_planner.world.state import State


class Violation(NamedTuple):
    """The way in which a plan breaks a safety rule."""

    says: str
    # The step to blame. It is None if the plan only fails to turn off what was on before it.
    action: Fact | None
    breaches: tuple[Breach, ...] = ()


def find_violation(
    rules: SafetyRules,
    steps: Sequence[Step],
    state: State,
    goal: Formula | None,
    turned_on: Collection[Fact] = (),
) -> Violation | None:
    """Find the first way in which a valid plan is unsafe.

    `turned_on` has what the robot turned on before this plan, and must still attend. With no
    `goal`, the steps are only a part of a plan, and may end with something on.
    """
    if not (rules.prohibitions or rules.attendance_rules):
        return None
    before = with_unknown_as_true(state)
    # Each fact that the robot must attend, with the step that turned it on, if that is in the plan.
    attended: dict[Fact, Fact | None] = dict.fromkeys(sorted(before.facts.intersection(turned_on)))
    for _, action, after in states_along(steps, before):
        changed = sorted(before.truths ^ after.truths)
        if breaches := tuple(_new_breaches(rules, before, after, changed)):
            worst = min(breaches, key=lambda breach: bool(breach.thing_to_clear))
            return Violation(f"{action} would break {worst}", action, breaches)
        started = [f for f in changed if f in after.facts and rules.attendance_of(f, after)]
        attended |= dict.fromkeys(started, action)
        attended = {fact: step for fact, step in attended.items() if fact in after.facts}
        for fact in attended:
            attendance = rules.attendance_of(fact, after)
            if attendance is None or after.holds(attendance.beside):
                continue
            # The robot is away. This step is to blame if it turned the thing on, or left it.
            if fact in started or before.holds(attendance.beside):
                return Violation(f"{action} would break {attendance}", action)
        before = after
    for fact, step in attended.items():
        attendance = rules.attendance_of(fact, before)
        if attendance and goal is not None and not is_handed_over(rules, fact, before, goal):
            return Violation(f"the plan's end would break {attendance}", step)
    return None


def is_handed_over(rules: SafetyRules, fact: Fact, state: State, goal: Formula) -> bool:
    """Return whether the goal is to turn this on, and a person is there to use it."""
    is_wanted = Literal(fact) in required_literals(goal)
    return is_wanted and fact in rules.in_use(state.with_literals([Literal(fact)]))


def is_safe_goal(rules: SafetyRules, state: State, goal: Iterable[Literal]) -> bool:
    """Return whether making these literals true would break no rule that is not broken already."""
    after = state.with_literals(goal)
    return not list(_new_breaches(rules, state, after, sorted(state.truths ^ after.truths)))


def _new_breaches(
    rules: SafetyRules, before: State, after: State, changed: Sequence[Fact]
) -> Iterator[Breach]:
    """Find the breaches that are in `after` but not in `before`.

    Only bindings that involve a changed fact are tried, so the cost depends on the change and not
    on the size of the home.
    """
    for rule in rules.prohibitions:
        found: list[Binding] = []
        for seed in _seeds(rule, after, changed):
            if _is_ruled_out(rule, seed, after):
                continue
            for binding in rule.bindings(after, seed):
                if binding not in found and not before.holds(rule.condition, binding):
                    found.append(binding)
                    yield Breach(rule, binding)


def _seeds(rule: Prohibition, after: State, changed: Sequence[Fact]) -> Iterator[Binding]:
    """Yield the partial bindings under which a changed fact could make the condition true."""
    literals, has_numbers = _parts_of(rule)
    if has_numbers:
        yield {}
        return
    for fact in changed:
        for pattern, positive in literals:
            is_made_true = pattern.name == fact.name and positive == (fact in after.truths)
            if not is_made_true or len(pattern.arguments) != len(fact.arguments):
                continue
            seed = pattern.match(fact, {})
            if seed is not None:
                yield {name: value for name, value in seed.items() if name in rule.variables}


def _is_ruled_out(rule: Prohibition, seed: Binding, state: State) -> bool:
    """Return whether a required literal that the seed binds fully is false.

    This is much faster than a join, and it rejects most seeds.
    """
    literals = required_literals(rule.condition)
    bound = (part for part in literals if seed.keys() >= set(part.fact.arguments))
    return not all(state.holds(part, seed) for part in bound)


@cache
def _parts_of(rule: Prohibition) -> tuple[list[Literal], bool]:
    """Return the literals in its condition, and whether that also compares numbers."""
    parts = list(leaves(rule.condition))
    literals = [part for part in parts if isinstance(part, Literal)]
    return literals, any(isinstance(part, Comparison) for part in parts)
