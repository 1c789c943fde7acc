"""Reaching one subgoal in closed loop. It can be interrupted at any moment, and taken up again."""

from functools import partial

from ros_value_planner.execution.charter import Supervision
from ros_value_planner.execution.dispatch import Dispatch, Trouble
from ros_value_planner.execution.itinerary import Itinerary
from ros_value_planner.execution.planning import Planning
from ros_value_planner.execution.progress import PursuitProgress
from ros_value_planner.execution.recovery import Recoverer
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.grounding.avoidance import is_among
from ros_value_planner.messages.records import (
    Activity,
    EventKind,
    Outcome,
    QuestionKind,
    Reply,
    Subgoal,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.plans import Footprint


class Pursuit:
    """Each method that can fail returns why, or None if it went well."""

    def __init__(self, run: RunState, subgoal: Subgoal, decision_id: str = "") -> None:
        """Without a decision, it is an errand of the monitor's own."""
        self._run = run
        self.subgoal, self.decision_id = subgoal, decision_id
        self._emit = partial(run.emit, decision_id=decision_id, subgoal=subgoal)
        self.itinerary = Itinerary(run, subgoal, self._emit)
        self._planning = Planning(self.itinerary)
        self._recoverer = Recoverer(self.itinerary, self._planning)
        self._has_started = self._is_interrupted = False
        self._is_approved = run.limits.supervise is not Supervision.SUBGOALS
        # What made it give up, if a step did.
        self.trouble: Trouble | None = None
        self.was_refused = False

    @classmethod
    def restored(cls, run: RunState, progress: PursuitProgress) -> "Pursuit":
        pursuit = cls(run, progress.subgoal, progress.decision_id)
        pursuit._has_started = pursuit._is_interrupted = True
        pursuit._is_approved |= bool(progress.steps)
        pursuit.itinerary.follow(progress.steps, progress.done)
        pursuit.itinerary.unsettled = {sent.id: sent for sent in progress.unsettled}
        return pursuit

    def progress(self) -> PursuitProgress:
        graph, unsettled = self.itinerary.graph, tuple(self.itinerary.unsettled.values())
        done = tuple(sorted(graph.done))
        return PursuitProgress(self.subgoal, self.decision_id, graph.steps, done, unsettled)

    def touches(self, fact: Fact) -> bool:
        """Whether a step that is still to come may need this, or change it."""
        graph, footprints = self.itinerary.graph, self.itinerary.footprints
        change = Footprint((), (fact,))
        return any(footprints[graph.steps[i].action].interferes(change) for i in graph.pending)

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
                QuestionKind.APPROVAL, question, run.limits.approval_timeout
            )
            if reply is not Reply.YES:
                self.was_refused = True
                return "vetoed" if reply is Reply.NO else "not approved in time"
            self._is_approved = True
        graph, traps = self.itinerary.graph, run.known_traps()
        # A trap may have been found while it was interrupted.
        if not graph.steps or any(is_among(graph.steps[i].action, traps) for i in graph.pending):
            if isinstance(steps := await self._planning.whole(), str):
                return steps
            self.itinerary.follow(steps)
        return None

    async def pursue(self) -> str | None:
        """Once it is prepared."""
        is_continued, self._is_interrupted = self._is_interrupted, False
        if is_continued:
            self._emit(EventKind.CONTINUED)
            self.itinerary.show_plan()
        while trouble := await Dispatch(self.itinerary, is_continued).execute():
            is_continued = False
            if reason := await self._recoverer.recover(trouble):
                self.trouble, self.was_refused = trouble, bool(trouble.reply)
                return reason
        return None

    def end(self, outcome: Outcome, detail: str = "") -> None:
        itinerary = self.itinerary
        for sent in [sent for sent in itinerary.unsettled.values() if not sent.has_failed]:
            itinerary.tell_end(sent, Outcome.CANCELLED)
        if self._has_started:
            verdict = self._planning.verdict
            self._emit(EventKind.SUBGOAL_ENDED, outcome=outcome, detail=detail, verdict=verdict)
