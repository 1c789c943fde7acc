"""Reads TravelPlanner's files, and the labels of its queries."""

import csv
import gzip
import json
import zlib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import Section, read_text, read_yaml

LABELS = Path(__file__).with_name("labels.yaml")

Plan = list[dict[str, Any]]


class Label(Section):
    """The constraints that a query really asks for."""

    origin: str
    destination: str
    start: date
    days: int
    cities: int
    people: int
    budget: int
    house_rule: Literal["smoking", "parties", "children under 10", "visitors", "pets"] | None = None
    room: Literal["entire", "private", "shared", "not shared"] | None = None
    cuisines: tuple[str, ...] = ()
    without: Literal["flight", "self-driving"] | None = None


class _Labels(Section):
    items: dict[str, Label]


@dataclass(frozen=True)
class Item:
    """One query, with the information to plan from, the set's own plan, and the label."""

    id: str
    query: str
    reference_information: dict[str, Any]
    annotated_plan: Plan
    label: Label


def read_items(folder: Path) -> list[Item]:
    """Return the training items. Raises InputError if the file is empty or an item has no label."""
    file = folder / "train.jsonl"
    labels = read_yaml(LABELS).parse(_Labels).items
    items = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if line.strip():
            try:
                fields = json.loads(line)
                items.append(Item(**fields, label=labels[fields["id"]]))
            except (ValueError, KeyError, TypeError):
                cause = f"not one of the {len(labels)} TravelPlanner items that have labels"
                raise InputError(Place(str(file), number), cause) from None
    if not items:
        raise InputError(Place(str(file)), "the file is empty")
    return items


def read_states(folder: Path) -> dict[str, str]:
    """Return the state of each city."""
    lines = read_text(folder / "database" / "citySet_with_states.txt").splitlines()
    return {city: state for city, _, state in (line.partition("\t") for line in lines) if state}


def read_table(folder: Path, name: str) -> list[dict[str, str]]:
    """Return the rows of a table of the database. Raises InputError if it cannot be read."""
    file = folder / "database" / f"{name}.csv.gz"
    try:
        with gzip.open(file, "rt", encoding="utf-8", newline="") as text:
            return list(csv.DictReader(text))
    except (OSError, EOFError, zlib.error, UnicodeDecodeError, csv.Error) as error:
        cause = getattr(error, "strerror", None) or "not a gzipped CSV file"
        raise InputError(Place(str(file)), f"cannot be read: {cause}") from None
