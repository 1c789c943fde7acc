"""Where requests meet the monitor's loop: what they add to its work, and what they take away."""

import asyncio
import math
from collections.abc import Sequence

from ros_value_planner.execution.deciding import decide
from ros_value_planner.execution.hazards import Hazards
from ros_value_planner.execution.pursuit import Pursuit
from ros_value_planner.execution.requests.foreman import REARRANGED, Foreman
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.messages.requests import RequestGoal
from ros_value_planner.reasoning.subgoals import REQUESTED
from ros_value_planner.world.facts import Literal

# A subgoal of the robot's own is finished first, unless a request needs the robot this soon.
_SOON_SECONDS = 120.0


class RequestedWork:
    def __init__(self, run: RunState, pursuits: Sequence[Pursuit], hazards: Hazards) -> None:
        self._run, self._pursuits, self._hazards = run, pursuits, hazards
        terms = run.charter.terms
        self._foreman = Foreman(run, terms, self._on_change) if terms else None
        self._first: asyncio.Task[object] | None = None
        self._ends_run = False
        self._unwanted: dict[Pursuit, str] = {}
        self._passed_over: set[tuple[Literal, ...]] = set()

    async def start_with(self, request: RequestGoal | None, ends_run: bool) -> None:
        self._ends_run = ends_run
        if request and self._foreman:
            self._first = asyncio.create_task(self._foreman.desk.take(request))
            await asyncio.sleep(0)  # so that it is at the desk before anything is decided

    def end(self) -> None:
        if self._foreman:
            self._foreman.end_of_run()
        if self._first:
            self._first.cancel()

    @property
    def is_over(self) -> bool:
        return self._ends_run and not self._run.docket.open

    def seconds_free(self) -> float:
        return self._foreman.seconds_free() if self._foreman else math.inf

    def objection_to(self, pursuit: Pursuit) -> str | None:
        return self._unwanted.pop(pursuit, None)

    async def after_a_pause(self) -> None:
        """Another stage may now be more urgent than the one in hand."""
        if self._foreman and any(p.subgoal.rule == REQUESTED for p in self._pursuits):
            await self._foreman.reconsider()
            self._review()

    async def next_pursuit(self) -> Pursuit | None:
        while self._foreman and (subgoal := await self._foreman.due_stage()):
            if own := await self._hazard_first():
                return own
            if self._foreman.begin(subgoal):
                return Pursuit(self._run, subgoal)
        return None

    async def _hazard_first(self) -> Pursuit | None:
        """If the timetable allows, the persona may put a hazard that was there before it."""
        run, hazards = self._run, {want.goal for want in self._hazards.open()}
        if not run.docket.forest.has_slack or hazards <= self._passed_over:
            return None
        decision, rules = await decide(run, _SOON_SECONDS), run.charter.values.rules
        chosen = decision.agenda[0] if decision and decision.agenda else None
        if decision and chosen and chosen.rule in rules and rules[chosen.rule].interrupts:
            self._passed_over |= {goal for goal in hazards if set(goal) <= set(chosen.goal)}
            return Pursuit(run, chosen, decision.id)
        self._passed_over = hazards
        return None

    def _on_change(self) -> None:
        self._review()
        if not self._pursuits or self._pursuits[-1] in self._unwanted:
            self._run.controls.interrupt()

    def _review(self) -> None:
        causes = ((pursuit, self._objection(pursuit)) for pursuit in self._pursuits)
        self._unwanted = {pursuit: cause for pursuit, cause in causes if cause}

    def _objection(self, pursuit: Pursuit) -> str | None:
        assert self._foreman is not None
        subgoal, rule = pursuit.subgoal, self._run.charter.values.rules.get(pursuit.subgoal.rule)
        if self._foreman.is_withdrawn(subgoal):
            return "its request was withdrawn"
        if subgoal.rule == REQUESTED:
            is_tidying_up = subgoal.goal and all(map(self._run.belief().holds, subgoal.goal))
            if (is_tidying_up or self._foreman.is_due(subgoal)) and not self._is_ruled_out(pursuit):
                return None
            self._foreman.put_off(subgoal)
            return REARRANGED
        if not pursuit.decision_id or (rule and rule.interrupts):
            return None
        is_in_the_way = self.seconds_free() < _SOON_SECONDS or self._is_ruled_out(pursuit)
        return "a request has come" if is_in_the_way else None

    def _is_ruled_out(self, pursuit: Pursuit) -> bool:
        graph = pursuit.itinerary.graph
        rest = [graph.steps[index] for index in graph.pending]
        return bool(self._run.breach_in(rest, self._run.belief(), pursuit.subgoal))
