"""The critic: it plans an option, projects the result, and has its loose ends tied up."""

from dataclasses import dataclass, field, replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, ask
from ros_value_planner.messages.records import (
    Critique,
    Grounding,
    GroundRequest,
    Option,
    Scene,
    Subgoal,
    Verdict,
)
from ros_value_planner.reasoning.options import Appraiser, subgoal_for
from ros_value_planner.values.rules import MAX_GOAL_LITERALS


@dataclass
class Review:
    option: Option
    points: list[Critique] = field(default_factory=list)


@dataclass(frozen=True)
class Critic:
    bus: Bus
    appraiser: Appraiser
    scene: Scene
    timeout: float

    async def review(self, option: Option) -> Review:
        subgoal = option.subgoal
        plan = await self._ground(subgoal)
        if plan.verdict is not Verdict.SOLVED:
            return Review(replace(option, unreachable=True, objection=plan.detail))

        points, tidy = [], subgoal
        for want in self.appraiser.loose_ends(plan.steps):
            mend = subgoal_for(want)
            if len(tidy.goal) + len(mend.goal) <= MAX_GOAL_LITERALS:
                tidy = replace(tidy, goal=tidy.goal + mend.goal)
                answer = f"also {mend.description}"
            else:
                answer = "counted as a loss, and left for a later subgoal"
            points.append(Critique(f"afterwards {mend.purpose}", answer))
        if tidy != subgoal:
            tidy_plan = await self._ground(tidy)
            if tidy_plan.verdict is Verdict.SOLVED:
                subgoal, plan = tidy, tidy_plan
            else:
                answer = f"counted as a loss: for avoiding it, {tidy_plan.detail}"
                points = [Critique(point.point, answer) for point in points]
        return Review(self.appraiser.project(subgoal, plan.steps), points)

    async def _ground(self, subgoal: Subgoal) -> Grounding:
        request = GroundRequest(self.scene, subgoal.goal)
        try:
            return await ask(self.bus, ports.GROUND, request, self.timeout)
        except PeerError as error:
            self.bus.report_fallback(f"could not plan to {subgoal.description}: {error}")
            return Grounding(Verdict.PLANNER_FAILED, detail=str(error))
