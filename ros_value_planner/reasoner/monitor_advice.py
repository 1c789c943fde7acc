"""The model's opinions for the monitor: of the ways on from a failure, and of where to look."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.memory import GuessRequest
from ros_value_planner.messages.recovery import JudgeRequest, JudgeResponse
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.world.homes.household import in_words

_MAX_OPTIONS, _MAX_PLACES = 8, 64
_MAX_CHARACTERS = 500
_GUESSES_KEPT = 1000


@dataclass(frozen=True)
class Judge:
    advisor: ModelClient
    prompts: Prompts
    _guesses: dict[GuessRequest, JudgeResponse] = field(default_factory=dict)

    async def run(self, bus: Bus) -> None:
        async def judge(request: JudgeRequest) -> JudgeResponse:
            prompt = self.prompts.fill("recovery", failure=request.failure[:_MAX_CHARACTERS])
            if len(request.options) > _MAX_OPTIONS:
                return JudgeResponse()
            return await self._shares(bus, "judge", prompt, request.options, "I will")

        async def guess(request: GuessRequest) -> JudgeResponse:
            if request in self._guesses or len(request.places) > _MAX_PLACES:
                return self._guesses.get(request, JudgeResponse())
            prompt = self.prompts.fill(
                "whereabouts", thing=in_words(request.kind)[:_MAX_CHARACTERS]
            )
            places = [f"the {in_words(place)}" for place in request.places]
            answer = await self._shares(bus, "searcher", prompt, places, "I would look in or on")
            if answer.fits and len(self._guesses) < _GUESSES_KEPT:
                self._guesses[request] = replace(answer, model_calls=())
            return answer

        bus.serve(ports.JUDGE, judge)
        bus.serve(ports.GUESS_PLACE, guess)
        await forever()

    async def _shares(
        self, bus: Bus, role: str, prompt: str, options: Sequence[str], opening: str
    ) -> JudgeResponse:
        model, offered = Consultation(self.advisor, bus), [o[:_MAX_CHARACTERS] for o in options]
        if await model.choose(role, prompt, offered, opening) is None:
            return JudgeResponse((), tuple(model.calls))
        scores = model.calls[-1].scores
        shares = [math.exp(score - max(scores)) for score in scores]
        return JudgeResponse(tuple(share / sum(shares) for share in shares), tuple(model.calls))
