"""The records of requests, as records.py has the rest.

Their times are on the household's clock: seconds since the midnight before the run began.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.requests.model import Request
from ros_value_planner.world.subgoals import Subgoal


class Phase(StrEnum):
    NONE = ""
    READING = auto()
    UNDERSTOOD = auto()
    WORKING = auto()
    KEEPING = auto()
    MET = auto()
    NOT_MET = auto()
    CANCELLED = auto()
    UNCLEAR = auto()
    REFUSED = auto()
    CONFLICT = auto()
    UNDECIDED = auto()
    FEASIBLE = auto()

    @property
    def is_final(self) -> bool:
        return self not in (Phase.READING, Phase.UNDERSTOOD, Phase.WORKING, Phase.KEEPING)


@dataclass(frozen=True)
class RequestStatus:
    stamp: float
    request: Request
    phase: Phase
    detail: str = ""
    begun: tuple[str, ...] = ()
    done: tuple[str, ...] = ()
    used: Amounts = field(default_factory=dict)
    unmet: tuple[str, ...] = ()
    conflict: tuple[str, ...] = ()
    offer: str = ""
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class Stage:
    subtask: str
    subplan: str
    subgoal: Subgoal
    things: tuple[str, ...]
    steps: tuple[Fact, ...]
    is_wait: bool
    start: float
    end: float


@dataclass(frozen=True)
class TreeNode:
    name: str
    depth: int
    status: str
    note: str


@dataclass(frozen=True)
class Tree:
    subtask: str
    nodes: tuple[TreeNode, ...]
    chosen: str


@dataclass(frozen=True)
class Feedback:
    round: int
    violation: str
    tree: str
    demand: str
    answer: str


@dataclass(frozen=True)
class Concession:
    says: str
    cost: float


@dataclass(frozen=True)
class Forest:
    stamp: float = 0.0
    clock: float = 0.0
    cause: str = ""
    trees: tuple[Tree, ...] = ()
    feedback: tuple[Feedback, ...] = ()
    rounds: int = 0
    stages: tuple[Stage, ...] = ()
    uses: Amounts = field(default_factory=dict)
    has_slack: bool = False
    fault: str = ""
    is_cut_short: bool = False
    is_forbidden: bool = False
    conflict: tuple[str, ...] = ()
    concessions: tuple[Concession, ...] = ()


@dataclass(frozen=True)
class RequestReport:
    status: RequestStatus


@dataclass(frozen=True)
class CancelRequest:
    id: str = ""


@dataclass(frozen=True)
class ReadRequest:
    scene: Scene
    clock: float
    request: Request
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadResponse:
    request: Request
    refusal: str = ""
    is_safe_in_part: bool = False
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class CoordinateRequest:
    situation: Situation
    clock: float
    requests: tuple[RequestStatus, ...]
    held: Forest = field(default_factory=Forest)


@dataclass(frozen=True)
class CoordinateResponse:
    forest: Forest
    relaxed: tuple[Request, ...] = ()


# Steps are taken to last this much longer than they cost, unless only their cost would fit.
CAUTIOUS_PACE = 1.15
