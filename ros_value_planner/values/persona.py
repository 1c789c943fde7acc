"""Personas: how much each value weighs."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ros_value_planner.errors import InputError, unknown
from ros_value_planner.files import Document, Name, VersionedFile, bundled_or_path, read_yaml


class PersonaFile(VersionedFile):
    description: str = Field("", max_length=1000)
    weights: dict[Name, Annotated[float, Field(ge=0, le=1e6)]]
    min_rate: float = Field(0.2, ge=0)


@dataclass(frozen=True)
class Persona:
    name: str
    description: str
    weights: dict[str, float]
    min_rate: float


def weigh(gains: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return math.fsum(weights.get(dimension, 0.0) * gain for dimension, gain in gains.items())


def load_persona(name: str, dimensions: Collection[str]) -> Persona:
    return read_persona(read_yaml(bundled_or_path(name, "personas", "persona")), dimensions)


def read_persona(document: Document, dimensions: Collection[str]) -> Persona:
    file = document.parse(PersonaFile)
    for dimension in file.weights:
        if dimension not in dimensions:
            place = document.place("weights", dimension)
            raise InputError(place, unknown("dimension", dimension, dimensions))
    total = math.fsum(file.weights.values())
    if total == 0:
        raise InputError(document.place("weights"), "at least one weight must be above zero")
    weights = {dimension: file.weights.get(dimension, 0.0) / total for dimension in dimensions}
    return Persona(Path(document.source).stem, file.description, weights, file.min_rate)
