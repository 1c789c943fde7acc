"""What the reasoner needs from a language model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

NO_MODEL = "none"


class Ranking(NamedTuple):
    scores: tuple[float, ...]
    tokens: int


class LanguageModel(Protocol):
    name: str

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Score each option as the rest of an answer that starts with `opening`."""
