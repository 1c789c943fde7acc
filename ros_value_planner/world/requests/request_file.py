"""The structured form of a request: reading its file, checking it, and describing it in words."""

import datetime
import os.path
import re
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import (
    Document,
    Name,
    Section,
    VersionedFile,
    read_yaml_or_json,
    user_path,
)
from ros_value_planner.world.clock import DAY, TimeOfDay, clock_text, day_text
from ros_value_planner.world.day.times import as_days
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import (
    Constraint,
    ConstraintKind,
    OrderTerms,
    Request,
    RequestGoal,
    Subtask,
)
from ros_value_planner.world.requests.order_terms import terms_error
from ros_value_planner.world.requests.settings_file import MONEY, RequestSettings
from ros_value_planner.world.state import State

MAX_CHARACTERS = 2000
MAX_SUBTASKS = 50
MAX_CONSTRAINTS = 50
MAX_DAYS_AHEAD = 367
_MAX_GOAL_CHARACTERS = 20_000
_SUFFIXES = ".yaml", ".yml", ".json"
# The required fields and the optional fields of each kind of constraint.
_FIELDS = {
    ConstraintKind.DEADLINE: ({"end"}, {"subtasks"}),
    ConstraintKind.WINDOW: ({"start"}, {"subtasks", "end"}),
    ConstraintKind.ORDER: ({"subtasks"}, set[str]()),
    ConstraintKind.BUDGET: ({"resource"}, {"amount"}),
    ConstraintKind.AVOID: ({"things"}, {"start", "end"}),
    ConstraintKind.QUIET: ({"things"}, {"start", "end"}),
}
# The fields that have another name in a file.
_KEYS = {"subtasks": "goals", "start": "from", "end": "until"}

# Zero means that no time is given, so midnight is stored as the end of the day.
_Time = Annotated[TimeOfDay, AfterValidator(lambda seconds: seconds or DAY)]


class ConstraintEntry(Section):
    """A constraint as it is written in a request's file."""

    kind: Name
    subtasks: tuple[Name, ...] = Field((), alias="goals")
    things: tuple[Name, ...] = ()
    resource: Name = ""
    amount: float = Field(0, ge=0)
    start: _Time = Field(0, alias="from")
    end: _Time = Field(0, alias="until")


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _as_days(value: object) -> object:
    days = as_days(value)
    return [_weekday(day) for day in days] if isinstance(days, list) else days


def _weekday(name: object) -> str:
    """Shorten a day's name. Anything else is left as it is, for `check_request` to report."""
    text = str(name).lower()
    return text[:3] if re.fullmatch(r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?", text) else text


def _as_text(value: object) -> object:
    """YAML reads a date that has no quotes as a date."""
    return value.isoformat()[:16] if isinstance(value, datetime.date) else value


class RequestFile(VersionedFile):
    """The format of a request's file. The keys after `constraints` give a standing order."""

    goals: dict[Name, str] = Field(default_factory=dict)
    constraints: tuple[ConstraintEntry, ...] = ()
    days: Annotated[tuple[str, ...], BeforeValidator(_as_days)] = ()
    at: Annotated[tuple[TimeOfDay, ...], BeforeValidator(_as_list)] = ()
    by: TimeOfDay | None = None
    rrule: str = ""
    starts: Annotated[str, BeforeValidator(_as_text)] = ""
    when: str = ""
    once: bool = False
    reminder: str = ""
    person: Name = ""
    task: str = ""
    lasting: bool = False

    @property
    def terms(self) -> OrderTerms:
        return OrderTerms(
            days=self.days,
            at=tuple(map(clock_text, self.at)),
            by="" if self.by is None else clock_text(self.by),
            rrule=self.rrule,
            starts=self.starts,
            when=self.when,
            once=self.once,
            reminder=self.reminder,
            person=self.person,
            task=self.task,
            lasting=self.lasting,
        )


def load_request_document(text: str) -> Document | None:
    """Read the file that `text` names. Return None if `text` is a request in words."""
    if not text.lower().endswith(_SUFFIXES):
        return None
    path = user_path(text)
    looks_like_path = " " not in text or "/" in text
    return read_yaml_or_json(path) if looks_like_path or os.path.isfile(path) else None


def request_goal_for(text: str) -> RequestGoal:
    """Return the action goal for a request that is given in words, or as the path of a file."""
    document = load_request_document(text)
    return read_request_file(document) if document else RequestGoal(text)


def read_request_file(document: Document) -> RequestGoal:
    """Convert a request's file to an action goal."""
    file = document.parse(RequestFile)
    for index, entry in enumerate(file.constraints):
        if entry.kind == ConstraintKind.BUDGET and "amount" not in entry.model_fields_set:
            raise InputError(document.place("constraints", index), "a budget needs 'amount'")
    subtasks = tuple(Subtask(name, goal) for name, goal in file.goals.items())
    constraints = tuple(Constraint(**dict(entry)) for entry in file.constraints)
    return RequestGoal(subtasks=subtasks, constraints=constraints, standing=file.terms)


def check_request(
    request: Request, state: State, settings: RequestSettings, document: Document | None = None
) -> None:
    """Raise InputError if the request is malformed, or names something that does not exist.

    If the request came from a file, pass its `document`, so that the error gives the line.
    """

    def place(*path: str | int) -> Place:
        return document.place(*path) if document else Place(".".join(map(str, path)))

    if request.standing:
        if wrong := terms_error(request, state):
            raise InputError(place(wrong.key), wrong.cause)
    elif not (request.subtasks or request.constraints):
        raise InputError(place("goals"), "the request has no goal and no constraint")
    if len(request.subtasks) > MAX_SUBTASKS or len(request.constraints) > MAX_CONSTRAINTS:
        cause = f"the limit is {MAX_SUBTASKS} goals and {MAX_CONSTRAINTS} constraints"
        raise InputError(place("goals"), cause)
    names = [subtask.name for subtask in request.subtasks]
    for subtask in request.subtasks:
        if names.count(subtask.name) > 1 or not subtask.name:
            raise InputError(place("goals", subtask.name), "each goal needs a unique name")
        if error := _goal_error(subtask.goal, state):
            raise InputError(place("goals", subtask.name), error)
    for index, constraint in enumerate(request.constraints):
        if error := _constraint_error(constraint, names, state, settings):
            raise InputError(place("constraints", index), error)


def _goal_error(text: str, state: State) -> str | None:
    if not 0 < len(text.strip()) <= _MAX_GOAL_CHARACTERS:
        return f"expected a condition in PDDL, of at most {_MAX_GOAL_CHARACTERS:,} characters"
    try:
        parts = list(leaves(parse_goal((), text, state)))
    except InputError as error:
        return error.cause
    if not parts:
        return "the goal asks for nothing"
    if any(not isinstance(p, Literal) or p.fact.name in state.domain.derived for p in parts):
        return "a request's goal cannot compare quantities, or use a derived predicate"
    return None


def _constraint_error(
    constraint: Constraint, names: list[str], state: State, settings: RequestSettings
) -> str | None:
    """Return what is wrong with a constraint, or None. `names` are the request's subtasks."""
    kind = constraint.kind
    if kind not in _FIELDS:
        return unknown("kind", kind, _FIELDS)
    needed, optional = _FIELDS[ConstraintKind(kind)]
    given = {name for name, value in vars(constraint).items() if value} - {"kind", "says"}
    if missing := sorted(needed - given):
        return f"'{kind}' needs '{_KEYS.get(missing[0], missing[0])}'"
    if extra := sorted(given - needed - optional):
        return f"'{kind}' takes no '{_KEYS.get(extra[0], extra[0])}'"
    if not all(0 <= n < 1e9 for n in (constraint.amount, constraint.start, constraint.end)):
        return "times and amounts must be finite, and not negative"
    if kind in (ConstraintKind.DEADLINE, ConstraintKind.WINDOW) and not names:
        return f"a {kind} needs a goal, and the request has none"
    distinct = len(set(constraint.subtasks))
    if kind == ConstraintKind.ORDER and distinct < max(2, len(constraint.subtasks)):
        return "an order needs two goals or more, each once"
    if kind == ConstraintKind.BUDGET and constraint.resource not in settings.resources:
        return unknown("resource", constraint.resource, settings.resources)
    for name in constraint.subtasks:
        if name not in names:
            return unknown("goal", name, names)
    if kind == ConstraintKind.QUIET:
        what, known = "room", state.universe.members[settings.words.room_type]
    else:
        what, known = "object", list(state.universe.objects)
    for name in constraint.things:
        if name not in known:
            return unknown(what, name, known)
    return None


def with_absolute_times(constraint: Constraint, clock: float) -> Constraint:
    """Convert a constraint's times of day to the household's clock, which now reads `clock`.

    Each time becomes the next such time. A span that has already begun applies at once. If a time
    is more than a day, both times count from the start of today.
    """
    midnight = clock - clock % DAY
    start = midnight + constraint.start if constraint.start else 0.0
    end = midnight + constraint.end if constraint.end else 0.0
    if max(constraint.start, constraint.end) > DAY:
        return replace(constraint, start=start, end=end)
    if end and end < clock:
        end += DAY
    if start and end:
        start = end - ((end - start) % DAY or DAY)
    elif start and clock - start > DAY / 2:
        start += DAY
    if start:
        start = max(start, 1.0)  # The span may have begun before the clock's zero.
    return replace(constraint, start=start, end=end)


def with_times_of_day(constraint: Constraint) -> Constraint:
    """Convert a constraint's times to times of day, in which midnight is the end of the day."""
    start, end = (time and (time % DAY or DAY) for time in (constraint.start, constraint.end))
    return replace(constraint, start=start, end=end)


def with_descriptions(
    request: Request, clock: float, settings: RequestSettings, date: str = ""
) -> Request:
    """Return the request with a description for each subtask and each constraint.

    Days are named as they are when the household's clock reads `clock`, on the date `date`.
    """
    subtasks = tuple(replace(s, description=s.description or s.name) for s in request.subtasks)
    descriptions = {subtask.name: subtask.description for subtask in subtasks}
    constraints = (
        replace(c, says=_describe(c, descriptions, clock, date, settings))
        for c in request.constraints
    )
    return replace(request, subtasks=subtasks, constraints=tuple(constraints))


def time_text(time: float, clock: float, date: str = "") -> str:
    """Format a time on the household's clock, with its day if it is after the next midnight."""
    return f"{clock_text(time)} {day_text(time, clock, date)}".rstrip()


def _describe(
    constraint: Constraint,
    descriptions: dict[str, str],
    clock: float,
    date: str,
    settings: RequestSettings,
) -> str:
    start = time_text(constraint.start, clock, date)
    end = time_text(constraint.end, clock, date)
    subtasks = [descriptions[name] for name in constraint.subtasks]
    work = " and ".join(subtasks) or "do everything"
    things = " and ".join(constraint.things)
    span = f" from {start}" if constraint.start else ""
    if constraint.end:
        span += f" until {end}"
    match constraint.kind:
        case ConstraintKind.DEADLINE:
            return f"{work} by {end}"
        case ConstraintKind.WINDOW if constraint.end:
            return f"{work} between {start} and {end}"
        case ConstraintKind.WINDOW:
            return f"{work} after {start}"
        case ConstraintKind.ORDER:
            return ", then ".join(subtasks)
        case ConstraintKind.BUDGET:
            amount = settings.in_words(constraint.resource, constraint.amount)
            if constraint.resource == MONEY:
                return f"spend at most {amount}"
            return f"use at most {amount} of {constraint.resource}"
        case ConstraintKind.QUIET:
            return f"keep {things} quiet{span}"
    return f"avoid {things}{span}"
