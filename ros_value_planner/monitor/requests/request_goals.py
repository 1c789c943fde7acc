"""How requests change the executive's goals: the stages that they add, and the goals they end."""

import asyncio
import math
from collections.abc import Sequence

from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.requests.schedule_executor import TIMETABLE_CHANGED, ScheduleExecutor
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.subgoals import Subgoal

# A goal of the robot's own is finished first, unless a request needs the robot this soon.
_SOON_SECONDS = 120.0


class RequestGoals:
    """The executive's one view of requests. With a PDDL task there are none, and it is inert."""

    def __init__(self, context: MonitorContext, hazards: HazardTracker) -> None:
        self._context = context
        self._schedule: ScheduleExecutor | None = None
        if settings := context.config.request_settings:
            self._schedule = ScheduleExecutor(context, settings, hazards, self._on_requests_changed)
        self._first_request: asyncio.Task[object] | None = None
        self._reasons_to_drop: dict[ActiveGoal, str] = {}

    async def start(self, request: RequestGoal | None) -> None:
        """Continue the saved requests, and take the one that was given at the start."""
        if self._schedule is None:
            return
        self._schedule.server.continue_saved_requests()
        if request:
            self._first_request = asyncio.create_task(self._schedule.server.serve_request(request))
            await asyncio.sleep(0)  # Let the request reach the server before anything is decided.

    def stop(self, *, keeps_requests: bool) -> None:
        if self._schedule:
            self._schedule.stop(keeps_requests=keeps_requests)
        if self._first_request:
            self._first_request.cancel()

    def seconds_free(self) -> float:
        """Return the time until a request needs the robot."""
        return self._schedule.seconds_free() if self._schedule else math.inf

    def reason_to_drop(self, goal: ActiveGoal) -> str | None:
        """Say why the latest change to the requests ends this goal, if it does."""
        return self._reasons_to_drop.pop(goal, None)

    async def next_goal(self, awaiting_help: Sequence[Subgoal]) -> ActiveGoal | None:
        """Return the stage that is due, unless it waits for a person's help or for a hazard."""
        if self._schedule is None:
            return None
        self._schedule.hold_subtasks_of(awaiting_help)
        while subgoal := await self._schedule.next_due_subgoal():
            if self._schedule.begin_stage(subgoal):
                return ActiveGoal(self._context, subgoal, GoalOrigin.REQUEST)
        return None

    def forget_last_try(self, subgoal: Subgoal) -> None:
        if self._schedule:
            self._schedule.forget_last_try(subgoal)

    async def reschedule_after_pause(self) -> None:
        """After a pause, another stage may be more urgent than the current one."""
        if self._schedule and self._context.state.has_goal_from(GoalOrigin.REQUEST):
            await self._schedule.reschedule()
            self._review_goals()

    def _on_requests_changed(self) -> None:
        self._review_goals()
        goal = self._context.state.current
        # A hazard's goal is never dropped, but the interruption makes it find an allowed plan.
        needs_new_plan = goal and goal.origin is GoalOrigin.HAZARD and self._is_ruled_out(goal)
        if goal is None or goal in self._reasons_to_drop or needs_new_plan:
            self._context.controls.interrupt()

    def _review_goals(self) -> None:
        self._reasons_to_drop = {}
        for goal in self._context.state.goals:
            if reason := self._find_reason_to_drop(goal):
                self._reasons_to_drop[goal] = reason

    def _find_reason_to_drop(self, goal: ActiveGoal) -> str | None:
        assert self._schedule is not None
        subgoal = goal.subgoal
        if self._schedule.is_withdrawn(subgoal):
            return "its request was withdrawn"
        if goal.origin is GoalOrigin.REQUEST:
            belief = self._context.belief.state
            is_tidying_up = subgoal.goal and all(map(belief.holds, subgoal.goal))
            if (is_tidying_up or self._schedule.is_due(subgoal)) and not self._is_ruled_out(goal):
                return None
            self._schedule.forget_last_try(subgoal)
            return TIMETABLE_CHANGED
        if not goal.origin.is_own_work:
            return None
        is_in_the_way = self.seconds_free() < _SOON_SECONDS or self._is_ruled_out(goal)
        return "a request has come" if is_in_the_way else None

    def _is_ruled_out(self, goal: ActiveGoal) -> bool:
        steps = goal.plan.graph.pending_steps
        return bool(goal.plan.find_broken_constraint(steps, self._context.belief.state))
