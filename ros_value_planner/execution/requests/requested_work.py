"""Where requests meet the monitor's loop: what they add to its work, and what they take away."""

import asyncio
import math
from collections.abc import Sequence

from ros_value_planner.execution.deciding import decide
from ros_value_planner.execution.hazards import Hazards
from ros_value_planner.execution.pursuit import Pursuit
from ros_value_planner.execution.requests.foreman import Foreman
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.messages.requests import RequestGoal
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
        assert self._foreman is not None
        rules, self._unwanted = self._run.charter.values.rules, {}
        for pursuit in self._pursuits:
            rule = rules.get(pursuit.subgoal.rule)
            if self._foreman.is_withdrawn(pursuit.subgoal):
                self._unwanted[pursuit] = "its request was withdrawn"
            elif pursuit.decision_id and not (rule and rule.interrupts):
                steps, belief = pursuit.itinerary.graph, self._run.belief()
                rest = [steps.steps[index] for index in steps.pending]
                if self.seconds_free() < _SOON_SECONDS or self._run.breach_in(
                    rest, belief, pursuit.subgoal
                ):
                    self._unwanted[pursuit] = "a request has come"
        if not self._pursuits or self._pursuits[-1] in self._unwanted:
            self._run.controls.interrupt()
