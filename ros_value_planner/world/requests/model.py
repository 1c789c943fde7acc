"""A request in its structured form: subtasks, and constraints on them.

Times are on the household's clock: seconds since the midnight before the run began.
"""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto


class ConstraintKind(StrEnum):
    """The kinds of constraint that a request can have."""

    NONE = ""
    DEADLINE = auto()
    WINDOW = auto()
    ORDER = auto()
    BUDGET = auto()
    AVOID = auto()
    QUIET = auto()


@dataclass(frozen=True)
class Subtask:
    """One goal of a request, as a condition in PDDL."""

    name: str
    goal: str
    description: str = ""
    # It is best finished shortly before its deadline, as a meal is.
    is_fresh: bool = False


@dataclass(frozen=True)
class Constraint:
    """A deadline, window, order or budget, or things to avoid or rooms to keep quiet."""

    # This is text and not a ConstraintKind, so that an unknown kind gets an error reply.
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
    """A question that must be answered before the request can be understood."""

    question: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class OrderTerms:
    """What makes a request a standing order. It is false if it is empty.

    Its times are local times, as text. docs/standing-orders.md describes each field.
    """

    days: tuple[str, ...] = ()
    at: tuple[str, ...] = ()
    by: str = ""
    rrule: str = ""
    starts: str = ""
    # A condition in PDDL. The order fires when it becomes true.
    when: str = ""
    once: bool = False
    reminder: str = ""
    person: str = ""
    # These words are read again at each firing, with these things as the answers to any question.
    task: str = ""
    choices: tuple[str, ...] = ()
    # The request's prohibitions hold until the order is withdrawn.
    lasting: bool = False
    # This is `when` in words, such as "sam gets home".
    event: str = ""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def is_timed(self) -> bool:
        return bool(self.at or self.by or self.rrule)


@dataclass(frozen=True)
class Request:
    """A request as it was understood, with the parts that were not."""

    id: str = ""
    text: str = ""
    subtasks: tuple[Subtask, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    not_understood: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    ambiguities: tuple[Ambiguity, ...] = ()
    standing: OrderTerms = field(default_factory=OrderTerms)


@dataclass(frozen=True)
class RequestGoal:
    """The goal of the `request` action: either words, or subtasks and constraints."""

    text: str = ""
    subtasks: tuple[Subtask, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    choices: tuple[str, ...] = ()
    accepts: tuple[str, ...] = ()
    agrees: bool = False
    is_trial: bool = False
    # The name of the resident who asks. It may be empty.
    speaker: str = ""
    standing: OrderTerms = field(default_factory=OrderTerms)

    @property
    def is_in_words(self) -> bool:
        return not (self.subtasks or self.constraints or self.standing)

    def agrees_to(self, offer: str) -> bool:
        return self.agrees or offer in self.accepts


def full_name(request: Request, subtask: str) -> str:
    """Return a name for the subtask that is unique among all requests."""
    return f"{request.id}/{subtask}"


def start_times(request: Request) -> dict[str, float]:
    """Return when each subtask may start, by its own windows and those of earlier subtasks."""
    starts = dict.fromkeys((subtask.name for subtask in request.subtasks), 0.0)
    for window in request.constraints:
        if window.kind == ConstraintKind.WINDOW:
            for name in starts.keys() & (window.subtasks or starts):
                starts[name] = max(starts[name], window.start)
    orders = [each.subtasks for each in request.constraints if each.kind == ConstraintKind.ORDER]
    # Each pass carries a time through at least one more order.
    for _ in orders:
        for order in orders:
            for earlier, later in itertools.pairwise(name for name in order if name in starts):
                starts[later] = max(starts[later], starts[earlier])
    return starts


def has_nothing_left(request: Request, relaxed: Request) -> bool:
    """Return whether relaxing the request has removed everything that it asked for."""
    if request.subtasks:
        return not relaxed.subtasks
    return not relaxed.constraints


def without_subtasks(request: Request, names: Collection[str]) -> Request:
    """Return the request without these subtasks, and without constraints on them alone."""
    constraints = []
    for entry in request.constraints:
        remaining = tuple(name for name in entry.subtasks if name not in names)
        if entry.kind == ConstraintKind.ORDER:
            still_applies = len(remaining) >= 2
        else:
            still_applies = bool(remaining) or not entry.subtasks
        if still_applies:
            constraints.append(replace(entry, subtasks=remaining))
    subtasks = tuple(subtask for subtask in request.subtasks if subtask.name not in names)
    return replace(request, subtasks=subtasks, constraints=tuple(constraints))
