"""The domain and the kinds of object: what is known before any home is seen."""

import os.path
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import (
    Document,
    Name,
    Section,
    VersionedFile,
    config_folder,
    read_yaml,
)
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.reader import read_domain
from ros_value_planner.world.traits import SafetyTraits, read_traits

TRAITS_FILE = "traits.yaml"

Share = Annotated[float, Field(ge=0, le=1)]


class Kind(Section):
    type: Name
    traits: tuple[Name, ...] = Field((), alias="is")
    belongs: tuple[Name, ...] = ()
    needs: dict[Name, Share] = Field(default_factory=dict)


class KindGroup(Kind):
    names: tuple[Name, ...]


class Vocabulary(Section):
    """The domain's name for each thing that a home file can say."""

    room_type: Name
    door_type: Name
    item_type: Name
    robot_in: Name
    robot_starts: tuple[Name, ...] = ()
    battery: Name
    in_room: Name
    on_top: Name
    inside: Name
    belongs_on: Name
    belongs_in: Name
    has_top: Name
    has_inside: Name
    opening: Name
    doorway: Name
    travel_time: Name
    passing: tuple[Name, ...] = ()
    no_storage: tuple[Name, ...] = ()
    waits: tuple[Name, ...] = ()
    # What a home's `states` may say, each with the affordance that lets the robot change it.
    states: dict[Name, Name | None]


class KindsFile(VersionedFile):
    vocabulary: Vocabulary
    kinds: tuple[KindGroup, ...]


@dataclass(frozen=True)
class Knowledge:
    domain: Domain
    vocabulary: Vocabulary
    kinds: dict[str, Kind]
    overrides: Path | None
    traits: SafetyTraits

    def path(self, name: str) -> Path:
        return config_file(self.overrides, name)


def config_file(overrides: Path | None, name: str) -> Path:
    if overrides and os.path.lexists(overrides / name):
        return overrides / name
    # The bundled one would be used without a word, where its owner meant to replace it.
    for path in overrides.glob("/".join("*" for _ in Path(name).parts)) if overrides else ():
        spelt = "/".join(path.parts[-len(Path(name).parts) :]).lower()
        if name in (spelt, spelt.removesuffix(".txt"), spelt.replace(".yml", ".yaml")):
            raise InputError(Place(str(path)), f"this would not be read; name it {name}")
    return config_folder() / name


def layered_files(overrides: Path | None, name: str) -> list[Document]:
    """Read the bundled file, and then the user's. Use this for a file that cannot be replaced."""
    paths = dict.fromkeys([config_folder() / name, config_file(overrides, name)])
    return [read_yaml(path) for path in paths]


def load_domain(overrides: Path | None, domain_file: Path | None) -> Domain:
    if overrides and not os.path.isdir(overrides):
        raise InputError(Place(str(overrides)), "not a folder")
    return read_domain(domain_file or config_file(overrides, "domain.pddl"))


def load_home_domain(overrides: Path | None, domain_file: Path | None) -> Domain:
    """Load the domain of a home, which always has the safety traits."""
    domain = load_domain(overrides, domain_file)
    return read_traits(layered_files(overrides, TRAITS_FILE), domain).declared_in(domain)


def load_knowledge(overrides: Path | None = None, domain_file: Path | None = None) -> Knowledge:
    """Files in the folder `overrides` replace the bundled ones of the same name."""
    domain = load_home_domain(overrides, domain_file)
    traits = read_traits(layered_files(overrides, TRAITS_FILE), domain)
    document = read_yaml(config_file(overrides, "kinds.yaml"))
    return Knowledge(domain, *read_kinds(document, domain), overrides, traits)


def read_kinds(document: Document, domain: Domain) -> tuple[Vocabulary, dict[str, Kind]]:
    file = document.parse(KindsFile)
    _check_vocabulary(file.vocabulary, domain, document)
    return file.vocabulary, with_kinds({}, file.kinds, domain, document)


def with_kinds(
    known: dict[str, Kind], groups: tuple[KindGroup, ...], domain: Domain, document: Document
) -> dict[str, Kind]:
    """`known`, extended or overridden by the `kinds` section of a document."""
    added: dict[str, Kind] = {}
    for index, group in enumerate(groups):
        for name in group.names:
            if added.setdefault(name, group) is not group:
                raise InputError(document.place("kinds", index), f"'{name}' is defined twice")
    kinds = known | added
    for index, group in enumerate(groups):
        if fault := _fault_in_kind(group, domain, kinds):
            raise InputError(document.place("kinds", index, fault[0]), fault[1])
    return kinds


def _fault_in_kind(
    group: KindGroup, domain: Domain, kinds: dict[str, Kind]
) -> tuple[str, str] | None:
    if group.type not in domain.lineages:
        return "type", unknown("type", group.type, domain.lineages)
    uses = (("is", group.traits, "predicate"), ("needs", group.needs, "function"))
    for key, names, what in uses:
        for name in names:
            for kind in group.names:
                if fault := domain.fault_in(Fact(name, (kind,)), {kind: group.type}, what):
                    return key, fault
    for place in group.belongs:
        if place not in kinds:
            return "belongs", unknown("kind", place, kinds)
    return None


def _check_vocabulary(vocabulary: Vocabulary, domain: Domain, document: Document) -> None:
    for key, value in vocabulary:
        what, known = "predicate", set(domain.predicates)
        if key.endswith("_type"):
            what, known = "type", set(domain.lineages)
        elif key in ("battery", "travel_time"):
            what, known = "function", set(domain.functions)
        elif key == "waits":
            what, known = "action", set(domain.actions)
        names = [*value, *filter(None, value.values())] if isinstance(value, dict) else value
        for name in (names,) if isinstance(names, str) else names:
            if name not in known:
                raise InputError(document.place("vocabulary", key), unknown(what, name, known))
