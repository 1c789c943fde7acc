"""The groups of settings that several nodes share. Each group can load the files that it names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import AnyCase, Document, own_folder, read_text, read_yaml, user_path
from ros_value_planner.language.interface import LanguageModel, Precision
from ros_value_planner.language.loading import is_no_model, load_model
from ros_value_planner.robots.safety_stops import LEASE_SECONDS
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.loading import Sight, load_home, unseen
from ros_value_planner.world.homes.placement_examples import Examples, load_examples
from ros_value_planner.world.knowledge import (
    Knowledge,
    config_file,
    layered_files,
    load_domain,
    load_home_domain,
    load_knowledge,
)
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.reader import Problem, read_problem
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.safety.rules_file import SAFETY_RULES_FILE, read_safety_rules
from ros_value_planner.world.search_places import NO_SEARCH_PLACES, SearchPlaces, read_search_places
from ros_value_planner.world.values.house_rules import HouseRules, load_house_rules

AUTO = "auto"
DEFAULT_HOME = "five_rooms"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
DEFAULT_KIND_ENCODER = "sentence-transformers/all-mpnet-base-v2"
DEFAULT_SPEED = 30.0


def optional_path(setting: str) -> Path | None:
    """Return None for "", and also for "none", because a launch argument cannot be empty."""
    return None if setting in ("", "none") else user_path(setting)


class Settings(BaseModel):
    """The base class of all settings."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @classmethod
    def among(cls, values: Mapping[str, Any], source: str = "parameter") -> Self:
        """Build the settings from `values`, and ignore the values that belong to other nodes.

        Raise InputError for a bad value. The error names `source` as the place of the value.
        """
        return Document(source, dict(values), {}).parse(cls)


class DomainSettings(Settings):
    """The configuration folder and the PDDL files."""

    config: str = Field(
        "", description="A folder whose files replace the bundled configuration files."
    )
    domain: str = Field(
        "", description="A PDDL domain file to use instead of the bundled household domain."
    )
    problem: str = Field(
        "", description="A PDDL problem file. If it is set, the robot solves it and uses no values."
    )

    @property
    def has_task(self) -> bool:
        """Whether a PDDL problem is given instead of a home."""
        return optional_path(self.problem) is not None

    def config_folder(self) -> Path | None:
        return optional_path(self.config)

    def pddl_domain(self) -> Domain:
        load = load_domain if self.has_task else load_home_domain
        return load(self.config_folder(), optional_path(self.domain))

    def knowledge(self) -> Knowledge:
        return load_knowledge(self.config_folder(), optional_path(self.domain))

    def task(self) -> Problem | None:
        """Read the PDDL problem, if one is given."""
        path = optional_path(self.problem)
        return read_problem(path, self.pddl_domain()) if path else None


class SightSettings(DomainSettings):
    """How much of the home the robot can see."""

    sight: Annotated[Sight, AnyCase] = Field(
        Sight.HOME,
        description="What the robot sees: 'home' for everything, or 'room' for its own room.",
    )

    def spots(self) -> SearchPlaces:
        """Read search.yaml. A PDDL task has another domain, so it never uses the bundled file."""
        path = config_file(self.config_folder(), "search.yaml")
        bundled = config_file(None, "search.yaml")
        # This compares contents, because a launch file names the installed copy of the folder.
        if self.has_task and read_text(path) == read_text(bundled):
            return NO_SEARCH_PLACES
        return read_search_places(read_yaml(path), self.pddl_domain())

    def initially_known(self, home: Home) -> Home:
        """Return the part of the home that the robot knows before it has looked around."""
        if self.sight is Sight.HOME:
            return home
        if self.has_task:
            raise InputError(Place("sight"), "'room' needs a home, and not a PDDL problem")
        return unseen(home, self.knowledge().vocabulary, self.spots())


class HomeSettings(DomainSettings):
    """The home that a run starts in."""

    home: str = Field(
        DEFAULT_HOME, description="The name of a bundled home, a home file, or a VirtualHome graph."
    )

    def initial_home(self) -> Home:
        """Load the home, or the initial state of the PDDL problem if one is given."""
        if task := self.task():
            return Home(task.state, task.warnings, is_strictly_typed=not task.warnings)
        return load_home(self.home, self.knowledge())


class HouseholdSettings(DomainSettings):
    """Examples of where this household keeps its things."""

    examples: str = Field(
        "", description="A file that maps objects to the places where they are kept."
    )

    def household_examples(self) -> Examples:
        return load_examples(optional_path(self.examples))


class RuleSettings(DomainSettings):
    """The house rules and the safety rules."""

    house_rules: str = Field(
        "", description="The name of a bundled set of house rules, or a file of them."
    )

    def rules_of_the_house(self) -> HouseRules:
        name = self.house_rules if optional_path(self.house_rules) else None
        kinds = self.knowledge().kinds if name and not self.has_task else ()
        return load_house_rules(name, self.pddl_domain(), kinds)

    def safety_rules(self, domain: Domain | None = None) -> SafetyRules:
        """Read the safety rules, without those that the house rules lift."""
        documents = layered_files(self.config_folder(), SAFETY_RULES_FILE)
        lifted = self.rules_of_the_house().lifted
        return read_safety_rules(documents, domain or self.pddl_domain(), lifted)


class ModelSettings(HouseholdSettings):
    """The language model, and the sentence encoder that is used with it."""

    model: str = Field(
        DEFAULT_MODEL,
        description="The language model: a name, a folder, a server's URL, or 'none'.",
    )
    model_timeout: float = Field(
        30, gt=0, le=1e6, description="Seconds to wait for each answer from the model."
    )
    model_precision: Annotated[Precision, AnyCase] = Field(
        Precision.AUTO,
        description="How a local model computes: 'int8', 'float32', or 'auto'. With 'auto', a "
        "model of more than 2 GB runs in int8 on a CPU.",
    )
    answers: str = Field(
        AUTO,
        description="The file that keeps the model's answers, or 'none'. With 'auto', it is "
        "answers.yaml in the package's own folder if there is a model.",
    )
    kind_encoder: str = Field(
        AUTO,
        description="The sentence encoder for unfamiliar things: a name, a folder, 'none', or "
        "'auto'. With 'auto', the default encoder is used if there is a model.",
    )

    def answers_file(self) -> Path | None:
        if self.answers.lower() == AUTO:
            return None if is_no_model(self.model) else own_folder() / "answers.yaml"
        return optional_path(self.answers)

    def load_model(self, *, defer: bool = False) -> LanguageModel | None:
        return load_model(self.model, self.model_timeout, self.model_precision, defer=defer)

    def kind_encoder_name(self) -> str | None:
        """Return the encoder to load, or None if there is none."""
        if self.kind_encoder.lower() == AUTO:
            return None if is_no_model(self.model) else DEFAULT_KIND_ENCODER
        return None if is_no_model(self.kind_encoder) else self.kind_encoder


class GrounderClientSettings(RuleSettings):
    """The settings of a node that asks the grounder for plans."""

    grounder_timeout: float = Field(
        30, gt=0, description="Seconds to wait for a plan from the grounder."
    )


class StateSettings(Settings):
    """Where a node saves its state."""

    state_folder: str = Field(
        "",
        description="A folder for the state that must survive a restart. If empty, none is saved.",
    )

    def state_file(self, name: str) -> Path | None:
        folder = optional_path(self.state_folder)
        return folder / f"{name}.sqlite" if folder else None


class LeaseSettings(HomeSettings):
    """The settings that every robot has."""

    lease: float = Field(
        LEASE_SECONDS,
        ge=1,
        le=30,
        description="Seconds without a heartbeat from the monitor after which a skill is stopped.",
    )


class PacedSettings(LeaseSettings, HouseholdSettings):
    """The settings that every simulator has."""

    seed: int = Field(0, description="The random seed for events, durations and faults.")
    speed: float = Field(
        DEFAULT_SPEED,
        gt=0,
        le=200,
        description="Simulated seconds per real second, except while the robot is thinking.",
    )
