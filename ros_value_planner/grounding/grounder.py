"""The pddl_grounder node's core."""

import threading
from dataclasses import replace

from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.grounding.planner import Planner
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.records import Grounding, GroundRequest, Verdict
from ros_value_planner.values.house_rules import (
    NOTICE_SECONDS,
    HouseRules,
    breach_in,
    invariant,
)
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import And, Formula, conjuncts, leaves
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.state import State, Universe

_SIMULATED_LATENCY = 0.3


class Grounder:
    def __init__(self, domain: Domain, planner: Planner, house_rules: HouseRules) -> None:
        self._house_rules = house_rules
        self._domain = domain
        self._planner = planner
        self._one_at_a_time = threading.Lock()  # so that the memory limit is the node's too

    async def run(self, bus: Bus) -> None:
        async def ground(request: GroundRequest) -> Grounding:
            result = await bus.compute(lambda: self._ground(request), latency=_SIMULATED_LATENCY)
            if result.verdict not in (Verdict.SOLVED, Verdict.UNSOLVABLE, Verdict.FORBIDDEN):
                goal = " ".join([*map(str, request.goal), request.condition]).strip()
                bus.report_fallback(f"no plan for {goal[:200]}: {result.detail}")
            return result

        for warning in self._domain.warnings:
            bus.inform(warning)
        bus.serve(ports.GROUND, ground)
        await forever()

    def _ground(self, request: GroundRequest) -> Grounding:
        scene = request.scene
        facts = (*scene.facts, *(literal.fact for literal in request.goal))
        if fault := self._domain.fault_among(scene.objects, facts, scene.quantities, typed=False):
            return Grounding(Verdict.INVALID_GOAL, detail=fault)
        state = scene.state(self._domain)
        try:
            goal = goal_of(request.goal, request.condition, state)
        except UnsupportedError as error:
            return Grounding(Verdict.UNSUPPORTED, detail=str(error))
        except InputError as error:
            return Grounding(Verdict.INVALID_GOAL, detail=str(error))
        with self._one_at_a_time:
            return self._lawful_plan(state, goal, request.time_of_day)

    def _lawful_plan(self, state: State, goal: Formula, time_of_day: float) -> Grounding:
        """Most plans keep the rules anyway, and one that does not says which rule is in the way."""
        try:
            bans = self._house_rules.bans(state)
        except InputError as error:  # a rule that cannot be read forbids everything
            return Grounding(Verdict.FORBIDDEN, detail=str(error))
        deadline = self._planner.deadline()
        free = self._planner.plan(state, goal, deadline)
        if not (breach := breach_in(bans, free.steps, state, time_of_day)):
            return free
        span = NOTICE_SECONDS + 2 * free.steps[-1].end
        kept = invariant([ban for ban in bans if ban.applies(time_of_day, span)], state)
        bound = self._planner.plan(_bound_by(kept, state), And((goal, kept)), deadline)
        if bound.verdict is Verdict.SOLVED and not breach_in(bans, bound.steps, state, time_of_day):
            return bound
        ending = "was found" if bound.verdict is not Verdict.UNSOLVABLE else "exists"
        return Grounding(Verdict.FORBIDDEN, detail=f"{breach}, and no other plan {ending}")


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
