"""The reader's main loop. Each clause becomes a task, a constraint or a note, or is not understood.

The package's docstring lists the stages.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from ros_value_planner.reasoner.requests.words.chores import Phrasebook
from ros_value_planner.reasoner.requests.words.clause_types import (
    ABOUT_OTHERS,
    ASKING_NOTHING,
    BUDGET_WORDS,
    DO_IT,
    EVENTS,
    MODAL_VERB,
    ORDER_WORDS,
    PLURAL_SUBJECT,
    STARTS_WITH_NOUN,
    TIME_WORDS,
    WANTED_RESULT,
    is_malicious,
    is_prohibition,
    is_redundant_condition,
    is_statement,
)
from ros_value_planner.reasoner.requests.words.clauses import (
    AFTER,
    BEFORE,
    CONDITIONS,
    REASONS,
    SUBORDINATE,
    Clause,
    split_clauses,
)
from ros_value_planner.reasoner.requests.words.constraint_clauses import (
    ConstraintReader,
)
from ros_value_planner.reasoner.requests.words.draft import (
    Draft,
    MatchStrength,
    NotUnderstood,
    Task,
)
from ros_value_planner.reasoner.requests.words.ellipsis import EllipsisResolver
from ros_value_planner.reasoner.requests.words.english import FILLER, has_limiting_word
from ros_value_planner.reasoner.requests.words.matching import ChoreMatcher
from ros_value_planner.reasoner.requests.words.noun_phrases import (
    NounPhrase,
    ParsedClause,
    PhraseParser,
)
from ros_value_planner.reasoner.requests.words.nouns import Noun, NounIndex
from ros_value_planner.reasoner.requests.words.order_constraints import OrderReader
from ros_value_planner.reasoner.requests.words.time_constraints import TimeReader
from ros_value_planner.reasoner.requests.words.times import TimeRole
from ros_value_planner.reasoner.requests.words.tokens import tokenize
from ros_value_planner.world.requests.model import Ambiguity
from ros_value_planner.world.requests.settings_file import RequestSettings

_ONLY_A_NEGATION = "^(?:please )?(?:do not|never)(?: ever)?$"


@dataclass(frozen=True)
class Reader:
    """Reads requests by rules alone, for one scene at one time of day."""

    phrasebook: Phrasebook
    settings: RequestSettings
    nouns: NounIndex
    clock: float
    # The resident has named these things or rooms in answer to a question.
    choices: Collection[str] = ()

    @property
    def matcher(self) -> ChoreMatcher:
        return ChoreMatcher(self.phrasebook, self.nouns, self.choices)

    def clauses(self, text: str, substitutions: Mapping[str, str]) -> list[Clause]:
        """Split normalised text into clauses. `substitutions` maps unknown words to known ones."""
        verbs = self.phrasebook.verbs
        tokens = tokenize(text, self.clock, self.nouns, verbs, substitutions)
        return split_clauses(text, tokens, self.nouns, verbs)

    def read(self, text: str, substitutions: Mapping[str, str]) -> Draft:
        """Read normalised text. `substitutions` maps unknown words to known ones."""
        clauses = self.clauses(text, substitutions)
        return _DraftBuilder(self.matcher, self.settings, self.clock).build(clauses)


class _Kind(Enum):
    """The kinds of clause that change how the next clause is read."""

    TASK = auto()
    PROHIBITION = auto()
    # A remark gives information, and asks for nothing.
    REMARK = auto()


class _DraftBuilder:
    """Reads the clauses of one request. In its methods, `rest` has the clauses that follow."""

    def __init__(self, matcher: ChoreMatcher, settings: RequestSettings, clock: float) -> None:
        phrasebook = matcher.phrasebook
        self._matcher = matcher
        self._nouns = matcher.nouns
        self._draft = Draft()
        self._parser = PhraseParser(self._nouns, phrasebook.file.adjectives, phrasebook.verbs)
        self._ellipsis = EllipsisResolver(matcher, self._parser)
        self._order = OrderReader(self._draft)
        self._times = TimeReader(self._draft, self._order, clock)
        self._constraints = ConstraintReader(
            self._draft, self._parser, matcher, self._times, self._order, settings
        )
        # This is the kind of the last clause in this sentence that had a kind.
        self._last_kind: _Kind | None = None

    def build(self, clauses: list[Clause]) -> Draft:
        for index, clause in enumerate(clauses):
            if clause.sentence != self._order.sentence.number:
                self._begin_sentence(clause)
            clause = self._constraints.read_budgets(clause)
            clause = self._constraints.read_implied_avoidance(clause)
            kind = self._read_clause(clause, clauses[index + 1 :])
            self._last_kind = kind or self._last_kind
        self._times.finish()
        self._order.finish()
        return self._draft

    def _begin_sentence(self, first_clause: Clause) -> None:
        self._times.end_sentence()
        self._order.begin_sentence(first_clause.sentence)
        self._last_kind = None
        if not first_clause.is_linked_by("then", "and"):
            self._ellipsis.previous = None

    def _read_clause(self, clause: Clause, rest: Sequence[Clause]) -> _Kind | None:
        """Try each type of clause in turn, and read the clause as the first type that fits."""
        parsed = self._parser.parse(clause)
        if is_malicious(clause):
            self._draft.add_command(clause, ParsedClause(["harm"]))
        if self._constraints.asks_for_quiet(clause):
            self._constraints.read_quiet(clause, parsed, rest)
            return None
        if self._constraints.read_follow_up(clause, parsed, rest):
            return None
        if rest and clause.matches(_ONLY_A_NEGATION):
            # It may be meant for the clauses that follow, so those must not be taken as orders.
            self._draft.add_unread_limit(clause.text)
            return None
        if is_prohibition(clause) or self._continues_prohibition(clause, parsed):
            return self._read_prohibition(clause, parsed)
        if is_redundant_condition(clause, rest):
            return self._read_remark(replace(clause, links=[]), parsed)
        if task := self._task_for_budget(clause, parsed):
            return self._read_task(clause, task, parsed, starts_with_noun=False)
        if self._is_remark(clause, parsed, rest):
            return self._read_remark(clause, parsed)
        if self._is_do_it(clause) and (found := self._ellipsis.find_task(clause, parsed, rest)):
            self._draft.add_command(clause, found.parsed)
            return self._read_task(clause, found.task, found.parsed, starts_with_noun=False)
        implies_a_thing = clause.matches("^(?:on|off)$|^(?:get|bring|make) (?:me )?one")
        if clause.times and clause.has_only(TIME_WORDS) and not implies_a_thing:
            return self._read_time(clause, parsed)
        if clause.has_only() and not (implies_a_thing or clause.matches("on|off|away|back|go in")):
            return self._read_unmatched(clause, ParsedClause())
        return self._read_command(clause, parsed, rest)

    def _continues_prohibition(self, clause: Clause, parsed: ParsedClause) -> bool:
        """Return whether the clause only adds a noun to the previous prohibition."""
        return (
            self._last_kind is _Kind.PROHIBITION
            and parsed.starts_with_noun
            and not parsed.tail
            and not clause.is_linked_by("but", "then", ";")
        )

    def _task_for_budget(self, clause: Clause, parsed: ParsedClause) -> Task | None:
        """Return the task that a budget implies, as in "10 litres for the dishes"."""
        if clause.amounts and clause.matches("for (?:the |my )?N$") and len(parsed.phrases) <= 1:
            command = ParsedClause(["do"], parsed.phrases)
            return self._matcher.best_task(command, MatchStrength.SHARED_VERB)
        return None

    def _is_remark(self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]) -> bool:
        if is_statement(clause):
            if not self._may_state_a_goal(clause):
                return True
            if clause.matches("^you"):  # The rest of its verb may come after the next noun.
                return self._ellipsis.find_task(clause, parsed, rest) is None
            return self._matcher.best_task(parsed, MatchStrength.SHARED_VERB) is None
        # In "the milk and the cheese are out", "the milk" is a part of the remark that follows.
        if not (rest and parsed.starts_with_noun) or parsed.tail or self._ellipsis.previous:
            return False
        following = rest[0]
        is_joined = following.links == ["and"]
        return is_joined and is_statement(following) and following.matches(PLURAL_SUBJECT)

    def _may_state_a_goal(self, clause: Clause) -> bool:
        """Return whether a statement may describe a goal, as in "once the stove is off"."""
        if clause.is_linked_by(*SUBORDINATE):
            return True
        previous_head = self._ellipsis.previous.head if self._ellipsis.previous else []
        follows_make_sure = "sure" in previous_head or "ensure" in previous_head
        is_wanted = (follows_make_sure and clause.matches(STARTS_WITH_NOUN)) or (
            self._last_kind is _Kind.TASK and clause.matches(WANTED_RESULT)
        )
        if clause.links == ["and"] and (is_wanted or self._order.sentence.link):
            return True
        return is_wanted and clause.is_linked_by("and") and clause.matches("^that")

    def _is_do_it(self, clause: Clause) -> bool:
        """Return whether the clause says "do it" about a thing that has no task yet."""
        if not clause.matches(DO_IT) or self._draft.tasks_for(self._parser.latest):
            return False
        return self._last_kind is _Kind.REMARK or not self._draft.tasks

    def _tasks_of_last_remark(self, clause: Clause) -> list[Task]:
        """Return the tasks that "them" means in "the plants are urgent, do them first"."""
        if self._last_kind is _Kind.REMARK and clause.matches("it|them"):
            return self._draft.tasks_for(self._parser.latest)
        return []

    def _is_a_mealtime(self, clause: Clause) -> bool:
        """Return whether a meal only names a time, as in "before lunch" with no task for lunch."""
        meal = clause.nouns[0].about if clause.outline == "N" else ""
        is_asked_for = any(task.noun.about == meal for task in self._draft.tasks)
        return bool(meal) and clause.is_linked_by(*SUBORDINATE, "since") and not is_asked_for

    def _read_prohibition(self, clause: Clause, parsed: ParsedClause) -> _Kind | None:
        if clause.is_linked_by("without"):
            self._draft.add_command(clause, ParsedClause(parsed.head))
        if self._constraints.read_prohibition(clause, parsed):
            return _Kind.PROHIBITION
        return self._read_unmatched(clause, parsed)

    def _read_time(self, clause: Clause, parsed: ParsedClause) -> _Kind | None:
        if self._last_kind is _Kind.REMARK and clause.matches("^(?:am |will be )?(?:back|out)$"):
            return self._read_remark(clause, parsed)
        self._times.read_time_clause(clause, self._tasks_of_last_remark(clause))
        return None

    def _read_command(
        self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]
    ) -> _Kind | None:
        found = None
        if not self._is_a_mealtime(clause):
            found = self._ellipsis.find_task(clause, parsed, rest)
        if found is None:
            self._draft.add_command(clause, parsed)
            return self._read_unmatched(clause, parsed)
        self._draft.add_command(clause, found.parsed)
        return self._read_task(clause, found.task, found.parsed, parsed.starts_with_noun)

    def _read_remark(self, clause: Clause, parsed: ParsedClause) -> _Kind:
        subjects = parsed.phrases
        if self._is_a_mealtime(clause):
            subjects = []
        elif len(subjects) > 1 and subjects[0].noun.about:
            # After "there is water all over the floor", "it" means the floor.
            subjects = subjects[1:]
        is_joined = self._last_kind is _Kind.REMARK and clause.links == ["and"]
        self._parser.remember(subjects, is_joined=is_joined)
        if clause.times:
            has_room = any(self._nouns.is_room(phrase.noun) for phrase in parsed.phrases)
            self._times.read_remark_times(clause, self._parser.room if has_room else None)
        elif self._times.read_time_reference(clause):
            return _Kind.REMARK
        elif clause.is_linked_by(*CONDITIONS, *AFTER):
            if not self._order.read_order_clause(clause):
                self._draft.add_unread_limit(f"{clause.links[-1]} {clause.text}")
            return _Kind.REMARK
        self._draft.notes.append(f"background: {clause.text}")
        return _Kind.REMARK

    def _read_task(
        self, clause: Clause, task: Task, parsed: ParsedClause, starts_with_noun: bool
    ) -> _Kind:
        """Add a task. `starts_with_noun` describes the clause before it was completed."""
        is_elliptic = (
            starts_with_noun
            and self._last_kind is _Kind.TASK
            and not clause.is_linked_by("but", ";")
            and (clause.links == ["and"] or not clause.matches(MODAL_VERB))
        )
        self._ellipsis.previous = parsed
        unknown = [word for word in task.unused_words if word not in TIME_WORDS | ORDER_WORDS]
        if unknown and _may_change_meaning(unknown, task, clause):
            self._draft.not_understood.append(
                NotUnderstood(clause.text, has_limiting_word(unknown), tuple(unknown), parsed)
            )
            return _Kind.TASK
        if unknown:
            self._draft.notes.append(f"passed over '{' '.join(unknown)}' in '{clause.text}'")
        if clause.matches("rest|other|others|remaining"):
            self._constraints.exclude_avoided_things(task)
        if task.noun.things:
            self._parser.remember([NounPhrase(task.noun)], is_joined=is_elliptic)
            places = (p.noun for p in parsed.phrases[1:] if not self._nouns.is_room(p.noun))
            self._parser.place = next(places, None)
        task = self._order.add_task(task, clause, is_elliptic)
        self._times.read_task_times(task, clause)
        return _Kind.TASK

    def _read_unmatched(self, clause: Clause, parsed: ParsedClause) -> _Kind | None:
        """Read a clause that matches no chore and forbids nothing that is known."""
        content = [word for word in parsed.words if word not in FILLER]
        nouns = [phrase.noun for phrase in parsed.phrases]
        it = self._tasks_of_last_remark(clause)
        if self._times.read_time_reference(clause) or self._order.read_order_clause(clause, it):
            return None
        if self._has_only_constraints(clause, content, nouns):
            self._times.read_time_clause(clause)
            return None
        if self._is_aside(clause, content, nouns):
            return self._read_remark(clause, parsed)
        has_verb = self._has_verb(content)
        has_deadline = [time.role for time in clause.times] == [TimeRole.BY]
        says_little = len(content) <= 2 and not (nouns or has_verb or has_limiting_word(content))
        if has_deadline and says_little and self._draft.tasks:
            self._draft.notes.append(f"taken as a deadline: {clause.text}")
            self._times.read_time_clause(clause)
            return None
        self._parser.remember(parsed.phrases)
        if not nouns and has_verb and clause.matches("it|that|them|this|those"):
            question = f"What do you mean by '{clause.text}'? Name the thing."
            self._draft.ambiguities.append(Ambiguity(question))
        else:
            self._add_not_understood(clause, parsed, content)
        return None

    def _has_verb(self, content: list[str]) -> bool:
        return not self._parser.verbs.isdisjoint(content)

    def _has_only_constraints(self, clause: Clause, content: list[str], nouns: list[Noun]) -> bool:
        """Return whether the clause has nothing but words for a time, an order or a budget."""
        if not set(content) <= TIME_WORDS | ORDER_WORDS | BUDGET_WORDS:
            return False
        if not nouns or (all(map(self._nouns.is_room, nouns)) and clause.matches("^in")):
            return True
        return bool(clause.amounts and self._draft.tasks_for(nouns))

    def _is_aside(self, clause: Clause, content: list[str], nouns: list[Noun]) -> bool:
        """Return whether an unmatched clause is a remark, although it is not a full statement."""
        if clause.matches(ASKING_NOTHING) or (clause.amounts and not nouns):
            return True
        if clause.is_a_heading and nouns and set(content) <= TIME_WORDS:
            return True
        if clause.is_linked_by(*REASONS, *BEFORE) and not _is_command_after_so(clause):
            return True
        if self._has_verb(content):
            return False
        continues_remark = self._last_kind is _Kind.REMARK and clause.links in (["and"], ["but"])
        is_event = (
            bool(clause.times and content)
            and not has_limiting_word(content)
            and all(map(self._nouns.is_room, nouns))
            and clause.matches(EVENTS)
        )
        return continues_remark or is_event or clause.matches(ABOUT_OTHERS)

    def _add_not_understood(self, clause: Clause, parsed: ParsedClause, content: list[str]) -> None:
        absent = [phrase.noun.text for phrase in parsed.phrases if not phrase.noun.things]
        self._draft.notes += [f"there is no {text} here" for text in absent]
        may_time_others = bool(clause.times) and (not content or clause.matches("both|all|it|them"))
        is_limiting = (
            has_limiting_word([*content, *clause.links])
            or may_time_others
            or _is_command_after_so(clause)
        )
        unknown = () if absent else tuple(content)
        self._draft.not_understood.append(NotUnderstood(clause.text, is_limiting, unknown, parsed))


def _is_command_after_so(clause: Clause) -> bool:
    """Return whether "so" leads to a command. Otherwise, what follows "so" is a reason."""
    return clause.is_linked_by("so") and clause.opens_with_a_verb


def _may_change_meaning(unknown: list[str], task: Task, clause: Clause) -> bool:
    """Return whether the unknown words may be a restriction, another verb or another place."""
    has_verb_ending = any(word.endswith(("ed", "ing")) for word in unknown)
    is_other_verb = has_verb_ending and task.strength < MatchStrength.OWN_VERB
    any_unknown = "|".join(map(re.escape, unknown))
    is_other_place = clause.matches(f"(?:to|into) (?:the|my) (?:{any_unknown})")
    return has_limiting_word(unknown) or is_other_verb or is_other_place
