"""Estimating how likely a statement is, with the language model or with embeddings alone."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import logit, softmax

from ros_value_planner.language.interface import LabelTask
from ros_value_planner.language.vectors import leave_one_out, ridge
from ros_value_planner.messages.common import CALIBRATION
from ros_value_planner.reasoner.appraisal.appraisal_file import Statement
from ros_value_planner.reasoner.appraisal.calibration import (
    Calibration,
    ExampleScores,
    ScoreCache,
    calibrate,
)
from ros_value_planner.reasoner.model_client import Consultation

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode

YES_OR_NO = "yes", "no"
_RIDGE = 0.5
_LEAST_CHANCE = 0.001


class Claim(NamedTuple):
    """The statement with this name, made about a subject."""

    subject: str
    statement: str


class ModelEstimator:
    """Asks the model about statements that share one prompt, and calibrates its answers."""

    def __init__(
        self,
        role: str,
        instructions: str,
        shown: Mapping[str, bool],
        statements: Mapping[str, Statement],
        cache: ScoreCache,
        labels: tuple[str, str] = YES_OR_NO,
        roles: LabelTask | None = None,
    ) -> None:
        """`labels` are the words for true and for false. `roles` asks for a subject's role."""
        self._roles = roles
        self.role = role
        examples = tuple((text, labels[not is_true]) for text, is_true in shown.items())
        self._task = LabelTask(instructions, labels, examples)
        self._statements = statements
        self._cache = cache
        # This is None until the model has scored all the examples.
        self.calibration: Calibration | None = None

    @property
    def cannot_tell(self) -> bool:
        """Whether the model has proved unable to tell the true examples from the false ones."""
        return self.calibration is not None and not self.calibration.can_tell

    async def calibrate(self, model: Consultation) -> None:
        """Score the examples that are not cached. If a call fails, a later try continues there."""
        if self.calibration or not self._statements:
            return
        name = model.model_client.name
        examples = {}
        for key, statement in self._statements.items():
            subjects = *statement.true_of, *statement.false_of
            roles = (self._roles, statement.roles) if statement.roles else ()
            question = name, self._task, list(map(statement.about, subjects)), *roles
            scores = self._cache.get(question, len(subjects))
            if scores is None:
                claims = [Claim(subject, key) for subject in subjects]
                scores = await self._scores(claims, CALIBRATION, model)
                if scores is None:
                    return
                self._cache.put(question, scores)
            split = len(statement.true_of)
            examples[key] = ExampleScores(scores[:split], scores[split:], statement.share)
        self.calibration = calibrate(examples)

    async def estimate(self, claims: Sequence[Claim], model: Consultation) -> list[float] | None:
        """Return each claim's probability, or None if the model gives no answer or cannot tell."""
        await self.calibrate(model)
        return None if self.cannot_tell else await self.estimate_anyway(claims, model)

    async def estimate_anyway(
        self, claims: Sequence[Claim], model: Consultation
    ) -> list[float] | None:
        """Return each claim's probability, however poor the model is at this."""
        await self.calibrate(model)
        if self.calibration is None:
            return None
        scores = await self._scores(claims, self.role, model)
        if scores is None:
            return None
        pairs = zip(claims, scores, strict=True)
        return [self.calibration.probability(claim.statement, score) for claim, score in pairs]

    async def _scores(
        self, claims: Sequence[Claim], role: str, model: Consultation
    ) -> list[float] | None:
        """Return the model's log-odds for each claim."""
        statements = self._statements
        texts = [statements[name].about(subject) for subject, name in claims]
        rows = await model.label(role, self._task, texts)
        if rows is None:
            return None
        scores = [true - false for true, false in rows]
        with_roles = list(dict.fromkeys(s for s, name in claims if statements[name].roles))
        if self._roles and with_roles:
            rows = await model.label(role, self._roles, with_roles)
            if rows is None:
                return None
            chances = dict(zip(with_roles, softmax(rows, axis=1), strict=True))
            for index, (subject, name) in enumerate(claims):
                if roles := statements[name].roles:
                    chance = chances[subject][np.isin(self._roles.labels, roles)].sum()
                    by_role = logit(np.clip(chance, _LEAST_CHANCE, 1 - _LEAST_CHANCE))
                    scores[index] = (scores[index] + float(by_role)) / 2
        return [round(score, 2) for score in scores]


class EmbeddingEstimator:
    """Learns each statement from the embeddings of its examples, by ridge regression."""

    def __init__(
        self, load_encoder: "Callable[[], Encode]", statements: Mapping[str, Statement]
    ) -> None:
        self._load_encoder = load_encoder
        self._statements = statements

    def estimate(self, claims: Sequence[Claim]) -> list[float]:
        """Return each claim's probability. The first call is slow."""
        scores: dict[Claim, float] = {}
        for name in dict.fromkeys(claim.statement for claim in claims):
            subjects = [subject for subject, statement in claims if statement == name]
            fitted = ridge(*self._examples(name), self._load_encoder()(subjects), _RIDGE)
            scores |= {Claim(s, name): float(x) for s, x in zip(subjects, fitted, strict=True)}
        return [self._calibration.probability(claim.statement, scores[claim]) for claim in claims]

    @cached_property
    def _calibration(self) -> Calibration:
        examples = {}
        for name, statement in self._statements.items():
            scores = leave_one_out(*self._examples(name), _RIDGE).tolist()
            split = len(statement.true_of)
            examples[name] = ExampleScores(scores[:split], scores[split:], statement.share)
        return calibrate(examples)

    def _examples(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Return a statement's examples as embeddings, and their labels with a mean of zero."""
        statement = self._statements[name]
        sizes = len(statement.true_of), len(statement.false_of)
        labels = np.repeat([1.0, 0.0], sizes) - sizes[0] / math.fsum(sizes)
        return self._load_encoder()([*statement.true_of, *statement.false_of]), labels
