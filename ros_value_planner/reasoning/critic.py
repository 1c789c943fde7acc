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

        points: list[Critique] = []
        # Tying one loose end can change the plan, and leave another.
        while mends := self._mends(subgoal, plan):
            tidy = replace(subgoal, goal=sum((mend.goal for mend in mends), subgoal.goal))
            tidy_plan = await self._ground(tidy)
            if tidy_plan.verdict is not Verdict.SOLVED:
                break
            subgoal, plan = tidy, tidy_plan
            points += [Critique(f"afterwards {m.purpose}", f"also {m.description}") for m in mends]
        for loose in map(subgoal_for, self.appraiser.loose_ends(plan.steps)):
            answer = "counted as a loss, and left for a later subgoal"
            points.append(Critique(f"afterwards {loose.purpose}", answer))
        return Review(self.appraiser.project(subgoal, plan.steps), points)

    def _mends(self, subgoal: Subgoal, plan: Grounding) -> list[Subgoal]:
        """The gravest loose ends that the goal has room for."""
        mends, room = [], MAX_GOAL_LITERALS - len(subgoal.goal)
        for want in self.appraiser.loose_ends(plan.steps):
            if len(want.goal) <= room:
                mends.append(subgoal_for(want))
                room -= len(want.goal)
        return mends

    async def _ground(self, subgoal: Subgoal) -> Grounding:
        request = GroundRequest(self.scene, subgoal.goal, subgoal.condition)
        try:
            return await ask(self.bus, ports.GROUND, request, self.timeout)
        except PeerError as error:
            self.bus.report_fallback(f"could not plan to {subgoal.description}: {error}")
            return Grounding(Verdict.PLANNER_FAILED, detail=str(error))
