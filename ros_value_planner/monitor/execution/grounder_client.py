"""Asking the grounder for a goal's plan, or for the part of it that must change."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, call_with_retry
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, Verdict
from ros_value_planner.monitor.execution.plan_tracker import PlanTracker
from ros_value_planner.planning.avoidance import forbid_steps, matches_any, takes_any_of
from ros_value_planner.planning.postprocessing import shorten_plan
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import plan_limit_violation
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.pddl.model import TRUE
from ros_value_planner.world.plans import why_plan_fails
from ros_value_planner.world.state import State

_TRAPS_NAMED = 2


@dataclass(frozen=True)
class NoPlan:
    """The result when there is no plan to follow."""

    reason: str


class GrounderClient:
    """Plans one active goal, within its constraints and around the steps that keep failing."""

    def __init__(self, plan: PlanTracker) -> None:
        self._plan = plan
        self._context = plan.context
        self.verdict = ""

    def suspected_steps(self) -> frozenset[Fact]:
        """Return the steps that a plan should avoid if it can."""
        return self._context.failures.suspected_steps() | self._plan.vetoed

    async def plan(
        self, *, without: Collection[Fact] = (), allowing: Collection[Fact] = ()
    ) -> tuple[Step, ...] | NoPlan:
        """Plan the whole target. A step that is only suspected is used if there is no other way."""
        context = self._context
        target = self._plan.target
        traps = context.failures.trap_steps()
        if self._plan.origin is GoalOrigin.HAZARD and not without:
            traps = frozenset()  # For a hazard, even a step that keeps failing is worth a try.
        ruled_out = traps | self._plan.vetoed
        avoided_at_first = self.suspected_steps().difference(allowing).union(without)
        always_avoided = ruled_out.difference(allowing).union(without)

        response = await self._ground(target.goal, target.condition, avoided_at_first)
        # While the failed step may still work, another step that is also suspected is no better.
        may_use_suspects = avoided_at_first != always_avoided and ruled_out.issuperset(without)
        if response.verdict is not Verdict.SOLVED and may_use_suspects:
            response = await self._ground(target.goal, target.condition, always_avoided)
        if response.verdict is Verdict.SOLVED:
            return self._with_inspections(response.steps, always_avoided)

        known_traps = context.failures.known_traps(context.belief.state)
        named = [str(trap) for trap in known_traps if trap not in without][:_TRAPS_NAMED]
        if named:
            return NoPlan(f"{response.detail}, avoiding {' and '.join(named)}")
        return NoPlan(response.detail)

    async def follow_new_plan(self) -> NoPlan | None:
        """Plan the whole target, and make that the current plan. Return NoPlan if there is none."""
        steps = await self.plan()
        if isinstance(steps, NoPlan):
            return steps
        self._plan.follow(steps)
        return None

    async def plan_from(self, state: State) -> tuple[Step, ...]:
        """Plan from a state that is only supposed. The plan is not meant to be followed."""
        target = self._plan.target
        traps = self._context.failures.known_traps(self._context.belief.state)
        verdict = self.verdict
        response = await self._ground(target.goal, target.condition, traps, state)
        self.verdict = verdict
        return response.steps

    async def replan_part(
        self, failed_index: int | None, avoided: Collection[Fact]
    ) -> tuple[Step, ...] | None:
        """Plan again only what a failure affects, and keep the later steps. None if that fails."""
        graph = self._plan.graph
        belief = self._context.belief.state
        affected = [link.consumer for link in graph.broken_links(belief)]
        for index in graph.pending:
            if index == failed_index or matches_any(graph.steps[index].action, avoided):
                affected.append(index)
        first_kept = graph.first_unaffected(affected)
        kept = [step.action for step in graph.steps[first_kept:]]
        if not kept or belief.domain.is_temporal:
            return None

        varying = belief.domain.changeable | belief.domain.derived
        goal = tuple(c for c in graph.conditions_before(first_kept) if c.fact.name in varying)
        if math.isinf(Relaxation(forbid_steps(belief, avoided)).cost(goal)):
            return None
        response = await self._ground(goal, "", avoided)
        if response.verdict is not Verdict.SOLVED:
            return None
        actions = [*(step.action for step in response.steps), *kept]
        actions = shorten_plan(actions, belief, graph.goal, math.inf)
        steps = self._plan.schedule_repaired(actions, belief)
        if takes_any_of(steps, avoided) or self._plan.find_flaw(steps, belief):
            return None
        return steps

    def _with_inspections(
        self, steps: tuple[Step, ...], avoided: Collection[Fact]
    ) -> tuple[Step, ...] | NoPlan:
        """Add the steps that look into each appliance before the plan starts it."""
        inspection = self._context.inspection
        belief = self._context.belief.state
        if why_plan_fails(steps, belief, TRUE):
            return steps  # The check before its first step will find this, and plan again.
        blind_start = inspection.find_blind_start(steps, belief)
        if not blind_start:
            return steps
        with_looks = inspection.with_looks(steps, belief)
        if (
            why_plan_fails(with_looks, belief, TRUE)
            or plan_limit_violation(with_looks, belief, self._context.belief.capabilities.limits)
            or takes_any_of(with_looks, avoided)
            or inspection.find_blind_start(with_looks, belief)
        ):
            self.verdict = Verdict.FORBIDDEN
            return NoPlan(f"{blind_start}, and no way to look was found")
        return with_looks

    async def _ground(
        self,
        goal: tuple[Literal, ...],
        condition: str,
        avoided: Collection[Fact],
        state: State | None = None,
    ) -> GroundResponse:
        """Call the grounder. Every plan must also turn off what the robot has turned on."""
        context = self._context
        belief = context.belief
        constraints = self._plan.constraints()
        turn_off = [
            Literal(fact, False)
            for fact in context.switches.to_turn_off(belief.state)
            if Literal(fact) not in goal
        ]
        request = GroundRequest(
            scene=belief.scene.with_state(state or belief.state),
            goal=tuple(dict.fromkeys([*goal, *turn_off])),
            condition=condition,
            time_of_day=context.clock.time_of_day(),
            avoid=tuple(sorted(constraints.avoided_steps.union(avoided))),
            limits=belief.capabilities.limits,
            restrictions=constraints.restrictions,
        )
        try:
            response = await call_with_retry(
                context.bus, ports.GROUND, request, context.config.grounder_timeout
            )
        except PeerError as error:
            description = self._plan.subgoal.description
            context.bus.report_fallback(f"could not plan to {description}: {error}")
            response = GroundResponse(Verdict.PLANNER_FAILED, detail=str(error))
        self.verdict = response.verdict
        return response
