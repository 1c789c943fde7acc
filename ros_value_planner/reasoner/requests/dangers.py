"""Reading dangers.yaml, and telling whether words or a goal ask for something plainly dangerous."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple, Self

from pydantic import model_validator

from ros_value_planner.files import Name, Section, VersionedFile, read_yaml
from ros_value_planner.planning.bits import NEVER, Bits, Compiler
from ros_value_planner.reasoner.requests.words.english import stem
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.requests.settings_file import is_a
from ros_value_planner.world.state import State

_Words = tuple[str, ...]


class Danger(Section):
    because: str
    # The safety rules that say the same. The entry is left out if any of them is lifted.
    rules: tuple[Name, ...] = ()
    what: _Words = ()
    by: _Words = ()
    where: _Words = ()
    # They put a thing there without saying where, as "microwave" does.
    verbs: _Words = ()
    together: tuple[_Words, ...] = ()
    within: OneOf["clause", "sentence"] = "clause"
    unless: _Words = ()

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if bool(self.together) == bool(self.what and self.by and self.where):
            raise ValueError("give either 'what', 'by' and 'where', or 'together'")
        return self


class DangersFile(VersionedFile):
    dangers: tuple[Danger, ...] = ()


class Mention(NamedTuple):
    """A word, with the things that it stands for and the preposition that governs it."""

    word: str
    things: tuple[str, ...] = ()
    preposition: str = ""


@dataclass(frozen=True)
class Dangers:
    entries: tuple[Danger, ...]

    def of_fact(self, fact: Fact, state: State) -> str | None:
        """Of bringing one thing together with another."""
        if len(fact.arguments) != 2 or fact in state.facts:
            return None
        what, where = fact.arguments
        found = (
            d for d in self.entries if is_a(what, d.what, state) and is_a(where, d.where, state)
        )
        return next((danger.because for danger in found), None)

    def of_goal(self, goal: Formula, state: State) -> str | None:
        """If it cannot hold without such a fact."""
        causes = []

        def is_allowed(fact: Fact) -> bool:
            is_changeable = fact.name in state.domain.changeable
            if is_changeable and (because := self.of_fact(fact, state)):
                causes.append(f"{fact}: {because}")
                return False
            return is_changeable

        is_impossible = Compiler(Bits(), state, is_allowed).check(goal, {}) == NEVER
        return causes[0] if is_impossible and causes else None

    def of_words(self, clauses: Sequence[Sequence[Mention]], state: State) -> str | None:
        """`clauses` are the commands of one sentence."""

        def among(words: Collection[str], mentions: Iterable[Mention]) -> list[Mention]:
            stems = {stem(word) for word in words}
            return [
                mention
                for mention in mentions
                if not stems.isdisjoint(map(stem, mention.word.split()[-1:]))
                or (mention.things and all(is_a(thing, words, state) for thing in mention.things))
            ]

        whole = [mention for clause in clauses for mention in clause]
        for danger in self.entries:
            for mentions in [whole] if danger.within == "sentence" else clauses:
                if among(danger.unless, mentions):
                    continue
                if danger.together and all(among(words, mentions) for words in danger.together):
                    return danger.because
                verbs = [mention for mention in mentions[:1] if not mention.things]
                if among(danger.verbs, verbs) and among(danger.what, mentions[1:]):
                    return danger.because
                for place in among(danger.where, mentions):
                    what = among(danger.what, mentions[: mentions.index(place)])
                    if what and place.preposition in map(stem, danger.by):
                        return danger.because
        return None


def load_dangers(knowledge: Knowledge, lifted: frozenset[str] = frozenset()) -> Dangers:
    entries = read_yaml(knowledge.path("dangers.yaml")).parse(DangersFile).dangers
    return Dangers(tuple(entry for entry in entries if lifted.isdisjoint(entry.rules)))
