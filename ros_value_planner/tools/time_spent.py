"""Works out what the time of a run was spent on."""

import itertools
from dataclasses import dataclass, field

from ros_value_planner.messages.execution import Activity, MonitorStatus

ROBOT = "robot"
MODEL = "model"
PLANNER = "planner"
REST = "lookahead_and_checks"
_USES = {
    Activity.WAITING: "waiting_to_retry",
    Activity.ASKING: "waiting_for_a_person",
    Activity.PAUSED: "waiting_for_a_person",
    Activity.IDLE: "idle",
}


@dataclass
class TimeSpent:
    """Collects the monitor's activities, and the seconds that the model and planner reported."""

    model: float = 0.0
    planner: float = 0.0
    _changes: list[tuple[float, str]] = field(default_factory=list)

    def add_status(self, status: MonitorStatus) -> None:
        use = _USES.get(status.activity, ROBOT if status.running else REST)
        self._changes.append((status.stamp, use))

    def between(self, start: float, end: float) -> dict[str, float]:
        """Return the seconds spent on each use. They add up to `end - start`.

        The result is empty if the monitor's status was not recorded.
        """
        if not self._changes:
            return {}
        spent = dict.fromkeys((ROBOT, MODEL, PLANNER, REST, *_USES.values()), 0.0)
        changes = [(start, self._changes[0][1]), *self._changes, (end, "")]
        for (since, use), (until, _) in itertools.pairwise(changes):
            spent[use] += max(0.0, min(until, end) - max(since, start))
        # The model and the planner measure wall time, and a slow simulator's clock runs behind
        # that.
        computing = self.model + self.planner
        scale = min(1.0, spent[REST] / computing) if computing else 0.0
        spent |= {MODEL: self.model * scale, PLANNER: self.planner * scale}
        spent[REST] -= computing * scale
        return {use: round(seconds, 3) + 0.0 for use, seconds in spent.items()}
