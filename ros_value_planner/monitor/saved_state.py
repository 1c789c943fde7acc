"""The format of the monitor's state file.

The names of the fields are the keys in users' files, so they must not change. A new field needs a
default, for the files of earlier releases.
"""

import datetime
from dataclasses import dataclass, field

from ros_value_planner.messages.decisions import Appraisal
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.messages.requests import Forest
from ros_value_planner.monitor.execution.sent_step import SentStep
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.subgoals import REQUESTED, Subgoal
from ros_value_planner.world.waits import RunningWait


@dataclass(frozen=True)
class ApplianceWait:
    """A running wait that the robot has left, with the place that it must return to."""

    step: Fact
    # The robot time at which the wait should end.
    due: float
    back: tuple[Literal, ...]

    @property
    def running(self) -> RunningWait:
        return RunningWait(self.step, self.due)


@dataclass(frozen=True)
class SavedGoal:
    """An active goal, with its plan."""

    subgoal: Subgoal
    decision_id: str
    steps: tuple[Step, ...]
    # The indices of the steps that have succeeded.
    done: tuple[int, ...]
    # The steps that were sent, and whose outcome is not yet known.
    unsettled: tuple[SentStep, ...]
    origin: GoalOrigin = GoalOrigin.NONE
    severity: float = 0.0
    is_cancelled: bool = False

    def known_origin(self, is_task: bool) -> GoalOrigin:
        """Return the origin. The first release did not save it, but named it in the rule."""
        if self.origin:
            return self.origin
        if self.decision_id:
            return GoalOrigin.TASK if is_task else GoalOrigin.DECISION
        by_rule = {
            REQUESTED: GoalOrigin.REQUEST,
            Errand.RECHARGE: GoalOrigin.RESERVE,
            Errand.PUT_DOWN: GoalOrigin.PUT_DOWN,
            Errand.PATROL: GoalOrigin.PATROL,
            Errand.DOCK: GoalOrigin.DOCK,
        }
        return by_rule.get(self.subgoal.rule, GoalOrigin.HAZARD)


@dataclass(frozen=True)
class SavedAccount:
    """The ledger's totals, and what is left of the latest decision."""

    gains: Amounts
    losses: Amounts
    tallies: Amounts
    course: tuple[Subgoal, ...]
    appraisals: tuple[Appraisal, ...]
    # Each goal that is set aside, with the time until which it is.
    set_aside: tuple[tuple[Subgoal, float], ...]


@dataclass(frozen=True)
class SavedRequests:
    """The contents of the request store."""

    commissions: list[AcceptedRequest] = field(default_factory=list)
    forest: Forest = field(default_factory=Forest)
    count: int = 0


@dataclass(frozen=True)
class SavedState:
    """What the monitor writes before each step, so that it can go on if it is killed or stopped."""

    stamp: float
    started_at: float
    task: Subgoal | None
    account: SavedAccount
    # The active goals. The current one is last.
    pursuits: tuple[SavedGoal, ...]
    left_running: tuple[tuple[SavedGoal, ApplianceWait], ...] = ()
    docket: SavedRequests = field(default_factory=SavedRequests)
    # The hobs and taps that the robot has turned on.
    turned_on: tuple[Fact, ...] = ()
    # The household's time at the stamp.
    clock: float | None = None
    # Whether the run stopped cleanly. Then only `docket`, `turned_on` and the time are used again.
    has_ended: bool = False
    must_put_down: bool = False
    must_dock: bool = False
    # The date at the stamp.
    date: datetime.date | None = None
