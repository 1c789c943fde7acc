"""Forgetting that a hazard was told of, once it is over, so that it is told again if it returns.

A value rule's goal may be a mark that no sensor sees and no action takes away, such as
`(warned_about leak_1)`. A skill's `assumes` puts it in the belief, and only this takes it out.
"""

from collections.abc import Sequence

from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.execution.step_outcome import correct_belief
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.planning.avoidance import steps_making
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.values.rules import Rule

_RETRY_SECONDS = 1.0


async def keep_withdrawing_marks(run: RunState) -> None:
    rules = list(run.config.values.rules.values())
    # The marks for which some rule's condition has held.
    earned: set[Fact] = set()

    def spent_marks(scene: Scene) -> list[Literal]:
        marks = [fact for fact, holds in scene.assumed if holds and _is_mark(fact, run, rules)]
        earned.intersection_update(marks)
        called_for = {mark for mark in marks if _is_called_for(mark, rules, run.belief())}
        earned.update(called_for)
        hazards = [rule for rule in rules if rule.interrupts]
        spent = (mark for mark in marks if mark in earned or _goals_like(mark, hazards))
        return [Literal(mark, False) for mark in spent if mark not in called_for]

    while True:
        await correct_belief(run, spent_marks(await run.scenes.until(spent_marks)))
        await run.bus.sleep(_RETRY_SECONDS)


def _is_mark(fact: Fact, run: RunState, rules: Sequence[Rule]) -> bool:
    can_be_undone = any(True for _ in steps_making(Literal(fact, False), run.domain))
    is_a_place = fact.name in run.config.spots.also_placed_by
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
