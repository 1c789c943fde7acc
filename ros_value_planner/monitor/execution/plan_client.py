"""Asking the grounder for a pursuit's plan, or for the part of it that must change."""

import math
from collections.abc import Collection

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask_patiently
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, Verdict
from ros_value_planner.monitor.execution.plan_tracker import Itinerary
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.planning.avoidance import avoiding, is_among, takes_any_of
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import excess_in
from ros_value_planner.planning.shortening import shortened
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.model import TRUE
from ros_value_planner.world.plans import flaw_in
from ros_value_planner.world.state import State

_TRAPS_NAMED = 2


class Planning:
    def __init__(self, itinerary: Itinerary) -> None:
        self._itinerary, self._run = itinerary, itinerary.run
        self.verdict = ""

    def suspected(self) -> frozenset[Fact]:
        return self._run.lessons.suspected() | self._itinerary.vetoed

    async def whole(
        self, without: Collection[Fact] = (), sparing: Collection[Fact] = ()
    ) -> tuple[Step, ...] | str:
        """Steps, or why there are none. What is only suspected is used if nothing else will do."""
        subgoal, shunned = self._itinerary.aim, self._run.lessons.shunned()
        if self._itinerary.origin is GoalOrigin.HAZARD and not without:
            shunned = frozenset()  # for a hazard, even a step that keeps failing is worth a try
        suspected, known = (
            steps.difference(sparing).union(without)
            for steps in (self.suspected(), shunned | self._itinerary.vetoed)
        )
        grounding = await self._ground(subgoal.goal, subgoal.condition, suspected)
        # While the failed step may yet work, another that is as doubtful is no better.
        is_last_resort = shunned.union(self._itinerary.vetoed).issuperset(without)
        if grounding.verdict is not Verdict.SOLVED and suspected != known and is_last_resort:
            grounding = await self._ground(subgoal.goal, subgoal.condition, known)
        if grounding.verdict is Verdict.SOLVED:
            return self._with_looks(grounding.steps, known)
        named = [trap for trap in self._run.known_traps() if trap not in without][:_TRAPS_NAMED]
        return grounding.detail + (f", avoiding {' and '.join(map(str, named))}" if named else "")

    def _with_looks(
        self, steps: tuple[Step, ...], avoided: Collection[Fact]
    ) -> tuple[Step, ...] | str:
        """Have the plan look into what it starts, or say why it cannot."""
        inspection, belief = self._run.inspection, self._run.belief()
        # A plan that is no longer valid is found out before its first step, and made anew.
        if flaw_in(steps, belief, TRUE) or not (blind := inspection.flaw_in(steps, belief)):
            return steps
        looking, limits = inspection.with_looks(steps, belief), self._run.capabilities().limits
        flaws = flaw_in(looking, belief, TRUE) or excess_in(looking, belief, limits)
        if flaws or takes_any_of(looking, avoided) or inspection.flaw_in(looking, belief):
            self.verdict = Verdict.FORBIDDEN
            return f"{blind}, and no way to look was found"
        return looking

    async def supposing(self, state: State) -> tuple[Step, ...]:
        """A plan that is not to be followed, as `state` is not what is believed."""
        aim, verdict = self._itinerary.aim, self.verdict
        grounding = await self._ground(aim.goal, aim.condition, self._run.known_traps(), state)
        self.verdict = verdict
        return grounding.steps

    async def part(self, index: int | None, avoided: Collection[Fact]) -> tuple[Step, ...] | None:
        """A new plan for what the trouble affects, and then the steps that it does not."""
        graph, belief = self._itinerary.graph, self._run.belief()
        troubled = [link.consumer for link in graph.broken(belief)]
        troubled += [
            i for i in graph.pending if i == index or is_among(graph.steps[i].action, avoided)
        ]
        junction = graph.end_of_affected(troubled)
        kept = [step.action for step in graph.steps[junction:]]
        if not kept or belief.domain.is_temporal:
            return None
        varying = belief.domain.changeable | belief.domain.derived
        goal = tuple(need for need in graph.crossing(junction) if need.fact.name in varying)
        if math.isinf(Relaxation(avoiding(belief, avoided)).cost(goal)):
            return None
        grounding = await self._ground(goal, "", avoided)
        actions = [*(step.action for step in grounding.steps), *kept]
        steps = self._itinerary.scheduled(shortened(actions, belief, graph.goal, math.inf), belief)
        if grounding.verdict is not Verdict.SOLVED or takes_any_of(steps, avoided):
            return None
        return None if self._itinerary.flaw_in(steps, belief) else steps

    async def _ground(
        self,
        goal: tuple[Literal, ...],
        condition: str,
        avoided: Collection[Fact],
        state: State | None = None,
    ) -> GroundResponse:
        run = self._run
        scene = run.scenes.message.showing(state or run.belief())
        ruled_out, restrictions = self._itinerary.restraints()
        bounds = tuple(sorted(ruled_out.union(avoided))), run.capabilities().limits, restrictions
        turned_on = (
            fact for fact in run.switches.to_turn_off(run.belief()) if Literal(fact) not in goal
        )
        goal = (*dict.fromkeys([*goal, *(Literal(fact, False) for fact in turned_on)]),)
        request = GroundRequest(scene, goal, condition, run.time_of_day(), *bounds)
        try:
            grounding = await ask_patiently(
                run.bus, ports.GROUND, request, run.config.grounder_timeout
            )
        except PeerError as error:
            description = self._itinerary.subgoal.description
            run.bus.report_fallback(f"could not plan to {description}: {error}")
            grounding = GroundResponse(Verdict.PLANNER_FAILED, detail=str(error))
        self.verdict = grounding.verdict
        return grounding
