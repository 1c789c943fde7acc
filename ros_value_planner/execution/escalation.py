"""The fourth level: a subgoal that was given up goes back to the reasoner, and then to a person."""

import math

from ros_value_planner.execution.deciding import adjust, situation
from ros_value_planner.execution.pursuit import Pursuit
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.messages.records import (
    AdjustRequest,
    Decision,
    EventKind,
    QuestionKind,
    Reply,
    Subgoal,
    Trial,
)
from ros_value_planner.world.facts import Fact


class Escalation:
    def __init__(self, run: RunState) -> None:
        self._run = run
        self.failures_in_a_row = 0
        # A question went unanswered, so the robot docks once it has nothing to do.
        self.is_unhelped = False
        self.has_to_tell: list[str] = []
        self._asked_at: dict[str, float] = {}

    async def next_after(self, failed: Pursuit, reason: str) -> Pursuit | None:
        run, subgoal = self._run, failed.subgoal
        trial = failed.trouble.trial if failed.trouble else None
        self.failures_in_a_row += 1
        needs_person = trial and not run.charter.matrix.errors[trial.error].recoverable
        decision = None if needs_person else await self._adjusted(failed, reason, trial)
        other = (
            Pursuit(run, decision.agenda[0], decision.id) if decision and decision.agenda else None
        )
        if other and other.subgoal.purpose == subgoal.purpose:
            return other
        # With no failed step, there is nothing to put right, unless it was a matter of safety.
        if (trial or not failed.decision_id) and await self._is_helped(subgoal, reason, trial):
            return Pursuit(run, subgoal, failed.decision_id)
        return other

    def note_recurrence(self, hazard: Subgoal, cause: str) -> None:
        """Of a hazard that keeps coming back. It is not told of again while that is news."""
        run, now = self._run, self._run.bus.now()
        if (
            now - self._asked_at.get(hazard.purpose, -math.inf)
            > 60 * run.charter.matrix.trap_minutes
        ):
            self._asked_at[hazard.purpose] = now
            run.emit(EventKind.LOOPED, subgoal=hazard, detail=cause)
            run.bus.report_fallback(f"{hazard.purpose}, and the robot cannot end that: {cause}")
            self.has_to_tell.append(
                f"I keep having to {hazard.description}. Can you put that right?"
            )

    async def tell_of_recurrence(self) -> None:
        question, run = self.has_to_tell.pop(), self._run
        if run.limits.answer_timeout:
            await run.person.ask(QuestionKind.HELP, question, run.limits.answer_timeout)

    async def _adjusted(self, failed: Pursuit, reason: str, trial: Trial | None) -> Decision | None:
        run = self._run
        is_the_reasoners = failed.decision_id and not run.charter.task
        if not is_the_reasoners or self.failures_in_a_row > run.limits.max_adjustments:
            return None
        action = trial.action if trial else Fact("")
        return await adjust(
            run, AdjustRequest(await situation(run), failed.subgoal, reason, action)
        )

    async def _is_helped(self, subgoal: Subgoal, reason: str, trial: Trial | None) -> bool:
        """Nobody is asked about the same cause again while it stands."""
        run, now = self._run, self._run.bus.now()
        since = now - 60 * run.charter.matrix.trap_minutes
        self._asked_at = {cause: time for cause, time in self._asked_at.items() if time > since}
        cause = trial.blamed if trial else subgoal.description
        if not run.limits.answer_timeout or cause in self._asked_at:
            return False
        question = f"I cannot {subgoal.description}: {reason}. Can you put that right?"
        reply = await run.person.ask(QuestionKind.HELP, question, run.limits.answer_timeout)
        if reply is not Reply.YES:
            self._asked_at[cause], self.is_unhelped = now, True
            return False
        run.lessons.forgive(trial)
        run.take_up_everything()
        run.board.update(avoided=run.known_traps())
        await run.peers.look()
        return True
