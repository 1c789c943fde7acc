"""Where a subgoal comes from. That, and never its rule's name, says how the monitor treats it."""

from enum import StrEnum, auto


class GoalOrigin(StrEnum):
    DECISION = auto()
    REQUEST = auto()
    TASK = auto()
    HAZARD = auto()
    NEED = auto()
    RESERVE = auto()
    PUT_DOWN = auto()
    PATROL = auto()
    DOCK = auto()

    @property
    def is_own_work(self) -> bool:
        """Whether it gives way to requests, and may be left while an appliance runs."""
        return self in (GoalOrigin.DECISION, GoalOrigin.NEED)

    @property
    def is_urgent(self) -> bool:
        """Whether it comes before requests, and cannot be cancelled."""
        return self in (GoalOrigin.HAZARD, GoalOrigin.RESERVE)
