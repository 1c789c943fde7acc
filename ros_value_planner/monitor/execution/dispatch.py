"""Sending a plan's steps in order. Steps that do not interfere run at the same time."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.people import QuestionKind, Reply
from ros_value_planner.messages.recovery import ErrorType, Trial
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.execution.attempt import Attempt
from ros_value_planner.monitor.execution.plan_tracker import PlanTracker
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.world.plans import precedes
from ros_value_planner.world.transitions import why_cannot_start


@dataclass(frozen=True)
class PlanFailure:
    """Why a plan has stopped before its goal."""

    detail: str
    signs: frozenset[Sign] = frozenset()
    # The index of the step that failed or cannot be taken, if there is one.
    index: int | None = None
    trial: Trial | None = None
    # This is empty if no skill was sent.
    skill_id: str = ""
    # A person's reply, if that stopped the step.
    reply: Reply = Reply.NONE


STOPPED = PlanFailure("it was told to stop between two steps")


@dataclass(frozen=True)
class _RunningStep:
    attempt: Attempt
    task: "asyncio.Task[PlanFailure | None]"


class Dispatcher:
    """Executes the rest of one plan, and stops at the first failure.

    It asks `should_stop` before each step. If the goal `was_interrupted`, a broken causal link
    is expected, and no step is blamed for it.
    """

    def __init__(
        self, plan: PlanTracker, should_stop: Callable[[], bool], *, was_interrupted: bool
    ) -> None:
        self._plan = plan
        self._context = plan.context
        self._graph = plan.graph
        self._steps = plan.graph.steps
        self._should_stop = should_stop
        self._was_interrupted = was_interrupted
        self._footprints = [plan.footprints[step.action] for step in self._steps]
        self._sent: dict[int, _RunningStep] = {}
        self._overlaps = [self._required_overlaps(index) for index in range(len(self._steps))]
        # If the plan needs steps to overlap, none may start early. For example, a match that is
        # lit too soon has burnt out when its light is needed.
        self._keeps_start_times = any(self._overlaps)

    async def execute(self) -> PlanFailure | None:
        """Return once no step is running. None means that the goal was reached."""
        async with asyncio.TaskGroup() as tasks:
            failure_before_step = await self._send_steps(tasks)
        if failure := self._first_failure() or failure_before_step:
            return failure
        flaw = self._plan.find_flaw([], self._context.belief.state)
        return self._broken_link_failure(flaw) if flaw else None

    async def _send_steps(self, tasks: asyncio.TaskGroup) -> PlanFailure | None:
        for index in self._graph.pending:
            await self._wait_for_turn(index)
            if self._first_failure():
                return None
            if self._should_stop():
                return STOPPED
            await self._context.peers.wait_until_robot_ready()
            is_needed, failure = self._check(index)
            if is_needed and not failure and self._needs_approval(index):
                failure = await self._ask_for_approval(index)
                if not failure:
                    _, failure = self._check(index)  # The home may have changed meanwhile.
            if failure:
                return failure
            if self._context.controls.is_paused:
                # A timeout at the same moment may have swallowed the pause's own cancellation.
                raise asyncio.CancelledError
            if is_needed:
                attempt = self._new_attempt(index)
                self._plan.start_step(attempt.sent)
                self._sent[index] = _RunningStep(attempt, tasks.create_task(self._run(attempt)))
            else:
                self._plan.skip_step(index)
        return None

    def _check(self, index: int) -> tuple[bool, PlanFailure | None]:
        """Return whether the step is still needed, and what prevents it."""
        step = self._steps[index]
        belief = self._context.belief.state
        if all(running.task.done() for running in self._sent.values()):
            # Check the whole rest of the plan, so as not to set out for a thing that is gone.
            needed, flaw = self._plan.review()
        else:
            needed = [index]
            flaw = (
                why_cannot_start(step.action, belief)
                or self._plan.find_broken_constraint([step], belief)
                or self._plan.find_safety_violation([step], belief, reaches_goal=False)
            )
        return index in needed, self._broken_link_failure(flaw) if flaw else None

    def _broken_link_failure(self, flaw: str) -> PlanFailure:
        """Blame the first step whose condition no longer holds."""
        context = self._context
        belief = context.belief.state
        links = self._graph.broken_links(belief)
        is_unknown = any(link.literal.fact in belief.unknown for link in links)
        signs = frozenset([Sign.LOST_SIGHT if is_unknown else Sign.LINK_BROKEN])
        if not links or links[0].consumer == len(self._steps):
            return PlanFailure(flaw, signs)
        index = links[0].consumer
        if self._was_interrupted and not (self._sent or is_unknown):
            return PlanFailure(flaw, index=index)
        action = self._steps[index].action
        trial = context.failures.record(
            action,
            parameters=self._plan.skill_parameters.get(action, {}),
            before=belief,
            part="",
            error=context.config.error_matrix.diagnose(signs),
        )
        return PlanFailure(flaw, signs, index, trial)

    def _needs_approval(self, index: int) -> bool:
        is_supervised = self._context.config.parameters.supervise is Supervision.STEPS
        return is_supervised and self._steps[index].action not in self._plan.approved

    async def _ask_for_approval(self, index: int) -> PlanFailure | None:
        action = self._steps[index].action
        reply = await self._context.questions.ask(
            QuestionKind.APPROVAL,
            f"May I do {action}, to {self._plan.subgoal.description}?",
            self._context.config.parameters.approval_timeout,
        )
        if reply is Reply.YES:
            self._plan.approved.add(action)
            return None
        self._plan.vetoed.add(action)
        what_happened = "was vetoed" if reply is Reply.NO else "was not approved in time"
        return PlanFailure(f"{action} {what_happened}", index=index, reply=reply)

    def _new_attempt(self, index: int) -> Attempt:
        context = self._context
        step = self._steps[index]
        parameters = self._plan.skill_parameters.get(step.action)
        if parameters is None:
            parameters = context.failures.parameters_for(step.action, context.belief.state)
        overlapping = [self._footprints[other] for other in self._overlaps[index]]
        return Attempt(context, index, step, parameters, overlapping)

    async def _run(self, attempt: Attempt) -> PlanFailure | None:
        context = self._context
        sent = attempt.sent
        failure = await attempt.run()
        error = context.config.error_matrix.diagnose(failure.signs) if failure else ErrorType.NONE
        trial = context.failures.record(
            sent.step.action,
            parameters=sent.parameters,
            before=attempt.before,
            part=attempt.part,
            error=error,
        )
        if failure is None:
            self._plan.end_step(sent, Outcome.SUCCEEDED, assumed=attempt.assumed)
            return None
        self._plan.end_step(sent, Outcome.FAILED, failure.detail)
        return PlanFailure(failure.detail, failure.signs, sent.index, trial, sent.id)

    def _first_failure(self) -> PlanFailure | None:
        for running in self._sent.values():
            if running.task.done() and (failure := running.task.result()):
                return failure
        return None

    async def _wait_for_turn(self, index: int) -> None:
        """Wait for the running steps that this step depends on."""
        bus = self._context.bus
        step = self._steps[index]
        for other, running in self._sent.items():
            interferes = not running.task.done() and self._interfere(index, other)
            if precedes(self._steps[other], step):
                if interferes or self._keeps_start_times:
                    await asyncio.wait([running.task])
            elif self._keeps_start_times:
                if interferes:
                    await running.attempt.wait_until_started()
                delay = step.start - self._steps[other].start
                await bus.sleep(running.attempt.sent.time + delay - bus.now())

    def _interfere(self, first: int, second: int) -> bool:
        if not self._context.config.domain.is_temporal:
            return True  # A domain without durations does not say which steps may overlap.
        return self._footprints[first].interferes(self._footprints[second])

    def _required_overlaps(self, index: int) -> list[int]:
        """Return the steps that interfere with this one, and that the plan overlaps with it."""
        return [
            other
            for other in range(len(self._steps))
            if other != index
            and not precedes(self._steps[min(index, other)], self._steps[max(index, other)])
            and self._interfere(index, other)
        ]
