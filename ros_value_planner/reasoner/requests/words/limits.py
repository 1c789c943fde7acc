"""Clauses that rule something out: noise in a room, or the use of a thing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ros_value_planner.reasoner.requests.words import cues
from ros_value_planner.reasoner.requests.words.clauses import Clause
from ros_value_planner.reasoner.requests.words.draft import Draft, NotUnderstood
from ros_value_planner.reasoner.requests.words.english import PREPOSITIONS
from ros_value_planner.reasoner.requests.words.matching import Matcher
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.numbers import Amount
from ros_value_planner.reasoner.requests.words.parts import Parts, Phrase
from ros_value_planner.reasoner.requests.words.phrases import Context
from ros_value_planner.reasoner.requests.words.tasks import HINTED, Task
from ros_value_planner.reasoner.requests.words.times import Role
from ros_value_planner.reasoner.requests.words.timing import Timing
from ros_value_planner.world.requests.model import Ambiguity, Constraint, ConstraintKind
from ros_value_planner.world.requests.settings_file import MONEY, RequestSettings


def budget_of(amount: Amount, terms: RequestSettings) -> Constraint | None:
    units = {entry.unit: name for name, entry in terms.file.resources.items()}
    if amount.value >= 0 and (resource := (units | {"": MONEY}).get(amount.unit)):
        return Constraint(ConstraintKind.BUDGET, resource=resource, amount=amount.value)
    return None


@dataclass(frozen=True)
class Limits:
    draft: Draft
    context: Context
    matcher: Matcher
    timing: Timing
    choices: Collection[str]

    def without_shuns(self, clause: Clause) -> Clause:
        """Words such as "by hand" rule a thing out without naming it."""
        texts = [token.text for token in clause.tokens]
        for phrase, kinds in self.matcher.book.file.shuns.items():
            words = phrase.split()
            starts = [i for i in range(len(texts)) if texts[i : i + len(words)] == words]
            if starts and not cues.is_prohibition(clause):
                if things := self.context.nouns.of(kinds):
                    self.draft.constraints.append(Constraint(ConstraintKind.AVOID, things=things))
                if words[0] in PREPOSITIONS:
                    rest = clause.tokens[: starts[0]] + clause.tokens[starts[0] + len(words) :]
                    return replace(clause, tokens=rest)
        return clause

    def quiet(self, clause: Clause, parts: Parts, rest: Sequence[Clause]) -> None:
        context, nouns = self.context, self.context.nouns
        reasons = (noun for later in rest if cues.is_statement(later) for noun in later.nouns)
        reason = list(filter(nouns.is_room, reasons))[:1]
        guesses = (
            [phrase.noun for phrase in parts.phrases if nouns.is_room(phrase.noun)],
            []
            if clause.says("there|it|here") or (rest[:1] and rest[0].sentence != clause.sentence)
            else reason,
            [room for room in (context.room, clause.says("here|me|i") and nouns.here) if room][:1],
            [Noun("", (room,)) for room in nouns.rooms if room in self.choices],
            reason,
        )
        rooms = next((found for found in guesses if found), [])
        if things := tuple(dict.fromkeys(room for noun in rooms for room in noun.things)):
            self.timing.prohibit(Constraint(ConstraintKind.QUIET, things=things), clause)
        else:
            self.draft.ambiguities.append(
                Ambiguity("Which room is to be kept quiet?", tuple(nouns.rooms))
            )

    def prohibition(self, clause: Clause, parts: Parts) -> bool:
        """False if it names nothing that is known."""
        is_elsewhere = clause.says("of (?:the|my) (?!way|room|N)\\w+")  # a room that is not known
        room = self.context.room if clause.says(cues.KEEP_OUT) and not is_elsewhere else None
        if (noun := self._meant(parts.phrases) if parts.phrases else room) is None:
            if clause.times and not is_elsewhere:
                self.timing.alone(clause, is_negated=True)
            return not is_elsewhere and (bool(clause.times) or clause.says(cues.EMPHASIS))
        if clause.says(cues.LEAVING) and not clause.says("stay|keep"):
            times = [t._replace(role=Role.FROM) if t.role is Role.BY else t for t in clause.times]
            clause = replace(clause, times=times)
        if re.search(r"\b(?:un)?till? (?:after|past|gone)\b", clause.text):
            times = [
                t._replace(role=Role.UNTIL) if t.role is Role.FROM else t for t in clause.times
            ]
            clause = replace(clause, times=times)
        if self._is_put_off(noun, self.timing.with_its_time(clause), parts):
            return True
        self.context.note([Phrase(noun)])
        if noun.about:
            self.draft.not_understood.append(NotUnderstood(clause.text, is_limiting=True))
        elif not noun.things:
            self.draft.notes.append(f"there is no {noun.text} here")
        else:
            self._avoid(noun, clause, parts)
        return True

    def leave_out_the_avoided(self, task: Task) -> None:
        """As in "leave the towel, and wash the rest"."""
        bans = (c for c in self.draft.constraints if c.kind == ConstraintKind.AVOID and not c.end)
        avoided = {thing for ban in bans for thing in ban.things}
        task.goals = {t: goals for t, goals in task.goals.items() if t not in avoided} or task.goals

    def _meant(self, phrases: list[Phrase]) -> Noun:
        """In "do not cook the egg in the oven", it is the oven."""
        noun = phrases[0].noun
        for phrase in phrases[1:]:
            if (there := self.context.nouns.narrowed(noun, phrase.noun)).things:
                noun = there
            elif phrase.preposition in ("in", "on", "with", "using"):
                noun = phrase.noun
        return noun

    def _is_put_off(self, noun: Noun, clause: Clause, parts: Parts) -> bool:
        """Whether it gives a task its time, and does not forbid it."""
        if not any(time.role in (Role.BY, Role.UNTIL) for time in clause.times):
            return False
        tasks = [task for task in self.draft.tasks if task.is_about(set(noun.things))]
        is_of_items = set(noun.things) <= set(self.context.nouns.items)
        asked = Parts(["do"], parts.phrases) if clause.says("begin|start|do") else parts
        if not tasks and is_of_items and (task := self.matcher.task(asked, HINTED)):
            self.draft.tasks.append(task)
            tasks = [task]
        self.timing.put_off(tasks, clause)
        return bool(tasks) and not clause.says(cues.KEEP_OUT)

    def _avoid(self, noun: Noun, clause: Clause, parts: Parts) -> None:
        if is_exception := cues.is_exception(clause):
            self.draft.leave_out(self.context.nouns.within(noun.things))
        if not (is_exception and self.context.nouns.is_room(noun)):
            self.timing.prohibit(Constraint(ConstraintKind.AVOID, things=noun.things), clause)
        if clause.says(cues.UNDO) and (task := self.matcher.task(parts, HINTED)):
            self.draft.keep_undone(task)
