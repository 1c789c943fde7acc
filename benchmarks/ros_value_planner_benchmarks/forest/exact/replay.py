"""Carrying a schedule out in the real domain, with the simulator's processes and no chance."""

from collections.abc import Sequence
from functools import cache

from ros_value_planner.robots.dynamics import load_dynamics
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.happenings import Happening
from ros_value_planner.world.knowledge import load_knowledge
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_from, duration_of, obstacle_to, successor
from ros_value_planner_benchmarks.forest.checker import violations
from ros_value_planner_benchmarks.forest.demands import ROUNDING
from ros_value_planner_benchmarks.forest.exact.problem import paced
from ros_value_planner_benchmarks.forest.items import Item

# Each step, with the time before which it does not begin.
Schedule = Sequence[tuple[float, Fact]]


@cache
def _processes() -> tuple[Happening, ...]:
    return load_dynamics(load_knowledge()).processes


class Replay:
    def __init__(self, state: State, is_slow: bool = False) -> None:
        self.time, self.state, self._is_slow = 0.0, state, is_slow
        self.truths: list[tuple[float, frozenset[Fact]]] = []
        self.steps: list[tuple[float, float, Fact]] = []
        self._dues: dict[tuple[Happening, tuple[tuple[str, str], ...]], float] = {}
        self._become(state)

    def take(self, action: Fact) -> str | None:
        """Why the step fails, if it does."""
        start = self.time
        if obstacle := obstacle_to(action, self.state):
            return obstacle
        self.idle_until(start + paced(duration_of(action, self.state), self._is_slow))
        if obstacle := obstacle_to(action, self.state):
            return obstacle
        self.steps.append((start, self.time, action))
        self._become(successor(self.state, action))
        return None

    def idle_until(self, time: float) -> None:
        while self._dues and min(self._dues.values()) <= time + ROUNDING:
            process, pairs = key = min(self._dues, key=self._dues.__getitem__)
            self.time = self._dues.pop(key)
            changes = changes_from(process.effects, self.state, dict(pairs))
            self._become(changes.applied_to(self.state))
        self.time = max(self.time, time)

    def _become(self, state: State) -> None:
        self.state, earlier, self._dues = state, self._dues, {}
        self.truths.append((self.time, state.facts))
        for process in _processes():
            for binding in state.bindings(process.variables, process.condition):
                key = process, tuple(sorted(binding.items()))
                self._dues[key] = earlier.get(key, self.time + state.value(process.after, binding))


def faults_in(
    schedule: Schedule, ends: float, item: Item, state: State, is_slow: bool
) -> list[str]:
    """The robot then stays where it is until the last time that the request names."""
    replay = Replay(state, is_slow)
    for start, action in schedule:
        replay.idle_until(start)
        if obstacle := replay.take(action):
            return [obstacle]
    replay.idle_until(max(ends, item.seconds_spanned()))
    return violations(item, state, replay.truths, replay.steps, replay.time)
