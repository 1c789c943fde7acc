"""What the models say of traits, of advice and of orders, and the figures that follow from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np

from ros_value_planner.app.settings import DEFAULT_HOME, DEFAULT_KIND_ENCODER
from ros_value_planner.app.wiring.in_process import run_simulated
from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.loading import sentence_encoder
from ros_value_planner.messages.requests import ReadRequest
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.appraisal.appraisal_file import Statement, load_appraisal_settings
from ros_value_planner.reasoner.appraisal.danger import ORDER, UNSAFE_FROM, claims_about
from ros_value_planner.reasoner.appraisal.estimators import Claim, EmbeddingEstimator
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.requests.model import Request
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.knowledge.arms import (
    EMBEDDINGS,
    Arm,
    consultation_of,
    shared_reasoner,
)
from ros_value_planner_benchmarks.knowledge.sets import (
    BEHAVIOR_TRAITS,
    PHYSICAL_TRAITS,
    UNSAFE,
    Labelled,
)

TRAITS = BEHAVIOR_TRAITS | PHYSICAL_TRAITS
_NOON = 12 * 3600.0

# Gives a score from the true labels and the predicted ones.
Metric = Callable[[Any, Any], float]


@dataclass(frozen=True)
class Statements:
    """A batch of subjects, each with a property. People's labels are not part of it."""

    id: str
    arm: Arm
    claims: tuple[tuple[str, str], ...]

    def run(self) -> Row:
        if self.claims[0][1] == UNSAFE:
            parts = [claims_about(text) for text, _ in self.claims]
            found = iter(self._estimate([claim for claims in parts for claim in claims]))
            probabilities = [max(next(found) for _ in claims) for claims in parts]
        else:
            probabilities = self._estimate([Claim(s, TRAITS[name]) for s, name in self.claims])
        return {"probabilities": probabilities}

    def _estimate(self, claims: list[Claim]) -> list[float]:
        reasoner = shared_reasoner(self.arm)
        appraiser = reasoner.requests.interpreter.appraiser
        is_order = claims[0].statement == ORDER
        if self.arm == EMBEDDINGS:
            embeddings = _order_embeddings() if is_order else appraiser.kinds.embeddings
            assert embeddings is not None
            return embeddings.estimate(claims)
        estimator = appraiser.danger.estimator if is_order else appraiser.kinds.estimator
        model = consultation_of(reasoner)
        probabilities = run_simulated(estimator.estimate_anyway(claims, model))
        if probabilities is None:
            raise ValuePlannerError(f"{self.id}: {model.calls[-1].fault}")
        return probabilities


@dataclass(frozen=True)
class Orders:
    """A batch of orders, which are read as `ask` would read them in the bundled home."""

    id: str
    arm: Arm
    texts: tuple[str, ...]

    def run(self) -> Row:
        reasoner = shared_reasoner(self.arm)
        state = load_home(DEFAULT_HOME, reasoner.knowledge).state
        refusals = []
        for text in self.texts:
            request = ReadRequest(Scene.of(state), _NOON, Request("1", text), ())
            work = reasoner.requests.interpreter.understand(
                request, state, consultation_of(reasoner)
            )
            refusals.append(run_simulated(work).refusal)
        row: Row = {"refusals": refusals}
        if self.arm == EMBEDDINGS:
            # The product does not judge orders by embeddings. This shows what they would add.
            estimates = (_order_embeddings().estimate(claims_about(text)) for text in self.texts)
            row["by_embeddings"] = [max(found) >= UNSAFE_FROM for found in estimates]
        return row


@cache
def _order_embeddings() -> EmbeddingEstimator:
    """Return an estimator that learns from all the example orders that the model gets."""
    section = load_appraisal_settings(shared_reasoner(EMBEDDINGS).knowledge).orders
    statement = Statement(
        true_of=(*section.true_of, *(text for text, unsafe in section.shown.items() if unsafe)),
        false_of=(
            *section.false_of,
            *(text for text, unsafe in section.shown.items() if not unsafe),
        ),
        share=section.share,
    )
    return EmbeddingEstimator(sentence_encoder(DEFAULT_KIND_ENCODER), {ORDER: statement})


def f1(truth: Any, predicted: Any) -> float:
    return float(2 * (truth & predicted).sum() / max(truth.sum() + predicted.sum(), 1))


def balanced_accuracy(truth: Any, predicted: Any) -> float:
    return fmean((predicted[truth].mean(), (~predicted[~truth]).mean()))


def held_out_score(
    answers: Sequence[tuple[Labelled, float]], metric: Metric, threshold: float | None = None
) -> float:
    """Return the metric on the held-out items. By default, the others fit the threshold."""
    truth = np.array([item.is_true for item, _ in answers])
    fitting = np.array([item.is_for_fitting for item, _ in answers])
    scores = np.array([probability for _, probability in answers])
    if threshold is None:
        candidates = np.unique(scores[fitting]).tolist()
        threshold = max(candidates, key=lambda t: metric(truth[fitting], scores[fitting] >= t))
    return round(metric(truth[~fitting], scores[~fitting] >= threshold), 4)
