"""Reading search.yaml: the places where a missing thing may be, and how to look into each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Formula, Variables, conjuncts, leaves
from ros_value_planner.world.pddl.snippets import Snippets, fill_in
from ros_value_planner.world.state import State

THING = "?thing"


class _Entry(Section):
    variables: str = Field("", alias="for")
    when: str = "()"
    at: str


class SearchPlaceEntry(_Entry):
    """An entry under `places` in search.yaml."""

    seen_when: str
    afterwards: str = "()"
    do: str


class HintEntry(_Entry):
    """An entry under `hints`. It multiplies the weight of a place by `times`."""

    times: float = Field(ge=1e-6, le=1e6)


class SearchFile(VersionedFile):
    """The format of search.yaml."""

    things: Name | None = None
    also_placed_by: tuple[Name, ...] = ()
    places: tuple[SearchPlaceEntry, ...] = ()
    hints: tuple[HintEntry, ...] = ()


class SearchPlace(NamedTuple):
    """One place where a thing may be, such as the inside of a cupboard."""

    # The fact that says that THING is here.
    at: Fact
    # What must hold for the robot to see into this place.
    view: tuple[Literal, ...]
    # What must hold again after the robot has looked.
    afterwards: tuple[Literal, ...]
    do: str

    @property
    def holder(self) -> str:
        """The object that things here are in or on."""
        return next(name for name in self.at.arguments if name != THING)

    def holding(self, thing: str) -> Fact:
        """Return the fact that says that `thing` is here."""
        return self.at.bind({THING: thing})

    def contents(self, state: State) -> list[str]:
        """Return the things that are at this place."""
        return [binding[THING] for binding in state.join([self.at], {})]

    def is_in_view(self, state: State) -> bool:
        return all(map(state.holds, self.view))


class _Pattern(NamedTuple):
    variables: Variables
    condition: Formula
    spot: SearchPlace


class _Hint(NamedTuple):
    variables: Variables
    condition: Formula
    at: Fact
    times: float


@dataclass(frozen=True)
class SearchPlaces:
    """The rules of search.yaml, which give the places to search in any state."""

    thing_type: str = ""
    also_placed_by: frozenset[str] = frozenset()
    patterns: tuple[_Pattern, ...] = ()
    hints: tuple[_Hint, ...] = ()

    @property
    def predicates(self) -> frozenset[str]:
        """The predicates that say where a thing is."""
        return frozenset(pattern.spot.at.name for pattern in self.patterns)

    @property
    def obstructions(self) -> frozenset[str]:
        """The predicates that hide a place from view, such as `closed`."""
        views = (literal for pattern in self.patterns for literal in pattern.spot.view)
        return frozenset(fact.name for fact, positive in views if not positive)

    def of(self, state: State) -> list[SearchPlace]:
        """Return all the places to search in this state."""
        return list({spot.at: spot for spot in self._instances(state)}.values())

    def may_differ(self, before: State, after: State) -> bool:
        """Return False only if the two states are certain to have the same places."""
        if before.universe is not after.universe:
            return True
        changed = (before.truths ^ after.truths) | (before.unknown ^ after.unknown)
        names = {fact.name for fact in changed}
        conditions = (leaf for pattern in self.patterns for leaf in leaves(pattern.condition))
        return any(not isinstance(leaf, Literal) or leaf.fact.name in names for leaf in conditions)

    def missing(self, state: State) -> list[str]:
        """Return the things that have no place in this state.

        A thing that is only hidden for the moment is not missing: its place is in `state.unknown`.
        """
        placing = self.predicates | self.also_placed_by
        facts = (fact for fact in state.facts | state.unknown if fact.name in placing)
        placed = {name for fact in facts for name in fact.arguments}
        return [t for t in state.universe.members.get(self.thing_type, ()) if t not in placed]

    def weights(self, thing: str, spots: Sequence[SearchPlace], state: State) -> list[float]:
        """Return how likely each place is for this thing, by the hints. The default is 1."""
        times = dict.fromkeys((spot.holding(thing) for spot in spots), 1.0)
        for variables, condition, at, factor in self.hints:
            bindings = state.bindings(variables, condition, {THING: thing})
            for place in {at.bind(binding) for binding in bindings} & times.keys():
                times[place] *= factor
        return list(times.values())

    def _instances(self, state: State) -> Iterator[SearchPlace]:
        for variables, condition, template in self.patterns:
            for binding in state.bindings(variables, condition):
                yield SearchPlace(
                    at=template.at.bind(binding),
                    view=_bind_all(template.view, binding),
                    afterwards=_bind_all(template.afterwards, binding),
                    do=fill_in(template.do, {**binding, THING: "it"}),
                )


NO_SEARCH_PLACES = SearchPlaces()


def _bind_all(literals: Sequence[Literal], binding: Mapping[str, str]) -> tuple[Literal, ...]:
    return tuple(literal.bind(binding) for literal in literals)


def read_search_places(document: Document, domain: Domain) -> SearchPlaces:
    """Read search.yaml, and check it against the domain."""
    file = document.parse(SearchFile)
    if file.things is None and not (file.places or file.hints):
        return NO_SEARCH_PLACES
    if file.things is None or file.things not in domain.supertypes:
        cause = (
            unknown("type", file.things, domain.supertypes)
            if file.things
            else "give the PDDL type of the things that can be missing"
        )
        raise InputError(document.place("things"), cause)
    for name in file.also_placed_by:
        if name not in domain.predicates:
            cause = unknown("predicate", name, domain.predicates)
            raise InputError(document.place("also_placed_by"), cause)
    scope = Scope(domain, domain.constants).extended({THING: file.things})
    patterns = []
    hints = []
    for index, place in enumerate(file.places):
        snippets = Snippets(scope, document, "places", index, declared=place.variables)
        patterns.append(_read_pattern(place, snippets))
    for index, hint in enumerate(file.hints):
        snippets = Snippets(scope, document, "hints", index, declared=hint.variables)
        when = snippets.condition("when", hint.when)
        hints.append(_Hint(snippets.variables, when, _read_place_fact(hint, snippets), hint.times))
    return SearchPlaces(file.things, frozenset(file.also_placed_by), tuple(patterns), tuple(hints))


def _read_place_fact(entry: _Entry, snippets: Snippets) -> Fact:
    at = snippets.condition("at", entry.at)
    names = at.fact.arguments if isinstance(at, Literal) and at.positive else ()
    if not isinstance(at, Literal) or names.count(THING) != 1 or len(names) < 2:
        raise snippets.error("at", f"expected one fact about {THING} and a place")
    return at.fact


def _read_pattern(entry: SearchPlaceEntry, snippets: Snippets) -> _Pattern:
    def condition_without_thing(key: str, text: str) -> Formula:
        formula = snippets.condition(key, text)
        if any(isinstance(f, Literal) and THING in f.fact.arguments for f in leaves(formula)):
            raise snippets.error(key, f"a place is the same for every {THING}; use a hint")
        return formula

    def literals(key: str, text: str) -> tuple[Literal, ...]:
        parts = list(conjuncts(condition_without_thing(key, text)))
        found = tuple(part for part in parts if isinstance(part, Literal))
        if len(found) < len(parts):
            raise snippets.error(key, "expected one literal, or several joined by 'and'")
        return found

    view = literals("seen_when", entry.seen_when)
    after = literals("afterwards", entry.afterwards)
    spot = SearchPlace(
        _read_place_fact(entry, snippets), view, after, snippets.sentence("do", entry.do)
    )
    return _Pattern(snippets.variables, condition_without_thing("when", entry.when), spot)
