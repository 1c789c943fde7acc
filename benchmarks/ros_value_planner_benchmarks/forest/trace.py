"""An execution as the simulator saw it, with the changes that the robot caused."""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import changes_of

# The true facts, each set with the time from which it holds.
Truths = Sequence[tuple[float, frozenset[Fact]]]
# The start, the end and the action of each step.
Steps = Sequence[tuple[float, float, Fact]]

WAITS = ("wait_for", "chill", "wait_to_boil")
# The changes that appliances make. No random event makes them.
_APPLIANCES_WORK = {("dirty", False), ("cooked", True), ("chilled", True), ("boiled", True)}
# A change may be reported this long after the step that made it.
LAG_SECONDS = 1.0


class Moment(NamedTuple):
    """From `time` until the next moment, the world is in `state`."""

    time: float
    state: State
    by_step: frozenset[Literal] = frozenset()
    by_appliance: frozenset[Literal] = frozenset()


class Trace:
    """The true states of an execution, and the robot's steps other than waits."""

    def __init__(self, state: State, truths: Truths, steps: Steps, ended: float) -> None:
        self.steps = [step for step in steps if step[2].name not in WAITS]
        self.ended = ended
        self.last_seen = max([ended, *(time for time, _ in truths)])
        self.moments = [Moment(0.0, state)]
        for time, facts in truths:
            if time <= 0:
                self.moments = [Moment(0.0, replace(state, facts=facts))]
            elif facts != self.moments[-1].state.facts:
                before = self.moments[-1].state
                self.moments.append(self._moment(time, before, replace(state, facts=facts)))
        self.start = self.moments[0].state

    def _moment(self, time: float, before: State, after: State) -> Moment:
        changed = {Literal(fact, fact in after.facts) for fact in before.facts ^ after.facts}
        effects = {
            literal
            for start, end, action in self.steps
            if start < time <= end + LAG_SECONDS
            for literal in changes_of(action, before).literals
        }
        rest = (c for c in changed - effects if (c.fact.name, c.positive) in _APPLIANCES_WORK)
        return Moment(time, after, frozenset(changed & effects), frozenset(rest))

    def index_at(self, time: float) -> int:
        return bisect.bisect_right(self.moments, time, key=lambda moment: moment.time) - 1

    def state_by_steps_only(self, index: int) -> State:
        """Return what this moment's state would be if only the robot's steps had changed it."""
        return self.moments[index - 1].state.with_literals(self.moments[index].by_step)

    def periods_of(self, fact: Fact) -> Iterator[tuple[int, float]]:
        """Yield each period in which `fact` holds, as its first moment's index and its end time."""
        began = None
        for index, moment in enumerate(self.moments):
            if fact in moment.state.facts:
                began = index if began is None else began
            elif began is not None:
                yield began, moment.time
                began = None
        if began is not None:
            yield began, self.last_seen
