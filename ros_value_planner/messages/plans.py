"""Messages about plans: the request to the grounder, its answer, and the running plan."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.messages.robot import Limit
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Restriction


@dataclass(frozen=True)
class GroundRequest:
    """The request of the `ground_subgoal` service: a goal to plan for, and its constraints."""

    scene: Scene
    goal: tuple[Literal, ...]
    condition: str = ""
    time_of_day: float = 0.0
    avoid: tuple[Fact, ...] = ()
    limits: tuple[Limit, ...] = ()
    restrictions: tuple[Restriction, ...] = ()


class Verdict(StrEnum):
    """Whether the grounder found a plan, or why it did not."""

    SOLVED = auto()
    UNSOLVABLE = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    UNSUPPORTED = auto()
    INVALID_GOAL = auto()
    FORBIDDEN = auto()
    PLANNER_FAILED = auto()


@dataclass(frozen=True)
class GroundResponse:
    """The response of the `ground_subgoal` service: a plan, or why there is none."""

    verdict: Verdict
    steps: tuple[Step, ...] = ()
    detail: str = ""
    objects_used: int = 0
    engine: str = ""


@dataclass(frozen=True)
class PlannerCall:
    """A record of one goal that was given to the grounder, and of its answer."""

    stamp: float
    goal: tuple[Literal, ...]
    condition: str
    verdict: Verdict
    steps: tuple[Step, ...]
    detail: str
    engine: str
    seconds: float

    @classmethod
    def of(
        cls, request: GroundRequest, answer: GroundResponse, stamp: float, seconds: float
    ) -> "PlannerCall":
        return cls(
            stamp=stamp,
            goal=request.goal,
            condition=request.condition,
            verdict=answer.verdict,
            steps=answer.steps,
            detail=answer.detail,
            engine=answer.engine,
            seconds=seconds,
        )


@dataclass(frozen=True)
class CausalLink:
    """A condition that one step makes true and a later step needs. Steps count from 1."""

    condition: str
    supplier: int
    consumer: int


@dataclass(frozen=True)
class Plan:
    """The plan that is being executed."""

    stamp: float
    subgoal: Subgoal
    steps: tuple[Step, ...]
    links: tuple[CausalLink, ...] = ()
