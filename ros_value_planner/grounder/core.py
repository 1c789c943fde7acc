"""The logic of the pddl_grounder node, without ROS."""

import asyncio
import threading
from dataclasses import replace

from ros_value_planner.errors import InputError, UnsupportedError
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.grounder.safe_planning import BanPlanner, SafePlanner
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, PlannerCall, Verdict
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.planning.robot_limits import apply_limits, explain_limits
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import Formula, required_literals
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import (
    HouseRules,
    bans_of,
    why_plan_breaks_ban,
)

_SIMULATED_LATENCY = 0.3


class Grounder:
    """Serves `ground_subgoal`: it makes a plan that keeps the house rules and the safety rules."""

    def __init__(
        self, domain: Domain, planner: Planner, house_rules: HouseRules, safety_rules: SafetyRules
    ) -> None:
        self._safety_rules = safety_rules
        self._house_rules = house_rules
        self._domain = domain
        self._planner = planner
        # Only one search runs at a time, so that its memory limit is also the node's.
        self._planning_lock = threading.Lock()

    async def run(self, bus: Bus) -> None:
        """Serve requests until cancelled, and publish a record of each."""
        clock = asyncio.get_running_loop().time

        async def ground(request: GroundRequest) -> GroundResponse:
            started_at = clock()
            result = await bus.compute(lambda: self.ground(request), latency=_SIMULATED_LATENCY)
            call = PlannerCall.of(request, result, bus.now(), clock() - started_at)
            bus.publish(ports.PLANNER_CALLS, call)
            if result.verdict not in (Verdict.SOLVED, Verdict.UNSOLVABLE, Verdict.FORBIDDEN):
                goal = " ".join([*map(str, request.goal), request.condition]).strip()
                bus.report_fallback(f"no plan for {goal[:200]}: {result.detail}")
            return result

        for warning in self._domain.warnings:
            bus.log_info(warning)
        bus.prepare(ports.PLANNER_CALLS)
        bus.serve(ports.GROUND, ground)
        await wait_forever()

    def ground(self, request: GroundRequest) -> GroundResponse:
        """Return a plan for the request, or a verdict that says why there is none. It blocks."""
        scene = request.scene
        facts = (*scene.facts, *(literal.fact for literal in request.goal))
        if fault := self._domain.find_first_error(
            scene.objects, facts, scene.quantities, typed=False
        ):
            return GroundResponse(Verdict.INVALID_GOAL, detail=fault)
        state = scene.state(self._domain)
        try:
            goal = parse_goal(request.goal, request.condition, state)
        except UnsupportedError as error:
            return GroundResponse(Verdict.UNSUPPORTED, detail=str(error))
        except InputError as error:
            return GroundResponse(Verdict.INVALID_GOAL, detail=str(error))
        with self._planning_lock:
            restricted = forbid_steps(apply_limits(state, request.limits), request.avoid)
            plan = self._plan_within_rules(restricted, goal, request)
        if plan.verdict is not Verdict.SOLVED and (unknown := _unknown_in(goal, state)):
            detail = f"it is not known whether {' and '.join(unknown)}"
            return GroundResponse(Verdict.UNSOLVABLE, detail=detail)
        if plan.verdict is Verdict.UNSOLVABLE and request.limits:
            with self._planning_lock:
                cause = explain_limits(state, goal, request, self._planner.plan)
            return replace(plan, detail=plan.detail + cause)
        return plan

    def _plan_within_rules(
        self, state: State, goal: Formula, request: GroundRequest
    ) -> GroundResponse:
        try:
            bans = self._house_rules.bans(state) + bans_of(request.restrictions, state)
        # A rule that cannot be read forbids everything.
        except InputError as error:
            return GroundResponse(Verdict.FORBIDDEN, detail=str(error))
        time_of_day = request.time_of_day
        ban_planner = BanPlanner(self._planner, bans, time_of_day, self._planner.deadline())
        plan = SafePlanner(self._safety_rules, solve=ban_planner.plan).plan(state, goal)
        # Making the plan safe may have added or moved steps, so check the bans again.
        if breach := why_plan_breaks_ban(bans, plan.steps, state, time_of_day):
            return GroundResponse(Verdict.FORBIDDEN, detail=f"{breach}, and no safe way was found")
        return plan


def _unknown_in(goal: Formula, state: State) -> list[str]:
    """Return the facts that the goal requires and whose truth is not known."""
    return [str(part.fact) for part in required_literals(goal) if part.fact in state.unknown]
