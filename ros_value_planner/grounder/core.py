"""The pddl_grounder node's core."""

import asyncio
import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.grounder.safe_planning import SafePlanner
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, PlannerCall, Verdict
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.planning.robot_limits import excuse, within_limits
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import And, Formula, conjuncts, leaves, required_literals
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.plans import state_after
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.values.house_rules import (
    LATE,
    NOTICE_SECONDS,
    Ban,
    HouseRules,
    bans_of,
    breach_in,
    breaches,
    invariant,
)

_SIMULATED_LATENCY = 0.3
_FORESEEN_SECONDS = 2 * 3600


class Grounder:
    def __init__(
        self, domain: Domain, planner: Planner, house_rules: HouseRules, safety_rules: SafetyRules
    ) -> None:
        self._safety_rules = safety_rules
        self._house_rules = house_rules
        self._domain = domain
        self._planner = planner
        self._one_at_a_time = threading.Lock()  # so that the memory limit is the node's too

    async def run(self, bus: Bus) -> None:
        clock = asyncio.get_running_loop().time

        async def ground(request: GroundRequest) -> GroundResponse:
            began = clock()
            result = await bus.compute(lambda: self.ground(request), latency=_SIMULATED_LATENCY)
            call = PlannerCall.of(request, result, bus.now(), clock() - began)
            bus.publish(ports.PLANNER_CALLS, call)
            if result.verdict not in (Verdict.SOLVED, Verdict.UNSOLVABLE, Verdict.FORBIDDEN):
                goal = " ".join([*map(str, request.goal), request.condition]).strip()
                bus.report_fallback(f"no plan for {goal[:200]}: {result.detail}")
            return result

        for warning in self._domain.warnings:
            bus.inform(warning)
        bus.prepare(ports.PLANNER_CALLS)
        bus.serve(ports.GROUND, ground)
        await forever()

    def ground(self, request: GroundRequest) -> GroundResponse:
        scene = request.scene
        facts = (*scene.facts, *(literal.fact for literal in request.goal))
        if fault := self._domain.fault_among(scene.objects, facts, scene.quantities, typed=False):
            return GroundResponse(Verdict.INVALID_GOAL, detail=fault)
        state = scene.state(self._domain)
        try:
            goal = goal_of(request.goal, request.condition, state)
        except UnsupportedError as error:
            return GroundResponse(Verdict.UNSUPPORTED, detail=str(error))
        except InputError as error:
            return GroundResponse(Verdict.INVALID_GOAL, detail=str(error))
        with self._one_at_a_time:
            able = avoiding(within_limits(state, request.limits), request.avoid)
            plan = self._safe_plan(able, goal, request)
        if plan.verdict is not Verdict.SOLVED and (doubts := _unknown_in(goal, state)):
            detail = f"it is not known whether {' and '.join(doubts)}"
            return GroundResponse(Verdict.UNSOLVABLE, detail=detail)
        if plan.verdict is Verdict.UNSOLVABLE and request.limits:
            with self._one_at_a_time:
                cause = excuse(state, goal, request, self._planner.plan)
            return replace(plan, detail=plan.detail + cause)
        return plan

    def _safe_plan(self, state: State, goal: Formula, request: GroundRequest) -> GroundResponse:
        try:
            bans = self._house_rules.bans(state) + bans_of(request.restrictions, state)
        except InputError as error:  # a rule that cannot be read forbids everything
            return GroundResponse(Verdict.FORBIDDEN, detail=str(error))
        time_of_day, deadline = request.time_of_day, self._planner.deadline()
        solve = partial(self._lawful_plan, bans=bans, time_of_day=time_of_day, deadline=deadline)
        plan = SafePlanner(self._safety_rules, solve).plan(state, goal)
        # Making a plan safe may have added steps, or moved them.
        if breach := breach_in(bans, plan.steps, state, time_of_day):
            return GroundResponse(Verdict.FORBIDDEN, detail=f"{breach}, and no safe way was found")
        return plan

    def _lawful_plan(
        self, state: State, goal: Formula, bans: Sequence[Ban], time_of_day: float, deadline: float
    ) -> GroundResponse:
        """Most plans keep the rules anyway, and one that does not says which rule is in the way."""
        free = self._planner.plan(state, goal, deadline)

        def objection(plan: GroundResponse) -> tuple[str, list[Ban]] | None:
            """And the rules to plan under next."""
            if not (bans and plan.steps):
                return None
            span = NOTICE_SECONDS + 2 * plan.steps[-1].end
            near = [ban for ban in bans if ban.applies(time_of_day, span)]
            if breach := breach_in(bans, plan.steps, state, time_of_day):
                return breach, near
            if ban := self._outlasted(bans, plan, state, time_of_day, deadline):
                return f"it could not be undone before {ban} applies", [*near, ban]
            return None

        if not (found := objection(free)):
            return free
        breach, kept = found[0], invariant(found[1], state)
        bound = self._planner.plan(_bound_by(kept, state), And((goal, kept)), deadline)
        if bound.verdict is Verdict.SOLVED and not objection(bound):
            return bound
        ending = "was found" if bound.verdict is not Verdict.UNSOLVABLE else "exists"
        return GroundResponse(Verdict.FORBIDDEN, detail=f"{breach}, and no other plan {ending}")

    def _outlasted(
        self,
        bans: Sequence[Ban],
        plan: GroundResponse,
        state: State,
        time_of_day: float,
        deadline: float,
    ) -> Ban | None:
        """A rule yet to begin, that the plan's end breaks for too long: a wash started too late."""
        coming = [ban for ban in bans if 0 < ban.seconds_until(time_of_day) < _FORESEEN_SECONDS]
        after = state_after(plan.steps, state)
        for breach in breaches(coming, after):
            if breach not in breaches([breach.ban], state):
                mend = self._planner.plan(after, goal_of((), breach.remedy, after), deadline)
                seconds = plan.steps[-1].end + mend.steps[-1].end if mend.steps else math.inf
                if seconds * LATE > breach.ban.seconds_until(time_of_day):
                    return breach.ban
        return None


def _unknown_in(goal: Formula, state: State) -> list[str]:
    return [str(part.fact) for part in required_literals(goal) if part.fact in state.unknown]


def _bound_by(kept: Formula, state: State) -> State:
    """The same state, in a domain whose every action needs `kept`."""
    domain, types = state.domain, state.universe.types
    facts = (leaf.fact for leaf in leaves(kept) if isinstance(leaf, Literal))
    named = {name for fact in facts for name in fact.arguments if name in types}
    borrowed = dict.fromkeys(sorted(named - domain.constants.keys()), Place("house rules"))
    actions = {
        name: replace(action, precondition=And((*conjuncts(action.precondition), kept)))
        for name, action in domain.actions.items()
    }
    bound = replace(domain, actions=actions, borrowed={**borrowed, **domain.borrowed})
    return replace(state, universe=Universe(bound, state.universe.objects.values()))
