"""The goals of a PDDL task. With no reasoner, a task that fails is done as far as possible."""

import math
from collections.abc import Iterable
from dataclasses import replace

from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, FailedGoal
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import apply_limits
from ros_value_planner.world.facts import Literal, conjunction_text
from ros_value_planner.world.pddl.model import Formula, conjuncts
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.subgoals import Subgoal

_TASK_DECISION_ID = "task"
# A failure may undo a part that was reached, so each part may be needed more than once.
_TRIES_PER_PART = 3


def task_goal(context: MonitorContext, subgoal: Subgoal) -> ActiveGoal:
    return ActiveGoal(context, subgoal, GoalOrigin.TASK, _TASK_DECISION_ID)


class TaskGoals:
    """After the task has failed, it tries all the parts that seem possible, then one at a time."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        # The conjuncts of the task's goal. The other fields hold indices into this list.
        self._parts: list[Formula] = []
        self._chosen: list[int] = []
        self._failed_alone: set[int] = set()
        self._tries = 0

    def note_failure(self, failure: FailedGoal) -> None:
        """Split the task into parts, if it is the whole task that has failed during execution."""
        is_whole_task = failure.goal.subgoal == self._context.config.task
        if is_whole_task and failure.plan_failure and not failure.was_refused:
            self._parts = list(conjuncts(failure.goal.plan.target_formula))
            self._chosen = self._unmet()
            self._failed_alone = set()
            self._tries = 0

    def give_up(self) -> None:
        self._parts = []

    def next_goal(self) -> ActiveGoal | None:
        """Return a goal with the parts to try next, and those that are reached already."""
        task = self._context.config.task
        if not (task and self._parts):
            return None
        unmet = self._unmet()
        if len(self._chosen) == 1:
            self._failed_alone.update(set(self._chosen).intersection(unmet))
        possible = self._possible_among(unmet)
        tries_all_at_once = self._tries == 0 and possible != unmet
        self._chosen = possible if tries_all_at_once else possible[:1]
        self._tries += 1
        if not self._chosen or self._tries > _TRIES_PER_PART * len(self._parts):
            return None
        parts = [
            part
            for index, part in enumerate(self._parts)
            if index in self._chosen or index not in unmet
        ]
        subgoal = replace(
            task,
            goal=(),
            condition=conjunction_text(map(condition_text, parts)),
            description=f"{task.description}, as far as it can be",
        )
        return task_goal(self._context, subgoal)

    def _unmet(self) -> list[int]:
        belief = self._context.belief.state
        return [index for index, part in enumerate(self._parts) if not belief.holds(part)]

    def _possible_among(self, indices: Iterable[int]) -> list[int]:
        belief = self._context.belief
        state = apply_limits(belief.state, belief.capabilities.limits)
        relaxation = Relaxation(
            forbid_steps(state, self._context.failures.known_traps(belief.state))
        )

        def is_possible(part: Formula) -> bool:
            return not isinstance(part, Literal) or relaxation.cost([part]) != math.inf

        return [
            index
            for index in indices
            if index not in self._failed_alone and is_possible(self._parts[index])
        ]
