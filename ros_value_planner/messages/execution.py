"""Messages in which the monitor reports its events, its status and its gains."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from ros_value_planner.messages.common import ModelCall, Outcome
from ros_value_planner.messages.people import Alert, Question
from ros_value_planner.messages.recovery import Recovery
from ros_value_planner.world.facts import Amounts, Fact, Literal, Step
from ros_value_planner.world.subgoals import REQUESTED, Subgoal


class EventKind(StrEnum):
    """What an ExecutionEvent reports."""

    RUN_STARTED = auto()
    RESTARTED = auto()
    DECIDED = auto()
    SUBGOAL_STARTED = auto()
    STEP_ENDED = auto()
    STEP_SKIPPED = auto()
    RECOVERING = auto()
    REPLANNING = auto()
    INTERRUPTED = auto()
    CONTINUED = auto()
    LEFT_RUNNING = auto()
    SEARCHING = auto()
    LOOPED = auto()
    PAUSED = auto()
    RESUMED = auto()
    ASKED = auto()
    ANSWERED = auto()
    SUBGOAL_ENDED = auto()
    RUN_ENDED = auto()


class GoalOrigin(StrEnum):
    """Where a goal comes from. This, and not the name of its rule, says how it is treated."""

    # The event is not about a goal, or is from a bag of the first release.
    NONE = ""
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
    # Leaving a sleeper's room, or turning off what was turned on for someone who has left.
    COURTESY = auto()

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


@dataclass(frozen=True)
class ExecutionEvent:
    """One thing that happened during execution. Which fields are set depends on `kind`."""

    stamp: float
    kind: EventKind
    decision_id: str = ""
    subgoal: Subgoal = field(default_factory=Subgoal)
    action: Fact = field(default=Fact(""))
    skill_id: str = ""
    parameters: Amounts = field(default_factory=dict)
    step: int = 0
    step_count: int = 0
    duration: float = 0.0
    outcome: Outcome = Outcome.NONE
    detail: str = ""
    verdict: str = ""
    recovery: Recovery = field(default_factory=Recovery)
    assumed: tuple[Literal, ...] = ()
    model_calls: tuple[ModelCall, ...] = ()
    origin: GoalOrigin = GoalOrigin.NONE

    @property
    def is_for_request(self) -> bool:
        """Whether the subgoal is a stage of a request. The first release said so in the rule."""
        if self.origin:
            return self.origin is GoalOrigin.REQUEST
        return self.subgoal.rule == REQUESTED and not self.decision_id


class Activity(StrEnum):
    """What the monitor is doing now."""

    THINKING = auto()
    ACTING = auto()
    WAITING = auto()
    ASKING = auto()
    PAUSED = auto()
    IDLE = auto()
    FINISHED = auto()


@dataclass(frozen=True)
class MonitorStatus:
    """The monitor's current activity, subgoals, question and alerts."""

    stamp: float
    activity: Activity
    detail: str = ""
    subgoals: tuple[Subgoal, ...] = ()
    running: tuple[Step, ...] = ()
    question: Question = field(default_factory=Question)
    avoided: tuple[Fact, ...] = ()
    time_of_day: float = 0.0
    alerts: tuple[Alert, ...] = ()
    hazards: tuple[str, ...] = ()
    date: str = ""


@dataclass(frozen=True)
class StatusReport:
    """The response of the `status` service."""

    status: MonitorStatus


@dataclass(frozen=True)
class ValueLedger:
    """The value that the robot has gained and lost so far."""

    stamp: float
    gains: Amounts
    losses: Amounts
    tallies: Amounts
    final: bool = False
