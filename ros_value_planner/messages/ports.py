"""Every topic, service and action. Names are relative to the nodes' namespace."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ros_value_planner.messages import records, requests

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
    name: str
    record: type[M]
    depth: int
    latched: bool = True


@dataclass(frozen=True)
class Service(Generic[Q, R]):
    name: str
    interface: str
    request: type[Q]
    response: type[R]
    # The node whose heartbeat says that it can answer, if it is one of ours.
    server: str = ""


@dataclass(frozen=True)
class Action(Generic[Q, R, F]):
    name: str
    interface: str
    request: type[Q]
    response: type[R]
    feedback: type[F]
    succeeded: Callable[[R], bool]
    server: str = ""
    # Goals that have names can be followed up by another process, and must be seen to stop.
    name_of: Callable[[Q], str] | None = None


Callee = Service[Any, Any] | Action[Any, Any, Any]

# Not latched, so that any sensor's publisher matches.
OBSERVATIONS = Topic("observations", records.Observation, 100, latched=False)
BELIEF_UPDATES = Topic("belief_updates", records.Observation, 20)
SCENE = Topic("scene", records.Scene, 1)
SCENE_CHANGE = Topic("scene_change", records.SceneChange, 1)
SCENE_EMBEDDING = Topic("scene_embedding", records.SceneEmbedding, 1)
DECISIONS = Topic("decisions", records.Decision, 20)
PERSONA = Topic("persona", records.Persona, 1)
PLANNER_CALLS = Topic("planner_calls", records.PlannerCall, 100)
PLAN = Topic("plan", records.Plan, 1)
EVENTS = Topic("events", records.ExecutionEvent, 500)
MONITOR_STATUS = Topic("monitor_status", records.MonitorStatus, 1)
QUESTIONS = Topic("questions", records.Question, 1)
ALERTS = Topic("alerts", records.Alerts, 1)
TRIALS = Topic("trials", records.Trial, 100)
LEDGER = Topic("value_ledger", records.ValueLedger, 1)
REQUESTS = Topic("requests", requests.RequestStatus, 50)
FOREST = Topic("forest", requests.Forest, 20)
CAPABILITIES = Topic("capabilities", records.Capabilities, 1)
ROBOT_CALLS = Topic("robot_calls", records.RobotCall, 100)
FALLBACKS = Topic("fallbacks", records.Fallback, 100)
SIMULATION_REPORT = Topic("simulation/report", records.SimulationReport, 20)
CONFIGURATION = Topic("configuration", records.Configuration, 20)
# What a bag holds.
RECORDED: tuple[Topic[Any], ...] = tuple(p for p in list(vars().values()) if isinstance(p, Topic))
# On these, a message holds until the next one.
STANDING = (
    *(PERSONA, CAPABILITIES, SCENE, SCENE_CHANGE, DECISIONS, PLAN),
    *(MONITOR_STATUS, ALERTS, LEDGER, SIMULATION_REPORT),
)

UPDATE_BELIEF = Service(
    "update_belief", "UpdateBelief", records.BeliefUpdate, records.BeliefReceipt, SCENE_GRAPH
)
RECALL_TRIALS = Service(
    "recall_trials", "RecallTrials", records.Nothing, records.Recollection, SCENE_GRAPH
)
RECALL_SCENES = Service(
    "recall_scenes", "RecallScenes", records.RecallRequest, records.RecallReply, SCENE_GRAPH
)
LOCATE = Service("locate", "Locate", records.LocateRequest, records.Located, SCENE_GRAPH)
GUESS_PLACE = Service(
    "guess_place", "GuessPlace", records.GuessRequest, records.Judgement, REASONER
)
GROUND = Service(
    "ground_subgoal", "GroundSubgoal", records.GroundRequest, records.Grounding, GROUNDER
)
ADJUST = Service(
    "adjust_subgoal", "AdjustSubgoal", records.AdjustRequest, records.Decided, REASONER
)
JUDGE = Service(
    "judge_recovery", "JudgeRecovery", records.JudgeRequest, records.Judgement, REASONER
)
READ_REQUEST = Service(
    "read_request", "ReadRequest", requests.Wording, requests.Understanding, REASONER
)
COORDINATE = Service("coordinate", "Coordinate", requests.Workload, requests.Arrangement, REASONER)
CANCEL_REQUEST = Service(
    "cancel_request", "CancelRequest", requests.Withdrawal, records.Receipt, MONITOR
)
SET_PERSONA = Service("set_persona", "SetPersona", records.PersonaChange, records.Receipt, REASONER)
STATUS = Service("status", "GetStatus", records.Nothing, records.StatusReport, MONITOR)
ANSWER = Service("answer", "Answer", records.Answer, records.Receipt, MONITOR)

TRIGGER = "std_srvs/srv/Trigger"
PAUSE = Service("pause", TRIGGER, records.Nothing, records.Receipt, MONITOR)
RESUME = Service("resume", TRIGGER, records.Nothing, records.Receipt, MONITOR)
CANCEL = Service("cancel", TRIGGER, records.Nothing, records.Receipt, MONITOR)
LOOK = Service("look", TRIGGER, records.Nothing, records.Receipt)

DELIBERATE = Action(
    "deliberate",
    "Deliberate",
    records.DeliberateGoal,
    records.Decided,
    records.DeliberateFeedback,
    succeeded=lambda _: True,
    server=REASONER,
)
SKILL = Action(
    "skill",
    "Skill",
    records.SkillGoal,
    records.SkillResult,
    records.SkillFeedback,
    succeeded=lambda result: result.success,
    server=ROBOT_BRIDGE,  # any other robot may have no heartbeat, and need not
    name_of=lambda goal: goal.id,
)
REQUEST = Action(
    "request",
    "DoRequest",
    requests.RequestGoal,
    requests.RequestReport,
    requests.RequestReport,
    succeeded=lambda report: report.status.phase is requests.Phase.MET,
    server=MONITOR,
)
ASK_PERSON = Action(
    "ask_person",
    "AskPerson",
    records.HelpRequest,
    records.HelpReply,
    records.Nothing,
    succeeded=lambda _: True,
    server=MONITOR,
)

# Anyone may publish it, with any quality of service.
EMERGENCY_STOP = "emergency_stop"
EMERGENCY_STOP_TYPE = "std_msgs/msg/Bool"


def heartbeat_of(node: str) -> Topic[records.Heartbeat]:
    return Topic(f"heartbeat/{node}", records.Heartbeat, 1)


def foreign_service(name: str, type_name: str) -> Service[records.Foreign, records.Foreign]:
    return Service(name, type_name, records.Foreign, records.Foreign)


def foreign_action(
    name: str, type_name: str
) -> Action[records.Foreign, records.Foreign, records.Nothing]:
    return Action(
        name,
        type_name,
        records.Foreign,
        records.Foreign,
        records.Nothing,
        succeeded=lambda result: result.status == "succeeded",
        name_of=lambda goal: goal.goal_name,
    )
