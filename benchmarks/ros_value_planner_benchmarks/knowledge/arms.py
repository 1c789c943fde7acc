"""The models that the knowledge benchmark compares, and what a worker keeps for each of them."""

from functools import cache
from typing import Any, NamedTuple

from ros_value_planner.app.settings import DEFAULT_KIND_ENCODER, ReasonerSettings
from ros_value_planner.app.wiring.in_process import LocalBus, Network
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS, shared_model

SMALL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


class Arm(NamedTuple):
    """`suffix` is added to the names of the arm's figures."""

    suffix: str
    model: str

    @property
    def options(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "kind_encoder": DEFAULT_KIND_ENCODER,
            "model_timeout": MODEL_SECONDS,
        }


EMBEDDINGS = Arm("_embeddings", NO_MODEL)


def arms_for(model: str) -> list[Arm]:
    return [Arm("", model), Arm("_360m", SMALL_MODEL), EMBEDDINGS]


@cache
def shared_answers(arm: Arm) -> AnswerStore:
    """Return the answers that this worker has got so far, as a robot's file would keep them."""
    return AnswerStore(None)


def reasoner_for(arm: Arm, **options: Any) -> Reasoner:
    settings = ReasonerSettings.among(arm.options | options)
    return build_reasoner(settings, shared_model(arm.model), answers=shared_answers(arm))


@cache
def shared_reasoner(arm: Arm) -> Reasoner:
    return reasoner_for(arm)


def consultation_of(reasoner: Reasoner) -> Consultation:
    return Consultation(reasoner.model_client, LocalBus(Network(slowness=0), "benchmark"))
