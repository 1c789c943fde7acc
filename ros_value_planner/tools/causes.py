"""What went wrong in a run: by type of error, and for each subgoal that failed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.recovery import ErrorType, Remedy
from ros_value_planner.world.subgoals import Subgoal

NO_PLAN, UNDIAGNOSED = "no_plan", "undiagnosed"
_NOT_A_CAUSE = "", "solved"


def failures_among(
    events: Sequence[ExecutionEvent], injected: Mapping[str, str], start: float
) -> list[dict[str, Any]]:
    """A subgoal's root cause is the first of its troubles whose step never succeeded after it."""
    failures = []
    uncured: dict[Subgoal, list[ExecutionEvent]] = defaultdict(list)
    for event in events:
        troubles = uncured[event.subgoal]
        if event.kind is EventKind.RECOVERING:
            troubles.append(event)
        elif event.kind is EventKind.STEP_ENDED and event.outcome is Outcome.SUCCEEDED:
            troubles[:] = [t for t in troubles if t.action.name and t.action != event.action]
        elif event.kind is EventKind.SUBGOAL_ENDED:
            del uncured[event.subgoal]
            if event.outcome is Outcome.FAILED:
                about = {
                    "subgoal": event.subgoal.description,
                    "time": round(event.stamp - start, 3),
                }
                failures.append(about | _root_cause(event, troubles, injected))
    return failures


def _root_cause(
    ending: ExecutionEvent, troubles: list[ExecutionEvent], injected: Mapping[str, str]
) -> dict[str, Any]:
    root = next((trouble for trouble in troubles if trouble.recovery.error), None)
    other = UNDIAGNOSED if ending.verdict in _NOT_A_CAUSE else NO_PLAN
    return {
        "root_cause": root.recovery.error if root else other,
        "action": str(root.action) if root and root.action.name else "",
        "detail": (root or ending).detail,
        "injected": injected.get(root.skill_id, "") if root else "",
        "tried": [edge.remedy for trouble in troubles for edge in trouble.recovery.edges[:1]],
        "ending": ending.detail,
    }


def error_matrix(
    events: Sequence[ExecutionEvent], failures: Sequence[Mapping[str, Any]]
) -> dict[str, dict[str, int]]:
    """For each type of error: how often each remedy was taken, and how many subgoals it ended."""
    columns = (*filter(None, Remedy), "failed_subgoals")
    matrix: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(columns, 0))
    for error in filter(None, ErrorType):
        matrix[error] = dict.fromkeys(columns, 0)
    for event in events:
        for edge in event.recovery.edges[:1]:
            if edge.remedy:
                matrix[event.recovery.error or UNDIAGNOSED][edge.remedy] += 1
    for failure in failures:
        matrix[failure["root_cause"]]["failed_subgoals"] += 1
    return dict(matrix)
