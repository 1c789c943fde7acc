"""What the robot may still be doing. It is on disk first, as a ROS goal outlives its client."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ros_value_planner.messages import ports
from ros_value_planner.messages.any_type import is_installed
from ros_value_planner.messages.bus import Bus
from ros_value_planner.robots.bridge.hub import Hub
from ros_value_planner.storage.checkpoint import Checkpoint
from ros_value_planner.world.facts import Fact, Literal

_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Goal:
    name: str
    type: str
    id: str
    # On PlanSys2's hub, `id` is the performer, and this is what it performs.
    step: Fact | None = None


@dataclass(frozen=True)
class Unfinished:
    """A step, and what to take for true if it goes no further."""

    step: Fact
    literals: tuple[Literal, ...] = ()
    quantities: tuple[tuple[Fact, float], ...] = ()


@dataclass
class Journal:
    goals: list[Goal] = field(default_factory=list)
    steps: dict[str, Unfinished] = field(default_factory=dict)
    # Steps whose `before_next` calls have yet to be made.
    owed: tuple[Fact, ...] = ()


def journal_in(path: Path | None) -> Checkpoint[Journal]:
    return Checkpoint(path, "journal", Journal, durable=True)


class Outstanding:
    def __init__(self, bus: Bus, saved: Checkpoint[Journal], hubs: Mapping[str, Hub]) -> None:
        self._bus = bus
        self._saved = saved
        self._hubs = hubs
        self._journal = saved.load() or Journal()
        self._stopping: dict[Goal, asyncio.Task[None]] = {}
        self.left_behind, self.left_owing = dict(self._journal.steps), self._journal.owed
        for goal in list(self._journal.goals):
            bus.report_fallback(f"cancelling a goal on '{goal.name}', sent before the restart")
            self.stop(goal)

    def note_step(self, skill_id: str, step: Unfinished | None) -> None:
        self._journal.steps.pop(skill_id, None)
        self._journal.steps |= {skill_id: step} if step else {}
        self._save()

    def note_owed(self, steps: tuple[Fact, ...]) -> None:
        self._journal.owed = steps
        self._save()

    def add(self, goal: Goal) -> None:
        self._journal.goals.append(goal)
        self._save()

    def remove(self, goal: Goal) -> None:
        self._journal.goals.remove(goal)
        self._save()

    def stop(self, goal: Goal) -> None:
        self._stopping[goal] = asyncio.create_task(self._stop(goal))

    async def unstopped_after(self, seconds: float) -> str:
        """The servers whose cancelled goals have not ended by then."""
        if self._stopping:
            await asyncio.wait(self._stopping.values(), timeout=seconds)
        return ", ".join(sorted({f"'{goal.name}'" for goal in self._stopping}))

    def close(self) -> None:
        """Whatever has not stopped stays in the journal, for the next to see to."""
        for task in self._stopping.values():
            task.cancel()

    async def _stop(self, goal: Goal) -> None:
        if goal.step and (hub := self._hubs.get(goal.name)):
            if not await hub.stop(goal.step, goal.id):
                self._bus.report_fallback(f"the performer {goal.id} is silent, so taken for dead")
        elif not goal.step and is_installed(goal.type):
            action = ports.foreign_action(goal.name, goal.type)
            self._bus.stop_goal(action, goal.id)
            while not await self._bus.stopped(action, _POLL_SECONDS):
                pass
        else:
            self._bus.report_fallback(f"a goal on '{goal.name}' can no longer be cancelled")
        self.remove(goal)
        del self._stopping[goal]

    def _save(self) -> None:
        self._saved.save(lambda: self._journal, self._bus.report_fallback)
