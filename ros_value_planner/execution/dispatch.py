"""Executing one plan. Steps that do not interfere run at the same time."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ros_value_planner.execution.attempt import Attempt
from ros_value_planner.execution.run_state import RunState
from ros_value_planner.messages.records import EventKind, Outcome
from ros_value_planner.world.facts import Fact, Step
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.plans import flaw_in, footprint, precedes
from ros_value_planner.world.transitions import obstacle_to


@dataclass(frozen=True)
class _Sent:
    attempt: Attempt
    task: "asyncio.Task[str | None]"
    time: float


class Dispatch:
    def __init__(
        self,
        run: RunState,
        steps: Sequence[Step],
        goal: Formula,
        skill_ids: Iterator[str],
        emit: Callable[..., None],
    ) -> None:
        self._run = run
        self._steps = steps
        self._goal = goal
        self._skill_ids = skill_ids
        self._emit = emit
        self.failed_action: Fact | None = None
        self._footprints = [footprint(step.action, run.domain) for step in steps]
        self._sent: dict[int, _Sent] = {}
        self._entangled = [self._entangled_with(index) for index in range(len(steps))]
        # Where steps depend on overlapping, none may start early: a match struck too soon is out.
        self._keeps_time = any(self._entangled)

    async def execute(self) -> str | None:
        """Why the goal was not reached; None if it was. Returns once no step is running."""
        async with asyncio.TaskGroup() as tasks:
            flaw = await self._send_all(tasks)
        return self._failure() or flaw or flaw_in([], self._run.belief(), self._goal)

    async def _send_all(self, tasks: asyncio.TaskGroup) -> str | None:
        for index, step in enumerate(self._steps):
            await self._wait_for_turn(index)
            if self._failure():
                return None
            belief = self._run.belief()
            if not all(sent.task.done() for sent in self._sent.values()):
                flaw = obstacle_to(step.action, belief) or self._run.breach_in([step], belief)
            elif belief.holds(self._goal):
                return None
            else:
                # Check all that remains, so as not to set out for a thing that is gone.
                rest = self._steps[index:]
                flaw = flaw_in(rest, belief, self._goal) or self._run.breach_in(rest, belief)
            if flaw:
                return flaw
            shared = [self._footprints[other] for other in self._entangled[index]]
            attempt = Attempt(self._run, next(self._skill_ids), step, belief, shared)
            task = tasks.create_task(self._take(index, attempt))
            self._sent[index] = _Sent(attempt, task, self._run.bus.now())
        return None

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
        for other, sent in self._sent.items():
            interferes = not sent.task.done() and self._interfere(index, other)
            if precedes(self._steps[other], step):
                if interferes or self._keeps_time:
                    await asyncio.wait([sent.task])
            elif self._keeps_time:
                if interferes:
                    await sent.attempt.begun()
                await bus.sleep(sent.time + step.start - self._steps[other].start - bus.now())

    def _failure(self) -> str | None:
        ended = (sent.task.result() for sent in self._sent.values() if sent.task.done())
        return next(filter(None, ended), None)

    async def _take(self, index: int, attempt: Attempt) -> str | None:
        outcome, failure, started_at = Outcome.CANCELLED, None, self._run.bus.now()
        try:
            failure = await attempt.make()
            outcome = Outcome.FAILED if failure else Outcome.SUCCEEDED
            if failure:
                self.failed_action = self._steps[index].action
            return failure
        finally:
            self._emit(
                EventKind.STEP_ENDED,
                action=self._steps[index].action,
                step=index + 1,
                step_count=len(self._steps),
                duration=self._run.bus.now() - started_at,
                outcome=outcome,
                detail=failure or "",
            )
