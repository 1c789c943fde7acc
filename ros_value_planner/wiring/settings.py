"""Each node's settings. Under ROS they are its parameters."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from ros_value_planner.files import Document, user_path
from ros_value_planner.world.knowledge import Knowledge, load_domain, load_knowledge
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.reader import Problem, read_problem

DEFAULT_HOME = "five_rooms"
DEFAULT_PERSONA = "balanced"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_SPEED = 30.0
DEFAULT_MEGABYTES = 2000


def _path(setting: str) -> Path | None:
    """A launch argument cannot be empty, so "none" says the same."""
    return None if setting in ("", "none") else user_path(setting)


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
        return load_domain(_path(self.config), _path(self.domain))

    def knowledge(self) -> Knowledge:
        return load_knowledge(_path(self.config), _path(self.domain))

    def task(self) -> Problem | None:
        path = _path(self.problem)
        return read_problem(path, self.pddl_domain()) if path else None


class HomeSettings(DomainSettings):
    home: str = Field(
        DEFAULT_HOME, description="A bundled home, a home file or a VirtualHome graph"
    )


class GrounderClientSettings(DomainSettings):
    grounder_timeout: float = Field(30, gt=0, description="Seconds to wait for a plan")


class SceneGraphSettings(HomeSettings):
    encoder: str = Field(DEFAULT_ENCODER, description="Sentence encoder: name, folder or 'none'")


class ReasonerSettings(GrounderClientSettings):
    persona: str = Field(DEFAULT_PERSONA, description="A bundled persona or a persona file")
    model: str = Field(DEFAULT_MODEL, description="Language model: name, folder or 'none'")
    model_timeout: float = Field(30, gt=0, description="Seconds to wait for the model")
    tolerance: float = Field(
        0.1, ge=0, le=1, description="How far below the best rate the model's proposal may be"
    )


class GrounderSettings(DomainSettings):
    planner_timeout: float = Field(
        20, gt=0, le=1e6, description="Seconds that one goal may take to plan"
    )
    planner_megabytes: int = Field(DEFAULT_MEGABYTES, gt=0, description="Memory that it may take")
    engine: str = Field(
        "auto", description="A unified-planning engine, or 'auto' to choose by need"
    )


class MonitorSettings(GrounderClientSettings):
    minutes: float = Field(0, ge=0, description="Robot time after which to stop; 0 for never")
    reasoner_timeout: float = Field(180, gt=0, description="Seconds to wait for a decision")
    effect_timeout: float = Field(
        5, gt=0, description="Seconds to wait to observe a step's effects"
    )
    skill_timeout_factor: float = Field(
        3, ge=1, description="A skill may take this multiple of its expected duration"
    )
    skill_timeout_margin: float = Field(30, ge=0, description="and this many seconds more")
    max_replans: int = Field(3, ge=0, description="New plans to try before a subgoal fails")


class RobotSettings(HomeSettings):
    seed: int = Field(0, description="Seeds events and durations")
    speed: float = Field(
        DEFAULT_SPEED, gt=0, le=200, description="Simulated seconds per second, when not thinking"
    )


class NarratorSettings(Settings):
    simulated: bool = Field(False, description="Take the results from the simulator")
