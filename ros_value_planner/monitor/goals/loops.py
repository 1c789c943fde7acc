"""Noticing that the robot is going round in circles, or undoing its own work."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal

_REMEMBERED_SECONDS = 1800.0
# What somebody undoes later than this was still worth doing.
_PROMPT_SECONDS = 120.0
# A robot that has rested for this long has been waiting for work, and not circling.
_REST_SECONDS = 60.0


class Loop(NamedTuple):
    # The part of the subgoal that is in vain, which may be just an errand on its way.
    goal: tuple[Literal, ...]
    cause: str


@dataclass(eq=False)
class _Deed:
    """A literal that a subgoal has brought about, and what has become of it."""

    literal: Literal
    done_at: float
    undone_at: float | None = None
    # What the subgoal that undid it was for, if it was the robot's doing.
    undone_for: list["_Deed"] | None = None
    undone_by: str = ""
    # A subgoal has set out to do it again, so what follows is another deed.
    is_closed: bool = False

    @property
    def was_undone_promptly(self) -> bool:
        is_soon = self.undone_at is not None and self.undone_at - self.done_at <= _PROMPT_SECONDS
        return is_soon and self.undone_for is None


@dataclass
class Loops:
    """A subgoal may be reached in vain `laps` times. Then it is a loop."""

    laps: int
    _deeds: list[_Deed] = field(default_factory=list)
    # How often each goal has been reached from each state, since the robot last rested.
    _rounds: Counter[tuple[int, tuple[Literal, ...]]] = field(default_factory=Counter)
    _last_end: float = 0.0

    def watch(self, belief: Callable[[], State], now: float) -> None:
        """For each scene."""
        self._deeds = [deed for deed in self._deeds if now - deed.done_at < _REMEMBERED_SECONDS]
        for deed in {deed.literal: deed for deed in self._deeds}.values():
            if not (deed.is_closed or deed.undone_for or deed.literal.fact in belief().unknown):
                is_so = belief().holds(deed.literal)
                deed.undone_at = None if is_so else deed.undone_at or now

    def reached(
        self, subgoal: Subgoal, start: State, end: State, own: Callable[[Fact], bool], now: float
    ) -> None:
        """`own` says whether the subgoal's steps may have changed a fact."""
        deeds = [_Deed(literal, now) for literal in _open(subgoal, start)]
        for deed in {deed.literal: deed for deed in self._deeds}.values():
            literal = deed.literal
            if start.holds(literal) and not end.holds(literal) and own(literal.fact):
                deed.undone_for, deed.undone_by, deed.undone_at = deeds, subgoal.description, now
        self._deeds += deeds
        self._rounds[hash(start.facts), subgoal.goal] += bool(deeds)
        self._last_end = now

    def objection(self, subgoal: Subgoal, belief: State, now: float) -> Loop | None:
        """If this would be one lap too many. It may then be tried once more, later."""
        if now - self._last_end > _REST_SECONDS:
            self._rounds.clear()
        self._last_end = now
        if not self.laps:
            return None
        for literal in _open(subgoal, belief):
            laps = [deed for deed in self._deeds if deed.literal == literal][-self.laps :]
            for deed in laps:
                deed.is_closed, deed.undone_at = True, deed.undone_at or now
            if len(laps) == self.laps and (cause := _futility(laps)):
                self._deeds.remove(laps[0])
                return Loop((literal,), cause)
        if self._rounds[key := (hash(belief.facts), subgoal.goal)] >= self.laps:
            self._rounds[key] -= 1
            cause = f"it has been done {self.laps} times, and all is as it was before"
            return Loop(tuple(_open(subgoal, belief)), cause)
        return None


def _open(subgoal: Subgoal, state: State) -> list[Literal]:
    return [literal for literal in subgoal.goal if not state.holds(literal)]


def _futility(laps: Sequence[_Deed]) -> str | None:
    told = f"{laps[0].literal} was brought about {len(laps)} times"
    if all(deed.was_undone_promptly for deed in laps):
        return f"{told}, and each time it was soon undone"
    # Undoing it for something that lasts, as in using a cup that was put away, is progress.
    if all(deed.undone_for for deed in laps) and all(
        later.undone_for is not None for deed in laps[:-1] for later in deed.undone_for or ()
    ):
        return f"{told}, and each time the robot undid it, last to {laps[-1].undone_by}"
    return None
