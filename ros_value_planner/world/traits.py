"""Reading traits.yaml: the traits, such as `living`, that safety rules are written over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, Section, VersionedFile
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import ROOT_TYPE


class TraitEntry(Section):
    """The kinds that have a safety trait, and the other traits that imply it."""

    kinds: tuple[Name, ...] = ()
    implied_by: tuple[Name, ...] = ()


class TraitsFile(VersionedFile):
    """The format of traits.yaml."""

    traits: dict[Name, TraitEntry] = Field(default_factory=dict)


@dataclass(frozen=True)
class SafetyTraits:
    """The entries of the bundled and the user's traits.yaml. A name may occur in both."""

    entries: tuple[tuple[str, TraitEntry], ...] = ()

    def declared_in(self, domain: Domain) -> Domain:
        """Return the domain with a predicate for each trait that it does not declare itself."""
        signatures = {name: (ROOT_TYPE,) for name, _ in self.entries}
        predicates = {**signatures, **domain.predicates}
        return replace(domain, predicates=predicates, safety_traits=frozenset(signatures))

    def names_kind(self, kind: str) -> bool:
        """Return whether any safety trait lists this kind."""
        return any(kind in entry.kinds for _, entry in self.entries)

    def of(self, kind: str, type_: str, traits: Iterable[str], domain: Domain) -> list[str]:
        """Return the safety traits of a thing of this kind and type that has these other traits."""
        given = set(traits)
        signatures = [(ancestor,) for ancestor in domain.supertypes[type_]]
        return [
            name
            for name, entry in self.entries
            if kind in entry.kinds or not given.isdisjoint(entry.implied_by)
            if domain.predicates.get(name) in signatures
        ]


def read_traits(documents: Sequence[Document], domain: Domain) -> SafetyTraits:
    """Read the bundled traits, which come first and need not fit the domain, and add the user's."""
    files = [document.parse(TraitsFile) for document in documents]
    traits = SafetyTraits(tuple(entry for file in files for entry in file.traits.items()))
    predicates = traits.declared_in(domain).predicates
    for document, file in zip(documents[1:], files[1:], strict=True):
        for name, entry in file.traits.items():
            if entry == files[0].traits.get(name):
                continue  # It was copied from the bundled file.
            if len(predicates[name]) != 1:
                cause = f"'{name}' cannot be a trait, as it does not take one argument"
                raise InputError(document.place("traits", name), cause)
            for other in entry.implied_by:
                if other not in predicates:
                    place = document.place("traits", name, "implied_by")
                    raise InputError(place, unknown("predicate", other, predicates))
    return traits
