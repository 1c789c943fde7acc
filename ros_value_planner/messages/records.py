"""What the nodes say to each other. Each record has the fields of the interface of its name.

A `stamp` is robot time in seconds. The files in msg/, srv/ and action/ describe the fields.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from ros_value_planner.world.facts import Fact, Literal, SceneObject, Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State, Universe

Amounts = dict[str, float]
Quantities = dict[Fact, float]


class Verdict(StrEnum):
    SOLVED = auto()
    UNSOLVABLE = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    UNSUPPORTED = auto()
    INVALID_GOAL = auto()
    FORBIDDEN = auto()
    PLANNER_FAILED = auto()


class EventKind(StrEnum):
    RUN_STARTED = auto()
    DECIDED = auto()
    SUBGOAL_STARTED = auto()
    STEP_ENDED = auto()
    REPLANNING = auto()
    SUBGOAL_ENDED = auto()
    RUN_ENDED = auto()


class Outcome(StrEnum):
    NONE = ""
    SUCCEEDED = auto()
    FAILED = auto()
    CANCELLED = auto()


class Activity(StrEnum):
    THINKING = auto()
    ACTING = auto()
    IDLE = auto()
    FINISHED = auto()


@dataclass(frozen=True)
class Observation:
    stamp: float
    objects: tuple[SceneObject, ...] = ()
    covers: tuple[str, ...] = ()
    literals: tuple[Literal, ...] = ()
    unknown: tuple[Fact, ...] = ()
    quantities: Quantities = field(default_factory=dict)


@dataclass(frozen=True)
class Scene:
    stamp: float
    revision: int
    objects: tuple[SceneObject, ...]
    facts: tuple[Fact, ...]
    unknown: tuple[Fact, ...]
    quantities: Quantities

    @classmethod
    def of(cls, state: State, stamp: float = 0.0, revision: int = 0) -> "Scene":
        objects = tuple(state.universe.objects.values())
        facts, unknown = tuple(sorted(state.facts)), tuple(sorted(state.unknown))
        return cls(stamp, revision, objects, facts, unknown, dict(state.quantities))

    def showing(self, state: State) -> "Scene":
        return Scene.of(state, self.stamp, self.revision)

    def state(self, domain: Domain) -> State:
        universe = Universe(domain, self.objects)
        return State(universe, frozenset(self.facts), self.quantities, frozenset(self.unknown))


@dataclass(frozen=True)
class SceneEmbedding:
    stamp: float
    revision: int
    vector: tuple[float, ...]


@dataclass(frozen=True)
class Subgoal:
    rule: str = ""
    goal: tuple[Literal, ...] = ()
    description: str = ""
    purpose: str = ""
    condition: str = ""


@dataclass(frozen=True)
class Plan:
    stamp: float
    subgoal: Subgoal
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Situation:
    scene: Scene
    tallies: Amounts
    set_aside: tuple[Subgoal, ...]
    seconds_left: float
    time_of_day: float = 0.0
    course: tuple[Subgoal, ...] = ()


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
class ModelCall:
    role: str
    prompt: str
    options: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    reply: str = ""
    tokens: int = 0
    invalid: bool = False
    fault: str = ""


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


@dataclass(frozen=True)
class ExecutionEvent:
    stamp: float
    kind: EventKind
    decision_id: str = ""
    subgoal: Subgoal = field(default_factory=Subgoal)
    action: Fact = field(default=Fact(""))
    step: int = 0
    step_count: int = 0
    duration: float = 0.0
    outcome: Outcome = Outcome.NONE
    detail: str = ""
    verdict: str = ""


@dataclass(frozen=True)
class MonitorStatus:
    stamp: float
    activity: Activity


@dataclass(frozen=True)
class ValueLedger:
    stamp: float
    gains: Amounts
    losses: Amounts
    tallies: Amounts


@dataclass(frozen=True)
class SimulationReport:
    stamp: float
    objects: int
    gains: Amounts
    losses: Amounts
    facts: tuple[Fact, ...]
    quantities: Quantities
    news: str = ""
    final: bool = False


@dataclass(frozen=True)
class Fallback:
    stamp: float
    node: str
    detail: str


@dataclass(frozen=True)
class GroundRequest:
    scene: Scene
    goal: tuple[Literal, ...]
    condition: str = ""
    time_of_day: float = 0.0


@dataclass(frozen=True)
class Grounding:
    verdict: Verdict
    steps: tuple[Step, ...] = ()
    detail: str = ""
    objects_used: int = 0
    engine: str = ""


@dataclass(frozen=True)
class DeliberateGoal:
    situation: Situation


@dataclass(frozen=True)
class DeliberateFeedback:
    stage: str


@dataclass(frozen=True)
class AdjustRequest:
    situation: Situation
    subgoal: Subgoal
    failure: str
    action: Fact = field(default=Fact(""))


@dataclass(frozen=True)
class Decided:
    decision: Decision


@dataclass(frozen=True)
class BeliefUpdate:
    observation: Observation


@dataclass(frozen=True)
class BeliefReceipt:
    accepted: bool
    detail: str
    revision: int


@dataclass(frozen=True)
class SkillGoal:
    id: str
    step: Step


@dataclass(frozen=True)
class SkillFeedback:
    progress: float


@dataclass(frozen=True)
class SkillResult:
    success: bool
    detail: str
    stamp: float
