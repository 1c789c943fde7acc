"""Choosing the reader for some words: the rules if they suffice, or else the trained one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ros_value_planner.errors import InputError
from ros_value_planner.reasoner.requests.reading.meaning import Meaning, Reading
from ros_value_planner.reasoner.requests.reading.rules import RuleReader

if TYPE_CHECKING:
    from ros_value_planner.reasoner.requests.reading.trained import TrainedReader


class NetworkFile(NamedTuple):
    """A file in the trained reader's folder, and the pretrained encoder that it is trained from."""

    name: str
    encoder: str


MULTILINGUAL = NetworkFile(
    "multilingual.safetensors", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)
ENGLISH = NetworkFile("english.safetensors", "FacebookAI/roberta-base")


class Readings(NamedTuple):
    """The meanings of some words, the likeliest first. There is always one."""

    readings: list[Reading]
    is_by_rules: bool


@dataclass
class Readers:
    """The readers for one request. The trained one is loaded only if it is needed."""

    rules: RuleReader
    weights: Path | None
    # This says why the trained reader could not be loaded.
    fault: str = ""

    def read(self, text: str, fits: Callable[[Meaning], bool]) -> Readings:
        """The rules' reading counts if it accounts for every word, and `fits` the scene."""
        meaning, is_complete = self.rules.read(text)
        is_by_rules = is_complete and fits(meaning)
        trained = None if is_by_rules else self.trained()
        readings = trained.read(text) if trained else []
        return Readings(readings or [Reading(meaning)], is_by_rules)

    def trained(self) -> "TrainedReader | None":
        if self.weights is None or self.fault:
            return None
        from ros_value_planner.reasoner.requests.reading.trained import load_trained_reader

        try:
            return load_trained_reader(
                self.weights / MULTILINGUAL.name, self.weights / ENGLISH.name
            )
        except InputError as error:
            self.fault = str(error)
            return None
