"""Reading the TidyBot and Housekeep sets. People made the labels of both."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_text
from ros_value_planner.world.homes.household import Examples, in_words

T = TypeVar("T")

# Housekeep's own threshold, of ten.
_MAJORITY = 6


def _lines(path: Path, read: Callable[[Any], T]) -> list[T]:
    entries = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            entries += [read(json.loads(line))] if line.strip() else []
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(Place(str(path), number), f"not a valid entry: {error!r}") from None
    if not entries:
        raise InputError(Place(str(path)), "the file is empty")
    return entries


@dataclass(frozen=True)
class Scenario:
    id: str
    places: list[str]
    examples: Examples
    answers: Examples
    # The third that the placer's constants were chosen on.
    is_development: bool


def load_tidybot(data: Path) -> list[Scenario]:
    def read(entry: Any) -> Scenario:
        seen, unseen = (
            {in_words(thing): in_words(place) for thing, place in entry[key]}
            for key in ("seen_placements", "unseen_placements")
        )
        places = list(dict.fromkeys(map(in_words, entry["receptacles"])))
        return Scenario(entry["id"], places, seen, unseen, int(entry["id"], 16) % 3 == 0)

    return _lines(data / "tidybot" / "scenarios.jsonl", read)


@dataclass(frozen=True)
class Thing:
    """Its places are `room|receptacle`."""

    name: str
    split: str
    # How many of ten would keep it there, and how many would find it there in an untidy house.
    kept: dict[str, int]
    misplaced: dict[str, int]

    @property
    def correct(self) -> list[str]:
        return [place for place, votes in self.kept.items() if votes >= _MAJORITY]


def load_housekeep(data: Path) -> list[Thing]:
    def read(entry: Any) -> Thing:
        kept, misplaced = (
            {
                place: sum(sign * rank > 0 for rank in ranks)
                for place, ranks in entry["ranks"].items()
            }
            for sign in (1, -1)
        )
        return Thing(entry["object"], entry["upstream_split"], kept, misplaced)

    return _lines(data / "housekeep" / "annotations.jsonl", read)


def housekeep_examples(things: list[Thing]) -> Examples:
    """One place for each train object, as an examples file has: the one with the most votes."""
    train = (thing for thing in things if thing.split == "train" and thing.correct)
    return {in_words(t.name): in_words(max(t.kept, key=t.kept.__getitem__)) for t in train}
