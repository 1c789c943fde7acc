"""The results of a run, collected from its messages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages.common import CALIBRATION, STILL_LOADING, Fallback, ModelCall
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, ValueLedger
from ros_value_planner.messages.requests import RequestStatus
from ros_value_planner.messages.robot import RobotCall, SimulationReport
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.tools.alert_log import AlertLog
from ros_value_planner.tools.disk_list import DiskList
from ros_value_planner.tools.metrics import metrics_of
from ros_value_planner.tools.order_log import OrderLog
from ros_value_planner.tools.request_log import RequestLog
from ros_value_planner.world.facts import Fact, Step, conjunction_text
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.preferences import Preference


@dataclass
class ModelUse:
    """Counts of how the language model was used."""

    name: str = NO_MODEL
    calls: int = 0
    tokens: int = 0
    invalid: int = 0
    fallbacks: int = 0
    # The questions that were not put, because the model was still loading.
    while_loading: int = 0
    proposals: int = 0
    rejected: int = 0

    def count(self, calls: Iterable[ModelCall]) -> None:
        for call in calls:
            if call.fault == STILL_LOADING:
                self.while_loading += 1
                continue
            # Calibration is left out, so that a model's first run has the same counts as the next.
            if call.role == CALIBRATION and not call.fault:
                continue
            self.calls += 1
            self.tokens += call.tokens
            self.invalid += call.invalid
            self.fallbacks += bool(call.fault)


@dataclass
class RunLog:
    """Everything that a run's summary and its JSON result are made from."""

    # If this is True, the results come from the simulator. Otherwise they come from the monitor.
    simulated: bool = False
    persona: str = ""
    method: str = ""
    decisions: int = 0
    critic_rounds: int = 0
    weights: dict[str, float] = field(default_factory=dict)
    objects: int = 0
    gains: dict[str, float] = field(default_factory=dict)
    losses: dict[str, float] = field(default_factory=dict)
    # The gains in the monitor's ledger, which assumes that the appraisals are right.
    believed_gains: dict[str, float] = field(default_factory=dict)
    appraisals: dict[str, str] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()
    quantities: dict[Fact, float] = field(default_factory=dict)
    # The latest belief. Without a simulator, it is used as the true state.
    scene: Scene | None = None
    dry_run_calls: list[RobotCall] = field(default_factory=list)
    plans: DiskList[tuple[Step, ...]] = field(default_factory=DiskList)
    verdict: str = ""
    subgoals: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    actions: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    recoveries: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    interruptions: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    searches: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    loops: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    left_running: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    questions: DiskList[dict[str, Any]] = field(default_factory=DiskList)
    # The skill's id and the fault's type, for each fault that the simulator injected.
    faults: DiskList[tuple[str, str]] = field(default_factory=DiskList)
    replans: DiskList[str] = field(default_factory=DiskList)
    fallbacks: DiskList[str] = field(default_factory=DiskList)
    requests: RequestLog = field(default_factory=RequestLog)
    orders: OrderLog = field(default_factory=OrderLog)
    preferences: tuple[Preference, ...] = ()
    alerts: AlertLog = field(default_factory=AlertLog)
    model: ModelUse = field(default_factory=ModelUse)
    started_at: float | None = None
    seconds: float = 0.0
    finished: bool = False
    # Whether the simulator's final report and the monitor's final ledger have arrived.
    has_final_report: bool = False
    has_final_ledger: bool = False
    # The reason and the main value dimension of the current decision.
    _reason: str = ""
    _category: str = ""
    # The reason and the category of each decision whose subgoal is left running, by its id.
    _waiting: dict[str, tuple[str, str]] = field(default_factory=dict)

    @property
    def weighted_gain(self) -> float:
        return weigh(self.gains, self.weights)

    @property
    def is_settled(self) -> bool:
        """Whether the last message has arrived on every topic that the result depends on."""
        is_scored = self.has_final_ledger and (self.has_final_report or not self.simulated)
        return is_scored and self.requests.is_settled and self.alerts.is_settled

    def set_current_decision(self, decision: Decision) -> None:
        """Record the decision that the next subgoal belongs to, without counting it."""
        self.persona = decision.persona
        self.weights = decision.weights
        self._reason = decision.reason
        gains = decision.options[0].gains if decision.agenda else {}
        self._category = max(gains, key=gains.__getitem__, default="")
        self.method = decision.method
        self.model.name = decision.model

    def add_decision(self, decision: Decision) -> None:
        self.set_current_decision(decision)
        self.decisions += 1
        self.critic_rounds += decision.critic_rounds
        self.appraisals |= {entry.says: entry.source for entry in decision.appraisals}
        self.model.proposals += decision.proposals
        self.model.rejected += len(decision.rejections)
        self.model.count(decision.model_calls)

    def add_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.objects = len(scene.objects)
        self.facts = scene.facts
        self.quantities = scene.quantities

    def add_report(self, report: SimulationReport) -> None:
        self.objects = report.objects
        self.facts = report.facts
        self.quantities = report.quantities
        self.gains = report.gains
        self.losses = report.losses
        self.has_final_report = report.final
        fault = report.skill_id, report.fault
        # Each split of a bag begins with the last report again.
        if report.fault and not (self.faults and self.faults[-1] == fault):
            self.faults.append(fault)

    def add_ledger(self, ledger: ValueLedger) -> None:
        self.believed_gains = ledger.gains
        self.has_final_ledger = ledger.final
        if not self.simulated:
            self.gains = ledger.gains
            self.losses = ledger.losses

    def add_request(self, status: RequestStatus) -> None:
        self.requests.add_status(status)
        self.model.count(status.model_calls)

    def add_fallback(self, fallback: Fallback) -> None:
        self.fallbacks.append(f"{fallback.node}: {fallback.detail}")

    def add_event(self, event: ExecutionEvent) -> None:
        """Add an event of the monitor. Times are counted from the first event."""
        if self.started_at is None:
            self.started_at = event.stamp
        self.seconds = round(event.stamp - self.started_at, 3)
        ending = {"outcome": event.outcome, "detail": event.detail, "time": self.seconds}
        match event.kind:
            case EventKind.STEP_ENDED:
                step = {"action": str(event.action), "duration": round(event.duration, 3)}
                how = {"parameters": event.parameters, "assumed": list(map(str, event.assumed))}
                self.actions.append(step | how | ending)
            case EventKind.RECOVERING:
                self.model.count(event.recovery.model_calls)
                self.recoveries.append(_recovery_json(event) | {"time": self.seconds})
            case EventKind.INTERRUPTED:
                about = {"subgoal": event.subgoal.description, "cause": event.detail}
                self.interruptions.append(about | {"time": self.seconds})
            case EventKind.SEARCHING | EventKind.LOOPED:
                self.model.count(event.model_calls)
                entries = self.loops if event.kind is EventKind.LOOPED else self.searches
                about = {"subgoal": event.subgoal.description, "detail": event.detail}
                entries.append(about | {"time": self.seconds})
            case EventKind.LEFT_RUNNING:
                about = {"subgoal": event.subgoal.description, "action": str(event.action)}
                self.left_running.append(about | {"seconds": event.duration, "time": self.seconds})
                self._waiting[event.decision_id] = self._reason, self._category
            case EventKind.CONTINUED if event.decision_id in self._waiting:
                self._reason, self._category = self._waiting.pop(event.decision_id)
            case EventKind.ASKED:
                self.questions.append({"text": event.detail, "reply": "", "time": self.seconds})
            case EventKind.ANSWERED if self.questions:
                self.questions[-1]["reply"] = event.detail
            case EventKind.SUBGOAL_ENDED:
                subgoal = event.subgoal
                self.verdict = event.verdict
                reason, category = self._waiting.pop(
                    event.decision_id, (self._reason, self._category)
                )
                about = {"description": subgoal.description, "rule": subgoal.rule}
                goal = {
                    "goal": conjunction_text(subgoal.goal) if subgoal.goal else subgoal.condition,
                    "category": category if event.decision_id else "",
                    "reason": reason if event.decision_id else subgoal.purpose,
                }
                self.subgoals.append(goal | about | ending)
            case EventKind.REPLANNING:
                self.replans.append(event.detail)
            case EventKind.RUN_ENDED:
                self.finished = True

    def as_json(self) -> dict[str, Any]:
        """Return the result that `run --json` prints."""
        result = {
            "finished": self.finished,
            "seconds": self.seconds,
            "objects": self.objects,
            "persona": self.persona,
            "weights": self.weights,
            "method": self.method,
            "value_gain": rounded(self.gains),
            "value_lost": rounded(self.losses),
            "believed_gain": rounded(self.believed_gains),
            "appraisals": self.appraisals,
            "decisions": self.decisions,
            "critic_rounds": self.critic_rounds,
            "weighted_gain": round(self.weighted_gain, 4),
            "subgoals": list(self.subgoals),
            "actions": list(self.actions),
            "faults": len(self.faults),
            "recoveries": list(self.recoveries),
            "interruptions": list(self.interruptions),
            "searches": list(self.searches),
            "loops": list(self.loops),
            "left_running": list(self.left_running),
            "questions": list(self.questions),
            **self.alerts.as_json(self.started_at),
            **self.requests.as_json(),
            **self.orders.as_json(self.started_at),
            "replans": list(self.replans),
            "fallbacks": list(self.fallbacks),
            "assumed": list(map(str, self.scene.assumed if self.scene else ())),
            "dry_run_calls": [
                {"kind": call.kind, "name": call.name, "type": call.type, "request": call.request}
                for call in self.dry_run_calls
            ],
            "preferences": list(map(preference_json, self.preferences)),
            "final_state": [str(fact) for fact in self.facts],
            "final_quantities": {
                str(term): value for term, value in sorted(self.quantities.items())
            },
            "model": vars(self.model),
        }
        metrics, faults = metrics_of(result)
        return result | {"metrics": metrics, "fallbacks": [*self.fallbacks, *faults]}


def preference_json(preference: Preference) -> dict[str, Any]:
    return vars(preference) | {"scope": vars(preference.scope)}


def _recovery_json(event: ExecutionEvent) -> dict[str, Any]:
    recovery = event.recovery
    taken = event.recovery.edges[0]
    return {
        "action": str(event.action) if event.action.name else "",
        "detail": event.detail,
        "error": recovery.error,
        "signs": list(recovery.signs),
        "doubt": round(recovery.doubt, 4),
        "remedy": taken.remedy,
        "level": taken.level,
        "description": taken.description,
        "recalled": list(recovery.recalled),
    }


def rounded(amounts: dict[str, float]) -> dict[str, float]:
    """Round the amounts for JSON. Adding 0.0 turns -0.0 into 0.0."""
    return {name: round(amount, 4) + 0.0 for name, amount in amounts.items()}
