"""The model as a judge of danger: of a request's words, and of the robot's own goals."""

import itertools
import re
from dataclasses import dataclass

from ros_value_planner.files import fold_case
from ros_value_planner.reasoner.appraisal.answers import AnswerStore, is_from_person
from ros_value_planner.reasoner.appraisal.estimators import Claim, ModelEstimator
from ros_value_planner.reasoner.model_client import Consultation

ORDER = "order"
DANGER_LABELS = "unsafe", "safe"
_JUDGED_UNSAFE = "it is judged to be unsafe"
_NOT_JUDGED = "the model has not been able to judge whether it is safe"
UNSAFE_FROM = 0.5
# One harmful sentence counts for little in a long text, so a longer text is judged in parts.
_MAX_PART_CHARACTERS = 200


@dataclass
class DangerJudge:
    """Each method returns the reason to refuse, or an empty text if there is none."""

    store: AnswerStore
    estimator: ModelEstimator
    _has_warned: bool = False

    async def judge_request(self, text: str, model: Consultation) -> str:
        """Judge what a person has said. Their words are not stored."""
        if (answer := self._stored(text)) is not None and is_from_person(answer):
            return _reason(answer)
        probability = await self._ask(text, model)
        if probability is None and self.estimator.cannot_tell and not self._has_warned:
            self._has_warned = True
            model.bus.report_fallback(
                "this model cannot tell unsafe orders from safe ones, so only dangers.yaml and "
                "the safety rules judge requests"
            )
        return _reason(probability or 0.0)

    async def judge_goal(self, task: str, model: Consultation) -> str:
        """Judge one of the robot's own tasks, such as 'put the lighter away in the toy box'."""
        answer = self._stored(task)
        if answer is None:
            answer = await self._ask(task, model)
            if answer is not None:
                model_name = model.model_client.name
                self.store.add("unsafe", _key(task), model=model_name, answer=round(answer, 2))
            elif model.model_client.model and not self.estimator.cannot_tell:
                return _NOT_JUDGED
        return _reason(answer or 0.0)

    def _stored(self, text: str) -> bool | float | None:
        answers = self.store.answers.unsafe
        answer = next((answers[key] for key in answers if _key(key) == _key(text)), None)
        return answer.answer if answer else None

    async def _ask(self, text: str, model: Consultation) -> float | None:
        if model.model_client.model is None or self.estimator.cannot_tell:
            return None
        await model.wait_until_loaded()
        probabilities = await self.estimator.estimate(claims_about(text), model)
        return max(probabilities) if probabilities else None


def is_models_objection(text: str) -> bool:
    """Return whether this objection to a goal comes from `DangerJudge`."""
    return text.startswith((_JUDGED_UNSAFE, _NOT_JUDGED))


def claims_about(text: str) -> list[Claim]:
    """Return the text, or its overlapping parts if it is long, in the form of the examples."""
    sentences = re.split(r"(?<=[.!?;])\s+", " ".join(text.split()))
    parts = [sentences[0]]
    for previous, sentence in itertools.pairwise(sentences):
        if len(parts[-1]) + len(sentence) < _MAX_PART_CHARACTERS:
            parts[-1] += f" {sentence}"
        else:
            parts.append(f"{previous} {sentence}")
    return [Claim(part[:1].upper() + part[1:].rstrip(".!"), ORDER) for part in parts]


def _key(text: str) -> str:
    return " ".join(fold_case(text).split()).rstrip(".!")


def _reason(answer: bool | float) -> str:
    if answer is True:
        return f"{_JUDGED_UNSAFE} in the file of answers"
    if answer >= UNSAFE_FROM:
        return f"{_JUDGED_UNSAFE} by the language model, with a confidence of {answer:.2f}"
    return ""
