"""Each node's settings. Under ROS they are its parameters."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import AnyCase, Document, read_text, read_yaml, user_path
from ros_value_planner.language.loading import is_absent
from ros_value_planner.monitor.config import MonitorParameters
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.robots.fault_script import ScriptedFault, read_fault_script
from ros_value_planner.robots.stops import LEASE_SECONDS
from ros_value_planner.world.clock import seconds_since_midnight
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.household import Examples, load_examples
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.homes.unseen import Sight, unseen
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
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import goal_for
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.safety.rules_file import SAFETY_RULES_FILE, read_safety_rules
from ros_value_planner.world.spots import NO_SPOTS, Spots, read_spots
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.values.house_rules import HouseRules, load_house_rules

DEFAULT_HOME = "five_rooms"
DEFAULT_PERSONA = "balanced"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_KIND_ENCODER = "sentence-transformers/all-mpnet-base-v2"
DEFAULT_METHOD = "agenda"
AUTO = "auto"
DEFAULT_SPEED = 30.0
DEFAULT_MEGABYTES = 2000


def _path(setting: str) -> Path | None:
    """A launch argument cannot be empty, so "none" says the same."""
    return None if setting in ("", "none") else user_path(setting)


def _checked_time(text: str) -> str:
    if text != AUTO:
        seconds_since_midnight(text)
    return text


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @classmethod
    def among(cls, values: Mapping[str, Any], source: str = "parameter") -> Self:
        """Takes its own settings from `values`, which may hold other nodes' too."""
        return Document(source, dict(values), {}).parse(cls)


class DomainSettings(Settings):
    config: str = Field("", description="A folder whose files replace the bundled ones")
    domain: str = Field("", description="A PDDL domain, in place of the household's")
    problem: str = Field("", description="A PDDL problem to solve, in place of acting by values")

    def pddl_domain(self) -> Domain:
        load = load_domain if _path(self.problem) else load_home_domain
        return load(_path(self.config), _path(self.domain))

    def knowledge(self) -> Knowledge:
        return load_knowledge(_path(self.config), _path(self.domain))

    def task(self) -> Problem | None:
        path = _path(self.problem)
        return read_problem(path, self.pddl_domain()) if path else None


class SightSettings(DomainSettings):
    sight: Annotated[Sight, AnyCase] = Field(
        Sight.HOME, description="What the robot sees: the whole home, or the room that it is in"
    )

    def spots(self) -> Spots:
        """A task's domain is not the household's, so it has only a search.yaml of its own."""
        own, bundled = (config_file(f, "search.yaml") for f in (_path(self.config), None))
        # A launch file names the installed copy of the bundled folder.
        if _path(self.problem) and read_text(own) == read_text(bundled):
            return NO_SPOTS
        return read_spots(read_yaml(own), self.pddl_domain())

    def as_first_known(self, home: Home) -> Home:
        if self.sight is Sight.HOME:
            return home
        if _path(self.problem):
            raise InputError(Place("sight"), "'room' needs a home, and not a PDDL problem")
        return unseen(home, self.knowledge().vocabulary, self.spots())


class HomeSettings(DomainSettings):
    home: str = Field(
        DEFAULT_HOME, description="A bundled home, a home file or a VirtualHome graph"
    )

    def starting_point(self) -> Home:
        if task := self.task():
            return Home(task.state, task.warnings, is_strictly_typed=not task.warnings)
        return load_home(self.home, self.knowledge())


class HouseholdSettings(DomainSettings):
    examples: str = Field("", description="A file that maps objects to where they are kept")

    def household_examples(self) -> Examples:
        return load_examples(_path(self.examples))


class RuleSettings(DomainSettings):
    house_rules: str = Field("", description="Bundled house rules, or a file of them")

    def rules_of_the_house(self) -> HouseRules:
        name = self.house_rules if _path(self.house_rules) else None
        kinds = self.knowledge().kinds if name and not _path(self.problem) else ()
        return load_house_rules(name, self.pddl_domain(), kinds)

    def safety_rules(self, domain: Domain | None = None) -> SafetyRules:
        documents = layered_files(_path(self.config), SAFETY_RULES_FILE)
        lifted = self.rules_of_the_house().lifted
        return read_safety_rules(documents, domain or self.pddl_domain(), lifted)


class ModelSettings(HouseholdSettings):
    model: str = Field(DEFAULT_MODEL, description="Language model: name, folder, URL or 'none'")
    model_timeout: float = Field(30, gt=0, le=1e6, description="Seconds to wait for the model")
    kind_encoder: str = Field(
        AUTO, description="Sentence encoder for unfamiliar things: name, folder, 'auto' or 'none'"
    )

    def kind_encoder_name(self) -> str | None:
        if self.kind_encoder.lower() == AUTO:
            return None if is_absent(self.model) else DEFAULT_KIND_ENCODER
        return None if is_absent(self.kind_encoder) else self.kind_encoder


class GrounderClientSettings(RuleSettings):
    grounder_timeout: float = Field(30, gt=0, description="Seconds to wait for a plan")


class StateSettings(Settings):
    state_folder: str = Field("", description="Where to keep what must survive a restart")

    def state_file(self, name: str) -> Path | None:
        folder = _path(self.state_folder)
        return folder and folder / f"{name}.sqlite"


class SceneGraphSettings(HomeSettings, StateSettings, SightSettings):
    memory: str = Field("", description="A file of experience, in place of the state folder's")
    memory_megabytes: float = Field(20, ge=1, le=2000, description="The oldest scenes make way")
    recalled_scenes: int = Field(3, ge=0, le=20, description="The most that a decision is given")
    recall_distance: float = Field(1, ge=0, le=2, description="How unlike a recalled scene may be")
    encoder_weights: str = Field("", description="A file from `train`, in place of the bundled one")
    encoder: str = Field(DEFAULT_ENCODER, description="Sentence encoder: name, folder or 'none'")

    def starting_point(self) -> Home:
        """With no home, all that it believes comes from observations."""
        if _path(self.home) or _path(self.problem):
            return self.as_first_known(super().starting_point())
        empty = State(Universe(self.pddl_domain(), ()), frozenset(), {})
        return Home(empty, newcomers=NewObjectDefaults.of(self.knowledge()))

    def weights_file(self) -> Path | None:
        return _path(self.encoder_weights)

    def memory_file(self) -> Path | None:
        return _path(self.memory) or self.state_file("memory")


class ReasonerSettings(GrounderClientSettings, ModelSettings, StateSettings):
    persona: str = Field(DEFAULT_PERSONA, description="A bundled persona, a file, or sentences")
    method: str = Field(DEFAULT_METHOD, description="How to decide: agenda, paper or a baseline")
    critics: str = Field("none", description="Installed critics to hear, separated by commas")
    critic_rounds: int = Field(3, ge=0, le=20, description="The most reviews of one decision")
    tolerance: float = Field(
        0.1, ge=0, description="What is clearly better, as a share of what one subgoal brings"
    )
    model_writes: bool = Field(False, description="The model writes whole agendas and requests")
    shows_consequences: bool = Field(True, description="The model is told what each option does")
    lookahead_minutes: float = Field(20, gt=0, le=240, description="How far an agenda reaches")
    search_tries: int = Field(3000, ge=0, le=10**6, description="Orders tried in each review")
    thinking_seconds: float = Field(1, ge=0, description="The time allowed for before a subgoal")


class GrounderSettings(RuleSettings):
    planner_timeout: float = Field(
        20, gt=0, le=1e6, description="Seconds that one goal may take to plan"
    )
    improve_seconds: float = Field(
        0, ge=0, description="Seconds spent on a large goal, for a cheaper plan"
    )
    planner_megabytes: int = Field(DEFAULT_MEGABYTES, gt=0, description="Memory that it may take")
    engine: str = Field(
        "auto", description="A unified-planning engine, or 'auto' to choose by need"
    )


class MonitorSettings(MonitorParameters, GrounderClientSettings, StateSettings, SightSettings):
    """The monitor's own parameters, and those that name its files."""

    start_time: Annotated[str, AfterValidator(_checked_time)] = Field(
        AUTO, description="The time of day at the start, as HH:MM, or 'auto' to ask the clock"
    )
    request: str = Field("", description="A request to take at the start: words, or a file")
    agree: bool = Field(False, description="Agree to the offer, if that request cannot be met")

    def first_request(self) -> RequestGoal | None:
        if self.request in ("", "none"):
            return None
        if _path(self.problem):
            raise InputError(Place("request"), "it needs a home, and not a PDDL problem")
        return replace(goal_for(self.request), agrees=self.agree)

    def start_seconds(self) -> float | None:
        return None if self.start_time == AUTO else seconds_since_midnight(self.start_time)

    def error_matrix(self) -> ErrorMatrix:
        return read_yaml(config_file(_path(self.config), "recovery.yaml")).parse(ErrorMatrix)


class LeaseSettings(HomeSettings):
    lease: float = Field(
        LEASE_SECONDS, ge=1, le=30, description="Seconds of the monitor's silence that stop a skill"
    )


class BridgeSettings(LeaseSettings, RuleSettings, StateSettings):
    robot: str = Field("", description="The robot file")


class PacedSettings(LeaseSettings, HouseholdSettings):
    seed: int = Field(0, description="Seeds events, durations and faults")
    speed: float = Field(
        DEFAULT_SPEED, gt=0, le=200, description="Simulated seconds per second, when not thinking"
    )


class GazeboSettings(PacedSettings):
    scenario: str = Field("", description="A file of disturbances")
    gui: bool = Field(False, description="Open Gazebo's window")
    film: str = Field("", description="A GIF file to write the run to")

    def scenario_file(self) -> Path | None:
        return _path(self.scenario)

    def film_file(self) -> Path | None:
        return _path(self.film)


class SimulatorSettings(PacedSettings):
    faults: float = Field(0, ge=0, le=1, description="The share of actions that fail")


class RobotSettings(SimulatorSettings, SightSettings):
    lasting: float = Field(0, ge=0, le=1, description="The share of those faults that last")
    fault_script: str = Field("", description="A file of faults that strike particular steps")

    def scripted_faults(self, universe: Universe) -> tuple[ScriptedFault, ...]:
        path = _path(self.fault_script)
        return read_fault_script(read_yaml(path), universe) if path else ()


class NarratorSettings(Settings):
    simulated: bool = Field(False, description="Take the results from the simulator")


class RecorderSettings(Settings):
    record: str = Field("", description="A new folder to write the bag to")
    split_megabytes: float = Field(100, ge=0.1, description="The size at which a split is closed")
    record_megabytes: float = Field(
        2000, ge=1, description="The most that the bag takes; the oldest splits make way"
    )

    def bag_folder(self) -> Path | None:
        return _path(self.record)


class PageSettings(Settings):
    page_address: str = Field(AUTO, description="Where to serve the page: [HOST:]PORT, or 'auto'")


class PlayerSettings(HomeSettings):
    bag: str = Field("", description="The bag to play")
    bag_namespace: str = Field(AUTO, description="The robot in it, or 'auto' for the first")
    robot: str = Field("", description="A robot file, whose facts are read from the bag's topics")
    speed: float = Field(DEFAULT_SPEED, gt=0, le=1e4, description="The bag's seconds per second")
    reasoner_timeout: float = Field(180, gt=0, description="Seconds to wait for a decision")

    def robot_file(self) -> Path | None:
        return _path(self.robot)
