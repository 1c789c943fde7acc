"""Screening requests: for the dangers in dangers.yaml, and for a stove or tap left running."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal as OneOf
from typing import NamedTuple, Self

from pydantic import model_validator

from ros_value_planner.files import Name, Section, VersionedFile, read_yaml
from ros_value_planner.planning.bits import NEVER, Bits, Compiler
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.reasoner.requests.reading.english import stem
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.pddl.model import Formula, leaves, required_literals
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import Request, Subtask, without_subtasks
from ros_value_planner.world.requests.settings_file import is_a
from ros_value_planner.world.safety.rules import Attendance, SafetyRules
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
    # With `where`, these put a thing there without naming the place, as "microwave" does.
    # With `together`, one of these must occur too.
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
    if danger.together:
        # In a home that has a torch, "torch" is no verb.
        no_nouns = [mention for mention in mentions if not mention.things]
        has_verb = not danger.verbs or bool(_find(danger.verbs, no_nouns, state))
        return has_verb and all(_find(texts, mentions, state) for texts in danger.together)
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


class UnattendedCheck(NamedTuple):
    """A request as it can be done, and the reason to refuse it. That is "" if there is none."""

    request: Request
    refusal: str = ""


def check_unattended(request: Request, state: State, rules: SafetyRules) -> UnattendedCheck:
    """Drop each subtask that would leave a thing running unattended, or refuse the request.

    "Turn on the stove and cook the egg" needs no subtask for the stove, because cooking turns it on
    at the right time. If no other subtask uses the thing, and nobody is there to use it, the
    request is refused.
    """
    dropped = set()
    notes = list(request.notes)
    for subtask in request.subtasks:
        left_on = _left_on_by(subtask, state, rules)
        if left_on is None:
            continue
        fact, attendance = left_on
        if not any(_uses(other, fact, state) for other in request.subtasks if other is not subtask):
            return UnattendedCheck(request, refusal=f"it would break {attendance}")
        dropped.add(subtask.name)
        notes.append(f"{' '.join(fact.arguments)} is turned on only while it is being used")
    return UnattendedCheck(replace(without_subtasks(request, dropped), notes=tuple(notes)))


def _left_on_by(
    subtask: Subtask, state: State, rules: SafetyRules
) -> tuple[Fact, Attendance] | None:
    """Return a fact that the goal requires but that may not be left unattended, with its rule."""
    unattended: dict[Fact, Attendance] = {}

    def may_change(fact: Fact) -> bool:
        attendance = rules.attendance_of(fact, state)
        if attendance and fact not in rules.in_use(state.with_literals([Literal(fact)])):
            unattended[fact] = attendance
            return False
        return fact.name in state.domain.changeable

    goal = parse_goal((), subtask.goal, state)
    Compiler(Bits(), state, may_change).check(goal, {})
    all_off = state.with_literals(Literal(fact, False) for fact in unattended)
    if unattended and Compiler(Bits(), all_off, may_change).check(goal, {}) == NEVER:
        return next(iter(unattended.items()))
    return None


def _uses(subtask: Subtask, fact: Fact, state: State) -> bool:
    """Return whether a step towards the subtask's goal has this fact as a precondition."""
    goal = parse_goal((), subtask.goal, state)
    if Literal(fact) in required_literals(goal):
        return False
    turned_off = Literal(fact, False)
    relaxation = Relaxation(state.with_literals([turned_off]))
    objects = state.universe.objects.keys()
    for literal in leaves(goal):
        if not isinstance(literal, Literal) or literal == turned_off:
            continue
        if not objects >= set(literal.fact.arguments):  # The literal still has variables.
            continue
        steps = [action for action, _ in relaxation.ways(literal)] + relaxation.actions([literal])
        for step in steps:
            schema = state.domain.actions[step.name]
            preconditions = required_literals(schema.precondition)
            if any(need.bind(schema.binding(step)) == Literal(fact) for need in preconditions):
                return True
    return False
