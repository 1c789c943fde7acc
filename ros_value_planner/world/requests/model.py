"""A request in its structured form: subtasks, and constraints on them.

Times are on the household's clock: seconds since the midnight before the run began.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum, auto


class ConstraintKind(StrEnum):
    NONE = ""
    DEADLINE = auto()
    WINDOW = auto()
    ORDER = auto()
    BUDGET = auto()
    AVOID = auto()
    QUIET = auto()


@dataclass(frozen=True)
class Subtask:
    name: str
    goal: str
    description: str = ""
    is_fresh: bool = False


@dataclass(frozen=True)
class Constraint:
    # As text, so that a kind that is not known can be answered.
    kind: str
    subtasks: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    resource: str = ""
    amount: float = 0.0
    start: float = 0.0
    end: float = 0.0
    says: str = ""


@dataclass(frozen=True)
class Ambiguity:
    question: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Request:
    id: str = ""
    text: str = ""
    subtasks: tuple[Subtask, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    not_understood: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    ambiguities: tuple[Ambiguity, ...] = ()


@dataclass(frozen=True)
class RequestGoal:
    text: str = ""
    subtasks: tuple[Subtask, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    choices: tuple[str, ...] = ()
    accepts: tuple[str, ...] = ()
    agrees: bool = False
    is_trial: bool = False


def full_name(request: Request, subtask: str) -> str:
    return f"{request.id}/{subtask}"


def is_emptied(request: Request, relaxed: Request) -> bool:
    """Whether nothing is left of what it was for."""
    return not (relaxed.subtasks if request.subtasks else relaxed.constraints)


def without_subtasks(request: Request, names: Collection[str]) -> Request:
    """And without the constraints that were about them alone."""
    constraints = []
    for entry in request.constraints:
        covered = tuple(name for name in entry.subtasks if name not in names)
        if len(covered) >= (2 if entry.kind == ConstraintKind.ORDER else bool(entry.subtasks)):
            constraints.append(replace(entry, subtasks=covered))
    subtasks = tuple(subtask for subtask in request.subtasks if subtask.name not in names)
    return replace(request, subtasks=subtasks, constraints=tuple(constraints))
