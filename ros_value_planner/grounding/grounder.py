"""The pddl_grounder node's core."""

import threading

from ros_value_planner.errors import InputError, UnsupportedError
from ros_value_planner.grounding.planner import Planner
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.records import Grounding, GroundRequest, Verdict
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.snippets import goal_of

_SIMULATED_LATENCY = 0.3


class Grounder:
    def __init__(self, domain: Domain, planner: Planner) -> None:
        self._domain = domain
        self._planner = planner
        self._one_at_a_time = threading.Lock()  # so that the memory limit is the node's too

    async def run(self, bus: Bus) -> None:
        async def ground(request: GroundRequest) -> Grounding:
            result = await bus.compute(lambda: self._ground(request), latency=_SIMULATED_LATENCY)
            if result.verdict not in (Verdict.SOLVED, Verdict.UNSOLVABLE):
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
            return self._planner.plan(state, goal)
