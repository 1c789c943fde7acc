"""Every topic, service and action. Names are relative to the nodes' namespace."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ros_value_planner.messages import requests
from ros_value_planner.messages.common import (
    Configuration,
    Empty,
    Fallback,
    Heartbeat,
    TriggerResponse,
)
from ros_value_planner.messages.decisions import (
    AdjustRequest,
    Decision,
    DecisionResult,
    DeliberateFeedback,
    DeliberateGoal,
    ModelStatus,
    PersonaChange,
)
from ros_value_planner.messages.execution import (
    ExecutionEvent,
    MonitorStatus,
    StatusReport,
    ValueLedger,
)
from ros_value_planner.messages.household import (
    DayUpdate,
    DayUpdateResponse,
    GivenOpinion,
    PreferenceCorrection,
    PreferenceList,
    Preferences,
)
from ros_value_planner.messages.memory import (
    GuessRequest,
    LocateRequest,
    LocateResponse,
    RecallRequest,
    RecallResponse,
)
from ros_value_planner.messages.observations import BeliefUpdate, BeliefUpdateResponse, Observation
from ros_value_planner.messages.people import Alerts, Answer, HelpReply, HelpRequest, Question
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, Plan, PlannerCall
from ros_value_planner.messages.recovery import (
    JudgeRequest,
    JudgeResponse,
    RecallTrialsResponse,
    Trial,
)
from ros_value_planner.messages.robot import (
    Capabilities,
    ForeignMessage,
    RobotCall,
    SimulationReport,
    SkillFeedback,
    SkillGoal,
    SkillResult,
)
from ros_value_planner.messages.scenes import Scene, SceneChange, SceneEmbedding
from ros_value_planner.messages.standing_orders import OrdersReport, StandingOrders, WithdrawOrder
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.values.persona import Persona

M = TypeVar("M")
Q = TypeVar("Q")
R = TypeVar("R")
F = TypeVar("F")

SCENE_GRAPH = "scene_graph"
REASONER = "value_reasoner"
GROUNDER = "pddl_grounder"
MONITOR = "execution_monitor"
ROBOT_BRIDGE = "robot_bridge"
PLANNER_NODES = SCENE_GRAPH, REASONER, GROUNDER, MONITOR


@dataclass(frozen=True)
class Topic(Generic[M]):
    """A topic's name, record class and queue depth. A latched topic is transient local."""

    name: str
    record: type[M]
    depth: int
    latched: bool = True


@dataclass(frozen=True)
class Service(Generic[Q, R]):
    """A service's name, ROS interface and record classes."""

    name: str
    interface: str
    request: type[Q]
    response: type[R]
    # The node that serves it, if that is one of ours. Its heartbeat shows that it can answer.
    server: str = ""


@dataclass(frozen=True)
class Action(Generic[Q, R, F]):
    """An action's name, ROS interface and record classes."""

    name: str
    interface: str
    request: type[Q]
    response: type[R]
    feedback: type[F]
    succeeded: Callable[[R], bool]
    server: str = ""
    # This returns a goal's name. A named goal can be cancelled by a later process, and after a
    # cancel the caller must see it stop.
    name_of: Callable[[Q], str] | None = None


CallPort = Service[Any, Any] | Action[Any, Any, Any]

# This topic is not latched, so that it is compatible with any sensor's publisher.
OBSERVATIONS = Topic("observations", Observation, 100, latched=False)
BELIEF_UPDATES = Topic("belief_updates", Observation, 20)
SCENE = Topic("scene", Scene, 1)
SCENE_CHANGE = Topic("scene_change", SceneChange, 1)
SCENE_EMBEDDING = Topic("scene_embedding", SceneEmbedding, 1)
DECISIONS = Topic("decisions", Decision, 20)
PERSONA = Topic("persona", Persona, 1)
MODEL_STATUS = Topic("model_status", ModelStatus, 100)
PLANNER_CALLS = Topic("planner_calls", PlannerCall, 100)
PLAN = Topic("plan", Plan, 1)
EVENTS = Topic("events", ExecutionEvent, 500)
MONITOR_STATUS = Topic("monitor_status", MonitorStatus, 1)
QUESTIONS = Topic("questions", Question, 1)
ALERTS = Topic("alerts", Alerts, 1)
TRIALS = Topic("trials", Trial, 100)
LEDGER = Topic("value_ledger", ValueLedger, 1)
REQUESTS = Topic("requests", requests.RequestStatus, 50)
FOREST = Topic("forest", requests.Forest, 20)
STANDING_ORDERS = Topic("standing_orders", StandingOrders, 1)
PREFERENCES = Topic("preferences", Preferences, 1)
CAPABILITIES = Topic("capabilities", Capabilities, 1)
ROBOT_CALLS = Topic("robot_calls", RobotCall, 100)
FALLBACKS = Topic("fallbacks", Fallback, 100)
SIMULATION_REPORT = Topic("simulation/report", SimulationReport, 20)
CONFIGURATION = Topic("configuration", Configuration, 20)
# The topics that a bag holds: all those above.
RECORDED: tuple[Topic[Any], ...] = tuple(p for p in list(vars().values()) if isinstance(p, Topic))
# The topics that the live page and the report of a bag are drawn from.
SHOWN: tuple[Topic[Any], ...] = (
    CONFIGURATION,
    PERSONA,
    SCENE,
    DECISIONS,
    PLAN,
    EVENTS,
    MONITOR_STATUS,
    LEDGER,
    SIMULATION_REPORT,
    FALLBACKS,
    ROBOT_CALLS,
    REQUESTS,
    FOREST,
    STANDING_ORDERS,
    PREFERENCES,
)
# The topics that carry state: a message is valid until the next one.
STATE_TOPICS = (
    PERSONA,
    CAPABILITIES,
    SCENE,
    SCENE_CHANGE,
    DECISIONS,
    PLAN,
    MONITOR_STATUS,
    ALERTS,
    STANDING_ORDERS,
    PREFERENCES,
    LEDGER,
    SIMULATION_REPORT,
)

UPDATE_BELIEF = Service(
    "update_belief", "UpdateBelief", BeliefUpdate, BeliefUpdateResponse, SCENE_GRAPH
)
UPDATE_DAY = Service("update_day", "UpdateDay", DayUpdate, DayUpdateResponse, SCENE_GRAPH)
RECALL_TRIALS = Service("recall_trials", "RecallTrials", Empty, RecallTrialsResponse, SCENE_GRAPH)
RECALL_SCENES = Service("recall_scenes", "RecallScenes", RecallRequest, RecallResponse, SCENE_GRAPH)
LOCATE = Service("locate", "Locate", LocateRequest, LocateResponse, SCENE_GRAPH)
GUESS_PLACE = Service("guess_place", "GuessPlace", GuessRequest, JudgeResponse, REASONER)
GROUND = Service("ground_subgoal", "GroundSubgoal", GroundRequest, GroundResponse, GROUNDER)
ADJUST = Service("adjust_subgoal", "AdjustSubgoal", AdjustRequest, DecisionResult, REASONER)
JUDGE = Service("judge_recovery", "JudgeRecovery", JudgeRequest, JudgeResponse, REASONER)
READ_REQUEST = Service(
    "read_request", "ReadRequest", requests.ReadRequest, requests.ReadResponse, REASONER
)
COORDINATE = Service(
    "coordinate", "Coordinate", requests.CoordinateRequest, requests.CoordinateResponse, REASONER
)
CANCEL_REQUEST = Service(
    "cancel_request", "CancelRequest", requests.CancelRequest, TriggerResponse, MONITOR
)
LIST_ORDERS = Service("list_orders", "ListOrders", Empty, OrdersReport, MONITOR)
WITHDRAW_ORDER = Service("withdraw_order", "WithdrawOrder", WithdrawOrder, TriggerResponse, MONITOR)
SET_PERSONA = Service("set_persona", "SetPersona", PersonaChange, TriggerResponse, REASONER)
STATUS = Service("status", "GetStatus", Empty, StatusReport, MONITOR)
ANSWER = Service("answer", "Answer", Answer, TriggerResponse, MONITOR)
GIVE_OPINION = Service("give_opinion", "GiveOpinion", GivenOpinion, TriggerResponse, MONITOR)
LIST_PREFERENCES = Service("list_preferences", "ListPreferences", Empty, PreferenceList, MONITOR)
CORRECT_PREFERENCE = Service(
    "correct_preference", "CorrectPreference", PreferenceCorrection, TriggerResponse, MONITOR
)

TRIGGER = "std_srvs/srv/Trigger"
PAUSE = Service("pause", TRIGGER, Empty, TriggerResponse, MONITOR)
RESUME = Service("resume", TRIGGER, Empty, TriggerResponse, MONITOR)
CANCEL = Service("cancel", TRIGGER, Empty, TriggerResponse, MONITOR)
LOOK = Service("look", TRIGGER, Empty, TriggerResponse)

DELIBERATE = Action(
    "deliberate",
    "Deliberate",
    DeliberateGoal,
    DecisionResult,
    DeliberateFeedback,
    succeeded=lambda _: True,
    server=REASONER,
)
SKILL = Action(
    "skill",
    "Skill",
    SkillGoal,
    SkillResult,
    SkillFeedback,
    succeeded=lambda result: result.success,
    server=ROBOT_BRIDGE,  # Other robots do not have to send a heartbeat.
    name_of=lambda goal: goal.id,
)
_SUCCESSFUL_PHASES = requests.Phase.MET, requests.Phase.ANSWERED, requests.Phase.STANDING
REQUEST = Action(
    "request",
    "DoRequest",
    RequestGoal,
    requests.RequestReport,
    requests.RequestReport,
    succeeded=lambda report: report.status.phase in _SUCCESSFUL_PHASES,
    server=MONITOR,
)
ASK_PERSON = Action(
    "ask_person",
    "AskPerson",
    HelpRequest,
    HelpReply,
    Empty,
    succeeded=lambda _: True,
    server=MONITOR,
)

# Any node may publish on this topic, with any quality of service.
EMERGENCY_STOP = "emergency_stop"
EMERGENCY_STOP_TYPE = "std_msgs/msg/Bool"


def heartbeat_of(node: str) -> Topic[Heartbeat]:
    """Return the topic on which this node publishes its heartbeat."""
    return Topic(f"heartbeat/{node}", Heartbeat, 1)


def foreign_service(name: str, type_name: str) -> Service[ForeignMessage, ForeignMessage]:
    """Describe a service of another package, whose messages are given as dictionaries."""
    return Service(name, type_name, ForeignMessage, ForeignMessage)


def foreign_action(name: str, type_name: str) -> Action[ForeignMessage, ForeignMessage, Empty]:
    """Describe an action of another package, whose messages are given as dictionaries."""
    return Action(
        name,
        type_name,
        ForeignMessage,
        ForeignMessage,
        Empty,
        succeeded=lambda result: result.status == "succeeded",
        name_of=lambda goal: goal.goal_name,
    )
