"""Where requests meet the monitor's loop: what they add to its work, and what they take away."""

import asyncio
import math
from collections.abc import Sequence

from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.requests.schedule_executor import REARRANGED, ScheduleExecutor
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.safety.hazards import Hazards
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.subgoals import Subgoal

# A subgoal of the robot's own is finished first, unless a request needs the robot this soon.
_SOON_SECONDS = 120.0


class RequestedWork:
    def __init__(self, run: RunState, pursuits: Sequence[ActiveGoal], hazards: Hazards) -> None:
        self._run, self._pursuits = run, pursuits
        terms = run.config.request_settings
        self._foreman = ScheduleExecutor(run, terms, hazards, self._on_change) if terms else None
        self._first: asyncio.Task[object] | None = None
        self._ends_run = False
        self._unwanted: dict[ActiveGoal, str] = {}

    async def start_with(self, request: RequestGoal | None, ends_run: bool) -> None:
        self._ends_run = ends_run
        if self._foreman:
            self._foreman.take_over()
        if request and self._foreman:
            self._first = asyncio.create_task(self._foreman.desk.take(request))
            await asyncio.sleep(0)  # so that it is at the desk before anything is decided

    def end(self, keeps_requests: bool) -> None:
        if self._foreman:
            self._foreman.end_of_run(keeps_requests)
        if self._first:
            self._first.cancel()

    @property
    def is_over(self) -> bool:
        return self._ends_run and not self._run.docket.open

    def seconds_free(self) -> float:
        return self._foreman.seconds_free() if self._foreman else math.inf

    def objection_to(self, pursuit: ActiveGoal) -> str | None:
        return self._unwanted.pop(pursuit, None)

    async def after_a_pause(self) -> None:
        """Another stage may now be more urgent than the one in hand."""
        if self._foreman and any(p.origin is GoalOrigin.REQUEST for p in self._pursuits):
            await self._foreman.reconsider()
            self._review()

    async def next_pursuit(self, awaiting_help: Sequence[Subgoal]) -> ActiveGoal | None:
        """Return the stage that is due, unless it waits for a person's help or for a hazard."""
        if self._foreman is None:
            return None
        self._foreman.hold(awaiting_help)
        while subgoal := await self._foreman.due_stage():
            if self._foreman.begin(subgoal):
                return ActiveGoal(self._run, subgoal, GoalOrigin.REQUEST)
        return None

    def try_again(self, subgoal: Subgoal) -> None:
        """A person has helped, so the stage's last try does not count."""
        if self._foreman:
            self._foreman.put_off(subgoal)

    def _on_change(self) -> None:
        self._review()
        in_hand = self._pursuits[-1] if self._pursuits else None
        is_forbidden = (
            in_hand and in_hand.origin is GoalOrigin.HAZARD and self._is_ruled_out(in_hand)
        )
        if in_hand is None or in_hand in self._unwanted or is_forbidden:
            self._run.controls.interrupt()

    def _review(self) -> None:
        causes = ((pursuit, self._objection(pursuit)) for pursuit in self._pursuits)
        self._unwanted = {pursuit: cause for pursuit, cause in causes if cause}

    def _objection(self, pursuit: ActiveGoal) -> str | None:
        assert self._foreman is not None
        subgoal = pursuit.subgoal
        if self._foreman.is_withdrawn(subgoal):
            return "its request was withdrawn"
        if pursuit.origin is GoalOrigin.REQUEST:
            is_tidying_up = subgoal.goal and all(map(self._run.belief().holds, subgoal.goal))
            if (is_tidying_up or self._foreman.is_due(subgoal)) and not self._is_ruled_out(pursuit):
                return None
            self._foreman.put_off(subgoal)
            return REARRANGED
        if not pursuit.origin.is_own_work:
            return None
        is_in_the_way = self.seconds_free() < _SOON_SECONDS or self._is_ruled_out(pursuit)
        return "a request has come" if is_in_the_way else None

    def _is_ruled_out(self, pursuit: ActiveGoal) -> bool:
        graph = pursuit.itinerary.graph
        rest = [graph.steps[index] for index in graph.pending]
        return bool(pursuit.itinerary.breach_in(rest, self._run.belief()))
