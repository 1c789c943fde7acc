"""What the monitor writes down before each step, to go on from if it is killed or stopped."""

from dataclasses import dataclass, field

from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.requests.store import RequestStore
from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.subgoals import Subgoal


@dataclass(frozen=True)
class Sent:
    """A step that has gone to the robot, and how to tell whether it was carried out."""

    id: str
    index: int
    step: Step
    parameters: Amounts
    time: float
    changes: tuple[Literal, ...]
    # The quantities that it should move, as they were.
    levels: tuple[tuple[Fact, float], ...]
    # Where what it moves was, and a pattern for anywhere that it may be.
    departures: tuple[tuple[Fact, Fact], ...]
    has_failed: bool = False


@dataclass(frozen=True)
class Absence:
    """From a subgoal whose wait goes on by itself."""

    step: Fact
    due: float
    back: tuple[Literal, ...]


@dataclass(frozen=True)
class PursuitProgress:
    subgoal: Subgoal
    decision_id: str
    steps: tuple[Step, ...]
    done: tuple[int, ...]
    unsettled: tuple[Sent, ...]
    # A file of an earlier release has no origin, which is then told from the rest.
    origin: GoalOrigin | None = None
    severity: float = 0.0


@dataclass(frozen=True)
class Account:
    gains: Amounts
    losses: Amounts
    tallies: Amounts
    course: tuple[Subgoal, ...]
    appraisals: tuple[Appraisal, ...]
    set_aside: tuple[tuple[Subgoal, float], ...]


@dataclass(frozen=True)
class Progress:
    stamp: float
    started_at: float
    task: Subgoal | None
    account: Account
    # The one in hand is last.
    pursuits: tuple[PursuitProgress, ...]
    left_running: tuple[tuple[PursuitProgress, Absence], ...] = ()
    docket: RequestStore = field(default_factory=RequestStore)
    # The hobs and taps that the robot has turned on.
    turned_on: tuple[Fact, ...] = ()
    # The household's clock at the stamp. The times of requests are on that clock.
    clock: float | None = None
    # If so, the run was stopped cleanly, and only its requests and what it left on are kept.
    has_ended: bool = False
