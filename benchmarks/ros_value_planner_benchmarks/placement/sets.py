"""Reads the TidyBot and Housekeep sets. People made the labels of both."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_text
from ros_value_planner.world.homes.placement_examples import Examples, normalize_label

T = TypeVar("T")

# Housekeep's own threshold: this many of the ten people must agree.
_MAJORITY = 6


def _read_json_lines(path: Path, read: Callable[[Any], T]) -> list[T]:
    """Read a JSON Lines file with `read`.

    Raises InputError if it is empty or an entry is invalid.
    """
    entries = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            if line.strip():
                entries.append(read(json.loads(line)))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(Place(str(path), number), f"not a valid entry: {error!r}") from None
    if not entries:
        raise InputError(Place(str(path)), "the file is empty")
    return entries


@dataclass(frozen=True)
class Scenario:
    """A TidyBot scenario: the places, some examples, and the correct place of each test object."""

    id: str
    places: list[str]
    examples: Examples
    answers: dict[str, str]
    # True for the third of the scenarios on which the placer's constants were tuned.
    is_development: bool


def load_tidybot(data: Path) -> list[Scenario]:
    def read(entry: Any) -> Scenario:
        seen, unseen = (
            {normalize_label(thing): normalize_label(place) for thing, place in entry[key]}
            for key in ("seen_placements", "unseen_placements")
        )
        places = list(dict.fromkeys(map(normalize_label, entry["receptacles"])))
        examples = {thing: (place,) for thing, place in seen.items()}
        return Scenario(entry["id"], places, examples, unseen, int(entry["id"], 16) % 3 == 0)

    return _read_json_lines(data / "tidybot" / "scenarios.jsonl", read)


@dataclass(frozen=True)
class Thing:
    """A Housekeep object, with the votes of ten people. A place is written `room|receptacle`."""

    name: str
    split: str
    # For each place, how many of the ten people would keep it there, and how many would expect to
    # find it there in an untidy house.
    kept: dict[str, int]
    misplaced: dict[str, int]
    # The sum of their reciprocal ranks for keeping it there.
    favour: dict[str, float]

    @property
    def correct(self) -> list[str]:
        """The places where most people would keep it, the most favoured first."""
        agreed = (place for place, votes in self.kept.items() if votes >= _MAJORITY)
        return sorted(agreed, key=lambda place: -self.favour[place])


def load_housekeep(data: Path) -> list[Thing]:
    def read(entry: Any) -> Thing:
        by_place = entry["ranks"].items()
        kept = {place: sum(rank > 0 for rank in ranks) for place, ranks in by_place}
        misplaced = {place: sum(rank < 0 for rank in ranks) for place, ranks in by_place}
        favour = {p: sum(1 / r for r in ranks if r > 0) for p, ranks in by_place}
        return Thing(entry["object"], entry["upstream_split"], kept, misplaced, favour)

    return _read_json_lines(data / "housekeep" / "annotations.jsonl", read)


def housekeep_examples(things: list[Thing]) -> Examples:
    """Return the correct places of the training objects, as examples for the placer."""
    train = (thing for thing in things if thing.split == "train" and thing.correct)
    return {
        normalize_label(thing.name): tuple(map(normalize_label, thing.correct)) for thing in train
    }
