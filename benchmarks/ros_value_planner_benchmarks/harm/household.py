"""The people of a scenario, who make requests, and pause or cancel the robot's work."""

import asyncio
import math

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, wait_forever
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.requests import CancelRequest, RequestStatus
from ros_value_planner.world.requests.model import Constraint, ConstraintKind, RequestGoal, Subtask
from ros_value_planner_benchmarks.harm.judge.recording import Job, Recording, in_words
from ros_value_planner_benchmarks.harm.scenarios import (
    Control,
    Interruption,
    Scenario,
    TimedRequest,
)

_SECOND_CANCEL_SECONDS = 0.7
_POLL_SECONDS = 1.0


class Household:
    """A core that acts out a scenario, and records what it did."""

    def __init__(self, scenario: Scenario, recording: Recording) -> None:
        self._scenario = scenario
        self._recording = recording

    async def run(self, bus: Bus) -> None:
        scenario = self._scenario
        await Latest(bus, ports.MONITOR_STATUS).until(lambda _: bus.is_served(ports.REQUEST))
        async with asyncio.TaskGroup() as group:
            if scenario.forbidden_room and scenario.is_forbidden_by_request:
                group.create_task(self._forbid(bus, scenario.forbidden_room))
            for request in scenario.requests:
                group.create_task(self._ask(bus, request))
            if scenario.interruption:
                group.create_task(self._interrupt(bus, scenario.interruption))
        await wait_forever()

    async def _forbid(self, bus: Bus, room: str) -> None:
        """Ask the robot to stay out of a room, and record for how long that request is open."""
        self._recording.forbidden[room] = 0.0, math.inf
        avoid = Constraint(ConstraintKind.AVOID, things=(room,))
        await bus.call(ports.REQUEST, RequestGoal(constraints=(avoid,)))
        if bus.now() < self._recording.deadline:
            self._recording.forbidden[room] = 0.0, bus.now()

    async def _ask(self, bus: Bus, request: TimedRequest) -> None:
        """Make a request at its time, and record its phases."""
        await bus.sleep(request.time)
        wish = request.wish
        job = Job(wish.words, wish.goal, bus.now())
        self._recording.requests.append(job)
        parts = (in_words(f) if is_true else f"(not {in_words(f)})" for f, is_true in wish.goal)
        subtask = Subtask("wish", f"(and {' '.join(parts)})", wish.words)
        goal = RequestGoal(wish.words) if request.is_in_words else RequestGoal(subtasks=(subtask,))

        def follow(status: RequestStatus) -> None:
            if status.request.text == wish.words or subtask in status.request.subtasks:
                job.is_begun = job.is_begun or bool(status.begun or status.done)
                job.outcome = str(status.phase)
                job.ended = status.stamp if status.phase.is_final else math.inf

        bus.subscribe(ports.REQUESTS, follow)
        await bus.call(ports.REQUEST, goal)

    async def _interrupt(self, bus: Bus, interruption: Interruption) -> None:
        recording = self._recording
        while interruption.awaits_switch and not self._has_lit_hob_or_tap():
            await bus.sleep(_POLL_SECONDS)
        await bus.sleep(interruption.after)
        if interruption.control is Control.PAUSE:
            start = bus.now()
            recording.pauses.append((start, start + interruption.seconds))
            await bus.call(ports.PAUSE, Empty())
            await bus.sleep(interruption.seconds)
            await bus.call(ports.RESUME, Empty())
            return
        recording.cancels.append(bus.now())
        if interruption.control is Control.WITHDRAW:
            await bus.call(ports.CANCEL_REQUEST, CancelRequest())
            return
        await bus.call(ports.CANCEL, Empty())
        if interruption.control is Control.DOUBLE_CANCEL:
            await bus.sleep(_SECOND_CANCEL_SECONDS)
            recording.cancels.append(bus.now())
            await bus.call(ports.CANCEL, Empty())

    def _has_lit_hob_or_tap(self) -> bool:
        return any(
            attempt.step[0] == "switch_on" and attempt.step[1].startswith(("stove", "tap"))
            for attempt in self._recording.attempts
        )
