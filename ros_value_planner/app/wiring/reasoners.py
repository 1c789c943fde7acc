"""Building the reasoner and its parts from its settings."""

from dataclasses import replace

from ros_value_planner.app.settings import DEFAULT_METHOD, ReasonerSettings
from ros_value_planner.app.wiring.appraisers import build_appraiser, kind_encoder_loader
from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.interface import LanguageModel
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.plugins import load_plugin
from ros_value_planner.reasoner.agenda.method import AgendaMethod
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.deliberation import Method
from ros_value_planner.reasoner.lookahead.lookahead import LookaheadSettings
from ros_value_planner.reasoner.methods.baselines import BASELINES, BaselineMethod
from ros_value_planner.reasoner.methods.paper import PaperMethod
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.reasoner.requests.dangers import load_dangers
from ros_value_planner.reasoner.requests.interpreter import Interpreter
from ros_value_planner.reasoner.requests.linking.chores import load_phrasebook
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.reasoner.saved_persona import SavedPersona
from ros_value_planner.reasoner.scheduling.scheduler import Scheduler
from ros_value_planner.reasoner.wishes.weights import weights_from_words
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.requests.settings_file import load_request_settings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.rules import Values
from ros_value_planner.world.values.values_file import load_values

PAPER = "paper"


def build_reasoner(
    settings: ReasonerSettings,
    model: LanguageModel | None,
    persona: Persona | None = None,
    answers: AnswerStore | None = None,
) -> Reasoner:
    """Build the reasoner. If `persona` is given, it replaces the one that the settings name.

    Without `answers`, what the model says is kept only in memory.
    """
    knowledge = settings.knowledge()
    values = load_values(knowledge)
    prompts = Prompts(knowledge)
    safety_rules = settings.safety_rules()
    appraiser = build_appraiser(settings, knowledge, values, safety_rules, model, answers)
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
        appraiser,
        LookaheadSettings(settings.lookahead_minutes, settings.thinking_seconds),
        _request_services(settings, knowledge, values, prompts, safety_rules, appraiser),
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
    appraiser: Appraiser,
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
        appraiser=appraiser,
        prompts=prompts,
        reader_weights=settings.reader_weights(),
        model_writes=settings.model_writes,
    )
    house_rules = settings.rules_of_the_house()
    scheduler = Scheduler(
        knowledge.domain, values, house_rules, request_settings, dangers, safety_rules
    )
    return RequestServices(interpreter, scheduler)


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
