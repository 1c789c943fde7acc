"""Subgoals that are left while an appliance runs, and when to go back to them."""

import math
from dataclasses import dataclass

from ros_value_planner.messages.decisions import LeftRunning
from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.state import Absence
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Literal, Step
from ros_value_planner.world.transitions import obstacle_to


@dataclass
class Background:
    run: RunState
    left: dict[ActiveGoal, Absence]

    def leave(self, pursuit: ActiveGoal, wait: Step) -> None:
        run = self.run
        here = (fact for fact in run.belief().facts if fact.name == run.config.robot_in)
        back = tuple(map(Literal, sorted(here)))
        self.left[pursuit] = Absence(wait.action, run.bus.now() + wait.duration, back)

    def told(self) -> tuple[LeftRunning, ...]:
        now = self.run.bus.now() - self.run.parameters.late_seconds
        entries = self.left.items()
        return tuple(LeftRunning(p.subgoal, a.step, a.due - now, a.back) for p, a in entries)

    def seconds_free(self) -> float:
        """Until the robot must set out for one of them."""
        return min(map(self._seconds_free, self.left.values()), default=math.inf)

    def take_up(self) -> ActiveGoal | None:
        """The one that has been due for the longest, if any is."""
        due = (pursuit for pursuit, absence in self.left.items() if self._seconds_free(absence) < 1)
        if pursuit := min(due, key=lambda pursuit: self.left[pursuit].due, default=None):
            del self.left[pursuit]
        return pursuit

    def _seconds_free(self, absence: Absence) -> float:
        belief = self.run.belief()
        if obstacle_to(absence.step, belief):
            return 0.0  # it has ended, or been stopped
        way_back = Relaxation(belief).cost(absence.back)
        return absence.due - self.run.bus.now() - (way_back if math.isfinite(way_back) else 0.0)
