"""The executive: the monitor's main loop, as an ordered list of handlers.

In each turn, the executive asks its handlers in order, and the first that has work takes the turn.
A pause, a cancel, a hazard or a low battery interrupts the turn. The next turn then starts again
from the top of the list, so the more urgent handler gets it.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from ros_value_planner.messages import ports
from ros_value_planner.messages.robot import Capabilities
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.decisions import ReasonerClient
from ros_value_planner.monitor.goals.active_goal import GoalStack
from ros_value_planner.monitor.goals.errands import Errands, Patrol
from ros_value_planner.monitor.goals.task import TaskGoals, task_goal
from ros_value_planner.monitor.handlers.current_goal import CurrentGoalHandlers
from ros_value_planner.monitor.handlers.new_goals import NewGoalHandlers
from ros_value_planner.monitor.handlers.urgent import UrgentHandlers
from ros_value_planner.monitor.household.courtesy import CourtesyGoals
from ros_value_planner.monitor.household.learner import Learner
from ros_value_planner.monitor.recovery.escalation import Escalation
from ros_value_planner.monitor.requests.schedule_executor import ScheduleExecutor
from ros_value_planner.monitor.safety.alerts import AlertPublisher
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.monitor.safety.warning_marks import keep_withdrawing_marks
from ros_value_planner.monitor.saved_state import SavedState
from ros_value_planner.world.requests.model import RequestGoal

# A handler returns whether it has taken the turn. After it has changed the goals, it must return
# without waiting for anything, because the change is saved only then.
Handler = Callable[[], Awaitable[bool]]


class Executive:
    """Builds the handlers, and runs turns until the work is finished."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._reasoner = reasoner = ReasonerClient(context)
        self._stack = stack = GoalStack(context, reasoner)
        self._hazards = hazards = HazardTracker(context)
        self._alerts = AlertPublisher(context, hazards)
        self._escalation = escalation = Escalation(context, reasoner, hazards)
        errands = Errands(context)
        patrol = Patrol(context)
        courtesy = CourtesyGoals(context)
        settings = context.config.request_settings
        schedule = ScheduleExecutor(context, settings, hazards) if settings else None
        self._schedule = schedule
        task = TaskGoals(context)

        self._current = current = CurrentGoalHandlers(
            context, stack, hazards, schedule, errands, escalation, task, courtesy
        )
        self._urgent = urgent = UrgentHandlers(
            context, stack, reasoner, hazards, schedule, escalation, task, current
        )
        new = NewGoalHandlers(
            context, stack, reasoner, hazards, schedule, errands, escalation, task, patrol, courtesy
        )
        self._handlers: tuple[Handler, ...] = (
            urgent.end_cancelled_goal,
            urgent.wait_while_paused,
            urgent.start_hazard_goal,
            urgent.recharge_at_reserve,
            current.escalate_failed_goal,
            current.retry_after_help,
            new.leave_sleeper,
            current.put_down_held_thing,
            current.continue_goal,
            new.continue_task,
            new.start_request_stage,
            new.rest_before_request,
            new.return_to_appliance,
            new.start_need_goal,
            new.turn_off_after_someone,
            new.start_patrol,
            new.ask_reasoner,
        )

        words = context.config.words
        self._learner = Learner(context, words) if words else None
        self._robot_limits = context.belief.capabilities.limits
        context.belief.scenes.listen(self._on_scene)
        context.bus.subscribe(ports.CAPABILITIES, self._on_capabilities)

    def start(self, saved: SavedState | None) -> None:
        """Restore the goals of a run that crashed. In a new run, begin the task if there is one."""
        if saved:
            self._context.saver.restore_records(saved)
            self._stack.restore(saved)
        elif task := self._context.config.task:
            self._stack.push(task_goal(self._context, task))

    async def run(self, request: RequestGoal | None) -> None:
        """Run turns. It returns only at the end of a task, or of a request that ends the run."""
        async with self._watchers():
            if self._schedule:
                await self._schedule.start(request)
            while not self._context.state.is_finished:
                await self._context.controls.run_turn(self._turn(self._handlers))

    async def make_safe(self) -> None:
        """Turn off what the robot has turned on, and do nothing else. A pause ends this."""
        context = self._context
        self._hazards.only_end_own_hazards()
        handlers = (
            self._urgent.start_hazard_goal,
            self._current.continue_hazard_goal,
            self._rest_briefly,
        )
        async with self._watchers():
            while context.switches.turned_on and not context.controls.is_paused:
                await context.controls.run_turn(self._turn(handlers))
                context.switches.forget_those_off(context.belief.state)

    async def stop(self, cause: str, *, keeps_requests: bool) -> None:
        """End all goals, and raise an alert for whatever is left unsafe."""
        if self._schedule:
            self._schedule.stop(keeps_requests=keeps_requests)
        self._stack.cancel_all()
        self._context.saver.save()
        self._alerts.stop(cause)
        await self._escalation.close_questions()

    async def _turn(self, handlers: Sequence[Handler]) -> None:
        self._urgent.announce_pause()
        # The last turn may have been interrupted in the middle of a step.
        for goal in self._context.state.goals:
            await goal.plan.resolve_unfinished_steps()
        for handler in handlers:
            if await handler():
                self._context.saver.save()
                return

    @contextlib.asynccontextmanager
    async def _watchers(self) -> AsyncIterator[None]:
        """Run the tasks that work beside the turns."""
        async with asyncio.TaskGroup() as group:
            watchers = [
                group.create_task(self._urgent.watch_battery()),
                group.create_task(self._hazards.keep_checking()),
                group.create_task(self._context.day.keep_updating()),
                group.create_task(keep_withdrawing_marks(self._context)),
            ]
            if self._learner:
                watchers.append(group.create_task(self._learner.keep_reviewing()))
            yield
            for watcher in watchers:
                watcher.cancel()

    async def _rest_briefly(self) -> bool:
        await self._reasoner.rest(at_most=1)
        return True

    def _on_scene(self, _: Scene) -> None:
        context = self._context
        context.loops.observe(context.belief.state, context.bus.now())

    def _on_capabilities(self, capabilities: Capabilities) -> None:
        """A goal that failed because a server was missing may work when that server appears."""
        if not set(self._robot_limits) <= set(capabilities.limits):
            self._context.set_aside.clear()
            self._context.controls.wake()
        self._robot_limits = capabilities.limits
