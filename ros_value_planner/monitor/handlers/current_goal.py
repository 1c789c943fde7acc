"""The handlers that execute the current goal, and deal with its end."""

from dataclasses import dataclass

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, FailedGoal, GoalStack
from ros_value_planner.monitor.goals.errands import Errands
from ros_value_planner.monitor.goals.task import TaskGoals
from ros_value_planner.monitor.household.courtesy import CourtesyGoals
from ros_value_planner.monitor.recovery.escalation import Escalation
from ros_value_planner.monitor.requests.schedule_executor import ScheduleExecutor
from ros_value_planner.monitor.safety.hazards import HazardTracker

_WORK_HAS_ENDED = "the work that it was for has ended"
_SMALL_ERRANDS = GoalOrigin.PUT_DOWN, GoalOrigin.DOCK, GoalOrigin.PATROL, GoalOrigin.COURTESY


@dataclass(frozen=True)
class CurrentGoalHandlers:
    """Each handler returns whether it has taken the turn."""

    context: MonitorContext
    stack: GoalStack
    hazards: HazardTracker
    # With a PDDL task there are no requests, and this is None.
    schedule: ScheduleExecutor | None
    errands: Errands
    escalation: Escalation
    task: TaskGoals
    courtesy: CourtesyGoals

    async def escalate_failed_goal(self) -> bool:
        """Pass a failed goal to the reasoner or a person. If interrupted, this is done again."""
        state = self.context.state
        depth = len(state.goals)
        if depth not in state.failure_by_depth:
            return False
        next_goal = await self.escalation.escalate(state.failure_by_depth[depth])
        state.failure_by_depth.pop(depth, None)
        if next_goal:
            self.stack.push(next_goal)
            if state.must_put_down:
                self._start_put_down()
        return True

    async def retry_after_help(self) -> bool:
        """Begin a failed goal again, when a person says that the cause is gone."""
        state = self.context.state
        if state.goals or not self.escalation.helped:
            return False
        await self.context.peers.look()
        goal = self.escalation.helped.pop(0)
        if self.schedule and goal.origin is GoalOrigin.REQUEST:
            self.schedule.forget_last_try(goal.subgoal)
        elif goal.origin is not GoalOrigin.RESERVE:
            state.must_put_down = False
            self.stack.push(ActiveGoal(self.context, goal.subgoal, goal.origin, goal.decision_id))
        return True

    async def put_down_held_thing(self) -> bool:
        state = self.context.state
        # An interrupted goal may still need the thing, so it is held until that goal has ended.
        may_be_needed = bool(state.goals) and not self.errands.has_put_down_failed
        if not state.must_put_down or may_be_needed:
            return False
        return self._start_put_down()

    async def continue_goal(self) -> bool:
        """Plan and execute the current goal, until it ends or waits for an appliance."""
        state = self.context.state
        goal = state.current
        if goal is None:
            return False
        if reason := self._reason_to_drop(goal):
            self.stack.end(goal, Outcome.CANCELLED, reason)
            if not state.goals:
                state.must_put_down = True
            return True

        is_first_plan = not goal.plan.graph.steps
        failure = await goal.prepare()
        if is_first_plan and (put_down := self.errands.put_down_before(goal)):
            self.stack.push(put_down)
            goal.plan.follow(())  # The goal is planned again when the hand is free.
            return True

        failure = failure or await goal.execute()
        if goal.next_wait:
            self.stack.leave_waiting(goal, goal.next_wait)
        elif failure:
            self._end_with_failure(failure)
        else:
            self._end_with_success(goal)
        return True

    async def continue_hazard_goal(self) -> bool:
        goal = self.context.state.current
        if goal is None or goal.origin is not GoalOrigin.HAZARD:
            return False
        return await self.continue_goal()

    def _start_put_down(self) -> bool:
        self.context.state.must_put_down = False
        put_down = self.errands.put_down(_WORK_HAS_ENDED)
        if put_down:
            self.stack.push(put_down)
        return put_down is not None

    def _reason_to_drop(self, goal: ActiveGoal) -> str | None:
        if goal.origin is GoalOrigin.HAZARD and (reason := self.hazards.reason_to_drop(goal)):
            return reason
        if reason := self.courtesy.reason_to_drop(goal):
            return reason
        return self.schedule.reason_to_drop(goal) if self.schedule else None

    def _end_with_success(self, goal: ActiveGoal) -> None:
        context = self.context
        if goal.decision_id or goal.origin.is_from_safety_rule:
            context.loops.note_success(
                goal.subgoal,
                start=goal.start_state,
                end=context.belief.state,
                may_have_changed=goal.plan.may_change,
                now=context.bus.now(),
            )
        self.stack.end(goal, Outcome.SUCCEEDED)
        self.escalation.note_success()
        self.errands.forget_failures()
        if goal.origin is GoalOrigin.RESERVE and context.belief.is_battery_low:
            context.set_aside.add(goal.subgoal)

    def _end_with_failure(self, failure: FailedGoal) -> None:
        state = self.context.state
        goal = failure.goal
        outcome = Outcome.CANCELLED if failure.was_refused else Outcome.FAILED
        self.stack.end(goal, outcome, failure.reason)
        if goal.origin.is_from_safety_rule:
            self.hazards.note_failure(failure)
        else:
            self.context.set_aside.add(goal.subgoal)

        if goal.origin is GoalOrigin.PUT_DOWN:
            self.errands.note_failed_put_down(failure)
            state.must_put_down = True
        if goal.origin in _SMALL_ERRANDS:
            return
        self.errands.forget_failures()
        state.must_put_down = not state.goals
        self.task.note_failure(failure)
        if not (failure.was_refused or goal.origin.is_from_safety_rule):
            state.failure_by_depth[len(state.goals)] = failure
