"""All that the monitor is configured with."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.execution.error_matrix import ErrorMatrix
from ros_value_planner.execution.safety import Safety
from ros_value_planner.execution.strategy import Policy
from ros_value_planner.messages.records import Subgoal
from ros_value_planner.reasoning.requests.terms import Terms
from ros_value_planner.safety.rules import SafetyRules
from ros_value_planner.values.house_rules import HouseRules
from ros_value_planner.values.rules import Values
from ros_value_planner.world.homes.unseen import Sight
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.spots import NO_SPOTS, Spots


class Supervision(StrEnum):
    NONE = auto()
    SUBGOALS = auto()
    STEPS = auto()


@dataclass(frozen=True)
class Limits:
    """Each is the parameter of its name."""

    reasoner_timeout: float
    grounder_timeout: float
    effect_timeout: float
    skill_timeout_factor: float
    skill_timeout_margin: float
    stop_timeout: float
    restart_timeout: float
    answer_timeout: float
    approval_timeout: float
    recoveries_per_step: int
    max_adjustments: int
    battery_reserve: float
    hazards_interrupt: bool
    supervise: Supervision
    sight: Sight
    patrol_minutes: float
    search_minutes: float
    weighs_travel: bool
    interleaves: bool
    late_seconds: float
    loop_laps: int


@dataclass(frozen=True)
class Charter:
    domain: Domain
    values: Values
    house_rules: HouseRules
    safety_rules: SafetyRules
    matrix: ErrorMatrix
    policy: Policy
    safety: Safety
    limits: Limits
    # With a task, the run is that one goal, and no reasoner is needed.
    task: Subgoal | None = None
    spots: Spots = NO_SPOTS
    # The actions that can be left running, and the predicate that says where the robot is.
    waits: tuple[str, ...] = ()
    robot_in: str = ""
    # None for a task, which takes no requests.
    terms: Terms | None = None
