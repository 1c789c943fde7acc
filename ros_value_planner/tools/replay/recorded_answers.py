"""Repeats the answers that the model, the appraiser and the planner gave in a recorded decision."""

from collections.abc import Callable, Sequence

from ros_value_planner.language.interface import (
    Completion,
    InvalidReplyError,
    LanguageModel,
    ModelError,
    Ranking,
    Schema,
)
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Appraisal, Decision
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, PlannerCall
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.state import State


class RecordedAnswers:
    """A language model and an appraiser that answer from a recorded decision.

    A question that was not recorded goes to the model that `spare()` returns.
    """

    def __init__(self, name: str, spare: Callable[[], LanguageModel]) -> None:
        self.name = name
        # How many answers came from the bag.
        self.reused = 0
        self._spare = spare
        self._appraisals: tuple[Appraisal, ...] = ()
        self._answers: list[ModelCall] = []
        self._plans: list[PlannerCall] = []

    def use_decision(self, decision: Decision) -> None:
        """Answer from this decision from now on."""
        self._appraisals = decision.appraisals
        self._answers = list(decision.model_calls)
        self._plans = list(decision.planner_calls)

    async def appraise(self, state: State, model: Consultation) -> tuple[Appraisal, ...]:
        return self._appraisals

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        if call := self._pop_answer(question, tuple(options)):
            return Ranking(call.scores, call.tokens)
        return self._spare().choose(question, opening, options)

    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        if call := self._pop_answer(question, ()):
            return Completion(call.reply, call.tokens)
        return self._spare().write(question, schema, max_tokens)

    def plan(self, request: GroundRequest) -> GroundResponse | None:
        """Return the recorded plan for the same goal, or None. Each plan is used once."""
        for call in self._plans:
            if (call.goal, call.condition) == (request.goal, request.condition):
                self._plans.remove(call)
                return GroundResponse(call.verdict, call.steps, call.detail, engine=call.engine)
        return None

    def _pop_answer(self, prompt: str, options: tuple[str, ...]) -> ModelCall | None:
        """Return the recorded call for this question, or None. Raise its error if it failed."""
        call = next((c for c in self._answers if (c.prompt, c.options) == (prompt, options)), None)
        if call is None:
            # If the model was down for one question, the later questions were never asked.
            if outage := next((c.fault for c in self._answers if c.fault and not c.invalid), ""):
                raise ModelError(outage)
            return None
        self._answers.remove(call)
        self.reused += 1
        if call.invalid:
            raise InvalidReplyError(call.fault, call.reply, call.tokens)
        if call.fault:
            raise ModelError(call.fault)
        return call
