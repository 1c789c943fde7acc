"""One run, gathered from a bag. Topics keep no order among themselves, so none is relied on."""

from dataclasses import dataclass, field, replace
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Configuration, Fallback
from ros_value_planner.messages.decisions import Decision, Situation
from ros_value_planner.messages.execution import (
    EventKind,
    ExecutionEvent,
    MonitorStatus,
    ValueLedger,
)
from ros_value_planner.messages.people import Alerts
from ros_value_planner.messages.plans import PlannerCall
from ros_value_planner.messages.requests import Forest, RequestStatus
from ros_value_planner.messages.robot import RobotCall, SimulationReport
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.tools.causes import error_matrix, failures_among
from ros_value_planner.tools.configuration import parameters_of
from ros_value_planner.tools.run_log import RunLog
from ros_value_planner.tools.time_spent import TimeSpent
from ros_value_planner.world.values.persona import Persona

TOPICS = (
    *(ports.CONFIGURATION, ports.PERSONA, ports.SCENE, ports.DECISIONS, ports.PLAN, ports.EVENTS),
    *(ports.MONITOR_STATUS, ports.LEDGER, ports.SIMULATION_REPORT, ports.FALLBACKS),
    *(ports.PLANNER_CALLS, ports.ROBOT_CALLS, ports.REQUESTS, ports.FOREST, ports.ALERTS),
)
_NO_SITUATION = Situation(Scene(0.0, 0, (), (), (), {}), {}, (), 0.0)
_SIMULATOR = "_robot"


@dataclass
class Review:
    configurations: dict[str, Configuration] = field(default_factory=dict)
    persona: Persona | None = None
    scene: Scene | None = None
    events: list[ExecutionEvent] = field(default_factory=list)
    _log: RunLog = field(default_factory=RunLog)
    _decisions: dict[str, Decision] = field(default_factory=dict)
    _ledger: ValueLedger | None = None
    _time: TimeSpent = field(default_factory=TimeSpent)

    def take(self, record: Any) -> None:
        log = self._log
        match record:
            case Configuration():
                self.configurations[record.node] = record
            case Persona():
                self.persona = record
            case Scene() if not self._is_over_by(record.stamp):
                self.scene = record
            case Decision():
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
            case Fallback() if not self._is_over_by(record.stamp):
                log.add_fallback(record)
            case RequestStatus():
                log.add_request(record)
                self._time.model += sum(call.seconds for call in record.model_calls)
            case Forest():
                log.requests.add_forest(record)
            case RobotCall(dry_run=True):
                log.dry_run_calls.append(record)

    def concluded(self) -> RunLog:
        """Once, when all has been taken."""
        log = self._log
        if self.persona:
            log.persona, log.weights = self.persona.name, self.persona.weights
        if self.scene and not log.simulated:
            log.add_scene(self.scene)
        if self._ledger:
            log.add_ledger(self._ledger)
        log.alerts.conclude()
        adopted = self._adopted()
        if earlier := [d for id_, d in self._decisions.items() if id_ not in adopted]:
            log.pursue(earlier[0])  # a later split begins in the middle of its subgoal
        for event in self.events:
            log.add_event(event)
            if event.kind is EventKind.DECIDED and event.decision_id in self._decisions:
                log.add_decision(decision := self._decisions[event.decision_id])
                self._time.model += sum(call.seconds for call in decision.model_calls)
        return log

    def findings(self) -> dict[str, Any]:
        """What the live run does not give. For after `concluded`."""
        start = self._log.started_at or 0.0
        failures = failures_among(self.events, dict(self._log.faults), start)
        parameters = {node: parameters_of(entry) for node, entry in self.configurations.items()}
        robot = next((n for n in parameters if n.endswith(_SIMULATOR)), ports.ROBOT_BRIDGE)
        own = parameters.get(robot, {})
        return {
            "robot": own.get("robot", robot.removesuffix(_SIMULATOR)) if own else None,
            "seed": own.get("seed", 0 if own else None),
            "failures": failures,
            "error_matrix": error_matrix(self.events, failures),
            "time": self._time.between(start, start + self._log.seconds),
            "parameters": parameters,
            "missing": self._missing(),
        }

    def notes(self) -> list[str]:
        personas = {tuple(decision.weights.items()) for decision in self._decisions.values()}
        note = "the persona changed during the run; the weighted figures use its last weights"
        return [note] * (len(personas) > 1)

    def _adopted(self) -> set[str]:
        return {event.decision_id for event in self.events if event.kind is EventKind.DECIDED}

    def _is_over_by(self, stamp: float) -> bool:
        last = self.events[-1] if self.events else None
        return bool(last and last.kind is EventKind.RUN_ENDED and stamp > last.stamp)

    def _missing(self) -> list[str]:
        kinds, lost = (
            {event.kind for event in self.events},
            self._adopted() - self._decisions.keys(),
        )
        has_gains = self._ledger or self._log.simulated
        totals = ", but the value totals are from that start" * bool(has_gains)
        unconfigured = [node for node in ports.PLANNER_NODES if node not in self.configurations]
        lacks = {
            "the monitor's events: no subgoal, action or recovery is known": not self.events,
            f"the start of the run: times, subgoals and decisions count from here{totals}": (
                self.events and EventKind.RUN_STARTED not in kinds
            ),
            f"the configuration of {', '.join(unconfigured)}": unconfigured,
            f"{len(lost)} of the decisions, with their reasons and model calls": lost,
            "the scene, and so the floor plan": not self.scene,
            "the value gained": not has_gains,
        }
        return [what for what, is_lacking in lacks.items() if is_lacking]
