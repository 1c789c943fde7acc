"""The services that give the monitor the model's opinion: how to recover, and where to look."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.memory import GuessRequest
from ros_value_planner.messages.recovery import JudgeRequest, JudgeResponse
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.world.homes.placement_examples import normalize_label

_MAX_OPTIONS = 8
_MAX_PLACES = 64
_MAX_CHARACTERS = 500
_MAX_CACHED_GUESSES = 1000


@dataclass(frozen=True)
class Judge:
    """Has the model rate remedies or places. An empty response means that it has no opinion."""

    model_client: ModelClient
    prompts: Prompts
    _guesses: dict[GuessRequest, JudgeResponse] = field(default_factory=dict)

    async def run(self, bus: Bus) -> None:
        """Offer both services until it is cancelled."""
        self.serve(bus)
        await wait_forever()

    def serve(self, bus: Bus) -> None:
        """Offer both services on the bus."""

        async def judge(request: JudgeRequest) -> JudgeResponse:
            prompt = self.prompts.fill("recovery", failure=request.failure[:_MAX_CHARACTERS])
            if len(request.options) > _MAX_OPTIONS:
                return JudgeResponse()
            return await self._rate(bus, "judge", prompt, request.options, "I will")

        async def guess(request: GuessRequest) -> JudgeResponse:
            if request in self._guesses:
                return self._guesses[request]
            if len(request.places) > _MAX_PLACES:
                return JudgeResponse()
            prompt = self.prompts.fill(
                "whereabouts", thing=normalize_label(request.kind)[:_MAX_CHARACTERS]
            )
            places = [f"the {normalize_label(place)}" for place in request.places]
            answer = await self._rate(bus, "searcher", prompt, places, "I would look in or on")
            if answer.fits and len(self._guesses) < _MAX_CACHED_GUESSES:
                self._guesses[request] = replace(answer, model_calls=())
            return answer

        bus.serve(ports.JUDGE, judge)
        bus.serve(ports.GUESS_PLACE, guess)

    async def _rate(
        self, bus: Bus, role: str, prompt: str, options: Sequence[str], opening: str
    ) -> JudgeResponse:
        """Return a probability for each option: the softmax of the model's scores."""
        model = Consultation(self.model_client, bus)
        offered = [option[:_MAX_CHARACTERS] for option in options]
        if await model.choose(role, prompt, offered, opening) is None:
            return JudgeResponse((), tuple(model.calls))
        scores = model.calls[-1].scores
        shares = [math.exp(score - max(scores)) for score in scores]
        return JudgeResponse(tuple(share / sum(shares) for share in shares), tuple(model.calls))
