"""What the nodes say to each other. Each record has the fields of the interface of its name.

A `stamp` is robot time in seconds. The files in msg/, srv/ and action/ describe the fields.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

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


class Outcome(StrEnum):
    NONE = ""
    SUCCEEDED = auto()
    FAILED = auto()
    CANCELLED = auto()


class Activity(StrEnum):
    THINKING = auto()
    ACTING = auto()
    WAITING = auto()
    ASKING = auto()
    PAUSED = auto()
    IDLE = auto()
    FINISHED = auto()


class ErrorType(StrEnum):
    NONE = ""
    STRATEGY_ERROR = auto()
    SCRIPT_PARSING_ERROR = auto()
    PRECONDITION_VIOLATED = auto()
    EFFECT_MISSING = auto()
    OBJECT_NOT_FOUND = auto()
    PATH_BLOCKED = auto()
    GRASP_FAILED = auto()
    TIMEOUT = auto()
    RESOURCE_EXHAUSTED = auto()
    HARDWARE_FAULT = auto()


class Remedy(StrEnum):
    NONE = ""
    RETRY = auto()
    REDO = auto()
    SUBSTITUTE = auto()
    REPLAN = auto()
    HAND_BACK = auto()


class Part(StrEnum):
    BASE = auto()
    ARM = auto()
    GRIPPER = auto()


class QuestionKind(StrEnum):
    NONE = ""
    APPROVAL = auto()
    HELP = auto()


class Reply(StrEnum):
    NONE = ""
    YES = auto()
    NO = auto()
    UNANSWERED = auto()


class AlertKind(StrEnum):
    HAZARD = auto()
    NEED = auto()
    SENSOR = auto()
    SERVER = auto()


@dataclass(frozen=True)
class ConfigFile:
    name: str
    text: str


@dataclass(frozen=True)
class Configuration:
    stamp: float
    node: str
    version: int
    parameters: str
    files: tuple[ConfigFile, ...] = ()


@dataclass(frozen=True)
class Persona:
    name: str
    description: str
    # Empty while the persona is only words.
    weights: Amounts
    min_rate: float


@dataclass(frozen=True)
class PersonaChange:
    weights: Amounts


@dataclass(frozen=True)
class Origin:
    stamp: float
    source: str
    facts: tuple[str, ...]


@dataclass(frozen=True)
class Observation:
    stamp: float
    objects: tuple[SceneObject, ...] = ()
    covers: tuple[str, ...] = ()
    literals: tuple[Literal, ...] = ()
    unknown: tuple[Fact, ...] = ()
    quantities: Quantities = field(default_factory=dict)
    assumed: tuple[Literal, ...] = ()
    source: str = ""
    origins: tuple[Origin, ...] = ()


@dataclass(frozen=True)
class Scene:
    stamp: float
    revision: int
    objects: tuple[SceneObject, ...]
    facts: tuple[Fact, ...]
    unknown: tuple[Fact, ...]
    quantities: Quantities
    assumed: tuple[Literal, ...] = ()
    origins: tuple[Origin, ...] = ()

    @classmethod
    def of(cls, state: State, stamp: float = 0.0, revision: int = 0) -> "Scene":
        objects = tuple(state.universe.objects.values())
        facts, unknown = tuple(sorted(state.facts)), tuple(sorted(state.unknown))
        return cls(stamp, revision, objects, facts, unknown, dict(state.quantities))

    def showing(self, state: State) -> "Scene":
        return Scene.of(state, self.stamp, self.revision)

    def state(self, domain: Domain, universe: Universe | None = None) -> State:
        """`universe` is that of an earlier scene with the same objects."""
        universe = universe or Universe(domain, self.objects)
        return State(universe, frozenset(self.facts), self.quantities, frozenset(self.unknown))


@dataclass(frozen=True)
class SceneChange:
    stamp: float
    revision: int
    base: int
    literals: tuple[Literal, ...]
    unknown: tuple[Fact, ...]
    quantities: Quantities
    assumed: tuple[Literal, ...]
    origins: tuple[Origin, ...]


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
class CausalLink:
    condition: str
    supplier: int
    consumer: int


@dataclass(frozen=True)
class Plan:
    stamp: float
    subgoal: Subgoal
    steps: tuple[Step, ...]
    links: tuple[CausalLink, ...] = ()


@dataclass(frozen=True)
class Limit:
    action: str
    parameter: str = ""
    objects: tuple[str, ...] = ()
    needs: str = ""
    why: str = ""
    other_parameter: str = ""
    other_objects: tuple[str, ...] = ()


@dataclass(frozen=True)
class SilentSensor:
    source: str
    subject: Fact


@dataclass(frozen=True)
class Capabilities:
    stamp: float = 0.0
    limits: tuple[Limit, ...] = ()
    deadlines: Amounts = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    silent: tuple[SilentSensor, ...] = ()


@dataclass(frozen=True)
class Recalled:
    scene: int
    trace: int
    distance: float
    subgoals: tuple[Subgoal, ...]


@dataclass(frozen=True)
class Whereabouts:
    thing: str
    place: Fact
    chance: float


def guessing(state: State, guesses: Iterable[Whereabouts]) -> State:
    return state.with_literals(Literal(guess.place) for guess in guesses)


@dataclass(frozen=True)
class LeftRunning:
    subgoal: Subgoal
    step: Fact
    seconds: float
    back: tuple[Literal, ...]


@dataclass(frozen=True)
class Restriction:
    says: str
    never: str
    start: float
    end: float
    source: str = ""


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
class ModelCall:
    role: str
    prompt: str
    options: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    reply: str = ""
    tokens: int = 0
    invalid: bool = False
    fault: str = ""
    seconds: float = 0.0


@dataclass(frozen=True)
class PlannerCall:
    stamp: float
    goal: tuple[Literal, ...]
    condition: str
    verdict: Verdict
    steps: tuple[Step, ...]
    detail: str
    engine: str
    seconds: float

    @classmethod
    def of(
        cls, request: "GroundRequest", answer: "Grounding", stamp: float, seconds: float
    ) -> "PlannerCall":
        said = answer.verdict, answer.steps, answer.detail, answer.engine
        return cls(stamp, request.goal, request.condition, *said, seconds)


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
class Edge:
    remedy: Remedy
    level: int
    description: str
    quality: float
    cost: float
    risk: float
    model: float = 0.0
    score: float = 0.0
    probability: float = 0.0


@dataclass(frozen=True)
class Recovery:
    error: ErrorType = ErrorType.NONE
    signs: tuple[str, ...] = ()
    severity: float = 0.0
    doubt: float = 0.0
    recalled: tuple[str, ...] = ()
    edges: tuple[Edge, ...] = ()
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class Trial:
    stamp: float
    id: str
    action: Fact
    parameters: Amounts
    causes: tuple[str, ...]
    error: ErrorType = ErrorType.NONE
    blamed: str = ""
    follows: str = ""
    remedy: Remedy = Remedy.NONE


@dataclass(frozen=True)
class Question:
    stamp: float = 0.0
    id: str = ""
    kind: QuestionKind = QuestionKind.NONE
    text: str = ""
    seconds: float = 0.0
    reply: Reply = Reply.NONE


@dataclass(frozen=True)
class Heartbeat:
    incarnation: str


@dataclass(frozen=True)
class ExecutionEvent:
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


@dataclass(frozen=True)
class Alert:
    stamp: float
    id: str
    kind: AlertKind
    text: str
    rule: str = ""
    objects: tuple[str, ...] = ()
    severity: float = 0.0


@dataclass(frozen=True)
class Alerts:
    stamp: float
    alerts: tuple[Alert, ...] = ()


@dataclass(frozen=True)
class MonitorStatus:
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


@dataclass(frozen=True)
class ValueLedger:
    stamp: float
    gains: Amounts
    losses: Amounts
    tallies: Amounts
    final: bool = False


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
    fault: str = ""
    skill_id: str = ""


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
    avoid: tuple[Fact, ...] = ()
    limits: tuple[Limit, ...] = ()
    restrictions: tuple[Restriction, ...] = ()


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
    role: str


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
class Nothing:
    pass


@dataclass(frozen=True)
class Receipt:
    success: bool
    message: str = ""


@dataclass(frozen=True)
class StatusReport:
    status: MonitorStatus


@dataclass(frozen=True)
class Answer:
    id: str
    yes: bool


@dataclass(frozen=True)
class JudgeRequest:
    failure: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Judgement:
    fits: tuple[float, ...] = ()
    model_calls: tuple[ModelCall, ...] = ()


@dataclass(frozen=True)
class Recollection:
    trials: tuple[Trial, ...]


@dataclass(frozen=True)
class RecallRequest:
    keep: bool = False
    subgoal: Subgoal = field(default_factory=Subgoal)
    outcome: Outcome = Outcome.NONE


@dataclass(frozen=True)
class RecallReply:
    recalled: tuple[Recalled, ...] = ()
    guesses: tuple[Whereabouts, ...] = ()


@dataclass(frozen=True)
class LocateRequest:
    things: tuple[str, ...] = ()
    hunches: Amounts = field(default_factory=dict)


@dataclass(frozen=True)
class Located:
    guesses: tuple[Whereabouts, ...] = ()


@dataclass(frozen=True)
class GuessRequest:
    kind: str
    places: tuple[str, ...]


@dataclass(frozen=True)
class SkillGoal:
    id: str
    step: Step
    parameters: Amounts = field(default_factory=dict)


@dataclass(frozen=True)
class SkillFeedback:
    progress: float


@dataclass(frozen=True)
class SkillResult:
    success: bool
    detail: str
    stamp: float
    part: str = ""
    refused: bool = False
    alarm: str = ""
    interrupted: bool = False
    error: ErrorType = ErrorType.NONE
    assumed: tuple[Literal, ...] = ()


@dataclass(frozen=True)
class HelpRequest:
    text: str
    seconds: float


@dataclass(frozen=True)
class HelpReply:
    reply: Reply


@dataclass(frozen=True)
class RobotCall:
    stamp: float
    skill_id: str
    kind: str
    name: str
    type: str
    request: str
    result: str = ""
    dry_run: bool = False


@dataclass(frozen=True)
class Foreign:
    """A request or a reply of somebody else's type. It has no interface of its own."""

    fields: Mapping[str, Any]
    goal_name: str = ""
    # How an action's goal ended.
    status: str = "succeeded"
