"""The results of a run's requests, as JSON and as lines for the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.errors import ExitCode
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.requests import Forest, Phase, RequestStatus
from ros_value_planner.world.clock import clock_text, date_of, day_text
from ros_value_planner.world.requests.model import Constraint, Subtask
from ros_value_planner.world.requests.order_terms import occasion_text

_EXIT_CODES = {
    Phase.MET: ExitCode.DONE,
    Phase.FEASIBLE: ExitCode.DONE,
    Phase.ANSWERED: ExitCode.DONE,
    Phase.STANDING: ExitCode.DONE,
    Phase.UNCLEAR: ExitCode.BAD_INPUT,
    Phase.CONFLICT: ExitCode.UNSOLVABLE,
    Phase.UNDECIDED: ExitCode.OUT_OF_TIME,
}
_OUTCOMES = {
    Phase.MET: Outcome.SUCCEEDED,
    Phase.FEASIBLE: Outcome.SUCCEEDED,
    Phase.ANSWERED: Outcome.SUCCEEDED,
    Phase.STANDING: Outcome.SUCCEEDED,
    Phase.CANCELLED: Outcome.CANCELLED,
}
_FEEDBACK_SHOWN = 6

# A label, its text, and the label's style.
Line = tuple[str, str, str]


@dataclass
class RequestLog:
    """The latest status of each request, and counts of the coordinations and their feedback."""

    latest: dict[str, RequestStatus] = field(default_factory=dict)
    coordinations: int = 0
    feedback: int = 0

    def add_status(self, status: RequestStatus) -> None:
        self.latest[status.request.id] = status

    def add_forest(self, forest: Forest) -> None:
        self.coordinations += 1
        self.feedback += len(forest.feedback)

    @property
    def is_settled(self) -> bool:
        """Whether every request has ended."""
        return all(status.phase.is_final for status in self.latest.values())

    def as_json(self) -> dict[str, Any]:
        requests = [request_json(status) for status in self.latest.values()]
        return {
            "requests": requests,
            "coordinations": self.coordinations,
            "feedback": self.feedback,
        }


def exit_code_of(status: RequestStatus) -> ExitCode:
    """Return the exit code of a command whose request ended with this status."""
    return _EXIT_CODES.get(status.phase, ExitCode.NOT_ACHIEVED)


def request_json(status: RequestStatus) -> dict[str, Any]:
    """Return the status of a request as JSON data."""
    request = status.request
    return {
        "id": request.id,
        "text": request.text,
        "speaker": status.speaker,
        "phase": status.phase,
        "outcome": _OUTCOMES.get(status.phase, Outcome.FAILED) if status.phase.is_final else None,
        "detail": status.detail,
        "subtasks": [_subtask_json(subtask, status) for subtask in request.subtasks],
        "constraints": [_constraint_json(each, status) for each in request.constraints],
        "not_understood": list(request.not_understood),
        "notes": list(request.notes),
        "questions": [
            {"text": d.question, "options": list(d.options)} for d in request.ambiguities
        ],
        "conflict": list(status.conflict),
        "offer": status.offer,
        "used": {name: round(amount, 4) for name, amount in status.used.items()},
        "unmet": list(status.unmet),
        "order": status.order_id or None,
    }


def _subtask_json(subtask: Subtask, status: RequestStatus) -> dict[str, Any]:
    name = subtask.name
    description = subtask.description
    return {
        "name": name,
        "description": description,
        "goal": subtask.goal,
        "done": name in status.done,
    }


def _constraint_json(constraint: Constraint, status: RequestStatus) -> dict[str, Any]:
    """Return the constraint as JSON data, without its empty fields."""
    entry: dict[str, Any] = {}
    for key, value in vars(constraint).items():
        if value and key in ("start", "end"):
            entry[key] = clock_text(value)
            if day_text(value, status.clock) and (day := date_of(value, status.clock, status.date)):
                entry[f"{key}_date"] = day.isoformat()
        elif value or (key == "amount" and constraint.resource):
            entry[key] = list(value) if isinstance(value, tuple) else value
    return entry


def is_confirmation(status: RequestStatus) -> bool:
    """Whether the request has ended with the question of whether it was understood rightly."""
    return status.phase is Phase.UNCLEAR and bool(status.offer) and status.offer == status.detail


def outcome_line(status: RequestStatus) -> Line:
    """Return one line with a request's words, and how it has ended or how far it has come."""
    phase = "the robot asked" if is_confirmation(status) else status.phase.replace("_", " ")
    result = f"{phase}: {status.detail}" if status.detail else phase
    return f"request {status.request.id}", f"{_words_of(status)} -> {result}", "magenta"


def _words_of(status: RequestStatus) -> str:
    words = status.request.text or "in the structured form"
    if status.is_firing:
        return f"standing order {status.order_id} is due: {words}"
    return f"{status.speaker}: {words}" if status.speaker else words


def status_lines(status: RequestStatus) -> Iterator[Line]:
    """Yield the terminal lines for a new status of a request."""
    request = status.request
    if status.phase is Phase.READING:
        yield f"request {request.id}", _words_of(status), "bold magenta"
    elif status.phase is Phase.UNDERSTOOD:
        label = "perhaps" if request.ambiguities else "to do"
        if request.standing:
            yield "when", occasion_text(request.standing), "magenta"
        yield from ((label, subtask.description, "magenta") for subtask in request.subtasks)
        yield from (("to keep", constraint.says, "magenta") for constraint in request.constraints)
        yield from (("note", note, "dim") for note in request.notes)
        for part in request.not_understood:
            yield "not read", f"'{part}' was not understood", "bold yellow"
    elif not status.phase.is_final:
        yield f"request {request.id}", status.detail, "magenta"
    elif is_confirmation(status):
        yield "asks", f"{status.detail} (--agree says yes)", "bold yellow"
    else:
        style = "bold green" if exit_code_of(status) is ExitCode.DONE else "bold red"
        yield status.phase.replace("_", " "), status.detail, style
        if status.used:
            amounts = (f"{name} {amount:.3g}" for name, amount in status.used.items())
            yield "used", ", ".join(amounts), "dim"
        if status.offer:
            yield "offer", f"{status.offer} (--agree accepts)", "bold yellow"


def forest_lines(forest: Forest) -> Iterator[Line]:
    """Yield the terminal lines for a coordination: its cause, feedback and timetable."""
    yield "coordinates", forest.cause, "magenta"
    for entry in forest.feedback[:_FEEDBACK_SHOWN]:
        answer = entry.answer or "it cannot"
        yield "feedback", f"{entry.violation}, so {entry.tree}: {entry.demand} -> {answer}", "dim"
    for tree in forest.trees:
        if stages := [s for s in forest.stages if s.subtask == tree.subtask and s.steps]:
            span = f"{clock_text(stages[0].start)}-{clock_text(stages[-1].end + 30)}"
            how = "" if tree.chosen == "directly" else f": {tree.chosen}"
            day = day_text(stages[0].start, forest.clock, forest.date)
            when = f" ({day})" if day else ""
            yield span, stages[0].subgoal.description + how + when, "dim"
