"""Reading the clauses that ask for no new task.

Such a clause is the heading of a list, repeats a budget, or gives an earlier task a time or an
order, as in "the table by 11".
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ros_value_planner.reasoner.requests.words.clause_types import (
    BUDGET_WORDS,
    FOLLOW_UP_WORDS,
    OVERSPENDING,
)
from ros_value_planner.reasoner.requests.words.clauses import SUBORDINATE, Clause
from ros_value_planner.reasoner.requests.words.draft import Draft, Task
from ros_value_planner.reasoner.requests.words.noun_phrases import ParsedClause
from ros_value_planner.reasoner.requests.words.nouns import Noun
from ros_value_planner.reasoner.requests.words.order_constraints import OrderReader
from ros_value_planner.reasoner.requests.words.quantities import NUMBER_WORDS
from ros_value_planner.reasoner.requests.words.time_constraints import TimeReader
from ros_value_planner.world.requests.model import ConstraintKind

_POSITION = re.compile(r"(?:the )?(?:(first|last) (one|two|three|four)|(former|latter))")


@dataclass(frozen=True)
class FollowUpReader:
    """Applies follow-up clauses to the tasks that are in the draft already."""

    draft: Draft
    times: TimeReader
    order: OrderReader
    items: Collection[str]
    resources: Collection[str]

    def read(self, clause: Clause, parsed: ParsedClause, rest: Sequence[Clause]) -> bool:
        """Read the clause if it is a follow-up, and return whether it is one.

        `rest` has the clauses that follow it.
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
        if heading.text in self.resources and following.amounts:
            return True
        if not (heading.group_name and following.nouns):
            return False
        return not set(heading.things).isdisjoint(following.nouns[0].things)

    def _read_time_or_order(self, clause: Clause, noun: Noun) -> bool:
        """Read a clause such as "the table by 11" or "the dishes first"."""
        tasks = self.draft.tasks_for([noun])
        # "I need the cup" asks for a new task, unless an earlier task brings the cup.
        wants_item = clause.matches("want|need|like|have|get") and set(noun.things) <= set(
            self.items
        )
        if not tasks or (wants_item and not any(task.chore.entry.last for task in tasks)):
            return False
        self.times.read_time_clause(clause, tasks)
        gives_order = self.order.read_order_clause(clause) or clause.matches("second|third")
        return gives_order or bool(clause.times)
