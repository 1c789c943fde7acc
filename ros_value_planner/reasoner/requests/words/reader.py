"""The rules that read a request, for one scene at one time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ros_value_planner.reasoner.requests.words.chores import Phrasebook
from ros_value_planner.reasoner.requests.words.clauses import Clause, clauses_of
from ros_value_planner.reasoner.requests.words.draft import Draft
from ros_value_planner.reasoner.requests.words.matching import Matcher
from ros_value_planner.reasoner.requests.words.nouns import Nouns
from ros_value_planner.reasoner.requests.words.reading import Reading
from ros_value_planner.reasoner.requests.words.referents import Referents
from ros_value_planner.reasoner.requests.words.tokens import tokens_of
from ros_value_planner.world.requests.settings_file import RequestSettings


@dataclass(frozen=True)
class Reader:
    book: Phrasebook
    terms: RequestSettings
    nouns: Nouns
    clock: float
    choices: Collection[str] = ()

    @property
    def matcher(self) -> Matcher:
        return Matcher(self.book, Referents(self.nouns, self.choices))

    def clauses(self, text: str, meanings: Mapping[str, str]) -> list[Clause]:
        """`text` is tidied. `meanings` gives known words in place of strange ones."""
        tokens = tokens_of(text, self.clock, self.nouns, self.book.verbs, meanings)
        return clauses_of(text, tokens, self.nouns, self.book.verbs)

    def read(self, text: str, meanings: Mapping[str, str]) -> Draft:
        return Reading(self.matcher, self.terms, self.clock).of(self.clauses(text, meanings))
