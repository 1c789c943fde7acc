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

IN_WORDS = "described"
_ADJUSTED = ", adjusted"


@dataclass(frozen=True)
class Persona:
    name: str
    description: str
    # Empty while the persona is only words.
    weights: Amounts
    min_rate: float


class PersonaFile(VersionedFile):
    description: str = Field("", max_length=1000)
    weights: dict[Name, Annotated[float, Field(ge=0, le=1e6)]] | None = None
    min_rate: float = Field(0.2, ge=0)


def weigh(gains: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return math.fsum(weights.get(dimension, 0.0) * gain for dimension, gain in gains.items())


def load_persona(name: str, dimensions: Collection[str]) -> Persona:
    """`name` is a bundled persona's, or a file's, or the persona itself, in words."""
    is_path = name.startswith(("/", ".", "~")) or name.lower().endswith((".yaml", ".yml"))
    if len(name.split()) > 1 and not (is_path or os.path.isfile(name)):
        return read_persona(Document(IN_WORDS, {"description": name}, {}), dimensions)
    return read_persona(read_yaml(bundled_or_path(name, "personas", "persona")), dimensions)


def reweighted(persona: Persona, weights: Mapping[str, float]) -> Persona:
    """Its description goes, as the model would take that to be true still."""
    given = read_persona(Document("weights", {"weights": dict(weights)}, {}), persona.weights)
    name = persona.name.removesuffix(_ADJUSTED) + _ADJUSTED
    return replace(persona, name=name, description="", weights=given.weights)


def read_persona(document: Document, dimensions: Collection[str]) -> Persona:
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
