"""Asking the reasoner's placer where things belong, without a run."""

from collections.abc import Sequence

from ros_value_planner.app.settings import ModelSettings
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.app.wiring.reasoners import kind_encoder_loader
from ros_value_planner.language.port import LanguageModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.where import Guess, guesses
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.world.homes.household import Examples


class Placing:
    """Guesses where things belong, in the same way as the reasoner does during a run."""

    def __init__(self, settings: ModelSettings, model: LanguageModel | None) -> None:
        self._prompts = Prompts(settings.knowledge())
        self._placer = Placer(kind_encoder_loader(settings), model, self._prompts)
        self._model_client = ModelClient(model, settings.model_timeout)

    def guess(
        self, things: Sequence[str], places: Sequence[str], examples: Examples
    ) -> tuple[dict[str, Guess], list[ModelCall]]:
        """Return a guess for each thing, and the calls that were made to the model."""
        consultation = Consultation(self._model_client, LocalBus(Network(slowness=0), "where"))
        work = guesses(things, places, examples, self._placer, consultation, self._prompts)
        return run_simulated(work), consultation.calls
