"""The structured form of a request: its file, checking it, and putting it into words."""

import os.path
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import (
    Document,
    Name,
    Section,
    VersionedFile,
    read_yaml_or_json,
    user_path,
)
from ros_value_planner.world.clock import DAY, clock_text
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    Request,
    RequestGoal,
    Subtask,
)
from ros_value_planner.world.requests.settings_file import MONEY, RequestSettings
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import TimeOfDay

MAX_CHARACTERS, MAX_SUBTASKS, MAX_CONSTRAINTS = 2000, 50, 50
_MAX_GOAL_CHARACTERS = 20_000
_SUFFIXES = ".yaml", ".yml", ".json"
# What each kind must have, and what it may have besides.
_FIELDS = {
    ConstraintKind.DEADLINE: ({"end"}, {"subtasks"}),
    ConstraintKind.WINDOW: ({"start"}, {"subtasks", "end"}),
    ConstraintKind.ORDER: ({"subtasks"}, set[str]()),
    ConstraintKind.BUDGET: ({"resource"}, {"amount"}),
    ConstraintKind.AVOID: ({"things"}, {"start", "end"}),
    ConstraintKind.QUIET: ({"things"}, {"start", "end"}),
}
_KEYS = {"subtasks": "goals", "start": "from", "end": "until"}

# Zero stands for no time, so midnight is the day's end.
_Time = Annotated[TimeOfDay, AfterValidator(lambda seconds: seconds or DAY)]


class ConstraintEntry(Section):
    kind: Name
    subtasks: tuple[Name, ...] = Field((), alias="goals")
    things: tuple[Name, ...] = ()
    resource: Name = ""
    amount: float = Field(0, ge=0)
    start: _Time = Field(0, alias="from")
    end: _Time = Field(0, alias="until")


class RequestFile(VersionedFile):
    goals: dict[Name, str] = Field(default_factory=dict)
    constraints: tuple[ConstraintEntry, ...] = ()


def form_in(text: str) -> Document | None:
    """The file that `text` names, if it names one and is not a request in words."""
    is_named = text.lower().endswith(_SUFFIXES) and (" " not in text or "/" in text)
    is_file = text.lower().endswith(_SUFFIXES) and os.path.isfile(user_path(text))
    return read_yaml_or_json(user_path(text)) if is_named or is_file else None


def goal_for(text: str) -> RequestGoal:
    return read_form(document) if (document := form_in(text)) else RequestGoal(text)


def read_form(document: Document) -> RequestGoal:
    file = document.parse(RequestFile)
    for index, entry in enumerate(file.constraints):
        if entry.kind == ConstraintKind.BUDGET and "amount" not in entry.model_fields_set:
            raise InputError(document.place("constraints", index), "a budget needs 'amount'")
    subtasks = tuple(Subtask(name, goal) for name, goal in file.goals.items())
    return RequestGoal("", subtasks, tuple(Constraint(**dict(c)) for c in file.constraints))


def check_request(
    request: Request, state: State, terms: RequestSettings, document: Document | None = None
) -> None:
    def place(*path: str | int) -> Place:
        return document.place(*path) if document else Place(".".join(map(str, path)))

    if not (request.subtasks or request.constraints):
        raise InputError(place("goals"), "the request has no goal and no constraint")
    if len(request.subtasks) > MAX_SUBTASKS or len(request.constraints) > MAX_CONSTRAINTS:
        cause = f"the limit is {MAX_SUBTASKS} goals and {MAX_CONSTRAINTS} constraints"
        raise InputError(place("goals"), cause)
    names = [subtask.name for subtask in request.subtasks]
    for subtask in request.subtasks:
        if names.count(subtask.name) > 1 or not subtask.name:
            raise InputError(place("goals", subtask.name), "each needs a name of its own")
        if fault := _fault_in_goal(subtask.goal, state):
            raise InputError(place("goals", subtask.name), fault)
    for index, constraint in enumerate(request.constraints):
        if fault := _fault_in(constraint, names, state, terms):
            raise InputError(place("constraints", index), fault)


def _fault_in_goal(text: str, state: State) -> str | None:
    if not 0 < len(text.strip()) <= _MAX_GOAL_CHARACTERS:
        return f"expected a condition in PDDL, of at most {_MAX_GOAL_CHARACTERS:,} characters"
    try:
        parts = list(leaves(goal_of((), text, state)))
    except InputError as error:
        return error.cause
    if any(not isinstance(p, Literal) or p.fact.name in state.domain.derived for p in parts):
        return "a request's goal cannot compare quantities, or use a derived predicate"
    return None


def _fault_in(
    constraint: Constraint, names: list[str], state: State, terms: RequestSettings
) -> str | None:
    kind = constraint.kind
    if kind not in _FIELDS:
        return unknown("kind", kind, _FIELDS)
    needed, optional = _FIELDS[ConstraintKind(kind)]
    given = {name for name, value in vars(constraint).items() if value} - {"kind", "says"}
    for fields, verb in ((needed - given, "needs"), (given - needed - optional, "takes no")):
        for name in sorted(fields):
            return f"'{kind}' {verb} '{_KEYS.get(name, name)}'"
    if not all(0 <= n < 1e9 for n in (constraint.amount, constraint.start, constraint.end)):
        return "times and amounts must be finite, and not negative"
    if kind in (ConstraintKind.DEADLINE, ConstraintKind.WINDOW) and not names:
        return f"a {kind} needs a goal, and the request has none"
    distinct = len(set(constraint.subtasks))
    if kind == ConstraintKind.ORDER and distinct < max(2, len(constraint.subtasks)):
        return "an order needs two goals or more, each once"
    if kind == ConstraintKind.BUDGET and constraint.resource not in terms.resources:
        return unknown("resource", constraint.resource, terms.resources)
    rooms, is_quiet = state.universe.members[terms.words.room_type], kind == ConstraintKind.QUIET
    noun, things = ("room", rooms) if is_quiet else ("object", list(state.universe.objects))
    for what, used, known in (
        ("goal", constraint.subtasks, names),
        (noun, constraint.things, things),
    ):
        for name in (name for name in used if name not in known):
            return unknown(what, name, known)
    return None


def on_the_clock(constraint: Constraint, clock: float) -> Constraint:
    """With each time of day as the next such time. A span that has begun is open at once."""
    midnight = clock - clock % DAY
    start, end = (time and midnight + time for time in (constraint.start, constraint.end))
    if end and end < clock:
        end += DAY
    if start and end:
        start = end - ((end - start) % DAY or DAY)
    elif start and clock - start > DAY / 2:
        start += DAY
    return replace(constraint, start=start and max(start, 1.0), end=end)


def spelled_out(request: Request, clock: float, terms: RequestSettings) -> Request:
    """With a description of each subtask, and the words for each constraint."""
    subtasks = tuple(replace(s, description=s.description or s.name) for s in request.subtasks)
    named = {subtask.name: subtask.description for subtask in subtasks}
    constraints = (replace(c, says=_said(c, named, clock, terms)) for c in request.constraints)
    return replace(request, subtasks=subtasks, constraints=tuple(constraints))


def time_text(time: float, clock: float) -> str:
    return clock_text(time) + " tomorrow" * (time // DAY > clock // DAY and time % DAY > 0)


def _said(
    constraint: Constraint, named: dict[str, str], clock: float, terms: RequestSettings
) -> str:
    start, end = (time_text(time, clock) for time in (constraint.start, constraint.end))
    each = [named[name] for name in constraint.subtasks]
    work, things = " and ".join(each) or "do everything", " and ".join(constraint.things)
    span = f" from {start}" * bool(constraint.start) + f" until {end}" * bool(constraint.end)
    match constraint.kind:
        case ConstraintKind.DEADLINE:
            return f"{work} by {end}"
        case ConstraintKind.WINDOW if constraint.end:
            return f"{work} between {start} and {end}"
        case ConstraintKind.WINDOW:
            return f"{work} after {start}"
        case ConstraintKind.ORDER:
            return ", then ".join(each)
        case ConstraintKind.BUDGET:
            amount = terms.in_words(constraint.resource, constraint.amount)
            if constraint.resource == MONEY:
                return f"spend at most {amount}"
            return f"use at most {amount} of {constraint.resource}"
        case ConstraintKind.QUIET:
            return f"keep {things} quiet{span}"
    return f"avoid {things}{span}"
