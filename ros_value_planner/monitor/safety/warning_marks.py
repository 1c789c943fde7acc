"""Forgetting a warning when its hazard is over, so that the robot warns again if it returns.

A value rule's goal may be a mark that no sensor sees and no action takes away, such as
`(warned_about leak_1)`. A skill's `assumes` puts it in the belief, and only this module removes it.
"""

from collections.abc import Sequence

from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.planning.avoidance import steps_making
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Rule

_RETRY_SECONDS = 1.0


async def keep_withdrawing_marks(context: MonitorContext) -> None:
    """Remove each mark from the belief once no rule's condition calls for it. Never returns."""
    rules = list(context.config.values.rules.values())
    # The marks for which some rule's condition has held.
    once_called_for: set[Fact] = set()

    def outdated_marks(scene: Scene) -> list[Literal]:
        marks = [fact for fact, holds in scene.assumed if holds and _is_mark(fact, context, rules)]
        once_called_for.intersection_update(marks)
        called_for = {mark for mark in marks if _is_called_for(mark, rules, context.belief.state)}
        once_called_for.update(called_for)
        hazard_rules = [rule for rule in rules if rule.interrupts]
        return [
            Literal(mark, False)
            for mark in marks
            if mark not in called_for
            and (mark in once_called_for or _goals_like(mark, hazard_rules))
        ]

    while True:
        await context.belief.correct(
            outdated_marks(await context.belief.scenes.until(outdated_marks))
        )
        await context.bus.sleep(_RETRY_SECONDS)


def _is_mark(fact: Fact, context: MonitorContext, rules: Sequence[Rule]) -> bool:
    can_be_undone = any(True for _ in steps_making(Literal(fact, False), context.config.domain))
    is_a_place = fact.name in context.config.spots.also_placed_by
    return bool(_goals_like(fact, rules)) and not (can_be_undone or is_a_place)


def _goals_like(fact: Fact, rules: Sequence[Rule]) -> list[tuple[Rule, dict[str, str]]]:
    """Find the rules whose goal has this fact, each with the binding that makes it so."""
    goals = ((rule, part.fact) for rule in rules for part in rule.goal if part.positive)
    matches = ((rule, pattern.match(fact, {})) for rule, pattern in goals)
    return [(rule, binding) for rule, binding in matches if binding is not None]


def _is_called_for(mark: Fact, rules: Sequence[Rule], belief: State) -> bool:
    return any(
        True
        for rule, seed in _goals_like(mark, rules)
        for _ in belief.bindings(rule.variables, rule.condition, seed)
    )
