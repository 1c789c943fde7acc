"""The journal of what the robot may still be doing.

A ROS goal keeps running when its client dies. So each goal is saved before it is sent, and a
restarted bridge cancels the goals that it finds in the journal.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.dynamic_messages import is_installed
from ros_value_planner.robots.bridge.plansys2 import ActionHub, HubRequest
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.facts import Fact, Literal

_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class SentGoal:
    """A goal that was sent to the action server or PlanSys2 hub `name`, and may still run."""

    name: str
    type: str
    id: str
    # On a PlanSys2 hub, `id` is the performer's name, and this is the step that it performs.
    step: Fact | None = None
    request_id: str = ""


@dataclass(frozen=True)
class UnfinishedStep:
    """A running step, with the facts and quantities to assume if it stops now."""

    step: Fact
    literals: tuple[Literal, ...] = ()
    quantities: tuple[tuple[Fact, float], ...] = ()


@dataclass
class Journal:
    """What the bridge saves on disk."""

    goals: list[SentGoal] = field(default_factory=list)
    # The key is the skill's id.
    steps: dict[str, UnfinishedStep] = field(default_factory=dict)
    # These steps have ended, but their `before_next` calls have not been made yet.
    owed: tuple[Fact, ...] = ()


def open_journal(path: Path | None) -> Checkpoint[Journal]:
    """Open the journal in this file. With no path, nothing is saved."""
    return Checkpoint(path, "journal", Journal, durable=True)


class OutstandingWork:
    """Keeps the journal up to date, and cancels goals until they are seen to stop."""

    def __init__(
        self, bus: Bus, checkpoint: Checkpoint[Journal], hubs: Mapping[str, ActionHub]
    ) -> None:
        self._bus = bus
        self._checkpoint = checkpoint
        self._hubs = hubs
        self._journal = checkpoint.load() or Journal()
        self._cancelling: dict[SentGoal, asyncio.Task[None]] = {}
        self.steps_before_restart = dict(self._journal.steps)
        self.deferred_before_restart = self._journal.owed
        for goal in list(self._journal.goals):
            bus.report_fallback(f"cancelling a goal on '{goal.name}', sent before the restart")
            self.cancel_goal(goal)

    def save_step(self, skill_id: str, step: UnfinishedStep) -> None:
        # The old entry is removed first, so that the steps stay in the order of their last change.
        self._journal.steps.pop(skill_id, None)
        self._journal.steps[skill_id] = step
        self._save()

    def remove_step(self, skill_id: str) -> None:
        self._journal.steps.pop(skill_id, None)
        self._save()

    def save_deferred(self, steps: tuple[Fact, ...]) -> None:
        """Save the steps whose `before_next` calls have not been made yet."""
        self._journal.owed = steps
        self._save()

    def add_goal(self, goal: SentGoal) -> None:
        self._journal.goals.append(goal)
        self._save()

    def remove_goal(self, goal: SentGoal) -> None:
        self._journal.goals.remove(goal)
        self._save()

    def cancel_goal(self, goal: SentGoal) -> None:
        """Start to cancel a goal. It leaves the journal when it has stopped."""
        self._cancelling[goal] = asyncio.create_task(self._cancel(goal))

    async def wait_for_cancelled_goals(self, seconds: float) -> list[str]:
        """Wait for cancelled goals to stop. Return the servers on which one is still running."""
        if self._cancelling:
            await asyncio.wait(self._cancelling.values(), timeout=seconds)
        return sorted({goal.name for goal in self._cancelling})

    def close(self) -> None:
        """Stop cancelling. Goals that have not stopped stay in the journal for the next start."""
        for task in self._cancelling.values():
            task.cancel()

    async def _cancel(self, goal: SentGoal) -> None:
        if goal.step and goal.name in self._hubs:
            if not await self._hubs[goal.name].stop(
                HubRequest(goal.step, goal.request_id), goal.id
            ):
                self._bus.report_fallback(f"the performer {goal.id} is silent, and is assumed dead")
        elif not goal.step and is_installed(goal.type):
            action = ports.foreign_action(goal.name, goal.type)
            self._bus.stop_goal(action, goal.id)
            while not await self._bus.stopped(action, _POLL_SECONDS):
                pass
        else:
            self._bus.report_fallback(f"a goal on '{goal.name}' can no longer be cancelled")
        self.remove_goal(goal)
        del self._cancelling[goal]

    def _save(self) -> None:
        self._checkpoint.save(lambda: self._journal, self._bus.report_fallback)
