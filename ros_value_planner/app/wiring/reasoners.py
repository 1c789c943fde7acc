"""Building the reasoner and its parts from its settings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ros_value_planner.app.settings import DEFAULT_METHOD, ModelSettings, ReasonerSettings
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.interface import LanguageModel
from ros_value_planner.language.loading import is_no_model, sentence_encoder
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.plugins import load_plugin
from ros_value_planner.reasoner.agenda.method import AgendaMethod
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser, Questioner
from ros_value_planner.reasoner.appraisal.placer import Guess, Placer, guess_places
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.deliberation import Method
from ros_value_planner.reasoner.lookahead.lookahead import LookaheadSettings
from ros_value_planner.reasoner.methods.baselines import BASELINES, BaselineMethod
from ros_value_planner.reasoner.methods.paper import PaperMethod
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.reasoner.persona_words import weights_from_words
from ros_value_planner.reasoner.requests.dangers import load_dangers
from ros_value_planner.reasoner.requests.interpreter import Interpreter
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.reasoner.requests.words.chores import load_phrasebook
from ros_value_planner.reasoner.saved_persona import SavedPersona
from ros_value_planner.reasoner.scheduling.scheduler import Scheduler
from ros_value_planner.world.homes.placement_examples import Examples
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.requests.settings_file import load_request_settings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.rules import Values
from ros_value_planner.world.values.values_file import load_values

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode

PAPER = "paper"


def build_reasoner(
    settings: ReasonerSettings, model: LanguageModel | None, persona: Persona | None = None
) -> Reasoner:
    """Build the reasoner. If `persona` is given, it replaces the one that the settings name."""
    knowledge = settings.knowledge()
    values = load_values(knowledge)
    prompts = Prompts(knowledge)
    safety_rules = settings.safety_rules()
    placer = Placer(kind_encoder_loader(settings), model, prompts)
    questioner = Questioner(knowledge, values.questions, placer, prompts)
    return Reasoner(
        knowledge,
        values,
        persona or load_persona_with_weights(settings, values, model, prompts),
        settings.rules_of_the_house(),
        safety_rules,
        settings.method.lower(),
        build_method(settings, knowledge, values, prompts),
        ModelClient(model, settings.model_timeout),
        prompts,
        Appraiser(knowledge, questioner, settings.household_examples(), placer, prompts),
        LookaheadSettings(settings.lookahead_minutes, settings.thinking_seconds),
        _request_services(settings, knowledge, values, prompts, safety_rules),
        settings.grounder_timeout,
        settings.shows_consequences,
    )


def build_saved_persona(settings: ReasonerSettings, values: Values) -> SavedPersona:
    """Build the store for a persona that is changed during a run.

    This is not part of `build_reasoner`, because a replay must not open a robot's state folder.
    """
    launched = load_persona(settings.persona, values.dimensions)
    return SavedPersona(settings.state_file("reasoner"), launched)


def _request_services(
    settings: ReasonerSettings,
    knowledge: Knowledge,
    values: Values,
    prompts: Prompts,
    safety_rules: SafetyRules,
) -> RequestServices:
    phrasebook = load_phrasebook(knowledge)
    request_settings = load_request_settings(knowledge)
    dangers = load_dangers(knowledge, safety_rules.lifted)
    interpreter = Interpreter(
        knowledge=knowledge,
        phrasebook=phrasebook,
        settings=request_settings,
        dangers=dangers,
        safety_rules=safety_rules,
        prompts=prompts,
        load_encoder=kind_encoder_loader(settings),
        model_writes=settings.model_writes,
    )
    house_rules = settings.rules_of_the_house()
    scheduler = Scheduler(
        knowledge.domain, values, house_rules, request_settings, dangers, safety_rules
    )
    return RequestServices(interpreter, scheduler)


def kind_encoder_loader(settings: ModelSettings) -> "Callable[[], Encode] | None":
    """Return a function that loads the encoder for unfamiliar things, or None if there is none."""
    name = settings.kind_encoder_name()
    return sentence_encoder(name) if name else None


def load_persona_with_weights(
    settings: ReasonerSettings, values: Values, model: LanguageModel | None, prompts: Prompts
) -> Persona:
    """Load the persona. If it is given only in words, work out its weights from those."""
    persona = load_persona(settings.persona, values.dimensions)
    if persona.weights:
        return persona
    encoder = kind_encoder_loader(settings)
    weights = weights_from_words(persona.description, values, model, encoder, prompts)
    return replace(persona, weights=weights)


def build_method(
    settings: ReasonerSettings, knowledge: Knowledge, values: Values, prompts: Prompts
) -> Method:
    """Build the decision method. Raise InputError if it is unknown or the settings conflict."""
    name = settings.method.lower()
    critic_names = settings.critics.replace(",", " ").lower().split()
    critics = {
        critic: load_plugin("critic", critic) for critic in critic_names if not is_no_model(critic)
    }
    agendas = AgendaMethod(
        tolerance=settings.tolerance,
        search_tries=settings.search_tries,
        critic_rounds=settings.critic_rounds,
        model_writes=settings.model_writes,
        critics=critics,
    )
    if name == DEFAULT_METHOD and (settings.critic_rounds or not critics):
        return agendas
    if critics:
        cause = f"they are used only by the method '{DEFAULT_METHOD}', with critic_rounds above 0"
        raise InputError(Place("critics"), cause)
    if name == PAPER:
        if is_no_model(settings.model):
            raise InputError(Place("method"), f"'{PAPER}' needs a model")
        return PaperMethod(frozenset(knowledge.vocabulary.passing), settings.critic_rounds, agendas)
    if name in BASELINES:
        return BaselineMethod(name, BASELINES[name](prompts, values))
    make_baseline = load_plugin("baseline", name, [DEFAULT_METHOD, PAPER, *BASELINES])
    return BaselineMethod(name, make_baseline())


class PlaceGuesser:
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
        work = guess_places(things, places, examples, self._placer, consultation, self._prompts)
        return run_simulated(work), consultation.calls
