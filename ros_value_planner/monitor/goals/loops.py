"""Detecting work that repeats without progress."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal

_MEMORY_SECONDS = 1800.0
# If someone undoes a result later than this, the work was still worth doing.
_SOON_SECONDS = 120.0
# A robot that has rested for this long has been waiting for work, and is not in a loop.
_REST_SECONDS = 60.0


class Loop(NamedTuple):
    # The part of the subgoal that makes no progress. It may be only an errand on the way.
    goal: tuple[Literal, ...]
    cause: str


@dataclass(eq=False)
class _Result:
    """A literal that a subgoal has made true, and what happened to it afterwards."""

    literal: Literal
    done_at: float
    undone_at: float | None = None
    # If the robot undid it: the results of the subgoal that did so, and its description.
    undone_for: list["_Result"] | None = None
    undone_by: str = ""
    # Another subgoal has begun to make it true again, so later changes belong to that one.
    is_closed: bool = False

    @property
    def was_soon_undone_by_others(self) -> bool:
        if self.undone_at is None or self.undone_for is not None:
            return False
        return self.undone_at - self.done_at <= _SOON_SECONDS


class _Visits:
    """Counts how often each state has been visited."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self.latest: int | None = None


class LoopDetector:
    """Finds loops among subgoals, and within one subgoal's recoveries.

    Work may be repeated `laps` times without progress. With 0 laps, nothing is a loop.
    """

    def __init__(self, laps: int) -> None:
        self._laps = laps
        self._results: list[_Result] = []
        # How often each goal has been reached from each state, since the robot last rested.
        self._starts: Counter[tuple[tuple[Literal, ...], int]] = Counter()
        # The states in which each active goal has needed a recovery.
        self._recoveries: dict[object, _Visits] = defaultdict(_Visits)
        self._last_active_at = 0.0

    def observe(self, belief: State, now: float) -> None:
        """Note which results have been undone. Call this for each scene."""
        self._results = [each for each in self._results if now - each.done_at < _MEMORY_SECONDS]
        for result in self._latest_results():
            if result.is_closed or result.undone_for or result.literal.fact in belief.unknown:
                continue
            result.undone_at = None if belief.holds(result.literal) else result.undone_at or now

    def note_success(
        self,
        subgoal: Subgoal,
        start: State,
        end: State,
        may_have_changed: Callable[[Fact], bool],
        now: float,
    ) -> None:
        """Record a subgoal that was reached. `may_have_changed` says which facts its steps set."""
        new_results = [_Result(literal, now) for literal in _unmet(subgoal, start)]
        for result in self._latest_results():
            literal = result.literal
            if start.holds(literal) and not end.holds(literal) and may_have_changed(literal.fact):
                result.undone_for = new_results
                result.undone_by = subgoal.description
                result.undone_at = now
        self._results += new_results
        if new_results:
            self._starts[subgoal.goal, _key(start)] += 1
        self._last_active_at = now

    def loop_in_starting(self, subgoal: Subgoal, belief: State, now: float) -> Loop | None:
        """Return the loop that this subgoal would continue. It then gets one more try, later."""
        if now - self._last_active_at > _REST_SECONDS:
            self._starts.clear()
        self._last_active_at = now
        if not self._laps:
            return None
        unmet = _unmet(subgoal, belief)
        for literal in unmet:
            laps = [result for result in self._results if result.literal == literal][-self._laps :]
            for result in laps:
                result.is_closed = True
                result.undone_at = result.undone_at or now
            if len(laps) == self._laps and (cause := _why_no_progress(laps)):
                self._results.remove(laps[0])
                return Loop((literal,), cause)
        start = subgoal.goal, _key(belief)
        if self._starts[start] >= self._laps:
            self._starts[start] -= 1
            cause = f"it has been done {self._laps} times, and all is as it was before"
            return Loop(tuple(unmet), cause)
        return None

    def loop_in_recoveries(self, goal: object, belief: State) -> str | None:
        """Record that the world has changed under this goal's plan. Describe the loop, if any."""
        visits = self._recoveries[goal]
        key = _key(belief)
        if key != visits.latest:
            visits.counts[key] += 1
        visits.latest = key
        if self._laps and visits.counts[key] > self._laps:
            return f"its steps have led to the same state {self._laps + 1} times"
        return None

    def forget_recoveries(self, goal: object) -> None:
        self._recoveries.pop(goal, None)

    def _latest_results(self) -> Iterable[_Result]:
        return {result.literal: result for result in self._results}.values()


def _key(state: State) -> int:
    return hash(state.facts)


def _unmet(subgoal: Subgoal, state: State) -> list[Literal]:
    return [literal for literal in subgoal.goal if not state.holds(literal)]


def _why_no_progress(laps: Sequence[_Result]) -> str | None:
    repeated = f"{laps[0].literal} was brought about {len(laps)} times"
    if all(result.was_soon_undone_by_others for result in laps):
        return f"{repeated}, and each time it was soon undone"
    # Undoing a result for something that lasts is progress, as in using a cup that was put away.
    replacements = [later for result in laps[:-1] for later in result.undone_for or ()]
    has_nothing_lasted = all(later.undone_for is not None for later in replacements)
    if all(result.undone_for for result in laps) and has_nothing_lasted:
        return f"{repeated}, and each time the robot undid it, last to {laps[-1].undone_by}"
    return None
