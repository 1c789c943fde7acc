"""The executive's state, and how it is saved for a restart."""

import itertools
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.execution import GoalOrigin
from ros_value_planner.messages.requests import Forest
from ros_value_planner.monitor.accounts import SetAsideGoals, ValueAccount
from ros_value_planner.monitor.belief import Belief, RunClock
from ros_value_planner.monitor.deeds import DeedLog
from ros_value_planner.monitor.requests.store import RequestStore
from ros_value_planner.monitor.safety.switches import Switches
from ros_value_planner.monitor.saved_state import (
    ApplianceWait,
    SavedAccount,
    SavedRequests,
    SavedState,
)
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.preferences import Preference

if TYPE_CHECKING:
    from ros_value_planner.monitor.goals.active_goal import ActiveGoal, FailedGoal


@dataclass
class ExecutiveState:
    """All that the executive's handlers share. A handler reads it to see whether it has work."""

    # The current goal is last. Each of the others was interrupted by the one after it.
    goals: list["ActiveGoal"] = field(default_factory=list)
    # Goals that wait for an appliance while the robot does other work.
    waiting: dict["ActiveGoal", ApplianceWait] = field(default_factory=dict)
    # Goals that a person has cancelled, and that the executive has not yet ended.
    cancelled: list["ActiveGoal"] = field(default_factory=list)
    # The subgoals that follow the current one in the latest agenda.
    course: tuple[Subgoal, ...] = ()
    # A goal has ended, and may have left something in the robot's hand.
    must_put_down: bool = False
    # A question for help went unanswered, so the robot docks when it has nothing else to do.
    must_dock: bool = False

    # What the robot has learnt about the household. The learner saves what this is drawn from.
    preferences: tuple[Preference, ...] = ()

    # The last two are not saved. After a restart, a failed goal is still set aside.
    # Failed goals that have yet to be escalated, by the number of goals that they had interrupted.
    failure_by_depth: dict[int, "FailedGoal"] = field(default_factory=dict)
    is_finished: bool = False

    @property
    def current(self) -> "ActiveGoal | None":
        return self.goals[-1] if self.goals else None

    def has_goal_from(self, origin: GoalOrigin) -> bool:
        return any(goal.origin is origin for goal in self.goals)

    def first_urgent_goal(self) -> "ActiveGoal | None":
        return next((goal for goal in self.goals if goal.origin.is_urgent), None)

    def goal_to_cancel(self) -> "ActiveGoal | None":
        """Return the goal that a cancel is meant for.

        That is never an urgent goal or a part of one, but the goal that it has interrupted.
        """
        ordinary = list(itertools.takewhile(lambda goal: not goal.origin.is_urgent, self.goals))
        candidates = (*reversed(ordinary), *self.waiting)
        return next((goal for goal in candidates if goal not in self.cancelled), None)


@dataclass(kw_only=True)
class StateSaver:
    """Writes the executive's state, and the records that go with it, to the state file."""

    checkpoint: Checkpoint[SavedState | None]
    bus: Bus
    task: Subgoal | None
    clock: RunClock
    state: ExecutiveState
    belief: Belief
    account: ValueAccount
    set_aside: SetAsideGoals
    requests: RequestStore
    switches: Switches
    deeds: DeedLog
    _is_closed: bool = field(default=False, init=False)

    def save(self) -> None:
        if not self._is_closed:
            self.checkpoint.save(self._snapshot, self.bus.report_fallback)

    def close(self) -> None:
        """Save for the last time. It is kept only for requests, lit hobs or taps, and deeds."""
        self._is_closed = True
        self.requests.forest = Forest()
        # The times of the deeds mean nothing without the clock that is saved here.
        is_worth_keeping = self.requests.all or self.switches.turned_on or self.deeds
        last = replace(self._snapshot(), has_ended=True) if is_worth_keeping else None
        self.checkpoint.save(lambda: last, self.bus.report_fallback)

    def restore_records(self, saved: SavedState) -> None:
        """Restore all but the goals, for a run that goes on after a crash."""
        account = saved.account
        self.account.ledger.carry_over(account.gains, account.losses, account.tallies)
        self.belief.assume(account.appraisals)
        self.account.count_findings()
        self.set_aside.restore(account.set_aside)
        self.state.course = account.course
        self.state.must_put_down = saved.must_put_down
        self.state.must_dock = saved.must_dock

    def _snapshot(self) -> SavedState:
        state = self.state
        ledger = self.account.ledger
        return SavedState(
            stamp=self.bus.now(),
            started_at=self.clock.started_at,
            task=self.task,
            account=SavedAccount(
                gains=ledger.gains,
                losses=ledger.losses,
                tallies=ledger.tallies,
                course=state.course,
                appraisals=self.belief.appraisals,
                set_aside=self.set_aside.saved(),
            ),
            pursuits=tuple(goal.saved() for goal in state.goals),
            left_running=tuple((goal.saved(), wait) for goal, wait in state.waiting.items()),
            docket=SavedRequests(self.requests.all, self.requests.forest, self.requests.count),
            turned_on=tuple(sorted(self.switches.turned_on)),
            clock=self.clock.household_time(),
            must_put_down=state.must_put_down,
            must_dock=state.must_dock,
            date=self.clock.date(),
        )
