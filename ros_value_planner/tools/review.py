"""Collects one run from the records of a bag.

Records of different topics can be in any order, so nothing here depends on that order.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Configuration, Fallback
from ros_value_planner.messages.decisions import Decision, ModelStatus, Situation
from ros_value_planner.messages.execution import (
    EventKind,
    ExecutionEvent,
    MonitorStatus,
    ValueLedger,
)
from ros_value_planner.messages.household import Preferences
from ros_value_planner.messages.people import Alerts
from ros_value_planner.messages.plans import PlannerCall
from ros_value_planner.messages.requests import Forest, RequestStatus
from ros_value_planner.messages.robot import RobotCall, SimulationReport
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.messages.standing_orders import StandingOrders
from ros_value_planner.tools.configuration import parameters_of
from ros_value_planner.tools.diary import Diary
from ros_value_planner.tools.root_causes import error_matrix, find_failures
from ros_value_planner.tools.run_log import RunLog
from ros_value_planner.tools.time_spent import TimeSpent
from ros_value_planner.world.values.persona import Persona

TOPICS = (*ports.SHOWN, ports.PLANNER_CALLS, ports.ALERTS, ports.MODEL_STATUS)
_NO_SITUATION = Situation(Scene(0.0, 0, (), (), (), {}), {}, (), 0.0)
_SIMULATOR_SUFFIX = "_robot"


@dataclass
class Review:
    """Builds a RunLog from recorded messages. Call `add` for each, and then `finish` once."""

    configurations: dict[str, Configuration] = field(default_factory=dict)
    persona: Persona | None = None
    scene: Scene | None = None
    events: list[ExecutionEvent] = field(default_factory=list)
    _log: RunLog = field(default_factory=RunLog)
    _decisions: dict[str, Decision] = field(default_factory=dict)
    _ledger: ValueLedger | None = None
    _diary: Diary = field(default_factory=Diary)
    _time: TimeSpent = field(default_factory=TimeSpent)

    def add(self, record: Any) -> None:
        log = self._log
        self._diary.add(record)
        match record:
            case Configuration():
                self.configurations[record.node] = record
            case Persona():
                self.persona = record
            case Scene() if not self._is_after_end(record.stamp):
                self.scene = record
            case Decision():
                # Drop the large parts, so that a long bag fits in memory.
                kept = replace(record, situation=_NO_SITUATION, options=record.options[:1])
                self._decisions[record.id] = replace(kept, candidates=(), planner_calls=())
            case ExecutionEvent():
                self.events.append(record)
                calls = *record.recovery.model_calls, *record.model_calls
                self._time.model += sum(call.seconds for call in calls)
            case MonitorStatus():
                self._time.add_status(record)
                log.alerts.add_status(record)
            case Alerts():
                log.alerts.add_alerts(record)
            case PlannerCall():
                self._time.planner += record.seconds
            case ValueLedger():
                self._ledger = record
            case SimulationReport():
                log.simulated = True
                log.add_report(record)
            case Fallback() if not self._is_after_end(record.stamp):
                log.add_fallback(record)
            case RequestStatus():
                log.add_request(record)
                self._time.model += sum(call.seconds for call in record.model_calls)
            case ModelStatus():
                log.model.count(record.model_calls)
            case StandingOrders():
                log.orders.add(record)
            case Preferences():
                log.preferences = record.preferences
            case Forest():
                log.requests.add_forest(record)
            case RobotCall(dry_run=True):
                log.dry_run_calls.append(record)

    def finish(self) -> RunLog:
        """Complete the log and return it."""
        log = self._log
        if self.persona:
            log.persona = self.persona.name
            log.weights = self.persona.weights
        if self.scene and not log.simulated:
            log.add_scene(self.scene)
        if self._ledger:
            log.add_ledger(self._ledger)
        log.alerts.conclude()
        adopted = self._adopted_decisions()
        if earlier := [d for id_, d in self._decisions.items() if id_ not in adopted]:
            # A later split of a bag starts in the middle of this decision's subgoal.
            log.set_current_decision(earlier[0])
        for event in self.events:
            log.add_event(event)
            if event.kind is EventKind.DECIDED and event.decision_id in self._decisions:
                decision = self._decisions[event.decision_id]
                log.add_decision(decision)
                self._time.model += sum(call.seconds for call in decision.model_calls)
        return log

    def findings(self) -> dict[str, Any]:
        """Return the results that a live run does not give. Call `finish` first."""
        start = self._log.started_at or 0.0
        failures = find_failures(self.events, dict(self._log.faults), start)
        parameters = {node: parameters_of(entry) for node, entry in self.configurations.items()}
        robot = next((n for n in parameters if n.endswith(_SIMULATOR_SUFFIX)), ports.ROBOT_BRIDGE)
        robot_parameters = parameters.get(robot, {})
        return {
            "robot": robot_parameters.get("robot", robot.removesuffix(_SIMULATOR_SUFFIX))
            if robot_parameters
            else None,
            "seed": robot_parameters.get("seed", 0 if robot_parameters else None),
            "failures": failures,
            "error_matrix": error_matrix(self.events, failures),
            "time": self._time.between(start, start + self._log.seconds),
            "parameters": parameters,
            "missing": self._missing(),
            "diary": self._diary.days(),
        }

    def notes(self) -> list[str]:
        personas = {tuple(decision.weights.items()) for decision in self._decisions.values()}
        if len(personas) <= 1:
            return []
        return ["the persona changed during the run; the weighted figures use its last weights"]

    def _adopted_decisions(self) -> set[str]:
        return {event.decision_id for event in self.events if event.kind is EventKind.DECIDED}

    def _is_after_end(self, stamp: float) -> bool:
        last = self.events[-1] if self.events else None
        return bool(last and last.kind is EventKind.RUN_ENDED and stamp > last.stamp)

    def _has_lost_events(self) -> bool:
        """A recorder that joins late gets only the latest events, and perhaps the run's start."""
        kinds = [event.kind for event in self.events]
        if EventKind.RUN_STARTED not in kinds or EventKind.STEP_ENDED not in kinds:
            return False
        return EventKind.SUBGOAL_STARTED not in kinds[: kinds.index(EventKind.STEP_ENDED)]

    def _missing(self) -> list[str]:
        """Describe what the bag lacks for a full analysis."""
        missing = []
        has_gains = self._ledger is not None or self._log.simulated
        if not self.events:
            missing.append("the monitor's events: no subgoal, action or recovery is known")
        elif not any(event.kind is EventKind.RUN_STARTED for event in self.events):
            text = "the start of the run: times, subgoals and decisions count from here"
            if has_gains:
                text += ", but the value totals are from that start"
            missing.append(text)
        if self._has_lost_events():
            missing.append("some of the monitor's events: the first subgoal has no start")
        unconfigured = [node for node in ports.PLANNER_NODES if node not in self.configurations]
        if unconfigured:
            missing.append(f"the configuration of {', '.join(unconfigured)}")
        lost = self._adopted_decisions() - self._decisions.keys()
        if lost:
            missing.append(f"{len(lost)} of the decisions, with their reasons and model calls")
        if not self.scene:
            missing.append("the scene, and so the floor plan")
        if not has_gains:
            missing.append("the value gained")
        return missing
