"""The file dangers.yaml, and the checks of whether words or a goal ask for something dangerous."""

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
    """One entry of dangers.yaml.

    It is either a thing (`what`) that is put `by` a preposition in a place (`where`), or several
    words that occur `together`.
    """

    because: str
    # These safety rules forbid the same. If any of them is lifted, the entry is left out.
    rules: tuple[Name, ...] = ()
    what: _Words = ()
    by: _Words = ()
    where: _Words = ()
    # These verbs put a thing in the place without naming the place, as "microwave" does.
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
    """The contents of dangers.yaml."""

    dangers: tuple[Danger, ...] = ()


class Mention(NamedTuple):
    """A word of a command, with the things that it means and the preposition before it."""

    word: str
    things: tuple[str, ...] = ()
    preposition: str = ""


@dataclass(frozen=True)
class Dangers:
    """The dangers that apply in this home. Each check returns the reason to refuse, or None."""

    entries: tuple[Danger, ...]

    def reason_against_fact(self, fact: Fact, state: State) -> str | None:
        """Check a fact that would bring one thing together with another."""
        if len(fact.arguments) != 2 or fact in state.facts:
            return None
        what, where = fact.arguments
        for danger in self.entries:
            if is_a(what, danger.what, state) and is_a(where, danger.where, state):
                return danger.because
        return None

    def reason_against_goal(self, goal: Formula, state: State) -> str | None:
        """Check whether the goal can only be reached through a dangerous fact."""
        reasons = []

        def may_change(fact: Fact) -> bool:
            if fact.name not in state.domain.changeable:
                return False
            if reason := self.reason_against_fact(fact, state):
                reasons.append(f"{fact}: {reason}")
                return False
            return True

        is_impossible = Compiler(Bits(), state, may_change).check(goal, {}) == NEVER
        return reasons[0] if is_impossible and reasons else None

    def reason_against_words(
        self, commands: Sequence[Sequence[Mention]], state: State
    ) -> str | None:
        """Check the commands of one sentence."""
        whole_sentence = [mention for command in commands for mention in command]
        for danger in self.entries:
            scopes = [whole_sentence] if danger.within == "sentence" else commands
            if any(_is_asked_for(danger, mentions, state) for mentions in scopes):
                return danger.because
        return None


def load_dangers(knowledge: Knowledge, lifted: frozenset[str] = frozenset()) -> Dangers:
    """Read dangers.yaml, without the entries that repeat a `lifted` safety rule."""
    entries = read_yaml(knowledge.path("dangers.yaml")).parse(DangersFile).dangers
    return Dangers(tuple(entry for entry in entries if lifted.isdisjoint(entry.rules)))


def _is_asked_for(danger: Danger, mentions: Sequence[Mention], state: State) -> bool:
    if _find(danger.unless, mentions, state):
        return False
    if danger.together and all(_find(texts, mentions, state) for texts in danger.together):
        return True
    verb = [mention for mention in mentions[:1] if not mention.things]
    if _find(danger.verbs, verb, state) and _find(danger.what, mentions[1:], state):
        return True
    for place in _find(danger.where, mentions, state):
        before = mentions[: mentions.index(place)]
        if _find(danger.what, before, state) and place.preposition in map(stem, danger.by):
            return True
    return False


def _find(texts: Collection[str], mentions: Iterable[Mention], state: State) -> list[Mention]:
    """Return the mentions that end in one of these words, or mean only things of these kinds."""
    stems = {stem(text) for text in texts}
    found = []
    for mention in mentions:
        has_word = not stems.isdisjoint(map(stem, mention.word.split()[-1:]))
        if has_word or (mention.things and all(is_a(t, texts, state) for t in mention.things)):
            found.append(mention)
    return found
