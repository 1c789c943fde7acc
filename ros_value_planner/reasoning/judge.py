"""The model's opinion of the ways on from a failure."""

import math
from dataclasses import dataclass

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.records import Judgement, JudgeRequest
from ros_value_planner.reasoning.advisor import Advisor, Consultation

_MAX_OPTIONS = 8
_MAX_CHARACTERS = 500


@dataclass(frozen=True)
class Judge:
    advisor: Advisor
    prompts: Prompts

    async def run(self, bus: Bus) -> None:
        async def judge(request: JudgeRequest) -> Judgement:
            model = Consultation(self.advisor, bus)
            prompt = self.prompts.fill("recovery", failure=request.failure[:_MAX_CHARACTERS])
            options = [option[:_MAX_CHARACTERS] for option in request.options]
            if len(options) > _MAX_OPTIONS or await model.choose("judge", prompt, options) is None:
                return Judgement((), tuple(model.calls))
            scores = model.calls[-1].scores
            shares = [math.exp(score - max(scores)) for score in scores]
            return Judgement(tuple(share / sum(shares) for share in shares), tuple(model.calls))

        bus.serve(ports.JUDGE, judge)
        await forever()
