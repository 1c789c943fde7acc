"""The log of the goals that the robot has worked on, from which it answers questions."""

import re
from collections import deque
from collections.abc import Iterable

from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, GoalOrigin
from ros_value_planner.messages.requests import Deed
from ros_value_planner.monitor.belief import Belief, RunClock
from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.facts import Literal

MAX_DEEDS = 300
# Errands, such as putting something down or a patrol, are no news to a person.
_LOGGED_ORIGINS = GoalOrigin.DECISION, GoalOrigin.NEED, GoalOrigin.HAZARD, GoalOrigin.RESERVE


class DeedLog:
    """Keeps the latest deeds. They are saved apart, as they change less often than a plan."""

    def __init__(
        self,
        bus: Bus,
        clock: RunClock,
        belief: Belief,
        checkpoint: Checkpoint[tuple[Deed, ...]],
        earlier: Iterable[Deed],
    ) -> None:
        self._bus = bus
        self._clock = clock
        self._belief = belief
        self._checkpoint = checkpoint
        self._deeds = deque(earlier, maxlen=MAX_DEEDS)

    def __len__(self) -> int:
        return len(self._deeds)

    def until(self, time: float) -> tuple[Deed, ...]:
        """Return the deeds up to this time. A simulation that starts again may repeat hours."""
        past = (deed for deed in self._deeds if deed.clock <= time)
        return tuple(sorted(past, key=lambda deed: deed.clock))

    def note_event(self, event: ExecutionEvent) -> None:
        """Log the end of a goal of the robot's own, unless it was cancelled."""
        is_logged = event.kind is EventKind.SUBGOAL_ENDED and event.origin in _LOGGED_ORIGINS
        if is_logged and event.outcome is not Outcome.CANCELLED:
            subgoal = event.subgoal
            succeeded = event.outcome is Outcome.SUCCEEDED
            self._add(subgoal.description, _names_in(subgoal.goal), succeeded=succeeded)

    def note_request(self, accepted: AcceptedRequest) -> None:
        """Log each subtask that the robot has begun, once it is done or has been given up."""
        pending = {subtask.name for subtask in accepted.pending}
        for subtask in accepted.request.subtasks:
            name = subtask.name
            if name not in accepted.begun or name in pending or name in accepted.logged:
                continue
            accepted.logged.append(name)
            # A goal with variables names its things only through what was made true for it.
            names = re.findall(r"[^\s()]+", subtask.goal.lower())
            if "?" in subtask.goal:
                names += _names_in(accepted.wanted.get(name, ()))
            self._add(subtask.description, names, succeeded=name in accepted.done)

    def _add(self, description: str, names: Iterable[str], *, succeeded: bool) -> None:
        objects = self._belief.state.universe.objects
        things = tuple(name for name in dict.fromkeys(names) if name in objects)
        self._deeds.append(Deed(self._clock.household_time(), description, things, succeeded))
        self._checkpoint.save(lambda: tuple(self._deeds), self._bus.report_fallback)


def _names_in(literals: Iterable[Literal]) -> list[str]:
    return [name for literal in literals for name in literal.fact.arguments]
