"""Why a decision fell as it did, or the monitor began a subgoal, from the message alone."""

import math
from collections.abc import Iterator
from typing import Any

from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Agenda, Decision, Option
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, MonitorStatus
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.subgoals import REQUESTED
from ros_value_planner.world.values.persona import weigh

Explanation = dict[str, Any]

# In place of a method of the reasoner's.
MONITOR_METHOD = "monitor"

_OPTIONS_KEPT = 100


def explained(decision: Decision) -> Explanation:
    chosen = decision.options[0] if decision.agenda else None
    others = decision.options[bool(chosen) :][:_OPTIONS_KEPT]
    rival = next((agenda for agenda in decision.candidates if agenda.source == "runner_up"), None)
    next_best = next((option for option in others if not option.objection), None)
    named = {name for s in decision.agenda[:1] for part in s.goal for name in part.fact.arguments}
    return {
        "id": decision.id,
        "time_of_day": clock_text(decision.situation.time_of_day // 60 * 60),
        "persona": decision.persona,
        "method": decision.method,
        "chosen": chosen and _option(chosen, decision),
        "reason": decision.reason,
        "grounds": decision.grounds,
        "agenda": [subgoal.description for subgoal in decision.agenda],
        "runner_up": _runner_up(rival, decision) if rival else next_best and _brief(next_best),
        "pressures": {name: round(level, 2) for name, level in decision.pressures.items() if level},
        "critique": [vars(critique) for critique in decision.critique],
        "experience": list(decision.experience),
        "model": {
            "name": decision.model,
            "calls": [_call(call) for call in decision.model_calls],
            "rejections": list(decision.rejections),
        },
        "appraisals": [
            {"says": entry.says, "source": entry.source}
            for entry in decision.appraisals
            if entry.subject in named
        ],
        "options": [_brief(option) | {"place": _place(option, decision)} for option in others],
    }


def is_monitors_choice(event: ExecutionEvent) -> bool:
    """Whether the monitor has begun this subgoal by itself, as it does for a hazard."""
    is_unasked = not event.decision_id and event.subgoal.rule != REQUESTED
    return event.kind is EventKind.SUBGOAL_STARTED and is_unasked


def explained_choice(event: ExecutionEvent, status: MonitorStatus | None) -> Explanation:
    """Explain such a subgoal with the keys of a decision. Any status tells the time of day."""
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
        "model": {"name": NO_MODEL, "calls": [], "rejections": []},
        "appraisals": [],
        "options": [],
    }


def _brief(option: Option) -> Explanation:
    return {
        "description": option.subgoal.description,
        "rate": round(option.rate, 2),
        "seconds": round(option.seconds) if math.isfinite(option.seconds) else None,
        "objection": option.objection,
    }


def _option(option: Option, decision: Decision) -> Explanation:
    def amounts(source: dict[str, float], sign: int) -> Iterator[tuple[str, Explanation]]:
        for name, amount in sorted(source.items(), key=lambda entry: -abs(entry[1])):
            if sign * amount >= 0.005:
                yield name, {"amount": round(abs(amount), 2), "weight": round(weights[name], 2)}

    weights, subgoal = decision.weights, option.subgoal
    caused = {name: amount for name, amount in option.averted.items() if amount < 0}
    costs = {name: min(option.gains.get(name, 0), 0) + caused.get(name, 0) for name in weights}
    return _brief(option) | {
        "goal": conjunction_text(subgoal.goal) if subgoal.goal else subgoal.condition,
        "rule": subgoal.rule,
        "purpose": subgoal.purpose,
        "gains": dict(amounts(option.gains, 1)),
        "averted": dict(amounts(option.averted, 1)),
        "costs": dict(amounts(costs, -1)),
        "weighted": round(weigh(option.gains, weights) + weigh(option.averted, weights), 2),
    }


def _runner_up(rival: Agenda, decision: Decision) -> Explanation:
    return {
        "description": rival.subgoals[0].description if rival.subgoals else "wait",
        "behind_by": round(decision.candidates[0].score - rival.score, 3),
    }


def _place(option: Option, decision: Decision) -> int | None:
    """Where in the agenda it comes, counting from 1."""
    goal = set(option.subgoal.goal)
    places = (n for n, entry in enumerate(decision.agenda, 1) if goal and goal <= set(entry.goal))
    return next(places, None)


def _call(call: ModelCall) -> Explanation:
    answer = call.options[call.scores.index(max(call.scores))] if call.scores else call.reply
    answer = answer or f"read about {len(call.options)} things" * (not call.fault)
    return {"role": call.role, "answer": answer, "tokens": call.tokens, "fault": call.fault}
