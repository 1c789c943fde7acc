"""Finds the root cause of each failed subgoal, and counts the remedies for each type of error."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.messages.recovery import ErrorType, Remedy
from ros_value_planner.world.subgoals import Subgoal

NO_PLAN = "no_plan"
UNDIAGNOSED = "undiagnosed"
_NOT_A_CAUSE = "", "solved"


def find_failures(
    events: Sequence[ExecutionEvent], injected: Mapping[str, str], start: float
) -> list[dict[str, Any]]:
    """Describe each subgoal that failed.

    Its root cause is its first diagnosed error whose step never succeeded afterwards. `injected`
    maps a skill's id to the fault that the simulator injected into it.
    """
    failures = []
    unresolved: dict[Subgoal, list[ExecutionEvent]] = defaultdict(list)
    for event in events:
        recoveries = unresolved[event.subgoal]
        if event.kind is EventKind.RECOVERING:
            recoveries.append(event)
        elif event.kind is EventKind.STEP_ENDED and event.outcome is Outcome.SUCCEEDED:
            recoveries[:] = [t for t in recoveries if t.action.name and t.action != event.action]
        elif event.kind is EventKind.SUBGOAL_ENDED:
            del unresolved[event.subgoal]
            if event.outcome is Outcome.FAILED:
                about = {
                    "subgoal": event.subgoal.description,
                    "time": round(event.stamp - start, 3),
                }
                failures.append(about | _root_cause(event, recoveries, injected))
    return failures


def _root_cause(
    ending: ExecutionEvent, recoveries: list[ExecutionEvent], injected: Mapping[str, str]
) -> dict[str, Any]:
    root = next(
        (recovery_event for recovery_event in recoveries if recovery_event.recovery.error), None
    )
    default_cause = UNDIAGNOSED if ending.verdict in _NOT_A_CAUSE else NO_PLAN
    return {
        "root_cause": root.recovery.error if root else default_cause,
        "action": str(root.action) if root and root.action.name else "",
        "detail": (root or ending).detail,
        "injected": injected.get(root.skill_id, "") if root else "",
        "tried": [
            edge.remedy
            for recovery_event in recoveries
            for edge in recovery_event.recovery.edges[:1]
        ],
        "ending": ending.detail,
    }


def error_matrix(
    events: Sequence[ExecutionEvent], failures: Sequence[Mapping[str, Any]]
) -> dict[str, dict[str, int]]:
    """Count, for each type of error, the uses of each remedy and the subgoals that failed."""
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
