"""The goals that the monitor has begun: how one is reached, and how they interrupt each other."""

from dataclasses import dataclass

from ros_value_planner.errors import InputError
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import Activity, EventKind, GoalOrigin
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.decisions import ReasonerClient
from ros_value_planner.monitor.execution.dispatch import STOPPED, Dispatcher, PlanFailure
from ros_value_planner.monitor.execution.grounder_client import GrounderClient, NoPlan
from ros_value_planner.monitor.execution.object_search import ObjectSearch
from ros_value_planner.monitor.execution.plan_tracker import PlanTracker
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.monitor.recovery.recoverer import Recoverer
from ros_value_planner.monitor.saved_state import ApplianceWait, SavedGoal, SavedState
from ros_value_planner.planning.avoidance import takes_any_of
from ros_value_planner.world.facts import Fact, Literal, Step
from ros_value_planner.world.plans import state_after
from ros_value_planner.world.subgoals import Subgoal, settle_conditions, with_conditions
from ros_value_planner.world.values.rules import Restore

NO_TIME_LEFT = "it could not be finished in the time left"
VETOED = "vetoed"


@dataclass(frozen=True)
class FailedGoal:
    """A goal that the monitor has given up."""

    goal: "ActiveGoal"
    reason: str
    # What went wrong during execution. It is None if the goal had no plan.
    plan_failure: PlanFailure | None = None
    # Whether a person did not approve it, or the run had no time left for it.
    was_refused: bool = False

    @property
    def trial(self) -> Trial | None:
        """The record of the step that failed, if one did."""
        return self.plan_failure.trial if self.plan_failure else None


class ActiveGoal:
    """A subgoal that the monitor has begun. It can be interrupted at any moment, and continued.

    Call `prepare` and then `execute`, and after an interruption call both again. `severity` is
    that of the hazard that the goal ends.
    """

    def __init__(
        self,
        context: MonitorContext,
        subgoal: Subgoal,
        origin: GoalOrigin,
        decision_id: str = "",
        *,
        severity: float = 0.0,
    ) -> None:
        self._context = context
        self.subgoal = subgoal
        self.origin = origin
        self.decision_id = decision_id
        self.severity = severity
        self.start_state = context.belief.state
        self.plan = PlanTracker(context, subgoal, origin, decision_id, severity)
        self._grounder = GrounderClient(self.plan)
        self._recoverer = Recoverer(self.plan, self._grounder)
        self._search = ObjectSearch(self.plan, self._grounder)
        # The wait for an appliance at which `execute` has stopped.
        self.next_wait: Step | None = None
        self._waits_left_before: set[Fact] = set()
        self._has_started = False
        self._is_interrupted = False
        self._is_approved = context.config.parameters.supervise is not Supervision.SUBGOALS

    @classmethod
    def restored(cls, context: MonitorContext, saved: SavedGoal) -> "ActiveGoal":
        origin = saved.known_origin(is_task=context.config.task is not None)
        goal = cls(context, saved.subgoal, origin, saved.decision_id, severity=saved.severity)
        goal._has_started = True
        goal._is_interrupted = True
        if saved.steps:
            goal._is_approved = True
        goal.plan.follow(saved.steps, saved.done)
        goal.plan.unfinished = {sent.id: sent for sent in saved.unsettled}
        return goal

    def saved(self) -> SavedGoal:
        # The steps of a search are not saved, so the search starts again after a restart.
        is_searching = self._search.is_searching
        return SavedGoal(
            subgoal=self.subgoal,
            decision_id=self.decision_id,
            steps=() if is_searching else self.plan.graph.steps,
            done=() if is_searching else tuple(sorted(self.plan.graph.done)),
            unsettled=tuple(self.plan.unfinished.values()),
            origin=self.origin,
            severity=self.severity,
            is_cancelled=self in self._context.state.cancelled,
        )

    @property
    def verdict(self) -> str:
        """The grounder's latest verdict on this goal."""
        return self._grounder.verdict

    @property
    def has_waited(self) -> bool:
        """Whether the robot has left this goal to wait for an appliance."""
        return bool(self._waits_left_before)

    async def has_plan(self) -> bool:
        """Ask the grounder whether the goal has a plan, without beginning it."""
        return not isinstance(await self._grounder.plan(), NoPlan)

    async def prepare(self) -> FailedGoal | None:
        """Get approval if that is needed, and a plan if the goal has no usable one."""
        context = self._context
        context.status.set_activity(Activity.ACTING)
        if not self._has_started:
            self._has_started = True
            self.plan.emit(EventKind.SUBGOAL_STARTED)
        if not self._is_approved and (refusal := await self._ask_for_approval()):
            return refusal

        # A step of the plan may have become a known trap while the goal was interrupted.
        graph = self.plan.graph
        traps = context.failures.known_traps(context.belief.state)
        if graph.steps and not takes_any_of(graph.pending_steps, traps):
            return None
        is_first_plan = not (graph.steps or self.has_waited)
        if failure := await self._make_plan():
            return failure
        if is_first_plan and self.origin is GoalOrigin.NEED:
            await self._add_tidying_up()
        seconds = max((step.end for step in self.plan.graph.steps), default=0.0)
        if is_first_plan and self.origin.is_own_work and seconds > context.clock.seconds_left():
            return FailedGoal(self, NO_TIME_LEFT, was_refused=True)
        return None

    async def execute(self) -> FailedGoal | None:
        """Execute the plan, and recover from failures.

        Return None when the goal is reached, or when it has stopped at `next_wait`.
        """
        was_interrupted = self._is_interrupted
        self._is_interrupted = False
        if was_interrupted:
            self.plan.emit(EventKind.CONTINUED)
            self.plan.publish()
        while True:
            dispatcher = Dispatcher(self.plan, self._should_stop, was_interrupted=was_interrupted)
            plan_failure = await dispatcher.execute()
            was_interrupted = False
            if self.next_wait or not (plan_failure or self._search.is_searching):
                return None
            if failure := await self._find_next_plan(plan_failure):
                return failure

    def interrupt(self, cause: str) -> None:
        if self._has_started and not self._is_interrupted:
            self._is_interrupted = True
            self.plan.emit(EventKind.INTERRUPTED, detail=cause)

    def start_waiting(self, wait: Step) -> None:
        """Drop the plan while the appliance runs. The goal is planned again afterwards."""
        self.plan.emit(EventKind.LEFT_RUNNING, action=wait.action, duration=wait.duration)
        self._waits_left_before.add(wait.action)
        self.next_wait = None
        self._is_interrupted = True
        self.plan.follow(())

    def end(self, outcome: Outcome, detail: str = "") -> None:
        for sent in self.plan.running_steps():
            self.plan.end_step(sent, Outcome.CANCELLED)
        if self._has_started:
            self.plan.emit(
                EventKind.SUBGOAL_ENDED, outcome=outcome, detail=detail, verdict=self.verdict
            )

    async def _ask_for_approval(self) -> FailedGoal | None:
        purpose = f", as {self.subgoal.purpose}" if self.subgoal.purpose else ""
        reply = await self._context.questions.ask(
            QuestionKind.APPROVAL,
            f"May I {self.subgoal.description}{purpose}?",
            self._context.config.parameters.approval_timeout,
        )
        if reply is Reply.YES:
            self._is_approved = True
            return None
        reason = VETOED if reply is Reply.NO else "not approved in time"
        return FailedGoal(self, reason, was_refused=True)

    async def _make_plan(self) -> FailedGoal | None:
        if no_plan := await self._plan_goal_or_look():
            return FailedGoal(self, no_plan.reason)
        if self.has_waited:
            self.plan.postpone(self._waits_left_before)
        return None

    async def _plan_goal_or_look(self) -> NoPlan | None:
        """Follow the grounder's plan for the subgoal, unless a thing must be found first."""
        search = self._search
        await search.end_current_look()
        belief = self._context.belief.state
        search.update(belief)
        if search.must_look_first(belief):
            return await search.plan_next_look(belief)
        self.plan.set_target(search.with_tidying_up(self.subgoal))
        no_plan = await self._grounder.follow_new_plan()
        if no_plan is None:
            search.reset_effort()
        elif await search.may_help(belief):
            return await search.plan_next_look(belief)
        return no_plan

    async def _add_tidying_up(self) -> None:
        """Make the plan close what it opens, as the reasoner does for the goals that it chooses."""
        before = self._context.belief.state
        values = self._context.config.values
        undone = values.met_between(state_after(self.plan.graph.steps, before), before)
        to_restore = [want for want in undone if want.rule.restore is not Restore.NEVER]
        literals = [literal for want in to_restore for literal in want.goal]
        if not literals or self._search.is_searching:
            return
        self.plan.set_target(with_conditions(self.subgoal, [*settle_conditions(values), *literals]))
        if await self._grounder.follow_new_plan() is not None:
            self.plan.set_target(self.subgoal)

    async def _find_next_plan(self, failure: PlanFailure | None) -> FailedGoal | None:
        """Go on after a look, or after a failure. Return None if there is a plan to follow."""
        is_world_changed = failure and (failure is STOPPED or Sign.LINK_BROKEN in failure.signs)
        if is_world_changed and (cause := self._recovery_loop()):
            self.plan.emit(EventKind.LOOPED, detail=cause)
            return FailedGoal(self, cause)
        if failure is None or failure is STOPPED or self._is_discovery(failure):
            await self.plan.resolve_unfinished_steps()
            return await self._make_plan()
        no_plan = await self._recoverer.recover(failure)
        if no_plan is None:
            return None
        if self._search.is_searching and not failure.reply:
            self._search.give_up_current_look()
            return await self._make_plan()
        return FailedGoal(self, no_plan.reason, failure, was_refused=bool(failure.reply))

    def _recovery_loop(self) -> str | None:
        return self._context.loops.loop_in_recoveries(self, self._context.belief.state)

    def _is_discovery(self, failure: PlanFailure) -> bool:
        """Whether the robot has only seen something new, which needs a plan and no recovery."""
        if failure.reply:
            return False
        was_seen_in_search = self._search.is_searching and not failure.skill_id
        return was_seen_in_search or self._search.has_lost_something()

    def _should_stop(self) -> bool:
        """Whether to stop before the next step: to search, or to leave an appliance running."""
        if self._search.has_lost_something():
            return True
        config = self._context.config
        belief = self._context.belief.state
        may_leave = self.decision_id or self.origin.is_own_work
        if may_leave and belief.holds(config.values.settle_when):
            pending = self.plan.graph.pending_steps
            steps = [step for step in pending if step.action not in self._waits_left_before]
            self.next_wait = config.waits_left_running.first_running(steps, belief)
        return self.next_wait is not None


class GoalStack:
    """Changes the goals in the executive's state, and publishes each change.

    The executive saves the change at the end of the turn, together with what follows from it.
    """

    def __init__(self, context: MonitorContext, reasoner: ReasonerClient) -> None:
        self._context = context
        self._state = context.state
        self._reasoner = reasoner

    def push(self, goal: ActiveGoal) -> None:
        """Make this the current goal."""
        self._state.goals.append(goal)
        self._publish()

    def interrupt(self, cause: str) -> None:
        """Report that the current goal is interrupted. It stays on the stack."""
        if self._state.current:
            self._state.current.interrupt(cause)

    def end(self, goal: ActiveGoal, outcome: Outcome, detail: str = "") -> None:
        goal.end(outcome, detail)
        self._state.goals.remove(goal)
        self._context.loops.forget_recoveries(goal)
        self._reasoner.note_outcome(goal.subgoal, outcome, has_waited=goal.has_waited)
        self._publish()

    def leave_waiting(self, goal: ActiveGoal, wait: Step) -> None:
        """Record that this goal is waiting for an appliance, so that other work can start."""
        context = self._context
        here = [fact for fact in context.belief.state.facts if fact.name == context.config.robot_in]
        self._state.goals.remove(goal)
        self._state.waiting[goal] = ApplianceWait(
            step=wait.action,
            due=context.bus.now() + wait.duration,
            back=tuple(map(Literal, sorted(here))),
        )
        goal.start_waiting(wait)
        self._publish()

    def cancel_all(self) -> None:
        """End every goal, including those that wait for an appliance."""
        state = self._state
        state.goals[:0] = state.waiting
        state.waiting.clear()
        while state.current:
            self.end(state.current, Outcome.CANCELLED)

    def restore(self, saved: SavedState) -> None:
        """Restore the goals of a run that crashed."""
        for saved_goal in saved.pursuits:
            if goal := self._restored(saved_goal):
                self._state.goals.append(goal)
        for saved_goal, wait in saved.left_running:
            if goal := self._restored(saved_goal):
                self._state.waiting[goal] = wait
        self._publish()

    def _restored(self, saved: SavedGoal) -> ActiveGoal | None:
        """Return None if the domain or the home has been edited, and the goal no longer fits."""
        domain = self._context.config.domain
        types = self._context.belief.state.universe.types
        if any(domain.find_error(step.action, types, "action") for step in saved.steps):
            return None
        try:
            goal = ActiveGoal.restored(self._context, saved)
        except InputError:
            return None
        if saved.is_cancelled:
            self._state.cancelled.append(goal)
        return goal

    def _publish(self) -> None:
        goals = (*reversed(self._state.goals), *self._state.waiting)
        self._context.status.update(subgoals=tuple(goal.subgoal for goal in goals))
