"""Building the reasoner and its parts from its settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ros_value_planner.app.settings import DEFAULT_METHOD, ModelSettings, ReasonerSettings
from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.loading import is_absent, sentence_encoder
from ros_value_planner.language.port import LanguageModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.plugins import load_plugin
from ros_value_planner.reasoner.agenda.method import Agendas
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.appraisal.placer import Placer
from ros_value_planner.reasoner.appraisal.questions import Questioner
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.deliberation import Method
from ros_value_planner.reasoner.lookahead.outlook import Foresight
from ros_value_planner.reasoner.methods.baselines import BASELINES
from ros_value_planner.reasoner.methods.paper import Paper
from ros_value_planner.reasoner.methods.single_picks import SinglePicks
from ros_value_planner.reasoner.model_client import ModelClient
from ros_value_planner.reasoner.persona_words import weights_from_words
from ros_value_planner.reasoner.requests.dangers import load_dangers
from ros_value_planner.reasoner.requests.interpreter import Interpreter
from ros_value_planner.reasoner.requests.services import RequestServices
from ros_value_planner.reasoner.requests.words.chores import load_phrasebook
from ros_value_planner.reasoner.saved_persona import SavedPersona
from ros_value_planner.reasoner.scheduling.scheduler import Scheduler
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.requests.settings_file import load_request_settings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.rules import Values
from ros_value_planner.world.values.values_file import load_values

if TYPE_CHECKING:
    from ros_value_planner.language.port import Encode

PAPER = "paper"


def build_reasoner(
    settings: ReasonerSettings, model: LanguageModel | None, persona: Persona | None = None
) -> Reasoner:
    knowledge = settings.knowledge()
    values, prompts = load_values(knowledge), Prompts(knowledge)
    safety_rules = settings.safety_rules()
    placer = Placer(kind_encoder(settings), model, prompts)
    questioner = Questioner(knowledge, values.questions, placer, prompts)
    return Reasoner(
        knowledge,
        values,
        persona or weighed_persona(settings, values, model, prompts),
        settings.rules_of_the_house(),
        safety_rules,
        settings.method.lower(),
        build_method(settings, knowledge, values, prompts),
        ModelClient(model, settings.model_timeout),
        prompts,
        Appraiser(knowledge, questioner, settings.household_examples(), placer, prompts),
        Foresight(settings.lookahead_minutes, settings.thinking_seconds),
        _request_services(settings, knowledge, values, prompts, safety_rules),
        settings.grounder_timeout,
        settings.shows_consequences,
    )


def saved_persona(settings: ReasonerSettings, values: Values) -> SavedPersona:
    """This is apart from `build_reasoner`, since a replay must not open a robot's state folder."""
    launched = load_persona(settings.persona, values.dimensions)
    return SavedPersona(settings.state_file("reasoner"), launched)


def _request_services(
    settings: ReasonerSettings,
    knowledge: Knowledge,
    values: Values,
    prompts: Prompts,
    safety_rules: SafetyRules,
) -> RequestServices:
    book, terms, dangers = (
        load_phrasebook(knowledge),
        load_request_settings(knowledge),
        load_dangers(knowledge, safety_rules.lifted),
    )
    model_use = prompts, kind_encoder(settings), settings.model_writes
    return RequestServices(
        Interpreter(knowledge, book, terms, dangers, safety_rules, *model_use),
        Scheduler(
            knowledge.domain, values, settings.rules_of_the_house(), terms, dangers, safety_rules
        ),
    )


def kind_encoder(settings: ModelSettings) -> "Callable[[], Encode] | None":
    name = settings.kind_encoder_name()
    return sentence_encoder(name) if name else None


def weighed_persona(
    settings: ReasonerSettings, values: Values, model: LanguageModel | None, prompts: Prompts
) -> Persona:
    persona = load_persona(settings.persona, values.dimensions)
    if persona.weights:
        return persona
    encoder = kind_encoder(settings)
    weights = weights_from_words(persona.description, values, model, encoder, prompts)
    return replace(persona, weights=weights)


def build_method(
    settings: ReasonerSettings, knowledge: Knowledge, values: Values, prompts: Prompts
) -> Method:
    name, heard = settings.method.lower(), settings.critics.replace(",", " ").lower().split()
    agendas = Agendas(
        settings.tolerance,
        settings.search_tries,
        settings.critic_rounds,
        settings.model_writes,
        {critic: load_plugin("critic", critic) for critic in heard if not is_absent(critic)},
    )
    if name == DEFAULT_METHOD and (settings.critic_rounds or not agendas.critics):
        return agendas
    if agendas.critics:
        cause = f"they are heard only by the method '{DEFAULT_METHOD}', with critic_rounds above 0"
        raise InputError(Place("critics"), cause)
    if name == PAPER:
        if is_absent(settings.model):
            raise InputError(Place("method"), f"'{PAPER}' needs a model")
        return Paper(frozenset(knowledge.vocabulary.passing), settings.critic_rounds, agendas)
    if name in BASELINES:
        return SinglePicks(name, BASELINES[name](prompts, values))
    return SinglePicks(name, load_plugin("baseline", name, [DEFAULT_METHOD, PAPER, *BASELINES])())
