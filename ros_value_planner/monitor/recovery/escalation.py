"""The fourth level: a subgoal that was given up goes back to the reasoner, and then to a person."""

import asyncio
import math
from collections.abc import Callable, Coroutine
from typing import Any

from ros_value_planner.messages.decisions import AdjustRequest, Decision
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.messages.plans import Verdict
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.decisions import adjust, situation
from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.subgoals import Subgoal


class Escalation:
    """`on_answer` is called when a question closes that other work did not wait for."""

    def __init__(self, run: RunState, on_answer: Callable[[], None]) -> None:
        self._run, self._on_answer = run, on_answer
        self.failures_in_a_row = 0
        # A question went unanswered, so the robot docks once it has nothing to do.
        self.is_unhelped = False
        # The failed work that a question is open about, and the work that a person has helped.
        self.awaiting_help: list[ActiveGoal] = []
        self.helped: list[ActiveGoal] = []
        self._asked_at: dict[str, float] = {}
        self._questions: set[asyncio.Task[None]] = set()

    async def next_after(self, failed: ActiveGoal, reason: str) -> ActiveGoal | None:
        """Return other work for the same end, or else ask for help and return any other work."""
        run, subgoal = self._run, failed.subgoal
        trial = failed.trouble.trial if failed.trouble else None
        self.failures_in_a_row += 1
        needs_person = trial and not run.config.error_matrix.errors[trial.error].recoverable
        decision = None if needs_person else await self._adjusted(failed, reason, trial)
        other = None
        if decision and decision.agenda:
            other = ActiveGoal(run, decision.agenda[0], GoalOrigin.DECISION, decision.id)
            if other.subgoal.purpose == subgoal.purpose:
                return other
        if not self._is_worth_asking(failed, trial):
            return other
        question = f"I cannot {subgoal.description}: {reason}. Can you put that right?"
        if not (run.config.task or run.parameters.supervise is not Supervision.NONE):
            self._asked_at[_cause_of(failed, trial)] = run.bus.now()
            self.awaiting_help.append(failed)
            self._meanwhile(self._ask_for_help(failed, question, trial))
            return other
        # A task has no other work, and under supervision other work would need a question too.
        reply = await run.person.ask(QuestionKind.HELP, question, run.parameters.answer_timeout)
        self._take_reply(reply, failed, trial)
        return None if self.helped else other

    def note_recurrence(self, hazard: Subgoal, cause: str) -> None:
        """Tell of a hazard that keeps coming back. It is not told of again while that is news."""
        run, now = self._run, self._run.bus.now()
        last_told = self._asked_at.get(hazard.purpose, -math.inf)
        if now - last_told > 60 * run.config.error_matrix.trap_minutes:
            self._asked_at[hazard.purpose] = now
            run.emit(EventKind.LOOPED, subgoal=hazard, detail=cause)
            run.bus.report_fallback(f"{hazard.purpose}, and the robot cannot end that: {cause}")
            if run.parameters.answer_timeout:
                question = f"I keep having to {hazard.description}. Can you put that right?"
                self._meanwhile(self._tell(question))

    async def close(self) -> None:
        """Withdraw the open questions."""
        for task in self._questions:
            task.cancel()
        await asyncio.gather(*self._questions, return_exceptions=True)

    def _meanwhile(self, asking: Coroutine[Any, Any, None]) -> None:
        self._questions.add(task := asyncio.create_task(asking))
        task.add_done_callback(self._questions.discard)

    async def _tell(self, question: str) -> None:
        await self._run.person.ask_meanwhile(question, self._run.parameters.answer_timeout)

    async def _ask_for_help(self, failed: ActiveGoal, question: str, trial: Trial | None) -> None:
        reply = await self._run.person.ask_meanwhile(question, self._run.parameters.answer_timeout)
        self.awaiting_help.remove(failed)
        self._take_reply(reply, failed, trial)
        self._on_answer()

    async def _adjusted(
        self, failed: ActiveGoal, reason: str, trial: Trial | None
    ) -> Decision | None:
        run = self._run
        is_the_reasoners = failed.origin is GoalOrigin.DECISION
        if not is_the_reasoners or self.failures_in_a_row > run.parameters.max_adjustments:
            return None
        action = trial.action if trial else Fact("")
        return await adjust(
            run, AdjustRequest(await situation(run), failed.subgoal, reason, action)
        )

    def _is_worth_asking(self, failed: ActiveGoal, trial: Trial | None) -> bool:
        """Nobody is asked about the same cause again while it stands."""
        run = self._run
        since = run.bus.now() - 60 * run.config.error_matrix.trap_minutes
        self._asked_at = {cause: time for cause, time in self._asked_at.items() if time > since}
        if not run.parameters.answer_timeout or _cause_of(failed, trial) in self._asked_at:
            return False
        if run.switches.stuck or failed.verdict == Verdict.FORBIDDEN:
            return False  # an alert or the rule has told what there is to tell
        # With no failed step there is nothing to put right, unless the work has to be done.
        return bool(trial or not failed.decision_id)

    def _take_reply(self, reply: Reply, failed: ActiveGoal, trial: Trial | None) -> None:
        run, cause = self._run, _cause_of(failed, trial)
        if reply is not Reply.YES:
            self._asked_at[cause], self.is_unhelped = run.bus.now(), True
            return
        self._asked_at.pop(cause, None)
        run.lessons.forgive(trial)
        run.take_up_everything()
        run.board.update(avoided=run.known_traps())
        self.helped.append(failed)


def _cause_of(failed: ActiveGoal, trial: Trial | None) -> str:
    return trial.blamed if trial else failed.subgoal.description
