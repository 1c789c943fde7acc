"""Every topic, service and action. Names are relative to the nodes' namespace."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ros_value_planner.messages import records

M = TypeVar("M")
Q = TypeVar("Q")
R = TypeVar("R")
F = TypeVar("F")


@dataclass(frozen=True)
class Topic(Generic[M]):
    name: str
    record: type[M]
    depth: int
    latched: bool = True


@dataclass(frozen=True)
class Service(Generic[Q, R]):
    name: str
    interface: str
    request: type[Q]
    response: type[R]


@dataclass(frozen=True)
class Action(Generic[Q, R, F]):
    name: str
    interface: str
    request: type[Q]
    response: type[R]
    feedback: type[F]
    succeeded: Callable[[R], bool]


Callee = Service[Any, Any] | Action[Any, Any, Any]

# Not latched, so that any sensor's publisher matches.
OBSERVATIONS = Topic("observations", records.Observation, 100, latched=False)
SCENE = Topic("scene", records.Scene, 1)
SCENE_EMBEDDING = Topic("scene_embedding", records.SceneEmbedding, 1)
DECISIONS = Topic("decisions", records.Decision, 20)
PLAN = Topic("plan", records.Plan, 1)
EVENTS = Topic("events", records.ExecutionEvent, 500)
MONITOR_STATUS = Topic("monitor_status", records.MonitorStatus, 1)
LEDGER = Topic("value_ledger", records.ValueLedger, 1)
FALLBACKS = Topic("fallbacks", records.Fallback, 100)
SIMULATION_REPORT = Topic("simulation/report", records.SimulationReport, 20)

UPDATE_BELIEF = Service(
    "update_belief", "UpdateBelief", records.BeliefUpdate, records.BeliefReceipt
)
GROUND = Service("ground_subgoal", "GroundSubgoal", records.GroundRequest, records.Grounding)
ADJUST = Service("adjust_subgoal", "AdjustSubgoal", records.AdjustRequest, records.Decided)

DELIBERATE = Action(
    "deliberate",
    "Deliberate",
    records.DeliberateGoal,
    records.Decided,
    records.DeliberateFeedback,
    succeeded=lambda _: True,
)
SKILL = Action(
    "skill",
    "Skill",
    records.SkillGoal,
    records.SkillResult,
    records.SkillFeedback,
    succeeded=lambda result: result.success,
)
