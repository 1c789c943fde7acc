"""Converts messages to entries, which are the JSON objects that both pages are drawn from."""

import json
from collections.abc import Iterator
from typing import Any

from ros_value_planner.messages.common import Configuration, Fallback, ModelCall
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import (
    EventKind,
    ExecutionEvent,
    MonitorStatus,
    ValueLedger,
)
from ros_value_planner.messages.household import Preferences
from ros_value_planner.messages.plans import Plan
from ros_value_planner.messages.requests import Forest, RequestStatus
from ros_value_planner.messages.robot import RobotCall, SimulationReport
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.messages.standing_orders import StandingOrders
from ros_value_planner.tools.alert_log import hazards_without_alert
from ros_value_planner.tools.configuration import parameters_of
from ros_value_planner.tools.explanation import explain_decision
from ros_value_planner.tools.order_log import order_json, reminder_json
from ros_value_planner.tools.pages.scenes import SceneEntryBuilder
from ros_value_planner.tools.request_log import request_json
from ros_value_planner.tools.run_log import preference_json
from ros_value_planner.world.clock import day_text
from ros_value_planner.world.values.persona import Persona

Entry = dict[str, Any]


def as_json(value: Any) -> str:
    """Return JSON that a browser can parse, and that is safe inside a script element.

    NaN and infinity become null.
    """
    try:
        text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    except ValueError:
        return as_json(json.loads(json.dumps(value), parse_constant=lambda _: None))
    return text.replace("<", "\\u003c")


class EntryBuilder:
    """Converts the records of a run to entries. It must be given the records in order."""

    def __init__(self) -> None:
        self._scenes = SceneEntryBuilder()

    def entries_for(self, record: Any) -> Iterator[Entry]:
        match record:
            case Scene():
                yield from self._scenes.entries(record)
            case Configuration():
                self._scenes.configure(record)
                parameters = parameters_of(record)
                yield _entry("configuration", record, node=record.node, parameters=parameters)
            case Persona():
                yield {"kind": "persona", "t": 0} | vars(record)
            case Decision():
                yield _decision_entry(record)
            case Plan():
                steps = [str(step.action) for step in record.steps]
                yield _entry("plan", record, subgoal=record.subgoal.description, steps=steps)
            case ExecutionEvent():
                yield _event_entry(record)
            case RequestStatus():
                calls = [_model_call(call) for call in record.model_calls]
                yield _entry(
                    "request", record, **request_json(record), begun=record.begun, calls=calls
                )
            case Forest():
                yield _forest_entry(record)
            case StandingOrders():
                orders = list(map(order_json, record.orders))
                reminders = list(map(reminder_json, record.reminders))
                yield _entry("orders", record, orders=orders, reminders=reminders)
            case Preferences():
                preferences = list(map(preference_json, record.preferences))
                yield _entry("preferences", record, preferences=preferences)
            case MonitorStatus():
                yield _status_entry(record)
            case ValueLedger():
                yield _entry("believed", record, gains=_rounded(record.gains))
            case SimulationReport():
                yield _entry("scored", record, gains=_rounded(record.gains))
                if record.news or record.fault:
                    yield _entry("news", record, text=record.news, fault=record.fault)
            case Fallback():
                yield _entry("fallback", record, node=record.node, text=record.detail)
            case RobotCall() if record.result or record.dry_run:
                yield _entry(
                    "call",
                    record,
                    skill=record.skill_id,
                    name=record.name,
                    request=record.request,
                    result=record.result,
                )


def _entry(kind: str, record: Any, **fields: Any) -> Entry:
    return {"kind": kind, "t": record.stamp, **fields}


def _rounded(amounts: dict[str, float]) -> dict[str, float]:
    return {name: round(amount, 3) for name, amount in amounts.items()}


def _decision_entry(decision: Decision) -> Entry:
    calls = [_model_call(call) for call in decision.model_calls]
    more = {"calls": calls, "weights": _rounded(decision.weights), "failure": decision.failure}
    return _entry("decision", decision, **explain_decision(decision), **more)


def _model_call(call: ModelCall) -> Entry:
    scores = [round(score, 2) for score in call.scores]
    return vars(call) | {"scores": scores}


def _event_entry(event: ExecutionEvent) -> Entry:
    fields = {
        "what": event.kind,
        "decision": event.decision_id,
        "subgoal": event.subgoal.description,
        "purpose": event.subgoal.purpose if event.kind is EventKind.SUBGOAL_STARTED else "",
        "requested": event.is_for_request,
        "action": str(event.action) if event.action.name else "",
        "skill": event.skill_id,
        "step": event.step,
        "seconds": round(event.duration, 3),
        "outcome": event.outcome,
        "detail": event.detail,
        "error": event.recovery.error,
        "remedies": [vars(edge) for edge in event.recovery.edges],
        "calls": [_model_call(call) for call in event.recovery.model_calls],
    }
    return _entry("event", event, **{name: value for name, value in fields.items() if value})


def _forest_entry(forest: Forest) -> Entry:
    stages = [
        {
            "subtask": stage.subtask,
            "description": stage.subgoal.description,
            "wait": stage.is_wait,
            "start": stage.start,
            "end": stage.end,
            "day": day_text(stage.start, forest.clock, forest.date),
            "steps": [str(step) for step in stage.steps],
        }
        for stage in forest.stages
        if stage.steps
    ]
    return _entry(
        "forest",
        forest,
        clock=forest.clock,
        cause=forest.cause,
        rounds=forest.rounds,
        stages=stages,
        trees=[vars(tree) | {"nodes": list(map(vars, tree.nodes))} for tree in forest.trees],
        feedback=list(map(vars, forest.feedback)),
        uses=_rounded(forest.uses),
        fault=forest.fault,
        is_cut_short=forest.is_cut_short,
        conflict=forest.conflict,
        concessions=list(map(vars, forest.concessions)),
    )


def _status_entry(status: MonitorStatus) -> Entry:
    question = status.question
    return _entry(
        "status",
        status,
        activity=status.activity,
        detail=status.detail,
        subgoals=[subgoal.description for subgoal in status.subgoals],
        running=[str(step.action) for step in status.running],
        question=vars(question) if question.text and not question.reply else None,
        hour=status.time_of_day,
        alerts=[{"id": a.id, "t": a.stamp, "kind": a.kind, "text": a.text} for a in status.alerts],
        hazards=hazards_without_alert(status.hazards, status.alerts),
    )
