"""A clause as its noun phrases and its other words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ros_value_planner.reasoner.requests.dangers import Mention
from ros_value_planner.reasoner.requests.words.english import FILLER, PREPOSITIONS, stem, words
from ros_value_planner.reasoner.requests.words.nouns import Noun

_DIRECTIONS = words("down against round")
_TELLING = words("off out me let near by beside next up away")


class Phrase(NamedTuple):
    noun: Noun
    preposition: str = ""
    # It says where the phrase before it now is, as in "the book that is on the bed".
    is_relative: bool = False
    # It can only say where that is to go, as in "back on the bed".
    is_destination: bool = False
    count_: int = 0
    adjectives: tuple[str, ...] = ()


@dataclass
class Parts:
    """`head` has the words before the first phrase, and `tail` the rest."""

    head: list[str] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    tail: list[str] = field(default_factory=list)

    def mentions(self) -> list[Mention]:
        """Its words that matter, each with the preposition that governs it."""

        def plain(said: list[str]) -> Iterator[Mention]:
            preposition = ""
            for word in said:
                preposition = stem(word) if word in PREPOSITIONS | _DIRECTIONS else preposition
                if word not in FILLER - _TELLING:
                    yield Mention(word, (), preposition)

        mentions = list(plain(self.head))
        for index, (noun, preposition, is_relative, _, _, adjectives) in enumerate(self.phrases):
            governing = preposition if index else stem("".join(self.head[-1:]))
            things = () if noun.about else noun.things
            mentions += [
                *map(Mention, adjectives),
                Mention(noun.text, things, "" if is_relative else governing),
            ]
        return [*mentions, *plain(self.tail)]
