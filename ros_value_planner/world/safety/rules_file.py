"""Reading safety_rules.yaml."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import (
    AnyCase,
    Document,
    Name,
    Section,
    VersionedFile,
    config_folder,
    read_yaml,
)
from ros_value_planner.world.clock import DAY, TimeOfDay
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import And, conjuncts
from ros_value_planner.world.pddl.reader import read_domain
from ros_value_planner.world.pddl.snippets import Snippets
from ros_value_planner.world.safety.rules import (
    AttendanceRule,
    CourtesyRule,
    Exemption,
    HazardRemedy,
    HazardRule,
    InspectionRule,
    Prohibition,
    Rule,
    SafetyRules,
    SwitchRule,
)

SAFETY_RULES_FILE = "safety_rules.yaml"


class RuleEntry(Section):
    """The keys that every safety rule has."""

    variables: str = Field("", alias="for")
    when: str
    says: str = Field(max_length=1000)


class ProhibitionEntry(RuleEntry):
    """An entry under `never`."""

    clear: str = ""


class AttendanceEntry(RuleEntry):
    """An entry under `attend`."""

    running: str
    beside: str


class InspectionEntry(RuleEntry):
    """An entry under `look_first`."""

    before: str
    seen_when: str
    beside: str


class SwitchEntry(RuleEntry):
    """An entry under `switches`."""

    switch: str
    in_use_if: str = "(or)"


class CourtesyEntry(RuleEntry):
    """An entry under `courtesies`."""

    keep_out: str = ""
    never: tuple[str, ...] = ()


class RemedyEntry(Section):
    """An entry under `put_aside`, or under a hazard's `remedies`."""

    variables: str = Field("", alias="for")
    when: str = "()"
    goal: str
    do: str = ""


class HazardEntry(RuleEntry):
    """An entry under `hazards` or `needs`."""

    severity: float = Field(ge=0, le=1e6)
    remedies: tuple[RemedyEntry, ...] = ()
    unless: tuple[Annotated[Exemption, AnyCase], ...] = ()
    between: tuple[TimeOfDay, ...] = Field((0.0, DAY), min_length=2, max_length=2)
    # This key is unused. It is allowed so that a hazard can copy a prohibition with `<<`.
    clear: str = ""


class SafetyRulesFile(VersionedFile):
    """The format of safety_rules.yaml."""

    never: dict[Name, ProhibitionEntry] = Field(default_factory=dict)
    put_aside: tuple[RemedyEntry, ...] = ()
    attend: dict[Name, AttendanceEntry] = Field(default_factory=dict)
    look_first: dict[Name, InspectionEntry] = Field(default_factory=dict)
    switches: dict[Name, SwitchEntry] = Field(default_factory=dict)
    courtesies: dict[Name, CourtesyEntry] = Field(default_factory=dict)
    hazards: dict[Name, HazardEntry] = Field(default_factory=dict)
    needs: dict[Name, HazardEntry] = Field(default_factory=dict)


def read_safety_rules(
    documents: Sequence[Document], domain: Domain, lifted: Mapping[str, Place]
) -> SafetyRules:
    """Read the bundled rules, which come first, and the user's.

    A later rule replaces one of the same name. A bundled rule is left out if the domain lacks its
    types. `lifted` has the names of the rules to leave out, each with where it was given.
    """
    rules: dict[tuple[str, str], Rule | None] = {}
    put_aside: tuple[HazardRemedy, ...] = ()
    bundled = documents[0].parse(SafetyRulesFile)
    for document in documents:
        reader = _Reader(document, domain, bundled)
        rules |= reader.rules()
        put_aside = (*reader.put_aside(), *put_aside)
    names = tuple(dict.fromkeys(name for _, name in rules))
    for name, place in lifted.items():
        if name not in names:
            raise InputError(place, unknown("safety rule", name, names))
    kept = [rule for rule in rules.values() if rule and rule.name not in lifted]
    return SafetyRules(
        prohibitions=tuple(rule for rule in kept if isinstance(rule, Prohibition)),
        attendance_rules=tuple(rule for rule in kept if isinstance(rule, AttendanceRule)),
        inspection_rules=tuple(rule for rule in kept if isinstance(rule, InspectionRule)),
        switch_rules=tuple(rule for rule in kept if isinstance(rule, SwitchRule)),
        courtesy_rules=tuple(rule for rule in kept if isinstance(rule, CourtesyRule)),
        hazard_rules=tuple(rule for rule in kept if isinstance(rule, HazardRule)),
        put_aside=put_aside,
        names=names,
        lifted=frozenset(lifted),
        unfit=tuple(dict.fromkeys(name for (_, name), rule in rules.items() if rule is None)),
    )


def bundled_safety_rules(domain: Domain) -> SafetyRules:
    return read_safety_rules([read_yaml(config_folder() / SAFETY_RULES_FILE)], domain, {})


@cache
def _bundled_domain() -> Domain:
    return read_domain(config_folder() / "domain.pddl")


def _with_bundled_names(domain: Domain) -> Domain:
    """Add the bundled domain's predicates and functions to those of this domain.

    A bundled rule then still applies in a domain that lacks a predicate, which is always false.
    """
    bundled = _bundled_domain()
    return replace(
        domain,
        predicates={**bundled.predicates, **domain.predicates},
        functions={**bundled.functions, **domain.functions},
    )


class _Reader:
    """Reads one file of rules. An unchanged copy of a bundled entry counts as bundled."""

    def __init__(self, document: Document, domain: Domain, bundled: SafetyRulesFile) -> None:
        self._document = document
        self._file = document.parse(SafetyRulesFile)
        self._bundled = bundled
        self._own_scope = Scope(domain, domain.constants)
        self._bundled_scope = Scope(_with_bundled_names(domain), domain.constants)

    def rules(self) -> dict[tuple[str, str], Rule | None]:
        """Return the rules by section and name, with None for a bundled rule that does not fit."""
        sections: dict[str, Callable[[str, Any, Snippets], Rule]] = {
            "never": self._prohibition,
            "attend": self._attendance,
            "look_first": self._inspection,
            "switches": self._switch,
            "courtesies": self._courtesy,
            "hazards": self._hazard,
            "needs": self._need,
        }
        found: dict[tuple[str, str], Rule | None] = {}
        for section, read in sections.items():
            for name, entry in getattr(self._file, section).items():
                is_bundled = getattr(self._bundled, section).get(name) == entry
                scope = self._bundled_scope if is_bundled else self._own_scope
                try:
                    snippets = self._snippets(scope, entry.variables, section, name)
                    found[section, name] = read(name, entry, snippets)
                except InputError:
                    if not is_bundled:
                        raise
                    found[section, name] = None
        return found

    def put_aside(self) -> list[HazardRemedy]:
        remedies = []
        for index, entry in enumerate(self._file.put_aside):
            is_bundled = entry in self._bundled.put_aside
            scope = self._bundled_scope if is_bundled else self._own_scope
            try:
                remedies.append(self._remedy(entry, scope, "put_aside", index))
                if len(remedies[-1].variables) != 2:
                    place = self._document.place("put_aside", index, "for")
                    raise InputError(place, "declare two variables: the thing, and the place")
            except InputError:
                if not is_bundled:
                    raise
        return remedies

    def _snippets(self, scope: Scope, declared: str, *path: str | int) -> Snippets:
        return Snippets(scope, self._document, *path, declared=declared)

    def _prohibition(self, name: str, entry: ProhibitionEntry, snippets: Snippets) -> Rule:
        common = _common_fields(name, entry, snippets)
        clear = entry.clear.strip().lower()
        if common["condition"] == And():
            raise snippets.error("when", "this always holds, so it would forbid everything")
        if clear and clear not in snippets.variables:
            raise snippets.error("clear", unknown("variable", clear, snippets.variables))
        negation = snippets.condition("when", f"(not {entry.when}\n)")
        return Prohibition(**common, negation=negation, clear=clear)

    def _attendance(self, name: str, entry: AttendanceEntry, snippets: Snippets) -> Rule:
        return AttendanceRule(
            **_common_fields(name, entry, snippets),
            running=_read_fact(snippets, "running", entry.running),
            beside=Literal(_read_fact(snippets, "beside", entry.beside)),
        )

    def _inspection(self, name: str, entry: InspectionEntry, snippets: Snippets) -> Rule:
        return InspectionRule(
            **_common_fields(name, entry, snippets),
            before=snippets.condition("before", entry.before),
            seen_when=_read_literals(snippets, "seen_when", entry.seen_when),
            beside=Literal(_read_fact(snippets, "beside", entry.beside)),
        )

    def _switch(self, name: str, entry: SwitchEntry, snippets: Snippets) -> Rule:
        return SwitchRule(
            **_common_fields(name, entry, snippets),
            switch=_read_fact(snippets, "switch", entry.switch),
            in_use_if=snippets.condition("in_use_if", entry.in_use_if),
        )

    def _courtesy(self, name: str, entry: CourtesyEntry, snippets: Snippets) -> Rule:
        keep_out = entry.keep_out.strip().lower()
        if keep_out and keep_out not in snippets.variables:
            raise snippets.error("keep_out", unknown("variable", keep_out, snippets.variables))
        if not (keep_out or entry.never):
            raise snippets.error("when", "give 'keep_out' or 'never' too")
        never = tuple(Literal(_read_fact(snippets, "never", text)) for text in entry.never)
        return CourtesyRule(**_common_fields(name, entry, snippets), keep_out=keep_out, never=never)

    def _need(self, name: str, entry: HazardEntry, snippets: Snippets) -> Rule:
        return self._hazard(name, entry, snippets, "needs")

    def _hazard(
        self, name: str, entry: HazardEntry, snippets: Snippets, section: str = "hazards"
    ) -> Rule:
        scope = snippets.scope
        remedies = []
        for index, remedy in enumerate(entry.remedies):
            path = section, name, "remedies", index
            if not remedy.do:
                raise InputError(self._document.place(*path), "the key 'do' is missing")
            remedies.append(self._remedy(remedy, scope, *path, outer=snippets.variables))
        return HazardRule(
            **_common_fields(name, entry, snippets),
            severity=entry.severity,
            remedies=tuple(remedies),
            exemptions=frozenset(entry.unless),
            hours=entry.between,
            is_need=section == "needs",
        )

    def _remedy(
        self,
        entry: RemedyEntry,
        scope: Scope,
        *path: str | int,
        outer: Mapping[str, str] | None = None,
    ) -> HazardRemedy:
        snippets = self._snippets(scope, entry.variables, *path)
        snippets.variables = {**(outer or {}), **snippets.variables}
        return HazardRemedy(
            variables=snippets.variables,
            condition=snippets.condition("when", entry.when),
            goal=_read_literals(snippets, "goal", entry.goal),
            do=snippets.sentence("do", entry.do),
        )


def _common_fields(name: str, entry: RuleEntry, snippets: Snippets) -> dict[str, Any]:
    return {
        "name": name,
        "variables": snippets.variables,
        "condition": snippets.condition("when", entry.when),
        "says": snippets.sentence("says", entry.says),
    }


def _read_literals(snippets: Snippets, key: str, text: str) -> tuple[Literal, ...]:
    parts = list(conjuncts(snippets.condition(key, text)))
    literals = tuple(part for part in parts if isinstance(part, Literal))
    if not literals or len(literals) < len(parts):
        raise snippets.error(key, "expected one literal, or several joined by 'and'")
    return literals


def _read_fact(snippets: Snippets, key: str, text: str) -> Fact:
    literal = snippets.condition(key, text)
    if not (isinstance(literal, Literal) and literal.positive):
        raise snippets.error(key, "expected one fact, such as (switched_on ?f)")
    return literal.fact
