"""Messages about decisions: the situation that the reasoner is given, and what it chooses."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.memory import Recalled, Whereabouts
from ros_value_planner.messages.plans import PlannerCall
from ros_value_planner.messages.robot import Limit
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import Amounts, Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.values.house_rules import Restriction


@dataclass(frozen=True)
class PersonaChange:
    weights: Amounts


@dataclass(frozen=True)
class LeftRunning:
    subgoal: Subgoal
    step: Fact
    seconds: float
    back: tuple[Literal, ...]


@dataclass(frozen=True)
class Situation:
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


@dataclass(frozen=True)
class Option:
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
        """Weighted gain and averted loss, per minute."""
        return 60 * (self.weighted_gain + self.weighted_averted) / max(self.seconds, 1.0)


@dataclass(frozen=True)
class Agenda:
    source: str
    subgoals: tuple[Subgoal, ...]
    gains: Amounts
    averted: Amounts
    seconds: float
    score: float


@dataclass(frozen=True)
class Appraisal:
    subject: str
    literals: tuple[Literal, ...]
    says: str
    source: str


def assuming(state: State, appraisals: Iterable[Appraisal]) -> State:
    return state.with_literals(entry for appraisal in appraisals for entry in appraisal.literals)


@dataclass(frozen=True)
class Critique:
    point: str
    answer: str


@dataclass(frozen=True)
class Decision:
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


@dataclass(frozen=True)
class DeliberateGoal:
    situation: Situation


@dataclass(frozen=True)
class DeliberateFeedback:
    role: str


@dataclass(frozen=True)
class AdjustRequest:
    situation: Situation
    subgoal: Subgoal
    failure: str
    action: Fact = field(default=Fact(""))


@dataclass(frozen=True)
class DecisionResult:
    decision: Decision
