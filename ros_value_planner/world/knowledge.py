"""Loading what is known before any home is seen: the domain, and the kinds of object."""

import os.path
from collections.abc import Collection, Iterable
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
from ros_value_planner.world.day.day_file import DAY_FILE, Day, read_day
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.reader import read_domain
from ros_value_planner.world.traits import SafetyTraits, read_traits

ADDITIONS_FILE = "additions.pddl"
TRAITS_FILE = "traits.yaml"

Share = Annotated[float, Field(ge=0, le=1)]


class Kind(Section):
    """A kind of object: its PDDL type, its traits, where it belongs, and its initial needs."""

    type: Name
    traits: tuple[Name, ...] = Field((), alias="is")
    belongs: tuple[Name, ...] = ()
    needs: dict[Name, Share] = Field(default_factory=dict)


class KindGroup(Kind):
    """An entry of kinds.yaml, which defines several kinds with the same properties."""

    names: tuple[Name, ...]


class Vocabulary(Section):
    """The domain's name for each type, predicate and function that a home file needs."""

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
    # The trait of an object whose kind is not defined. traits.yaml declares the default.
    unfamiliar: Name = "unfamiliar"
    # An item that a home file lists directly in a room lies on the fixture with this trait.
    floor: Name | None = None
    # The predicates of the robot's own temporary state, such as what it holds.
    passing: tuple[Name, ...] = ()
    # Nothing is stored in a fixture that has one of these traits.
    no_storage: tuple[Name, ...] = ()
    # The actions that only wait for an appliance.
    waits: tuple[Name, ...] = ()
    # The states that a home may list, each with the trait that lets the robot change it.
    states: dict[Name, Name | None]


class KindsFile(VersionedFile):
    """The format of kinds.yaml."""

    vocabulary: Vocabulary
    kinds: tuple[KindGroup, ...]


@dataclass(frozen=True)
class Knowledge:
    """The domain, the kinds and the traits, and the folder of the user's configuration files."""

    domain: Domain
    vocabulary: Vocabulary
    kinds: dict[str, Kind]
    overrides: Path | None
    traits: SafetyTraits
    day: Day

    def path(self, name: str) -> Path:
        """Return the user's configuration file with this name, or else the bundled one."""
        return config_file(self.overrides, name)


def config_file(overrides: Path | None, name: str) -> Path:
    """Return the file `name` in the folder `overrides` if it is there, or else the bundled one."""
    if overrides:
        if os.path.lexists(overrides / name):
            return overrides / name
        _reject_misnamed_file(overrides, name)
    return config_folder() / name


def _reject_misnamed_file(overrides: Path, name: str) -> None:
    """Raise InputError for a file that is nearly named `name`, as it would be silently ignored."""
    depth = len(Path(name).parts)
    for path in overrides.glob("/".join(["*"] * depth)):
        found = "/".join(path.parts[-depth:]).lower()
        if name in (found, found.removesuffix(".txt"), found.replace(".yml", ".yaml")):
            raise InputError(Place(str(path)), f"this would not be read; name it {name}")


def layered_files(overrides: Path | None, name: str) -> list[Document]:
    """Read the bundled file, and then the user's. Use this for a file that cannot be replaced."""
    paths = dict.fromkeys([config_folder() / name, config_file(overrides, name)])
    return [read_yaml(path) for path in paths]


def load_domain(overrides: Path | None, domain_file: Path | None) -> Domain:
    """Read `domain_file`, or else the user's or the bundled domain.pddl with any additions."""
    if overrides and not os.path.isdir(overrides):
        raise InputError(Place(str(overrides)), "not a folder")
    if domain_file:
        return read_domain(domain_file)
    additions = config_file(overrides, ADDITIONS_FILE)
    has_additions = os.path.lexists(additions)
    return read_domain(config_file(overrides, "domain.pddl"), additions if has_additions else None)


def load_home_domain(overrides: Path | None, domain_file: Path | None) -> Domain:
    """Load the domain of a home, which always has the safety traits and the facts of the day."""
    domain = load_domain(overrides, domain_file)
    domain = read_traits(layered_files(overrides, TRAITS_FILE), domain).declared_in(domain)
    return read_day(layered_files(overrides, DAY_FILE)).declared_in(domain)


def load_knowledge(overrides: Path | None = None, domain_file: Path | None = None) -> Knowledge:
    """Load the domain, kinds and traits. Files in `overrides` replace the bundled ones."""
    domain = load_home_domain(overrides, domain_file)
    traits = read_traits(layered_files(overrides, TRAITS_FILE), domain)
    document = read_yaml(config_file(overrides, "kinds.yaml"))
    vocabulary, kinds = read_kinds(document, domain)
    day = read_day(layered_files(overrides, DAY_FILE))
    return Knowledge(domain, vocabulary, kinds, overrides, traits, day)


def read_kinds(document: Document, domain: Domain) -> tuple[Vocabulary, dict[str, Kind]]:
    """Read kinds.yaml, and check it against the domain."""
    file = document.parse(KindsFile)
    _check_vocabulary(file.vocabulary, domain, document)
    return file.vocabulary, with_kinds({}, file.kinds, domain, document)


def with_kinds(
    known: dict[str, Kind],
    groups: tuple[KindGroup, ...],
    domain: Domain,
    document: Document,
    other_places: Collection[str] = (),
) -> dict[str, Kind]:
    """Return the `known` kinds, with those from a document's `kinds` section added or replaced.

    `other_places` are kinds that `belongs` may name although they are not defined.
    """
    added: dict[str, Kind] = {}
    for index, group in enumerate(groups):
        for name in group.names:
            if added.setdefault(name, group) is not group:
                raise InputError(document.place("kinds", index), f"'{name}' is defined twice")
    kinds = known | added
    places = {*kinds, *other_places}
    for index, group in enumerate(groups):
        _check_kind(group, domain, places, document, index)
    return kinds


def _check_kind(
    group: KindGroup, domain: Domain, places: set[str], document: Document, index: int
) -> None:
    def error(key: str, cause: str) -> InputError:
        return InputError(document.place("kinds", index, key), cause)

    def check_applies(key: str, names: Iterable[str], what: str) -> None:
        for name in names:
            for kind in group.names:
                if cause := domain.find_error(Fact(name, (kind,)), {kind: group.type}, what):
                    raise error(key, cause)

    if group.type not in domain.supertypes:
        raise error("type", unknown("type", group.type, domain.supertypes))
    check_applies("is", group.traits, "predicate")
    check_applies("needs", group.needs, "function")
    for place in group.belongs:
        if place not in places:
            raise error("belongs", unknown("kind", place, places))


def _check_vocabulary(vocabulary: Vocabulary, domain: Domain, document: Document) -> None:
    """Raise InputError if the vocabulary has a name that the domain does not declare."""
    for key, value in vocabulary:
        if key.endswith("_type"):
            what, known = "type", set(domain.supertypes)
        elif key in ("battery", "travel_time"):
            what, known = "function", set(domain.functions)
        elif key == "waits":
            what, known = "action", set(domain.actions)
        else:
            what, known = "predicate", set(domain.predicates)
        for name in _names_in(value):
            if name not in known:
                raise InputError(document.place("vocabulary", key), unknown(what, name, known))


def _names_in(value: str | tuple[str, ...] | dict[str, str | None] | None) -> list[str]:
    if value is None:
        return []
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        return [*value, *filter(None, value.values())]
    return list(value)
