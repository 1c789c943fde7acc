"""Planning within the safety rules.

Most plans are safe as they are. One that is not shows what is in the way: the robot then clears
that first, or plans again without the unsafe step. Whatever comes of it is checked as a whole.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.switch_ordering import attended
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.model import And, Formula, required_literals
from ros_value_planner.world.plans import schedule, state_after, states_along
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.safety.violations import Violation, is_safe_goal, violation_in
from ros_value_planner.world.state import State

_MAX_REPAIRS = 12
_PLACES_TRIED = 3


@dataclass(frozen=True)
class SafePlanner:
    rules: SafetyRules
    # It plans with no regard to the safety rules.
    solve: Callable[[State, Formula], GroundResponse]

    def plan(self, state: State, goal: Formula, *, may_clear: bool = True) -> GroundResponse:
        start, clearing, objection = state, list[Fact](), ""
        for _ in range(_MAX_REPAIRS):
            plan = self.solve(state, goal)
            if plan.verdict is not Verdict.SOLVED:
                if not objection:
                    return plan
                break
            steps = self._arranged(plan.steps, state, goal)
            if (violation := violation_in(self.rules, steps, state, goal)) is None:
                actions = [*clearing, *(step.action for step in steps)]
                return replace(plan, steps=schedule(actions, start) if clearing else steps)
            objection = violation.says
            if may_clear and (cleared := self._clearing(violation, state)):
                clearing += [step.action for step in cleared]
                state = state_after(cleared, state)
                continue
            state = avoiding(state, _steps_to_blame(violation, steps, state))
            if math.isinf(Relaxation(state).cost(required_literals(goal))):
                break
        return GroundResponse(Verdict.FORBIDDEN, detail=f"{objection}, and no safe way was found")

    def _arranged(self, steps: tuple[Step, ...], state: State, goal: Formula) -> tuple[Step, ...]:
        if state.domain.is_temporal or not self.rules.attendance_rules:
            return steps
        actions = [step.action for step in steps]
        reordered = attended(self.rules, actions, state, goal)
        return steps if reordered == actions else schedule(reordered, state)

    def _clearing(self, violation: Violation, state: State) -> list[Step]:
        """Return safe steps that move all that is in the way, or none if that cannot be done."""
        if state.domain.is_temporal or not violation.breaches:
            return []
        if not all(breach.can_be_cleared_in(state) for breach in violation.breaches):
            return []
        steps: list[Step] = []
        for thing in dict.fromkeys(breach.thing_to_clear or "" for breach in violation.breaches):
            goals = self._places_for(thing, state)
            plans = (self.plan(state, And(goal), may_clear=False) for goal in goals)
            if (moved := next((plan.steps for plan in plans if plan.steps), None)) is None:
                return []
            steps += moved
            state = state_after(moved, state)
        return steps

    def _places_for(self, thing: str, state: State) -> Iterator[tuple[Literal, ...]]:
        """Yield goals that put the thing somewhere safe, the nearest place first."""
        costs = Relaxation(state)
        for entry in self.rules.put_aside:
            seed = {next(iter(entry.variables)): thing}
            bindings = state.bindings(entry.variables, entry.condition, seed)
            goals = [tuple(literal.bind(binding) for literal in entry.goal) for binding in bindings]
            safe = [
                goal
                for goal in sorted(goals, key=costs.cost)
                if is_safe_goal(self.rules, state, goal)
            ]
            yield from safe[:_PLACES_TRIED]


def _steps_to_blame(violation: Violation, steps: Sequence[Step], state: State) -> list[Fact]:
    """If the plan itself puts a thing in the way, the step that does so is to blame."""
    placements = {fact for breach in violation.breaches for fact in breach.placements}
    own = placements - state.facts
    placing = (action for _, action, after in states_along(steps, state) if own & after.facts)
    action = next(placing, violation.action)
    return [action] if action else []
