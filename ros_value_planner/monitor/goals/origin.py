"""Where a goal comes from."""

from enum import StrEnum, auto


class GoalOrigin(StrEnum):
    """Where a goal comes from. This, and not the name of its rule, says how it is treated."""

    DECISION = auto()
    REQUEST = auto()
    TASK = auto()
    HAZARD = auto()
    NEED = auto()
    # Recharging, when the battery is down to its reserve.
    RESERVE = auto()
    PUT_DOWN = auto()
    PATROL = auto()
    DOCK = auto()

    @property
    def is_own_work(self) -> bool:
        """Whether the goal gives way to requests, and may be left while an appliance runs."""
        return self in (GoalOrigin.DECISION, GoalOrigin.NEED)

    @property
    def is_urgent(self) -> bool:
        """Whether the goal comes before requests, and cannot be cancelled."""
        return self in (GoalOrigin.HAZARD, GoalOrigin.RESERVE)

    @property
    def is_from_safety_rule(self) -> bool:
        """Whether the goal ends a hazard, or meets a person's need."""
        return self in (GoalOrigin.HAZARD, GoalOrigin.NEED)
