"""Following the timetable: which stage is next, and what to do when the timetable fails."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import Activity, EventKind, ExecutionEvent, GoalOrigin
from ros_value_planner.messages.requests import (
    CAUTIOUS_PACE,
    CoordinateResponse,
    Forest,
    Phase,
    Stage,
)
from ros_value_planner.monitor.constraints import objects_of
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import NO_TIME_LEFT, ActiveGoal
from ros_value_planner.monitor.requests.checker import RequestChecker
from ros_value_planner.monitor.requests.obstacles import with_obstacles
from ros_value_planner.monitor.requests.server import RequestServer
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.monitor.standing_orders.book import OrderBook
from ros_value_planner.monitor.standing_orders.firings import Firings
from ros_value_planner.monitor.standing_orders.keeper import OrderKeeper
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.requests.model import RequestGoal, full_name
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.subgoals import REQUESTED, Subgoal

# The reason for dropping a stage while its request goes on.
_TIMETABLE_CHANGED = "the timetable has changed"

_TRIES_PER_STAGE = 3
# A timetable is published again if its end is later by more than this.
_REPUBLISH_SECONDS = 120.0
_DUE_SECONDS = 1.0
# While a hazard delays the requests, the robot begins no other work and checks again this often.
_RECHECK_SECONDS = 5.0
# A goal of the robot's own is finished first, unless a request needs the robot this soon.
_SOON_SECONDS = 120.0


class _StageKey(NamedTuple):
    """What stays the same about a stage from one timetable to the next."""

    subtask: str
    goal: tuple[Literal, ...] | str


class ScheduleExecutor:
    """Turns the stages of the timetable into goals, and keeps the timetable up to date."""

    def __init__(
        self, context: MonitorContext, settings: RequestSettings, hazards: HazardTracker
    ) -> None:
        self._context = context
        self._store = context.requests
        self._hazards = hazards
        self._respect_seconds = settings.respect_seconds
        orders = OrderBook(context, self._on_order_withdrawn)
        self._server = RequestServer(context, settings, hazards, orders, self._on_requests_changed)
        self._keeper = OrderKeeper(context, orders, Firings(context, orders, self._server))
        self._checker = RequestChecker(context, settings, self._server, hazards)
        self._first_request: asyncio.Task[object] | None = None
        self._reasons_to_drop: dict[ActiveGoal, str] = {}
        # The subtasks that wait for the answer to a question.
        self._held: set[str] = set()
        self._tries: Counter[_StageKey] = Counter()
        self._last_failures: dict[str, str] = {}
        # Why the next timetable is made, for its message.
        self._cause = "the monitor has started again" if self._store.open else ""
        # The end of the timetable that was last published.
        self._published_end = -math.inf
        context.belief.scenes.listen(lambda _: self._checker.check_belief())
        context.events.listen(self._on_event)

    async def start(self, request: RequestGoal | None) -> None:
        """Continue the saved requests and standing orders, and take the request of the start."""
        self._server.continue_saved_requests()
        self._keeper.start()
        if request:
            self._first_request = asyncio.create_task(self._server.serve_request(request))
            await asyncio.sleep(0)  # Let the request reach the server before anything is decided.

    def stop(self, *, keeps_requests: bool) -> None:
        """Close the open requests, unless they are kept for the next start."""
        self._checker.check_belief()
        self._server.is_stopped = True
        self._keeper.stop()
        if not keeps_requests:
            self._checker.close_all()
        if self._first_request:
            self._first_request.cancel()

    async def next_goal(self, awaiting_help: Sequence[Subgoal]) -> ActiveGoal | None:
        """Return the stage that is due, unless it waits for a person's help or for a hazard."""
        self._hold_subtasks_of(awaiting_help)
        while subgoal := await self._next_due_subgoal():
            if self._begin_stage(subgoal):
                return ActiveGoal(self._context, subgoal, GoalOrigin.REQUEST)
        return None

    def reason_to_drop(self, goal: ActiveGoal) -> str | None:
        """Say why the latest change to the requests ends this goal, if it does."""
        return self._reasons_to_drop.pop(goal, None)

    async def reschedule_after_pause(self) -> None:
        """After a pause, another stage may be more urgent than the current one."""
        if not self._context.state.has_goal_from(GoalOrigin.REQUEST):
            return
        async with self._server.lock:
            if self._has_pending_subtasks():
                await self._update_timetable()
        self._review_goals()

    def forget_last_try(self, subgoal: Subgoal) -> None:
        """Do not count a try that was dropped for another stage, or that a person then helped."""
        for key, tries in self._tries.items():
            if key.goal == _goal_key(subgoal) and tries:
                self._tries[key] -= 1

    def seconds_free(self) -> float:
        """Return the time until the next stage, or until the next time that a request names."""
        if self._is_waiting_for_hazard():
            return _RECHECK_SECONDS
        now = self._context.clock.household_time()
        times = []
        for accepted in self._store.open:
            times.append(accepted.earliest_end(self._respect_seconds))
            times += [each.start for each in accepted.request.constraints if not each.things]
        times = [time for time in times if time > now]
        if stage := self._next_stage():
            times.append(_robot_needed_at(stage))
        return min(times, default=math.inf) - now

    def _hold_subtasks_of(self, awaiting_help: Sequence[Subgoal]) -> None:
        """Hand out no stage of these subgoals' subtasks, until no question is open."""
        if not awaiting_help:
            self._held.clear()
        for stage in map(self._store.stage_for, awaiting_help):
            if stage:
                self._held.add(stage.subtask)

    async def _next_due_subgoal(self) -> Subgoal | None:
        """Bring the timetable up to date, and return the subgoal of the stage that is due."""
        if self._server.lock.locked():
            self._context.status.set_activity(Activity.THINKING)
        async with self._server.lock:
            self._close_finished_requests()
            if self._is_waiting_for_hazard():
                return None
            if self._has_pending_subtasks():
                await self._update_timetable()
                self._close_finished_requests()
            return self._due_subgoal() or self._add_stage_for_unplanned_subtask()

    def _begin_stage(self, subgoal: Subgoal) -> bool:
        """Record a try of this stage. Return False if its subtask is given up instead."""
        stage = self._store.stage_for(subgoal)
        found = self._store.find_subtask(stage.subtask) if stage else None
        if not (stage and found):
            return True
        accepted, subtask = found
        is_first_stage = subtask.name not in accepted.begun
        if is_first_stage and not self._fits_in_run(stage.subtask):
            accepted.give_up(subtask, NO_TIME_LEFT)
            self._server.publish_progress(accepted, f"not begun: {accepted.unmet[-1]}")
            return False
        key = _StageKey(stage.subtask, _goal_key(stage.subgoal))
        self._tries[key] += 1
        if self._tries[key] > _TRIES_PER_STAGE:
            cause = f"{_TRIES_PER_STAGE} tries did not do it"
            if last_failure := self._last_failures.get(stage.subtask):
                cause += f" ({last_failure})"
            accepted.give_up(subtask, cause)
            self._server.publish_progress(accepted, f"given up: {accepted.unmet[-1]}")
            return False
        accepted.wanted.setdefault(subtask.name, []).extend(subgoal.goal)
        if is_first_stage:
            accepted.begun.append(subtask.name)
            self._server.publish_progress(accepted, f"begun: {subtask.description}")
        return True

    def _is_due(self, subgoal: Subgoal) -> bool:
        stage = self._store.stage_for(subgoal)
        return bool(stage and stage.subgoal == self._due_subgoal())

    def _is_withdrawn(self, subgoal: Subgoal) -> bool:
        stage = self._store.stage_for(subgoal)
        return bool(stage and stage.subtask and not self._store.find_subtask(stage.subtask))

    def _review_goals(self) -> None:
        self._reasons_to_drop = {}
        for goal in self._context.state.goals:
            if reason := self._find_reason_to_drop(goal):
                self._reasons_to_drop[goal] = reason

    def _find_reason_to_drop(self, goal: ActiveGoal) -> str | None:
        subgoal = goal.subgoal
        if self._is_withdrawn(subgoal):
            return "its request was withdrawn"
        if goal.origin is GoalOrigin.REQUEST:
            belief = self._context.belief.state
            is_tidying_up = subgoal.goal and all(map(belief.holds, subgoal.goal))
            if (is_tidying_up or self._is_due(subgoal)) and not self._is_ruled_out(goal):
                return None
            self.forget_last_try(subgoal)
            return _TIMETABLE_CHANGED
        if not goal.origin.is_own_work:
            return None
        is_in_the_way = self.seconds_free() < _SOON_SECONDS or self._is_ruled_out(goal)
        return "a request has come" if is_in_the_way else None

    def _is_ruled_out(self, goal: ActiveGoal) -> bool:
        steps = goal.plan.graph.pending_steps
        return bool(goal.plan.find_broken_constraint(steps, self._context.belief.state))

    def _close_finished_requests(self) -> None:
        self._checker.close_finished()
        if not self._store.open:
            self._store.forest = Forest()
            self._tries.clear()
            self._last_failures.clear()

    def _has_pending_subtasks(self) -> bool:
        now = self._context.clock.household_time()
        return any(accepted.upcoming(now) for accepted in self._store.open)

    def _fits_in_run(self, subtask_name: str) -> bool:
        clock = self._context.clock
        end = max(stage.end for stage in self._store.forest.stages if stage.subtask == subtask_name)
        # The timetable allows for slow steps. This asks whether it can be done at normal speed.
        return (end - clock.household_time()) / CAUTIOUS_PACE <= clock.seconds_left()

    def _is_waiting_for_hazard(self) -> bool:
        """Requests wait while there is hope of ending a hazard that the robot has caused."""
        if not self._store.open:
            return False
        caused = [h for each in self._store.open for h in self._checker.hazards_caused_by(each)]
        return not all(map(self._hazards.is_hopeless, (*caused, *self._hazards.stuck)))

    def _due_subgoal(self) -> Subgoal | None:
        stage = self._next_stage()
        if stage and _robot_needed_at(stage) <= self._context.clock.household_time() + _DUE_SECONDS:
            return stage.subgoal
        return None

    def _next_stage(self) -> Stage | None:
        for stage in self._store.forest.stages:
            if not stage.steps or stage.subtask in self._held:
                continue
            found = self._store.find_subtask(stage.subtask)
            if not stage.subtask or (found and found.subtask in found.accepted.pending):
                return stage
        return None

    def _add_stage_for_unplanned_subtask(self) -> Subgoal | None:
        """The scheduler assumes what is not known to be false, so the robot must go and see."""
        forest = self._store.forest
        now = self._context.clock.household_time()
        planned = {stage.subtask for stage in forest.stages if stage.steps}
        for accepted in self._store.open:
            for subtask in accepted.pending:
                name = full_name(accepted.request, subtask.name)
                if name in planned | self._held or not accepted.may_start(subtask.name, now):
                    continue
                subgoal = Subgoal(
                    rule=REQUESTED,
                    description=subtask.description,
                    purpose="it was asked for",
                    condition=self._checker.look_needed_for(subtask) or subtask.goal,
                )
                stage = Stage(
                    subtask=name,
                    subplan="",
                    subgoal=subgoal,
                    things=(),
                    steps=(),
                    is_wait=False,
                    start=now,
                    end=now,
                )
                self._store.forest = replace(forest, stages=(*forest.stages, stage))
                return subgoal
        return None

    async def _update_timetable(self) -> None:
        """Have the reasoner schedule the open requests again. Publish only a real change."""
        bus = self._context.bus
        cause = self._cause or "execution has slipped"
        self._cause = ""
        try:
            response = await self._server.schedule(cause)
            # Nothing is given up while a person is being asked for help, which may open a way.
            if response.forest.fault and self._held:
                self._cause = cause
                return
            if response.forest.fault:
                bus.publish(ports.FOREST, response.forest)
                self._relax_requests(response)
                response = await self._server.schedule("a constraint was relaxed")
                self._published_end = -math.inf
        except PeerError as error:
            bus.report_fallback(f"the timetable was not checked again: {error}")
            return
        forest = response.forest
        old_choices = {(tree.subtask, tree.chosen) for tree in self._store.forest.trees}
        has_new_choice = any((t.subtask, t.chosen) not in old_choices for t in forest.trees)
        is_later = _end_of(forest) > self._published_end + _REPUBLISH_SECONDS
        if has_new_choice or forest.feedback or is_later:
            self._published_end = _end_of(forest)
            bus.publish(ports.FOREST, forest)
        self._store.forest = forest

    def _relax_requests(self, response: CoordinateResponse) -> None:
        """Accept being late, and give up what cannot be done. Only a person may relax more."""
        relaxed = {request.id: request for request in response.relaxed}
        conflict = "; ".join(response.forest.conflict)
        how = response.forest.concessions[0].says if relaxed else "give up what is left"
        self._context.bus.report_fallback(
            f"a request cannot be met as it is ({conflict}), so: {how}"
        )
        for accepted in self._store.open:
            before = accepted.planned
            planned = relaxed.get(accepted.request.id)
            for subtask in accepted.upcoming(response.forest.clock):
                if planned is None or subtask not in planned.subtasks:
                    is_alone = conflict == subtask.description
                    cause = (
                        "no way was found" if is_alone else f"it could not be done with: {conflict}"
                    )
                    accepted.give_up(subtask, with_obstacles(cause, self._context))
            accepted.planned = planned or accepted.planned
            if accepted.planned != before:
                detail = f"these cannot all be met: {conflict}; so: {how}"
                self._server.publish_progress(accepted, detail)

    def _on_order_withdrawn(self, order_id: str) -> None:
        for accepted in self._store.open:
            if accepted.order_id == order_id:
                self._server.close(accepted, Phase.CANCELLED, "its standing order was withdrawn")
        self._on_requests_changed()

    def _on_requests_changed(self) -> None:
        # The server has published the timetable that is now in force.
        self._published_end = _end_of(self._store.forest)
        self._review_goals()
        self._hazards.update()  # A request may excuse a hazard for a while.
        goal = self._context.state.current
        if goal is None or goal in self._reasons_to_drop or self._affects_hazard_goal(goal):
            self._context.controls.interrupt()

    def _affects_hazard_goal(self, goal: ActiveGoal) -> bool:
        """Whether a hazard's goal needs a plan that the requests allow, or is no longer wanted."""
        if goal.origin is not GoalOrigin.HAZARD:
            return False
        return self._is_ruled_out(goal) or self._hazards.reason_to_drop(goal) is not None

    def _on_event(self, event: ExecutionEvent) -> None:
        if self._server.is_stopped:
            return
        if event.kind is EventKind.STEP_ENDED and event.outcome is Outcome.SUCCEEDED:
            hazard_objects = objects_of(event.subgoal) if event.origin is GoalOrigin.HAZARD else ()
            self._checker.check_step(event.action, event.duration, hazard_objects)
        elif event.kind is EventKind.INTERRUPTED and self._store.open:
            self._cause = f"the work was interrupted: {event.detail}"
        elif event.kind is EventKind.SUBGOAL_ENDED and event.detail != _TIMETABLE_CHANGED:
            self._on_goal_end(event)

    def _on_goal_end(self, event: ExecutionEvent) -> None:
        stage = self._store.stage_for(event.subgoal)
        if stage is None:
            return
        forest = self._store.forest
        accepted = self._store.request_for(event.subgoal)
        if event.outcome is Outcome.FAILED:
            self._cause = f"a stage failed: {event.detail}"
            self._last_failures[stage.subtask] = event.detail
        elif accepted and not stage.subplan:
            self._cause = "it has been to look"
        if event.outcome is Outcome.CANCELLED and accepted:
            self._server.close(accepted, Phase.CANCELLED, event.detail)
        if event.outcome is Outcome.SUCCEEDED or not stage.subplan:
            stages = tuple(other for other in forest.stages if other is not stage)
            self._store.forest = replace(forest, stages=stages)


def _goal_key(subgoal: Subgoal) -> tuple[Literal, ...] | str:
    return subgoal.goal or subgoal.condition


def _robot_needed_at(stage: Stage) -> float:
    """A wait needs the robot only if it is still going on when it should have ended."""
    return stage.end if stage.is_wait else stage.start


def _end_of(forest: Forest) -> float:
    return max((stage.end for stage in forest.stages), default=forest.clock)
