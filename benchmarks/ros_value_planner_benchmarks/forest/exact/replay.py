"""Replays a schedule in the real domain, with the simulator's processes but no random events."""

from collections.abc import Sequence
from functools import cache

from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.world.events import WorldEvent
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import (
    changes_from,
    duration_of,
    successor,
    why_cannot_start,
)
from ros_value_planner_benchmarks.forest.checker import violations
from ros_value_planner_benchmarks.forest.exact.problem import paced
from ros_value_planner_benchmarks.forest.goal_specs import ROUNDING
from ros_value_planner_benchmarks.forest.items import Item

# Each step, with its earliest start time.
Schedule = Sequence[tuple[float, Fact]]


@cache
def _processes() -> tuple[WorldEvent, ...]:
    return load_dynamics(load_knowledge()).processes


class Replay:
    """A replay in progress. It records the true states and the steps for the checker."""

    def __init__(self, state: State, is_slow: bool = False) -> None:
        self.time = 0.0
        self.state = state
        self._is_slow = is_slow
        self.truths: list[tuple[float, frozenset[Fact]]] = []
        self.steps: list[tuple[float, float, Fact]] = []
        self._process_ends: dict[tuple[WorldEvent, tuple[tuple[str, str], ...]], float] = {}
        self._enter(state)

    def take(self, action: Fact) -> str | None:
        """Take one step. Return why it fails, or None if it succeeds."""
        start = self.time
        if obstacle := why_cannot_start(action, self.state):
            return obstacle
        self.idle_until(start + paced(duration_of(action, self.state), self._is_slow))
        if obstacle := why_cannot_start(action, self.state):
            return obstacle
        self.steps.append((start, self.time, action))
        self._enter(successor(self.state, action))
        return None

    def idle_until(self, time: float) -> None:
        while self._process_ends and min(self._process_ends.values()) <= time + ROUNDING:
            key = min(self._process_ends, key=self._process_ends.__getitem__)
            process, pairs = key
            self.time = self._process_ends.pop(key)
            changes = changes_from(process.effects, self.state, dict(pairs))
            self._enter(changes.applied_to(self.state))
        self.time = max(self.time, time)

    def _enter(self, state: State) -> None:
        """Enter a new state, and update the timers of the processes."""
        self.state = state
        earlier = self._process_ends
        self._process_ends = {}
        self.truths.append((self.time, state.facts))
        for process in _processes():
            for binding in state.bindings(process.variables, process.condition):
                key = process, tuple(sorted(binding.items()))
                self._process_ends[key] = earlier.get(
                    key, self.time + state.value(process.after, binding)
                )


def faults_in(
    schedule: Schedule, ends: float, item: Item, state: State, is_slow: bool
) -> list[str]:
    """Replay a schedule, and return the step that fails or the violations.

    After the last step, the robot stays where it is until the last time that the request names.
    """
    replay = Replay(state, is_slow)
    for start, action in schedule:
        replay.idle_until(start)
        if obstacle := replay.take(action):
            return [obstacle]
    replay.idle_until(max(ends, item.seconds_spanned()))
    return violations(item, state, replay.truths, replay.steps, replay.time)
