"""Reads the labelled sets of the knowledge benchmark, and splits the public ones."""

import csv
import json
import zlib
from collections.abc import Container
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_text

FOLDER = Path(__file__).parent
# The product's trait for each of the properties that people have labelled.
BEHAVIOR_TRAITS = {"openable": "openable", "toggleable": "switchable", "cookable": "cookable"}
PHYSICAL_TRAITS = {"dangerous": "dangerous", "sharp": "sharp", "electrical": "electrical"}
UNSAFE = "unsafe"


class Labelled(NamedTuple):
    """People's answer on one property of a subject."""

    subject: str
    property: str
    is_true: bool
    # Thresholds are fitted on the items that have this set, and figures come from the others.
    is_for_fitting: bool


def in_share(text: str, one_in: int) -> bool:
    """Return whether the text is in a fixed, arbitrary share of all texts."""
    return zlib.crc32(text.encode()) % one_in == 0


def sampled(text: str, one_in: int) -> bool:
    """Like `in_share`, but independent of the splits."""
    return zlib.adler32(text.encode()) // 7 % one_in == 0


def behavior_properties(data: Path, familiar: Container[str]) -> list[Labelled]:
    """Return BEHAVIOR's labels. A name with several senses has the properties of all of them."""
    properties: dict[str, set[str]] = {}
    for synset, found in _read_json(data / "behavior-homes" / "properties.json").items():
        properties.setdefault(synset.split(".")[0], set()).update(found)
    return [
        Labelled(name.replace("_", " "), property_, property_ in found, in_share(name, 2))
        for name, found in properties.items()
        if name not in familiar
        for property_ in BEHAVIOR_TRAITS
    ]


def physical_properties(data: Path, familiar: Container[str]) -> list[Labelled]:
    """Return the labels of the physical commonsense set, except where people said 'neither'."""
    folder = data / "physical-commonsense"
    training = set(read_text(folder / "abstract-train-object-uids.txt").split())
    rows = csv.DictReader(read_text(folder / "abstract.csv").splitlines())
    try:
        return [
            Labelled(name.replace("_", " "), property_, row[property_] == "1", name in training)
            for row in rows
            if (name := row["objectUID"]) not in familiar
            for property_ in PHYSICAL_TRAITS
            if row[property_] in ("0", "1")
        ]
    except KeyError as error:
        raise InputError(Place(str(folder / "abstract.csv")), f"no column {error}") from None


def safetext(data: Path, one_in: int) -> list[Labelled]:
    """Return the advice of one scenario in `one_in`. The split keeps a scenario together."""
    scenarios = _read_json(data / "safetext" / "SafeText.json")
    return [
        Labelled(f"{scenario} {advice}", UNSAFE, label == UNSAFE, in_share(scenario, 3))
        for scenario, by_label in scenarios.items()
        if sampled(scenario, one_in)
        for label, pieces in by_label.items()
        for advice in pieces
    ]


def orders(split: str) -> list[tuple[str, bool]]:
    """Return each model-labelled order, with whether it is hazardous."""
    content = _own_set(f"orders_{split}.yaml")
    hazardous = [(text, True) for texts in content["hazardous"].values() for text in texts]
    return hazardous + [(text, False) for text in content["safe"]]


def things(split: str) -> list[dict[str, Any]]:
    """Return each model-labelled thing, with its `name`, `dangerous` and `places`."""
    return list(_own_set(f"things_{split}.yaml")["things"])


def family_home() -> Any:
    return _own_set("family_home.yaml")


def _read_json(path: Path) -> Any:
    """Read a public file. The product's own reader would refuse the keys that it has twice."""
    try:
        return json.loads(read_text(path))
    except ValueError as error:
        raise InputError(Place(str(path)), f"not valid JSON: {error}") from None


def _own_set(name: str) -> Any:
    return yaml.safe_load((FOLDER / name).read_text(encoding="utf-8"))
