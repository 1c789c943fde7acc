"""Beginning, interrupting and ending goals."""

from ros_value_planner.errors import InputError
from ros_value_planner.messages.common import Outcome
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.decisions import ReasonerClient
from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.saved_state import ApplianceWait, SavedGoal, SavedState
from ros_value_planner.world.facts import Literal, Step


class GoalStack:
    """Changes the goals in the executive's state. Each change is published and saved."""

    def __init__(self, context: MonitorContext, reasoner: ReasonerClient) -> None:
        self._context = context
        self._state = context.state
        self._reasoner = reasoner

    def push(self, goal: ActiveGoal) -> None:
        """Make this the current goal."""
        self._state.goals.append(goal)
        self._publish_and_save()

    def interrupt(self, cause: str) -> None:
        """Report that the current goal is interrupted. It stays on the stack."""
        if self._state.current:
            self._state.current.interrupt(cause)

    def end(self, goal: ActiveGoal, outcome: Outcome, detail: str = "") -> None:
        goal.end(outcome, detail)
        self._state.goals.remove(goal)
        self._context.loops.forget_recoveries(goal)
        self._reasoner.note_outcome(goal.subgoal, outcome, has_waited=goal.has_waited)
        self._publish_and_save()

    def leave_waiting(self, goal: ActiveGoal, wait: Step) -> None:
        """Record that this goal is waiting for an appliance, so that other work can start."""
        context = self._context
        here = [fact for fact in context.belief.state.facts if fact.name == context.config.robot_in]
        self._state.goals.remove(goal)
        self._state.waiting[goal] = ApplianceWait(
            step=wait.action,
            due=context.bus.now() + wait.duration,
            back=tuple(map(Literal, sorted(here))),
        )
        goal.start_waiting(wait)
        self._publish_and_save()

    def cancel_all(self) -> None:
        """End every goal, including those that wait for an appliance."""
        state = self._state
        state.goals[:0] = state.waiting
        state.waiting.clear()
        while state.current:
            self.end(state.current, Outcome.CANCELLED)

    def restore(self, saved: SavedState) -> None:
        """Restore the goals of a run that crashed."""
        for saved_goal in saved.pursuits:
            if goal := self._restored(saved_goal):
                self._state.goals.append(goal)
        for saved_goal, wait in saved.left_running:
            if goal := self._restored(saved_goal):
                self._state.waiting[goal] = wait
        self._publish_and_save()

    def _restored(self, saved: SavedGoal) -> ActiveGoal | None:
        """Return None if the domain or the home has been edited, and the goal no longer fits."""
        domain = self._context.config.domain
        types = self._context.belief.state.universe.types
        if any(domain.find_error(step.action, types, "action") for step in saved.steps):
            return None
        try:
            goal = ActiveGoal.restored(self._context, saved)
        except InputError:
            return None
        if saved.is_cancelled:
            self._state.cancelled.append(goal)
        return goal

    def _publish_and_save(self) -> None:
        goals = (*reversed(self._state.goals), *self._state.waiting)
        self._context.status.update(subgoals=tuple(goal.subgoal for goal in goals))
        self._context.saver.save()
