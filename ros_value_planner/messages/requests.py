"""Messages about a person's requests: reading them, scheduling them and their status.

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

# A timetable allows this multiple of each step's cost, unless only the plain cost would fit.
CAUTIOUS_PACE = 1.15


class Phase(StrEnum):
    """How far a request has got, or how it ended."""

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
        """Whether the request has ended."""
        return self not in (Phase.READING, Phase.UNDERSTOOD, Phase.WORKING, Phase.KEEPING)


@dataclass(frozen=True)
class RequestStatus:
    """A request, its phase, and its progress."""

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
class RequestReport:
    """The feedback and the result of the `request` action."""

    status: RequestStatus


@dataclass(frozen=True)
class CancelRequest:
    """The request of `cancel_request`. An empty id cancels all open requests."""

    id: str = ""


@dataclass(frozen=True)
class ReadRequest:
    """The request of `read_request`, which turns words into subtasks and constraints."""

    scene: Scene
    clock: float
    request: Request
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadResponse:
    """The response of `read_request`."""

    request: Request
    refusal: str = ""
    is_safe_in_part: bool = False
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class Stage:
    """One part of a subplan, with its start and end in the timetable."""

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
    """One node of a subtask's behaviour tree."""

    name: str
    depth: int
    status: str
    note: str


@dataclass(frozen=True)
class Tree:
    """The behaviour tree of one subtask, and the subplan that it chose."""

    subtask: str
    nodes: tuple[TreeNode, ...]
    chosen: str


@dataclass(frozen=True)
class Feedback:
    """A demand that the coordinator made of one tree, and the tree's answer."""

    round: int
    violation: str
    tree: str
    demand: str
    answer: str


@dataclass(frozen=True)
class Concession:
    """A change to the requests that would resolve a conflict, and its cost."""

    says: str
    cost: float


@dataclass(frozen=True)
class Forest:
    """The result of scheduling all open requests: a timetable, or why there is none."""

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
class CoordinateRequest:
    """The request of `coordinate`, which schedules all open requests together."""

    situation: Situation
    clock: float
    requests: tuple[RequestStatus, ...]
    held: Forest = field(default_factory=Forest)


@dataclass(frozen=True)
class CoordinateResponse:
    """The response of `coordinate`. `relaxed` has the requests after the cheapest concession."""

    forest: Forest
    relaxed: tuple[Request, ...] = ()
