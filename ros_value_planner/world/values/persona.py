"""Personas: how much each value weighs."""

import math
import os.path
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document, Name, VersionedFile, bundled_or_path, read_yaml
from ros_value_planner.world.facts import Amounts

# The name of a persona that is given in words, and not as a file.
IN_WORDS = "described"
_ADJUSTED = ", adjusted"


@dataclass(frozen=True)
class Persona:
    """A weight for each value dimension.

    Below `min_rate`, a weighted gain per minute, the robot prefers to wait.
    """

    name: str
    description: str
    # This is empty until the model has turned a description into weights.
    weights: Amounts
    min_rate: float


class PersonaFile(VersionedFile):
    """The format of a persona's file."""

    description: str = Field("", max_length=1000)
    weights: dict[Name, Annotated[float, Field(ge=0, le=1e6)]] | None = None
    min_rate: float = Field(0.2, ge=0)


def weigh(gains: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """Return the weighted sum of the gains."""
    return math.fsum(weights.get(dimension, 0.0) * gain for dimension, gain in gains.items())


def load_persona(name: str, dimensions: Collection[str]) -> Persona:
    """Load a persona. `name` is a bundled persona, a file's path, or a description in words."""
    is_path = name.startswith(("/", ".", "~")) or name.lower().endswith((".yaml", ".yml"))
    if len(name.split()) > 1 and not (is_path or os.path.isfile(name)):
        return read_persona(Document(IN_WORDS, {"description": name}, {}), dimensions)
    return read_persona(read_yaml(bundled_or_path(name, "personas", "persona")), dimensions)


def reweighted(persona: Persona, weights: Mapping[str, float]) -> Persona:
    """Return the persona with new weights. Raise InputError if they are invalid.

    The description is removed, because the model would assume that it is still true.
    """
    given = read_persona(Document("weights", {"weights": dict(weights)}, {}), persona.weights)
    name = persona.name.removesuffix(_ADJUSTED) + _ADJUSTED
    return replace(persona, name=name, description="", weights=given.weights)


def read_persona(document: Document, dimensions: Collection[str]) -> Persona:
    """Read a persona's file, and scale its weights to add up to 1."""
    file = document.parse(PersonaFile)
    name = Path(document.source).stem
    if file.weights is None:
        if not file.description.strip():
            raise InputError(Place(document.source), "give 'weights', or a 'description' in words")
        return Persona(name, file.description, {}, file.min_rate)
    for dimension in file.weights:
        if dimension not in dimensions:
            place = document.place("weights", dimension)
            raise InputError(place, unknown("dimension", dimension, dimensions))
    total = math.fsum(file.weights.values())
    if total == 0:
        raise InputError(document.place("weights"), "at least one weight must be above zero")
    weights = {dimension: file.weights.get(dimension, 0.0) / total for dimension in dimensions}
    return Persona(name, file.description, weights, file.min_rate)
