"""Repeats the answers that the model, the appraiser and the planner gave in a recorded decision."""

from collections.abc import Callable, Sequence

from ros_value_planner.language.interface import (
    Completion,
    InvalidReplyError,
    LabelScores,
    LabelTask,
    LanguageModel,
    ModelError,
    Ranking,
    Schema,
)
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Appraisal, Decision, Option
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, PlannerCall
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.appraisal.danger import is_models_objection
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, covers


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
        self._options: tuple[Option, ...] = ()
        self._answers: list[ModelCall] = []
        self._plans: list[PlannerCall] = []

    def use_decision(self, decision: Decision) -> None:
        """Answer from this decision from now on."""
        self._appraisals = decision.appraisals
        self._options = decision.options
        self._answers = list(decision.model_calls)
        self._plans = list(decision.planner_calls)

    def appraise(self, scene: Scene, state: State) -> tuple[Appraisal, ...]:
        return self._appraisals

    async def objection_to(self, subgoal: Subgoal, state: State, model: Consultation) -> str:
        """Return the model's recorded objection. A goal that it did not judge has none."""
        objections = (o.objection for o in self._options if covers(subgoal, o.subgoal))
        return next((text for text in objections if is_models_objection(text)), "")

    def warm_up(self, seconds: float) -> str:
        return "from the bag"

    def label(self, task: LabelTask, texts: Sequence[str]) -> LabelScores:
        return self._spare().label(task, texts)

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
