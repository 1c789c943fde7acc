"""House rules: states that the robot must never bring about, whatever it would gain."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import (
    Document,
    Name,
    Section,
    VersionedFile,
    bundled_or_path,
    folded,
    read_yaml,
)
from ros_value_planner.world.clock import DAY, is_between, seconds_since_midnight
from ros_value_planner.world.facts import Fact, Literal, SceneObject, Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.formulas import Leniency, Scope
from ros_value_planner.world.pddl.model import EQUALS, And, Exists, ForAll, Formula, Or, Variables
from ros_value_planner.world.pddl.snippets import Snippets, goal_of
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.plans import states_along
from ros_value_planner.world.state import State

HOUSE_RULE = "house_rule"
# A rule is obeyed from this long before its hours begin, so that there is time to leave.
NOTICE_SECONDS = 300.0
# Steps take less or more time than planned, and a plan's last state lasts until the next plan.
_EARLY, LATE, _LINGER_SECONDS = 0.75, 1.25, 60.0
_MAX_READINGS = 1000

TimeOfDay = Annotated[float, BeforeValidator(seconds_since_midnight)]


@dataclass(frozen=True)
class Restriction:
    says: str
    never: str
    start: float
    end: float
    source: str = ""


class HouseRuleEntry(Section):
    says: str = Field("", max_length=1000)
    variables: str = Field("", alias="for")
    never: str
    between: tuple[TimeOfDay, ...] = Field((0.0, DAY), min_length=2, max_length=2)


class HouseRulesFile(VersionedFile):
    house_rules: dict[Name, HouseRuleEntry] = Field(default_factory=dict)
    # The safety rules that this household does without.
    lift: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set & {"house_rules", "lift"}:
            raise ValueError("the key 'house_rules' is missing")
        return self


@dataclass(frozen=True, eq=False)
class Ban:
    """A house rule, with each kind that it names replaced by one object of that kind."""

    says: str
    variables: Variables
    never: Formula
    allowed: Formula
    hours: tuple[float, ...]
    source: str = "the house rule"

    def __str__(self) -> str:
        return f"{self.source} '{self.says}'"

    def applies(self, time_of_day: float, seconds: float = 0.0) -> bool:
        """Whether it is in force at any moment of the next `seconds`."""
        since_start = (time_of_day - self.hours[0]) % DAY
        return is_between(time_of_day, self.hours) or since_start + seconds >= DAY

    def seconds_until(self, time_of_day: float) -> float:
        return 0.0 if self.applies(time_of_day) else (self.hours[0] - time_of_day) % DAY


def bans_of(restrictions: Iterable[Restriction], state: State) -> tuple[Ban, ...]:
    """What a request has ruled out is kept as a house rule is."""
    return tuple(
        Ban(
            entry.says,
            {},
            goal_of((), entry.never, state),
            goal_of((), f"(not {entry.never}\n)", state),
            (entry.start, entry.end),
            entry.source or "the request to",
        )
        for entry in restrictions
    )


class Breach(NamedTuple):
    ban: Ban
    objects: tuple[str, ...]

    @property
    def remedy(self) -> str:
        """The condition, in PDDL, under which it is over."""
        binding = dict(zip(self.ban.variables, self.objects, strict=True))
        text = condition_text(self.ban.allowed)
        return re.sub(r"\?[^\s()]+", lambda name: binding.get(name[0], name[0]), text)


def breaches(bans: Iterable[Ban], state: State) -> list[Breach]:
    return [
        Breach(ban, tuple(binding[name] for name in ban.variables))
        for ban in bans
        for binding in state.bindings(ban.variables, ban.never)
    ]


def invariant(bans: Sequence[Ban], state: State) -> Formula:
    """That nothing is breached but what is breached in `state` already."""

    def kept(ban: Ban) -> Formula:
        excused = (
            And(
                tuple(
                    Literal(Fact(EQUALS, pair)) for pair in zip(ban.variables, objects, strict=True)
                )
            )
            for _, objects in breaches([ban], state)
        )
        if not ban.variables:
            return And() if any(True for _ in excused) else ban.allowed
        return ForAll(ban.variables, Or((ban.allowed, *excused)))

    return And(tuple(map(kept, bans)))


def breach_in(
    bans: Sequence[Ban], steps: Sequence[Step], state: State, time_of_day: float
) -> str | None:
    """How `steps` would break a rule in any state that they pass through, if they would."""
    if not (bans and steps):
        return None
    excused = set(breaches([ban for ban in bans if ban.applies(time_of_day)], state))
    origin, moments = steps[0].start, list(states_along(steps, state))
    ends = [time for time, _, _ in moments[1:]] + [moments[-1][0] + _LINGER_SECONDS]
    for (start, action, after), end in zip(moments, ends, strict=True):
        early, late = (start - origin) * _EARLY, (end - origin) * LATE
        found = breaches([b for b in bans if b.applies(time_of_day + early, late - early)], after)
        if new := [breach for breach in found if breach not in excused]:
            return f"{action} would break {new[0].ban}"
        excused.intersection_update(found)
    return None


class HouseRules:
    """Their names for objects and kinds are looked up in each scene."""

    def __init__(self, document: Document | None, domain: Domain, kinds: Iterable[str]) -> None:
        self._document = document or Document("", {"house_rules": {}}, {})
        file = self._document.parse(HouseRulesFile)
        self._entries = file.house_rules
        self.lifted = {name: self._document.place("lift", i) for i, name in enumerate(file.lift)}
        self._domain = domain
        self._kinds = frozenset(kinds)
        self._bans_among = lru_cache(maxsize=1)(self._read)
        for name, entry in self._entries.items():
            self._ban(name, entry, domain.constants)

    def __len__(self) -> int:
        return len(self._entries)

    def bans(self, state: State) -> tuple[Ban, ...]:
        """Raises InputError if a rule names something that is neither an object nor a kind."""
        return self._bans_among(tuple(state.universe.objects.values())) if self._entries else ()

    def _read(self, objects: tuple[SceneObject, ...]) -> tuple[Ban, ...]:
        types = {entry.name: entry.type for entry in objects}
        return tuple(
            self._ban(name, entry.model_copy(update={"never": text}), types)[0]
            for name, entry in self._entries.items()
            for text in self._readings(name, entry, objects)
        )

    def _readings(
        self, name: str, entry: HouseRuleEntry, objects: tuple[SceneObject, ...]
    ) -> Iterator[str]:
        place, meanings = self._document.place("house_rules", name, "never"), {}
        for word in self._ban(name, entry, self._domain.constants)[1]:
            if things := [thing.name for thing in objects if word in (thing.name, thing.kind)]:
                meanings[word] = things
            elif word not in self._kinds:
                known = {word for thing in objects for word in (thing.name, thing.kind)}
                raise InputError(place, unknown("object or kind", word, known | self._kinds))
        if math.prod(map(len, meanings.values())) > _MAX_READINGS:
            cause = f"its kinds stand for over {_MAX_READINGS:,} sets of objects; use variables"
            raise InputError(place, cause)
        # A predicate or a type may have a kind's name too, and follows "(" or "-".
        parts = re.split(r"((?:\(|(?<!\S)-)\s*[^\s()]+|[^\s()]+)", folded(entry.never))
        for chosen in itertools.product(*meanings.values()):
            reading = dict(zip(meanings, chosen, strict=True))
            yield "".join(reading.get(part, part) for part in parts)

    def _ban(
        self, name: str, entry: HouseRuleEntry, types: Mapping[str, str]
    ) -> tuple[Ban, list[str]]:
        """The ban, and the names in it that are not among `types`."""
        lenient = Leniency(may_borrow=True, checks_types=True)
        scope = Scope(self._domain, types, lenient)
        snippets = Snippets(scope, self._document, "house_rules", name, declared=entry.variables)
        never = snippets.condition("never", entry.never)
        if never == And():
            raise snippets.error("never", "this always holds, so it would forbid everything")
        allowed = snippets.condition("never", f"(not {entry.never}\n)")
        absent = list(lenient.borrowed)
        never, allowed = _lacking(absent, never, Or(())), _lacking(absent, allowed, And())
        return Ban(entry.says or name, snippets.variables, never, allowed, entry.between), absent


def _lacking(absent: list[str], formula: Formula, stand_in: Formula) -> Formula:
    """`formula` in a home without these things, of which nothing that is said is forbidden."""
    match formula:
        case Literal(fact) if any(name in absent for name in fact.arguments):
            return stand_in
        case And(parts) | Or(parts):
            return type(formula)(tuple(_lacking(absent, part, stand_in) for part in parts))
        case Exists(variables, body) | ForAll(variables, body):
            return type(formula)(variables, _lacking(absent, body, stand_in))
    return formula


def load_house_rules(name: str | None, domain: Domain, kinds: Iterable[str]) -> HouseRules:
    path = bundled_or_path(name, "house_rules", "set of house rules") if name else None
    return HouseRules(read_yaml(path) if path else None, domain, kinds)
