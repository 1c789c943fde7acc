"""The pddl_grounder node's core."""

import threading

from ros_value_planner.grounding.planner import Planner
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.records import Grounding, GroundRequest, Verdict
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.pddl.model import And, Domain

_SIMULATED_LATENCY = 0.3


class Grounder:
    def __init__(self, domain: Domain, timeout: float) -> None:
        self._domain = domain
        self._planner = Planner(timeout)
        self._one_at_a_time = threading.Lock()  # unified-planning is not thread-safe

    async def run(self, bus: Bus) -> None:
        async def ground(request: GroundRequest) -> Grounding:
            result = await bus.compute(lambda: self._ground(request), latency=_SIMULATED_LATENCY)
            if result.verdict not in (Verdict.SOLVED, Verdict.UNSOLVABLE):
                bus.report_fallback(
                    f"no plan for {conjunction_text(request.goal)}: {result.detail}"
                )
            return result

        bus.serve(ports.GROUND, ground)
        await forever()

    def _ground(self, request: GroundRequest) -> Grounding:
        scene = request.scene
        facts = (*scene.facts, *(literal.fact for literal in request.goal))
        if fault := self._domain.fault_among(scene.objects, facts, scene.quantities):
            return Grounding(Verdict.INVALID_GOAL, detail=fault)
        with self._one_at_a_time:
            return self._planner.plan(scene.state(self._domain), And(request.goal))
