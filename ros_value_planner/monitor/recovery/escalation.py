"""The last level of recovery: a failed goal goes back to the reasoner, and then to a person."""

import asyncio
import math
from collections.abc import Coroutine
from typing import Any

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, GoalOrigin
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.decisions import ReasonerClient
from ros_value_planner.monitor.goals.active_goal import ActiveGoal, FailedGoal
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.subgoals import ANY_RULE, Subgoal


class Escalation:
    """Finds other work after a goal has failed, asks for help, and stops loops."""

    def __init__(
        self, context: MonitorContext, reasoner: ReasonerClient, hazards: HazardTracker
    ) -> None:
        self._context = context
        self._parameters = context.config.parameters
        self._reasoner = reasoner
        self._hazards = hazards
        self._failures_in_a_row = 0
        # The failed goals that a question is open about, and those that a person has helped with.
        self.awaiting_help: list[ActiveGoal] = []
        self.helped: list[ActiveGoal] = []
        # Nobody is asked about the same cause twice within this time.
        self._quiet_seconds = 60 * context.config.error_matrix.trap_minutes
        self._asked_at: dict[str, float] = {}
        self._questions: set[asyncio.Task[None]] = set()

    def note_success(self) -> None:
        self._failures_in_a_row = 0

    async def escalate(self, failure: FailedGoal) -> ActiveGoal | None:
        """Return another goal with the same purpose. Else ask for help, and return any goal."""
        context = self._context
        subgoal = failure.goal.subgoal
        self._failures_in_a_row += 1
        other = await self._ask_reasoner(failure)
        if other and other.subgoal.purpose == subgoal.purpose:
            return other
        if not self._is_worth_asking(failure):
            return other

        question = f"I cannot {subgoal.description}: {failure.reason}. Can you put that right?"
        # A task has no other work, and under supervision other work would need a question too.
        if context.config.task or self._parameters.supervise is not Supervision.NONE:
            timeout = self._parameters.answer_timeout
            reply = await context.questions.ask(QuestionKind.HELP, question, timeout)
            self._take_reply(reply, failure)
            return None if self.helped else other
        self._asked_at[_cause_of(failure)] = context.bus.now()
        self.awaiting_help.append(failure.goal)
        self._start_in_background(self._ask_for_help(failure, question))
        return other

    def stops_loop(self, subgoal: Subgoal, origin: GoalOrigin, decision_id: str = "") -> bool:
        """Set the subgoal aside if it would continue a loop, and return whether it was.

        The remedy of a hazard is never set aside. A person is told about that loop instead.
        """
        context = self._context
        loop = context.loops.loop_in_starting(subgoal, context.belief.state, context.bus.now())
        if loop is None:
            return False
        for hazard in self._hazards.open:
            for remedy in hazard.remedies:
                if not set(remedy.goal).isdisjoint(loop.goal):
                    self._report_returning_hazard(remedy, origin, loop.cause)
                    return False
        context.events.emit(
            EventKind.LOOPED,
            origin=origin,
            decision_id=decision_id,
            subgoal=subgoal,
            detail=loop.cause,
        )
        context.set_aside.add(Subgoal(ANY_RULE, loop.goal, subgoal.description, loop.cause))
        self._reasoner.note_outcome(subgoal, Outcome.CANCELLED)
        return True

    async def close_questions(self) -> None:
        for task in self._questions:
            task.cancel()
        await asyncio.gather(*self._questions, return_exceptions=True)

    async def _ask_reasoner(self, failure: FailedGoal) -> ActiveGoal | None:
        """Let the reasoner adjust a goal that it chose, unless only a person can help."""
        trial = failure.trial
        if trial and not self._context.config.error_matrix.errors[trial.error].recoverable:
            return None
        has_failed_too_often = self._failures_in_a_row > self._parameters.max_adjustments
        if failure.goal.origin is not GoalOrigin.DECISION or has_failed_too_often:
            return None
        action = trial.action if trial else Fact("")
        decision = await self._reasoner.adjust(failure.goal.subgoal, failure.reason, action)
        if not (decision and decision.agenda):
            return None
        return ActiveGoal(self._context, decision.agenda[0], GoalOrigin.DECISION, decision.id)

    def _is_worth_asking(self, failure: FailedGoal) -> bool:
        since = self._context.bus.now() - self._quiet_seconds
        self._asked_at = {cause: time for cause, time in self._asked_at.items() if time > since}
        if not self._parameters.answer_timeout or _cause_of(failure) in self._asked_at:
            return False
        if self._context.day.would_wake_someone and failure.goal.origin.is_own_work:
            return False
        if self._context.switches.stuck or failure.goal.verdict == Verdict.FORBIDDEN:
            return False  # An alert, or the rule itself, has already said what there is to say.
        # If no step failed, there is nothing to put right, unless the work has to be done.
        return bool(failure.trial or not failure.goal.decision_id)

    def _report_returning_hazard(self, remedy: Subgoal, origin: GoalOrigin, cause: str) -> None:
        context = self._context
        now = context.bus.now()
        if now - self._asked_at.get(remedy.purpose, -math.inf) <= self._quiet_seconds:
            return
        self._asked_at[remedy.purpose] = now
        context.events.emit(EventKind.LOOPED, origin=origin, subgoal=remedy, detail=cause)
        context.bus.report_fallback(f"{remedy.purpose}, and the robot cannot end that: {cause}")
        if self._parameters.answer_timeout:
            question = f"I keep having to {remedy.description}. Can you put that right?"
            self._start_in_background(self._ask_and_ignore_reply(question))

    def _start_in_background(self, asking: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(asking)
        self._questions.add(task)
        task.add_done_callback(self._questions.discard)

    async def _ask_and_ignore_reply(self, question: str) -> None:
        await self._context.questions.ask_in_background(question, self._parameters.answer_timeout)

    async def _ask_for_help(self, failure: FailedGoal, question: str) -> None:
        context = self._context
        reply = await context.questions.ask_in_background(question, self._parameters.answer_timeout)
        self.awaiting_help.remove(failure.goal)
        self._take_reply(reply, failure)
        context.controls.wake()

    def _take_reply(self, reply: Reply, failure: FailedGoal) -> None:
        context = self._context
        if reply is not Reply.YES:
            self._asked_at[_cause_of(failure)] = context.bus.now()
            context.state.must_dock = True
            context.saver.save()
            return
        self._asked_at.pop(_cause_of(failure), None)
        context.failures.note_help(failure.trial)
        context.set_aside.clear()
        context.status.update(avoided=context.failures.known_traps(context.belief.state))
        self.helped.append(failure.goal)


def _cause_of(failure: FailedGoal) -> str:
    return failure.trial.blamed if failure.trial else failure.goal.subgoal.description
