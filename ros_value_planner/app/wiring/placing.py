"""The reasoner's way of placing things, outside any run."""

from collections.abc import Sequence

from ros_value_planner.app.settings import ModelSettings
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.app.wiring.reasoners import kind_encoder
from ros_value_planner.language.port import LanguageModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.where import Guess, guesses
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.world.homes.household import Examples


class Placing:
    def __init__(self, settings: ModelSettings, model: LanguageModel | None) -> None:
        self._prompts = Prompts(settings.knowledge())
        self._placer = Placer(kind_encoder(settings), model, self._prompts)
        self._advisor = ModelClient(model, settings.model_timeout)

    def guess(
        self, things: Sequence[str], places: Sequence[str], examples: Examples
    ) -> tuple[dict[str, Guess], list[ModelCall]]:
        model = Consultation(self._advisor, LocalBus(Network(slowness=0), "where"))
        work = guesses(things, places, examples, self._placer, model, self._prompts)
        return run_simulated(work), model.calls
