"""Messages between the planner and a robot: skills, capabilities and simulation reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.world.facts import Amounts, Fact, Literal, Quantities, Step


class Part(StrEnum):
    BASE = auto()
    ARM = auto()
    GRIPPER = auto()


@dataclass(frozen=True)
class Limit:
    action: str
    parameter: str = ""
    objects: tuple[str, ...] = ()
    needs: str = ""
    why: str = ""
    other_parameter: str = ""
    other_objects: tuple[str, ...] = ()


@dataclass(frozen=True)
class SilentSensor:
    source: str
    subject: Fact


@dataclass(frozen=True)
class Capabilities:
    stamp: float = 0.0
    limits: tuple[Limit, ...] = ()
    deadlines: Amounts = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    silent: tuple[SilentSensor, ...] = ()


@dataclass(frozen=True)
class SimulationReport:
    stamp: float
    objects: int
    gains: Amounts
    losses: Amounts
    facts: tuple[Fact, ...]
    quantities: Quantities
    news: str = ""
    final: bool = False
    fault: str = ""
    skill_id: str = ""


@dataclass(frozen=True)
class SkillGoal:
    id: str
    step: Step
    parameters: Amounts = field(default_factory=dict)


@dataclass(frozen=True)
class SkillFeedback:
    progress: float


@dataclass(frozen=True)
class SkillResult:
    success: bool
    detail: str
    stamp: float
    part: str = ""
    refused: bool = False
    alarm: str = ""
    interrupted: bool = False
    error: ErrorType = ErrorType.NONE
    assumed: tuple[Literal, ...] = ()


@dataclass(frozen=True)
class RobotCall:
    stamp: float
    skill_id: str
    kind: str
    name: str
    type: str
    request: str
    result: str = ""
    dry_run: bool = False


@dataclass(frozen=True)
class ForeignMessage:
    """A request or a reply of somebody else's type. It has no interface of its own."""

    fields: Mapping[str, Any]
    goal_name: str = ""
    # How an action's goal ended.
    status: str = "succeeded"
