"""Messages about a person's requests: reading them, scheduling them and their status.

Their times are on the household's clock: seconds since the midnight before the run began.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.messages.standing_orders import StandingOrder
from ros_value_planner.world.facts import Amounts, Fact
from ros_value_planner.world.requests.model import Constraint, Request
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
    ANSWERED = auto()
    STANDING = auto()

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
    speaker: str = ""
    # The household's time at the stamp, and the date then, as YYYY-MM-DD.
    clock: float = 0.0
    date: str = ""
    # The standing order that this is a firing of, or that it has given if its phase is STANDING.
    order_id: str = ""

    @property
    def is_firing(self) -> bool:
        return bool(self.order_id) and self.phase is not Phase.STANDING


@dataclass(frozen=True)
class RequestReport:
    """The feedback and the result of the `request` action."""

    status: RequestStatus


@dataclass(frozen=True)
class CancelRequest:
    """The request of `cancel_request`. An empty id cancels all open requests."""

    id: str = ""


@dataclass(frozen=True)
class Deed:
    """One goal that the robot has worked on. `clock` is the time at which it ended."""

    clock: float
    description: str
    # The objects that its goal names.
    things: tuple[str, ...]
    succeeded: bool


class FollowUp(StrEnum):
    """How some words relate to the speaker's last request."""

    NONE = ""
    CHANGES = auto()
    AGREES = auto()
    WITHDRAWS = auto()


@dataclass(frozen=True)
class ReadRequest:
    """The request of `read_request`, which turns words into subtasks and constraints."""

    # The scene has its origins, and its stamp is the present time on the clock of their stamps.
    scene: Scene
    clock: float
    request: Request
    choices: tuple[str, ...] = ()
    speaker: str = ""
    # Today's date at `clock`, as YYYY-MM-DD.
    date: str = ""
    # The words of this speaker's last request and of its follow-ups so far, oldest first.
    earlier: tuple[str, ...] = ()
    # What the robot has done, oldest first.
    deeds: tuple[Deed, ...] = ()
    # The standing orders that are active.
    orders: tuple[StandingOrder, ...] = ()
    # The words are the task of a standing order that is due.
    is_firing: bool = False


@dataclass(frozen=True)
class ReadResponse:
    """The response of `read_request`."""

    # After a follow-up that changes or agrees, this is the whole request as it now stands.
    request: Request
    refusal: str = ""
    model_calls: tuple[ModelCall, ...] = ()
    # The answer to a question. Nothing is to be done.
    answer: str = ""
    # A question such as "Shall I wipe table_1?". Nothing is done unless the speaker agrees.
    confirmation: str = ""
    follow_up: FollowUp = FollowUp.NONE
    # The ids of the standing orders that the words withdraw.
    withdraws: tuple[str, ...] = ()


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
    # The date at `clock`, as YYYY-MM-DD.
    date: str = ""


@dataclass(frozen=True)
class CoordinateRequest:
    """The request of `coordinate`, which schedules all open requests together."""

    situation: Situation
    clock: float
    requests: tuple[RequestStatus, ...]
    held: Forest = field(default_factory=Forest)
    date: str = ""
    # What the robot does before any request, in order.
    urgent: tuple[Subgoal, ...] = ()
    # The prohibitions of standing orders. They are never relaxed.
    lasting: tuple[Constraint, ...] = ()


@dataclass(frozen=True)
class CoordinateResponse:
    """The response of `coordinate`. `relaxed` has the requests after the cheapest concession."""

    forest: Forest
    relaxed: tuple[Request, ...] = ()
