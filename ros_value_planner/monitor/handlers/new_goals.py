"""The handlers that find a new goal when the robot has none."""

import math
from dataclasses import dataclass

from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.decisions import ReasonerClient
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, GoalStack
from ros_value_planner.monitor.goals.errands import Errands, Patrol
from ros_value_planner.monitor.goals.task import TaskGoals
from ros_value_planner.monitor.household.courtesy import CourtesyGoals
from ros_value_planner.monitor.recovery.escalation import Escalation
from ros_value_planner.monitor.requests.schedule_executor import ScheduleExecutor
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.monitor.saved_state import ApplianceWait
from ros_value_planner.planning.relaxation import Relaxation

# The robot's own work must end this long before a request needs the robot.
_RETURN_SECONDS = 45.0
# With less time than this, no work of the robot's own is begun.
_SHORTEST_WORK_SECONDS = _RETURN_SECONDS / 2
# The robot sets out for an appliance when it has less time than this to spare.
_DUE_SECONDS = 1.0


@dataclass(frozen=True)
class NewGoalHandlers:
    """Each handler returns whether it has taken the turn."""

    context: MonitorContext
    stack: GoalStack
    reasoner: ReasonerClient
    hazards: HazardTracker
    # With a PDDL task there are no requests, and this is None.
    schedule: ScheduleExecutor | None
    errands: Errands
    escalation: Escalation
    task: TaskGoals
    patrol: Patrol
    courtesy: CourtesyGoals

    async def leave_sleeper(self) -> bool:
        """Leave a room in which someone sleeps, unless a request is about to need the robot."""
        return self._spare_seconds() > 0 and self._start(self.courtesy.leave_room())

    async def continue_task(self) -> bool:
        """With a PDDL task, try the parts that may still be reached, and then finish the run."""
        if not self.context.config.task:
            return False
        if not (self._start(self.task.next_goal()) or self._start_docking()):
            self.context.state.is_finished = True
        return True

    async def start_request_stage(self) -> bool:
        awaiting_help = [goal.subgoal for goal in self.escalation.awaiting_help]
        if self.schedule and self._start(await self.schedule.next_goal(awaiting_help)):
            return True
        context = self.context
        if context.config.parameters.ends_with_request and not context.requests.open:
            context.state.is_finished = True
        return context.state.is_finished

    async def rest_before_request(self) -> bool:
        """Wait, if a request needs the robot too soon for any other work."""
        if self._spare_seconds() >= _SHORTEST_WORK_SECONDS:
            return False
        await self.reasoner.rest(self._seconds_free())
        return True

    async def return_to_appliance(self) -> bool:
        """Continue the waiting goal that has been due for the longest time."""
        waiting = self.context.state.waiting
        due = [goal for goal in waiting if self._seconds_until(waiting[goal]) < _DUE_SECONDS]
        if not due:
            return False
        goal = min(due, key=lambda goal: waiting[goal].due)
        del waiting[goal]
        return self._start(goal)

    async def start_need_goal(self) -> bool:
        return self._start(self.hazards.next_need_goal())

    async def turn_off_after_someone(self) -> bool:
        return self._start(self.courtesy.turn_off())

    async def start_patrol(self) -> bool:
        seconds = min(self._spare_seconds(), self._seconds_until_any_appliance())
        return self._start(self.patrol.next_goal(seconds))

    async def ask_reasoner(self) -> bool:
        """Begin the first subgoal of a new agenda, or rest if there is none."""
        scene = self.context.belief.scene
        decision = await self.reasoner.decide(self._spare_seconds())
        if decision and decision.agenda:
            subgoal = decision.agenda[0]
            if not self.escalation.stops_loop(subgoal, GoalOrigin.DECISION, decision.id):
                self._start(ActiveGoal(self.context, subgoal, GoalOrigin.DECISION, decision.id))
            return True
        # An unreachable option has just been set aside. It may have hidden another, so ask again.
        if decision and any(option.unreachable for option in decision.options):
            return True
        if not (self._start_docking() or self.context.controls.was_woken):
            seconds = min(self._seconds_free(), self._seconds_until_any_appliance())
            await self.reasoner.rest(seconds, since=scene)
        return True

    def _start(self, goal: ActiveGoal | None) -> bool:
        if goal:
            self.stack.push(goal)
        return goal is not None

    def _start_docking(self) -> bool:
        state = self.context.state
        if not state.must_dock:
            return False
        state.must_dock = False
        return self._start(self.errands.dock("nobody has come to help"))

    def _seconds_free(self) -> float:
        return self.schedule.seconds_free() if self.schedule else math.inf

    def _spare_seconds(self) -> float:
        return self._seconds_free() - _RETURN_SECONDS

    def _seconds_until_any_appliance(self) -> float:
        return min(map(self._seconds_until, self.context.state.waiting.values()), default=math.inf)

    def _seconds_until(self, wait: ApplianceWait) -> float:
        """Return the time until the robot must set out for this appliance."""
        belief = self.context.belief.state
        if wait.running.has_stopped(belief):
            return 0.0
        travel_seconds = Relaxation(belief).cost(wait.back)
        if not math.isfinite(travel_seconds):
            travel_seconds = 0.0
        return wait.running.seconds_left(self.context.bus.now()) - travel_seconds
