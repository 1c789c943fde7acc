"""Reaching one subgoal in closed loop. It can be interrupted at any moment, and taken up again."""

from collections import Counter
from functools import partial

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import Activity, EventKind
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.execution.dispatch import STOPPED, Dispatch, Trouble
from ros_value_planner.monitor.execution.object_search import Search
from ros_value_planner.monitor.execution.plan_client import Planning
from ros_value_planner.monitor.execution.plan_tracker import Itinerary
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.monitor.recovery.recoverer import Recoverer
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.state import PursuitProgress
from ros_value_planner.planning.avoidance import takes_any_of
from ros_value_planner.world.facts import Fact, Step
from ros_value_planner.world.plans import state_after
from ros_value_planner.world.subgoals import REQUESTED, Subgoal, requiring, settled
from ros_value_planner.world.transitions import obstacle_to
from ros_value_planner.world.values.rules import Restore

NO_TIME_LEFT = "it could not be finished in the time left"


class ActiveGoal:
    """Each method that can fail returns why, or None if it went well."""

    def __init__(
        self,
        run: RunState,
        subgoal: Subgoal,
        origin: GoalOrigin,
        decision_id: str = "",
        *,
        severity: float = 0.0,
    ) -> None:
        """`severity` is that of the hazard that it is for."""
        self._run = run
        self.subgoal, self.origin, self.decision_id = subgoal, origin, decision_id
        self.severity = severity
        self._emit = partial(run.emit, origin=origin, decision_id=decision_id, subgoal=subgoal)
        self.itinerary = Itinerary(run, subgoal, origin, severity, self._emit)
        self._planning = Planning(self.itinerary)
        self._recoverer = Recoverer(self.itinerary, self._planning)
        self._search = Search(self.itinerary, self._planning)
        self._has_started = self._is_interrupted = False
        self.start = run.belief()
        # The wait at which it has stopped, to be left running; and those that were left before.
        self.wait: Step | None = None
        self._left: set[Fact] = set()
        self._surprises: Counter[frozenset[Fact]] = Counter()
        self._last_surprise: frozenset[Fact] | None = None
        self._is_approved = run.parameters.supervise is not Supervision.SUBGOALS
        # What made it give up, if a step did.
        self.trouble: Trouble | None = None
        self.was_refused = False

    @classmethod
    def restored(cls, run: RunState, progress: PursuitProgress) -> "ActiveGoal":
        origin = progress.origin or _origin_of(progress, run)
        subgoal, severity = progress.subgoal, progress.severity
        pursuit = cls(run, subgoal, origin, progress.decision_id, severity=severity)
        pursuit._has_started = pursuit._is_interrupted = True
        pursuit._is_approved |= bool(progress.steps)
        pursuit.itinerary.follow(progress.steps, progress.done)
        pursuit.itinerary.unsettled = {sent.id: sent for sent in progress.unsettled}
        return pursuit

    def progress(self) -> PursuitProgress:
        graph, unsettled = self.itinerary.graph, tuple(self.itinerary.unsettled.values())
        steps, done = graph.steps, tuple(sorted(graph.done))
        if self._search.is_looking:  # those steps are not the subgoal's, and the look is made anew
            steps, done = (), ()
        return PursuitProgress(
            self.subgoal, self.decision_id, steps, done, unsettled, self.origin, self.severity
        )

    @property
    def verdict(self) -> str:
        """The grounder's latest."""
        return self._planning.verdict

    @property
    def was_left(self) -> bool:
        return bool(self._left)

    def leave(self) -> None:
        """While its wait goes on. It is planned anew afterwards."""
        assert self.wait is not None
        action, seconds = self.wait.action, self.wait.duration
        self._emit(EventKind.LEFT_RUNNING, action=action, duration=seconds)
        self._left.add(action)
        self.wait, self._is_interrupted = None, True
        self.itinerary.follow(())

    def changes(self, fact: Fact) -> bool:
        """Whether any step that it has planned may change this."""
        return any(footprint.may_write(fact) for footprint in self.itinerary.footprints.values())

    def will_change(self, fact: Fact) -> bool:
        """Whether a step that has yet to end may change this."""
        graph, footprints = self.itinerary.graph, self.itinerary.footprints
        return any(footprints[graph.steps[i].action].may_write(fact) for i in graph.pending)

    async def has_plan(self) -> bool:
        """Ask the grounder, without beginning anything."""
        return not isinstance(await self._planning.whole(), str)

    def interrupt(self, cause: str) -> None:
        if self._has_started and not self._is_interrupted:
            self._is_interrupted = True
            self._emit(EventKind.INTERRUPTED, detail=cause)

    async def prepare(self) -> str | None:
        """Have it approved, if it must be, and planned."""
        run = self._run
        run.board.become(Activity.ACTING)
        if not self._has_started:
            self._has_started = True
            self._emit(EventKind.SUBGOAL_STARTED)
        if not self._is_approved:
            purpose = f", as {self.subgoal.purpose}" * bool(self.subgoal.purpose)
            question = f"May I {self.subgoal.description}{purpose}?"
            reply = await run.person.ask(
                QuestionKind.APPROVAL, question, run.parameters.approval_timeout
            )
            if reply is not Reply.YES:
                self.was_refused = True
                return "vetoed" if reply is Reply.NO else "not approved in time"
            self._is_approved = True
        graph, traps = self.itinerary.graph, run.known_traps()
        # A trap may have been found while it was interrupted.
        if graph.steps and not takes_any_of((graph.steps[i] for i in graph.pending), traps):
            return None
        is_new = not (graph.steps or self._left)
        if reason := await self._plan():
            return reason
        if is_new and self.origin is GoalOrigin.NEED:
            await self._tidy_up_afterwards()
        seconds = max((step.end for step in self.itinerary.graph.steps), default=0.0)
        if is_new and self.origin.is_own_work and seconds > run.seconds_left():
            self.was_refused = True
            return NO_TIME_LEFT
        return None

    async def _tidy_up_afterwards(self) -> None:
        """Have the plan shut what it opens, as the reasoner does for the subgoals it chooses."""
        itinerary, before, values = self.itinerary, self._run.belief(), self._run.config.values
        undone = values.met_between(state_after(itinerary.graph.steps, before), before)
        goals = [part for w in undone if w.rule.restore is not Restore.NEVER for part in w.goal]
        if goals and not self._search.is_looking:
            itinerary.aim_at(requiring(self.subgoal, [*settled(values), *goals]))
            if isinstance(steps := await self._planning.whole(), str):
                itinerary.aim_at(self.subgoal)
            else:
                itinerary.follow(steps)

    async def _plan(self) -> str | None:
        reason = await self._search.plan()
        if self._left and not reason:
            self.itinerary.put_off(self._left)
        return reason

    async def pursue(self) -> str | None:
        """Once it is prepared. It also returns if it can be left, and then has a `wait`."""
        is_continued, self._is_interrupted = self._is_interrupted, False
        if is_continued:
            self._emit(EventKind.CONTINUED)
            self.itinerary.show_plan()
        while True:
            trouble = await Dispatch(self.itinerary, is_continued, self._should_stop).execute()
            is_continued = False
            if self.wait or not (trouble or self._search.is_looking):
                return None
            if reason := await self._go_on_after(trouble):
                return reason

    async def _go_on_after(self, trouble: Trouble | None) -> str | None:
        search = self._search
        is_surprise = trouble and (trouble is STOPPED or Sign.LINK_BROKEN in trouble.signs)
        if is_surprise and (reason := self._circling()):
            return reason
        # What a look turns up is no fault, and nor is a thing that is not where it was.
        if trouble is None or trouble is STOPPED or self._is_discovery(trouble):
            await self.itinerary.settle()
            return await self._plan()
        if (reason := await self._recoverer.recover(trouble)) is None:
            return None
        if search.is_looking and not trouble.reply:
            search.give_up_view()
            return await self._plan()
        self.trouble, self.was_refused = trouble, bool(trouble.reply)
        return reason

    def _is_discovery(self, trouble: Trouble) -> bool:
        is_surprise = self._search.is_looking and not trouble.skill_id
        return not trouble.reply and (is_surprise or self._search.has_lost_something())

    def _circling(self) -> str | None:
        """Things keep changing under it, and its recoveries bring it back to the same state."""
        laps, facts = self._run.parameters.loop_laps, self._run.belief().facts
        self._surprises[facts] += facts != self._last_surprise
        self._last_surprise = facts
        if not laps or self._surprises[facts] <= laps:
            return None
        cause = f"its steps have led to the same state {laps + 1} times"
        self._emit(EventKind.LOOPED, detail=cause)
        return cause

    def _should_stop(self) -> bool:
        run, graph, belief = self._run, self.itinerary.graph, self._run.belief()
        if self._search.has_lost_something():
            return True
        pending = (graph.steps[index] for index in graph.pending)
        waits = [s for s in pending if s.action.name in run.waits and s.action not in self._left]
        may_leave = self.decision_id or self.origin.is_own_work
        if waits and may_leave and belief.holds(run.config.values.settle_when):
            self.wait = next((s for s in waits if not obstacle_to(s.action, belief)), None)
        return self.wait is not None

    def end(self, outcome: Outcome, detail: str = "") -> None:
        itinerary = self.itinerary
        for sent in [sent for sent in itinerary.unsettled.values() if not sent.has_failed]:
            itinerary.tell_end(sent, Outcome.CANCELLED)
        if self._has_started:
            verdict = self.verdict
            self._emit(EventKind.SUBGOAL_ENDED, outcome=outcome, detail=detail, verdict=verdict)


def _origin_of(saved: PursuitProgress, run: RunState) -> GoalOrigin:
    """Tell the origin of a subgoal that was saved without one."""
    if saved.decision_id:
        return GoalOrigin.TASK if run.config.task else GoalOrigin.DECISION
    by_rule = {
        REQUESTED: GoalOrigin.REQUEST,
        Errand.RECHARGE: GoalOrigin.RESERVE,
        Errand.PUT_DOWN: GoalOrigin.PUT_DOWN,
        Errand.PATROL: GoalOrigin.PATROL,
        Errand.DOCK: GoalOrigin.DOCK,
    }
    return by_rule.get(saved.subgoal.rule, GoalOrigin.HAZARD)
