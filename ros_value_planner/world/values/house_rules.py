"""House rules: states that the robot must never bring about, whatever it would gain."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import (
    Document,
    Name,
    Section,
    VersionedFile,
    bundled_or_path,
    fold_case,
    read_yaml,
)
from ros_value_planner.world.clock import DAY, TimeOfDay, is_between
from ros_value_planner.world.facts import Fact, Literal, SceneObject, Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.formulas import Leniency, Scope
from ros_value_planner.world.pddl.model import EQUALS, And, Exists, ForAll, Formula, Or, Variables
from ros_value_planner.world.pddl.snippets import Snippets, parse_goal
from ros_value_planner.world.pddl.text import condition_text
from ros_value_planner.world.plans import states_along
from ros_value_planner.world.state import State

HOUSE_RULE = "house_rule"
# A rule is obeyed from this long before its hours begin, so that the robot has time to leave.
NOTICE_SECONDS = 300.0
# A step may take between these multiples of its planned time.
_EARLY = 0.75
MAX_DURATION_FACTOR = 1.25
# A plan's last state is assumed to last this long, until the next plan changes it.
_LINGER_SECONDS = 60.0
# The most bans that one rule may expand into.
_MAX_EXPANSIONS = 1000


@dataclass(frozen=True)
class Restriction:
    """A state that a request or a safety rule forbids for a time, as messages carry it."""

    says: str
    never: str
    start: float
    end: float
    source: str = ""


class HouseRuleEntry(Section):
    """One house rule as it is written in a file."""

    says: str = Field("", max_length=1000)
    variables: str = Field("", alias="for")
    never: str
    between: tuple[TimeOfDay, ...] = Field((0.0, DAY), min_length=2, max_length=2)


class HouseRulesFile(VersionedFile):
    """The format of a file of house rules."""

    house_rules: dict[Name, HouseRuleEntry] = Field(default_factory=dict)
    # The safety rules that this household switches off.
    lift: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if not self.model_fields_set & {"house_rules", "lift"}:
            raise ValueError("the key 'house_rules' is missing")
        return self


@dataclass(frozen=True, eq=False)
class Ban:
    """A house rule, with each kind that it names replaced by one object of that kind.

    `never` is the forbidden condition, and `allowed` is its negation.
    """

    says: str
    variables: Variables
    never: Formula
    allowed: Formula
    hours: tuple[float, ...]
    source: str = "the house rule"

    def __str__(self) -> str:
        return f"{self.source} '{self.says}'"

    def applies(self, time_of_day: float, seconds: float = 0.0) -> bool:
        """Return whether the ban is in force at any moment of the next `seconds`."""
        since_start = (time_of_day - self.hours[0]) % DAY
        return is_between(time_of_day, self.hours) or since_start + seconds >= DAY

    def seconds_until(self, time_of_day: float) -> float:
        """Return the time until the ban comes into force, or 0 if it is in force."""
        return 0.0 if self.applies(time_of_day) else (self.hours[0] - time_of_day) % DAY


def bans_of(restrictions: Iterable[Restriction], state: State) -> tuple[Ban, ...]:
    """Convert restrictions to bans, so that they are enforced in the same way as house rules."""
    return tuple(
        Ban(
            says=entry.says,
            variables={},
            never=parse_goal((), entry.never, state),
            allowed=parse_goal((), f"(not {entry.never}\n)", state),
            hours=(entry.start, entry.end),
            source=entry.source or "the request to",
        )
        for entry in restrictions
    )


class Breach(NamedTuple):
    """A ban, and the objects for which it is broken."""

    ban: Ban
    objects: tuple[str, ...]

    @property
    def remedy(self) -> str:
        """The condition, in PDDL, that ends this breach."""
        binding = dict(zip(self.ban.variables, self.objects, strict=True))
        text = condition_text(self.ban.allowed)
        return re.sub(r"\?[^\s()]+", lambda name: binding.get(name[0], name[0]), text)


def breaches(bans: Iterable[Ban], state: State) -> list[Breach]:
    """Return every breach of these bans in `state`, whatever the time of day."""
    return [
        Breach(ban, tuple(binding[name] for name in ban.variables))
        for ban in bans
        for binding in state.bindings(ban.variables, ban.never)
    ]


def invariant(bans: Sequence[Ban], state: State) -> Formula:
    """Return the condition that there is no breach, except those that are already in `state`."""
    return And(tuple(_no_new_breach(ban, state) for ban in bans))


def _no_new_breach(ban: Ban, state: State) -> Formula:
    existing = breaches([ban], state)
    if not ban.variables:
        return And() if existing else ban.allowed
    exceptions = []
    for breach in existing:
        pairs = zip(ban.variables, breach.objects, strict=True)
        exceptions.append(And(tuple(Literal(Fact(EQUALS, pair)) for pair in pairs)))
    return ForAll(ban.variables, Or((ban.allowed, *exceptions)))


def why_plan_breaks_ban(
    bans: Sequence[Ban], steps: Sequence[Step], state: State, time_of_day: float
) -> str | None:
    """Return how the plan would break a ban in some state on its way, or None.

    A breach that exists before the plan starts is allowed until it ends.
    """
    if not (bans and steps):
        return None
    existing = set(breaches([ban for ban in bans if ban.applies(time_of_day)], state))
    origin = steps[0].start
    moments = list(states_along(steps, state))
    ends = [time for time, _, _ in moments[1:]] + [moments[-1][0] + _LINGER_SECONDS]
    for (start, action, after), end in zip(moments, ends, strict=True):
        earliest = (start - origin) * _EARLY
        latest = (end - origin) * MAX_DURATION_FACTOR
        in_force = [ban for ban in bans if ban.applies(time_of_day + earliest, latest - earliest)]
        found = breaches(in_force, after)
        if new := [breach for breach in found if breach not in existing]:
            return f"{action} would break {new[0].ban}"
        existing.intersection_update(found)
    return None


class HouseRules:
    """The rules of one file. The objects and kinds that they name are looked up in each state."""

    def __init__(self, document: Document | None, domain: Domain, kinds: Iterable[str]) -> None:
        self._document = document or Document("", {"house_rules": {}}, {})
        file = self._document.parse(HouseRulesFile)
        self._entries = file.house_rules
        self.lifted = {name: self._document.place("lift", i) for i, name in enumerate(file.lift)}
        self._domain = domain
        self._kinds = frozenset(kinds)
        self._cached_bans = lru_cache(maxsize=1)(self._expand_rules)
        for name, entry in self._entries.items():
            self._parse_rule(name, entry, domain.constants)

    def __len__(self) -> int:
        return len(self._entries)

    def bans(self, state: State) -> tuple[Ban, ...]:
        """Return the bans for this state's objects.

        Raise InputError if a rule names something that is neither an object nor a kind.
        """
        return self._cached_bans(tuple(state.universe.objects.values())) if self._entries else ()

    def _expand_rules(self, objects: tuple[SceneObject, ...]) -> tuple[Ban, ...]:
        types = {entry.name: entry.type for entry in objects}
        bans = []
        for name, entry in self._entries.items():
            for text in self._expansions(name, entry, objects):
                ban, _ = self._parse_rule(name, entry.model_copy(update={"never": text}), types)
                bans.append(ban)
        return tuple(bans)

    def _expansions(
        self, name: str, entry: HouseRuleEntry, objects: tuple[SceneObject, ...]
    ) -> Iterator[str]:
        """Yield the rule's condition once for each way to replace its kinds by objects."""
        place = self._document.place("house_rules", name, "never")
        meanings = {}
        _, undeclared = self._parse_rule(name, entry, self._domain.constants)
        for word in undeclared:
            if things := [thing.name for thing in objects if word in (thing.name, thing.kind)]:
                meanings[word] = things
            elif word not in self._kinds:
                known = {word for thing in objects for word in (thing.name, thing.kind)}
                raise InputError(place, unknown("object or kind", word, known | self._kinds))
        if math.prod(map(len, meanings.values())) > _MAX_EXPANSIONS:
            cause = f"its kinds stand for over {_MAX_EXPANSIONS:,} sets of objects; use variables"
            raise InputError(place, cause)
        # A predicate or type may be named like a kind. It stays joined to its "(" or "-".
        parts = re.split(r"((?:\(|(?<!\S)-)\s*[^\s()]+|[^\s()]+)", fold_case(entry.never))
        for chosen in itertools.product(*meanings.values()):
            substitution = dict(zip(meanings, chosen, strict=True))
            yield "".join(substitution.get(part, part) for part in parts)

    def _parse_rule(
        self, name: str, entry: HouseRuleEntry, types: Mapping[str, str]
    ) -> tuple[Ban, list[str]]:
        """Parse a rule. Return its ban, and the names in it that are not among `types`."""
        lenient = Leniency(may_borrow=True, checks_types=True)
        scope = Scope(self._domain, types, lenient)
        snippets = Snippets(scope, self._document, "house_rules", name, declared=entry.variables)
        never = snippets.condition("never", entry.never)
        if never == And():
            raise snippets.error("never", "this always holds, so it would forbid everything")
        allowed = snippets.condition("never", f"(not {entry.never}\n)")
        absent = list(lenient.borrowed)
        # Nothing about an absent thing is forbidden: Or(()) is false, and And() is true.
        never = _replace_absent(absent, never, Or(()))
        allowed = _replace_absent(absent, allowed, And())
        return Ban(entry.says or name, snippets.variables, never, allowed, entry.between), absent


def _replace_absent(absent: list[str], formula: Formula, replacement: Formula) -> Formula:
    """Replace each literal that names an absent thing by `replacement`."""
    match formula:
        case Literal(fact) if any(name in absent for name in fact.arguments):
            return replacement
        case And(parts) | Or(parts):
            return type(formula)(
                tuple(_replace_absent(absent, part, replacement) for part in parts)
            )
        case Exists(variables, body) | ForAll(variables, body):
            return type(formula)(variables, _replace_absent(absent, body, replacement))
    return formula


def load_house_rules(name: str | None, domain: Domain, kinds: Iterable[str]) -> HouseRules:
    """Load a bundled set of rules by its name, or a file by its path. None means no rules."""
    path = bundled_or_path(name, "house_rules", "set of house rules") if name else None
    return HouseRules(read_yaml(path) if path else None, domain, kinds)
