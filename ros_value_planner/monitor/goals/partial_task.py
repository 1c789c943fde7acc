"""With no reasoner to go back to, a task that fails is done as far as it can be."""

import math
from dataclasses import replace

from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import within_limits
from ros_value_planner.world.facts import Literal, conjunction_text
from ros_value_planner.world.pddl.model import Formula, conjuncts
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.subgoals import Subgoal


class Salvage:
    """First all the parts of the goal that seem possible; failing that, one at a time."""

    def __init__(self, run: RunState, task: Subgoal, goal: Formula) -> None:
        self._run = run
        self._task = task
        self._parts = list(conjuncts(goal))
        self._lost: set[int] = set()
        self._chosen = self._unmet()
        self._is_first = True
        # A failure may undo a part that was reached, so each may be needed again.
        self._tries_left = 3 * len(self._parts)

    def next_subgoal(self) -> Subgoal | None:
        """What has been reached stays in it."""
        unmet = self._unmet()
        if len(self._chosen) == 1:
            self._lost.update(set(self._chosen).intersection(unmet))
        able = within_limits(self._run.belief(), self._run.capabilities().limits)
        guess = Relaxation(avoiding(able, self._run.known_traps()))
        hopeful = [
            index
            for index in unmet
            if index not in self._lost
            and not (
                isinstance(part := self._parts[index], Literal) and guess.cost([part]) == math.inf
            )
        ]
        self._chosen = hopeful if self._is_first and hopeful != unmet else hopeful[:1]
        self._is_first, self._tries_left = False, self._tries_left - 1
        if not self._chosen or self._tries_left < 0:
            return None
        kept = (p for i, p in enumerate(self._parts) if i in self._chosen or i not in unmet)
        condition = conjunction_text(map(condition_text, kept))
        description = f"{self._task.description}, as far as it can be"
        return replace(self._task, goal=(), condition=condition, description=description)

    def _unmet(self) -> list[int]:
        belief = self._run.belief()
        return [index for index, part in enumerate(self._parts) if not belief.holds(part)]
