"""Messages about plans: the request to the grounder, its answer, and the running plan."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.messages.robot import Limit
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Restriction


class Verdict(StrEnum):
    SOLVED = auto()
    UNSOLVABLE = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    UNSUPPORTED = auto()
    INVALID_GOAL = auto()
    FORBIDDEN = auto()
    PLANNER_FAILED = auto()


@dataclass(frozen=True)
class CausalLink:
    condition: str
    supplier: int
    consumer: int


@dataclass(frozen=True)
class Plan:
    stamp: float
    subgoal: Subgoal
    steps: tuple[Step, ...]
    links: tuple[CausalLink, ...] = ()


@dataclass(frozen=True)
class PlannerCall:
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
        cls, request: "GroundRequest", answer: "GroundResponse", stamp: float, seconds: float
    ) -> "PlannerCall":
        said = answer.verdict, answer.steps, answer.detail, answer.engine
        return cls(stamp, request.goal, request.condition, *said, seconds)


@dataclass(frozen=True)
class GroundRequest:
    scene: Scene
    goal: tuple[Literal, ...]
    condition: str = ""
    time_of_day: float = 0.0
    avoid: tuple[Fact, ...] = ()
    limits: tuple[Limit, ...] = ()
    restrictions: tuple[Restriction, ...] = ()


@dataclass(frozen=True)
class GroundResponse:
    verdict: Verdict
    steps: tuple[Step, ...] = ()
    detail: str = ""
    objects_used: int = 0
    engine: str = ""
