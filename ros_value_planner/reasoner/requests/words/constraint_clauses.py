"""Reading the clauses that only limit the work: budgets, quiet, prohibitions and follow-ups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ros_value_planner.reasoner.requests.words.clause_types import (
    AT_LEAST,
    BUDGET_WORDS,
    DO_NOT_TURN_OFF,
    EMPHASIS,
    FOLLOW_UP_WORDS,
    INDIFFERENT,
    KEEP_OUT,
    LEAVING,
    OVERSPENDING,
    QUIET,
    is_exception,
    is_prohibition,
    is_statement,
    without_budget_words,
)
from ros_value_planner.reasoner.requests.words.clauses import SUBORDINATE, Clause
from ros_value_planner.reasoner.requests.words.draft import Draft, MatchStrength, Task
from ros_value_planner.reasoner.requests.words.english import PREPOSITIONS
from ros_value_planner.reasoner.requests.words.matching import ChoreMatcher
from ros_value_planner.reasoner.requests.words.noun_phrases import (
    NounPhrase,
    ParsedClause,
    PhraseParser,
)
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.order_constraints import OrderReader
from ros_value_planner.reasoner.requests.words.quantities import NUMBER_WORDS, Amount
from ros_value_planner.reasoner.requests.words.time_constraints import TimeReader
from ros_value_planner.reasoner.requests.words.times import TimeRole
from ros_value_planner.world.requests.model import Ambiguity, Constraint, ConstraintKind
from ros_value_planner.world.requests.settings_file import MONEY, RequestSettings

_POSITION = re.compile(r"(?:the )?(?:(first|last) (one|two|three|four)|(former|latter))")


def budget_constraint(amount: Amount, settings: RequestSettings) -> Constraint | None:
    """Return the amount as a budget, or None if it is negative or no resource has its unit."""
    resource_by_unit = {entry.unit: name for name, entry in settings.file.resources.items()}
    resource_by_unit[""] = MONEY
    resource = resource_by_unit.get(amount.unit)
    if resource and amount.value >= 0:
        return Constraint(ConstraintKind.BUDGET, resource=resource, amount=amount.value)
    return None


@dataclass(frozen=True)
class ConstraintReader:
    """Adds what these clauses say to the draft, or to the tasks that are in it already."""

    draft: Draft
    parser: PhraseParser
    matcher: ChoreMatcher
    times: TimeReader
    order: OrderReader
    settings: RequestSettings

    def read_budgets(self, clause: Clause) -> Clause:
        """Add a budget for each amount, and return the rest of the clause."""
        for amount in clause.amounts:
            budget = budget_constraint(amount, self.settings)
            if budget and not clause.matches(AT_LEAST):
                self.draft.constraints.append(budget)
            else:
                self.draft.add_unread_limit(clause.text)
        return without_budget_words(clause, self.settings.resources)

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

    def asks_for_quiet(self, clause: Clause) -> bool:
        if not clause.matches(QUIET) or clause.matches(INDIFFERENT):
            return False
        # "The fridge is loud" is only a complaint.
        names_a_room = any(map(self.parser.nouns.is_room, clause.nouns))
        is_about_a_thing = clause.matches("^(?:the |my |that )?N") and not names_a_room
        return not (is_about_a_thing and is_statement(clause) and not is_prohibition(clause))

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

    def read_follow_up(self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]) -> bool:
        """Read the clause if it is a follow-up, and return whether it is one.

        A follow-up is the heading of a list, repeats a budget, or gives an earlier task a time or
        an order, as in "the table by 11". `rest` has the clauses that follow it.
        """
        if clause.has_only(BUDGET_WORDS) and clause.matches(OVERSPENDING) and not clause.times:
            return any(entry.kind == ConstraintKind.BUDGET for entry in self.draft.constraints)
        if tasks := self._tasks_by_position(clause):
            self.times.read_time_clause(clause, tasks)
            return True
        if len(parsed.phrases) != 1:
            return False
        if clause.is_linked_by(*SUBORDINATE):
            return self._read_end_of_order(clause)
        following = rest[0] if rest else None
        if following and self._read_start_of_order(clause, parsed, following):
            return True
        if not (clause.nouns and set(parsed.words) <= FOLLOW_UP_WORDS):
            return False
        noun = parsed.phrases[0].noun
        if following and clause.is_a_heading and self._introduces(noun, following):
            self.times.read_time_clause(clause)
            return True
        return self._read_time_or_order(clause, noun)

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

    def _tasks_by_position(self, clause: Clause) -> list[Task]:
        """Return the tasks that a clause such as "the first two by five" means."""
        match = _POSITION.fullmatch(clause.outline)
        if not (match and clause.times):
            return []
        side, number_word, former_or_latter = match.groups()
        count = NUMBER_WORDS.get(number_word, 1)
        if side == "first" or former_or_latter == "former":
            return self.draft.tasks[:count]
        return self.draft.tasks[-count:]

    def _read_start_of_order(self, clause: Clause, parsed: ParsedClause, following: Clause) -> bool:
        """Read the first clause of "the plant comes before the table"."""
        is_continued = following.sentence == clause.sentence
        if not (is_continued and following.is_linked_by(*SUBORDINATE) and following.nouns):
            return False
        if clause.times or following.times or clause.matches("want|need|like|get"):
            return False
        allowed = FOLLOW_UP_WORDS | {"come", "start"}
        if "until" in following.links:
            allowed |= {"not"}
        tasks = self.draft.tasks_for([parsed.phrases[0].noun])
        if not (tasks and set(parsed.words) <= allowed):
            return False
        self.order.sentence.verb_group = tasks
        return True

    def _read_end_of_order(self, clause: Clause) -> bool:
        """Read the second clause of "the plant comes before the table"."""
        is_only_a_noun = clause.matches("^(?:you touch )?(?:the |my )?N$") and not clause.times
        if not (is_only_a_noun and self.order.sentence.verb_group):
            return False
        tasks = self.draft.tasks_for(clause.nouns)
        if tasks:
            self.order.add_task(tasks[0], clause, is_elliptic=False)
        return bool(tasks)

    def _introduces(self, heading: Noun, following: Clause) -> bool:
        """Return whether a heading starts a budget ("water: 10 litres") or a list of its group."""
        if heading.text in self.settings.resources and following.amounts:
            return True
        if not (heading.group_name and following.nouns):
            return False
        return not set(heading.things).isdisjoint(following.nouns[0].things)

    def _read_time_or_order(self, clause: Clause, noun: Noun) -> bool:
        """Read a clause such as "the table by 11" or "the dishes first"."""
        tasks = self.draft.tasks_for([noun])
        # "I need the cup" asks for a new task, unless an earlier task brings the cup.
        is_item = set(noun.things) <= set(self.parser.nouns.items)
        wants_item = is_item and clause.matches("want|need|like|have|get")
        if not tasks or (wants_item and not any(task.chore.entry.last for task in tasks)):
            return False
        self.times.read_time_clause(clause, tasks)
        gives_order = self.order.read_order_clause(clause) or clause.matches("second|third")
        return gives_order or bool(clause.times)


def _with_role_changed(clause: Clause, old: TimeRole, new: TimeRole) -> Clause:
    times = [time._replace(role=new) if time.role is old else time for time in clause.times]
    return replace(clause, times=times)
