"""Compares a recorded decision with its replay, and explains why they differ."""

from typing import Any

from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.decisions import Decision, Option
from ros_value_planner.world.subgoals import Subgoal, covers

_NOTABLE_SHIFT = 0.005


def compare_decisions(recorded: Decision, replayed: Decision, time: float) -> dict[str, Any]:
    """Return the comparison as JSON data. A decision has changed if its first subgoal differs."""
    is_changed = _goals(recorded)[:1] != _goals(replayed)[:1]
    return {
        "id": recorded.id,
        "time": round(time, 3),
        "changed": is_changed,
        "reordered": not is_changed and _goals(recorded) != _goals(replayed),
        "recorded": _summary(recorded),
        "replayed": _summary(replayed),
        "why": _explain_change(recorded, replayed) if is_changed else "",
    }


def newly_unanswered(recorded: Decision, replayed: Decision) -> list[ModelCall]:
    """Return the model calls that failed in the replay but not in the recording."""
    asked = {(call.prompt, call.options) for call in recorded.model_calls if call.fault}
    failed = (call for call in replayed.model_calls if call.fault and not call.invalid)
    return [call for call in failed if (call.prompt, call.options) not in asked]


def _goals(decision: Decision) -> list[tuple[object, str]]:
    return [(frozenset(subgoal.goal), subgoal.condition) for subgoal in decision.agenda]


def _summary(decision: Decision) -> dict[str, Any]:
    agenda = [subgoal.description for subgoal in decision.agenda]
    return {"chosen": agenda[0] if agenda else None, "reason": decision.reason, "agenda": agenda}


def _explain_change(old: Decision, new: Decision) -> str:
    before, after = (d.options[0] if d.agenda else None for d in (old, new))
    causes = [_describe_weight_changes(old, new, before, after)]
    appraised = (entry.says for entry in new.appraisals if entry not in old.appraisals)
    causes += [f"it now assumes that {says}" for says in appraised][:2]
    if old.weights == new.weights:
        points = [c for c in new.critique if c not in old.critique]
        causes += [f"{critique.point} -> {critique.answer}" for critique in points[:1]]
    if before:
        causes.append(_describe_recorded_choice(before, after, new))
    if newly_unanswered(old, new):
        causes.append("this time it was decided without the model")
    return "; ".join(filter(None, causes)) or new.grounds


def _describe_weight_changes(
    old: Decision, new: Decision, before: Option | None, after: Option | None
) -> str:
    """Name the two weight changes that most favour the new choice over the old one."""

    def per_second(option: Option | None, name: str) -> float:
        if option is None:
            return 0.0
        return (option.gains.get(name, 0) + option.averted.get(name, 0)) / max(option.seconds, 1)

    shifts = {name: weight - old.weights.get(name, 0.0) for name, weight in new.weights.items()}
    effects = {
        name: shift * (per_second(after, name) - per_second(before, name))
        for name, shift in shifts.items()
        if abs(shift) >= _NOTABLE_SHIFT
    }
    largest = sorted((name for name in effects if effects[name] > 0), key=lambda n: -effects[n])
    return ", and ".join(
        f"{name} weighs {new.weights[name]:.2f}, not {old.weights.get(name, 0):.2f}"
        for name in largest[:2]
    )


def _describe_recorded_choice(before: Option, after: Option | None, new: Decision) -> str:
    """Say what the new decision does with the recorded choice."""
    if after and _is_same_subgoal(before.subgoal, after.subgoal):
        return "it is the same subgoal, with other errands on the way"
    option = next((o for o in new.options if _is_same_subgoal(before.subgoal, o.subgoal)), None)
    places = (n for n, entry in enumerate(new.agenda, 1) if _is_same_subgoal(before.subgoal, entry))
    if option and option.objection:
        return f"the recorded choice is set aside: {option.objection}"
    place = next(places, None)
    position = f"comes at place {place}" if place else "is not on the agenda"
    worth = f", worth {option.rate:.2f} a minute (it was {before.rate:.2f})" if option else ""
    return f"the recorded choice {position}{worth}"


def _is_same_subgoal(first: Subgoal, second: Subgoal) -> bool:
    return covers(first, second) or covers(second, first)
