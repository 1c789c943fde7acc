"""Explains a decision, or a subgoal that the monitor started, from its message alone."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Decision, Option
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, MonitorStatus
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.values.persona import weigh

Explanation = dict[str, Any]

# This is shown in place of the reasoner's method when the monitor chose the subgoal.
MONITOR_METHOD = "monitor"

_OPTIONS_KEPT = 100


def explain_decision(decision: Decision) -> Explanation:
    """Return the explanation of a decision, as JSON data."""
    chosen = decision.options[0] if decision.agenda else None
    others = (decision.options[1:] if chosen else decision.options)[:_OPTIONS_KEPT]
    named = {name for s in decision.agenda[:1] for part in s.goal for name in part.fact.arguments}
    return {
        "id": decision.id,
        "time_of_day": clock_text(decision.situation.time_of_day // 60 * 60),
        "persona": decision.persona,
        "method": decision.method,
        "chosen": chosen and _option_details(chosen, decision),
        "reason": decision.reason,
        "grounds": decision.grounds,
        "agenda": [subgoal.description for subgoal in decision.agenda],
        "runner_up": _runner_up(decision, others),
        "pressures": {name: round(level, 2) for name, level in decision.pressures.items() if level},
        "critique": [vars(critique) for critique in decision.critique],
        "experience": list(decision.experience),
        "considerations": list(decision.considerations),
        "model": {
            "name": decision.model,
            "calls": [_model_call(call) for call in decision.model_calls],
            "rejections": list(decision.rejections),
        },
        "appraisals": [
            {"says": entry.says, "source": entry.source}
            for entry in decision.appraisals
            if entry.subject in named
        ],
        "options": [
            _option_summary(option) | {"place": _agenda_position(option, decision)}
            for option in others
        ],
    }


def is_monitors_choice(event: ExecutionEvent) -> bool:
    """Return whether the event starts a subgoal that the monitor chose, as for a hazard."""
    is_unasked = not event.decision_id and not event.is_for_request
    return event.kind is EventKind.SUBGOAL_STARTED and is_unasked


def explain_monitor_choice(event: ExecutionEvent, status: MonitorStatus | None) -> Explanation:
    """Explain a subgoal that the monitor chose, with the same keys as for a decision.

    `status` may be any status of the run. It is used only to work out the time of day.
    """
    subgoal = event.subgoal
    time_of_day = status.time_of_day + event.stamp - status.stamp if status else None
    return {
        "id": "",
        "time_of_day": "" if time_of_day is None else clock_text(time_of_day // 60 * 60),
        "persona": "",
        "method": MONITOR_METHOD,
        "chosen": {
            "description": subgoal.description,
            "rate": None,
            "seconds": None,
            "objection": "",
            "goal": conjunction_text(subgoal.goal) if subgoal.goal else subgoal.condition,
            "rule": subgoal.rule,
            "purpose": subgoal.purpose,
            "gains": {},
            "averted": {},
            "costs": {},
            "weighted": None,
        },
        "reason": subgoal.purpose,
        "grounds": "the monitor does this before anything that the persona values",
        "agenda": [subgoal.description],
        "runner_up": None,
        "pressures": {},
        "critique": [],
        "experience": [],
        "considerations": [],
        "model": {"name": NO_MODEL, "calls": [], "rejections": []},
        "appraisals": [],
        "options": [],
    }


def _option_summary(option: Option) -> Explanation:
    return {
        "description": option.subgoal.description,
        "rate": round(option.rate, 2),
        "seconds": round(option.seconds) if math.isfinite(option.seconds) else None,
        "objection": option.objection,
    }


def _option_details(option: Option, decision: Decision) -> Explanation:
    def amounts(source: dict[str, float], sign: int) -> Iterator[tuple[str, Explanation]]:
        for name, amount in sorted(source.items(), key=lambda entry: -abs(entry[1])):
            if sign * amount >= 0.005:
                yield name, {"amount": round(abs(amount), 2), "weight": round(weights[name], 2)}

    weights = decision.weights
    subgoal = option.subgoal
    caused = {name: amount for name, amount in option.averted.items() if amount < 0}
    costs = {name: min(option.gains.get(name, 0), 0) + caused.get(name, 0) for name in weights}
    return _option_summary(option) | {
        "goal": conjunction_text(subgoal.goal) if subgoal.goal else subgoal.condition,
        "rule": subgoal.rule,
        "purpose": subgoal.purpose,
        "gains": dict(amounts(option.gains, 1)),
        "averted": dict(amounts(option.averted, 1)),
        "costs": dict(amounts(costs, -1)),
        "weighted": round(weigh(option.gains, weights) + weigh(option.averted, weights), 2),
    }


def _runner_up(decision: Decision, others: Sequence[Option]) -> Explanation | None:
    """Describe the second-best agenda, or else the best other option that is allowed."""
    for agenda in decision.candidates:
        if agenda.source == "runner_up":
            return {
                "description": agenda.subgoals[0].description if agenda.subgoals else "wait",
                "behind_by": round(decision.candidates[0].score - agenda.score, 3),
            }
    for option in others:
        if not option.objection:
            return _option_summary(option)
    return None


def _agenda_position(option: Option, decision: Decision) -> int | None:
    """Return the option's position in the agenda, counting from 1, or None."""
    goal = set(option.subgoal.goal)
    places = (n for n, entry in enumerate(decision.agenda, 1) if goal and goal <= set(entry.goal))
    return next(places, None)


def _model_call(call: ModelCall) -> Explanation:
    answer = call.options[call.scores.index(max(call.scores))] if call.scores else call.reply
    if not answer and not call.fault:
        answer = f"read about {len(call.options)} things"
    return {"role": call.role, "answer": answer, "tokens": call.tokens, "fault": call.fault}
