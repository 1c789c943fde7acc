"""Reading appraisal.yaml: what the model is asked about kinds, orders and situations."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple, TypeVar

from pydantic import Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Knowledge, layered_files
from ros_value_planner.world.pddl.formulas import Scope
from ros_value_planner.world.pddl.model import Formula, Variables
from ros_value_planner.world.pddl.snippets import Snippets
from ros_value_planner.world.values.values_file import Conditional, Quantified

T = TypeVar("T")

APPRAISAL_FILE = "appraisal.yaml"
# A guess counts from this probability, unless its entry has `from`.
SURE = 0.7
_CAUTION_FROM = 0.3

Probability = Annotated[float, Field(gt=0, lt=1)]


class Statement(Section):
    """Something that is true or false of a subject, with examples of each."""

    # The words that follow the subject. They are empty if the subject is a whole sentence.
    says: str = ""
    true_of: tuple[str, ...] = ()
    false_of: tuple[str, ...] = ()
    # The share of all subjects that it is true of.
    share: Probability = 0.1
    # The roles, of those under `kinds.roles`, that it is true of.
    roles: tuple[str, ...] = ()

    def about(self, subject: str) -> str:
        return f"{subject} - {self.says}" if self.says else subject


class KindStatement(Statement):
    """An entry under `kinds.types` or `kinds.traits`."""

    says: str
    true_of: tuple[str, ...] = Field(min_length=3)
    false_of: tuple[str, ...] = Field(min_length=3)
    # The type of object that it is asked about. By default, that is every item and fixture.
    of: Name | None = None
    caution: bool = False
    counts_from: Probability | None = Field(None, alias="from")
    # Traits that come with this one.
    also: tuple[Name, ...] = ()
    # A guessed type does not count if the thing has one of these traits. A guessed trait does not
    # count if one of these is likelier.
    unless: tuple[Name, ...] = ()
    # Whether the model is told of this trait when it is asked what is worth doing about the thing.
    mention: bool = False

    @property
    def threshold(self) -> float:
        return self.counts_from or (_CAUTION_FROM if self.caution else SURE)


class KindsSection(Section):
    """The section `kinds`."""

    shown: dict[str, bool] = Field(default_factory=dict)
    roles: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    types: dict[Name, KindStatement] = Field(default_factory=dict)
    traits: dict[Name, KindStatement] = Field(default_factory=dict)


class SentencesSection(Statement):
    """The sections `orders` and `situations`."""

    shown: dict[str, bool] = Field(default_factory=dict)


class PlaceEntry(Quantified):
    """An entry under `places`."""

    applies: str = Field("()", alias="if")
    only: str
    only_if_sure: str = "(or)"
    never: str = "(or)"
    must: bool = False
    last: bool = False
    otherwise: str | None = None


class AppraisalFile(VersionedFile):
    """The format of appraisal.yaml."""

    kinds: KindsSection = KindsSection()
    orders: SentencesSection | None = None
    situations: SentencesSection | None = None
    places: dict[Name, PlaceEntry] = Field(default_factory=dict)
    company: Conditional | None = None


class PlaceRule(NamedTuple):
    """Limits where a thing may be kept. `thing` and `place` are its two variables."""

    thing: str
    place: str
    applies: Formula
    only: Formula
    only_if_sure: Formula
    never: Formula
    must: bool
    last: bool
    otherwise: Fact | None


class Company(NamedTuple):
    """Finds who is in a room. Its first variable is that being, and its second the room."""

    variables: Variables
    condition: Formula


@dataclass(frozen=True)
class AppraisalSettings:
    """The bundled appraisal.yaml. A user's entry is added, or replaces one of the same name."""

    kinds: KindsSection
    orders: SentencesSection
    situations: SentencesSection
    places: tuple[PlaceRule, ...]
    company: Company | None


def load_appraisal_settings(knowledge: Knowledge) -> AppraisalSettings:
    return read_appraisal_settings(layered_files(knowledge.overrides, APPRAISAL_FILE), knowledge)


def read_appraisal_settings(documents: list[Document], knowledge: Knowledge) -> AppraisalSettings:
    """Read the bundled file and the user's. A bundled entry that misfits the domain is left out."""
    layers = [(document, document.parse(AppraisalFile)) for document in documents]
    bundled = layers[0][1]
    scope = Scope(knowledge.domain, knowledge.domain.constants)

    def merged(
        entries_of: Callable[[AppraisalFile], Mapping[str, Section]],
        read: Callable[..., T],
    ) -> dict[str, T]:
        found: dict[str, T] = {}
        for document, file in layers:
            for name, entry in entries_of(file).items():
                try:
                    found[name] = read(name, entry, document, scope)
                except InputError:
                    if entry != entries_of(bundled).get(name):
                        raise
        return found

    places = merged(lambda file: file.places, _read_place)
    # The user's own entries come first, because the last bundled one applies to everything.
    place_names = sorted(places, key=lambda name: name in bundled.places)
    company = merged(lambda file: {"company": file.company} if file.company else {}, _read_company)
    files = [file for _, file in layers]
    roles = {name: examples for file in files for name, examples in file.kinds.roles.items()}
    for document, file in layers:
        _check_roles(document, file.kinds, roles)
    return AppraisalSettings(
        kinds=KindsSection(
            shown={text: is_true for file in files for text, is_true in file.kinds.shown.items()},
            roles=roles,
            types=merged(lambda file: file.kinds.types, _read_type),
            traits=merged(lambda file: file.kinds.traits, _read_trait),
        ),
        orders=_joined([file.orders for file in files if file.orders]),
        situations=_joined([file.situations for file in files if file.situations]),
        places=tuple(places[name] for name in place_names),
        company=company.get("company"),
    )


def _check_roles(document: Document, kinds: KindsSection, roles: Collection[str]) -> None:
    for section, entries in (("types", kinds.types), ("traits", kinds.traits)):
        for name, entry in entries.items():
            if missing := [role for role in entry.roles if role not in roles]:
                place = document.place("kinds", section, name, "roles")
                raise InputError(place, unknown("role", missing[0], roles))


def _joined(sections: list[SentencesSection]) -> SentencesSection:
    """Return one section with the examples of all, and the last `share` that is given."""
    shares = [section.share for section in sections if "share" in section.model_fields_set]
    return SentencesSection(
        shown={text: is_true for section in sections for text, is_true in section.shown.items()},
        true_of=tuple(dict.fromkeys(text for section in sections for text in section.true_of)),
        false_of=tuple(dict.fromkeys(text for section in sections for text in section.false_of)),
        share=shares[-1],
    )


def _read_type(name: str, entry: KindStatement, document: Document, scope: Scope) -> KindStatement:
    types = scope.domain.supertypes
    if name not in types:
        raise InputError(document.place("kinds", "types", name), unknown("type", name, types))
    return entry


def _read_trait(name: str, entry: KindStatement, document: Document, scope: Scope) -> KindStatement:
    place = document.place("kinds", "traits", name)
    domain = scope.domain
    traits = [trait for trait, signature in domain.predicates.items() if len(signature) == 1]
    for trait in (name, *entry.also):
        if trait not in traits:
            cause = unknown("trait", trait, traits)
            raise InputError(place, f"{cause} (new traits go in traits.yaml)")
        if trait in domain.changeable or trait in domain.derived:
            raise InputError(place, f"'{trait}' is a state that changes, and not a trait of a kind")
    if entry.of and entry.of not in domain.supertypes:
        raise InputError(place, unknown("type", entry.of, domain.supertypes))
    return entry


def _read_place(name: str, entry: PlaceEntry, document: Document, scope: Scope) -> PlaceRule:
    snippets = Snippets(scope, document, "places", name, declared=entry.variables)
    if len(snippets.variables) != 2:
        raise snippets.error("for", "expected two variables: the thing, and then its place")
    thing, place = snippets.variables
    about_thing = Snippets(
        scope.extended({thing: snippets.variables[thing]}), document, "places", name, declared=""
    )
    otherwise = None
    if entry.otherwise:
        literal = about_thing.condition("otherwise", entry.otherwise)
        if not (isinstance(literal, Literal) and literal.positive):
            raise snippets.error("otherwise", "expected one fact about the thing")
        otherwise = literal.fact
    return PlaceRule(
        thing=thing,
        place=place,
        applies=about_thing.condition("if", entry.applies),
        only=snippets.condition("only", entry.only),
        only_if_sure=snippets.condition("only_if_sure", entry.only_if_sure),
        never=snippets.condition("never", entry.never),
        must=entry.must,
        last=entry.last,
        otherwise=otherwise,
    )


def _read_company(name: str, entry: Conditional, document: Document, scope: Scope) -> Company:
    snippets = Snippets(scope, document, name, declared=entry.variables)
    if len(snippets.variables) != 2:
        raise snippets.error("for", "expected two variables: who is there, and then the room")
    return Company(snippets.variables, snippets.condition("when", entry.when))
