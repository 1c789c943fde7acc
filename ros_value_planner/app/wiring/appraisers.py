"""Building the parts that appraise unfamiliar things, for a run or for a command."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ros_value_planner.app.settings import ModelSettings
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.files import own_folder
from ros_value_planner.files.text import recording_reads
from ros_value_planner.language.interface import LanguageModel, sorting_task
from ros_value_planner.language.loading import sentence_encoder
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.appraisal.appraisal_file import load_appraisal_settings
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.appraisal.calibration import CALIBRATION_FILE, ScoreCache
from ros_value_planner.reasoner.appraisal.danger import DANGER_LABELS, ORDER, DangerJudge
from ros_value_planner.reasoner.appraisal.estimators import EmbeddingEstimator, ModelEstimator
from ros_value_planner.reasoner.appraisal.groups import Sorter, load_groups
from ros_value_planner.reasoner.appraisal.kinds import (
    KindAppraiser,
    lifting_traits,
    statements_of,
    with_familiar_examples,
)
from ros_value_planner.reasoner.appraisal.place_guesses import Guess, guess_places
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.places import PlaceAppraiser
from ros_value_planner.reasoner.appraisal.questioner import Questioner
from ros_value_planner.reasoner.appraisal.situations import SITUATION, SituationAppraiser
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.world.homes.placement_examples import Examples
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.values.rules import Values

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode


def open_answers(settings: ModelSettings) -> AnswerStore:
    """Read the file of answers that the settings name."""
    asked = load_appraisal_settings(settings.knowledge()).kinds
    # The file may be about other homes too, so it is left out of the configuration in a bag.
    with recording_reads():
        return AnswerStore(settings.answers_file(), asked)


def build_appraiser(
    settings: ModelSettings,
    knowledge: Knowledge,
    values: Values,
    safety_rules: SafetyRules,
    model: LanguageModel | None,
    answers: AnswerStore | None,
) -> Appraiser:
    """Build the appraiser. If `answers` has no file, it writes nothing to disk."""
    store = answers or AnswerStore(None)
    cache = ScoreCache(own_folder() / CALIBRATION_FILE if store.path else None)
    asked = load_appraisal_settings(knowledge)
    prompts = Prompts(knowledge)
    encoder = kind_encoder_loader(settings)
    statements = statements_of(asked.kinds)
    lifting = lifting_traits(safety_rules, knowledge)
    orders, situations = asked.orders, asked.situations
    roles = sorting_task(
        prompts.fill("roles", roles=", ".join(asked.kinds.roles)), asked.kinds.roles
    )
    about_kinds = ModelEstimator(
        "appraisal", prompts.fill("statements"), asked.kinds.shown, statements, cache, roles=roles
    )
    about_situations = ModelEstimator(
        SITUATION, prompts.fill("situation"), situations.shown, {SITUATION: situations}, cache
    )
    about_orders = ModelEstimator(
        "danger judge", prompts.fill("danger"), orders.shown, {ORDER: orders}, cache, DANGER_LABELS
    )
    embeddings = encoder and EmbeddingEstimator(
        encoder, with_familiar_examples(statements, knowledge)
    )
    mentioned = {name: entry.says for name, entry in asked.kinds.traits.items() if entry.mention}
    placer = Placer(encoder, model, prompts, Sorter(load_groups(knowledge), encoder, prompts))
    return Appraiser(
        store=store,
        kinds=KindAppraiser(knowledge, asked.kinds, store, about_kinds, embeddings, lifting),
        questioner=Questioner(knowledge, values.questions, prompts, lifting),
        places=PlaceAppraiser(
            knowledge, asked.places, settings.household_examples(), placer, prompts, store
        ),
        situations=SituationAppraiser(
            knowledge, values, asked.company, mentioned, store, about_situations, prompts
        ),
        danger=DangerJudge(store, about_orders),
    )


def kind_encoder_loader(settings: ModelSettings) -> "Callable[[], Encode] | None":
    """Return a function that loads the encoder for unfamiliar things, or None if there is none."""
    name = settings.kind_encoder_name()
    return sentence_encoder(name) if name else None


class PlaceGuesser:
    """Guesses where things belong, in the same way as the reasoner does during a run."""

    def __init__(self, settings: ModelSettings, model: LanguageModel | None) -> None:
        knowledge = settings.knowledge()
        encoder = kind_encoder_loader(settings)
        self._prompts = Prompts(knowledge)
        sorter = Sorter(load_groups(knowledge), encoder, self._prompts)
        self._placer = Placer(encoder, model, self._prompts, sorter)
        self._model_client = ModelClient(model, settings.model_timeout)

    def guess(
        self, things: Sequence[str], places: Sequence[str], examples: Examples
    ) -> tuple[dict[str, Guess], list[ModelCall]]:
        """Return a guess for each thing, and the calls that were made to the model."""
        consultation = Consultation(self._model_client, LocalBus(Network(slowness=0), "where"))
        work = guess_places(things, places, examples, self._placer, consultation, self._prompts)
        return run_simulated(work), consultation.calls
