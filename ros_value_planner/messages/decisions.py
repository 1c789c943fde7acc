"""Messages about decisions: the situation that the reasoner is given, and what it chooses."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.memory import Recalled, Whereabouts
from ros_value_planner.messages.plans import PlannerCall
from ros_value_planner.messages.robot import Limit
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import Amounts, Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Restriction
from ros_value_planner.world.values.persona import Persona
from ros_value_planner.world.values.preferences import Preference
from ros_value_planner.world.values.rules import Finding, Values


@dataclass(frozen=True)
class LeftRunning:
    """A subgoal that is waiting for an appliance, while the robot does other work."""

    subgoal: Subgoal
    step: Fact
    seconds: float
    back: tuple[Literal, ...]


@dataclass(frozen=True)
class Situation:
    """Everything that a decision depends on, except the reasoner's own configuration."""

    scene: Scene
    tallies: Amounts
    set_aside: tuple[Subgoal, ...]
    seconds_left: float
    time_of_day: float = 0.0
    course: tuple[Subgoal, ...] = ()
    avoid: tuple[Fact, ...] = ()
    limits: tuple[Limit, ...] = ()
    recalled: tuple[Recalled, ...] = ()
    guesses: tuple[Whereabouts, ...] = ()
    waits: tuple[str, ...] = ()
    left_running: tuple[LeftRunning, ...] = ()
    restrictions: tuple[Restriction, ...] = ()
    date: str = ""
    courtesies: tuple[str, ...] = ()
    preferences: tuple[Preference, ...] = ()
    personas: tuple[Persona, ...] = ()
    recent_gains: Amounts = field(default_factory=dict)


@dataclass(frozen=True)
class Appraisal:
    """A guess about an object that no rule names.

    A guess that something is worth doing has an `outcome` of values.yaml, with objects and gains.
    """

    subject: str
    literals: tuple[Literal, ...]
    says: str
    source: str
    outcome: str = ""
    objects: tuple[str, ...] = ()
    gains: Amounts = field(default_factory=dict)


class ModelActivity(StrEnum):
    """What the language model is doing, apart from answering for decisions and requests."""

    LOADING = auto()
    APPRAISING = auto()
    READY = auto()


@dataclass(frozen=True)
class ModelStatus:
    """The state of the reasoner's background work, and its calls since the last such message."""

    stamp: float
    model: str
    activity: ModelActivity
    # This grows whenever there are new answers, which may change the next decision.
    revision: int = 0
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class Option:
    """A subgoal that could be done next, with its gains and its duration."""

    subgoal: Subgoal
    gains: Amounts
    weighted_gain: float
    seconds: float
    averted: Amounts = field(default_factory=dict)
    weighted_averted: float = 0.0
    planned: bool = False
    unreachable: bool = False
    objection: str = ""

    @property
    def rate(self) -> float:
        """The weighted gain plus the weighted averted loss, per minute."""
        return 60 * (self.weighted_gain + self.weighted_averted) / max(self.seconds, 1.0)


@dataclass(frozen=True)
class Agenda:
    """A sequence of subgoals, with its projected gains, duration and score."""

    source: str
    subgoals: tuple[Subgoal, ...]
    gains: Amounts
    averted: Amounts
    seconds: float
    score: float


@dataclass(frozen=True)
class Critique:
    """One point that the critic raised, and the generator's answer."""

    point: str
    answer: str


@dataclass(frozen=True)
class Decision:
    """The chosen agenda, with everything needed to explain and replay the choice."""

    stamp: float
    id: str
    role: str
    situation: Situation
    persona: str
    weights: Amounts
    pressures: Amounts
    method: str
    model: str
    appraisals: tuple[Appraisal, ...]
    options: tuple[Option, ...]
    candidates: tuple[Agenda, ...]
    critique: tuple[Critique, ...]
    critic_rounds: int
    proposals: int
    rejections: tuple[str, ...]
    model_calls: tuple[ModelCall, ...]
    agenda: tuple[Subgoal, ...]
    reason: str
    grounds: str
    persona_description: str = ""
    min_rate: float = 0.0
    planner_calls: tuple[PlannerCall, ...] = ()
    failed: Subgoal = field(default_factory=Subgoal)
    failure: str = ""
    failed_action: Fact = field(default=Fact(""))
    experience: tuple[str, ...] = ()
    considerations: tuple[str, ...] = ()


@dataclass(frozen=True)
class DeliberateGoal:
    """The goal of the `deliberate` action, which asks for a new decision."""

    situation: Situation


@dataclass(frozen=True)
class DeliberateFeedback:
    """The feedback of the `deliberate` action: which role is working now."""

    role: str


@dataclass(frozen=True)
class AdjustRequest:
    """The request of the `adjust_subgoal` service, which asks for a decision after a failure."""

    situation: Situation
    subgoal: Subgoal
    failure: str
    action: Fact = field(default=Fact(""))


@dataclass(frozen=True)
class DecisionResult:
    """The result of `deliberate` and of `adjust_subgoal`."""

    decision: Decision


@dataclass(frozen=True)
class PersonaChange:
    """The request of the `set_persona` service."""

    weights: Amounts


def with_appraisals(state: State, appraisals: Iterable[Appraisal]) -> State:
    """Return the state in which these appraisals are true."""
    return state.with_literals(entry for appraisal in appraisals for entry in appraisal.literals)


def with_findings(values: Values, appraisals: Iterable[Appraisal]) -> Values:
    """Return the values with rules for what these appraisals find worth doing."""
    return values.with_findings(
        [
            Finding(entry.outcome, entry.objects, entry.gains)
            for entry in appraisals
            if entry.outcome
        ]
    )
