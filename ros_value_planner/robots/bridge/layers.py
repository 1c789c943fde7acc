"""Resolves `use`, by which an entry of a robot file inherits the keys of another entry."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Generic, Self, TypeVar

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document, KeyPath, config_folder, read_yaml
from ros_value_planner.robots.bridge.robot_file import BindingsFile, InheritingEntry

E = TypeVar("E", bound=InheritingEntry)


@cache
def _bundled_bindings() -> tuple[BindingsFile, Document]:
    document = read_yaml(config_folder() / "bindings.yaml")
    return document.parse(BindingsFile), document


@dataclass(frozen=True)
class Layer(Generic[E]):
    """One entry, and where it is written."""

    entry: E
    document: Document
    path: KeyPath

    def place(self, *keys: str | int) -> Place:
        return self.document.place(*self.path, *keys)


@dataclass(frozen=True)
class Layers(Generic[E]):
    """The user's entry, followed by the chain of entries that it inherits from."""

    all: tuple[Layer[E], ...]

    @classmethod
    def resolve(cls, top: Layer[E], own: Mapping[str, E], section: str) -> Self:
        """Follow `use` through the file's `own` entries and the bundled ones of this section.

        An own entry hides a bundled entry of the same name, but may itself use that bundled entry.
        Raises InputError for an unknown name or a cycle.
        """
        bundled_file, bundled_document = _bundled_bindings()
        bundled: Mapping[str, E] = getattr(bundled_file, section)
        layers = [top]

        def is_unused(entry: E) -> bool:
            return all(entry is not layer.entry for layer in layers)

        while name := layers[-1].entry.use:
            if name in own and is_unused(own[name]):
                layers.append(Layer(own[name], top.document, (section, name)))
            elif name in bundled and is_unused(bundled[name]):
                layers.append(Layer(bundled[name], bundled_document, (section, name)))
            elif name in own:
                raise InputError(layers[-1].place("use"), f"'{name}' uses itself")
            else:
                cause = unknown(section.removesuffix("s"), name, {*own, *bundled})
                raise InputError(layers[-1].place("use"), cause)
        return cls(tuple(layers))

    @property
    def merged(self) -> E:
        """One entry, in which each key has its value from the first layer that sets it."""
        top = self.all[0].entry
        values = {key: getattr(self.layer_of(key).entry, key) for key in type(top).model_fields}
        return top.model_copy(update=values)

    def layer_of(self, key: str) -> Layer[E]:
        """Return the first layer that sets this key, or the user's entry if none does."""
        for layer in self.all:
            if key in layer.entry.model_fields_set:
                return layer
        return self.all[0]

    def error(self, cause: str, *keys: str | int) -> InputError:
        """Return an error that points to these keys in the user's own entry."""
        return InputError(self.all[0].place(*keys), cause)
