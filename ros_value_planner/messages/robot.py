"""Messages between the planner and a robot: skills, capabilities and simulation reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.world.facts import Amounts, Fact, Literal, Quantities, Step


@dataclass(frozen=True)
class SkillGoal:
    """The goal of the `skill` action: one step for the robot to carry out."""

    id: str
    step: Step
    parameters: Amounts = field(default_factory=dict)


@dataclass(frozen=True)
class SkillFeedback:
    """The feedback of the `skill` action: its progress, from 0 to 1."""

    progress: float


class Part(StrEnum):
    """The part of the robot that carried out a skill, or failed in it."""

    BASE = auto()
    ARM = auto()
    GRIPPER = auto()


@dataclass(frozen=True)
class SkillResult:
    """The result of the `skill` action, with optional details that help to diagnose a failure."""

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
    """A record of one call to the robot: a skill, or a call that a skill made."""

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
    """A request or reply whose ROS type is from another package, as a dictionary."""

    fields: Mapping[str, Any]
    goal_name: str = ""
    # How an action's goal ended.
    status: str = "succeeded"


@dataclass(frozen=True)
class Limit:
    """An action that the robot cannot do, either at all or with certain objects."""

    action: str
    parameter: str = ""
    objects: tuple[str, ...] = ()
    needs: str = ""
    why: str = ""
    other_parameter: str = ""
    other_objects: tuple[str, ...] = ()


@dataclass(frozen=True)
class SilentSensor:
    """A sensor that has sent nothing for too long."""

    source: str
    subject: Fact


@dataclass(frozen=True)
class Capabilities:
    """The robot's limits and deadlines, and the servers and sensors that it is missing."""

    stamp: float = 0.0
    limits: tuple[Limit, ...] = ()
    deadlines: Amounts = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    silent: tuple[SilentSensor, ...] = ()


@dataclass(frozen=True)
class SimulationReport:
    """The simulator's true state and gains, for scoring. No planner node reads it."""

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
