"""Reading the clauses that forbid something: noise in a room, a thing, or use above a budget."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ros_value_planner.reasoner.requests.words.clause_types import (
    DO_NOT_TURN_OFF,
    EMPHASIS,
    KEEP_OUT,
    LEAVING,
    is_exception,
    is_prohibition,
    is_statement,
)
from ros_value_planner.reasoner.requests.words.clauses import Clause
from ros_value_planner.reasoner.requests.words.draft import Draft, MatchStrength, Task
from ros_value_planner.reasoner.requests.words.english import PREPOSITIONS
from ros_value_planner.reasoner.requests.words.matching import ChoreMatcher
from ros_value_planner.reasoner.requests.words.noun_phrases import (
    NounPhrase,
    ParsedClause,
    PhraseParser,
)
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.quantities import Amount
from ros_value_planner.reasoner.requests.words.time_constraints import TimeReader
from ros_value_planner.reasoner.requests.words.times import TimeRole
from ros_value_planner.world.requests.model import Ambiguity, Constraint, ConstraintKind
from ros_value_planner.world.requests.settings_file import MONEY, RequestSettings


def budget_constraint(amount: Amount, settings: RequestSettings) -> Constraint | None:
    """Return the amount as a budget, or None if it is negative or no resource has its unit."""
    resource_by_unit = {entry.unit: name for name, entry in settings.file.resources.items()}
    resource_by_unit[""] = MONEY
    resource = resource_by_unit.get(amount.unit)
    if resource and amount.value >= 0:
        return Constraint(ConstraintKind.BUDGET, resource=resource, amount=amount.value)
    return None


@dataclass(frozen=True)
class ProhibitionReader:
    """Adds the `avoid` and `quiet` constraints to the draft."""

    draft: Draft
    parser: PhraseParser
    matcher: ChoreMatcher
    times: TimeReader

    def read_implied_avoidance(self, clause: Clause) -> Clause:
        """Read words such as "by hand", which forbid a thing without naming it.

        Return the clause, without those words if they start with a preposition.
        """
        texts = [token.text for token in clause.tokens]
        for phrase, kinds in self.matcher.phrasebook.file.shuns.items():
            wanted = phrase.split()
            starts = [i for i in range(len(texts)) if texts[i : i + len(wanted)] == wanted]
            if not starts or is_prohibition(clause):
                continue
            if things := self.parser.nouns.things_of_kinds(kinds):
                self.draft.constraints.append(Constraint(ConstraintKind.AVOID, things=things))
            if wanted[0] in PREPOSITIONS:
                rest = clause.tokens[: starts[0]] + clause.tokens[starts[0] + len(wanted) :]
                return replace(clause, tokens=rest)
        return clause

    def read_quiet(self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]) -> None:
        """Read a clause that asks for quiet. If no room is meant, add a question to the draft."""
        nouns = self._rooms_to_keep_quiet(clause, parsed, rest)
        rooms = tuple(dict.fromkeys(room for noun in nouns for room in noun.things))
        if rooms:
            self.times.add_prohibition(Constraint(ConstraintKind.QUIET, things=rooms), clause)
        else:
            options = tuple(self.parser.nouns.rooms)
            self.draft.ambiguities.append(Ambiguity("Which room is to be kept quiet?", options))

    def read_prohibition(self, clause: Clause, parsed: ParsedClause) -> bool:
        """Read a clause that forbids something. Return False if it names nothing that is known."""
        if parsed.phrases:
            noun = self._forbidden_noun(parsed.phrases)
        elif clause.matches("of (?:the|my) (?!way|room|N)\\w+"):  # It names an unknown room.
            return False
        elif self.parser.room and clause.matches(KEEP_OUT):
            noun = self.parser.room
        elif clause.times:
            self.times.read_time_clause(clause, is_negated=True)
            return True
        else:
            return clause.matches(EMPHASIS)

        # "Be out of the kitchen by six" forbids the kitchen from six.
        if clause.matches(LEAVING) and not clause.matches("stay|keep"):
            clause = _with_role_changed(clause, old=TimeRole.BY, new=TimeRole.FROM)
        if re.search(r"\b(?:un)?till? (?:after|past|gone)\b", clause.text):
            clause = _with_role_changed(clause, old=TimeRole.FROM, new=TimeRole.UNTIL)
        if self._read_postponement(noun, self.times.resolve_until_then(clause), parsed):
            return True
        self.parser.remember([NounPhrase(noun)])
        if noun.about:
            self.draft.add_unread_limit(clause.text)
        elif not noun.things:
            self.draft.notes.append(f"there is no {noun.text} here")
        else:
            self._avoid(noun, clause, parsed)
        return True

    def exclude_avoided_things(self, task: Task) -> None:
        """Remove the forbidden things from a task, as in "leave the towel, and wash the rest"."""
        avoided: set[str] = set()
        for constraint in self.draft.constraints:
            if constraint.kind == ConstraintKind.AVOID and not constraint.end:
                avoided.update(constraint.things)
        task.exclude(avoided)

    def _rooms_to_keep_quiet(
        self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]
    ) -> list[Noun]:
        nouns = self.parser.nouns
        if named := [phrase.noun for phrase in parsed.phrases if nouns.is_room(phrase.noun)]:
            return named
        # A later statement may give the reason, as in "be quiet, the baby is in the bedroom".
        in_statements = [noun for later in rest if is_statement(later) for noun in later.nouns]
        in_reason = [noun for noun in in_statements if nouns.is_room(noun)][:1]
        sentence_goes_on = bool(rest) and rest[0].sentence == clause.sentence
        if in_reason and sentence_goes_on and not clause.matches("there|it|here"):
            return in_reason
        if self.parser.room:
            return [self.parser.room]
        if nouns.here and clause.matches("here|me|i"):
            return [nouns.here]
        chosen = [Noun("", (room,)) for room in nouns.rooms if room in self.matcher.choices]
        return chosen or in_reason

    def _forbidden_noun(self, phrases: list[NounPhrase]) -> Noun:
        """Return the noun that is forbidden. In "do not cook the egg in the oven", the oven is."""
        noun = phrases[0].noun
        for phrase in phrases[1:]:
            narrowed = self.parser.nouns.narrow_to_place(noun, phrase.noun)
            if narrowed.things:
                noun = narrowed
            elif phrase.preposition in ("in", "on", "with", "using"):
                noun = phrase.noun
        return noun

    def _read_postponement(self, noun: Noun, clause: Clause, parsed: ParsedClause) -> bool:
        """Read "do not wash it before six" as a start time. Return True if that is all it means."""
        if not any(time.role in (TimeRole.BY, TimeRole.UNTIL) for time in clause.times):
            return False
        tasks = [task for task in self.draft.tasks if task.involves(noun.things)]
        if not tasks and set(noun.things) <= set(self.parser.nouns.items):
            if clause.matches("begin|start|do"):
                parsed = ParsedClause(["do"], parsed.phrases)
            if task := self.matcher.best_task(parsed, MatchStrength.SHARED_VERB):
                self.draft.tasks.append(task)
                tasks = [task]
        self.times.apply_negated_times(tasks, clause)
        return bool(tasks) and not clause.matches(KEEP_OUT)

    def _avoid(self, noun: Noun, clause: Clause, parsed: ParsedClause) -> None:
        nouns = self.parser.nouns
        excludes_from_tasks = is_exception(clause)
        if excludes_from_tasks:
            self.draft.exclude(nouns.with_contents(noun.things))
        if not (excludes_from_tasks and nouns.is_room(noun)):
            self.times.add_prohibition(Constraint(ConstraintKind.AVOID, things=noun.things), clause)
        if clause.matches(DO_NOT_TURN_OFF):
            task = self.matcher.best_task(parsed, MatchStrength.SHARED_VERB)
            if task:
                self.draft.forbid(task)


def _with_role_changed(clause: Clause, old: TimeRole, new: TimeRole) -> Clause:
    times = [time._replace(role=new) if time.role is old else time for time in clause.times]
    return replace(clause, times=times)
