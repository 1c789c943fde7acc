"""Following a plan's main edges. Steps that do not interfere run at the same time."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.messages.recovery import ErrorType, Trial
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.execution.attempt import Attempt
from ros_value_planner.monitor.execution.plan_tracker import Itinerary
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.plans import precedes
from ros_value_planner.world.transitions import obstacle_to


@dataclass(frozen=True)
class Trouble:
    detail: str
    signs: frozenset[Sign] = frozenset()
    # The step to blame, if one is.
    index: int | None = None
    trial: Trial | None = None
    skill_id: str = ""
    # What a person said, if it was that which stopped the step.
    reply: Reply = Reply.NONE


STOPPED = Trouble("it was told to stop between two steps")


@dataclass(frozen=True)
class _Running:
    attempt: Attempt
    task: "asyncio.Task[Trouble | None]"


class Dispatch:
    """`is_continued` says that the work was interrupted, so a broken link is nobody's fault."""

    def __init__(
        self, itinerary: Itinerary, is_continued: bool, stops: Callable[[], object]
    ) -> None:
        self._stops = stops
        self._itinerary = itinerary
        self._run, self._graph = itinerary.run, itinerary.graph
        self._is_continued = is_continued
        self._steps = steps = itinerary.graph.steps
        self._footprints = [itinerary.footprints[step.action] for step in steps]
        self._sent: dict[int, _Running] = {}
        self._entangled = [self._entangled_with(index) for index in range(len(steps))]
        # Where steps depend on overlapping, none may start early: a match struck too soon is out.
        self._keeps_time = any(self._entangled)

    async def execute(self) -> Trouble | None:
        """None if the goal was reached. Returns once no step is running."""
        async with asyncio.TaskGroup() as tasks:
            trouble = await self._send_all(tasks)
        if trouble := self._failure() or trouble:
            return trouble
        flaw = self._itinerary.flaw_in([], self._run.belief())
        return self._broken_link(flaw) if flaw else None

    async def _send_all(self, tasks: asyncio.TaskGroup) -> Trouble | None:
        itinerary, run = self._itinerary, self._run
        for index in self._graph.pending:
            await self._wait_for_turn(index)
            if self._failure():
                return None
            if self._stops():
                return STOPPED
            await run.peers.until_ready()
            is_wanted, trouble = self._check(index)
            if (
                is_wanted
                and not trouble
                and self._needs_approval(action := self._steps[index].action)
            ):
                trouble = await self._approval(index, action) or self._check(index)[1]
            if trouble:
                return trouble
            if run.controls.is_paused:
                raise asyncio.CancelledError  # even if the pause's own cancel was swallowed
            if is_wanted:
                attempt = self._attempt(index)
                itinerary.unsettled[attempt.sent.id] = attempt.sent
                itinerary.changes_made.update(attempt.sent.changes)
                run.note_step(attempt.sent.changes, itinerary.subgoal)
                run.save()
                itinerary.show_running()
                self._sent[index] = _Running(attempt, tasks.create_task(self._take(attempt)))
            else:
                self._graph.done.add(index)
                fields = {"step": index + 1, "step_count": len(self._steps)}
                itinerary.emit(EventKind.STEP_SKIPPED, action=self._steps[index].action, **fields)
        return None

    def _check(self, index: int) -> tuple[bool, Trouble | None]:
        """Whether the step is still wanted, and what stands in its way."""
        step, belief = self._steps[index], self._run.belief()
        if all(running.task.done() for running in self._sent.values()):
            # Check all that remains, so as not to set out for a thing that is gone.
            wanted, flaw = self._itinerary.review()
        else:
            wanted = [index]
            flaw = (
                obstacle_to(step.action, belief)
                or self._itinerary.breach_in([step], belief)
                or self._itinerary.danger_in([step], belief, is_whole=False)
            )
        return index in wanted, self._broken_link(flaw) if flaw else None

    def _broken_link(self, flaw: str) -> Trouble:
        belief = self._run.belief()
        links = self._graph.broken(belief)
        is_unseen = any(link.literal.fact in belief.unknown for link in links)
        signs = frozenset([Sign.LOST_SIGHT if is_unseen else Sign.LINK_BROKEN])
        if not links or links[0].consumer == len(self._steps):
            return Trouble(flaw, signs)
        index = links[0].consumer
        if self._is_continued and not (self._sent or is_unseen):
            return Trouble(flaw, index=index)
        action, error = self._steps[index].action, self._run.config.error_matrix.diagnose(signs)
        parameters = self._itinerary.parameters.get(action, {})
        return Trouble(
            flaw, signs, index, self._run.lessons.note(action, parameters, belief, "", error)
        )

    def _needs_approval(self, action: Fact) -> bool:
        is_supervised = self._run.parameters.supervise is Supervision.STEPS
        return is_supervised and action not in self._itinerary.approved

    async def _approval(self, index: int, action: Fact) -> Trouble | None:
        run, itinerary = self._run, self._itinerary
        question = f"May I do {action}, to {itinerary.subgoal.description}?"
        reply = await run.person.ask(
            QuestionKind.APPROVAL, question, run.parameters.approval_timeout
        )
        if reply is Reply.YES:
            itinerary.approved.add(action)
            return None
        itinerary.vetoed.add(action)
        said = "was vetoed" if reply is Reply.NO else "was not approved in time"
        return Trouble(f"{action} {said}", index=index, reply=reply)

    def _attempt(self, index: int) -> Attempt:
        run, step = self._run, self._steps[index]
        parameters = self._itinerary.parameters.get(step.action)
        if parameters is None:
            parameters = run.lessons.parameters_for(step.action, run.belief())
        shared = [self._footprints[other] for other in self._entangled[index]]
        return Attempt(run, index, step, parameters, shared)

    def _interfere(self, first: int, second: int) -> bool:
        if not self._run.domain.is_temporal:
            return True  # without durations, a domain does not say what may overlap
        return self._footprints[first].interferes(self._footprints[second])

    def _entangled_with(self, index: int) -> list[int]:
        """The steps that interfere with this one, and that the plan overlaps with it anyway."""
        return [
            other
            for other in range(len(self._steps))
            if other != index
            and not precedes(self._steps[min(index, other)], self._steps[max(index, other)])
            and self._interfere(index, other)
        ]

    async def _wait_for_turn(self, index: int) -> None:
        step, bus = self._steps[index], self._run.bus
        for other, running in self._sent.items():
            interferes = not running.task.done() and self._interfere(index, other)
            if precedes(self._steps[other], step):
                if interferes or self._keeps_time:
                    await asyncio.wait([running.task])
            elif self._keeps_time:
                if interferes:
                    await running.attempt.begun()
                delay = step.start - self._steps[other].start
                await bus.sleep(running.attempt.sent.time + delay - bus.now())

    def _failure(self) -> Trouble | None:
        ended = (running.task.result() for running in self._sent.values() if running.task.done())
        return next(filter(None, ended), None)

    async def _take(self, attempt: Attempt) -> Trouble | None:
        run, sent = self._run, attempt.sent
        failure = await attempt.make()
        error = run.config.error_matrix.diagnose(failure.signs) if failure else ErrorType.NONE
        trial = run.lessons.note(
            sent.step.action, sent.parameters, attempt.before, attempt.part, error
        )
        if failure is None:
            self._itinerary.tell_end(sent, Outcome.SUCCEEDED, assumed=attempt.assumed)
            return None
        self._itinerary.tell_end(sent, Outcome.FAILED, failure.detail)
        return Trouble(failure.detail, failure.signs, sent.index, trial, sent.id)
