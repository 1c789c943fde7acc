"""The handlers that come before the current goal: a cancel, a pause, a hazard and the battery."""

from dataclasses import dataclass, field

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, GoalOrigin
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.decisions import ReasonerClient
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, GoalStack
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.goals.task import TaskGoals
from ros_value_planner.monitor.handlers.current_goal import CurrentGoalHandlers
from ros_value_planner.monitor.recovery.escalation import Escalation
from ros_value_planner.monitor.requests.schedule_executor import ScheduleExecutor
from ros_value_planner.monitor.safety.hazards import HazardTracker

CANCELLED_ON_REQUEST = "cancelled on request"
# A battery's reading drops under load, so a short drop does not interrupt the work.
_BATTERY_SAG_SECONDS = 10.0
_AT_THE_RESERVE = "the battery is down to its reserve"


@dataclass
class UrgentHandlers:
    """Each handler returns whether it has taken the turn."""

    context: MonitorContext
    stack: GoalStack
    reasoner: ReasonerClient
    hazards: HazardTracker
    # With a PDDL task there are no requests, and this is None.
    schedule: ScheduleExecutor | None
    escalation: Escalation
    task: TaskGoals
    current: CurrentGoalHandlers
    # Whether a PAUSED event has been published, and its RESUMED event has not.
    _is_pause_announced: bool = field(default=False, init=False)
    # Whether a turn has seen the low battery already, so that it needs no interruption.
    _has_seen_low_battery: bool = field(default=False, init=False)

    async def end_cancelled_goal(self) -> bool:
        state = self.context.state
        if not state.cancelled:
            return False
        goal = state.cancelled.pop(0)
        if state.waiting.pop(goal, None):
            state.goals.append(goal)
        if goal in state.goals:
            state.failure_by_depth.clear()
            state.must_put_down = goal.origin is not GoalOrigin.PUT_DOWN
            self.context.set_aside.add(goal.subgoal)
            self.task.give_up()
            self.stack.end(goal, Outcome.CANCELLED, CANCELLED_ON_REQUEST)
        return True

    def announce_pause(self) -> None:
        """Publish a new pause at once, before the turn waits for the robot to stop."""
        context = self.context
        if context.controls.is_paused and not self._is_pause_announced:
            self._is_pause_announced = True
            context.events.emit(EventKind.PAUSED, detail=context.status.pause_reason)

    async def wait_while_paused(self) -> bool:
        if not self._is_pause_announced:
            return False
        self.stack.interrupt("paused")
        await self.context.controls.until_resumed()
        await self.context.peers.look()
        self._is_pause_announced = False
        self.context.events.emit(EventKind.RESUMED)
        if self.schedule:
            await self.schedule.reschedule_after_pause()
        return True

    async def start_hazard_goal(self) -> bool:
        goal = await self.hazards.next_hazard_goal()
        if goal is None:
            return False
        # A hazard that keeps returning is reported to a person, but it is never set aside.
        self.escalation.stops_loop(goal.subgoal, goal.origin)
        self.stack.interrupt(goal.subgoal.purpose)
        self.stack.push(goal)
        return True

    async def recharge_at_reserve(self) -> bool:
        context = self.context
        state = context.state
        self._has_seen_low_battery = context.belief.is_battery_low
        if not context.belief.is_battery_low or state.has_goal_from(GoalOrigin.RESERVE):
            return False
        if state.current and self.hazards.comes_before_battery(state.current):
            return False
        recharge = context.config.errands.subgoal(
            Errand.RECHARGE, context.belief.state, _AT_THE_RESERVE
        )
        if recharge and recharge not in context.set_aside:
            self.stack.interrupt(_AT_THE_RESERVE)
            self.stack.push(ActiveGoal(context, recharge, GoalOrigin.RESERVE))
        elif not await self.current.escalate_failed_goal():
            await self._stand_still(f"{_AT_THE_RESERVE}, and cannot be recharged")
        return True

    async def watch_battery(self) -> None:
        """Interrupt the turn each time that the battery gets low and stays low."""
        context = self.context
        belief = context.belief
        while True:
            await belief.scenes.until(lambda _: belief.is_battery_low)
            await context.bus.sleep(_BATTERY_SAG_SECONDS)
            is_news = belief.is_battery_low and not self._has_seen_low_battery
            if is_news and not context.controls.is_paused:
                context.controls.interrupt()
            await belief.scenes.until(lambda _: not belief.is_battery_low)
            self._has_seen_low_battery = False

    async def _stand_still(self, reason: str) -> None:
        """End a task. In a home, wait, because a person may charge the robot."""
        state = self.context.state
        if self.context.config.task:
            state.is_finished = True
            while state.current:
                self.stack.end(state.current, Outcome.FAILED, reason)
        else:
            self.stack.interrupt(_AT_THE_RESERVE)
            await self.reasoner.rest(detail=reason)
