"""The monitor's parameters and configuration."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ros_value_planner.files import AnyCase
from ros_value_planner.monitor.goals.errands_file import NO_ERRANDS, ErrandRecipes
from ros_value_planner.monitor.pause_topics import read_pause_topics
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.monitor.recovery.policy import RecoveryPolicy
from ros_value_planner.world.day.day_file import Day
from ros_value_planner.world.homes.loading import Sight
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner.world.search_places import SearchPlaces
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import HouseRules
from ros_value_planner.world.values.rules import NO_VALUES, Values
from ros_value_planner.world.waits import Waits


class Supervision(StrEnum):
    """What a person must approve before the robot does it."""

    NONE = auto()
    SUBGOALS = auto()
    STEPS = auto()


def _checked_pause_topics(text: str) -> str:
    read_pause_topics(text)
    return text


class MonitorParameters(BaseModel):
    """The ROS parameters that only the monitor has. To add one, add a field here."""

    model_config = ConfigDict(frozen=True)

    minutes: float = Field(
        0,
        ge=0,
        description="Minutes of robot time after which the run ends. With 0, it never ends.",
    )
    reasoner_timeout: float = Field(180, gt=0, description="Seconds to wait for a decision.")
    effect_timeout: float = Field(
        5, gt=0, description="Seconds to wait until the effects of a step are observed."
    )
    skill_timeout_factor: float = Field(
        3, ge=1, description="A skill's deadline, as a multiple of its expected duration."
    )
    skill_timeout_margin: float = Field(
        30, ge=0, description="Seconds added to each skill's deadline."
    )
    judge_timeout: float = Field(
        3, ge=0, description="Seconds to wait for the model to rank the remedies for a failure."
    )
    stop_timeout: float = Field(
        30, gt=0, description="Seconds that a cancelled skill has to stop. Then the monitor pauses."
    )
    restart_timeout: float = Field(
        120,
        gt=0,
        description="Seconds to wait for a lost scene_graph or robot. Then the monitor pauses.",
    )
    answer_timeout: float = Field(
        30, ge=0, description="Seconds to wait for a person's help. With 0, the robot never asks."
    )
    approval_timeout: float = Field(
        300, gt=0, description="Seconds to wait for a person's approval."
    )
    recoveries_per_step: int = Field(
        4, ge=0, le=1000, description="Recoveries allowed in a subgoal, for each step of its plan."
    )
    supervise: Annotated[Supervision, AnyCase] = Field(
        Supervision.NONE, description="What a person must approve: none, subgoals or steps."
    )
    battery_reserve: float = Field(
        0.1, ge=0, lt=1, description="The battery level at which the robot stops work to recharge."
    )
    hazards_interrupt: bool = Field(
        True, description="Whether a hazard interrupts other work. If not, the persona decides."
    )
    pause_topics: Annotated[str, AfterValidator(_checked_pause_topics)] = Field(
        "", description="Topics that pause the robot, separated by commas."
    )
    start_paused: bool = Field(False, description="Whether the robot waits for `resume` to start.")
    launch_id: str = Field(
        "",
        description="A name for this launch. A monitor that is respawned in the same launch "
        "ignores start_paused.",
    )
    awaits_capabilities: bool = Field(
        False, description="Whether to wait for the robot's capabilities before starting."
    )
    patrol_minutes: float = Field(
        20, ge=0, description="Minutes between rounds of the home, if sight is 'room'. 0 is never."
    )
    search_minutes: float = Field(
        10, ge=0, description="Minutes to search for the things that a subgoal needs. 0 is never."
    )
    weighs_travel: bool = Field(
        True, description="Whether a search counts travel time, and not only the likeliest place."
    )
    interleaves: bool = Field(
        True, description="Whether the robot does other work while an appliance runs."
    )
    late_seconds: float = Field(
        30, ge=0, description="Seconds by which the robot may plan to return late to an appliance."
    )
    loop_laps: int = Field(
        2,
        ge=0,
        le=100,
        description="How often work may be repeated without progress. 0 turns loop detection off.",
    )
    max_adjustments: int = Field(
        2, ge=0, description="How many failed subgoals in a row are sent back to the reasoner."
    )
    learns: bool = Field(
        True, description="Whether the robot learns what the household wants from its reactions."
    )
    ends_with_request: bool = Field(
        False, description="Whether the run ends as soon as no request is open."
    )


@dataclass(frozen=True, kw_only=True)
class MonitorConfig:
    """The monitor's parameters, and the contents of its files. Nothing here changes in a run."""

    parameters: MonitorParameters
    # The next two are parameters that other nodes have too.
    sight: Sight
    grounder_timeout: float
    domain: Domain
    house_rules: HouseRules
    safety_rules: SafetyRules
    error_matrix: ErrorMatrix
    recovery_policy: RecoveryPolicy
    spots: SearchPlaces
    # The rest describes a home. A PDDL task has the defaults.
    values: Values = NO_VALUES
    errands: ErrandRecipes = NO_ERRANDS
    request_settings: RequestSettings | None = None
    # The actions that only wait for an appliance.
    waits: tuple[str, ...] = ()
    words: Vocabulary | None = None
    day: Day = field(default_factory=Day)
    # With a task, the whole run is this one goal, and no reasoner is needed.
    task: Subgoal | None = None

    @property
    def robot_in(self) -> str:
        """The predicate that says which room the robot is in."""
        return self.words.robot_in if self.words else ""

    @cached_property
    def waits_left_running(self) -> Waits:
        """The waits during which the robot may do other work."""
        if self.parameters.interleaves and not self.domain.is_temporal:
            return Waits(self.waits, self.domain)
        return Waits((), self.domain)
